//! A desktop's search of the box tree. It goes down three levels at a time, and tries those eight
//! boxes against one face after another, in 16-bit vector lanes. It settles a face only where
//! rounding leaves no doubt.
//!
//! Normals are cut to 14 bits and places to 15, and each product keeps its upper half. Along each
//! axis those three cuts lose under 1/2, 1/4 and 1, and the plane's offset loses under 1.

use core::ops::Range;

use brisance_arena::le::{I16, U32};
use brisance_math::exact::Point;
use brisance_math::kd::Node;
use brisance_voronoi::Bisector;
use bytemuck::Zeroable;
use wide::i16x8 as Row;

use super::leaf::Planes;
use super::outcodes::{Outcodes, Plain, Searcher, THE_REST, members};
use super::polygon::Placing;
use crate::solid::format::CoarseBox;
use crate::solid::tree::LEAF;

/// A solid with fewer triangles does not repay setting the lanes up.
const FINE_SOLID: usize = 128;
/// Three levels each, for the most leaves that a solid has.
const DEPTH: usize = 9;

/// A value is from 3 under its estimate to 7 over it. A box's radius is under 4 over its estimate,
/// and under 1 more once it is grown by a unit for the snap.
const DOUBT: (i16, i16) = (3 + 5, 7 + 5);

pub struct Lanes<'a> {
    /// For what is in doubt.
    plain: Plain<'a>,
    planes: Planes,
    faces: &'a Faces,
    /// A box round all that matters, in the tree's units.
    near: [[Row; 3]; 2],
    path: [Branch; DEPTH],
    depth: usize,
}

/// Room for the first 31. It stands apart so that it is never moved.
#[derive(Zeroable)]
pub struct Faces([Face; 32]);

/// Each number fills a row.
#[derive(Clone, Copy, Zeroable)]
struct Face {
    normal: [Row; 3],
    magnitudes: [Row; 3],
    /// An estimate over this is outside, and one under the floor inside.
    ceiling: Row,
    floor: Row,
    /// Its bit in the lower half of a set of faces, and in the upper.
    bits: [Row; 2],
}

/// A node on the path from the root.
#[derive(Clone, Copy, Zeroable)]
struct Branch {
    node: Node,
    /// The level of its eight parts, and a bit for each that is still to be entered.
    level: u32,
    waiting: u32,
    /// Its open tests, and the two halves of those that each part has settled.
    tests: u32,
    settled: [[i16; 8]; 2],
}

impl<'a> Lanes<'a> {
    /// Whether they would pay, and vertices are snapped no further than they allow for.
    #[inline(always)]
    pub fn suit(plain: &Plain<'_>) -> bool {
        plain.plan.solid.triangle_count() >= FINE_SOLID && plain.margin <= 1 << CoarseBox::SHIFT
    }

    #[inline(always)]
    pub fn new(plain: Plain<'a>, faces: &'a mut Faces) -> Self {
        for ((face, bisector), index) in faces.0.iter_mut().zip(plain.shape.faces).zip(0..) {
            *face = Face::new(bisector, index);
        }
        let coarse = |steps: i32| (steps >> CoarseBox::SHIFT).clamp(-0x7FFF, 0x7FFF) as i16;
        let near = plain.near.map(|corner| corner.map(|steps| Row::splat(coarse(steps))));
        let (planes, path) = (Planes::new(&plain), Zeroable::zeroed());
        let mut lanes = Self { plain, planes, faces, near, path, depth: 0 };
        let leaves = (lanes.plain.plan.solid.triangle_count() as u32).div_ceil(LEAF);
        if let Some(root) = Node::root(leaves) {
            lanes.enter(root, lanes.plain.all_faces);
        }
        lanes
    }

    /// Tries the parts of an inner node, and puts it on the path.
    #[inline(never)]
    fn enter(&mut self, node: Node, tests: u32) -> Option<()> {
        let level = node.level().checked_sub(1)? / 3 * 3;
        let (boxes, waiting) = self.parts(node, level)?;
        let rows = boxes.map(|&bounds| {
            let [a, b, c, d, e, f] = bytemuck::cast::<_, [I16; 6]>(bounds).map(I16::get);
            Row::from_array([a, b, c, d, e, f, 0, 0])
        });
        let [x, y, z, high_x, high_y, high_z, ..] = Row::transpose(rows);
        let (mut centre, mut half, mut is_out) = ([x, y, z], [high_x, high_y, high_z], Row::ZERO);
        for axis in 0..3 {
            let (low, high) = (centre[axis], half[axis]);
            is_out |= low.simd_gt(self.near[1][axis]) | self.near[0][axis].simd_gt(high);
            // The mean rounded down, without a sum that could overflow.
            centre[axis] = (low & high) + ((low ^ high) >> 1u32);
            half[axis] = high - centre[axis];
        }
        let mut settled = [Row::ZERO; 2];
        for face in members(tests) {
            let face = &self.faces.0[face as usize % 32];
            let (mut value, mut radius) = (Row::ZERO, Row::ZERO);
            for axis in 0..3 {
                value += face.normal[axis].mul_keep_high(centre[axis]);
                radius += face.magnitudes[axis].mul_keep_high(half[axis]);
            }
            is_out |= (value - radius).simd_gt(face.ceiling);
            let is_inside = face.floor.simd_gt(value + radius);
            settled[0] |= is_inside & face.bits[0];
            settled[1] |= is_inside & face.bits[1];
        }
        let branch = Branch {
            node,
            level,
            waiting: waiting & !is_out.to_bitmask(),
            tests,
            settled: settled.map(Row::to_array),
        };
        debug_assert!(members(waiting).all(|part| self.is_right(
            &branch,
            part,
            boxes[part as usize]
        )));
        *self.path.get_mut(self.depth)? = branch;
        self.depth += 1;
        Some(())
    }

    /// The boxes of a node's parts at `level`, and a bit for each that is there.
    #[inline(always)]
    fn parts(&self, node: Node, level: u32) -> Option<([&'a CoarseBox; 8], u32)> {
        let all = self.plain.plan.solid.sections.boxes;
        let first = node.part(level, 0)?.slot() as usize;
        let (mut boxes, mut present) = ([all.get(first)?; 8], 0);
        if node.is_full() && node.level() == level + 3 {
            for (slot, index) in boxes.iter_mut().zip(0usize..) {
                *slot = all.get(first + (index << (level + 1)))?;
            }
            return Some((boxes, 0xFF));
        }
        for (slot, index) in boxes.iter_mut().zip(0..) {
            let Some(part) = node.part(level, index) else { break };
            (*slot, present) = (all.get(part.slot() as usize)?, present | 1 << index);
        }
        Some((boxes, present))
    }

    /// Whether the exact way agrees on what was settled for a part.
    fn is_right(&self, branch: &Branch, part: u32, bounds: &CoarseBox) -> bool {
        let settled = branch.tests ^ branch.open(part);
        self.plain.faces_with(bounds, Placing::Inside) & settled == settled
            && (branch.waiting >> part & 1 != 0 || self.plain.misses(bounds))
    }
}

impl<'a> Searcher<'a> for Lanes<'a> {
    fn plain(&mut self) -> &mut Plain<'a> {
        &mut self.plain
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<(Range<u32>, u32)> {
        loop {
            let branch = self.path.get_mut(self.depth.checked_sub(1)?)?;
            if branch.waiting == 0 {
                self.depth -= 1;
                continue;
            }
            let index = branch.waiting.trailing_zeros();
            branch.waiting &= branch.waiting - 1;
            let (part, tests) = (branch.node.part(branch.level, index)?, branch.open(index));
            if tests == 0 || part.level() == 0 {
                let (leaves, triangles) =
                    (part.leaves(), self.plain.plan.solid.triangle_count() as u32);
                return Some((leaves.start * LEAF..triangles.min(leaves.end * LEAF), tests));
            }
            self.enter(part, tests)?;
        }
    }

    #[inline(always)]
    fn outcodes(&mut self, leaf: &[[U32; 3]], tests: u32) -> Outcodes {
        match self.planes.outcodes(&self.plain, leaf, tests) {
            Some(outcodes) => outcodes,
            None => self.plain.outcodes(leaf, tests),
        }
    }
}

impl Branch {
    #[inline(always)]
    fn open(&self, part: u32) -> u32 {
        let half = |half: usize| u32::from(self.settled[half][part as usize % 8] as u16);
        self.tests & !(half(0) | half(1) << 16)
    }
}

impl Face {
    #[inline(always)]
    fn new(face: &Bisector, index: u32) -> Self {
        let (length, bit) = (bits(face.normal), 1u32 << index & !(1 << THE_REST));
        let normal = face.normal.map(|along| Row::splat((i64::from(along) << 14 >> length) as i16));
        // No estimate comes near these bounds.
        let level = -(face.at_origin >> ((length + CoarseBox::SHIFT + 2) % 64));
        let level = level.clamp(-30_000, 30_000) as i16;
        Self {
            normal,
            magnitudes: normal.map(Row::abs),
            ceiling: Row::splat(level + DOUBT.0),
            floor: Row::splat(level - DOUBT.1),
            bits: [bit as i16, (bit >> 16) as i16].map(Row::splat),
        }
    }
}

/// The bits in the largest magnitude.
#[inline(always)]
fn bits([x, y, z]: Point) -> u32 {
    32 - (x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()).leading_zeros()
}
