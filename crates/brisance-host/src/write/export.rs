//! Pieces as a model file.

use std::path::Path;

use brisance::bake::Options;

use super::destination::is_stream;
use super::materials::{Inside, Materials};
use super::names::word;
use super::{Error, Files, gltf, obj, stl};
use crate::job::{Pieces, Subject};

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

impl Format {
    /// The format that the path's extension names, in any case. A pipe or device with none takes OBJ.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Some(Self::Glb),
            Some("gltf") => Some(Self::Gltf),
            Some("obj") => Some(Self::Obj),
            Some("stl") => Some(Self::Stl),
            _ => is_stream(path).then_some(Self::Obj),
        }
    }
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

/// How pieces are written. Cut faces have the material `interior`; a material of the model's that
/// has that name, or another's, gets a number after it. The `interior` of a file that was written
/// here is used again.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Export {
    format: Format,
    pub(super) engine: Option<Engine>,
    pub(super) density: f64,
    pub(super) hull_vertices: u32,
    inside: Inside,
}

impl Export {
    /// Writes this format, with no collision shapes and plain cut faces.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            engine: None,
            density: 1.0,
            hull_vertices: Options::DEFAULT_HULL_VERTICES,
            inside: Inside::default(),
        }
    }

    /// Adds collision shapes for an engine. Only glTF and GLB hold them.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// The mass of a unit of volume, for [`Engine::Godot`]. The default is 1, as in an asset.
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// The most vertices in a collision shape, from 4 to 255. The default is 32.
    pub fn hull_vertices(self, hull_vertices: u32) -> Self {
        Self { hull_vertices, ..self }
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

    /// Writes the model file at `path`, and any that belong beside it. `pieces` must be `subject`'s.
    ///
    /// # Errors
    /// If a file cannot be written or would replace one that the model was read from, and if the
    /// pieces are more than the format can hold.
    pub fn write(
        &self,
        path: impl AsRef<Path>,
        subject: &Subject,
        pieces: &Pieces,
    ) -> Result<(), Error> {
        let mut files = Files::new();
        files.protect(&subject.model().sources);
        self.add_to(&mut files, path, subject, pieces)?;
        files.commit()
    }

    /// Adds the model file at `path`, and any that belong beside it. `pieces` must be `subject`'s.
    ///
    /// # Errors
    /// As [`Files::add`], and if the pieces are more than the format can hold. Drop `files` then.
    #[doc(hidden)]
    pub fn add_to(
        &self,
        files: &mut Files,
        path: impl AsRef<Path>,
        subject: &Subject,
        pieces: &Pieces,
    ) -> Result<(), Error> {
        let (path, model) = (path.as_ref(), subject.model());
        let document = || {
            gltf::Document::new(
                model,
                pieces,
                &Materials::new(model, self.inside, str::to_owned),
                self,
            )
        };
        match self.format {
            Format::Glb => files.add(path, |out| document()?.write_binary(out)),
            Format::Gltf => files.add(path, |out| document()?.write_text(out)),
            Format::Stl => files.add(path, |out| stl::write(out, model, pieces)),
            Format::Obj => {
                files.check(path)?;
                let materials = Materials::new(model, self.inside, word);
                let library = match is_stream(path) {
                    true => None,
                    false => Some(obj::add_library(files, path, model, &materials)?),
                };
                files
                    .add(path, |out| obj::write(out, model, pieces, &materials, library.as_deref()))
            }
        }
    }
}
