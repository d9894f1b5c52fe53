//! Repair's check of its own work: rays that saw a front before must see the surface there after.

use super::grid::Scale;
use super::label::INSIDE;
use super::rays::{FAR, Sample, Target};
use super::sight::{Line, Scene, Sight};
use crate::model::Point;

const POINTS: usize = 1024;
/// How many ways each point is looked at.
const LOOKS: usize = 4;
/// The share of the points that may seem lost in a sound result.
const NOISE: f64 = 0.02;

#[derive(Default)]
pub struct Findings {
    /// How many of the points could be seen.
    seen: usize,
    pub lost: Vec<Lost>,
    pub overlaps: bool,
}

impl Findings {
    /// The share that is lost, if that is more than the noise of the rays, and the lost point that
    /// has most others near it.
    pub fn loss(&self, scale: Scale) -> Option<(f64, &Lost)> {
        let share = self.lost.len() as f64 / self.seen.max(1) as f64;
        let are_near = |a: &Lost, b: &Lost| (a.point - b.point).length() < 0.1 * scale.size;
        let company = |lost: &&Lost| self.lost.iter().filter(|other| are_near(other, lost)).count();
        self.lost.iter().max_by_key(company).filter(|_| share > NOISE).map(|worst| (share, worst))
    }
}

pub struct Lost {
    pub point: Point,
    pub side: u32,
    /// The covers in the result that hide it. With none, it lies in the air.
    pub hidden_by: Vec<u32>,
}

pub struct Check<'a> {
    pub before: &'a Scene<'a>,
    pub after: Target<'a>,
    /// Those of its triangles that are covers, and the index of each among them all.
    pub covers: Target<'a>,
    pub cover_indices: &'a [u32],
    /// How far the surface may have moved.
    pub depth: f64,
}

impl Check<'_> {
    pub fn run(&self) -> Findings {
        let (before, mut findings) = (self.before, Findings::default());
        let fronts = before.all_sides().filter(|&side| before.sight(side).is_front());
        for (index, Line { side, start: point, .. }) in
            before.lines(fronts, POINTS).into_iter().enumerate()
        {
            let normal = before.normal(side);
            let ways = (0..LOOKS)
                .map(|look| Sample::new(POINTS + LOOKS * index + look).direction_about(normal));
            let mut open = ways.filter(|&way| before.sees_sky(point, way, side / 2)).peekable();
            let Some(&first) = open.peek() else { continue };
            findings.overlaps |= index % 8 == 0 && self.overlaps(point, first);

            let mut hidden_by = Vec::new();
            let is_in_sight = open.any(|way| {
                let cover = self.cover_on(point, way, self.depth / way.dot(normal).max(0.1));
                hidden_by.extend(cover);
                cover.is_none()
            });
            let is_there = || self.after.meets(point, normal, -self.depth..self.depth, |_| true);
            let is_kept = is_in_sight && (is_there() || self.after.winding(point, |_| true) > 0);
            if is_kept || !self.is_inside(side, point) {
                findings.seen += 1;
                findings.lost.extend((!is_kept).then_some(Lost { point, side, hidden_by }));
            }
        }
        findings
    }

    /// A cover on a ray, beyond `slack`. The thickness that a sheet must have is not held against
    /// it.
    fn cover_on(&self, point: Point, way: Point, slack: f64) -> Option<u32> {
        let hit = self.covers.nearest(point, way, FAR, |hit| hit.along > slack)?;
        Some(self.cover_indices[hit.triangle as usize])
    }

    /// Whether a front is inside the model, where only a deleted end lets it be seen.
    fn is_inside(&self, side: u32, point: Point) -> bool {
        const LINES: usize = 16;
        let (before, hair) = (self.before, 4.0 * self.before.scale.tolerance);
        let is_between_parts = before.sight(side) == Sight::TwoSided;
        let normal = before.normal(side);
        let ways = (0..LINES).map(|k| Sample::new(k).direction_about(normal));
        let winding =
            ways.map(|way| before.double_winding(point + normal * hair, way)).sum::<i32>();
        (is_between_parts && before.is_solid(side) && before.is_solid(side ^ 1))
            || f64::from(winding) >= INSIDE * 2.0 * LINES as f64
    }

    /// Whether a line runs through space that is wrapped twice or inside out, further than rounding
    /// explains.
    fn overlaps(&self, point: Point, direction: Point) -> bool {
        let mut winding = 0;
        self.after.sorted(point, direction).windows(2).any(|pair| {
            winding -= pair[0].winding();
            !(0..=1).contains(&winding)
                && pair[1].along - pair[0].along > 10.0 * self.before.scale.tolerance
        })
    }
}
