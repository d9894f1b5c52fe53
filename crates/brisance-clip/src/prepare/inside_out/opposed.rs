//! Lists the pairs of near triangles of which one looks towards a far eye, and the other away.

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, Slots, Stack, sets};
use brisance_math::exact;
use brisance_math::kd::Node;

use super::{Budget, Surface};
use crate::Error;
use crate::solid::tree::{self, Bounds, LEAF};

/// The way to the eye. Few models have a flat side along it, which rounding would make all outline.
pub const EYE: [i64; 3] = [947, 587, 331];

const TOWARDS: u32 = 0;
const AWAY: u32 = 1;
/// A triangle of no area bounds nothing.
const NEITHER: u32 = 2;

/// Takes a triangle that looks towards the eye, and one that looks away.
type Visit<'a> = &'a mut dyn FnMut(u32, u32) -> Result<(), Error>;

pub struct Opposed<'a> {
    surface: &'a Surface<'a>,
    opposites: &'a [[U32; 3]],
    /// How far apart the boxes of a pair may be.
    gap: i32,
    facings: &'a [u32],
    has_ties: bool,
    /// For each node of the solid's tree, the box of its triangles of each facing. The first is
    /// grown by the gap.
    boxes: &'a [[Bounds; 2]],
    pending: Stack<'a, [Node; 2]>,
}

impl<'a> Opposed<'a> {
    /// For pairs that might meet if each moved by `margin`.
    #[inline(never)]
    pub fn new<'b: 'a>(
        surface: &'a Surface<'a>,
        opposites: &'a [[U32; 3]],
        margin: i32,
        arena: &mut Arena<'b>,
    ) -> Result<Self, Full> {
        let (leaves, gap) = (surface.corners.count().div_ceil(LEAF), 2 * margin);
        let facings = arena.take::<u32>(surface.corners.len())?;
        let boxes = arena.filled(Node::count(leaves as usize), [tree::EMPTY; 2])?;
        let mut has_ties = false;
        for (facing, triangle) in facings.iter_mut().zip(0..) {
            let points = surface.points(triangle);
            let normal = exact::normal(points);
            *facing = facing_of(normal);
            has_ties |= Self::along_eye(normal) == 0;
            let leaf = boxes.get_mut((2 * (triangle / LEAF)) as usize);
            if let Some(bounds) = leaf.and_then(|leaf| leaf.get_mut(*facing as usize)) {
                let growth = if *facing == TOWARDS { gap } else { 0 };
                *bounds = union(*bounds, tree::grown(tree::around(points), growth));
            }
        }
        Node::bottom_up(leaves, &mut |parent, left, right| {
            let (left, right) = (boxes.at(left), boxes.at(right));
            boxes.set(parent, [union(left[0], right[0]), union(left[1], right[1])]);
        });
        // Each step down either tree leaves one pair waiting.
        let pending = arena.stack(2 * Node::root(leaves).map_or(0, Node::level) as usize + 1)?;
        Ok(Self { surface, opposites, gap, facings, has_ties, boxes, pending })
    }

    /// Positive for the normal of a triangle that looks towards the eye.
    #[inline(always)]
    pub fn along_eye([x, y, z]: [i64; 3]) -> i64 {
        // Each term is under 2^49 × 2^10.
        x * EYE[0] + y * EYE[1] + z * EYE[2]
    }

    /// Whether any triangle is seen edge on, or has no area.
    pub fn has_ties(&self) -> bool {
        self.has_ties
    }

    /// The pairs that share an edge.
    pub fn neighbours(&self, budget: &Budget, visit: Visit<'_>) -> Result<(), Error> {
        for (_, one) in self.facings.iter().zip(0..).filter(|(facing, _)| **facing == TOWARDS) {
            for other in self.neighbours_of(one) {
                if self.facings.at(other) == AWAY && !budget.is_spent() {
                    visit(one, other)?;
                }
            }
        }
        Ok(())
    }

    /// The pairs that share no edge.
    pub fn others(&mut self, budget: &Budget, visit: Visit<'_>) -> Result<(), Error> {
        let leaves = self.facings.count().div_ceil(LEAF);
        let Some(root) = Node::root(leaves) else { return Ok(()) };
        let boxes = self.boxes;
        let meet = |[towards, away]: [Node; 2]| {
            tree::overlap(boxes.at(towards.slot())[0], boxes.at(away.slot())[1])
        };
        self.pending.push_if(meet([root; 2]), || [root; 2])?;
        while let Some([towards, away]) = self.pending.pop().filter(|_| !budget.is_spent()) {
            let splits_towards = towards.level() > away.level();
            let Some(children) = if splits_towards { towards } else { away }.children() else {
                budget.spend(LEAF * LEAF);
                self.between_leaves(towards, away, visit)?;
                continue;
            };
            budget.spend(2);
            for child in children {
                let pair = if splits_towards { [child, away] } else { [towards, child] };
                self.pending.push_if(meet(pair), || pair)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn between_leaves(&self, towards: Node, away: Node, visit: Visit<'_>) -> Result<(), Error> {
        let box_of = |triangle| {
            let [a, b, c] = self.surface.points(triangle);
            union(union([a; 2], [b; 2]), [c; 2])
        };
        let [first, first_other] = [towards, away].map(|leaf| leaf.leaves().start * LEAF);
        let (mut others, mut other_boxes) = (0, [tree::EMPTY; LEAF as usize]);
        for place in sets::members(self.in_leaf(first_other, AWAY)) {
            other_boxes.set(place, box_of(first_other + place));
        }
        for one in sets::members(self.in_leaf(first, TOWARDS)).map(|place| first + place) {
            let (near, [a, b, c]) = (tree::grown(box_of(one), self.gap), self.neighbours_of(one));
            for (&bounds, place) in other_boxes.iter().zip(0..) {
                let other = first_other + place;
                let is_wanted =
                    tree::overlap(near, bounds) & (other != a) & (other != b) & (other != c);
                others |= u32::from(is_wanted) << ((one - first) * LEAF + place);
            }
        }
        sets::members(others)
            .try_for_each(|pair| visit(first + pair / LEAF, first_other + pair % LEAF))
    }

    /// Which triangles of the leaf that starts at `first` have a facing, as bits.
    fn in_leaf(&self, first: u32, facing: u32) -> u32 {
        let has_it = |place: u32| self.facings.get((first + place) as usize) == Some(&facing);
        (0..LEAF).fold(0, |set, place| set | u32::from(has_it(place)) << place)
    }

    fn neighbours_of(&self, triangle: u32) -> [u32; 3] {
        self.opposites.at(triangle).map(|edge| edge.get() / 4)
    }
}

/// For ties the eye moves by (ε, ε², ε³).
fn facing_of(normal: [i64; 3]) -> u32 {
    let along = Opposed::along_eye(normal);
    match if along != 0 { along.signum() as i32 } else { super::first_sign(normal) } {
        1 => TOWARDS,
        -1 => AWAY,
        _ => NEITHER,
    }
}

/// Either may be empty.
fn union([low, high]: Bounds, [other_low, other_high]: Bounds) -> Bounds {
    [
        [low[0].min(other_low[0]), low[1].min(other_low[1]), low[2].min(other_low[2])],
        [high[0].max(other_high[0]), high[1].max(other_high[1]), high[2].max(other_high[2])],
    ]
}
