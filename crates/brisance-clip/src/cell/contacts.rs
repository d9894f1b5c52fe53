//! Measures where an island touches its neighbours.

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, Slots, sort};
use brisance_math::exact::{self, Point};
use brisance_math::multiply::{mixed, product, wrapping};
use brisance_math::{Grid, Scalar};
use brisance_voronoi::{Bisector, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::islands::{Volume, has_null_edge};
use super::{CUT, Draft, Ends, Patch};
use crate::solid::tree::Bounds;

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

    /// The contact of a patch in `bisector`.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    fn of_sums(grid: &Grid, bisector: &Bisector, sums: &Sums, base: Point, patch: u32) -> Self {
        let main = sums.main.min(2) as usize;
        let ([x, y, z], run) = (bisector.normal, bisector.normal[main]);
        let (step, per_run) = (grid.step(), 1.0 / run.abs() as f32);
        // Exactly one along the main axis, so that a normal along an axis is exact.
        let slope = |axis: usize, along: i32| {
            let slope = along as f32 * per_run;
            f32::from_bits(select_unpredictable(
                axis == main,
                1f32.copysign(slope).to_bits(),
                slope.to_bits(),
            ))
        };
        let [x, y, z] = [slope(0, x), slope(1, y), slope(2, z)];
        let stretch = Scalar::sqrt(x * x + y * y + z * z);
        let (shrink, share) = (1.0 / stretch, step / (3 * sums.mass) as f32);
        let mut centroid = grid.position(base);
        for ((value, moment), base) in centroid.iter_mut().zip(sums.moment).zip(base) {
            *value += moment.wrapping_sub(wrapping(sums.mass, 3 * base)) as f32 * share;
        }
        let twice_area = wrapping(sums.twice_area, run.signum());
        let area = twice_area.max(0) as f32 * stretch * (0.5 * step * step);
        Self::new(bisector.neighbour, patch, area, centroid, [x * shrink, y * shrink, z * shrink])
    }
}

/// Sums over the triangles of a patch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Sums {
    /// The axis along which its normal is longest. Seen from there, its area is exact.
    main: u32,
    /// One of its vertices.
    base: u32,
    twice_area: i64,
    /// The triangles' weights, and thrice their moments, which may wrap.
    mass: i64,
    moment: [i64; 3],
}

/// Makes the contact of each patch, and gives what the caps add to the volume.
/// The box holds the whole mesh.
#[inline(never)]
pub fn measure(
    grid: &Grid,
    (shape, &[low, high]): (&Polyhedron<'_>, &Bounds),
    draft: &Draft<'_>,
    contacts: &mut [Contact],
    arena: &mut Arena<'_>,
) -> Result<Volume, Full> {
    let (all_sums, patches) = (arena.take(contacts.len())?, &*draft.patches);
    let bisector = |patch: &Patch| shape.faces.get(patch.face as usize).ok_or(Full);
    for (sums, patch) in all_sums.iter_mut().zip(patches) {
        *sums = Sums { main: main_axis(bisector(patch)?.normal), ..Sums::zeroed() };
    }
    // Twice an area is under the square of the longest side, and a weight may have 30 bits.
    let [x, y, z] = exact::difference(high, low);
    let shift = (2 * (32 - (x | y | z).leading_zeros())).saturating_sub(30);
    let triangles = draft.triangles.get(draft.outer_triangles..).unwrap_or_default();
    let sources = draft.sources.get(draft.outer_triangles..).unwrap_or_default();
    let (six_volumes, has_flat) =
        add_up(triangles, sources, &draft.points, shift, all_sums).ok_or(Full)?;
    for ((contact, sums), patch) in contacts.iter_mut().zip(&*all_sums).zip(patches) {
        let base = draft.points.at(sums.base);
        *contact = Contact::of_sums(grid, bisector(patch)?, sums, base, patch.number);
    }
    let mut corners = triangles.iter().map(|&triangle| draft.corners(triangle));
    let has_null_edges = has_flat && corners.any(|[a, b, c]| has_null_edge(&a, &b, &c));
    Ok(Volume { triangles: triangles.len(), six_volumes, has_null_edges })
}

/// One loop serves all the patches, since the end of each would be a branch that often misses.
/// A weight is an area without its lowest `shift` bits. Gives six times the volume that they
/// add, and whether any has no area.
#[inline(never)]
fn add_up(
    triangles: &[[u32; 3]],
    sources: &[u32],
    points: &[Point],
    shift: u32,
    all_sums: &mut [Sums],
) -> Option<(i128, bool)> {
    let (mut six_volumes, mut has_flat) = (0, false);
    for (&[first, b, c], source) in triangles.iter().zip(sources) {
        let sums = all_sums.get_mut((source ^ CUT) as usize)?;
        sums.base = first;
        let (a, b, c) =
            (points.get(first as usize)?, points.get(b as usize)?, points.get(c as usize)?);
        let normal = exact::cross(exact::difference(*b, *a), exact::difference(*c, *a));
        let area = *normal.get(sums.main as usize)?;
        has_flat |= area == 0;
        sums.twice_area = sums.twice_area.wrapping_add(area);
        // No weight is negative, or a turned triangle could throw the centre anywhere.
        let weight = ((area >> (shift % 32)) as i32).abs() | 1;
        sums.mass += i64::from(weight);
        let (thrice, moment) = (|axis: usize| a[axis] + b[axis] + c[axis], sums.moment);
        let add = |axis: usize| moment[axis].wrapping_add(product(thrice(axis), weight));
        sums.moment = [add(0), add(1), add(2)];
        six_volumes += mixed(normal[2], thrice(2));
    }
    Some((six_volumes, has_flat))
}

/// The axis along which `normal` is longest.
#[inline(always)]
fn main_axis([x, y, z]: Point) -> u32 {
    let (x, y, z) = (x.abs(), y.abs(), z.abs());
    u32::from(x < y.max(z)) << u32::from(y < z)
}

/// Once triangles have been moved or dropped, lists the contacts of the patches that are left,
/// island by island, and points their sources at them.
#[inline(never)]
pub fn regroup(
    sources: &mut [u32],
    islands: &mut [Ends],
    of_patches: &[Contact],
    kept: &mut [Contact],
) {
    let (mut start, mut count) = (0, 0);
    for ends in islands {
        let (own, mut name) =
            (sources.get_mut(start..ends.triangles as usize).unwrap_or_default(), CUT);
        for patch in sort::runs(own, |&source| source) {
            let Some(contact) = of_patches.get((patch.at(0) ^ CUT) as usize) else { continue };
            kept.set(count, *contact);
            patch.fill(name);
            (name, count) = (name + 1, count + 1);
        }
        (start, ends.contacts) = (ends.triangles as usize, count);
    }
}
