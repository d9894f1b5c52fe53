//! Which boxes of the solid are wholly inside or outside it, so that most points need no ray.
//!
//! It is an octree without links, of two bits a box. A box is looked at when a point first falls
//! in it, and only one that the surface may pass through is divided.

use core::cell::Cell;
use core::num::NonZeroU32;

use brisance_arena::{IS_SMALL, Slots};
use brisance_math::{Aabb, Vec3};

use super::ruler::fixed;
use super::space::Space;

/// How often the first box is divided: 147 bytes, or 1,171.
const LEVELS: u32 = if IS_SMALL { 3 } else { 4 };
const BOXES: usize = (8usize.pow(LEVELS + 1) - 1) / 7;
/// Coordinates are in units of 2^-`BITS`, which floats hold exactly.
const BITS: u32 = 22;

const UNSEEN: u8 = 0;
const OUTSIDE: u8 = 1;
const INSIDE: u8 = 2;
const MIXED: u8 = 3;

/// What is known of each box. Those in box k are 8k + 1 to 8k + 8.
pub(super) struct Boxes([u8; BOXES.div_ceil(4)]);

impl Default for Boxes {
    fn default() -> Self {
        Self([UNSEEN; _])
    }
}

pub(super) struct Occupancy<'a> {
    space: &'a Space<'a>,
    boxes: &'a [Cell<u8>],
    /// The sides of the smallest boxes.
    sides: [NonZeroU32; 3],
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(space: &'a Space<'a>, boxes: &'a mut Boxes) -> Self {
        // The first box is a little smaller than the solid's, so that a block is settled at once.
        let side = |half: f32| {
            let half = (half * (1 << BITS) as f32) as u32;
            NonZeroU32::new((half - half / 256) >> (LEVELS - 1)).unwrap_or(NonZeroU32::MIN)
        };
        let boxes = Cell::from_mut(boxes.0.as_mut_slice()).as_slice_of_cells();
        Self { space, boxes, sides: space.bounds.max.to_array().map(side) }
    }

    /// What [`Space::contains`] says.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.known(point).unwrap_or_else(|| self.space.contains(point))
    }

    fn known(&self, point: Vec3) -> Option<bool> {
        let [x, y, z] =
            [self.offset(point.x, 0)?, self.offset(point.y, 1)?, self.offset(point.z, 2)?];
        let mut state = self.state(0, [0; 3], LEVELS);
        if state == MIXED {
            let place = [x / self.sides[0], y / self.sides[1], z / self.sides[2]];
            let mut index = 0;
            for level in (0..LEVELS).rev() {
                let half = |axis: u32| (place.at(axis) >> level & 1) << axis;
                index = 8 * index + 1 + (half(0) | half(1) | half(2));
                state = self.state(index, place, level);
                if state != MIXED {
                    break;
                }
            }
        }
        (state != MIXED).then_some(state == INSIDE)
    }

    /// How far a coordinate is from the low side of the first box, if it is within that.
    #[inline(always)]
    fn offset(&self, value: f32, axis: u32) -> Option<u32> {
        let half = self.sides[axis as usize % 3].get() << (LEVELS - 1);
        Some((fixed::<BITS>(value)? as u32).wrapping_add(half)).filter(|&offset| offset < 2 * half)
    }

    /// That of box `index`, which is 2^`level` of the smallest across and holds the one at `place`.
    #[inline(always)]
    fn state(&self, index: u32, place: [u32; 3], level: u32) -> u8 {
        let Some(byte) = self.boxes.get(index as usize / 4) else { return MIXED };
        let shift = index % 4 * 2;
        if byte.get() >> shift & 3 == UNSEEN {
            byte.set(byte.get() | self.look(place, level) << shift);
        }
        byte.get() >> shift & 3
    }

    #[inline(never)]
    fn look(&self, place: [u32; 3], level: u32) -> u8 {
        let corner = |end: u32| {
            [0, 1, 2].map(|axis| {
                let sides = ((place.at(axis) >> level) + end) << level;
                let from_middle = sides as i32 - (1 << (LEVELS - 1));
                (from_middle * self.sides[axis as usize % 3].get() as i32) as f32
                    / (1 << BITS) as f32
            })
        };
        match self.space.contains_throughout(&Aabb::new(corner(0), corner(1))) {
            Some(true) => INSIDE,
            Some(false) => OUTSIDE,
            None => MIXED,
        }
    }
}
