//! The shorter records of a compact asset. They are unpacked one at a time, as they are read.

use brisance_arena::le::{F32, U16, U32};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use crate::format::{BondRecord, FragmentHead, FragmentRecord, Info, Span, load, store};
use crate::pool::Origin;

/// An entry of the `PFRG` section. It loses nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PackedFragment {
    pub(crate) head: FragmentHead,
    pub(crate) flags: U32,
    cell: U16,
    first_bond: U16,
    mesh_word: U16,
    vertex_count: U16,
    triangle_count: U16,
    hull_offset: U16,
    bond_count: u8,
    part_count: u8,
    hull_vertex_count: u8,
}

impl PackedFragment {
    /// `None` if a number is too large.
    pub fn of(record: &FragmentRecord) -> Option<Self> {
        let short = |number: U32| U16::new(number.get() as u16);
        let packed = Self {
            head: *record.head(),
            flags: record.flags,
            cell: short(record.cell),
            first_bond: short(record.bonds.first),
            mesh_word: U16::new((record.mesh_offset.get() / 4) as u16),
            vertex_count: short(record.vertex_count),
            triangle_count: short(record.triangle_count),
            hull_offset: short(record.hull_offset),
            bond_count: record.bonds.count.get() as u8,
            part_count: record.part_count.get() as u8,
            hull_vertex_count: record.hull_vertex_count.get() as u8,
        };
        (bytemuck::bytes_of(&packed.unpack()) == bytemuck::bytes_of(record)).then_some(packed)
    }

    #[inline(always)]
    pub(crate) fn bonds(&self) -> Span {
        Span::new(self.first_bond.get().into(), self.bond_count.into())
    }

    #[inline(never)]
    pub(crate) fn unpack(&self) -> FragmentRecord {
        let FragmentHead { centre, radius, reach, volume, mass, inertia } = self.head;
        let long = |number: U16| U32::new(number.get().into());
        let hull_vertices = u16::from(self.hull_vertex_count);
        FragmentRecord {
            centre,
            radius,
            reach,
            volume,
            mass,
            inertia,
            cell: long(self.cell),
            flags: self.flags,
            bonds: self.bonds(),
            mesh_offset: U32::new(4 * u32::from(self.mesh_word.get())),
            vertex_count: long(self.vertex_count),
            triangle_count: long(self.triangle_count),
            part_count: U32::new(self.part_count.into()),
            hull_offset: long(self.hull_offset),
            hull_vertex_count: U16::new(hull_vertices),
            hull_triangle_count: U16::new((2 * hull_vertices).saturating_sub(4)),
        }
    }
}

/// An entry of the `PBND` section.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PackedBond {
    /// The lower first.
    pub fragments: [U16; 2],
    /// The entry of `BACK` that has its index.
    pub by_higher: U16,
    /// On the grid of compact positions.
    centroid: [U16; 3],
    /// An [`Origin`].
    normal: U32,
    /// The high bytes of an `f32`.
    area: [u8; 3],
    radius: Length,
    bulge: Length,
    reach: Length,
    face_count: u8,
    /// The two high bits are those of a [`BondRecord`]'s.
    first_face: U16,
}

impl PackedBond {
    const FACE_BITS: u32 = 14;

    /// Whether one can hold such a face, and a centroid there. Indices must be below 65,536.
    pub fn can_hold(faces: Span, centroid: Vec3, info: &Info) -> bool {
        let is_short = faces.first.get() % BondRecord::IN_MESH < 1 << Self::FACE_BITS;
        let moved = Self::on_grid(Self::codes(centroid, info), info) - centroid;
        is_short && faces.count.get() <= 0xff && moved.max_abs() <= info.tolerance()
    }

    /// Rounds the centroid and the normal as packing will, so that the face can be enclosed first.
    pub fn round(bond: &mut BondRecord, info: &Info) {
        let BondRecord { centroid, normal, .. } = Self::of(bond, info).unpack(info, 1.0);
        (bond.centroid, bond.normal) = (centroid, normal);
    }

    /// Its radii are rounded up. Its health will follow from its area.
    #[inline(never)]
    pub fn of(bond: &BondRecord, info: &Info) -> Self {
        let [_, area @ ..] = bond.area.get().to_bits().wrapping_add(0x80).to_le_bytes();
        let [first, second] = bond.ends();
        let start = bond.faces.first.get();
        Self {
            fragments: [U16::new(first as u16), U16::new(second as u16)],
            by_higher: U16::new(0),
            centroid: Self::codes(load(bond.centroid), info),
            normal: U32::new(Origin::of_cut(load(bond.normal)).0),
            area,
            radius: Length::at_least(bond.radius, info),
            bulge: Length::at_least(bond.bulge, info),
            reach: Length::at_least(bond.reach, info),
            face_count: bond.faces.count.get() as u8,
            first_face: U16::new(((start / BondRecord::IN_MESH) << Self::FACE_BITS | start) as u16),
        }
    }

    /// `unit_area` has a strength of one.
    #[inline(never)]
    pub(crate) fn unpack(&self, info: &Info, unit_area: f32) -> BondRecord {
        let (centroid, reach) = self.ball(info);
        let start = u32::from(self.first_face.get());
        let first =
            (start >> Self::FACE_BITS) * BondRecord::IN_MESH + start % (1 << Self::FACE_BITS);
        let [lower, higher] = self.ends();
        BondRecord {
            fragments: [U32::new(lower), U32::new(higher)],
            health: BondRecord::health_of(self.area(), unit_area),
            area: F32::new(self.area()),
            centroid: store(centroid),
            normal: store(Origin(self.normal.get()).cut_normal().unwrap_or_default()),
            radius: F32::new(self.radius.get(info)),
            bulge: F32::new(self.bulge.get(info)),
            reach: F32::new(reach),
            faces: Span::new(first, self.face_count.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn ends(&self) -> [u32; 2] {
        [self.fragments[0].get().into(), self.fragments[1].get().into()]
    }

    pub(crate) fn area(&self) -> f32 {
        let [a, b, c] = self.area;
        f32::from_le_bytes([0, a, b, c])
    }

    /// Its centroid and its reach.
    #[inline(never)]
    pub(crate) fn ball(&self, info: &Info) -> (Vec3, f32) {
        (Self::on_grid(self.centroid, info), self.reach.get(info))
    }

    fn codes(point: Vec3, info: &Info) -> [U16; 3] {
        let (offset, step) = (point - load(info.origin), load(info.step));
        let code = |offset: f32, step: f32| U16::new((offset / step + 0.5) as u16);
        [code(offset.x, step.x), code(offset.y, step.y), code(offset.z, step.z)]
    }

    fn on_grid([x, y, z]: [U16; 3], info: &Info) -> Vec3 {
        let step = load(info.step);
        let along = |code: U16, step: f32| f32::from(code.get()) * step;
        load(info.origin) + Vec3::new(along(x, step.x), along(y, step.y), along(z, step.z))
    }
}

/// A float with three bits of fraction, in the longest steps of the grid of compact positions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
struct Length(u8);

impl Length {
    const SHIFT: u32 = 20;
    /// Zero stands for 2^−13, so that the most is over four times across the grid.
    const LEAST: u32 = (127 - 13) << 3;

    fn at_least(length: F32, info: &Info) -> Self {
        let steps = length.get() / load(info.step).max_abs();
        Self(((steps.to_bits() >> Self::SHIFT) + 1).saturating_sub(Self::LEAST).min(0xff) as u8)
    }

    fn get(self, info: &Info) -> f32 {
        f32::from_bits((Self::LEAST + u32::from(self.0)) << Self::SHIFT) * load(info.step).max_abs()
    }
}
