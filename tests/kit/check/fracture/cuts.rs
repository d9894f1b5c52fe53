//! The invariants of the cuts: each has its mirror image, and the bonds describe them.

use std::collections::BTreeMap;

use brisance::Source;
use brisance::math::{Aabb, Vec3};

use super::rough::winding;
use super::{Judge, Point, Rigour, area_vector, widen};
use crate::check::require;

/// Its two cells, and the bits of its corners.
type CutTriangle = ([u32; 2], [[u32; 3]; 3]);

impl Judge<'_> {
    /// Whether `cell` has no more than a sliver of the model at `point`, on a cut with this normal.
    fn is_sliver(&self, model: &[[Point; 3]], cell: u32, point: Point, normal: Point) -> bool {
        let beyond = point + normal * (2.0 * self.slack);
        let distance = |site: Point| (site - beyond).length();
        // Where shells overlap, one may end there while another goes on.
        let ends_on_the_way = |corners: &[Point; 3]| {
            let [a, b, c] = corners.map(|corner| corner - point);
            let turns = [(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to).dot(normal));
            let whole: f64 = turns.iter().sum();
            turns.iter().all(|turn| turn * whole >= 0.0)
                && a.dot((b - a).cross(c - a)).abs() < 2.0 * self.slack * whole.abs()
        };
        self.cut.sites().iter().any(|&site| distance(site.into()) < distance(self.site(cell)))
            || self.rigour == Rigour::Tangled && model.iter().any(ends_on_the_way)
            || winding(model, beyond).abs() < 0.75
    }

    /// Each cut triangle as the lower cell has it, whether it is from the higher, and its owner.
    pub(super) fn cuts(&self) -> Vec<(CutTriangle, bool, u32)> {
        let mut cuts = Vec::new();
        for (fragment, owner) in self.fragments.iter().zip(0u32..) {
            for (index, &triangle) in fragment.triangles().iter().enumerate().rev() {
                let Some(Source::Cut { neighbour, .. }) = fragment.source(index) else { break };
                let [a, b, c] =
                    triangle.map(|vertex| fragment.positions()[vertex as usize].map(f32::to_bits));
                let (cell, is_higher) = (fragment.cell(), fragment.cell() > neighbour);
                let (b, c) = if is_higher { (c, b) } else { (b, c) };
                let bits = [a, b, c].min([b, c, a]).min([c, a, b]);
                cuts.push((([cell.min(neighbour), cell.max(neighbour)], bits), is_higher, owner));
            }
        }
        cuts.sort_unstable();
        cuts
    }

    /// Gives the area of the cuts whose other side was a sliver.
    pub(super) fn cuts_are_mirrored(&self, model: &[[Point; 3]]) -> Result<f64, String> {
        let cuts = self.cuts();
        let (mut shared, mut lonely) = (BTreeMap::<[u32; 2], Shared>::new(), 0.0);
        for same in cuts.chunk_by(|a, b| a.0 == b.0) {
            let ([cell, other], bits) = same[0].0;
            let corners = bits.map(|bits| widen(bits.map(f32::from_bits)));
            let (lower, higher) = same.split_at(same.partition_point(|cut| !cut.1));
            let (normal, middle) = self.bisector(cell, other).ok_or("a cut between equal sites")?;
            if lower.len() != higher.len() {
                let (absent, towards) =
                    if lower.len() > higher.len() { (other, normal) } else { (cell, -normal) };
                let (centre, area) =
                    ((corners[0] + corners[1] + corners[2]) / 3.0, area_vector(corners).length());
                let is_excused = area <= self.slack * self.diagonal
                    || self.is_sliver(model, absent, centre, towards);
                require!(
                    is_excused && self.rigour < Rigour::Strict,
                    "a cut between cells {cell} and {other} has no mirror image"
                );
                lonely += area;
            }
            require!(
                corners.iter().all(|&corner| normal.dot(corner - middle).abs() <= self.slack),
                "a cut is off its bisector"
            );
            for (lower, higher) in lower.iter().zip(higher) {
                shared
                    .entry([lower.2, higher.2])
                    .or_insert_with(|| Shared::new(normal, corners[0]))
                    .add(corners);
            }
        }
        if self.rigour == Rigour::Tangled {
            return Ok(lonely);
        }
        for bond in self.cut.bonds() {
            let pair = bond.fragments();
            let cut = shared
                .get_mut(&pair)
                .ok_or_else(|| format!("bond {pair:?}: the two share no cut"))?;
            cut.told = bond.area().into();
            let off = (widen(bond.centroid()) * cut.area - cut.moment).length();
            require!(
                off <= 4.0 * cut.margin(self.slack) * cut.bounds.size().length()
                    + self.slack * cut.area,
                "bond {pair:?}: wrong centroid"
            );
            require!(
                (widen(bond.normal()) - cut.normal).length() < 1e-6,
                "bond {pair:?}: wrong normal"
            );
        }
        for (pair, cut) in shared {
            let margin = cut.margin(self.slack);
            require!(
                cut.unsigned_area - cut.area <= margin,
                "bond {pair:?}: the cap folds over by {}",
                cut.unsigned_area - cut.area
            );
            require!(
                (cut.told - cut.area).abs() <= margin,
                "bond {pair:?}: area {}, told as {}",
                cut.area,
                cut.told
            );
        }
        Ok(lonely)
    }
}

/// The cut triangles that two fragments share.
struct Shared {
    normal: Point,
    bounds: Aabb<f64>,
    area: f64,
    unsigned_area: f64,
    moment: Point,
    told: f64,
}

impl Shared {
    fn new(normal: Point, point: Point) -> Self {
        Self {
            normal,
            bounds: Aabb::new(point, point),
            area: 0.0,
            unsigned_area: 0.0,
            moment: Vec3::ZERO,
            told: 0.0,
        }
    }

    fn add(&mut self, corners @ [a, b, c]: [Point; 3]) {
        let vector = area_vector(corners);
        self.bounds = corners.into_iter().fold(self.bounds, Aabb::including);
        self.area += vector.dot(self.normal);
        self.unsigned_area += vector.length();
        self.moment += (a + b + c) * (vector.dot(self.normal) / 3.0);
    }

    fn margin(&self, slack: f64) -> f64 {
        1e-5 * self.unsigned_area + 4.0 * slack * (self.bounds.size().length() + slack)
    }
}
