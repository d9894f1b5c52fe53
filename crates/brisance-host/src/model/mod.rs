//! A model in memory: its surface, and the materials that dress it.
//!
//! Whatever the file's format, a [`Model`] follows glTF's conventions. Triangles run anticlockwise
//! seen from outside, UV (0, 0) is the **top left** corner of an image (OBJ's `v` is `1 - v`), and
//! colours are linear RGBA. Axes and units are the file's own.

mod material;
mod surface;

pub use material::{Image, Material, MtlStatement, Palette};
pub use surface::Surface;

/// A surface with its materials, as [`read`](crate::read) gives it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The file's name without its extension, or the name of the node that was picked.
    pub name: String,
    /// The triangles of every part, with node transforms applied.
    pub surface: Surface,
    /// What [`Surface::material_ids`] refers to.
    pub palette: Palette,
    /// The names of the file's nodes, objects and groups that hold triangles, each once.
    pub nodes: Vec<String>,
    /// The file's copyright notice, which belongs in whatever is made from it.
    pub copyright: Option<String>,
    /// What was left out or guessed while reading, a sentence each, for the user to see.
    pub warnings: Vec<String>,
}

impl Model {
    /// A model with no materials.
    pub fn new(name: impl Into<String>, surface: Surface) -> Self {
        Self { name: name.into(), surface, ..Self::default() }
    }
}
