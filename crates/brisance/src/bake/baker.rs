//! Feeds a fracture's fragments to the writer.

use brisance_body::Asset;
use brisance_math::MassProperties;

use super::Options;
use super::writer::{Contents, Corner, Fault, Piece, Writer};
use crate::{Error, Fragment, Interior, Solid, Vertex};

/// Bakes an asset from fragments as they are cut. It finds the bonds by itself.
///
/// The asset grows in `output`. The `workspace` holds about `20 · hull_vertices + 88` bytes for each
/// fragment and 16 for each cut triangle, with some scratch, and is free again afterwards.
#[derive(Debug)]
pub struct Baker<'a, 'w> {
    writer: Writer<'a, 'w>,
    interior: Interior,
    solid_checksum: u32,
    /// The cell and the mark of the fragment that was added last.
    last: Option<(u32, [u32; 2])>,
}

/// A finished bake.
#[derive(Clone, Copy, Debug)]
pub struct Baked<'a> {
    asset: Asset<'a>,
    workspace_bytes: usize,
}

impl<'a, 'w> Baker<'a, 'w> {
    /// Starts an asset for the fragments of `solid`. The buffers may have any alignment.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for an option out of range or a solid that reaches beyond ±10⁹,
    /// or [`Error::OutputTooSmall`].
    pub fn new(
        solid: &Solid<'_>,
        options: &Options<'w>,
        output: &'a mut [u8],
        workspace: &'w mut [u8],
    ) -> Result<Self, Error> {
        let attributes = solid.attributes();
        let contents = Contents {
            normals: true,
            colours: attributes.has_colours(),
            tangents: attributes.has_tangents(),
            // Cut faces have UVs even if the model has none.
            uv_sets: attributes.uv_sets().max(1) as u32,
        };
        let writer = Writer::new(options, contents, solid.bounds(), output, workspace)?;
        Ok(Self {
            writer,
            interior: options.interior,
            solid_checksum: solid.checksum(),
            last: None,
        })
    }

    /// Adds a fragment, and returns its index in the asset. Those count up from zero.
    ///
    /// Add the fragments of one fracture of the baker's solid, each at most once, in the order
    /// that it gives them. Any may be left out: the others then have no bond with it.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for a fragment of another solid, of a lower cell than the last
    /// one, or that is the last one again. Nothing is changed then. A mix of two fractures of one
    /// solid is not seen, nor is the repeat of an earlier fragment of the last one's cell.
    ///
    /// [`Error::OutputTooSmall`], [`Error::BakerWorkspaceTooSmall`], or [`Error::InvalidArgument`]
    /// if the density takes its inertia beyond an `f32`. The bake cannot go on after these.
    pub fn add(&mut self, fragment: &Fragment<'_>) -> Result<u32, Error> {
        let refuse = |expected| Err(Error::invalid_argument("fragment", expected));
        let this = (fragment.cell(), fragment.mark());
        if fragment.solid.checksum() != self.solid_checksum {
            return refuse("one of the solid that the baker was started with");
        }
        if self.last.is_some_and(|last| this.0 < last.0 || this == last) {
            return refuse("each fragment once, in the order of their cells");
        }
        let index = self.writer.add(&Cut { fragment, interior: self.interior })?;
        self.last = Some(this);
        Ok(index)
    }

    /// Finds the bonds, parts the hulls, and completes the asset. It cannot be spread over frames.
    ///
    /// # Errors
    ///
    /// Those of [`Baker::add`], and [`Error::InvalidArgument`] if no fragment was added.
    pub fn finish(self) -> Result<Baked<'a>, Error> {
        let (asset, workspace_bytes) = self.writer.finish(&[])?;
        Ok(Baked { asset, workspace_bytes })
    }

    /// For the C API, which has no room to make a slice of its materials' names.
    #[doc(hidden)]
    pub fn finish_named(self, names: &mut dyn Iterator<Item = &str>) -> Result<Baked<'a>, Error> {
        let (asset, workspace_bytes) = self.writer.finish_named(&[], names)?;
        Ok(Baked { asset, workspace_bytes })
    }
}

impl<'a> Baked<'a> {
    /// The asset. Its bytes are the start of the output, and no fewer would have held it.
    pub fn asset(&self) -> Asset<'a> {
        self.asset
    }

    /// The smallest workspace in which this bake succeeds, on every target.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Output => Self::OUTPUT_TOO_SMALL,
            Fault::Workspace => Self::BAKER_WORKSPACE_TOO_SMALL,
            Fault::Invalid(name, expected) => Self::invalid_argument(name, expected),
        }
    }
}

struct Cut<'a> {
    fragment: &'a Fragment<'a>,
    interior: Interior,
}

impl Piece for Cut<'_> {
    fn cell(&self) -> u32 {
        self.fragment.cell()
    }

    fn mass(&self) -> MassProperties {
        self.fragment.mass_properties()
    }

    fn positions(&self) -> &[[f32; 3]] {
        self.fragment.positions()
    }

    fn triangle_count(&self) -> u32 {
        self.fragment.triangles().len() as u32
    }

    fn material(&self, triangle: u32) -> Option<u32> {
        self.fragment.material(triangle as usize)
    }

    fn corners(&self, triangle: u32, attributes: bool, corners: &mut [Corner; 3]) {
        if !attributes {
            let indices = self.fragment.triangles().get(triangle as usize).into_iter().flatten();
            for (corner, &index) in corners.iter_mut().zip(indices) {
                corner.position = self.positions().get(index as usize).copied().unwrap_or_default();
            }
        } else {
            let mut corners = corners.iter_mut();
            self.fragment.each_vertex(triangle as usize, &self.interior, |vertex| {
                if let Some(corner) = corners.next() {
                    copy_vertex(vertex, corner);
                }
            });
        }
    }
}

#[inline(never)]
fn copy_vertex(vertex: &Vertex, corner: &mut Corner) {
    *corner = Corner {
        position: vertex.position(),
        normal: vertex.normal(),
        colour: vertex.colour(),
        tangent: vertex.tangent(),
        uvs: core::array::from_fn(|set| vertex.uv(set)),
    };
}
