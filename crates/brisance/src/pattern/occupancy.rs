//! Which boxes of the solid are wholly inside or outside it, so that most points need no ray.
//!
//! It is an octree without links, of two bits a box. A box is looked at when a point first falls
//! in it, and only one that the surface may pass through is divided.

use core::cell::Cell;

use brisance_math::{Aabb, Vec3};

use super::ruler::fixed;
use super::space::Space;

/// How often the first box is divided.
const LEVELS: u32 = 4;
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
    sides: [u32; 3],
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(space: &'a Space<'a>, boxes: &'a mut Boxes) -> Self {
        // The first box is a little smaller than the solid's, so that a block is settled at once.
        let side = |half: f32| {
            let half = fixed::<BITS>(half) as u32;
            (half - half / 256) >> (LEVELS - 1)
        };
        let boxes = Cell::from_mut(boxes.0.as_mut_slice()).as_slice_of_cells();
        Self { space, boxes, sides: space.bounds.max.to_array().map(side) }
    }

    /// What [`Space::contains`] says.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.known(point).unwrap_or_else(|| self.space.contains(point))
    }

    fn known(&self, point: Vec3) -> Option<bool> {
        let place = [fixed::<BITS>(point.x), fixed::<BITS>(point.y), fixed::<BITS>(point.z)];
        // From the lowest corner of the box that it is in.
        let mut offsets = [0; 3];
        for ((offset, place), side) in offsets.iter_mut().zip(&place).zip(&self.sides) {
            *offset = (*place as u32).wrapping_add(side << (LEVELS - 1));
            if *offset >= side << LEVELS {
                return None;
            }
        }
        let (mut index, mut level) = (0, LEVELS);
        loop {
            let (byte, shift) = (self.boxes.get(index / 4)?, index % 4 * 2);
            if byte.get() >> shift & 3 == UNSEEN {
                byte.set(byte.get() | self.look(&place, &offsets, level) << shift);
            }
            let state = byte.get() >> shift & 3;
            if state != MIXED {
                return Some(state == INSIDE);
            }
            level = level.checked_sub(1)?;
            let mut octant = 0;
            for (offset, side) in offsets.iter_mut().zip(&self.sides) {
                let is_upper = *offset >= side << level;
                *offset -= u32::from(is_upper) * (side << level);
                octant = 2 * octant + usize::from(is_upper);
            }
            index = 8 * index + 1 + octant;
        }
    }

    #[inline(never)]
    fn look(&self, place: &[i32; 3], offsets: &[u32; 3], level: u32) -> u8 {
        let float = |units: [i32; 3]| Vec3::from(units.map(|it| it as f32)) / (1 << BITS) as f32;
        let low = float(*place) - float(offsets.map(|offset| offset as i32));
        let size = float(self.sides.map(|side| (side << level) as i32));
        match self.space.contains_throughout(&Aabb::new(low, low + size)) {
            Some(true) => INSIDE,
            Some(false) => OUTSIDE,
            None => MIXED,
        }
    }
}
