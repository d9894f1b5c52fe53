//! Which tetrahedra a new point conflicts with. A visibility walk finds the first (Devillers, Pion
//! and Teillaud, "Walking in a Triangulation", 2002). Ties are broken by symbolic perturbation
//! (Edelsbrunner and Mücke, "Simulation of Simplicity", 1990).

use core::cmp::Ordering;

use brisance_arena::Slots;
use brisance_math::exact::{self, Point};

use crate::tetrahedron::{LINK, Tetrahedron};

/// A point on its way in.
pub struct NewPoint<'a> {
    index: u32,
    point: Point,
    points: &'a [Point],
}

impl<'a> NewPoint<'a> {
    pub fn new(index: u32, points: &'a [Point]) -> Self {
        Self { index, point: points.at(index), points }
    }

    /// The orientation that the tetrahedron would have with the point in place of `corner`.
    pub fn side(&self, tetrahedron: &Tetrahedron, corner: u32) -> Ordering {
        let [a, b, c] = tetrahedron.face(corner);
        exact::orientation([self.point, self.points.at(a), self.points.at(b), self.points.at(c)])
    }

    /// Walks to a tetrahedron that holds the point, or to one beyond the hull that sees it.
    /// No such walk goes in a circle in a Delaunay tetrahedralization.
    pub fn locate(&self, tetrahedra: &[Tetrahedron], start: u32) -> u32 {
        let first = tetrahedra.at(start);
        let mut here = first.infinite_corner().map_or(start, |corner| first.beyond.at(corner) / 4);
        let mut entry = 4;
        while let Some(tetrahedron) = tetrahedra.get(here as usize)
            && tetrahedron.infinite_corner().is_none()
            && let Some(exit) =
                (0..4).find(|&face| face != entry && self.side(tetrahedron, face).is_lt())
        {
            let beyond = tetrahedron.beyond.at(exit);
            (here, entry) = (beyond / 4, beyond % 4);
        }
        here
    }

    /// Whether the tetrahedron's circumsphere holds the point, if there is such a tetrahedron.
    #[inline(always)]
    pub fn conflicts_with(&self, tetrahedra: &[Tetrahedron], index: u32) -> Option<bool> {
        let tetrahedron = tetrahedra.get(index as usize)?;
        match exact::plainly_in_sphere(self.points, tetrahedron.corners, self.point) {
            None => Some(self.exactly_conflicts_with(tetrahedra, tetrahedron)),
            plainly => plainly,
        }
    }

    #[inline(never)]
    fn exactly_conflicts_with<'t>(
        &self,
        tetrahedra: &'t [Tetrahedron],
        mut tetrahedron: &'t Tetrahedron,
    ) -> bool {
        if let Some(corner) = tetrahedron.infinite_corner() {
            // Its sphere is the space beyond the hull's face, and in that face's plane the circle
            // that the sphere of the tetrahedron behind it has there.
            let behind = tetrahedra.get((tetrahedron.beyond.at(corner) & LINK) as usize / 4);
            match (self.side(tetrahedron, corner), behind) {
                (Ordering::Equal, Some(behind)) => tetrahedron = behind,
                (side, _) => return side.is_gt(),
            }
        }
        let ([a, b, c, d], points) = (tetrahedron.corners, self.points);
        let side =
            exact::insphere([points.at(a), points.at(b), points.at(c), points.at(d)], self.point);
        if side.is_eq() { self.wins_tie(tetrahedron) } else { side.is_gt() }
    }

    /// Point `i` has the weight ε^i, so the lowest index whose weight changes the determinant
    /// decides. The new point's always raises it; a corner's changes it by minus [`Self::side`].
    #[cold]
    fn wins_tie(&self, tetrahedron: &Tetrahedron) -> bool {
        let (mut lowest, mut wins) = (self.index, true);
        for (&index, corner) in tetrahedron.corners.iter().zip(0..) {
            let side =
                if index < lowest { self.side(tetrahedron, corner) } else { Ordering::Equal };
            if side.is_ne() {
                (lowest, wins) = (index, side.is_lt());
            }
        }
        wins
    }
}
