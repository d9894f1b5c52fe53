//! Measures where an island touches its neighbours.

use brisance_arena::Slots;
use brisance_math::exact::Point;
use brisance_math::{Grid, Vec3, ratio};
use brisance_voronoi::{Bisector, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::{CUT, Draft, Ends, plane_axes};

/// A connected patch of cut triangles that a fragment shares with one fragment of another cell.
///
/// With default options, that fragment has a contact with the same patch number and area, and the
/// opposite normal, unless it was dropped for being thinner than the grid.
///
/// A rough patch has its own area, but the centroid and the normal are those of its shadow on the
/// flat cut. A rough fragment also has a contact with no area and no triangles for each other face
/// of its flat cell that it reaches past, so its contacts' planes always keep it from all others.
///
/// Its size, its layout and its `bytemuck` traits serve the workspace, and are no promise.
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
    pub(crate) fn new(
        neighbour: u32,
        patch: u32,
        area: f32,
        centroid: [f32; 3],
        normal: [f32; 3],
    ) -> Self {
        Self { neighbour, patch, area, centroid, normal }
    }

    /// The cell on the other side.
    #[inline]
    pub fn neighbour(&self) -> u32 {
        self.neighbour
    }

    /// The same contact, where cells are numbered from `first` and not from zero.
    #[must_use]
    pub fn with_cells_from(self, first: u32) -> Self {
        Self { neighbour: self.neighbour.saturating_add(first), ..self }
    }

    /// Tells it from the other patches between the same two cells. `u32::MAX` if it has no triangles.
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

    /// The unit normal, pointing out of the fragment. With default options the patch is flat, and
    /// this is the normal of each of its triangles.
    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// Measures the patch at the front of `sources`, and gives it the source `name`.
    /// Tells how many triangles it has.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    fn measure(
        &mut self,
        grid: &Grid,
        bisector: &Bisector,
        (triangles, points): (&[[u32; 3]], &[Point]),
        (sources, name): (&mut [u32], u32),
    ) -> usize {
        // Areas are projected along the main axis, where they are exact.
        let [u, v] = plane_axes(bisector.normal);
        let (u, v) = (u.min(2), v.min(2));
        let (base, patch) = (points.at(triangles.at(0)[0]), sources.at(0));
        let thrice = [3 * base.at(u), 3 * base.at(v)];
        let (mut twice_area, mut moment, mut mass, mut count) = (0i64, [0.0; 2], 0.0, 0);
        for (source, &[a, b, c]) in sources.iter_mut().zip(triangles) {
            if *source != patch {
                break;
            }
            let (Some(a), Some(b), Some(c)) =
                (points.get(a as usize), points.get(b as usize), points.get(c as usize))
            else {
                break;
            };
            let (a, b, c) = ([a.at(u), a.at(v)], [b.at(u), b.at(v)], [c.at(u), c.at(v)]);
            (*source, count) = (name, count + 1);
            let area = i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
                - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0]);
            twice_area = twice_area.wrapping_add(area);
            // Turned triangles are left out of the centre, which they could throw anywhere.
            let weight = ratio::to_f32(area.max(0));
            moment[0] += (a[0] + b[0] + c[0] - thrice[0]) as f32 * weight;
            moment[1] += (a[1] + b[1] + c[1] - thrice[1]) as f32 * weight;
            mass += weight;
        }
        let ([x, y, z], main, step) = (bisector.normal, (3 - u - v).min(2), grid.step());
        let (normal, share) =
            ([x as f32, y as f32, z as f32], step / if mass > 0.0 { 3.0 * mass } else { 1.0 });
        let (along_u, along_v) = (moment[0] * share, moment[1] * share);
        let along_main = -(normal.at(u) * along_u + normal.at(v) * along_v) / normal.at(main);
        self.centroid = grid.position(base);
        self.centroid.update(u, |value| *value += along_u);
        self.centroid.update(v, |value| *value += along_v);
        self.centroid.update(main, |value| *value += along_main);
        let length = Vec3::from(normal).length();
        self.normal = [normal[0] / length, normal[1] / length, normal[2] / length];
        self.area = ratio::to_f32(twice_area.clamp(0, 1 << 56)) / self.normal.at(main).abs()
            * (0.5 * step * step);
        self.neighbour = bisector.neighbour;
        count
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
        while sources.get(triangle).is_some_and(|source| source & CUT == 0) {
            triangle += 1;
        }
        while let Some(rest @ [_, ..]) = sources.get_mut(triangle..)
            && let Some(patch) = draft.patches.get((rest.at(0) ^ CUT) as usize)
            && let Some(bisector) = shape.faces.get(patch.face as usize)
            && let Some(triangles) = draft.triangles.get(triangle..)
            && let Some(contact) = contacts.get_mut(count as usize)
        {
            let name = CUT | (count - first_contact);
            contact.patch = patch.number;
            triangle += contact.measure(grid, bisector, (triangles, points), (rest, name)).max(1);
            count += 1;
        }
        (first_vertex, ends.contacts) = (ends.vertices as usize, count);
    }
}
