//! Moves vertices onto axis-aligned bisectors that they miss only by rounding.
//!
//! Bricks are meant to part exactly along a model's faces. Far from the origin, or with coarse
//! sites, the two can be rounded further apart than the inset makes up for.

use brisance_arena::{Arena, Full, Map, NONE, Slots, Span, sort};
use brisance_math::Grid;
use brisance_math::exact::Point;
use brisance_voronoi::Dual;

use crate::solid::format::Vertex;

/// Makes every coordinate positive.
const BIAS: i32 = 1 << 24;

/// The axis-aligned bisectors, as sorted coordinates for each axis, each plus [`BIAS`].
#[derive(Clone, Copy, Debug)]
pub struct Snap<'a> {
    pub planes: [&'a [u32]; 3],
    /// How far a coordinate may move: zero if there are no planes.
    pub tolerance: i32,
}

impl Snap<'_> {
    /// Where a vertex stands for this fracture.
    #[inline(never)]
    pub fn point(&self, vertex: &Vertex) -> Point {
        let mut point = vertex.point();
        for ((value, inset), planes) in point.iter_mut().zip(vertex.inset()).zip(self.planes) {
            let plain = (*value - inset + BIAS) as u32;
            let above = planes.partition_point(|&plane| plane < plain);
            let plane = |index: usize| planes.get(index).copied().unwrap_or(NONE);
            let (below, above) = (plane(above.wrapping_sub(1)), plane(above));
            let near = if below.abs_diff(plain) <= above.abs_diff(plain) { below } else { above };
            if near.abs_diff(plain) <= self.tolerance as u32 {
                *value = near as i32 - BIAS + inset;
            }
        }
        point
    }
}

/// Lists the bisectors of neighbouring sites that share two coordinates. Scattered sites have none.
#[inline(never)]
pub fn list_planes(dual: &Dual<'_>, arena: &mut Arena<'_>) -> Result<[Span; 3], Full> {
    let (start, sites) = (arena.used(), dual.site_count());
    let (mut spans, mut kept) = ([Span::default(); 3], 0);
    if !arena.scope(|arena| may_any_be_aligned(dual, arena))? {
        return Ok(spans);
    }
    arena.scope(|arena| {
        // Each site has at most one such neighbour above it on each axis.
        let planes = arena.filled(3 * sites as usize, NONE)?;
        for corners in (0..dual.tetrahedron_count()).map(|index| dual.corners(index)) {
            let mut rest = if may_be_aligned(dual, corners) { corners.as_slice() } else { &[] };
            while let [one, others @ ..] = rest {
                rest = others;
                for &other in others {
                    let (p, q) = (dual.site(*one), dual.site(other));
                    let axis = match (p[0] == q[0], p[1] == q[1], p[2] == q[2]) {
                        (false, true, true) => 0,
                        (true, false, true) => 1,
                        (true, true, false) => 2,
                        _ => continue,
                    };
                    let (p, q, shift) = (p.at(axis), q.at(axis), (dual.shift() - 1) % 16);
                    if (p + q).abs() <= Grid::REACH >> shift {
                        planes.set(
                            axis * sites + if p < q { *one } else { other },
                            (((p + q) << shift) + BIAS) as u32,
                        );
                    }
                }
            }
        }
        for (span, axis) in spans.iter_mut().zip(0..) {
            let first = kept;
            for index in axis * sites..(axis + 1) * sites {
                planes.exchange(kept, index);
                kept += u32::from(planes.at(kept) != NONE);
            }
            sort::words(planes.get_mut(first as usize..kept as usize).unwrap_or_default());
            *span = Span::new::<u32>(start + first as usize, (kept - first) as usize);
        }
        Ok(())
    })?;
    arena.take::<u32>(kept as usize)?;
    Ok(spans)
}

/// Whether two sites have the same hash of two coordinates.
fn may_any_be_aligned(dual: &Dual<'_>, arena: &mut Arena<'_>) -> Result<bool, Full> {
    let mut pairs = Map::new(arena, 3 * dual.site_count())?;
    let mut sites = (0..dual.site_count()).filter(|&site| dual.neighbour_count(site) > 0);
    Ok(sites.any(|site| {
        let [x, y, z] = dual.site(site).map(i32::cast_unsigned);
        let mut is_taken = |a: u32, b: u32, axis: u32| {
            let key = a.wrapping_mul(0x85EB_CA6B).wrapping_add(b).wrapping_add(axis << 26) >> 1;
            pairs.get_or_insert(key, site) != site
        };
        is_taken(y, z, 0) || is_taken(z, x, 1) || is_taken(x, y, 2)
    }))
}

/// A quick test: two sites that share two coordinates share x or y.
#[inline(always)]
fn may_be_aligned(dual: &Dual<'_>, [a, b, c, d]: [u32; 4]) -> bool {
    let repeats = |a, b, c, d| a == b || a == c || a == d || b == c || b == d || c == d;
    let (a, b, c, d) = (dual.site(a), dual.site(b), dual.site(c), dual.site(d));
    repeats(a[0], b[0], c[0], d[0]) || repeats(a[1], b[1], c[1], d[1])
}
