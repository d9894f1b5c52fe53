//! Finds the triangles that can be seen.
//!
//! A cut triangle is hidden if the faces of its fragment's bonds with the same group cover it. Most
//! are a face's own triangles. After a shot a face may be shared among several neighbours, and then
//! the areas are added up. In doubt, a triangle is drawn.

use brisance_math::{Area, Polygon, Vec3};

use super::{View, node};
use crate::format::load;
use crate::reach::Triangle;

/// A fragment's bonds beyond this many hide nothing.
const MAX_COVERS: usize = 48;

impl<'a> View<'a> {
    /// Whether nothing has come off, as of the last split, so that
    /// [`Asset::whole_mesh`](crate::Asset::whole_mesh) shows it truly.
    pub fn is_whole(&self) -> bool {
        self.header.released() == 0 && self.groups().count() == 1
    }

    /// The triangles of a fragment's mesh that no fragment of its group lies against, as of the last
    /// split. They change only when its group is reported, or a shot replaces the fragment.
    pub fn visible_triangles(&self, fragment: u32) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let (view, group) = (*self, node::at(self.nodes, fragment).group());
        let is_inner = |&bond: &u32| {
            let ends = view.bond_ends(bond).unwrap_or_default();
            ends.map(|end| node::at(view.nodes, end).group()) == [group; 2]
        };
        let (mut covers, mut count) = ([0; MAX_COVERS], 0);
        for (place, bond) in covers.iter_mut().zip(self.bonds_of(fragment).filter(is_inner)) {
            (*place, count) = (bond, count + 1);
        }
        let mesh = self.fragment(fragment).map(|fragment| fragment.mesh());
        let cuts = mesh.and_then(|mesh| mesh.parts().find(|part| part.material().is_none()));
        let cuts = cuts.map_or(0..0, |part| part.triangles());
        (0..mesh.map_or(0, |mesh| mesh.triangle_count())).filter(move |index| {
            let corners =
                mesh.filter(|_| cuts.contains(index)).and_then(|at| at.triangle_at(*index));
            !corners.is_some_and(|at| view.is_covered(at, covers.get(..count).unwrap_or_default()))
        })
    }

    #[inline(never)]
    fn is_covered(&self, triangle @ [a, b, c]: Triangle, bonds: &[u32]) -> bool {
        let tolerance = self.asset.tolerance();
        let is_level = |bond: &&u32| {
            self.bond_record(**bond, &mut None).is_some_and(|bond| {
                let height = |corner: Vec3| (corner - load(bond.centroid)).dot(load(bond.normal));
                triangle.iter().all(|&corner| height(corner).abs() <= bond.bulge.get() + tolerance)
            })
        };
        let faces = || bonds.iter().filter(is_level).filter_map(|&bond| self.face(bond));
        let is_same = |other: Triangle| other.iter().all(|corner| triangle.contains(corner));
        if faces().any(|face| face.triangles().any(is_same)) {
            return true;
        }
        let own = Area::of([triangle]);
        let Some(normal) = own.normal() else { return false };
        let mut covered = Area::default();
        let is_in_plane = |corner: &Vec3| (*corner - a).dot(normal).abs() <= tolerance;
        let mut add = |part: &mut Polygon| {
            if part.keep_over(triangle, normal) && part.corners().iter().all(is_in_plane) {
                part.triangles().for_each(|triangle| covered.add(triangle));
            }
        };
        faces().for_each(|face| face.each_polygon(&mut add));
        let perimeter = (b - a).length() + (c - b).length() + (a - c).length();
        let bare = own.size() - covered.size();
        bare < 0.5 * own.size() && bare <= 0.25 * tolerance * perimeter
    }
}
