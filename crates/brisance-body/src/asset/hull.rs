//! What a fragment collides with.

use brisance_arena::le::{self, F32};
use brisance_math::Vec3;

use super::Mesh;
use super::picked::{Cursor, Picked};
use crate::format::{FragmentRecord, HullHead, Inset, load};

/// A convex shape that stands for a fragment, or a part of one, in a physics engine.
///
/// It has volume, however flat the fragment is, and from 4 vertices to the limit it was baked with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hull<'a> {
    vertices: &'a [[F32; 3]],
    triangles: &'a [[u8; 3]],
    /// For a mesh that is its own hull, the point that it shrinks towards.
    middle: Option<Vec3>,
    /// In place of all those, with its number of vertices.
    picked: Option<(Picked<'a>, u8)>,
    overlaps: bool,
}

impl<'a> Hull<'a> {
    /// A hull is smaller than its fragment by at least this share, which keeps neighbours apart.
    pub const SHRINK: f32 = 1.0 / 4096.0;

    /// The fragment's hull, and where in `section` it ends.
    pub(crate) fn read(
        record: &FragmentRecord,
        mesh: &Mesh<'a>,
        section: &'a [u8],
    ) -> Option<(Self, usize)> {
        let mut rest = section.get(record.hull_offset.get() as usize..)?;
        let mut hull =
            Self { overlaps: record.has(FragmentRecord::HULL_OVERLAPS), ..Self::default() };
        let vertices = record.hull_vertex_count.get();
        if record.has(FragmentRecord::HULL_IS_PICKED) {
            let picked =
                Picked { mesh: *mesh, inset: Inset::of_picked(record, mesh.info), bytes: rest };
            hull.picked = Some((picked, vertices.try_into().ok()?));
            let mut cursor = picked.at_triangles();
            (4..2 * vertices).for_each(|_| _ = picked.next_triangle(&mut cursor, vertices.into()));
            rest = rest.get(cursor.bit.div_ceil(8)..)?;
        } else {
            hull.vertices = le::take(&mut rest, vertices.into())?;
            hull.triangles = le::take(&mut rest, record.hull_triangle_count.get().into())?;
        }
        Some((hull, section.len() - rest.len()))
    }

    /// The hulls of the fragment's parts, which follow its own from `end`, each with where it ends.
    pub(crate) fn read_parts(
        flags: u32,
        section: &'a [u8],
        mut end: usize,
    ) -> impl ExactSizeIterator<Item = Option<(Self, usize)>> + Clone + use<'a> {
        (0..(flags >> FragmentRecord::HULLS_SHIFT) as u8).map(move |_| {
            let mut rest = section.get(end.checked_next_multiple_of(4)?..)?;
            let head: &HullHead = le::take(&mut rest, 1)?.first()?;
            let count = usize::from(head.vertex_count.get());
            let hull = Self {
                vertices: le::take(&mut rest, count)?,
                triangles: le::take(&mut rest, (2 * count).checked_sub(4)?)?,
                middle: None,
                picked: None,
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
            ..Self::default()
        }
    }

    /// The corners.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<'a> {
        let (hull, mut cursor) = (*self, Cursor::default());
        let count = self.picked.map_or(self.vertices.len(), |(_, count)| count.into());
        (0..count).map(move |index| hull.vertex(index, &mut cursor))
    }

    /// One that is missing is out of range.
    #[inline(never)]
    fn vertex(&self, index: usize, cursor: &mut Cursor) -> [f32; 3] {
        let Some(&vertex) = self.vertices.get(index) else {
            let picked = self.picked.as_ref().and_then(|(picked, _)| picked.next_vertex(cursor));
            return picked.unwrap_or([f32::MAX; 3]);
        };
        let vertex = load(vertex);
        self.middle.map_or(vertex, |middle| vertex + (middle - vertex) * Self::SHRINK).into()
    }

    /// The faces as indices of corners, anticlockwise seen from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + Clone + use<'a> {
        let Self { triangles, picked, .. } = *self;
        let (count, mut cursor) = match &picked {
            Some((picked, count)) => {
                ((2 * usize::from(*count)).saturating_sub(4), picked.at_triangles())
            }
            None => (triangles.len(), Cursor::default()),
        };
        (0..count).map(move |index| match &picked {
            Some((picked, count)) => picked.next_triangle(&mut cursor, (*count).into()),
            None => triangles.get(index).copied().unwrap_or_default().map(u32::from),
        })
    }

    /// Whether it may overlap a hull of another fragment. In an asset that is so only where two are so small that
    /// `f32` has no room to part them. After a shot it is also so for a concave fragment.
    pub fn may_overlap(&self) -> bool {
        self.overlaps
    }
}
