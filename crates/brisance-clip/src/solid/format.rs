//! The bytes of a solid. `docs/formats.md` describes them.

use brisance_arena::le::{self, F32, I16, I32, U32};
use brisance_arena::spatial::Node;
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::tree::LEAF;
use crate::Attributes;

pub const MAGIC: [u8; 8] = *b"BRISOLID";
pub const VERSION: u32 = 1;
/// The checksum covers every byte from here on.
const CHECKED_FROM: usize = 16;

/// Set on the corner that first names a vertex.
pub const FIRST_USE: u32 = 1 << 31;
/// How far a vertex may be inset along an axis, in steps.
pub const MAX_INSET: i32 = 4;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: U32,
    pub checksum: U32,
    pub origin: [F32; 3],
    pub exponent: I32,
    pub triangles: U32,
    pub vertices: U32,
    pub attributes: U32,
    pub attribute_vertices: U32,
}

/// An inset grid point, with the inset in the low four bits of each coordinate.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vertex([I32; 3]);

impl Vertex {
    pub fn new([x, y, z]: Point, inset: Point) -> Self {
        let pack = |value: i32, inset: i32| I32::new((value + inset) << 4 | inset & 15);
        Self([pack(x, inset[0]), pack(y, inset[1]), pack(z, inset[2])])
    }

    #[inline(always)]
    pub fn point(self) -> Point {
        [self.0[0].get() >> 4, self.0[1].get() >> 4, self.0[2].get() >> 4]
    }

    #[inline(always)]
    pub fn inset(self) -> Point {
        self.0.map(|packed| packed.get() << 28 >> 28)
    }
}

/// The lowest and highest corner of a box, rounded outwards to multiples of 512 steps.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CoarseBox([[I16; 3]; 2]);

impl CoarseBox {
    const SHIFT: u32 = 9;

    #[inline]
    pub fn around([low, high]: [Point; 2]) -> Self {
        let up = |value: i32| value + (1 << Self::SHIFT) - 1;
        Self(
            [low, high.map(up)]
                .map(|corner| corner.map(|value| I16::new((value >> Self::SHIFT) as i16))),
        )
    }

    #[inline(always)]
    pub fn get(self) -> [Point; 2] {
        let widen = |value: I16| i32::from(value.get()) << Self::SHIFT;
        let corner = |[x, y, z]: [I16; 3]| [widen(x), widen(y), widen(z)];
        [corner(self.0[0]), corner(self.0[1])]
    }
}

/// How many items each section has.
#[derive(Clone, Copy)]
pub struct Counts {
    pub triangles: usize,
    pub vertices: usize,
    pub attributes: Attributes,
    pub attribute_vertices: usize,
}

impl Counts {
    fn boxes(&self) -> usize {
        Node::count(self.triangles.div_ceil(LEAF as usize))
    }

    fn materials(&self) -> usize {
        if self.attributes.has_materials() { self.triangles } else { 0 }
    }

    fn attribute_corners(&self) -> usize {
        if self.attributes.floats() > 0 { self.triangles } else { 0 }
    }

    fn values(&self) -> usize {
        self.attribute_vertices.saturating_mul(self.attributes.floats())
    }

    /// The length of the whole solid, or `usize::MAX` if that is more.
    pub fn bytes(&self) -> usize {
        let triples =
            [self.triangles, self.triangles, self.boxes(), self.attribute_corners(), self.vertices];
        let words = [self.triangles, self.materials(), self.values()];
        let sum =
            |counts: &[usize]| counts.iter().fold(0usize, |sum, &count| sum.saturating_add(count));
        sum(&[size_of::<Header>(), sum(&triples).saturating_mul(12), sum(&words).saturating_mul(4)])
    }
}

/// Declares the sections once, in their stored order, for reading and for writing.
macro_rules! sections {
    ($counts:ident; $($(#[$doc:meta])* $name:ident: $type:ty = $count:expr,)*) => {
        #[derive(Clone, Copy)]
        pub struct Sections<'a> {
            $($(#[$doc])* pub $name: &'a [$type],)*
        }

        pub struct SectionsMut<'a> {
            $(pub $name: &'a mut [$type],)*
        }

        impl<'a> Sections<'a> {
            pub fn new(mut bytes: &'a [u8], $counts: &Counts) -> Option<Self> {
                le::take::<Header>(&mut bytes, 1)?;
                Some(Self { $($name: le::take(&mut bytes, $count)?,)* })
            }
        }

        impl<'a> SectionsMut<'a> {
            pub fn new(mut bytes: &'a mut [u8], $counts: &Counts) -> Option<Self> {
                le::take_mut::<Header>(&mut bytes, 1)?;
                Some(Self { $($name: le::take_mut(&mut bytes, $count)?,)* })
            }
        }
    };
}

sections! { counts;
    /// Each triangle's vertices, which are numbered in the order of their [`FIRST_USE`].
    corners: [U32; 3] = counts.triangles,
    /// For the edge that leaves each corner, its partner, as `4 * triangle + corner`.
    opposites: [U32; 3] = counts.triangles,
    boxes: CoarseBox = counts.boxes(),
    /// Each triangle's index in the mesh that was prepared.
    origins: U32 = counts.triangles,
    materials: U32 = counts.materials(),
    attribute_corners: [U32; 3] = counts.attribute_corners(),
    values: F32 = counts.values(),
    // Last, because preparing learns their number last.
    vertices: Vertex = counts.vertices,
}

/// CRC-32 of all that follows the checksum.
pub fn checksum(bytes: &[u8]) -> u32 {
    // The larger table is ten times as fast, and takes 16 KiB.
    const LANES: usize = if cfg!(target_pointer_width = "64") { 16 } else { 1 };
    static CRC: crc::Crc<u32, crc::Table<LANES>> =
        crc::Crc::<u32, crc::Table<LANES>>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes.get(CHECKED_FROM..).unwrap_or_default())
}
