//! Stores the graph's faces as the asset's bonds. It finds none, and adds only what hits need.

use core::borrow::{Borrow, BorrowMut};
use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Slots, sort};
use brisance_body::Mesh;
use brisance_body::format::{BondRecord, store};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::{larger, radius_about};
use crate::Bond;
use crate::graph::Face;

/// A face between two fragments of the asset, and where the lower one's stored mesh has it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::bake) struct BondFace {
    face: Face,
    triangles: [u32; 2],
}

impl BondFace {
    pub fn new(face: Face, triangles: Range<u32>) -> Self {
        Self { face, triangles: [triangles.start, triangles.end] }
    }

    pub(super) fn fragments(&self) -> [u32; 2] {
        self.face.bond.fragments()
    }

    pub(super) fn triangles(&self) -> Range<u32> {
        self.triangles[0]..self.triangles[1]
    }
}

impl Borrow<Face> for BondFace {
    fn borrow(&self) -> &Face {
        &self.face
    }
}

impl BorrowMut<Face> for BondFace {
    fn borrow_mut(&mut self) -> &mut Face {
        &mut self.face
    }
}

/// Those of the faces that are bonds, in the order of their fragments.
#[inline(never)]
pub(super) fn in_order(faces: &mut [BondFace]) -> &[BondFace] {
    let mut kept = 0;
    for index in 0..faces.count() {
        if faces.at(index).face.is_bond() {
            faces.exchange(kept, index);
            kept += 1;
        }
    }
    let faces = faces.get_mut(..kept as usize).unwrap_or_default();
    // They were added one lower fragment at a time, but for the fragments of one cell and for gaps.
    let key = |face: &BondFace| (face.fragments(), face.face.id.rank());
    if !faces.is_sorted_by_key(key) {
        sort::by_key(faces, key);
    }
    faces
}

/// The bond of faces between one pair of fragments, but for its health, reach and span.
/// `mesh` is the lower fragment's.
pub(super) fn record(faces: &[BondFace], mesh: &Mesh<'_>) -> BondRecord {
    let bond = Bond::sum(faces.iter().map(|face| face.face.bond)).unwrap_or(Bond::zeroed());
    let (centroid, normal) = (Vec3::from(bond.centroid()), Vec3::from(bond.normal()));
    let triangles = faces.iter().flat_map(BondFace::triangles);
    let corners = triangles.filter_map(|triangle| mesh.corners(triangle)).flatten().map(Vec3::from);
    let radius = radius_about(store(centroid), corners.clone());
    let heights = corners.map(|corner| (corner - centroid).dot(normal).abs());
    BondRecord {
        fragments: bond.fragments().map(U32::new),
        area: F32::new(bond.area()),
        centroid: store(centroid),
        normal: store(normal),
        radius: F32::new(radius),
        bulge: F32::new(heights.fold(0.0, larger) + radius * 1e-5),
        ..BondRecord::zeroed()
    }
}
