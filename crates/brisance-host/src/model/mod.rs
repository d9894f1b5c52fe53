//! A model in memory: its surface, and the materials that dress it.
//!
//! Whatever the file's format, a [`Model`] follows glTF's conventions. Triangles run anticlockwise
//! seen from outside, UV (0, 0) is the **top left** corner of an image (OBJ's `v` is `1 - v`), and
//! colours are linear RGBA. Axes and units are the file's own.

pub(crate) mod colours;
pub(crate) mod mapping;
mod material;
mod mtl;
pub(crate) mod origin;
pub(crate) mod pixels;
pub(crate) mod polygon;
pub(crate) mod principal;
mod remedy;
pub(crate) mod srgb;
mod surface;
mod texture;
mod tidy;
pub(crate) mod to_mtl;

use std::collections::HashSet;
use std::path::PathBuf;

use brisance::math::Vec3;

pub use material::{Image, Material, Palette};
pub(crate) use mtl::Channel;
pub use mtl::MtlStatement;
pub use origin::TooFar;
pub use remedy::Remedy;
pub use srgb::decode_srgb;
pub use surface::Surface;

/// How our own files name their maker. Without a version, so that the same pieces are always the
/// same bytes.
pub(crate) const GENERATOR: &str = "Brisance";
/// The name of the material of cut faces.
pub(crate) const INTERIOR_NAME: &str = "interior";

/// A surface with its materials, as [`read`](crate::read) gives it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The file's name without its extension, or the name of the one node that was picked.
    pub name: String,
    /// The triangles of every part, with node transforms applied, measured from `origin`.
    pub surface: Surface,
    /// Where the zero of `surface` lies in the model's coordinates. Only
    /// [`Reader::full_precision`](crate::read::Reader::full_precision) sets it, for a far model.
    /// The solid, sites, pieces and bonds of a [`job`](crate::job) are measured from it as well,
    /// and [`write`](mod@crate::write) adds it back.
    pub origin: [f64; 3],
    /// Where the zero of the model's coordinates lies in those of its file.
    pub(crate) origin_in_file: [f64; 3],
    /// What [`Surface::material_ids`] refers to.
    pub palette: Palette,
    /// The names of the file's nodes, objects and groups that hold triangles, each once.
    pub nodes: Vec<String>,
    /// The file's copyright notice, which belongs in whatever is made from it.
    pub copyright: Option<String>,
    /// The model, then every file that it refers to, read or not, so that output can keep clear of
    /// them. Empty unless it was read from a path.
    pub sources: Vec<PathBuf>,
    /// What was left out or guessed while reading, a sentence each, for the user to see.
    pub warnings: Vec<String>,
    /// What would bring back some of what `warnings` tell of, each once.
    pub remedies: Vec<Remedy>,
    /// Which node each triangle came from. Clear it when the triangles change.
    pub(crate) node_runs: Vec<NodeRun>,
    /// The named nodes of the file's tree, if it has one, with parents before their children.
    pub(crate) branches: Vec<Branch>,
}

/// The triangles from the end of the run before up to `end`, which share an index in
/// [`Model::nodes`] or have no name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NodeRun {
    pub end: usize,
    pub node: Option<usize>,
    /// Where that node is in the file's tree.
    pub branch: Option<usize>,
}

/// A named node in its place, since several may have one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Branch {
    /// Its index in [`Model::nodes`].
    pub node: usize,
    /// The nearest named one above it.
    pub parent: Option<usize>,
}

impl AsRef<Self> for Model {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Model {
    /// A model with no materials.
    pub fn new(name: impl Into<String>, surface: Surface) -> Self {
        Self { name: name.into(), surface, ..Self::default() }
    }

    /// The one of [`nodes`](Self::nodes) that holds this triangle of the surface as it was read: its
    /// glTF node or else the nearest named one above, its OBJ object or else its group, or its STL
    /// solid. `None` if it has no name, and in the model of a [`Subject`](crate::job::Subject).
    pub fn node_of(&self, triangle: usize) -> Option<&str> {
        self.nodes.get(self.node_index(triangle)?).map(String::as_str)
    }

    pub(crate) fn node_index(&self, triangle: usize) -> Option<usize> {
        self.node_run(triangle)?.node
    }

    pub(crate) fn node_run(&self, triangle: usize) -> Option<NodeRun> {
        self.node_runs.get(self.node_runs.partition_point(|run| run.end <= triangle)).copied()
    }

    /// The names that [`Makeup::named`](crate::makeup::Makeup::named) takes, each once: those that
    /// [`node_of`](Self::node_of) gives, those of the nodes above them, and then those of the materials.
    pub fn part_names(&self) -> Vec<&str> {
        let mut has_faces = vec![false; self.branches.len()];
        self.node_runs.iter().filter_map(|run| run.branch).for_each(|at| has_faces[at] = true);
        for (at, branch) in self.branches.iter().enumerate().rev() {
            if let Some(parent) = branch.parent {
                has_faces[parent] |= has_faces[at];
            }
        }
        let above = self.branches.iter().zip(has_faces).filter(|&(_, has_faces)| has_faces);
        let own = self.node_runs.iter().filter_map(|run| run.node);
        let nodes = own.chain(above.map(|(branch, _)| branch.node));
        let nodes = nodes.filter_map(|node| self.nodes.get(node));
        let materials = self.palette.materials.iter().map(|material| &material.name);
        let mut seen = HashSet::new();
        let names = nodes.chain(materials).map(String::as_str);
        names.filter(|name| !name.is_empty() && seen.insert(*name)).collect()
    }

    /// Of the materials with a colour texture, the index of the one on the most triangles.
    pub(crate) fn main_textured(&self) -> Option<usize> {
        let mut uses = vec![0usize; self.palette.materials.len()];
        for &id in &self.surface.material_ids {
            uses[id as usize] += 1;
        }
        let textured =
            (0..uses.len()).filter(|&id| self.palette.materials[id].has_colour_texture());
        textured.rev().max_by_key(|&id| uses[id])
    }
}

/// A point or direction, in the precision that reading and repair work in.
pub(crate) type Point = Vec3<f64>;

pub(crate) fn widen(vector: [f32; 3]) -> Point {
    Vec3::from(vector).cast()
}

/// The nearest `f32`s, with no negative zero, so that equal positions have equal bits.
pub(crate) fn narrow(vector: Point) -> [f32; 3] {
    vector.cast::<f32>().to_array().map(|value| value + 0.0)
}

/// A triangle's normal, with the length of its area.
pub(crate) fn triangle_vector([a, b, c]: [Point; 3]) -> Point {
    (b - a).cross(c - a) * 0.5
}

/// Some unit vector at right angles to a unit vector.
pub(crate) fn perpendicular(direction: Point) -> Point {
    let axis = if direction.x.abs() < 0.6 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
    (Point::from(axis) - direction * direction.dot(axis.into())).normalized().unwrap_or(axis.into())
}

/// The axis along which a vector is longest.
#[inline]
pub(crate) fn main_axis(vector: Point) -> usize {
    let size = [vector.x.abs(), vector.y.abs(), vector.z.abs()];
    (1..3).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best })
}
