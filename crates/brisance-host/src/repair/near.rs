//! Bonds between parts that come close without touching.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use brisance::Bond;

use super::budget::Budget;
use super::bvh::{Bvh, box_of};
use super::proximity;
use super::topology::Groups;
use crate::model::{Point, triangle_vector, widen};

/// Parts are bonded if they come within this share of the diagonal of the solid's box.
pub(super) const NEARNESS: f64 = 1e-3;

/// A fragment's positions and triangles.
type Mesh<'a> = (&'a [[f32; 3]], &'a [[u32; 3]]);

/// Bonds the fragments that come within `NEARNESS` times `size` of each other, unless a chain of
/// the pairs in `bonded` connects them already. The bonds are in the order of their fragments.
///
/// A bond has the area over which its fragments face each other within that reach. Where only edges
/// or corners come near, it has the square of the reach.
pub(crate) fn near_bonds(
    fragments: &[Mesh],
    bonded: impl IntoIterator<Item = [u32; 2]>,
    size: f64,
) -> Vec<Bond> {
    let mut links = vec![Vec::new(); fragments.len()];
    for [a, b] in bonded {
        links[a as usize].push(b);
        links[b as usize].push(a);
    }
    let parts = Groups::of(fragments.len(), |fragment| links[fragment as usize].iter().copied());
    let reach = NEARNESS * size;
    if parts.count() < 2 {
        return Vec::new();
    }
    let mut triangles: Vec<(u32, [[f32; 3]; 3])> = Vec::new();
    for (&(positions, indices), fragment) in fragments.iter().zip(0..) {
        triangles.extend(
            indices.iter().map(|corners| (fragment, corners.map(|k| positions[k as usize]))),
        );
    }
    let corners = |triangle: u32| triangles[triangle as usize].1.map(widen);
    let boxes = triangles.iter().map(|&(fragment, corners)| {
        (box_of(corners.map(widen)), parts.of_member[fragment as usize])
    });
    let budget = Budget::unlimited();
    let tree = Bvh::new(boxes, &budget);
    let mut gaps: BTreeMap<[u32; 2], Gap> = BTreeMap::new();
    tree.pairs(corners, reach, |a, b| {
        let [(low, first), (high, second)] = [a.min(b), a.max(b)].map(|k| triangles[k as usize]);
        let (first, second) = (first.map(widen), second.map(widen));
        if let Some(nearest) = proximity::within(first, second, reach) {
            gaps.entry([low, high]).or_default().add(first, second, nearest, reach);
        }
        ControlFlow::Continue(())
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
    fn add(&mut self, first: [Point; 3], second: [Point; 3], [from, to]: [Point; 2], reach: f64) {
        let [normal, other] =
            [first, second].map(|t| triangle_vector(t).normalized().unwrap_or_default());
        let distance = (to - from).length();
        if self.narrowest.is_none_or(|(least, ..)| distance < least) {
            let across = (to - from).normalized().unwrap_or(normal);
            self.narrowest = Some((distance, (from + to) * 0.5, across));
        }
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
        kept.extend(
            ((start >= 0.0) != (end >= 0.0)).then(|| from + (to - from) * (start / (start - end))),
        );
    }
    kept
}
