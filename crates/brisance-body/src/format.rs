//! An asset's bytes as records, for a program that writes one, as `brisance::bake` does.
//!
//! `docs/formats.md` specifies the format under the same names, with each field's offset.
#![expect(missing_docs, reason = "the specification gives the fields, and is not repeated here")]

use brisance_arena::le::{F32, U16, U32};
use brisance_math::{Area, Vec3};
use bytemuck::{Pod, Zeroable};

use crate::asset::Face;
pub use crate::checksum::checksum_on;
pub use crate::inset::{Inset, snap};
pub use crate::packed::{PackedBond, PackedFragment};
use crate::reach::max;

/// The first bytes of every asset.
pub const MAGIC: [u8; 8] = *b"BRSASSET";
/// The version that this release writes.
pub const VERSION: u32 = 2;

/// A body keeps flags in the bits above a fragment's index.
pub const MAX_FRAGMENTS: u32 = 1 << 28;
/// No coordinate is larger, so that products of four lengths fit an `f32`.
pub const MAX_COORDINATE: f32 = 1e9;
/// The stored health of a bond of average area.
pub const UNIT_HEALTH: f32 = 65536.0;
/// The material of cut faces.
pub const INTERIOR: u32 = u32::MAX;
/// The most levels of chunks above the fragments.
pub const MAX_LEVELS: u32 = 4;

/// The name of a section.
pub type Tag = [u8; 4];
pub const INFO: Tag = *b"INFO";
pub const MESHES: Tag = *b"MESH";
pub const HULLS: Tag = *b"HULL";
pub const FACES: Tag = *b"FACE";
pub const BONDS: Tag = *b"BOND";
pub const FRAGMENTS: Tag = *b"FRAG";
pub const PACKED_BONDS: Tag = *b"PBND";
pub const PACKED_FRAGMENTS: Tag = *b"PFRG";
pub const NAMES: Tag = *b"NAME";
pub const ANCHORS: Tag = *b"GRND";
pub const POLYGONS: Tag = *b"POLY";
pub const BONDS_BY_HIGHER: Tag = *b"BACK";
pub const LEVELS: Tag = *b"LEVL";
pub const WHOLE: Tag = *b"WHOL";
pub const CUTTING: Tag = *b"CUTS";
pub const STRENGTH: Tag = *b"LOAD";
/// The sections that a reader can do without.
pub const OPTIONAL: [Tag; 5] = [NAMES, BONDS_BY_HIGHER, WHOLE, CUTTING, STRENGTH];

/// The start of an asset. The table of sections follows it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: U32,
    pub length: U32,
    pub checksum: U32,
    pub section_count: U32,
}

impl Header {
    /// The checksum covers all that follows its own field.
    pub const CHECKED_FROM: usize = core::mem::offset_of!(Self, section_count);
}

/// The checksum of a whole asset.
pub fn checksum(asset: &[u8]) -> u32 {
    checksum_on(0, asset.get(Header::CHECKED_FROM..).unwrap_or_default())
}

/// An entry of the table of sections.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Section {
    pub tag: Tag,
    pub flags: U32,
    pub offset: U32,
    pub length: U32,
}

impl Section {
    /// A reader that does not know the tag must refuse the asset.
    pub const REQUIRED: u32 = 1;
}

/// The `INFO` section: what holds for the whole asset.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Info {
    pub min: [F32; 3],
    pub max: [F32; 3],
    /// A compact position is `origin + code · step`.
    pub origin: [F32; 3],
    pub step: [F32; 3],
    pub density: F32,
    pub layout: U32,
}

impl Info {
    pub const COMPACT: u32 = 1;
    pub const NORMALS: u32 = 2;
    pub const COLOURS: u32 = 4;
    pub const TANGENTS: u32 = 8;
    /// The number of UV sets is in the four bits from here up.
    pub const UV_SHIFT: u32 = 4;
    /// The other bits of the layout are left to later versions, and ignored.
    pub const KNOWN_LAYOUT: u32 = 0xff;
    pub const MAX_UV_SETS: u32 = 8;

    /// As [`Asset::tolerance`](crate::Asset::tolerance).
    pub fn tolerance(&self) -> f32 {
        let (low, high) = (load(self.min), load(self.max));
        let share = if self.layout.get() & Self::COMPACT != 0 { 2e-5 } else { 4e-6 };
        (high - low).max_abs() * share + max(low.max_abs(), high.max_abs()) * 3e-7
    }
}

/// The `CUTS` section: how the fragments that shots make are to match the asset's own.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cutting {
    pub repeats_per_unit: F32,
    pub uv_offset: [F32; 2],
    pub hull_vertices: U32,
}

impl Cutting {
    /// For an asset without the section.
    pub const DEFAULT: Self = Self {
        repeats_per_unit: F32::new(1.0),
        uv_offset: [F32::new(0.0); 2],
        hull_vertices: U32::new(32),
    };
}

/// An entry of the `FRAG` section. `WHOL` is one too, of which only the mesh counts.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FragmentRecord {
    pub centre: [F32; 3],
    /// About the centre, it holds the mesh.
    pub radius: F32,
    /// About the centre, it holds the mesh, and the centroids and links of the bonds listed here.
    pub reach: F32,
    pub volume: F32,
    pub mass: F32,
    /// The tensor's xx, yy, zz, xy, yz and zx.
    pub inertia: [F32; 6],
    pub cell: U32,
    pub flags: U32,
    /// The bonds of which this is the lower fragment.
    pub bonds: Span,
    pub mesh_offset: U32,
    pub vertex_count: U32,
    pub triangle_count: U32,
    pub part_count: U32,
    pub hull_offset: U32,
    pub hull_vertex_count: U16,
    pub hull_triangle_count: U16,
}

impl FragmentRecord {
    pub const ANCHORED: u32 = 1;
    /// The hull could not be parted from another.
    pub const HULL_OVERLAPS: u32 = 2;
    /// The hull is stored as a choice among the vertices of the mesh.
    pub const HULL_IS_PICKED: u32 = 4;
    /// The eight bits from here up count the hulls of its parts, which follow its own.
    pub const HULLS_SHIFT: u32 = 4;
    /// Shots do not cut it.
    pub const UNBREAKABLE: u32 = 1 << 15;
    /// The bits from here up are one more than the material of its cut faces, or zero.
    pub const CUT_MATERIAL_SHIFT: u32 = 16;

    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags.get() & flag != 0
    }

    #[inline(always)]
    pub(crate) fn head(&self) -> &FragmentHead {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        struct Halves(FragmentHead, [U32; 10]);
        &bytemuck::cast_ref::<_, Halves>(self).0
    }
}

/// How both a [`FragmentRecord`] and a [`PackedFragment`] begin.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FragmentHead {
    pub centre: [F32; 3],
    pub radius: F32,
    pub reach: F32,
    pub volume: F32,
    pub mass: F32,
    pub inertia: [F32; 6],
}

/// What comes before the hull of a fragment's part.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct HullHead {
    pub vertex_count: U16,
    /// Only [`FragmentRecord::HULL_OVERLAPS`].
    pub flags: U16,
}

/// An entry of the `BOND` section, or of `GRND`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BondRecord {
    pub fragments: [U32; 2],
    pub health: U32,
    pub area: F32,
    pub centroid: [F32; 3],
    pub normal: [F32; 3],
    /// About the centroid, it holds the face.
    pub radius: F32,
    /// How far the face strays from the plane of the centroid and the normal.
    pub bulge: F32,
    /// About the centroid, it holds the face and both fragments' centres.
    pub reach: F32,
    /// Entries of the faces section, which are triangles of the lower fragment's mesh, or such
    /// [triangles themselves](BondRecord::IN_MESH), or [words of polygons](BondRecord::IN_POLYGONS).
    pub faces: Span,
}

impl BondRecord {
    /// Set in `faces.first` if the face is not whole triangles of a mesh. The span is then of words:
    /// for each convex polygon, the number of its corners and three `f32` for each.
    pub const IN_POLYGONS: u32 = 1 << 31;

    /// Set in `faces.first` if the face is consecutive triangles of the lower fragment's mesh.
    pub const IN_MESH: u32 = 1 << 30;

    /// The words of its face among `polygons`, if it is stored so.
    #[inline]
    pub fn polygons<'a>(&self, polygons: &'a [U32]) -> Option<&'a [U32]> {
        let first = self.faces.first.get().checked_sub(Self::IN_POLYGONS)?;
        Span { first: U32::new(first), ..self.faces }.of(polygons)
    }

    #[inline(always)]
    pub(crate) fn ends(&self) -> [u32; 2] {
        let [first, second] = self.fragments;
        [first.get(), second.get()]
    }

    /// The stored health of a whole bond of this area, where `unit_area` has a strength of one.
    pub fn health_of(area: f32, unit_area: f32) -> U32 {
        U32::new(((area / unit_area * UNIT_HEALTH + 0.5) as u32).max(1))
    }

    /// Sets `radius`, `bulge` and `reach`, between fragments with these centres. Its face is these
    /// triangles and the polygons that `words` hold.
    pub fn enclose(
        &mut self,
        triangles: &mut dyn Iterator<Item = [[f32; 3]; 3]>,
        words: &[U32],
        [first, second]: [Vec3; 2],
    ) {
        let (centroid, normal) = (load(self.centroid), load(self.normal));
        let (mut squared, mut bulge) = (0.0, 0.0);
        let mut include = |corner: Vec3| {
            squared = max(squared, (corner - centroid).length_squared());
            bulge = max(bulge, (corner - centroid).dot(normal).abs());
        };
        triangles.for_each(|corners| corners.iter().for_each(|&corner| include(corner.into())));
        polygons_in(words).for_each(|corners| corners.iter().for_each(|&at| include(load(at))));
        let radius = radius_of(squared);
        let link = max((first - centroid).length_squared(), (second - centroid).length_squared());
        self.radius = F32::new(radius);
        self.bulge = F32::new(bulge + radius * 1e-5);
        self.reach = F32::new(if link > squared { radius_of(link) } else { radius });
    }
}

/// The mean area of bonds in either form, which has a strength of one. `None` if they have none.
#[inline(never)]
pub fn mean_area(whole: &[BondRecord], packed: &[PackedBond]) -> Option<f32> {
    let total: f32 = whole.iter().map(|bond| bond.area.get()).sum();
    let total = total + packed.iter().map(PackedBond::area).sum::<f32>();
    (total != 0.0).then(|| total / (whole.len() + packed.len()) as f32)
}

/// The stored words of one polygon of a face.
pub fn polygon_words(corners: &[Vec3]) -> impl Iterator<Item = u32> {
    let numbers = corners.iter().flat_map(|corner| corner.to_array());
    [corners.len() as u32].into_iter().chain(numbers.map(f32::to_bits))
}

/// The corners of each polygon that `words` hold whole.
pub fn polygons_in(mut words: &[U32]) -> impl Iterator<Item = &[[F32; 3]]> + Clone {
    core::iter::from_fn(move || take_polygon(&mut words))
}

pub(crate) fn take_polygon<'a>(words: &mut &'a [U32]) -> Option<&'a [[F32; 3]]> {
    let count = words.split_off_first()?.get() as usize;
    bytemuck::try_cast_slice(words.split_off(..count.checked_mul(3)?)?).ok()
}

/// The area of the polygons that `words` hold.
pub fn area_of(words: &[U32]) -> Area {
    Area::of(Face::Polygons(words).triangles())
}

/// The radius of a sphere about `centre` that holds the points, with room for its own rounding.
pub fn radius_about(centre: Vec3, points: impl Iterator<Item = Vec3>) -> f32 {
    radius_of(points.map(|point| (point - centre).length_squared()).fold(0.0, max))
}

fn radius_of(squared: f32) -> f32 {
    libm::sqrtf(squared) * 1.00001
}

/// Consecutive items of a section.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub first: U32,
    pub count: U32,
}

impl Span {
    /// `count` items from `first` on.
    pub fn new(first: u32, count: u32) -> Self {
        Self { first: U32::new(first), count: U32::new(count) }
    }

    /// Their indices.
    #[inline(always)]
    pub fn range(self) -> core::ops::Range<u32> {
        self.first.get()..self.first.get().wrapping_add(self.count.get())
    }

    #[inline]
    pub(crate) fn of<T>(self, items: &[T]) -> Option<&[T]> {
        items.get(self.first.get() as usize..)?.get(..self.count.get() as usize)
    }
}

/// Consecutive triangles of a mesh that have one material.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PartRecord {
    pub material: U32,
    pub triangle_count: U32,
}

/// A compact UV is `min + code · step`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct UvRange {
    pub min: [F32; 2],
    pub step: [F32; 2],
}

/// The bytes of one index in a mesh of this many vertices. 65,535 is left out, as some graphics
/// APIs restart the primitive there.
pub const fn index_size(vertex_count: u32) -> usize {
    if vertex_count <= 0xffff { 2 } else { 4 }
}

/// A stored vector.
#[inline(always)]
pub fn load([x, y, z]: [F32; 3]) -> Vec3 {
    Vec3::new(x.get(), y.get(), z.get())
}

/// The stored form of a vector.
pub fn store(vector: Vec3) -> [F32; 3] {
    vector.to_array().map(F32::new)
}

/// Whether every coordinate is a number within [`MAX_COORDINATE`].
pub fn in_range(point: Vec3) -> bool {
    point.to_array().iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE)
}
