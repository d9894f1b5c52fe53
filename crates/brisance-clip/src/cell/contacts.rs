//! Measures where an island touches its neighbours.

use brisance_arena::Slots;
use brisance_math::exact::Point;
use brisance_math::{Grid, Vec3, ratio};
use brisance_voronoi::internal::{Bisector, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::{CUT, Draft, Ends, plane_axes};

/// A connected patch of cut triangles that a fragment shares with one fragment of another cell.
///
/// That fragment has a contact with the same patch number and area, and the opposite normal,
/// unless it was dropped for being thinner than the grid.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Contact {
    neighbour: u32,
    patch: u32,
    area: f32,
    centroid: [f32; 3],
    normal: [f32; 3],
}

impl Contact {
    /// The cell on the other side.
    #[inline]
    pub fn neighbour(&self) -> u32 {
        self.neighbour
    }

    /// Tells it from the other patches between the same two cells.
    #[inline]
    pub fn patch(&self) -> u32 {
        self.patch
    }

    /// Its area: zero if rounding left it none.
    #[inline]
    pub fn area(&self) -> f32 {
        self.area
    }

    /// Its centre of area.
    #[inline]
    pub fn centroid(&self) -> [f32; 3] {
        self.centroid
    }

    /// The unit normal, pointing out of the fragment.
    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    #[inline(never)]
    fn new(
        grid: &Grid,
        bisector: &Bisector,
        patch: u32,
        triangles: &[[u32; 3]],
        points: &[Point],
    ) -> Self {
        // Areas are projected along the main axis, where they are exact.
        let (normal, [u, v]) = (bisector.normal, plane_axes(bisector.normal));
        let (u, v, base) = (u % 3, v % 3, points.at(triangles.at(0)[0]));
        let (mut twice_area, mut moment, mut mass) = (0i64, Vec3::ZERO, 0.0);
        for triangle in triangles {
            let point = |vertex: u32| points.get(vertex as usize);
            let (Some(a), Some(b), Some(c)) =
                (point(triangle[0]), point(triangle[1]), point(triangle[2]))
            else {
                continue;
            };
            let product = |to: &Point, other: &Point| {
                i64::from(to.at(u) - a.at(u)) * i64::from(other.at(v) - a.at(v))
            };
            let area = product(b, c) - product(c, b);
            twice_area = twice_area.wrapping_add(area);
            // Turned triangles are left out of the centre, which they could throw anywhere.
            let (weight, sum) = (ratio::to_f32(area.max(0)), |axis| {
                (a.at(axis) + b.at(axis) + c.at(axis) - 3 * base.at(axis)) as f32
            });
            moment += Vec3::new(sum(0), sum(1), sum(2)) * weight;
            mass += weight;
        }
        let offset = moment * if mass > 0.0 { 1.0 / (3.0 * mass) } else { 0.0 };
        let normal = Vec3::new(normal[0] as f32, normal[1] as f32, normal[2] as f32);
        let (normal, step) = (normal / normal.length(), grid.step());
        Self {
            neighbour: bisector.neighbour,
            patch,
            area: ratio::to_f32(twice_area.clamp(0, 1 << 56)) / normal.max_abs()
                * (0.5 * step * step),
            centroid: grid.position([
                base[0] + offset.x as i32,
                base[1] + offset.y as i32,
                base[2] + offset.z as i32,
            ]),
            normal: normal.into(),
        }
    }
}

/// Makes a contact of each patch that has triangles left, and points their sources at it.
#[inline(never)]
pub fn measure(
    grid: &Grid,
    shape: &Polyhedron<'_>,
    draft: &mut Draft<'_>,
    islands: &mut [Ends],
    contacts: &mut [Contact],
) {
    let (mut first_vertex, mut triangle, mut count) = (0, 0, 0);
    for ends in islands {
        let (points, first_contact) = (draft.points.get(first_vertex..).unwrap_or_default(), count);
        let sources = draft.sources.get_mut(..ends.triangles as usize).unwrap_or_default();
        while let Some(&source) = sources.get(triangle) {
            let Some(patch) = draft.patches.get((source ^ CUT) as usize) else {
                triangle += 1;
                continue;
            };
            let start = triangle;
            while let Some(slot) = sources.get_mut(triangle).filter(|slot| **slot == source) {
                (*slot, triangle) = (CUT | (count - first_contact), triangle + 1);
            }
            if let (Some(bisector), Some(own), Some(contact)) = (
                shape.faces.get(patch.face as usize),
                draft.triangles.get(start..triangle),
                contacts.get_mut(count as usize),
            ) {
                *contact = Contact::new(grid, bisector, patch.number, own, points);
            }
            count += 1;
        }
        (first_vertex, ends.contacts) = (ends.vertices as usize, count);
    }
}
