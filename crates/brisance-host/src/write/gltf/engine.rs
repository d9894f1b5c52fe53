//! Bodies and convex collision shapes, as each engine's importer looks for them.

use std::io;

use brisance::bake::{self, Hull};
use brisance::math::Vec3;
use serde_json::json;

use super::Document;
use super::node::Node;
use crate::job::{Part, Piece, Pieces};
use crate::model::{Point, principal};

pub(super) const BODY: &str = "OMI_physics_body";
pub(super) const SHAPE: &str = "OMI_physics_shape";

/// A hull for each piece, none overlapping another. They are kept in `memory`.
pub(super) fn hulls<'a>(
    pieces: &Pieces,
    max_vertices: u32,
    memory: &'a mut Vec<u8>,
) -> io::Result<impl Iterator<Item = Hull<'a>> + use<'a>> {
    pieces.read_positions(move |points| {
        let bytes = bake::hulls_bytes(points, max_vertices);
        *memory =
            bytemuck::allocation::try_zeroed_vec(bytes).or(Err(io::ErrorKind::OutOfMemory))?;
        bake::hulls(points, max_vertices, memory).map_err(io::Error::other)
    })
}

impl Document<'_> {
    /// Turns a piece's node into a rigid body. Godot makes one thing of each node, so the mesh and
    /// the shape are children.
    ///
    /// Godot takes `inertiaDiagonal` to be about the body's own axes, and does not use
    /// `inertiaOrientation`. So the body is turned to the principal axes, and its children back.
    pub(super) fn make_body(
        &mut self,
        node: &mut Node<'_>,
        piece: &Piece,
        hull: Hull<'_>,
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
        let child = |role| Node { rotation, ..Node::named(format!("{}_{role}", piece.name())) };
        let shown = Node { mesh: node.mesh.take(), ..child("mesh") };

        let mut collider = child("shape");
        let mesh = self.hull(&collider.name, hull, pivot)?;
        let shape = self.shapes.push(json!({"type": "convex", "convex": {"mesh": mesh}}))?;
        collider.extensions = Some(json!({BODY: {"collider": {"shape": shape}}}));

        node.children = vec![self.nodes.push(shown)?, self.nodes.push(collider)?];
        node.rotation = Some(turn.to_array());
        node.extensions = Some(json!({BODY: {"motion": motion}}));
        Ok(())
    }

    /// Adds the hull that Unreal pairs with a piece's node by name.
    pub(super) fn add_named_hull(
        &mut self,
        piece: &Node<'_>,
        hull: Hull<'_>,
        pivot: Vec3,
    ) -> io::Result<()> {
        let name = format!("UCX_{}_00", piece.name);
        let mesh = Some(self.hull(&name, hull, pivot)?);
        let node = Node { mesh, translation: piece.translation, ..Node::named(name) };
        self.roots.push(self.nodes.push(node)?);
        Ok(())
    }

    /// Returns the mesh's index.
    fn hull(&mut self, name: &str, hull: Hull<'_>, pivot: Vec3) -> io::Result<usize> {
        let points = hull.vertices();
        let positions = self.buffer.positions(points.iter().map(|&p| Vec3::from(p) - pivot))?;
        let indices: Vec<_> = hull.triangles().flatten().map(u32::from).collect();
        let indices = self.buffer.indices(&indices, points.len())?;
        let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices});
        self.meshes.push(json!({"name": name, "primitives": [primitive]}))
    }
}
