//! Measures where an island touches its neighbours.

use brisance_arena::{NONE, Slots};
use brisance_math::exact::{self, Point};
use brisance_math::{Grid, Vec3};
use brisance_voronoi::internal::{Bisector, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::caps::Patch;
use super::{CUT, Draft, Ends, main_axis};

/// A connected patch of cut triangles that a fragment shares with one fragment of another cell.
///
/// That fragment has a contact with the same patch number, area and centroid, bit for bit, and the
/// opposite normal, unless it was dropped for being thinner than the grid.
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

    fn new(
        grid: &Grid,
        bisector: &Bisector,
        patch: u32,
        triangles: &[[u32; 3]],
        points: &[Point],
    ) -> Self {
        // Areas are projected along the main axis, where they are exact.
        let axis = main_axis(bisector.normal);
        let (along, base) = ({ bisector.normal }.at(axis), points.at(triangles.at(0)[0]));
        let (mut twice_area, mut moment, mut reach) = (0i64, Vec3::ZERO, 0);
        for &[a, b, c] in triangles {
            let from_base = |vertex| exact::difference(points.at(vertex), base);
            let (a, b, c) = (from_base(a), from_base(b), from_base(c));
            let weight = exact::normal([a, b, c]).at(axis);
            let weight = if along < 0 { -weight } else { weight };
            let [x, y, z] = [a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]];
            let sum = Vec3::new(x as f32, y as f32, z as f32);
            reach |= x.abs() | y.abs() | z.abs();
            twice_area = twice_area.wrapping_add(weight);
            moment += sum * weight as f32;
        }
        let twice_area = twice_area.max(0) as f32;
        let offset = if twice_area > 0.0 { moment / (3.0 * twice_area) } else { Vec3::ZERO };
        // Turned triangles can cancel nearly all of the area, and throw the centre anywhere.
        let offset = if offset.max_abs() <= reach as f32 { offset } else { Vec3::ZERO };
        let [x, y, z] = bisector.normal;
        let normal = Vec3::new(x as f32, y as f32, z as f32);
        let (length, step) = (normal.length(), grid.step());
        Self {
            neighbour: bisector.neighbour,
            patch,
            area: twice_area * (length / along.abs() as f32) * (0.5 * step * step),
            centroid: grid.position([
                base[0] + offset.x as i32,
                base[1] + offset.y as i32,
                base[2] + offset.z as i32,
            ]),
            normal: (normal / length).into(),
        }
    }
}

/// Makes a contact of each patch that has triangles left, and points their sources at it.
pub fn measure(
    grid: &Grid,
    shape: &Polyhedron<'_>,
    patches: &[Patch],
    draft: &mut Draft<'_>,
    islands: &mut [Ends],
    contacts: &mut [Contact],
) {
    let mut start = Ends::zeroed();
    for ends in islands {
        let range = start.triangles as usize..ends.triangles as usize;
        let points = draft.points.get(start.vertices as usize..).unwrap_or_default();
        let sources = draft.sources.get_mut(range.clone()).unwrap_or_default();
        let outer = sources.partition_point(|source| source & CUT == 0);
        let mut triangles = draft.triangles.get(range.start + outer..range.end).unwrap_or_default();
        ends.contacts = start.contacts;
        for run in sources.get_mut(outer..).unwrap_or_default().chunk_by_mut(|a, b| a == b) {
            let Patch { face, number } =
                patches.at(run.first().map_or(NONE, |source| source & !CUT));
            let (own, rest) = triangles.split_at_checked(run.len()).unwrap_or_default();
            contacts
                .set(ends.contacts, Contact::new(grid, &shape.faces.at(face), number, own, points));
            run.fill(CUT | (ends.contacts - start.contacts));
            (triangles, ends.contacts) = (rest, ends.contacts + 1);
        }
        start = *ends;
    }
}
