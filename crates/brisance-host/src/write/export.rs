//! Pieces as a model file.

use std::borrow::Cow;
use std::io::{self, Write};

use brisance::bake::Options;

use super::materials::{Inside, Materials};
use super::names::material_word;
use super::spool::Stores;
use super::{gltf, losses, mtl, obj, stl};
use crate::job::Pieces;
use crate::model::Model;

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF: a node for each piece, with its pivot at the centre of mass.
    Glb,
    /// The same as JSON, with its buffer and images inside it.
    Gltf,
    /// An object for each piece, in the model's coordinates. An MTL file and the textures are
    /// written beside it, unless it goes to a stream.
    Obj,
    /// Binary STL: triangles alone, in the model's coordinates. It is refused for a model that
    /// fails [`check_f32_pieces`](crate::model::Model::check_f32_pieces).
    Stl,
}

/// A game engine whose importer finds collision shapes in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Each piece is a dynamic `OMI_physics_body` with a convex `OMI_physics_shape`.
    Godot,
    /// Each piece has a convex mesh beside it, named `UCX_`, its own name and `_00`.
    Unreal,
}

/// How pieces are written. Cut faces have the material `interior` or, where they have several looks,
/// one such as `interior_glass`; a material of the model's that
/// has that name, or another's, gets a number after it. The `interior` of a file that was written
/// here is used again.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Export {
    pub(super) format: Format,
    pub(super) engine: Option<Engine>,
    pub(super) density: f64,
    pub(super) hulls: Options<'static>,
    inside: Inside,
}

impl Export {
    /// That of water, in kilograms a cubic metre, which are glTF's units.
    pub const DEFAULT_DENSITY: f64 = 1000.0;

    /// Writes this format, with no collision shapes and plain cut faces.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            engine: None,
            density: Self::DEFAULT_DENSITY,
            hulls: Options::new(),
            inside: Inside::default(),
        }
    }

    /// Adds collision shapes for an engine. Only glTF and GLB hold them.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// The mass of a unit of volume, for [`Engine::Godot`], of a part that has none of its own. The
    /// default is 1000.
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// The most vertices in a collision shape, from 4 to 255. The default is 32.
    pub fn hull_vertices(self, hull_vertices: u32) -> Self {
        Self { hulls: self.hulls.hull_vertices(hull_vertices), ..self }
    }

    /// The most collision shapes that a concave piece gets, from 1 to 255. The default is 32.
    pub fn max_hulls(self, max_hulls: u32) -> Self {
        Self { hulls: self.hulls.max_hulls(max_hulls), ..self }
    }

    /// The colour of cut faces, as linear red, green and blue from 0 to 1.
    pub fn interior_colour(mut self, colour: [f32; 3]) -> Self {
        self.inside.colour = Some(colour.map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 }));
        self
    }

    /// Gives `interior` the model's main colour texture, if it has one, for
    /// [`Interior::atlas`](brisance::Interior::atlas) to pick a point of.
    pub fn interior_from_atlas(mut self) -> Self {
        self.inside.from_atlas = true;
        self
    }

    /// Writes the model file's bytes. `pieces` must be `subject`'s.
    ///
    /// With a `stem`, which is the file's name without its extension, it refers to the
    /// [`companions`](Self::companions) of that stem. With none, it refers to no other file.
    ///
    /// A glTF or GLB file is gathered in memory first. [`write`](Self::write) gathers it on the disk.
    ///
    /// # Errors
    /// If `out` fails, or the pieces are more than the format can hold. For STL, the error may hold
    /// a [`TooFar`](crate::model::TooFar).
    pub fn write_to(
        &self,
        out: &mut dyn Write,
        stem: Option<&str>,
        subject: &impl AsRef<Model>,
        pieces: &Pieces,
    ) -> io::Result<()> {
        self.write_through(&|| Box::new(io::Cursor::new(Vec::new())), out, stem, subject, pieces)
    }

    pub(super) fn write_through(
        &self,
        stores: Stores<'_>,
        out: &mut dyn Write,
        stem: Option<&str>,
        subject: &impl AsRef<Model>,
        pieces: &Pieces,
    ) -> io::Result<()> {
        let model = subject.as_ref();
        match self.format {
            Format::Glb | Format::Gltf => {
                let materials = Materials::new(model, self.inside, str::to_owned);
                gltf::write(out, model, pieces, &materials, self, stores)
            }
            Format::Stl => stl::write(out, model, pieces),
            Format::Obj => {
                let materials = Materials::new(model, self.inside, material_word);
                obj::write(out, model, pieces, &materials, stem.map(mtl::library_name).as_deref())
            }
        }
    }

    /// What the model has that the file of [`write_to`](Self::write_to) will lack, a sentence each,
    /// for the user to see. glTF lacks nothing.
    pub fn losses(&self, stem: Option<&str>, subject: &impl AsRef<Model>) -> Vec<String> {
        match self.format {
            Format::Obj => losses::of_obj(subject.as_ref(), stem.is_some()),
            Format::Stl => losses::of_stl(subject.as_ref()),
            Format::Glb | Format::Gltf => Vec::new(),
        }
    }

    /// The files that belong beside a model file of this stem: for OBJ, its textures and its MTL
    /// file, and for the other formats none.
    pub fn companions<'a>(&self, stem: &str, subject: &'a impl AsRef<Model>) -> Vec<Companion<'a>> {
        let model = subject.as_ref();
        match self.format {
            Format::Obj => {
                mtl::companions(stem, model, &Materials::new(model, self.inside, material_word))
            }
            Format::Glb | Format::Gltf | Format::Stl => Vec::new(),
        }
    }
}

/// A file that a model file refers to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Companion<'a> {
    /// Its name, which has no folder and is safe on any system.
    pub name: String,
    /// Its contents.
    pub bytes: Cow<'a, [u8]>,
}
