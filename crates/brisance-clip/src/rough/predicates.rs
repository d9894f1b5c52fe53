//! Where an edge of one mesh passes through a triangle of the other, exactly.
//!
//! For ties, every facet is moved by (ε, ε², ε³), as the point is in `solid::ray`. Differences are
//! under 2^26, so determinants are under 2^80.

use core::cmp::Ordering;

use brisance_math::exact::{self, Point};
use brisance_math::ratio;

/// A facet, or a triangle of the solid. The points that it is asked about belong to the other mesh.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub points: [Point; 3],
    pub normal: [i64; 3],
    /// Which way the other mesh is moved from it: 1 or −1.
    tilt: i64,
}

impl Triangle {
    pub fn of_facet(points: [Point; 3]) -> Self {
        Self { points, normal: exact::normal(points), tilt: -1 }
    }

    pub fn of_solid(points: [Point; 3]) -> Self {
        Self { points, normal: exact::normal(points), tilt: 1 }
    }

    /// Nothing is behind a triangle of no area.
    #[inline]
    pub fn is_behind(&self, point: Point) -> bool {
        self.is_negative(self.height(point), self.normal)
    }

    #[inline]
    pub fn are_behind(&self, [a, b, c]: [Point; 3]) -> [bool; 3] {
        [self.is_behind(a), self.is_behind(b), self.is_behind(c)]
    }

    /// For an edge whose ends are on its two sides, the second behind it if `is_entering`.
    #[inline(never)]
    pub fn is_pierced_by(&self, [from, to]: [Point; 2], is_entering: bool) -> bool {
        let ([a, b, c], along) = (self.points, exact::difference(to, from));
        let passes_within = |start, end| {
            let across = exact::cross(along, exact::difference(end, start));
            let value = exact::triple(across, exact::difference(from, start));
            self.is_negative(value, across) == is_entering
        };
        passes_within(a, b) && passes_within(b, c) && passes_within(c, a)
    }

    /// Where such an edge meets it, rounded half up.
    pub fn crossing(&self, from: Point, to: Point) -> Point {
        let ([part, ..], whole) = self.share(from, to);
        let numerators = exact::difference(to, from).map(|along| ratio::times(part, along));
        let [x, y, z] = ratio::round(numerators, whole.max(1));
        [from[0] + x, from[1] + y, from[2] + z]
    }

    /// Whether such an edge meets it before or after `other`.
    #[inline(never)]
    pub fn order_along(&self, other: &Self, from: Point, to: Point) -> Ordering {
        let ((own, own_whole), (others, other_whole)) =
            (self.share(from, to), other.share(from, to));
        let mut terms = own.into_iter().zip(others);
        let differs = |(own, other)| {
            Some(compare_products([own, other_whole], [other, own_whole])).filter(|it| it.is_ne())
        };
        terms.find_map(differs).unwrap_or(Ordering::Equal)
    }

    /// The share of the edge that lies before it: terms in 1, ε, ε² and ε³, over a positive whole.
    fn share(&self, from: Point, to: Point) -> ([i128; 4], i128) {
        let whole = exact::triple(self.normal, exact::difference(from, to));
        let [x, y, z] = self.normal.map(|part| i128::from(part * self.tilt));
        let terms = [self.height(from), x, y, z];
        (terms.map(|term| if whole < 0 { -term } else { term }), whole.abs())
    }

    #[inline(always)]
    fn height(&self, point: Point) -> i128 {
        exact::triple(self.normal, exact::difference(point, self.points[0]))
    }

    /// The sign of a value that grows along `slope` as the other mesh moves.
    #[inline(always)]
    fn is_negative(&self, value: i128, slope: [i64; 3]) -> bool {
        let first = || slope.into_iter().find(|&part| part != 0).unwrap_or(0);
        if value == 0 { first() * self.tilt < 0 } else { value < 0 }
    }
}

/// Compares two products of factors under 2^80, with the first of each split into halves.
fn compare_products([a, b]: [i128; 2], [c, d]: [i128; 2]) -> Ordering {
    const HALF: u32 = 40;
    let low = |value: i128| value & ((1 << HALF) - 1);
    let (high, rest) = ((a >> HALF) * b - (c >> HALF) * d, low(a) * b - low(c) * d);
    (high + (rest >> HALF), low(rest)).cmp(&(0, 0))
}
