//! The rules that an asset must keep beyond its checksum.
//!
//! Meshes, hulls, bonds and faces must each follow those before them without overlap. That keeps
//! the time of this check, and of every later pass, in proportion to the asset's size.

use brisance_arena::le::{F32, U32};
use brisance_math::Polygon;

use super::{Asset, Bond, Hull, Mesh, take_name};
use crate::Error;
use crate::error::well_formed;
use crate::format::{self, BondRecord, FragmentRecord, Info, in_range, load};

impl Asset<'_> {
    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.layout().uv_sets() > Info::MAX_UV_SETS {
            return Err(Error::Unsupported);
        }
        let bounds = self.bounds();
        let described = in_range(bounds.min)
            && in_range(bounds.max)
            && bounds.contains(bounds.min)
            && in_range(load(self.info.origin))
            && not_negative(&self.info.step)
            && not_negative(&[self.info.density])
            && (4..=255).contains(&self.hull_vertices())
            && self.interior().is_finite()
            && self.levels() <= format::MAX_LEVELS
            && self.levels() as usize * self.fragments.len() == self.chunks.len()
            && (1..format::MAX_FRAGMENTS).contains(&self.fragment_count());
        well_formed(described, "description", 0)?;

        let (mut mesh_end, mut hull_end, mut bond_end) = (0, 0, 0);
        let mut face_ends = [0, BondRecord::IN_POLYGONS];
        if let Some(whole) = self.whole {
            mesh_end = check_mesh(self.info, whole, self.meshes, 0)
                .ok_or(Error::Malformed { part: "the whole mesh", index: 0 })?;
        }
        let (spare_fragment, spare_bond) = (&mut None, &mut None);
        for (stored, index) in (0..).map_while(|index| self.fragments.get(index)).zip(0..) {
            let fragment = stored.whole(spare_fragment);
            well_formed(has_sound_numbers(fragment), "fragment", index)?;
            mesh_end = check_mesh(self.info, fragment, self.meshes, mesh_end)
                .ok_or(Error::Malformed { part: "the mesh of fragment", index })?;
            hull_end = check_hull((self.info, fragment), [self.meshes, self.hulls], hull_end)
                .ok_or(Error::Malformed { part: "the hull of fragment", index })?;

            let bonds = fragment.bonds.range();
            let listed =
                bonds.start == bond_end && (bond_end..=self.bond_count()).contains(&bonds.end);
            well_formed(listed, "the bond list of fragment", index)?;
            let (mut neighbour, mut unused) = (index, fragment.triangle_count.get());
            for bond in bonds {
                let bond = self
                    .bond_record(bond, spare_bond)
                    .ok_or(Error::Malformed { part: "bond", index: bond })?;
                let [low, high] = bond.ends();
                let ordered = low == index && neighbour < high && high < self.fragment_count();
                let sound =
                    ordered && self.is_sound_bond(bond, fragment, &mut unused, &mut face_ends);
                well_formed(sound, "bond", bond_end)?;
                (neighbour, bond_end) = (high, bond_end + 1);
            }
        }
        well_formed(bond_end == self.bond_count(), "bond", bond_end)?;
        self.validate_anchors(&mut face_ends)?;
        self.validate_order()?;

        let (mut names, mut index) = (self.names, 0);
        while !names.is_empty() {
            well_formed(take_name(&mut names).is_some(), "material name", index)?;
            index += 1;
        }
        Ok(())
    }

    fn validate_anchors(&self, face_ends: &mut [u32; 2]) -> Result<(), Error> {
        let fragments = (0..).map_while(|index| self.fragments.get(index)).zip(0..);
        let mut anchored = fragments.filter(|(record, _)| record.has(FragmentRecord::ANCHORED));
        for (anchor, index) in self.anchors.iter().zip(0..) {
            let sound = anchored.next().is_some_and(|(record, fragment)| {
                anchor.ends() == [fragment, Bond::GROUND]
                    && self.is_sound_bond(
                        anchor,
                        record.whole(&mut None),
                        &mut { u32::MAX },
                        face_ends,
                    )
            });
            well_formed(sound && !self.has_pins, "anchor", index)?;
        }
        well_formed(self.has_pins || anchored.next().is_none(), "anchor", self.anchor_count())
    }

    /// As many as there are bonds, each with a higher key than the last, are all of them once.
    fn validate_order(&self) -> Result<(), Error> {
        let (count, mut last) = (self.order().len() as u32, None);
        well_formed(count == 0 || count == self.bond_count(), "the bond order", 0)?;
        for index in 0..count {
            let key = self.by_higher(index);
            well_formed(key > last, "the bond order", index)?;
            last = key;
        }
        Ok(())
    }

    /// `face_ends` are where the faces so far end, among the triangles and among the polygons.
    /// Spans of the mesh may overlap, but together take no more than its `unused` triangles.
    fn is_sound_bond(
        &self,
        bond: &BondRecord,
        lower: &FragmentRecord,
        unused: &mut u32,
        [triangles_end, polygons_end]: &mut [u32; 2],
    ) -> bool {
        let (first, count) = (bond.faces.first.get(), bond.faces.count.get());
        if first / BondRecord::IN_MESH == 1 {
            let after = lower.triangle_count.get().saturating_sub(first % BondRecord::IN_MESH);
            let has_face = count <= after.min(*unused);
            *unused = unused.wrapping_sub(count);
            return has_face && has_sound_measures(bond);
        }
        let (end, has_face) = match bond.polygons(self.polygons) {
            Some(words) => (polygons_end, are_sound_polygons(words)),
            None => {
                let exists = |face: &U32| face.get() < lower.triangle_count.get();
                (triangles_end, bond.faces.of(self.faces).is_some_and(|all| all.iter().all(exists)))
            }
        };
        let start = core::mem::replace(end, end.wrapping_add(count));
        has_face && first == start && has_sound_measures(bond)
    }
}

/// Where the fragment's mesh ends, if it is sound and starts no earlier than `start`.
pub fn check_mesh(
    info: &Info,
    fragment: &FragmentRecord,
    section: &[u8],
    start: usize,
) -> Option<usize> {
    let (mesh, end) = Mesh::read(info, fragment, section)?;
    let vertices = mesh.vertex_count();
    let sound = fragment.mesh_offset.get() as usize >= start
        && mesh.parts_cover_triangles()
        && mesh.triangles().flatten().all(|index| index < vertices)
        && (0..vertices).all(|vertex| mesh.is_sound_vertex(vertex));
    sound.then_some(end)
}

/// Where the fragment's hulls end, if they are sound and start no earlier than `start`.
pub fn check_hull(
    (info, fragment): (&Info, &FragmentRecord),
    [meshes, section]: [&[u8]; 2],
    start: usize,
) -> Option<usize> {
    let (hull, end) = Hull::read(fragment, &Mesh::read(info, fragment, meshes)?.0, section)?;
    let mut parts = Hull::read_parts(fragment.flags.get(), section, end);
    let is_sound = is_sound_hull(&hull) && fragment.hull_offset.get() as usize >= start;
    let end = parts.try_fold(end, |_, read| Some(read.filter(|(hull, _)| is_sound_hull(hull))?.1));
    end.filter(|_| is_sound)
}

#[inline(never)]
fn is_sound_hull(hull: &Hull<'_>) -> bool {
    let vertices = hull.vertices().len();
    (4..=255).contains(&vertices)
        && hull.triangles().len() == 2 * vertices - 4
        && hull.triangles().flatten().all(|index| (index as usize) < vertices)
        && hull.vertices().all(|vertex| in_range(vertex.into()))
}

pub fn are_sound_polygons(words: &[U32]) -> bool {
    let is_sound = |corners: &[[F32; 3]]| {
        (3..=Polygon::MAX_CORNERS).contains(&corners.len())
            && corners.iter().all(|&corner| in_range(load(corner)))
    };
    let sound = format::polygons_in(words).take_while(|corners| is_sound(corners));
    sound.map(|corners| 1 + 3 * corners.len()).sum::<usize>() == words.len()
}

pub fn has_sound_measures(bond: &BondRecord) -> bool {
    bond.health.get() > 0
        && not_negative(&[bond.area, bond.radius, bond.bulge, bond.reach])
        && in_range(load(bond.centroid))
        && (load(bond.normal).length_squared() - 1.0).abs() < 1e-3
}

pub fn has_sound_numbers(fragment: &FragmentRecord) -> bool {
    in_range(load(fragment.centre))
        && not_negative(&[fragment.radius, fragment.reach, fragment.volume, fragment.mass])
        && fragment.inertia.iter().all(|moment| moment.get().is_finite())
}

fn not_negative(numbers: &[F32]) -> bool {
    numbers.iter().all(|number| (0.0..=f32::MAX).contains(&number.get()))
}
