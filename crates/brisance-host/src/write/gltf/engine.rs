//! Convex collision shapes, as each engine's importer looks for them.

use std::io;

use brisance::math::Vec3;
use serde_json::{Value, json};

use super::Document;
use crate::bake::{self, Hull};
use crate::job::{Piece, Pieces};

pub(super) const BODY: &str = "OMI_physics_body";
pub(super) const SHAPE: &str = "OMI_physics_shape";

/// A hull for each piece, none overlapping another.
pub(super) fn hulls(pieces: &Pieces, max_vertices: u32) -> io::Result<Vec<Hull>> {
    let points: Vec<_> = pieces.list().iter().map(Piece::positions).collect();
    bake::hulls(&points, max_vertices).map_err(io::Error::other)
}

impl Document {
    /// Turns a piece's node into a rigid body. Godot makes one thing of each node, so the mesh and
    /// the shape are children. It works out the inertia from the shape.
    pub(super) fn make_body(
        &mut self,
        node: &mut Value,
        piece: &Piece,
        hull: &Hull,
        pivot: Vec3,
        density: f64,
    ) -> io::Result<()> {
        // Far from the origin, rounding can leave a sliver no volume, and a body must have mass.
        let (name, mass) = (piece.name(), density * piece.mass_properties().volume().max(1e-30));
        if !(mass.is_finite() && mass > 0.0) {
            return Err(io::Error::other(format!("a density of {density} gives no usable mass")));
        }
        let mesh = node.as_object_mut().and_then(|node| node.remove("mesh"));
        let shown = self.nodes.push(json!({"name": format!("{name}_mesh"), "mesh": mesh}));

        let (name, collider) = (format!("{name}_shape"), json!({"shape": self.shapes.len()}));
        let mesh = self.hull(&name, hull, pivot);
        self.shapes.push(json!({"type": "convex", "convex": {"mesh": mesh}}));
        let shape =
            self.nodes.push(json!({"name": name, "extensions": {BODY: {"collider": collider}}}));

        node["children"] = json!([shown, shape]);
        node["extensions"] = json!({BODY: {"motion": {"type": "dynamic", "mass": mass}}});
        Ok(())
    }

    /// Adds the hull that Unreal pairs with a piece by name.
    pub(super) fn add_named_hull(
        &mut self,
        piece: &Piece,
        hull: &Hull,
        pivot: Vec3,
        translation: [f32; 3],
    ) {
        let name = format!("UCX_{}_00", piece.name());
        let mesh = self.hull(&name, hull, pivot);
        let node = json!({"name": name, "mesh": mesh, "translation": translation.map(f64::from)});
        self.roots.push(self.nodes.push(node));
    }

    /// Returns the mesh's index.
    fn hull(&mut self, name: &str, hull: &Hull, pivot: Vec3) -> usize {
        let points = hull.vertices();
        let positions = self.buffer.positions(points.iter().map(|&p| Vec3::from(p) - pivot));
        let indices = self.buffer.indices(hull.triangles().as_flattened(), points.len());
        let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices});
        self.meshes.push(json!({"name": name, "primitives": [primitive]}))
    }
}
