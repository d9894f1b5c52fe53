//! A hull that is stored as a choice among the vertices of its mesh, in a stream of bits.
//!
//! There is a bit for each of those vertices, and then the triangles, mostly as a step across an
//! edge of the one before. `docs/formats.md` has the codes.

use super::Mesh;
use crate::format::Inset;

#[derive(Clone, Copy, Debug)]
pub(super) struct Picked<'a> {
    pub mesh: Mesh<'a>,
    pub inset: Inset,
    pub bytes: &'a [u8],
}

/// A place in the stream, and the last triangle before it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub bit: usize,
    triangle: [u32; 3],
}

impl Picked<'_> {
    pub fn at_triangles(&self) -> Cursor {
        Cursor { bit: self.mesh.vertex_count() as usize, ..Cursor::default() }
    }

    /// `None` if no more are picked.
    #[inline(never)]
    pub fn next_vertex(&self, cursor: &mut Cursor) -> Option<[f32; 3]> {
        loop {
            let position = self.mesh.position(cursor.bit as u32)?;
            if self.take(cursor, 1) == 1 {
                return Some(self.inset.apply(position));
            }
        }
    }

    /// The next triangle of a hull of so many vertices.
    #[inline(never)]
    pub fn next_triangle(&self, cursor: &mut Cursor, vertices: u32) -> [u32; 3] {
        let width = u32::BITS - vertices.saturating_sub(1).leading_zeros();
        let ([a, b, c], code) = (cursor.triangle, self.take(cursor, 2));
        let mut index = || self.take(cursor, width);
        let triangle = match code {
            0 => [index(), index(), index()],
            1 => [b, a, index()],
            2 => [c, b, index()],
            _ => [a, c, index()],
        };
        cursor.triangle = triangle;
        triangle
    }

    /// Up to eight bits, the lowest first. Past the end they are zero.
    #[inline(never)]
    fn take(&self, cursor: &mut Cursor, width: u32) -> u32 {
        let byte = |at: usize| self.bytes.get(cursor.bit / 8 + at).copied().unwrap_or_default();
        let bits = u32::from(u16::from_le_bytes([byte(0), byte(1)])) >> (cursor.bit % 8);
        cursor.bit += width as usize;
        bits & ((1 << width) - 1)
    }
}
