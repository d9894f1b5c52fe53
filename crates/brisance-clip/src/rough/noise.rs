//! How far each node is moved before it looks for its nearest site.
//!
//! Four octaves of hashed vectors, each blended between its posts, in integers. A grain adds a
//! shift along each fibre that is the same all along it, which splinters ends and leaves no crumbs.

use brisance_arena::Slots;
use brisance_math::exact::Point;

use super::Rough;
use super::lattice::{FINE, Node, STRIDES};

/// The reach of the octaves with posts 1, 2, 4 and 8 nodes apart, in edges.
const STONE: [f32; 4] = [0.4, 1.0, 1.2, 0.8];
const WOOD: [f32; 4] = [0.25, 0.4, 0.5, 0.0];
const FIBRES: [i32; 3] = [FINE * 3 / 2, FINE * 3 / 2, FINE];

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    seed: u32,
    /// For each octave, in fine parts.
    reaches: [u16; 4],
    has_fibres: bool,
}

impl Noise {
    pub fn new(rough: &Rough) -> Self {
        let has_fibres = rough.grain.is_some();
        let octaves = if has_fibres { WOOD } else { STONE };
        Self {
            seed: mix(mix((rough.seed >> 32) as u32) ^ rough.seed as u32),
            reaches: octaves.map(|reach| (reach * rough.amount * FINE as f32) as u16),
            has_fibres,
        }
    }

    /// No shift is longer, along each axis.
    pub fn reach(&self) -> Point {
        let reach = self.reaches.iter().map(|&reach| i32::from(reach)).sum();
        [reach + if self.has_fibres { FIBRES.iter().sum() } else { 0 }, reach, reach]
    }

    /// In fine parts.
    pub fn shift(&self, node: Node) -> Point {
        let mut shift = [0; 3];
        for (&reach, level) in self.reaches.iter().zip(0..) {
            let octave = self.octave(node, level, level);
            shift.iter_mut().zip(octave).for_each(|(sum, part)| *sum += part * i32::from(reach));
        }
        for (&reach, level) in FIBRES.iter().zip(0..).filter(|_| self.has_fibres) {
            shift[0] += self.octave(node & !1023, level, 4 + level)[0] * reach;
        }
        shift.map(|sum| sum >> 16)
    }

    /// A small shift for the vertex of a cube, in fine parts.
    pub fn jitter(&self, cube: Node) -> Point {
        self.octave(cube, 0, 7).map(|part| part * i32::from(self.reaches[0]) / (3 << 16))
    }

    /// The blend of the eight posts round a node, within ±2^16.
    #[inline(always)]
    fn octave(&self, node: Node, level: u32, stream: u32) -> Point {
        let (period, seed) = (1 << level, self.seed.wrapping_add(stream << 29));
        let within = (period - 1) * (STRIDES[0] + STRIDES[1] + STRIDES[2]);
        // Three random bytes, far enough apart in one word to be blended together.
        let post = |post: Node| {
            let hash = u64::from(mix(post ^ seed));
            hash >> 8 & 0xFF | (hash & 0xFF_0000) << 5 | (hash & 0xFF00_0000) << 18
        };
        let blend = |axis: u32, first: Node, value: &dyn Fn(Node) -> u64| {
            let (stride, share) = (STRIDES.at(axis), (node & within) >> (10 * axis) & 7);
            let far = if level == 0 { 0 } else { value(first + stride * period) };
            value(first) * u64::from(period - share) + far * u64::from(share)
        };
        let sum = blend(2, node & !within, &|at| blend(1, at, &|at| blend(0, at, &post)));
        [0, 21, 42]
            .map(|lane| ((((sum >> lane) as i32) & 0x1F_FFFF) << (9 - 3 * level)) - 255 * 256)
    }
}

/// Spreads every bit of a word over its upper three bytes.
#[inline(always)]
fn mix(word: u32) -> u32 {
    let word = (word ^ word >> 15).wrapping_mul(0x9E37_79B1);
    let word = (word ^ word >> 14).wrapping_mul(0x85EB_CA6B);
    word ^ word >> 13
}
