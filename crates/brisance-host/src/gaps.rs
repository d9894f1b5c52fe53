//! Bonds between parts that come close without touching.

use std::collections::BTreeMap;

use brisance::{Bond, Fragment};
use brisance_arena::sets;

use crate::model::{Point, triangle_vector, widen};
use crate::repair::budget::Budget;
use crate::repair::bvh::Bvh;
use crate::repair::soup::View;
use crate::repair::{NEARNESS, proximity};

/// Bonds the fragments that come within `NEARNESS` times `size` of each other, unless a chain of
/// the pairs in `bonded` connects them already. The bonds are in the order of their fragments.
///
/// A bond has the area over which its fragments face each other within that reach. Where only edges
/// or corners come near, it has the square of the reach.
pub fn bonds(
    fragments: &[Fragment<'_>],
    bonded: impl Iterator<Item = [u32; 2]>,
    size: f64,
) -> Vec<Bond> {
    let mut parts: Vec<u32> = (0..fragments.len() as u32).collect();
    bonded.for_each(|[a, b]| _ = sets::join(&mut parts, a, b));
    if sets::number(&mut parts) < 2 {
        return Vec::new();
    }
    let (mut points, mut triangles, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    for (fragment, owner) in fragments.iter().zip(0u32..) {
        let first = points.len() as u32;
        points.extend(fragment.positions().iter().copied().map(widen));
        triangles.extend(fragment.triangles().iter().map(|corners| corners.map(|k| first + k)));
        owners.resize(triangles.len(), owner);
    }
    let (view, reach) = (View { points: &points, triangles: &triangles }, NEARNESS * size);
    let groups = owners.iter().map(|&owner| parts[owner as usize]);
    let mut gaps: BTreeMap<[u32; 2], Gap> = BTreeMap::new();
    Bvh::grouped(view, groups, &Budget::unlimited()).pairs(view, reach, |a, b| {
        let pair = [a.min(b), a.max(b)];
        let [first, second] = pair.map(|triangle| view.corners(triangle));
        let ends = pair.map(|triangle| owners[triangle as usize]);
        // Distances cost the most, and tell nothing more of fragments that are known to meet.
        if let Some(gap) = gaps.get_mut(&ends).filter(|gap| gap.is_placed(reach)) {
            gap.add_area(first, second, reach);
        } else if let Some(nearest) = proximity::within(first, second, reach) {
            let gap = gaps.entry(ends).or_default();
            gap.narrow(nearest, first);
            gap.add_area(first, second, reach);
        }
    });
    gaps.into_iter().map(|(fragments, gap)| gap.bond(fragments, reach)).collect()
}

/// Sums over the pairs of triangles that face each other across a gap.
#[derive(Default)]
struct Gap {
    area: f64,
    moment: Point,
    facing: Point,
    /// The least distance, the point half way across it, and the way across.
    narrowest: Option<(f64, Point, Point)>,
}

impl Gap {
    /// Whether it is broad, or as narrow as can be.
    fn is_placed(&self, reach: f64) -> bool {
        self.area > reach * reach || self.narrowest.is_some_and(|(least, ..)| least == 0.0)
    }

    fn narrow(&mut self, [from, to]: [Point; 2], first: [Point; 3]) {
        let distance = (to - from).length();
        if self.narrowest.is_none_or(|(least, ..)| distance < least) {
            let across = (to - from)
                .normalized()
                .or(triangle_vector(first).normalized())
                .unwrap_or_default();
            self.narrowest = Some((distance, (from + to) * 0.5, across));
        }
    }

    fn add_area(&mut self, first: [Point; 3], second: [Point; 3], reach: f64) {
        let [normal, other] =
            [first, second].map(|t| triangle_vector(t).normalized().unwrap_or_default());
        if normal.dot(other) >= 0.0 {
            return;
        }
        // The part of the second triangle that is over the first and within reach of it.
        let walls =
            [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (first[a], normal.cross(first[b] - first[a])));
        let lids = [normal, -normal].map(|up| (first[0] - up * reach, up));
        let shared = walls.into_iter().chain(lids).fold(second.to_vec(), clip);
        for pair in shared.get(1..).unwrap_or_default().windows(2) {
            let area = -triangle_vector([shared[0], pair[0], pair[1]]).dot(normal);
            let middle = (shared[0] + pair[0] + pair[1]) / 3.0;
            self.area += area;
            self.moment += (middle - normal * (0.5 * (middle - first[0]).dot(normal))) * area;
            self.facing += normal * area;
        }
    }

    fn bond(self, fragments: [u32; 2], reach: f64) -> Bond {
        let (_, middle, across) = self.narrowest.unwrap_or_default();
        let is_broad = self.area > reach * reach;
        let facing = self.facing.normalized().filter(|_| is_broad);
        let centroid = if is_broad { self.moment / self.area } else { middle };
        let normal = facing.or(across.normalized()).unwrap_or(Point::new(0.0, 1.0, 0.0));
        let area = self.area.max(reach * reach) as f32;
        Bond::new(fragments, area, centroid.cast().into(), normal.cast().into())
    }
}

/// The part of a convex polygon on the side of a plane that its normal points to.
fn clip(polygon: Vec<Point>, (on_plane, normal): (Point, Point)) -> Vec<Point> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|point| (point - on_plane).dot(normal));
        kept.extend((start >= 0.0).then_some(from));
        let crosses = (start >= 0.0) != (end >= 0.0);
        kept.extend(crosses.then(|| from + (to - from) * (start / (start - end))));
    }
    kept
}
