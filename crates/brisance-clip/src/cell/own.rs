//! The solid's own vertices within a cell.
//!
//! They are numbered by first use, and a cell has every triangle of a vertex inside it. So it meets
//! each first at the corner that is marked so, and in rising order.

use core::hint::select_unpredictable;

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, Slots};
use brisance_math::exact::Point;

use super::survey::first_use;
use crate::plan::Plan;
use crate::solid::format::FIRST_USE;

pub struct OwnVertices<'a, 'b> {
    /// Until they are placed, the first word of each is its number in the solid.
    points: &'a mut [Point],
    count: u32,
    /// By the lowest bits of that number, a guess at the vertex. It may be anything.
    guesses: &'b mut [[u8; 2]],
    /// Whether each of the solid's vertices has a guess to itself, which is then right.
    is_sure: bool,
}

impl<'a, 'b> OwnVertices<'a, 'b> {
    /// `table` has any contents, and may be empty or have two bytes for each of the solid's vertices.
    #[inline(always)]
    pub fn new<'m: 'b>(
        points: &'a mut [Point],
        table: &'b mut [u8],
        arena: &mut Arena<'m>,
    ) -> Result<Self, Full> {
        // Taken in any case, so that the need is the same without a table.
        let words =
            arena.take::<u32>(points.len().checked_next_power_of_two().ok_or(Full)?.div_ceil(2))?;
        let is_sure = !cfg!(small) && !table.is_empty() && points.len() <= 1 << 16;
        let bytes =
            if is_sure { table } else { bytemuck::try_cast_slice_mut(words).map_err(|_| Full)? };
        Ok(Self { points, count: 0, guesses: bytes.as_chunks_mut().0, is_sure })
    }

    /// The cell's vertex at a corner that is inside it.
    #[inline(always)]
    pub fn at(&mut self, corner: U32) -> u32 {
        let (vertex, is_new) = (corner.get() & !FIRST_USE, first_use(corner));
        // The next place is written either way, which is cheaper than a branch.
        if let Some([next, ..]) = self.points.get_mut(self.count as usize) {
            *next = vertex as i32;
        }
        let is_sure = self.is_sure && !cfg!(small);
        let mask = if is_sure { usize::MAX } else { self.guesses.len().wrapping_sub(1) };
        let Some(guess) = self.guesses.get_mut(vertex as usize & mask) else { return 0 };
        let mut index =
            select_unpredictable(is_new != 0, self.count, u16::from_ne_bytes(*guess).into());
        self.count += is_new;
        if !is_sure && (index >= self.count || self.points.at(index)[0] != vertex as i32) {
            index = find(self.points.get(..self.count as usize).unwrap_or_default(), vertex);
        }
        *guess = (index as u16).to_ne_bytes();
        index
    }

    /// As [`OwnVertices::at`], for each corner of some triangles.
    #[inline(never)]
    pub fn of_triangles(&mut self, stored: &[[U32; 3]], triangles: &mut [[u32; 3]]) {
        // A copy whose fields can stay in registers.
        let mut own =
            OwnVertices { points: &mut *self.points, guesses: &mut *self.guesses, ..*self };
        for (&corner, vertex) in stored.as_flattened().iter().zip(triangles.as_flattened_mut()) {
            *vertex = own.at(corner);
        }
        self.count = own.count;
    }

    /// Gives each its position.
    #[inline(always)]
    pub fn place(self, plan: &Plan<'_>) {
        self.points.iter_mut().for_each(|point| *point = plan.point(point[0] as u32));
    }
}

#[cold]
#[inline(never)]
fn find(points: &[Point], vertex: u32) -> u32 {
    points.partition_point(|point| (point[0] as u32) < vertex) as u32
}
