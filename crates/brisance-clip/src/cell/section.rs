//! A desktop's way to clip a triangle that is larger than the cell. Most faces' planes then cross it,
//! but only those round the cell's section by its plane can bound it, and the cell knows their order.
//!
//! It works in `f32`, and gives what [`super::polygon`] would, or leaves the triangle to that.

use core::hint::select_unpredictable;

use brisance_arena::NONE;
use brisance_math::exact::{self, Point};
use brisance_math::ratio;
use brisance_voronoi::{Bisector, Polyhedron};
use bytemuck::Zeroable;
use wide::{f32x4, i32x4};

use super::polygon::after;
use super::survey::ClipVertex;
use crate::plan::Plan;

/// It takes cells of fewer faces than this, which have under twice as many corners.
const FACES: usize = 32;
/// The relative error of one rounding.
const U: f32 = f32::EPSILON / 2.0;

/// By the triangle's corners that are inside a face, its edge that leaves and the one that enters.
const EDGES: [[u8; 2]; 8] = [[0, 0], [0, 2], [1, 0], [1, 2], [2, 1], [0, 1], [2, 0], [0, 0]];

/// Scratch for the large triangles of one cell.
#[derive(Zeroable)]
pub struct Sections {
    /// The cell's corners, four to a row: x, y, z, and how far a height may be off.
    rows: [[f32x4; 4]; FACES / 2],
    /// The solid's largest coordinate once the corners are placed, and until then zero.
    reach: f32,
    /// A polygon has fewer vertices, which leaves a place for one that is not wanted.
    names: [u32; 2 * FACES],
}

impl Sections {
    /// The names round what is left of a triangle. `None` if any is in doubt, or fewer than two
    /// faces cut a triangle that has a corner in the cell.
    #[inline(never)]
    pub fn clip(
        &mut self,
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        points: &[Point; 3],
    ) -> Option<&[u32]> {
        if self.reach == 0.0 {
            self.place(plan, shape)?;
        }
        let (entries, first) = entries(shape, self.above(shape, points)?);
        if first == NONE {
            return Some(&[]);
        }
        let axis =
            |axis: usize| i32x4::from_array([0, 1, 2, 0].map(|k| points[k][axis])).round_float();
        let (triangle, reach) = ([axis(0), axis(1), axis(2)], self.reach);
        let line = |face: u32| Line::new(shape.faces.get(face as usize)?, &triangle, reach);

        // Backwards round the section, from the end of each face's edge to its start.
        let (mut exit, mut count, mut inside, mut kept) = (shape.twin(first), 0, 0b111, 0);
        let (last, mut face) = (exit, shape.face(exit));
        let mut here = line(face)?;
        let mut end = here.edges_outside(line(shape.face(first))?)?;
        let mut add = |name: u32, is_wanted: u32| {
            self.names[(2 * FACES - 1).wrapping_sub(count) % (2 * FACES)] = name;
            count += is_wanted as usize;
        };
        loop {
            let earlier_exit = shape.twin(entries[face as usize % FACES].into());
            let earlier_face = shape.face(earlier_exit);
            let earlier = line(earlier_face)?;
            let (start, corners) = (earlier.edges_outside(here)?, here.values.to_bitmask());
            // The face's line runs through the triangle from the leaving edge to the entering one.
            let [leaving, entering] = EDGES[corners as usize % 8].map(u32::from);
            let is_kept = u32::from(leaving != entering) & !(start >> entering | end >> leaving);
            let on_edge = |edge, leaves| ClipVertex::Edge { edge, face, leaves }.pack();
            let crossing = ClipVertex::Crossing { side: exit }.pack();
            add(
                select_unpredictable(end >> entering & 1 == 0, crossing, on_edge(entering, false)),
                is_kept,
            );
            add(on_edge(leaving, true), is_kept & start >> leaving);
            (inside, kept) = (inside & corners, kept + is_kept);
            (exit, face, here, end) = (earlier_exit, earlier_face, earlier, start);
            if exit == last {
                break;
            }
        }
        match inside {
            0 => self.names.get(2 * FACES - count..),
            _ => self.with_corners(2 * FACES - count, inside).filter(|_| kept > 1),
        }
    }

    /// Moves the names from `first` on to the front, and adds the corners that are `inside`.
    fn with_corners(&mut self, first: usize, inside: u32) -> Option<&[u32]> {
        let mut count = 0;
        for index in first..2 * FACES {
            let name = *self.names.get(index)?;
            *self.names.get_mut(count)? = name;
            count += 1;
            if let ClipVertex::Edge { edge, leaves: false, .. } = ClipVertex::unpack(name) {
                let corners = [after(edge), after(after(edge))].into_iter();
                for corner in corners.take_while(|corner| inside >> corner & 1 != 0) {
                    *self.names.get_mut(count)? = ClipVertex::Corner(corner).pack();
                    count += 1;
                }
            }
        }
        self.names.get(..count)
    }

    /// `None` if there are too many corners, or one may have been moved in from further away.
    #[inline(never)]
    fn place(&mut self, plan: &Plan<'_>, shape: &Polyhedron<'_>) -> Option<()> {
        (shape.faces.len() < FACES).then_some(())?;
        let count = shape.corner_count() as u32;
        let reach = plan.extent.as_flattened().iter().fold(0, |most, it| it.abs().max(most)) as f32;
        let (bound, mut is_held) = (f32x4::splat(ratio::BOUND as f32), f32x4::ZERO);
        for (row, first) in self.rows.iter_mut().zip((0..count).step_by(4)) {
            let mut corners = [f32x4::ZERO; 4];
            for (corner, lane) in corners.iter_mut().zip(0..4) {
                // The last corner fills the last row.
                let tetrahedron = shape.tetrahedron((first + lane).min(count - 1));
                let &[x, y, z] = plan.centres.get(tetrahedron as usize)?;
                *corner = i32x4::from_array([x, y, z, 0]).round_float();
            }
            let [x, y, z, _] = f32x4::transpose(corners);
            is_held |= x.abs().simd_eq(bound) | y.abs().simd_eq(bound) | z.abs().simd_eq(bound);
            // A term of a height is rounded seven times at most, and the corner by half a step.
            let own = x.abs().fast_max(y.abs()).fast_max(z.abs());
            *row = [x, y, z, (own + reach) * (8.0 * U) + 1.0];
        }
        is_held.none().then(|| self.reach = reach)
    }

    /// A bit for each corner that is above a triangle's plane, unless one is too near it to tell.
    #[inline(always)]
    fn above(&self, shape: &Polyhedron<'_>, points: &[Point; 3]) -> Option<u64> {
        let normal = exact::normal(*points).map(|along| along as f32);
        let scale = 1.0 / (normal[0].abs() + normal[1].abs() + normal[2].abs());
        let [x, y, z] = normal.map(|along| along * scale);
        let level = x * points[0][0] as f32 + y * points[0][1] as f32 + z * points[0][2] as f32;
        let (count, mut below, mut is_clear) = (shape.corner_count(), 0, !f32x4::ZERO);
        for row in self.rows.get(..count.div_ceil(4))?.iter().rev() {
            let heights = (row[0] * x + row[1] * y) + (row[2] * z - level);
            is_clear &= heights.abs().simd_gt(row[3]);
            below = below << 4 | u64::from(heights.to_bitmask());
        }
        is_clear.all().then_some(!below & ((1 << (count % 64)) - 1))
    }
}

/// For each face that a plane cuts, its side that falls through it. Then any of those, or [`NONE`].
#[inline(always)]
fn entries(shape: &Polyhedron<'_>, above: u64) -> ([u8; FACES], u32) {
    let (mut entries, mut any, mut rest) = ([0; FACES], NONE, above);
    while rest != 0 {
        let corner = rest.trailing_zeros();
        for side in 4 * corner..4 * corner + 3 {
            // The last place is no face's, and takes all the other sides.
            let falls = above >> (shape.next(side) / 4 % 64) & 1 == 0;
            entries[select_unpredictable(falls, shape.face(side) as usize % FACES, FACES - 1)] =
                side as u8;
            any = select_unpredictable(falls, side, any);
        }
        rest &= rest - 1;
    }
    (entries, any)
}

/// A face's values at the corners of a triangle, and at the first again.
#[derive(Clone, Copy)]
struct Line {
    values: f32x4,
    /// No value is larger, and each is off by under 6 [`U`] of this.
    size: f32x4,
}

impl Line {
    /// `None` if a corner is too near the face to tell its side.
    #[inline(always)]
    fn new(face: &Bisector, [x, y, z]: &[f32x4; 3], reach: f32) -> Option<Self> {
        let ([a, b, c], offset) = (face.normal.map(|along| along as f32), face.at_origin as f32);
        let size = f32x4::splat((a.abs() + b.abs() + c.abs()) * reach + offset.abs());
        let values = (*x * a + *y * b) + (*z * c + offset);
        values.abs().simd_gt(size * (6.0 * U)).all().then_some(Self { values, size })
    }

    /// A bit for each of the triangle's edges that the point on two lines is outside, unless it is
    /// too near one to tell. The way from this line to the next turns left.
    #[inline(always)]
    fn edges_outside(self, next: Self) -> Option<u32> {
        let turned = |values: f32x4| {
            let [a, b, c, _] = values.to_array();
            f32x4::from_array([b, c, a, b])
        };
        let weights = self.values * turned(next.values) - turned(self.values) * next.values;
        let doubt = self.size * next.size * (32.0 * U);
        weights.abs().simd_gt(doubt).all().then_some(weights.to_bitmask())
    }
}
