//! Reading models (glTF, GLB, FBX, OBJ with MTL, STL, PLY and OFF) and lists of sites.
//!
//! FBX needs this crate's `fbx` feature, and compressed glTF needs `draco` or `meshopt`.
//! [`Reader::read_bytes`] and [`sites_in_bytes`] need no disk.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("tile.obj");
//! std::fs::write(&path, "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")?;
//! let model = brisance_host::read::model(&path)?;
//! assert_eq!((model.name.as_str(), model.surface.triangles.len()), ("tile", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod colour;
mod disk;
mod error;
mod faces;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
mod frame;
mod gltf;
mod image;
mod mtl;
mod nodes;
mod obj;
mod off;
mod ply;
mod reading;
mod sites;
mod smooth;
mod stl;
mod store;
mod text;
mod transform;
mod translate;
mod undrawn;

pub use disk::{model, sites};
pub use error::{Error, ErrorKind};

use crate::model::{Model, Point};
use format::Format;
use frame::{FarBox, Frame};
use reading::Reading;
use store::{InMemory, Store, split_name};

/// The most triangles that a model may have, counting every instance of a mesh.
pub const MAX_TRIANGLES: usize = 16_000_000;
/// The most sites that a file may list.
pub const MAX_SITES: usize = 4_000_000;
/// The largest file that is read. The files that a model refers to share one more such allowance.
pub const MAX_FILE_BYTES: u64 = 2_000_000_000;
/// The deepest that glTF and FBX nodes may nest.
pub const MAX_NODE_DEPTH: usize = 1_000;

/// How much of a file is enough to tell what it is.
const START_BYTES: usize = 4096;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Each reading finds a model's place to 24 more bits, and `f64` has 53.
const MAX_REREADINGS: usize = 3;

/// As [`sites()`], from the contents of a file of this name.
///
/// # Errors
///
/// As [`sites()`].
pub fn sites_in_bytes(name: &str, bytes: &[u8]) -> Result<Vec<[f64; 3]>, Error> {
    start_of(bytes)
        .and_then(sites::check_start)
        .and_then(|()| sites::parse(name, bytes))
        .map_err(|error| error.in_file(name))
}

/// The start of a file in memory that is neither empty nor too large.
fn start_of(bytes: &[u8]) -> Result<&[u8], Error> {
    error::check_length(bytes.len() as u64)?;
    bytes.chunks(START_BYTES).next().ok_or_else(Error::empty_file)
}

/// Options for reading a model.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    nodes: Vec<String>,
    allow_outside_files: bool,
    full_precision: bool,
    origin: [f64; 3],
}

impl Reader {
    /// Takes the whole of the default scene, and only files in the model's folder tree.
    ///
    /// Meshes that a player does not see, such as `UCX_Crate`, `Crate-colonly` and `Crate_LOD1`,
    /// are left out with a warning, unless [`node`](Self::node) names them or they are all there
    /// is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only the glTF or FBX nodes (with their children), OBJ objects or groups, or STL solids
    /// of this name, where they stand in the scene. Each call adds a name.
    #[must_use]
    pub fn node(mut self, name: &str) -> Self {
        self.nodes.push(name.to_owned());
        self
    }

    /// Whether to follow references that lead out of the model's folder tree, by path or by link.
    /// Otherwise such a material or image is left out with a warning, and such a buffer is an
    /// error.
    #[must_use]
    pub fn allow_outside_files(mut self, allow: bool) -> Self {
        self.allow_outside_files = allow;
        self
    }

    /// Whether a model that is over 16 times its size from the origin gets a [`Model::origin`] near
    /// it, and so keeps its shape to a millionth of its size. The command turns this on.
    ///
    /// Otherwise the origin is zero, and positions are the model's coordinates rounded to `f32`,
    /// with a warning if that spoils the shape.
    #[must_use]
    pub fn full_precision(mut self, keep: bool) -> Self {
        self.full_precision = keep;
        self
    }

    /// Moves the model, before any rounding, so that this point of the file is at zero in the
    /// model's coordinates.
    #[must_use]
    pub fn origin(mut self, point: [f64; 3]) -> Self {
        self.origin = point;
        self
    }

    /// As [`read`](Self::read), from the contents of a file of this name, and with no disk.
    ///
    /// `referred` gives the contents of a buffer, material library or image, by its path from the
    /// model's folder, such as `textures/oak.png`. No path leads out of that folder.
    ///
    /// ```
    /// let obj = b"mtllib red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    /// let referred = |path: &str| (path == "red.mtl").then_some(&b"newmtl red\nKd 1 0 0"[..]);
    /// let model = brisance_host::read::Reader::new().read_bytes("tile.obj", obj, referred)?;
    /// assert_eq!(model.palette.materials[0].base_colour(), [1.0, 0.0, 0.0, 1.0]);
    /// # Ok::<(), brisance_host::read::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read).
    pub fn read_bytes<'a>(
        &self,
        name: &str,
        bytes: &[u8],
        referred: impl FnMut(&str) -> Option<&'a [u8]>,
    ) -> Result<Model, Error> {
        let mut store = InMemory { lookup: referred, found: Vec::new() };
        start_of(bytes)
            .and_then(|start| Format::of(name, start, Some(bytes.len() as u64)))
            .and_then(|format| self.read_as(format, name, bytes, &mut store))
            .map_err(|error| error.in_file(name))
    }

    fn read_as(
        &self,
        format: Format,
        name: &str,
        bytes: &[u8],
        store: &mut dyn Store,
    ) -> Result<Model, Error> {
        let mut parse = |frame| self.parse(format, split_name(name).0, bytes, frame, store);
        let moved = Point::from(self.origin);
        let frame = if moved == Point::ZERO { Frame::default() } else { Frame::about(moved) };
        let (mut model, mut has_far_nodes) = parse(frame)?;
        let mut origin = Point::ZERO;
        if self.full_precision {
            for _ in 0..MAX_REREADINGS {
                match FarBox::of(&model.surface) {
                    Some(far) => origin += far.origin(),
                    None if has_far_nodes => {}
                    None => break,
                }
                drop(model);
                model = parse(Frame::about(moved + origin))?.0;
                has_far_nodes = false;
                frame::check_distance(&model.surface, moved + origin)?;
            }
        } else if FarBox::of(&model.surface).is_some_and(|far| far.has_lost_shape()) {
            let warning = "the model is too far from the origin for 32-bit numbers to hold its \
                           shape; read it with `Reader::full_precision`";
            model.warnings.push(warning.into());
        }
        Ok(Model { origin: origin.into(), origin_in_file: self.origin, ..model })
    }

    /// The model, and whether it hangs from a node that is far away for its size.
    fn parse(
        &self,
        format: Format,
        stem: &str,
        bytes: &[u8],
        frame: Frame,
        store: &mut dyn Store,
    ) -> Result<(Model, bool), Error> {
        let parse = |reading: &mut Reading| match format {
            #[cfg(feature = "fbx")]
            Format::Fbx => fbx::parse(bytes, reading),
            #[cfg(not(feature = "fbx"))]
            Format::Fbx => Err(Error::needs_feature("FBX", "fbx", "export the model as GLB")),
            Format::Gltf => gltf::parse(bytes, reading),
            Format::Obj => obj::parse(bytes, reading),
            Format::Off => off::parse(&text::plain(bytes), reading),
            Format::Ply => ply::parse(bytes, reading),
            Format::Stl => stl::parse(bytes, reading),
        };
        let mut reading = Reading::new(stem, self, frame, store);
        let mut model = parse(&mut reading)?;
        if model.surface.triangles.is_empty() && reading.has_skipped_undrawn() {
            reading = Reading::new(stem, self, frame, store).with_undrawn();
            model = parse(&mut reading)?;
        }
        let has_far_nodes = reading.node_distance > 0.0
            && frame::is_far(reading.node_distance, model.surface.bounds());
        Ok((reading.finish(model)?, has_far_nodes))
    }
}
