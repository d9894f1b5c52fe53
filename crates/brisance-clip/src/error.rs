//! Every way in which preparing or fracturing fails.

use brisance_arena::Full;
use brisance_voronoi::MAX_SITES;

use crate::Mesh;

/// Why a mesh could not be prepared, or a solid opened, fractured or baked. Indices count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The fracture's workspace ran out.
    #[error("the workspace is too small: give more bytes, or try again with fewer sites")]
    WorkspaceTooSmall,
    /// The buffer for a baked asset ran out.
    #[error("the output is too small for the asset: give more bytes, or bake fewer fragments")]
    #[non_exhaustive]
    OutputTooSmall,
    /// The baker's workspace ran out.
    #[error("the baker's workspace is too small: give more bytes, or bake fewer fragments")]
    #[non_exhaustive]
    BakerWorkspaceTooSmall,
    /// A buffer whose size is known beforehand is shorter than that.
    #[error("the buffer is too small: give at least {needed} bytes")]
    #[non_exhaustive]
    BufferTooSmall {
        /// The bytes that this call needs.
        needed: usize,
    },
    /// An argument is outside what its documentation allows.
    #[error("invalid {name}: expected {expected}")]
    #[non_exhaustive]
    InvalidArgument {
        /// Which argument.
        name: &'static str,
        /// What it must be.
        expected: &'static str,
    },
    /// The mesh has more than [`Mesh::MAX_TRIANGLES`] triangles, or three times as many vertices.
    #[error(
        "the mesh has over {} triangles or three times as many vertices: simplify it",
        Mesh::MAX_TRIANGLES
    )]
    MeshTooLarge,
    /// A triangle names a vertex that the mesh does not have.
    #[error(
        "triangle {triangle} names vertex {vertex}, which does not exist: indices count from 0"
    )]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The triangle.
        triangle: u32,
        /// The index that it holds.
        vertex: u32,
    },
    /// A vertex has a NaN or an infinity in its position or an attribute.
    #[error("vertex {vertex} has a value that is not a finite number: correct or remove it")]
    #[non_exhaustive]
    NotFinite {
        /// The vertex.
        vertex: u32,
    },
    /// An edge has no partner that runs the other way: there is a hole, or a face is turned.
    #[error(
        "the mesh is not closed at the edge from vertex {from} to {to} of triangle {triangle}: \
         fill the hole or turn the face, or let the brisance command repair it"
    )]
    #[non_exhaustive]
    NotClosed {
        /// A triangle that has the edge.
        triangle: u32,
        /// The vertex at which the edge starts.
        from: u32,
        /// The vertex at which it ends.
        to: u32,
    },
    /// Part of the mesh is inside out: a shell is wound against the rest and is no cavity in it,
    /// cavities overlap, or the surface passes through itself and comes out back to front.
    #[error(
        "the mesh is inside out at triangle {triangle}: turn that shell or undo the crossing, \
         or let the brisance command repair it"
    )]
    #[non_exhaustive]
    ShellInsideOut {
        /// A triangle that bounds the inside-out region.
        triangle: u32,
    },
    /// The mesh is empty, or on average thinner than a millionth of its size.
    #[error("the mesh encloses no volume: give it a thickness")]
    NoVolume,
    /// The mesh's longest side is outside about 1e-10 to 7e16.
    #[error("the mesh is not between 1e-10 and 7e16 units long: rescale it")]
    ScaleOutOfRange,
    /// The bytes do not start as a prepared solid does.
    #[error("this is not a prepared solid: `brisance prepare` makes one from a model")]
    NotASolid,
    /// The bytes end before the solid that their header describes.
    #[error("the solid is cut short, or its header is damaged: copy it again")]
    #[non_exhaustive]
    TruncatedSolid,
    /// The solid has changed since it was written, or breaks the format's rules.
    #[error("the solid is damaged: copy it or prepare the model again")]
    DamagedSolid,
    /// The solid is in a format that a later release wrote.
    #[error("the solid has format version {version}, which is too new: update Brisance")]
    #[non_exhaustive]
    NewerSolid {
        /// The version that the bytes state.
        version: u32,
    },
    /// There are no sites, or more than 2^24 − 4.
    #[error("a fracture takes from 1 to {MAX_SITES} sites")]
    SiteCount,
    /// A site has a NaN or an infinity.
    #[error("site {site} has a coordinate that is not a finite number: correct or remove it")]
    #[non_exhaustive]
    SiteNotFinite {
        /// The site.
        site: u32,
    },
    /// A site is over 1,000 model sizes away, and yet may own part of the model.
    #[error("site {site} is over 1,000 model sizes away: give sites in the model's coordinates")]
    #[non_exhaustive]
    SiteTooFar {
        /// The site.
        site: u32,
    },
}

impl From<Full> for Error {
    fn from(Full: Full) -> Self {
        Self::WorkspaceTooSmall
    }
}

/// For the layers above, which cannot build a variant that may gain fields.
impl Error {
    /// An [`Error::OutputTooSmall`].
    pub const OUTPUT_TOO_SMALL: Self = Self::OutputTooSmall;
    /// An [`Error::BakerWorkspaceTooSmall`].
    pub const BAKER_WORKSPACE_TOO_SMALL: Self = Self::BakerWorkspaceTooSmall;

    /// An [`Error::BufferTooSmall`].
    #[inline]
    pub const fn buffer_too_small(needed: usize) -> Self {
        Self::BufferTooSmall { needed }
    }

    /// An [`Error::InvalidArgument`].
    #[inline]
    pub const fn invalid_argument(name: &'static str, expected: &'static str) -> Self {
        Self::InvalidArgument { name, expected }
    }

    pub(crate) fn of_diagram(error: brisance_voronoi::Error) -> Self {
        use brisance_voronoi::Error as Diagram;
        match error {
            Diagram::WorkspaceTooSmall => Self::WorkspaceTooSmall,
            Diagram::SiteCount => Self::SiteCount,
            Diagram::SiteNotFinite { site, .. } => Self::SiteNotFinite { site },
            Diagram::SiteTooFar { site, .. } => Self::SiteTooFar { site },
            _ => Self::ScaleOutOfRange,
        }
    }
}
