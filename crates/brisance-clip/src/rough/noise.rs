//! How far each node is moved before it looks for its nearest site.
//!
//! Four octaves of hashed vectors, each blended between its posts, in integers. A grain adds a
//! shift along each fibre that is the same all along it, which splinters ends and leaves no crumbs.

use brisance_arena::Slots;
use brisance_math::exact::Point;

use super::Rough;
use super::lattice::{self, CORNERS, FINE, Node, STRIDES};

/// The reach of the octaves with posts 1, 2, 4 and 8 nodes apart, in edges.
const STONE: [f32; 4] = [0.4, 1.0, 1.2, 0.8];
const WOOD: [f32; 4] = [0.25, 0.4, 0.5, 0.0];
/// The reach of a fibre's own shift, and of that which it shares with three others.
const FIBRES: [i32; 2] = [3 * FINE, 3 * FINE / 2];

/// A vector is three lanes of 21 bits in one word, so that one product blends them all.
const LANES: u64 = 1 | 1 << 21 | 1 << 42;
/// The weights of a blend add up to 2 to this power.
const WEIGHT: u32 = 9;

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    seed: u32,
    /// For each octave, in fine parts. Twice their sum is under 2^12.
    reaches: [u16; 4],
    has_fibres: bool,
}

impl Noise {
    pub fn new(rough: &Rough) -> Self {
        let has_fibres = rough.grain.is_some();
        let octaves = if has_fibres { WOOD } else { STONE };
        Self {
            seed: (mix(rough.seed as u32 ^ (mix((rough.seed >> 32) as u32) >> 32) as u32) >> 32)
                as u32,
            reaches: octaves.map(|reach| (reach * rough.amount * FINE as f32) as u16),
            has_fibres,
        }
    }

    /// No shift is longer, along each axis, in fine parts.
    pub fn reach(&self) -> Point {
        let reach = self.limit();
        [reach + if self.has_fibres { FIBRES.iter().sum() } else { 0 }, reach, reach]
    }

    /// Those of the corners of a cube with even indices, which have the same posts round them.
    #[inline(never)]
    pub fn shifts(&self, cube: Node) -> [Point; 8] {
        let mut sums = CORNERS.map(|bits| self.post(lattice::corner(cube, bits), 0) << WEIGHT);
        self.add_octave::<1>(cube, &mut sums);
        self.add_octave::<2>(cube, &mut sums);
        self.add_octave::<3>(cube, &mut sums);
        let (middle, limit) = (self.octaves_reach(), self.limit());
        let lane = |sum: u64, at: u32| {
            (((sum >> (at + WEIGHT)) as i32 & 0xFFF) - middle).min(limit).max(-limit)
        };
        let mut shifts = sums.map(|sum| [lane(sum, 0), lane(sum, 21), lane(sum, 42)]);
        for (shift, bits) in shifts.iter_mut().zip(0..).filter(|_| self.has_fibres) {
            let fibres = [lattice::corner(cube, bits), cube].map(|node| node & !1023);
            for ((fibre, reach), stream) in fibres.into_iter().zip(FIBRES).zip(4..) {
                shift[0] += self.signed(fibre, stream, reach)[0];
            }
        }
        shifts
    }

    /// A small shift for the vertex of a cube, in fine parts.
    pub fn jitter(&self, cube: Node) -> Point {
        self.signed(cube, 7, i32::from(self.reaches[0]) / 3)
    }

    fn octaves_reach(&self) -> i32 {
        self.reaches.iter().map(|&reach| i32::from(reach)).sum()
    }

    /// The octaves seldom add up to more. Holding them to it leaves a third of the nodes to try.
    fn limit(&self) -> i32 {
        self.octaves_reach() * 7 / 16
    }

    /// Blends the eight posts round the cube along one axis after another.
    #[inline(always)]
    fn add_octave<const LEVEL: u32>(&self, cube: Node, sums: &mut [u64; 8]) {
        let period = 1u32 << LEVEL;
        let within = cube & ((period - 1) * (STRIDES[0] + STRIDES[1] + STRIDES[2]));
        let post = |bits| self.post(cube - within + (lattice::corner(0, bits) << LEVEL), LEVEL);
        let values = CORNERS.map(post);
        // It takes the lowest bit of a corner's number, and leaves it as the highest.
        let blend = |[a, b, c, d, e, f, g, h]: [u64; 8], axis: u32| {
            let share = u64::from(within >> (10 * axis) & 7);
            let pair = |near: u64, far: u64| {
                // Lanes may borrow from each other here, but not in the sums.
                let step = far.wrapping_sub(near);
                let first = (near << LEVEL).wrapping_add(step.wrapping_mul(share));
                (first, first.wrapping_add(step))
            };
            let ((a, b), (c, d), (e, f), (g, h)) = (pair(a, b), pair(c, d), pair(e, f), pair(g, h));
            [a, c, e, g, b, d, f, h]
        };
        let values = blend(blend(blend(values, 0), 1), 2);
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value << (WEIGHT - 3 * LEVEL));
    }

    /// From zero to twice the octave's reach, in each lane.
    #[inline(always)]
    fn post(&self, node: Node, level: u32) -> u64 {
        let bytes = self.hash(node, level);
        ((bytes * u64::from(self.reaches.at(level))) >> 7) & (0x7FF * LANES)
    }

    /// A vector within ±`reach`.
    fn signed(&self, node: Node, stream: u32, reach: i32) -> Point {
        let bytes = self.hash(node, stream);
        [0, 21, 42].map(|lane| (i32::from((bytes >> lane) as i8) * reach) >> 7)
    }

    /// A random byte in each lane.
    #[inline(always)]
    fn hash(&self, node: Node, stream: u32) -> u64 {
        (mix(node ^ self.seed.wrapping_add(stream << 29)) >> 14) & (0xFF * LANES)
    }
}

/// Spreads every bit of a word over the upper 50 of a wider one.
#[inline(always)]
fn mix(word: u32) -> u64 {
    let word = word.wrapping_mul(0x9E37_79B1);
    u64::from(word ^ word >> 15).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
