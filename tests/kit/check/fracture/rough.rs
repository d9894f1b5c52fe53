//! The invariants of rough cuts, which lie in no plane.

use std::collections::BTreeMap;

use super::{Judge, Point, Rigour, area_vector, corners, widen};
use crate::check::require;

impl Judge<'_> {
    /// Gives the area of the cuts whose other side was a sliver.
    pub(super) fn rough_cuts_are_mirrored(&self) -> Result<f64, String> {
        let (mut shared, mut lonely) = (BTreeMap::<[u32; 2], f64>::new(), 0.0);
        for same in self.cuts().chunk_by(|a, b| a.0 == b.0) {
            let ([cell, other], bits) = same[0].0;
            let corners = bits.map(|bits| widen(bits.map(f32::from_bits)));
            let area = area_vector(corners).length();
            let (lower, higher) = same.split_at(same.partition_point(|cut| !cut.1));
            if lower.len() != higher.len() {
                require!(
                    self.rigour < Rigour::Strict && self.is_grazing(corners),
                    "a cut between cells {cell} and {other} has no mirror image"
                );
                lonely += area;
            }
            for (lower, higher) in lower.iter().zip(higher) {
                *shared.entry([lower.2, higher.2]).or_default() += area;
            }
        }
        if self.rigour == Rigour::Tangled {
            return Ok(lonely);
        }
        let told: BTreeMap<_, _> = self
            .cut
            .bonds()
            .iter()
            .map(|bond| (bond.fragments(), f64::from(bond.area())))
            .collect();
        require!(told.keys().all(|pair| shared.contains_key(pair)), "a bond has no cut");
        for (pair, area) in shared {
            let told = told.get(&pair).copied().unwrap_or(0.0);
            let margin = 1e-3 * area + 4.0 * self.slack * self.diagonal;
            require!((told - area).abs() <= margin, "bond {pair:?}: area {area}, told as {told}");
        }
        self.points_have_one_owner()?;
        Ok(lonely)
    }

    /// Whether the middle of a cut triangle is within rounding of the solid's surface.
    fn is_grazing(&self, [a, b, c]: [Point; 3]) -> bool {
        let (solid, middle) = (self.cut.solid(), (a + b + c) / 3.0);
        (0..).map_while(|index| solid.triangle(index)).any(|corners| {
            let corners = corners.map(widen);
            let near = brisance::math::Aabb::<f64>::around(corners).is_some_and(|bounds| {
                (middle.max(bounds.min).min(bounds.max) - middle).length() <= self.slack
            });
            let normal = area_vector(corners).normalized().unwrap_or_default();
            near && normal.dot(middle - corners[0]).abs() <= self.slack
        })
    }

    /// No fragment is folded or reaches into another: just behind some of its cuts, it winds once,
    /// and just in front not at all.
    fn points_have_one_owner(&self) -> Result<(), String> {
        for fragment in &self.fragments {
            let all: Vec<_> =
                fragment.triangles().iter().map(|&at| corners(fragment.positions(), at)).collect();
            for &triangle @ [a, b, c] in all.iter().step_by(all.len().div_ceil(8)) {
                let vector = area_vector(triangle);
                let longest =
                    [b - a, c - b, a - c].map(Point::length).into_iter().fold(0.0, f64::max);
                if vector.length() < 100.0 * self.slack * longest {
                    continue;
                }
                for side in [-4.0, 4.0] {
                    let point = (a + b + c) / 3.0 + vector * (side * self.slack / vector.length());
                    let winding = winding(&all, point).round();
                    require!(
                        winding == 0.0 || winding == 1.0,
                        "cell {} winds {winding} times round {point:?}",
                        fragment.cell()
                    );
                }
            }
        }
        Ok(())
    }
}

/// How often triangles wrap a point.
pub(super) fn winding(triangles: &[[Point; 3]], point: Point) -> f64 {
    let half_solid_angle = |corners: &[Point; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalized().unwrap_or_default());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_solid_angle).sum::<f64>() / std::f64::consts::TAU
}
