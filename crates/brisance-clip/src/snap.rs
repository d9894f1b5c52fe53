//! Moves vertices onto axis-aligned bisectors that they miss only by rounding.
//!
//! Bricks are meant to part exactly along a model's faces. Far from the origin, or with coarse
//! sites, the two can be rounded further apart than the inset makes up for.

use brisance_arena::{Arena, Full, Slots, Span, sort};
use brisance_math::Grid;
use brisance_math::exact::Point;
use brisance_voronoi::internal::Dual;

use crate::solid::format::Vertex;

/// The axis-aligned bisectors, as sorted coordinates for each axis.
#[derive(Clone, Copy, Debug)]
pub struct Snap<'a> {
    pub planes: [&'a [i32]; 3],
    /// How far a coordinate may move: zero if there are no planes.
    pub reach: i32,
}

impl Snap<'_> {
    /// Where a vertex stands for this fracture.
    #[inline(always)]
    pub fn point(&self, vertex: Vertex) -> Point {
        if self.reach == 0 { vertex.point() } else { self.moved(vertex) }
    }

    #[inline(never)]
    fn moved(&self, vertex: Vertex) -> Point {
        let mut point = vertex.point();
        for ((value, inset), planes) in point.iter_mut().zip(vertex.inset()).zip(self.planes) {
            let plain = *value - inset;
            let above = planes.partition_point(|&plane| plane < plain);
            // Of two planes equally near, the lower.
            let near = planes
                .iter()
                .skip(above.saturating_sub(1))
                .take(2)
                .min_by_key(|&plane| plane.abs_diff(plain));
            if let Some(plane) = near.filter(|&plane| (plane - plain).abs() <= self.reach) {
                *value = plane + inset;
            }
        }
        point
    }
}

/// Lists the bisectors of neighbouring sites that share two coordinates. Scattered sites have none.
pub fn list_planes(dual: &Dual<'_>, shift: u32, arena: &mut Arena<'_>) -> Result<[Span; 3], Full> {
    const UNSET: i32 = i32::MAX;
    let (start, sites) = (arena.used(), dual.site_count());
    let mut spans = [Span::default(); 3];
    arena.collect(|planes| {
        // Each site has at most one such neighbour above it on each axis.
        (0..3 * sites).try_for_each(|_| planes.push(UNSET))?;
        for corners in (0..dual.tetrahedron_count()).filter_map(|index| dual.corners(index)) {
            let [a, b, c, d] = corners.map(|site| (site, dual.site(site)));
            for ((one, p), (other, q)) in [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)] {
                let axis = match (p[0] == q[0], p[1] == q[1], p[2] == q[2]) {
                    (false, true, true) => 0,
                    (true, false, true) => 1,
                    (true, true, false) => 2,
                    _ => continue,
                };
                let middle = i64::from(p.at(axis) + q.at(axis)) << ((shift - 1) % 16);
                if middle.abs() <= Grid::REACH.into() {
                    planes.set(axis * sites + if p < q { one } else { other }, middle as i32);
                }
            }
        }
        let mut kept = 0;
        for (span, axis) in spans.iter_mut().zip(0..) {
            let first = kept;
            for index in axis * sites..(axis + 1) * sites {
                let plane = planes.at(index);
                if plane != UNSET {
                    planes.set(kept, plane);
                    kept += 1;
                }
            }
            sort::by_key(
                planes.get_mut(first as usize..kept as usize).unwrap_or_default(),
                |&plane| plane,
            );
            *span = Span::new::<i32>(start + first as usize, (kept - first) as usize);
        }
        planes.truncate(kept as usize);
        Ok::<(), Full>(())
    })?;
    Ok(spans)
}
