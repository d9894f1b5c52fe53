//! Records what is left of each triangle in a cell, and counts what the cell's mesh will need.

use brisance_arena::le::U32;
use brisance_arena::{Full, NONE, Slots, Stack};
use brisance_voronoi::Polyhedron;

use crate::solid::format::FIRST_USE;

/// A polygon's vertex, by what makes it.
#[derive(Clone, Copy)]
pub enum ClipVertex {
    /// One of the triangle's own.
    Corner(u32),
    /// Where an edge leaves the cell through a face, or comes into it.
    Edge { edge: u32, face: u32, leaves: bool },
    /// Where the triangle crosses an edge of the cell, which `side` follows out of the solid.
    Crossing { side: u32 },
}

impl ClipVertex {
    /// The lowest two bits tell the kind: 0 a corner, 1 entering, 2 leaving, and 3 a crossing.
    #[inline(always)]
    pub fn pack(self) -> u32 {
        match self {
            Self::Corner(corner) => corner << 2,
            Self::Edge { edge, face, leaves } => face << 4 | edge << 2 | (1 + u32::from(leaves)),
            Self::Crossing { side } => side << 2 | 3,
        }
    }

    #[inline(always)]
    pub fn unpack(word: u32) -> Self {
        let (edge, face) = (word >> 2 & 3, word >> 4);
        match word % 4 {
            0 => Self::Corner(edge),
            3 => Self::Crossing { side: word >> 2 },
            kind => Self::Edge { edge, face, leaves: kind == 2 },
        }
    }
}

/// Set on a triangle in [`Survey::records`] that is cut.
pub const CLIPPED: u32 = 1 << 31;

/// A triangle that one face alone cuts, as most cut triangles of a fine mesh are.
#[derive(Clone, Copy)]
pub struct Trimmed {
    pub face: u32,
    /// The edge that leaves the cell, and the one that comes back.
    pub leaving: u32,
    pub entering: u32,
}

impl Trimmed {
    const MARK: u32 = 1 << 31;

    #[inline(always)]
    fn pack(self) -> u32 {
        Self::MARK | self.face << 4 | self.leaving << 2 | self.entering
    }

    /// `None` if the word is a count of names.
    #[inline(always)]
    pub fn unpack(word: u32) -> Option<Self> {
        let face = word.checked_sub(Self::MARK)? >> 4;
        Some(Self { face, leaving: word >> 2 & 3, entering: word & 3 })
    }
}

#[derive(Default)]
pub struct Survey<'a> {
    /// The triangles in rising order. A run of whole ones is its first and its end. A clipped one
    /// is followed by a [`Trimmed`], or by a count and that many names.
    pub records: &'a [u32],
    /// For each side of the cell, how much the winding number rises along it.
    pub rises: &'a mut [i32],
    /// For each face of the cell, how many polygons have an edge on it.
    pub segments: &'a mut [u32],
    pub segment_count: u32,
    pub triangles: u32,
    /// The solid's vertices in the cell, and the points where its edges pass through faces.
    pub own_vertices: u32,
    pub edge_points: u32,
    pub crossings: u32,
    /// Where the run ends that is the last record.
    pub run_end: Option<u32>,
}

/// One if this is the first corner in the solid that uses its vertex, and otherwise zero.
#[inline(always)]
pub fn first_use(corner: U32) -> u32 {
    corner.get() / FIRST_USE
}

impl Survey<'_> {
    /// Triangles that are wholly in the cell. Runs that meet are one, however they were found.
    #[inline(always)]
    pub fn add_whole(
        &mut self,
        first: u32,
        stored: &[[U32; 3]],
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        for &[a, b, c] in stored {
            self.own_vertices += first_use(a) + first_use(b) + first_use(c);
        }
        self.triangles += stored.count();
        let end = first + stored.count();
        if self.run_end.replace(end) == Some(first) {
            records.last_mut().into_iter().for_each(|last| *last = end);
            return Ok(());
        }
        records.push(first)?;
        records.push(end)
    }

    /// Some corners, but not all, are outside `face`, which alone cuts the triangle.
    #[inline(always)]
    pub fn add_trimmed(
        &mut self,
        triangle: u32,
        stored: [U32; 3],
        face: u32,
        [a, b, c]: [u32; 3],
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        // One for a corner outside the face, and zero for one inside.
        let (a, b, c) = (a >> face & 1, b >> face & 1, c >> face & 1);
        // Edges 0, 1 and 2 are ab, bc and ca. One leaves if it starts inside and ends outside.
        let leaving = (c & !b) + 2 * (a & !c);
        let entering = (b & !c) + 2 * (c & !a);
        // It counts the point where it leaves, and the inside corners that it is first to use.
        let is_new = |corner: U32, outside: u32| first_use(corner) & !outside;
        self.edge_points += 1;
        self.own_vertices += is_new(stored[0], a) + is_new(stored[1], b) + is_new(stored[2], c);
        self.triangles += 3 - (a + b + c);
        self.segments.update(face, |count| *count += 1);
        self.segment_count += 1;
        records.push(triangle | CLIPPED)?;
        records.push(Trimmed { face, leaving, entering }.pack())
    }

    /// A triangle of which there are `names` left, in their order round it from any of them.
    #[inline(never)]
    pub fn add_polygon(
        &mut self,
        shape: &Polyhedron<'_>,
        (triangle, stored): (u32, &[U32; 3]),
        names: impl ExactSizeIterator<Item = ClipVertex>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let Some(fan) = (names.len() as u32).checked_sub(2) else { return Ok(()) };
        self.triangles += fan;
        records.push(triangle | CLIPPED)?;
        records.push(fan + 2)?;
        for name in names {
            // Each vertex is counted by one of its polygons: its first, or the one that leaves.
            let face = match name {
                ClipVertex::Corner(corner) => {
                    self.own_vertices += first_use(stored.at(corner));
                    NONE
                }
                ClipVertex::Edge { leaves: false, .. } => NONE,
                ClipVertex::Edge { face, .. } => {
                    self.edge_points += 1;
                    face
                }
                ClipVertex::Crossing { side } => {
                    let twin = shape.twin(side);
                    self.rises.update(side, |rise| *rise -= 1);
                    self.rises.update(twin, |rise| *rise += 1);
                    self.crossings += 1;
                    shape.face(twin)
                }
            };
            if let Some(count) = self.segments.get_mut(face as usize) {
                *count += 1;
                self.segment_count += 1;
            }
            records.push(name.pack())?;
        }
        Ok(())
    }
}
