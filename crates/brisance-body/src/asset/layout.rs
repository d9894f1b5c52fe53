//! What a vertex holds, and where.

use crate::format::Info;

/// One thing that a vertex may hold. They are stored in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Attribute {
    /// Three `f32`. Compact: three `u16` (see [`Mesh::position_grid`](crate::Mesh::position_grid))
    /// and two bytes of padding.
    Position,
    /// Three `f32`. Compact: three `i16` over 32,767 and two bytes of padding.
    Normal,
    /// Red, green, blue and alpha as four `f32`. Compact: four `u16` over 65,535.
    Colour,
    /// A direction and a handedness as four `f32`. Compact: four `i16` over 32,767.
    Tangent,
    /// A UV set, from zero, as two `f32`. Compact: two `u16` (see
    /// [`Mesh::uv_grid`](crate::Mesh::uv_grid)).
    Uv(u32),
}

/// How the vertices of an asset are stored: interleaved, little-endian, at multiples of four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Layout(u32);

impl Layout {
    /// The layout that an asset's [`Info`] states, for a writer.
    #[inline]
    pub fn of(info: &Info) -> Self {
        Self(info.layout.get() & Info::KNOWN_LAYOUT)
    }

    /// Whether components take 16 bits.
    #[inline]
    pub fn is_compact(self) -> bool {
        self.0 & Info::COMPACT != 0
    }

    /// The number of UV sets, at most eight.
    #[inline]
    pub fn uv_sets(self) -> u32 {
        self.0 >> Info::UV_SHIFT
    }

    /// The bytes from one vertex to the next.
    #[inline]
    pub fn stride(self) -> usize {
        self.start(Attribute::Uv(self.uv_sets()))
    }

    /// Where in a vertex `attribute` starts, or `None` if vertices do not hold it.
    pub fn offset(self, attribute: Attribute) -> Option<usize> {
        let held = match attribute {
            Attribute::Position => true,
            Attribute::Normal => self.0 & Info::NORMALS != 0,
            Attribute::Colour => self.0 & Info::COLOURS != 0,
            Attribute::Tangent => self.0 & Info::TANGENTS != 0,
            Attribute::Uv(set) => set < self.uv_sets(),
        };
        held.then(|| self.start(attribute))
    }

    /// The attributes that vertices hold, in order.
    pub fn attributes(self) -> impl Iterator<Item = Attribute> + Clone {
        [Attribute::Position, Attribute::Normal, Attribute::Colour, Attribute::Tangent]
            .into_iter()
            .filter(move |&attribute| self.offset(attribute).is_some())
            .chain((0..self.uv_sets()).map(Attribute::Uv))
    }

    #[inline]
    fn start(self, attribute: Attribute) -> usize {
        let (three, four, two) = if self.is_compact() { (8, 8, 4) } else { (12, 16, 8) };
        let size_if = |flag: u32, size: usize| if self.0 & flag != 0 { size } else { 0 };
        let colour = three + size_if(Info::NORMALS, three);
        let tangent = colour + size_if(Info::COLOURS, four);
        match attribute {
            Attribute::Position => 0,
            Attribute::Normal => three,
            Attribute::Colour => colour,
            Attribute::Tangent => tangent,
            Attribute::Uv(set) => tangent + size_if(Info::TANGENTS, four) + set as usize * two,
        }
    }
}
