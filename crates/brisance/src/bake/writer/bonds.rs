//! Stores the graph's faces as the asset's bonds. It finds none, and adds only what hits need.

use core::borrow::{Borrow, BorrowMut};
use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Slots, sort};
use brisance_body::Mesh;
use brisance_body::format::{BondRecord, Span};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::Fault;
use super::finish::Polygons;
use super::output::Output;
use crate::Bond;
use crate::graph::{Face, FaceId};

/// A face between two fragments of the asset, and where the lower one's stored mesh has it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::bake) struct BondFace {
    face: Face,
    /// The start and the end of its triangles, or of its [words](BondRecord::IN_POLYGONS).
    span: [u32; 2],
}

impl BondFace {
    pub fn new(face: Face, triangles: Range<u32>) -> Self {
        Self { face, span: [triangles.start, triangles.end] }
    }

    /// A face that is the polygons of the bond at `index` in a live body.
    pub fn of_polygons(bond: Bond, index: u32) -> Self {
        let face = Face { id: FaceId { cells: [0; 2], patch: index }, bond };
        Self { face, span: [BondRecord::IN_POLYGONS; 2] }
    }

    /// A face whose polygons are these words of their section.
    pub(super) fn of_words(bond: Bond, words: [u32; 2]) -> Self {
        Self {
            span: words.map(|word| BondRecord::IN_POLYGONS + word),
            ..Self::of_polygons(bond, 0)
        }
    }

    /// Appends its polygons, if it is made of some, to the section that began at `start`.
    pub(super) fn write_polygons(
        &mut self,
        polygons: Polygons<'_>,
        start: usize,
        output: &mut Output<'_>,
    ) -> Result<(), Fault> {
        let place =
            |output: &Output<'_>| BondRecord::IN_POLYGONS + ((output.used() - start) / 4) as u32;
        let (first, mut written) = (place(output), Ok(()));
        if self.span[0] >= BondRecord::IN_POLYGONS {
            polygons(self.face.id.patch, &mut |at| written = written.and(output.push_polygon(at)));
            self.span = [first, place(output)];
        }
        written
    }

    pub(super) fn fragments(&self) -> [u32; 2] {
        self.face.bond.fragments()
    }

    pub(super) fn centroid(&self) -> Vec3 {
        self.face.bond.centroid().into()
    }

    fn key(&self) -> ([u32; 2], u128) {
        (self.fragments(), self.face.id.rank())
    }

    pub(super) fn triangles(&self) -> Range<u32> {
        if self.span[0] < BondRecord::IN_POLYGONS { self.span[0]..self.span[1] } else { 0..0 }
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

/// Moves to the front those of the faces that are bonds, and counts them.
#[inline(never)]
pub(super) fn keep_bonds(faces: &mut [BondFace]) -> usize {
    let mut kept = 0;
    for index in 0..faces.count() {
        if faces.at(index).face.is_bond() {
            faces.exchange(kept, index);
            kept += 1;
        }
    }
    kept as usize
}

/// How many turns of [`order`] they need. They were added one lower fragment at a time, but for the
/// fragments of one cell and for gaps.
#[inline(never)]
pub(super) fn turns_to_order(faces: &[BondFace]) -> u32 {
    if faces.is_sorted_by_key(BondFace::key) { 0 } else { sort::turns(faces.count()) }
}

/// Does these turns of putting the faces in the order of their fragments.
#[inline(never)]
pub(super) fn order(faces: &mut [BondFace], turns: Range<u32>) {
    sort::in_turns(faces, turns, |a, b| a.key() < b.key());
}

/// The way from one fragment to another across a face that they share, among faces in order.
pub(super) fn way(faces: &[BondFace], from: u32, to: u32) -> Option<Vec3> {
    let key = |[low, high]: [u32; 2]| u64::from(low) << 32 | u64::from(high);
    let wanted = key([from.min(to), from.max(to)]);
    let index = faces.binary_search_by_key(&wanted, |face| key(face.fragments())).ok()?;
    let normal = Vec3::from(faces.get(index)?.face.bond.normal());
    Some(if from < to { normal } else { -normal })
}

/// Splits off the faces between the next pair of fragments.
pub(super) fn take_pair<'a>(faces: &mut &'a [BondFace]) -> Option<&'a [BondFace]> {
    let [low, high] = faces.first()?.fragments();
    let is_own = |face: &&BondFace| face.fragments()[0] == low && face.fragments()[1] == high;
    faces.split_off(..faces.iter().take_while(is_own).count())
}

/// Where the face of such a pair is stored. `listed` counts the entries of the faces section.
pub(super) fn span(faces: &[BondFace], listed: &mut u32) -> Span {
    let start = faces.first().map_or(0, |face| face.span[0]);
    let length = faces.iter().map(|face| face.span[1] - face.span[0]).sum();
    let first = if start >= BondRecord::IN_POLYGONS {
        start
    } else if faces.array_windows().all(|[early, late]| early.span[1] == late.span[0]) {
        BondRecord::IN_MESH + start
    } else {
        core::mem::replace(listed, *listed + length)
    };
    Span::new(first, length)
}

/// The bond of such a pair, but for its health and what [`enclose`] gives it.
pub(super) fn record(faces: &[BondFace], listed: &mut u32) -> BondRecord {
    let bond = Bond::sum(faces.iter().map(|face| face.face.bond)).unwrap_or(Bond::zeroed());
    BondRecord {
        fragments: bond.fragments().map(U32::new),
        area: F32::new(bond.area()),
        centroid: bond.centroid().map(F32::new),
        normal: bond.normal().map(F32::new),
        faces: span(faces, listed),
        ..BondRecord::zeroed()
    }
}

/// `mesh` is the lower fragment's, and `polygons` the whole section.
pub(super) fn enclose(
    bond: &mut BondRecord,
    faces: &[BondFace],
    (mesh, polygons): (&Mesh<'_>, &[U32]),
    centres: [Vec3; 2],
) {
    let triangles = faces.iter().flat_map(BondFace::triangles);
    let words = bond.polygons(polygons).unwrap_or_default();
    bond.enclose(&mut triangles.filter_map(|triangle| mesh.corners(triangle)), words, centres);
}
