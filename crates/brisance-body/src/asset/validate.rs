//! The rules that an asset must keep beyond its checksum.
//!
//! Meshes, hulls, bonds and faces must each follow those before them without overlap. That keeps
//! the time of this check, and of every later pass, in proportion to the asset's size.

use brisance_arena::le::F32;

use super::{Asset, Hull, Mesh, take_name};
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
            && (1..format::MAX_FRAGMENTS).contains(&self.fragment_count());
        well_formed(described, "description", 0)?;

        let (mut mesh_end, mut hull_end, mut bond_end, mut face_end) = (0, 0, 0, 0);
        for (fragment, index) in self.fragments.iter().zip(0..) {
            well_formed(has_sound_numbers(fragment), "fragment", index)?;
            mesh_end = self
                .check_mesh(fragment, mesh_end)
                .ok_or(Error::Malformed { part: "the mesh of fragment", index })?;
            hull_end = self
                .check_hull(fragment, hull_end)
                .ok_or(Error::Malformed { part: "the hull of fragment", index })?;

            let bonds = fragment.bonds.of(self.bonds);
            let listed = bonds.is_some() && fragment.bonds.first.get() == bond_end;
            well_formed(listed, "the bond list of fragment", index)?;
            let mut neighbour = index;
            for bond in bonds.unwrap_or_default() {
                let [low, high] = bond.fragments.map(|fragment| fragment.get());
                let ordered = low == index && neighbour < high && high < self.fragment_count();
                let sound = ordered && self.is_sound_bond(bond, fragment, face_end);
                well_formed(sound, "bond", bond_end)?;
                (neighbour, bond_end) = (high, bond_end + 1);
                face_end += bond.faces.count.get();
            }
        }
        well_formed(bond_end == self.bond_count(), "bond", bond_end)?;

        let (mut names, mut index) = (self.names, 0);
        while !names.is_empty() {
            well_formed(take_name(&mut names).is_some(), "material name", index)?;
            index += 1;
        }
        Ok(())
    }

    /// Where the fragment's mesh ends, if it is sound and starts no earlier than `start`.
    fn check_mesh(&self, fragment: &FragmentRecord, start: usize) -> Option<usize> {
        let (mesh, end) = Mesh::read(self.info, fragment, self.meshes)?;
        let vertices = mesh.vertex_count();
        let sound = fragment.mesh_offset.get() as usize >= start
            && mesh.parts_cover_triangles()
            && mesh.triangles().flatten().all(|index| index < vertices)
            && (0..vertices).all(|vertex| mesh.is_sound_vertex(vertex));
        sound.then_some(end)
    }

    /// Where the fragment's hull ends, if it is sound and starts no earlier than `start`.
    fn check_hull(&self, fragment: &FragmentRecord, start: usize) -> Option<usize> {
        let (hull, end) = Hull::read(fragment, self.hulls)?;
        let vertices = hull.vertices().len();
        let sound = fragment.hull_offset.get() as usize >= start
            && (4..=255).contains(&vertices)
            && hull.triangles().len() == 2 * vertices - 4
            && hull.triangles().flatten().all(|index| (index as usize) < vertices)
            && hull.vertices().all(|vertex| in_range(vertex.into()));
        sound.then_some(end)
    }

    fn is_sound_bond(&self, bond: &BondRecord, lower: &FragmentRecord, first_face: u32) -> bool {
        let triangles = lower.triangle_count.get();
        let faces = bond.faces.of(self.faces);
        bond.faces.first.get() == first_face
            && faces.is_some_and(|faces| faces.iter().all(|face| face.get() < triangles))
            && bond.health.get() > 0
            && not_negative(&[bond.area, bond.radius, bond.bulge, bond.reach])
            && in_range(load(bond.centroid))
            && (load(bond.normal).length_squared() - 1.0).abs() < 1e-3
    }
}

fn has_sound_numbers(fragment: &FragmentRecord) -> bool {
    in_range(load(fragment.centre))
        && not_negative(&[fragment.radius, fragment.reach, fragment.volume, fragment.mass])
        && fragment.inertia.iter().all(|moment| moment.get().is_finite())
}

fn not_negative(numbers: &[F32]) -> bool {
    numbers.iter().all(|number| (0.0..=f32::MAX).contains(&number.get()))
}
