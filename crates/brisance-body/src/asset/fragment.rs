//! One rigid piece of an asset.

use brisance_arena::le::{self, F32};

use super::{Asset, Mesh};
use crate::Mass;
use crate::format::{FragmentRecord, Info, load};

/// One rigid piece of an [`Asset`], where it lies in the unbroken object.
#[derive(Clone, Copy)]
pub struct Fragment<'a> {
    index: u32,
    record: &'a FragmentRecord,
    info: &'a Info,
    meshes: &'a [u8],
    hulls: &'a [u8],
}

impl<'a> Fragment<'a> {
    pub(super) fn new(asset: &Asset<'a>, index: u32, record: &'a FragmentRecord) -> Self {
        Self { index, record, info: asset.info, meshes: asset.meshes, hulls: asset.hulls }
    }

    /// Its place among the asset's fragments.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The site whose cell it was cut from: the first of them, if fragments were merged.
    pub fn cell(&self) -> u32 {
        self.record.cell.get()
    }

    /// Whether it is fixed to the world. No hit breaks an anchor.
    pub fn is_anchored(&self) -> bool {
        self.record.has(FragmentRecord::ANCHORED)
    }

    /// Its mass, volume, centre of mass and inertia.
    pub fn mass(&self) -> Mass {
        Mass::of(self.record)
    }

    /// The radius of a sphere about its centre of mass that holds it.
    pub fn radius(&self) -> f32 {
        self.record.radius.get()
    }

    /// What to draw.
    #[inline]
    pub fn mesh(&self) -> Mesh<'a> {
        Mesh::read(self.info, self.record, self.meshes)
            .map_or(Mesh::empty(self.info), |(mesh, _)| mesh)
    }

    /// What to collide with.
    pub fn hull(&self) -> Hull<'a> {
        let empty = Hull { vertices: &[], triangles: &[], overlaps: false };
        Hull::read(self.record, self.hulls).map_or(empty, |(hull, _)| hull)
    }
}

impl core::fmt::Debug for Fragment<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Fragment").field("index", &self.index).finish_non_exhaustive()
    }
}

/// A convex shape that stands for a fragment in a physics engine.
///
/// It has volume, however flat the fragment is, and from 4 vertices to the limit it was baked with.
#[derive(Clone, Copy, Debug)]
pub struct Hull<'a> {
    vertices: &'a [[F32; 3]],
    triangles: &'a [[u8; 3]],
    overlaps: bool,
}

impl<'a> Hull<'a> {
    /// The fragment's hull, and where in `section` it ends.
    pub(super) fn read(record: &FragmentRecord, section: &'a [u8]) -> Option<(Self, usize)> {
        let mut rest = section.get(record.hull_offset.get() as usize..)?;
        let hull = Self {
            vertices: le::take(&mut rest, record.hull_vertex_count.get().into())?,
            triangles: le::take(&mut rest, record.hull_triangle_count.get().into())?,
            overlaps: record.has(FragmentRecord::HULL_OVERLAPS),
        };
        Some((hull, section.len() - rest.len()))
    }

    /// The corners.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<'a> {
        self.vertices.iter().map(|&vertex| load(vertex).into())
    }

    /// The faces as indices of corners, anticlockwise seen from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + Clone + use<'a> {
        self.triangles.iter().map(|triangle| triangle.map(u32::from))
    }

    /// Whether it may overlap another hull of the asset. That is so only where two are so small
    /// that `f32` has no room to part them.
    pub fn may_overlap(&self) -> bool {
        self.overlaps
    }
}
