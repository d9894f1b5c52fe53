//! What holds two fragments together.

use core::marker::PhantomData;
use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_math::{Polygon, Vec3};

use super::{Asset, Mesh};
use crate::format::{BondRecord, UNIT_HEALTH, load, polygons_in, take_polygon};

/// The joint between two fragments: all the cut faces that they share, or a place where two parts
/// of the model nearly touch. In an asset, a pair has at most one. An anchor is a bond too.
#[derive(Clone, Copy)]
pub struct Bond<'a> {
    index: u32,
    /// A copy, since a bond that a shot made is gone soon after it breaks.
    record: BondRecord,
    asset: PhantomData<Asset<'a>>,
}

impl Bond<'_> {
    /// The second fragment of an anchor.
    pub const GROUND: u32 = u32::MAX;

    pub(crate) fn new(index: u32, record: &BondRecord) -> Self {
        Self { index, record: *record, asset: PhantomData }
    }

    /// Its place among the body's bonds, of which the asset's come first.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The two fragments. In an asset, the lower index is first.
    pub fn fragments(&self) -> [u32; 2] {
        self.record.ends()
    }

    /// The area of the joint.
    pub fn area(&self) -> f32 {
        self.record.area.get()
    }

    /// The centre of that area.
    pub fn centroid(&self) -> [f32; 3] {
        load(self.record.centroid).into()
    }

    /// The unit normal, from the first fragment to the second.
    pub fn normal(&self) -> [f32; 3] {
        load(self.record.normal).into()
    }

    /// The damage that breaks it when it is whole: its area over the mean area of the asset's
    /// bonds, in steps of 1/65,536.
    pub fn strength(&self) -> f32 {
        self.record.health.get() as f32 / UNIT_HEALTH
    }
}

impl core::fmt::Debug for Bond<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Bond")
            .field("fragments", &self.fragments())
            .field("area", &self.area())
            .field("centroid", &self.centroid())
            .finish_non_exhaustive()
    }
}

/// Where a bond's fragments meet. A bond across a gap has no face, and so no polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Face<'a> {
    /// The start and the end of its entries in a list of triangles, or with no list of the triangles.
    Triangles(Mesh<'a>, [u32; 2], &'a [U32]),
    Polygons(&'a [U32]),
}

impl<'a> Face<'a> {
    /// That of one of the asset's bonds or anchors. `mesh` keeps the lower fragment's between calls.
    #[inline(always)]
    pub fn of(asset: &Asset<'a>, bond: &BondRecord, mesh: &mut Option<Mesh<'a>>) -> Self {
        let Range { start, end } = bond.faces.range();
        if start < BondRecord::IN_POLYGONS && mesh.is_none() {
            *mesh = asset.fragment(bond.ends()[0]).map(|fragment| fragment.mesh());
        }
        match (*mesh, start / BondRecord::IN_MESH) {
            (Some(mesh), 0) => Self::Triangles(mesh, [start, end], asset.faces),
            (Some(mesh), 1) => {
                Self::Triangles(mesh, [start ^ BondRecord::IN_MESH, end ^ BondRecord::IN_MESH], &[])
            }
            _ => Self::Polygons(bond.polygons(asset.polygons).unwrap_or_default()),
        }
    }

    /// Tells `visit` of each convex part.
    #[inline(never)]
    pub fn each_polygon(&self, visit: &mut dyn FnMut(&mut Polygon)) {
        match self {
            Self::Triangles(..) => self.triangles().for_each(|at| visit(&mut Polygon::new(at))),
            Self::Polygons(words) => polygons_in(words).for_each(|corners| {
                visit(&mut Polygon::new(corners.iter().map(|&corner| load(corner))));
            }),
        }
    }

    /// Its triangles, or those that its polygons are fans of.
    #[inline(always)]
    pub fn triangles(self) -> Triangles<'a> {
        Triangles { face: self, fan: &[], hub: Vec3::ZERO }
    }
}

pub(crate) struct Triangles<'a> {
    /// What is left of it.
    face: Face<'a>,
    /// What is left of a polygon's corners, and the first of them.
    fan: &'a [[F32; 3]],
    hub: Vec3,
}

impl Triangles<'_> {
    #[inline(never)]
    fn next_of_fans(&mut self) -> Option<[Vec3; 3]> {
        while let (0 | 1, Face::Polygons(words)) = (self.fan.len(), &mut self.face) {
            self.fan = take_polygon(words)?;
            self.hub = load(*self.fan.split_off_first()?);
        }
        Some([self.hub, load(*self.fan.split_off_first()?), load(*self.fan.first()?)])
    }
}

impl Iterator for Triangles<'_> {
    type Item = [Vec3; 3];

    #[inline(always)]
    fn next(&mut self) -> Option<[Vec3; 3]> {
        match &mut self.face {
            Face::Triangles(mesh, [start, end], list) => {
                let entry = (*start..*end).next()?;
                *start += 1;
                mesh.triangle_at(list.get(entry as usize).map_or(entry, |index| index.get()))
            }
            Face::Polygons(_) => self.next_of_fans(),
        }
    }
}
