//! Bodies and convex collision shapes, as each engine's importer looks for them.

use std::io;

use brisance::math::Vec3;
use serde_json::json;

use super::Document;
use super::node::Node;
use crate::bake::Hull;
use crate::job::{Part, Piece};
use crate::model::{Point, principal};

pub(super) const BODY: &str = "OMI_physics_body";
pub(super) const SHAPE: &str = "OMI_physics_shape";

impl Document<'_> {
    /// Turns a piece's node into a rigid body. Godot makes one thing of each node, so the mesh and
    /// the shapes are children.
    ///
    /// Godot takes `inertiaDiagonal` to be about the body's own axes, and does not use
    /// `inertiaOrientation`. So the body is turned to the principal axes, and its children back.
    pub(super) fn make_body(
        &mut self,
        node: &mut Node<'_>,
        piece: &Piece,
        hulls: &[Hull],
        pivot: Vec3,
        density: f64,
    ) -> io::Result<()> {
        let properties = piece.mass_properties();
        let density = piece.part().and_then(Part::density).unwrap_or(density);
        // Far from the origin, rounding can leave a sliver no volume, and a body must have mass.
        let mass = density * properties.volume().max(1e-30);
        let (turn, moments) = principal::axes(properties.inertia());
        let moments = moments.map(|moment| density * moment.max(0.0));
        if !(mass > 0.0 && moments.iter().chain([&mass]).all(|value| value.is_finite())) {
            return Err(io::Error::other(format!("a density of {density} gives no usable mass")));
        }
        let centre = turn.inverse().apply(Point::from(properties.centroid()) - pivot.cast());
        let motion = json!({
            "type": "dynamic",
            "mass": mass,
            "centerOfMass": centre.to_array(),
            "inertiaDiagonal": moments,
        });
        let rotation = Some(turn.inverse().to_array());
        let child =
            |role: &str| Node { rotation, ..Node::named(format!("{}_{role}", piece.name())) };
        let shown = Node { mesh: node.mesh.take(), ..child("mesh") };

        node.children = vec![self.nodes.push(shown)?];
        for (index, hull) in hulls.iter().enumerate() {
            let mut collider =
                child(&if index == 0 { "shape".into() } else { format!("shape_{index}") });
            let mesh = self.hull(&collider.name, hull, pivot)?;
            let shape = self.shapes.push(json!({"type": "convex", "convex": {"mesh": mesh}}))?;
            collider.extensions = Some(json!({BODY: {"collider": {"shape": shape}}}));
            node.children.push(self.nodes.push(collider)?);
        }
        node.rotation = Some(turn.to_array());
        node.extensions = Some(json!({BODY: {"motion": motion}}));
        Ok(())
    }

    /// Adds the hulls that Unreal pairs with a piece's node by name.
    pub(super) fn add_named_hulls(
        &mut self,
        piece: &Node<'_>,
        hulls: &[Hull],
        pivot: Vec3,
    ) -> io::Result<()> {
        for (index, hull) in hulls.iter().enumerate() {
            let name = format!("UCX_{}_{index:02}", piece.name);
            let mesh = Some(self.hull(&name, hull, pivot)?);
            let node = Node { mesh, translation: piece.translation, ..Node::named(name) };
            self.roots.push(self.nodes.push(node)?);
        }
        Ok(())
    }

    /// Returns the mesh's index.
    fn hull(&mut self, name: &str, hull: &Hull, pivot: Vec3) -> io::Result<usize> {
        let points = hull.vertices();
        let positions = self.buffer.positions(points.iter().map(|&p| Vec3::from(p) - pivot))?;
        let indices = self.buffer.indices(hull.triangles().as_flattened(), points.len())?;
        let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices});
        self.meshes.push(json!({"name": name, "primitives": [primitive]}))
    }
}
