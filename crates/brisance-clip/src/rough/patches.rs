//! Sorts a rough cell's cut triangles into patches, and measures those as contacts.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sets, sort};
use brisance_math::exact::{self, Point};
use brisance_math::{Grid, Vec3, ratio};

use super::lattice::{self, FINE, Lattice};
use super::sites::{Bisector, Sites};
use crate::cell::{CUT, Contact, Draft, Ends, Patch};

/// A patch is the triangles with one neighbour that hang together by their vertices. That neighbour
/// has the same ones in the same order, and so numbers its patches alike.
#[inline(never)]
pub fn find<'a>(draft: &mut Draft<'a>, arena: &mut Arena<'a>) -> Result<(), Full> {
    let (outer, all) = (draft.outer_triangles, draft.triangles.len());
    let triangles = draft.triangles.get_mut(outer..).unwrap_or_default();
    let sources = draft.sources.get_mut(outer..all).unwrap_or_default();
    let patch_of = arena.take::<u32>(triangles.len())?;
    sets::separate(patch_of);
    arena.scope(|arena| {
        let latest = arena.filled(draft.points.len(), NONE)?;
        for ((corners, source), triangle) in triangles.iter().zip(sources.iter()).zip(0..) {
            for &vertex in corners {
                if sources.get(latest.at(vertex) as usize) == Some(source) {
                    sets::join(patch_of, latest.at(vertex), triangle);
                }
                latest.set(vertex, triangle);
            }
        }
        Ok(())
    })?;
    let count = sets::number(patch_of) as usize;
    let mut patches = arena.stack::<Patch>(count)?;
    arena.scope(|arena| {
        let places = arena.filled(count, 0)?;
        for (source, &patch) in sources.iter_mut().zip(patch_of.iter()) {
            let face = *source ^ CUT;
            if patch == patches.count() {
                let earlier = patches.last().filter(|last| last.face == face);
                patches.push(Patch { face, number: earlier.map_or(0, |last| last.number + 1) })?;
            }
            places.update(patch, |size| *size += 1);
            *source = CUT | patch;
        }
        sort::counts_to_starts(places);
        for patch in patch_of.iter_mut() {
            let place = places.at(*patch);
            places.set(core::mem::replace(patch, place), place + 1);
        }
        Ok(())
    })?;
    sort::permute(patch_of, &mut |a, b| {
        triangles.exchange(a, b);
        sources.exchange(a, b);
    });
    draft.patches = patches;
    Ok(())
}

/// Measures contacts against the planes of the flat cell.
pub struct Gauge<'a> {
    pub grid: &'a Grid,
    pub lattice: &'a Lattice,
    pub sites: Sites<'a>,
    pub site: u32,
}

impl Gauge<'_> {
    /// Makes a contact of each patch that has triangles left, and points their sources at it. Then
    /// each other face of the flat cell that an island reaches past gets one of no area.
    #[inline(never)]
    pub fn measure(
        &self,
        draft: &mut Draft<'_>,
        islands: &mut [Ends],
        contacts: &mut Stack<'_, Contact>,
    ) -> Result<(), Full> {
        let (mut first_vertex, mut first_triangle) = (0, 0);
        for ends in islands {
            let own = first_triangle..ends.triangles as usize;
            let points = draft.points.get(first_vertex..ends.vertices as usize).unwrap_or_default();
            let mut triangles = draft.triangles.get(own.clone()).unwrap_or_default().iter();
            let first_contact = contacts.len();
            for run in sort::runs(draft.sources.get_mut(own).unwrap_or_default(), |&source| source)
            {
                let corners = triangles.by_ref().take(run.len());
                let corners = corners.map(|corners| corners.map(|vertex| points.at(vertex)));
                match draft.patches.get((run.at(0) ^ CUT) as usize) {
                    Some(patch) => {
                        run.fill(CUT | (contacts.len() - first_contact) as u32);
                        contacts.push(self.contact(patch, corners))?;
                    }
                    None => corners.for_each(drop),
                }
            }
            for &other in self.sites.neighbours(self.site) {
                let plane = self.plane(other);
                if contacts.iter().skip(first_contact).all(|contact| contact.neighbour() != other)
                    && let Some(&beyond) = points.iter().find(|&&point| plane.height(point) > 0.0)
                {
                    let centroid = plane.foot(self.grid, beyond, Vec3::ZERO);
                    contacts.push(Contact::new(other, NONE, 0.0, centroid, plane.normal.into()))?;
                }
            }
            (first_vertex, first_triangle) = (ends.vertices as usize, ends.triangles as usize);
            ends.contacts = contacts.count();
        }
        Ok(())
    }

    fn contact(&self, patch: &Patch, triangles: impl Iterator<Item = [Point; 3]>) -> Contact {
        let (mut base, mut twice_area, mut moment) = (None, 0.0, Vec3::ZERO);
        for corners in triangles {
            let base = *base.get_or_insert(corners[0]);
            let [a, b, c] = corners.map(|corner| exact::difference(corner, base));
            let weight =
                Vec3::from(exact::normal(corners).map(|part| ratio::to_f32(part.abs()))).length();
            moment +=
                lattice::float([0, 1, 2].map(|axis| a.at(axis) + b.at(axis) + c.at(axis))) * weight;
            twice_area += weight;
        }
        let offset = if twice_area > 0.0 { moment / (3.0 * twice_area) } else { Vec3::ZERO };
        let (plane, step) = (self.plane(patch.face), self.grid.step());
        let centroid = plane.foot(self.grid, base.unwrap_or_default(), offset);
        let area = twice_area * (0.5 * step * step);
        Contact::new(patch.face, patch.number, area, centroid, plane.normal.into())
    }

    /// The bisector with another site, which that site gets turned over, bit for bit.
    fn plane(&self, other: u32) -> Plane {
        let [x, y, z] = self.lattice.inverse;
        let Bisector { slope, at_middle } = self.sites.bisector(self.site, other);
        let slope = lattice::float(slope) * FINE as f32;
        let gradient = x * slope.x + y * slope.y + z * slope.z;
        let length = gradient.length();
        Plane {
            normal: gradient / length,
            middle: self.lattice.point([0; 3]),
            at_middle: at_middle as f32 / length,
        }
    }
}

/// A plane on the grid.
struct Plane {
    normal: Vec3,
    middle: Point,
    at_middle: f32,
}

impl Plane {
    fn height(&self, point: Point) -> f32 {
        self.normal.dot(lattice::float(exact::difference(point, self.middle))) + self.at_middle
    }

    /// Its nearest point to `base` plus `offset`, in the model's coordinates.
    fn foot(&self, grid: &Grid, base: Point, offset: Vec3) -> [f32; 3] {
        let height = self.height(base) + self.normal.dot(offset);
        (Vec3::from(grid.position(base)) + (offset - self.normal * height) * grid.step()).into()
    }
}
