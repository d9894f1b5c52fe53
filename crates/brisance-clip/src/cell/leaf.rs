//! Tries the corners of a whole leaf against one face at a time, with a triangle in each of four
//! `f32` lanes of a desktop. A leaf seldom has more than two faces left to try.

use brisance_arena::Slots;
use brisance_arena::le::{I32, U32};
use wide::{f32x4, i32x4};

use super::outcodes::{Outcodes, Plain, THE_REST, members};
use crate::solid::format::{FIRST_USE, Vertex};
use crate::solid::tree::Bounds;

/// With u = 2^-24, the terms of a value sum to at most 2^23 and are off by 6 u, and an offset that
/// is small enough to matter is under 2^24 and off by 3 u. That is 6 steps in all.
const DOUBT: f32 = 8.0;

/// The first 31 faces, each as a normal whose magnitudes sum to one, and its value at the origin.
pub struct Planes([[f32; 4]; 32]);

impl Planes {
    #[inline(always)]
    pub fn new(plain: &Plain<'_>) -> Self {
        let mut planes = [[0.0; 4]; 32];
        for (plane, face) in planes.iter_mut().zip(plain.shape.faces) {
            let [x, y, z] = face.normal;
            let scale = 1.0 / (x.abs() + y.abs() + z.abs()) as f32;
            *plane = [x as f32, y as f32, z as f32, face.at_origin as f32].map(|it| it * scale);
        }
        Self(planes)
    }

    /// `None` if any is in doubt, or the leaf is not full.
    #[inline(always)]
    pub fn outcodes(&self, plain: &Plain<'_>, leaf: &[[U32; 3]], tests: u32) -> Option<Outcodes> {
        let (leaf, vertices) = (leaf.first_chunk::<4>()?, plain.plan.solid.sections.vertices);
        let place = |corner: U32| {
            Some(lanes_of(vertices.get((corner.get() & !FIRST_USE) as usize)?).round_float())
        };
        let mut corners = [[f32x4::ZERO; 4]; 3];
        for (rows, k) in corners.iter_mut().zip(0..3) {
            let (a, b) = (place(leaf[0][k])?, place(leaf[1][k])?);
            *rows = f32x4::transpose([a, b, place(leaf[2][k])?, place(leaf[3][k])?]);
        }
        let bits = |bits: u32| f32x4::splat(f32::from_bits(bits));
        let (mut codes, mut nearest) = ([bits(tests & 1 << THE_REST); 3], f32x4::splat(f32::MAX));
        for face in members(tests) {
            let [along_x, along_y, along_z, offset] = self.0.at(face % 32).map(f32x4::splat);
            for (codes, &[x, y, z, _]) in codes.iter_mut().zip(&corners) {
                let values = (x * along_x + y * along_y) + (z * along_z + offset);
                *codes |= values.simd_gt(f32x4::ZERO) & bits(1 << face);
                nearest = nearest.fast_min(values.abs());
            }
        }
        nearest.simd_gt(f32x4::splat(DOUBT + plain.margin as f32)).all().then_some(())?;
        let [a, b, c] = codes.map(bytemuck::cast::<_, [u32; 4]>);
        let outcodes = [0, 1, 2, 3].map(|triangle| [a[triangle], b[triangle], c[triangle]]);
        let exact = |corner: U32| plain.outside(corner.get() & !FIRST_USE, tests);
        debug_assert_eq!(outcodes, leaf.map(|corners| corners.map(exact)));
        Some(outcodes)
    }
}

/// Whether a triangle's box meets another.
#[inline(always)]
pub fn meets(corners: [&Vertex; 3], bounds: &Bounds) -> bool {
    let [a, b, c] = corners.map(lanes_of);
    let [low, high] = bounds.map(|[x, y, z]| i32x4::from_array([x, y, z, 0]));
    let is_below = low.simd_gt(a) & low.simd_gt(b) & low.simd_gt(c);
    let is_above = a.simd_gt(high) & b.simd_gt(high) & c.simd_gt(high);
    (is_below | is_above).to_bitmask() & 0b111 == 0
}

/// Its point, and a fourth lane that means nothing.
#[inline(always)]
fn lanes_of(vertex: &Vertex) -> i32x4 {
    i32x4::from_array(bytemuck::cast::<_, [I32; 4]>(*vertex).map(I32::get))
}
