//! A proof that a surface is simple: it touches itself nowhere, and wraps no space twice or inside
//! out. It is exact, and gives up at any tie that it cannot settle.
//!
//! Suppose that some region has a winding number over 1 or under 0, and take the one that is most
//! so. Measure height square to the way to the eye. The top of that region then lies both on a
//! triangle that looks towards the eye and on one that looks away. If such pairs meet only at the
//! edges and vertices that they share, the top is a vertex from which two *folds*, the edges between
//! such pairs, lead down. If the fan there does not cross itself, the region is all of one side of
//! the fan. So the vertex is higher than its neighbours, and there are few of those to look at.

use brisance_arena::{Arena, Full, Slots};
use brisance_math::exact::{self, Point};

use super::opposed::{EYE, Opposed};
use super::walker::Walker;
use super::{Budget, Surface};
use crate::prepare::next;
use crate::{Error, Solid};

/// Square to the way to the eye, and to no edge that a model is likely to have.
const UP: Point = [17_230, -12_311, -27_463];
const _: () = assert!(UP[0] as i64 * EYE[0] + UP[1] as i64 * EYE[1] + UP[2] as i64 * EYE[2] == 0);
/// A scanned statue takes about seven. Crowded slivers take thousands, and are left unproved.
const TESTS_PER_TRIANGLE: u64 = 160;
/// How a stage gives up.
const UNPROVED: Error = Error::ShellInsideOut { triangle: 0 };

/// Whether it is proved.
#[inline(never)]
pub fn is_simple(solid: &Solid<'_>, surface: &Surface<'_>, arena: &mut Arena<'_>) -> bool {
    let budget = &Budget::new((1 << 16) + TESTS_PER_TRIANGLE * surface.corners.len() as u64);
    let proof = Proof { solid, surface, budget };
    arena.scope(|arena| proof.run(arena)).is_ok() && !budget.is_spent()
}

fn require(holds: bool) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(UNPROVED) }
}

struct Proof<'a> {
    solid: &'a Solid<'a>,
    surface: &'a Surface<'a>,
    budget: &'a Budget,
}

impl Proof<'_> {
    fn run(&self, arena: &mut Arena<'_>) -> Result<(), Error> {
        let Self { solid, surface, budget } = *self;
        let mut opposed = Opposed::new(surface, solid.sections.opposites, 0, arena)?;
        require(!opposed.has_ties())?;
        let mut walker = Walker::new(solid, surface, 0, budget, arena)?;
        let folds_down = arena.filled(solid.sections.vertices.len(), 0u32)?;
        opposed.neighbours(budget, &mut |one, other| {
            let edge = (4 * one..4 * one + 3).find(|&edge| self.opposite(edge) / 4 == other);
            let edge = edge.ok_or(Full)?;
            let rise = self.rise(edge);
            require(rise != 0 && self.bend(edge) != 0)?;
            let down = if rise < 0 { edge } else { self.opposite(edge) };
            let top = solid.vertices(down / 4).at(down % 4);
            folds_down.update(top, |count| *count += 1);
            if folds_down.at(top) == 2 { self.check_fan(down, &mut walker) } else { Ok(()) }
        })?;
        opposed.others(budget, &mut |one, other| require(self.are_apart(one, other)))
    }

    /// Checks the fan round the start of an edge and, if that is a top, the space on both sides.
    fn check_fan(&self, first: u32, walker: &mut Walker<'_>) -> Result<(), Error> {
        let (mut is_top, mut convex_folds) = (true, 0);
        for edge in self.round(first, first) {
            // A triangle's neighbours on both sides share an edge with it.
            let before = self.opposite(next(next(edge))) / 4;
            for other in self.round(edge, first).skip(2).filter(|other| other / 4 != before) {
                self.budget.spend(1);
                require(self.are_apart(edge / 4, other / 4) && !self.budget.is_spent())?;
            }
            require(self.rise(edge) != 0)?;
            is_top &= self.rise(edge) < 0;
        }
        if !is_top {
            return Ok(());
        }
        let looks_towards = |edge: u32| {
            Opposed::along_eye(exact::normal(self.surface.points(edge / 4))).is_positive()
        };
        for edge in self.round(first, first) {
            if looks_towards(edge) != looks_towards(self.opposite(edge)) {
                convex_folds += self.bend(edge);
            }
        }
        // A peak has two more convex folds than hollow ones, and a pit two fewer. The walker's ties
        // move it along x, which leads above the fan.
        require(walker.winding_at(self.start(first)) == i32::from(convex_folds < 0))
    }

    /// The edges that leave one vertex, from `edge` until `end` comes round.
    fn round(&self, edge: u32, end: u32) -> impl Iterator<Item = u32> {
        let following = move |&edge: &u32| Some(next(self.opposite(edge))).filter(|&it| it != end);
        core::iter::successors(Some(edge), following)
    }

    fn opposite(&self, edge: u32) -> u32 {
        self.solid.sections.opposites.as_flattened().at(edge - edge / 4).get()
    }

    fn start(&self, edge: u32) -> Point {
        self.surface.points.at(self.surface.start(edge))
    }

    fn rise(&self, edge: u32) -> i64 {
        exact::dot(UP, exact::difference(self.start(next(edge)), self.start(edge)))
    }

    /// 1 if the edge is convex, −1 if it is hollow, and 0 if its triangles lie in one plane.
    fn bend(&self, edge: u32) -> i32 {
        let [a, b, c] = self.surface.points(edge / 4);
        let wing = self.start(next(next(self.opposite(edge))));
        -(exact::orientation([a, b, c, wing]) as i32)
    }

    /// Whether two triangles that are not neighbours meet in no more than a vertex of both. If they
    /// meet elsewhere, an edge that does not end in that vertex touches the other triangle.
    fn are_apart(&self, one: u32, other: u32) -> bool {
        let (names, other_names) = (self.solid.vertices(one), self.solid.vertices(other));
        let shared = |own: [u32; 3], [a, b, c]: [u32; 3]| {
            own.map(|name| (name == a) | (name == b) | (name == c))
        };
        let (shares, other_shares) = (shared(names, other_names), shared(other_names, names));
        if shares.into_iter().map(u32::from).sum::<u32>() > 1 {
            return false;
        }
        let (one, other) = (self.surface.points(one), self.surface.points(other));
        let Some(sides) = sides_unless_clear(&one, shares, &other) else { return true };
        let Some(other_sides) = sides_unless_clear(&other, other_shares, &one) else { return true };
        edges_miss(&one, shares, sides, &other)
            && edges_miss(&other, other_shares, other_sides, &one)
    }
}

/// The side of the plane of `base` that each corner is on, unless all but a shared one are on one.
#[inline(always)]
fn sides_unless_clear(
    corners: &[Point; 3],
    shares: [bool; 3],
    base: &[Point; 3],
) -> Option<[i32; 3]> {
    let normal = exact::normal(*base);
    let side = |corner| exact::triple(normal, exact::difference(corner, base[0])).signum() as i32;
    let sides @ [a, b, c] = [side(corners[0]), side(corners[1]), side(corners[2])];
    let own = 3 - i32::from(shares[0] | shares[1] | shares[2]);
    ((a + b + c).abs() != own).then_some(sides)
}

/// Whether no edge between two corners that are not shared touches `base`.
fn edges_miss(corners: &[Point; 3], shares: [bool; 3], sides: [i32; 3], base: &[Point; 3]) -> bool {
    [(0, 1), (1, 2), (2, 0)].into_iter().all(|(from, to)| {
        let ends = [corners.at(from), corners.at(to)];
        match [sides.at(from), sides.at(to)] {
            _ if shares.at(from) || shares.at(to) => true,
            [0, 0] => misses_in_plane(ends, base),
            [first, second] => first == second || line_misses(ends, base),
        }
    })
}

/// Whether a line passes on different sides of two edges of a triangle.
fn line_misses([from, to]: [Point; 2], &[a, b, c]: &[Point; 3]) -> bool {
    let turns = [(a, b), (b, c), (c, a)].map(|(p, q)| exact::orientation([from, to, p, q]));
    turns.iter().any(|turn| turn.is_lt()) && turns.iter().any(|turn| turn.is_gt())
}

/// Whether a segment's own line, or that of an edge, parts it from a triangle in the same plane.
fn misses_in_plane([from, to]: [Point; 2], &[a, b, c]: &[Point; 3]) -> bool {
    // Vectors square to the plane are parallel, so their first signs tell them apart.
    let turn = |p, q, r| super::first_sign(exact::normal([p, q, r]));
    let outwards = -turn(a, b, c);
    let is_beyond = |(p, q)| turn(p, q, from) == outwards && turn(p, q, to) == outwards;
    (turn(from, to, a) + turn(from, to, b) + turn(from, to, c)).abs() == 3
        || [(a, b), (b, c), (c, a)].into_iter().any(is_beyond)
}
