//! Repair's check of its own work: rays that saw a front before must see the surface there after.

use super::grid::Scale;
use super::rays::{FAR, Sample, Target, by_area};
use super::sight::{Line, Scene, Sight};
use crate::model::Point;

const POINTS: usize = 1024;
/// How many ways each point is looked at.
const LOOKS: usize = 4;
/// A front is inside the model, and seen only through a deleted end, from this winding number on.
const INSIDE: f64 = 0.6;

#[derive(Default)]
pub(super) struct Findings {
    /// How many of the points could be seen.
    pub seen: usize,
    pub lost: Vec<Lost>,
    pub overlaps: bool,
}

pub(super) struct Lost {
    pub point: Point,
    pub wall: u32,
    /// The triangles of the result that hide it. With none, it lies in the air.
    pub hidden_by: Vec<u32>,
}

/// `depth` is how far the surface may have moved.
pub(super) fn compare(before: &Scene, after: Target, depth: f64, scale: Scale) -> Findings {
    let sides = 0..2 * before.walls.areas.len() as u32;
    let fronts = sides.filter(|&side| matches!(before.sight(side), Sight::Front | Sight::TwoSided));
    let mut findings = Findings::default();
    for (index, (side, sample)) in
        by_area(fronts, |side| before.area(side), POINTS).into_iter().enumerate()
    {
        let line = before.line(side, sample);
        let ways = (0..LOOKS).map(|look| {
            Sample::new(POINTS + LOOKS * index + look).direction_about(before.normal(side))
        });
        let mut open = ways
            .filter(|&way| before.first_face(line.start, way, side / 2, |_| ()).is_none())
            .peekable();
        let Some(&first) = open.peek() else { continue };
        findings.overlaps |= index % 8 == 0 && overlaps(after, line.start, first, scale);

        let mut hidden_by = Vec::new();
        let is_kept = open.any(|way| {
            let slack = depth / way.dot(before.normal(side)).max(0.1);
            let mut last = None;
            after.each(line.start, way, -slack..FAR, |hit| {
                last = last
                    .filter(|&(along, _)| along > hit.along)
                    .or(Some((hit.along, hit.triangle)));
            });
            hidden_by
                .extend(last.filter(|&(along, _)| along > slack).map(|(_, triangle)| triangle));
            last.is_some_and(|(along, _)| along <= slack)
        });
        if is_kept || !is_inside(before, line, scale) {
            findings.seen += 1;
            findings.lost.extend((!is_kept).then_some(Lost {
                point: line.start,
                wall: side / 2,
                hidden_by,
            }));
        }
    }
    findings
}

fn is_inside(before: &Scene, line: Line, scale: Scale) -> bool {
    const LINES: usize = 16;
    let normal = before.normal(line.side);
    let point = line.start + normal * (4.0 * scale.tolerance);
    let ways = (0..LINES).map(|k| Sample::new(k).direction_about(normal));
    f64::from(ways.map(|way| before.double_winding(point, way)).sum::<i32>())
        >= INSIDE * 2.0 * LINES as f64
}

/// Whether a line runs through space that is wrapped twice or inside out, further than rounding explains.
fn overlaps(surface: Target, point: Point, direction: Point, scale: Scale) -> bool {
    let mut winding = 0;
    surface.sorted(point, direction).windows(2).any(|pair| {
        winding -= pair[0].winding();
        !(0..=1).contains(&winding) && pair[1].along - pair[0].along > 10.0 * scale.tolerance
    })
}
