//! The bytes of a solid. `docs/formats.md` describes them.

use brisance_arena::le::{self, F32, I16, I32, U32};
use brisance_math::Grid;
use brisance_math::exact::Point;
use brisance_math::kd::Node;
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

impl Header {
    #[inline]
    pub fn of(mut bytes: &[u8]) -> Option<&Self> {
        le::take(&mut bytes, 1)?.first()
    }
}

/// An inset grid point, and the inset that it includes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    point: [I32; 3],
    inset: [i8; 3],
    zero: u8,
}

impl Vertex {
    pub fn new([x, y, z]: Point, inset: Point) -> Self {
        let point = [x + inset[0], y + inset[1], z + inset[2]].map(I32::new);
        Self { point, inset: inset.map(|steps| steps as i8), zero: 0 }
    }

    #[inline(always)]
    pub fn point(&self) -> Point {
        [self.point[0].get(), self.point[1].get(), self.point[2].get()]
    }

    #[inline(always)]
    pub fn inset(&self) -> Point {
        self.inset.map(i32::from)
    }

    pub fn is_in_range(&self) -> bool {
        let within = |value: i32, limit: i32| value.unsigned_abs() <= limit.unsigned_abs();
        let mut axes = self.point.iter().zip(self.inset);
        self.zero == 0
            && axes.all(|(value, inset)| {
                within(value.get(), Grid::REACH + MAX_INSET) && within(inset.into(), MAX_INSET)
            })
    }
}

/// The lowest and highest corner of a box, rounded outwards to multiples of 512 steps.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CoarseBox([[I16; 3]; 2]);

impl CoarseBox {
    pub const SHIFT: u32 = 9;

    #[inline(never)]
    pub fn around([low, high]: [Point; 2]) -> Self {
        let down = |value: i32| I16::new((value >> Self::SHIFT) as i16);
        let up = |value: i32| down(value + (1 << Self::SHIFT) - 1);
        Self([[down(low[0]), down(low[1]), down(low[2])], [up(high[0]), up(high[1]), up(high[2])]])
    }

    /// Its corners in its own units.
    #[inline(always)]
    pub fn coarse(&self) -> [Point; 2] {
        self.0.map(|corner| corner.map(|value| value.get().into()))
    }

    /// Whether it overlaps a box in its own units. Most that a ray along x misses fail at once.
    #[inline(always)]
    pub fn meets(&self, [low, high]: &[Point; 2]) -> bool {
        let [own_low, own_high] = &self.0;
        let meet = |own_low: &I16, own_high: &I16, low: i32, high: i32| {
            i32::from(own_low.get()) <= high && low <= i32::from(own_high.get())
        };
        meet(&own_low[1], &own_high[1], low[1], high[1])
            && meet(&own_low[2], &own_high[2], low[2], high[2])
            && meet(&own_low[0], &own_high[0], low[0], high[0])
    }

    pub fn get(&self) -> [Point; 2] {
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

/// Declares the sections once, in their stored order, for measuring, reading and writing.
macro_rules! sections {
    ($counts:ident; $($(#[$doc:meta])* $name:ident: $type:ty = $count:expr,)*) => {
        #[derive(Clone, Copy)]
        pub struct Sections<'a> {
            $($(#[$doc])* pub $name: &'a [$type],)*
        }

        pub struct SectionsMut<'a> {
            $(pub $name: &'a mut [$type],)*
        }

        impl Counts {
            /// The length of the whole solid, or `usize::MAX` if that is more.
            pub fn bytes(&self) -> usize {
                let $counts = self;
                size_of::<Header>()$(.saturating_add(size_of::<$type>().saturating_mul($count)))*
            }
        }

        impl<'a> Sections<'a> {
            /// The sections, and the bytes up to their end, unless the bytes are too few.
            pub fn new(bytes: &'a [u8], $counts: &Counts) -> Option<(Self, &'a [u8])> {
                let mut rest = bytes;
                le::take::<Header>(&mut rest, 1)?;
                let sections = Self { $($name: le::take(&mut rest, $count)?,)* };
                Some((sections, bytes.get(..bytes.len() - rest.len())?))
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
    boxes: CoarseBox = Node::count(counts.triangles.div_ceil(LEAF as usize)),
    /// Each triangle's index in the mesh that was prepared.
    origins: U32 = counts.triangles,
    materials: U32 = if counts.attributes.has_materials() { counts.triangles } else { 0 },
    attribute_corners: [U32; 3] = if counts.attributes.floats() > 0 { counts.triangles } else { 0 },
    values: F32 = counts.attribute_vertices.saturating_mul(counts.attributes.floats()),
    // Last, because preparing learns their number last.
    vertices: Vertex = counts.vertices,
}

/// CRC-32 of all that follows the checksum.
pub fn checksum(bytes: &[u8]) -> u32 {
    // Sixteen tables on a host, where they are fastest; none on a device, where flash is dear.
    const LANES: usize = if cfg!(small) { 0 } else { 16 };
    static CRC: crc::Crc<u32, crc::Table<LANES>> =
        crc::Crc::<u32, crc::Table<LANES>>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes.get(CHECKED_FROM..).unwrap_or_default())
}
