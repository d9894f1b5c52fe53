//! The block of a fragment that a shot made.
//!
//! It holds the record, the index of the baked fragment that it is part of, each triangle's origin,
//! a mesh of bare positions and, unless that is convex, a hull.

use brisance_arena::le::{self, F32, U16, U32};
use brisance_arena::words_of;
use brisance_math::Vec3;
use bytemuck::Pod;

use crate::asset::validate::{check_hull, check_mesh, has_sound_numbers};
use crate::format::{FragmentRecord, INTERIOR, Info, PartRecord, index_size};
use crate::{Asset, Mesh};

/// The layout of such a mesh. Its address tells a reader that the mesh is one.
pub(crate) static BARE: Info = Info {
    min: [F32::new(0.0); 3],
    max: [F32::new(0.0); 3],
    origin: [F32::new(0.0); 3],
    step: [F32::new(0.0); 3],
    density: F32::new(0.0),
    layout: U32::new(0),
};

/// Nearly all such meshes are small, and the pool is scarce.
pub(crate) const fn pooled_index_size(vertex_count: u32) -> usize {
    if vertex_count <= 0xff { 1 } else { index_size(vertex_count) }
}

const HEAD: usize = words_of::<FragmentRecord>() + 1;

/// What a triangle is part of, in one word: a triangle of the baked fragment, or a shot's cut.
///
/// A cut is named by its normal, which is all that its vertices need. That is kept as the face of a
/// cube that it points through, and 14 bits for each of the two ways across that face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Origin(pub(crate) u32);

impl Origin {
    const CUT: u32 = 1 << 31;
    /// There are three axes, in two bits.
    const CUTS: core::ops::Range<u32> = Self::CUT..Self::CUT | 3 << 29;
    const MIDDLE: f32 = 8191.0;

    /// That of a cut with this unit normal.
    pub fn of_cut(normal: Vec3) -> Self {
        let Vec3 { x, y, z } = normal / normal.max_abs();
        let (axis, [main, u, v]) = match () {
            () if x.abs() == 1.0 => (0, [x, y, z]),
            () if y.abs() == 1.0 => (1, [y, z, x]),
            () => (2, [z, x, y]),
        };
        let code = |across: f32| (across * Self::MIDDLE + Self::MIDDLE + 0.5) as u32;
        Self(Self::CUT | axis << 29 | u32::from(main < 0.0) << 28 | code(u) << 14 | code(v))
    }

    /// The triangle of the baked fragment, unless it is a shot's cut.
    pub fn triangle(self) -> Option<u32> {
        (self.0 < Self::CUT).then_some(self.0)
    }

    /// The unit normal of a shot's cut, if it is one.
    pub fn cut_normal(self) -> Option<Vec3> {
        let bits = self.0.checked_sub(Self::CUT)?;
        let across = |code: u32| (code & 0x3fff) as f32 - Self::MIDDLE;
        let (u, v) = (across(bits >> 14), across(bits));
        let main = if bits >> 28 & 1 == 0 { Self::MIDDLE } else { -Self::MIDDLE };
        let direction = match bits >> 29 {
            0 => [main, u, v],
            1 => [v, main, u],
            _ => [u, v, main],
        };
        Vec3::from(direction).normalized()
    }
}

/// A fragment to store.
#[derive(Clone, Copy, Debug)]
pub struct NewFragment<'a> {
    /// Its centre, radius, volume, mass, inertia and flags. The rest is filled in.
    pub record: FragmentRecord,
    /// Its vertices.
    pub positions: &'a [[f32; 3]],
    /// Each triangle's vertices, and then its [`Origin`]. Those of the baked fragment are first,
    /// in its order, which is that of their materials too.
    pub triangles: &'a [[u32; 4]],
    /// Its hull's vertices. There are none if its mesh is convex and can serve.
    pub hull_vertices: &'a [[f32; 3]],
    /// Its hull's faces: three indices each, from the lowest byte up.
    pub hull_triangles: &'a [u32],
}

impl NewFragment<'_> {
    /// The runs of one material, given the mesh of the baked fragment.
    fn parts(&self, baked: Mesh<'_>) -> impl Iterator<Item = PartRecord> {
        let ends = baked.parts().filter_map(|part| Some((part.material()?, part.triangles().end)));
        let mut rest = self.triangles;
        ends.chain([(INTERIOR, u32::MAX)]).filter_map(move |(material, end)| {
            let count = rest.partition_point(|&[.., origin]| origin < end);
            rest = rest.get(count..)?;
            let triangle_count = U32::new(count as u32);
            (count > 0).then_some(PartRecord { material: U32::new(material), triangle_count })
        })
    }

    /// Its whole record, and the words of its block.
    pub(super) fn lay_out(&self, baked: Mesh<'_>) -> (FragmentRecord, usize) {
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        let parts = self.parts(baked).count();
        let mesh = 8 * parts + 12 * vertices + 3 * pooled_index_size(vertices as u32) * triangles;
        let hull = 12 * self.hull_vertices.len() + 3 * self.hull_triangles.len();
        let record = FragmentRecord {
            reach: self.record.radius,
            mesh_offset: U32::new(0),
            vertex_count: U32::new(vertices as u32),
            triangle_count: U32::new(triangles as u32),
            part_count: U32::new(parts as u32),
            hull_offset: U32::new(mesh as u32),
            hull_vertex_count: U16::new(self.hull_vertices.len() as u16),
            hull_triangle_count: U16::new(self.hull_triangles.len() as u16),
            ..self.record
        };
        (record, HEAD + triangles + (mesh + hull).div_ceil(4))
    }

    pub(super) fn write(&self, record: FragmentRecord, baked: (u32, Mesh<'_>), block: &mut [U32]) {
        fn put<T: Pod>(bytes: &mut &mut [u8], item: T) {
            le::take_mut(bytes, 1).unwrap_or_default().fill(item);
        }
        block.last_mut().into_iter().for_each(|padding| *padding = U32::new(0));
        let bytes = &mut bytemuck::try_cast_slice_mut(block).unwrap_or_default();
        put(bytes, record);
        put(bytes, U32::new(baked.0));
        self.triangles.iter().for_each(|&[.., origin]| put(bytes, U32::new(origin)));
        self.parts(baked.1).for_each(|part| put(bytes, part));
        self.positions.iter().for_each(|position| put(bytes, position.map(F32::new)));
        for &[a, b, c, _] in self.triangles {
            match pooled_index_size(record.vertex_count.get()) {
                1 => put(bytes, [a, b, c].map(|index| index as u8)),
                2 => put(bytes, [a, b, c].map(|index| U16::new(index as u16))),
                _ => put(bytes, [a, b, c].map(U32::new)),
            }
        }
        self.hull_vertices.iter().for_each(|vertex| put(bytes, vertex.map(F32::new)));
        for [a, b, c, _] in self.hull_triangles.iter().map(|word| word.to_le_bytes()) {
            put(bytes, [a, b, c]);
        }
    }
}

/// A stored block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard<'a> {
    record: &'a FragmentRecord,
    /// From the baked fragment's index on.
    rest: &'a [U32],
}

impl<'a> Shard<'a> {
    #[inline]
    pub fn of(block: &'a [U32]) -> Option<Self> {
        let (record, rest) = block.split_first_chunk::<{ HEAD - 1 }>()?;
        Some(Self { record: bytemuck::try_cast_ref(record).ok()?, rest })
    }

    #[inline]
    pub fn record(self) -> &'a FragmentRecord {
        self.record
    }

    pub fn baked(self) -> u32 {
        self.rest.first().map_or(u32::MAX, |index| index.get())
    }

    pub fn origins(self) -> &'a [U32] {
        self.origins_and_rest().unwrap_or_default().0
    }

    /// What the record's offsets count from.
    pub fn bytes(self) -> &'a [u8] {
        bytemuck::try_cast_slice(self.origins_and_rest().unwrap_or_default().1).unwrap_or_default()
    }

    fn origins_and_rest(self) -> Option<(&'a [U32], &'a [U32])> {
        self.rest.get(1..)?.split_at_checked(self.record.triangle_count.get() as usize)
    }

    /// Whether it keeps the rules that the asset's own fragments do.
    pub fn is_sound(self, asset: &Asset<'_>) -> bool {
        let Some(baked) = asset.fragment(self.baked()) else { return false };
        let baked_triangles = baked.baked_triangles();
        let exists =
            |origin: &U32| origin.get() < baked_triangles || Origin::CUTS.contains(&origin.get());
        let has_hull = match self.record.hull_vertex_count.get() {
            0 => (4..=255).contains(&self.record.vertex_count.get()),
            _ => check_hull((&BARE, self.record), [self.bytes(); 2], 0).is_some(),
        };
        has_sound_numbers(self.record)
            && self.origins_and_rest().is_some_and(|(origins, _)| origins.iter().all(exists))
            && check_mesh(&BARE, self.record, self.bytes(), 0).is_some()
            && has_hull
    }
}
