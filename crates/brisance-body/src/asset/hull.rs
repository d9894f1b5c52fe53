//! What a fragment collides with.

use brisance_arena::le::{self, F32};
use brisance_math::Vec3;

use super::Mesh;
use crate::format::{FragmentRecord, HullHead, load};

/// A convex shape that stands for a fragment, or a part of one, in a physics engine.
///
/// It has volume, however flat the fragment is, and from 4 vertices to the limit it was baked with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hull<'a> {
    vertices: &'a [[F32; 3]],
    triangles: &'a [[u8; 3]],
    /// For a mesh that is its own hull, the point that it shrinks towards.
    middle: Option<Vec3>,
    overlaps: bool,
}

impl<'a> Hull<'a> {
    /// A hull is smaller than its fragment by at least this share, which keeps neighbours apart.
    pub const SHRINK: f32 = 1.0 / 4096.0;

    /// The fragment's hull, and where in `section` it ends.
    pub(crate) fn read(record: &FragmentRecord, section: &'a [u8]) -> Option<(Self, usize)> {
        let mut rest = section.get(record.hull_offset.get() as usize..)?;
        let hull = Self {
            vertices: le::take(&mut rest, record.hull_vertex_count.get().into())?,
            triangles: le::take(&mut rest, record.hull_triangle_count.get().into())?,
            middle: None,
            overlaps: record.has(FragmentRecord::HULL_OVERLAPS),
        };
        Some((hull, section.len() - rest.len()))
    }

    /// The hulls of the fragment's parts, which follow its own from `end`, each with where it ends.
    pub(crate) fn read_parts(
        record: &FragmentRecord,
        section: &'a [u8],
        mut end: usize,
    ) -> impl ExactSizeIterator<Item = Option<(Self, usize)>> + Clone + use<'a> {
        (0..(record.flags.get() >> FragmentRecord::HULLS_SHIFT) as u8).map(move |_| {
            let mut rest = section.get(end.checked_next_multiple_of(4)?..)?;
            let head: &HullHead = le::take(&mut rest, 1)?.first()?;
            let count = usize::from(head.vertex_count.get());
            let hull = Self {
                vertices: le::take(&mut rest, count)?,
                triangles: le::take(&mut rest, (2 * count).checked_sub(4)?)?,
                middle: None,
                overlaps: u32::from(head.flags.get()) & FragmentRecord::HULL_OVERLAPS != 0,
            };
            end = section.len() - rest.len();
            Some((hull, end))
        })
    }

    /// That of a convex mesh of up to 255 bare positions.
    pub(crate) fn of_convex(mesh: &Mesh<'a>, middle: Vec3) -> Self {
        let vertices = bytemuck::try_cast_slice(mesh.vertex_bytes()).unwrap_or_default();
        Self {
            vertices,
            triangles: mesh.index_bytes().as_chunks().0,
            middle: Some(middle),
            overlaps: false,
        }
    }

    /// The corners.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<'a> {
        let middle = self.middle;
        self.vertices.iter().map(move |&vertex| {
            let vertex = load(vertex);
            middle.map_or(vertex, |middle| vertex + (middle - vertex) * Self::SHRINK).into()
        })
    }

    /// The faces as indices of corners, anticlockwise seen from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + Clone + use<'a> {
        self.triangles.iter().map(|triangle| triangle.map(u32::from))
    }

    /// Whether it may overlap a hull of another fragment. In an asset that is so only where two are so small that
    /// `f32` has no room to part them. After a shot it is also so for a concave fragment.
    pub fn may_overlap(&self) -> bool {
        self.overlaps
    }
}
