//! Makes a small mesh that is convex but for rounding exactly so, for far less than growing costs.
//!
//! If a mesh goes once round a point, and all its triangles face away from that, then it is convex
//! when no edge is a valley. So each valley is filled with the tetrahedron of its two triangles: the
//! edge is flipped, or a vertex with only three edges goes. All tests are exact. That can get stuck,
//! and many a mesh has no such point, so the caller must be ready to grow a hull after all.

use brisance_arena::{Arena, Full, Stack};
use brisance_math::exact;

use super::grow::Point;

pub(super) const MOST_VERTICES: usize = 32;
/// For each vertex, how many edges are looked at before giving up. The mesh has three.
const PATIENCE: usize = 12;
/// The words that a [`Shell`] and its points take at most.
pub(super) const SCRATCH_WORDS: usize =
    (3 + MOST_VERTICES / 4 + PATIENCE + PATIENCE / 2) * MOST_VERTICES;

/// An edge from the first vertex to the second, and the vertices to its left and its right. The
/// first three are a triangle.
type Hinge = [u8; 4];

/// A closed mesh round the origin.
pub(super) struct Shell<'a> {
    points: &'a [Point; MOST_VERTICES],
    /// For each edge from one vertex to another, the third of its triangle.
    thirds: &'a mut [[u8; MOST_VERTICES]; MOST_VERTICES],
    /// What may be valleys, and all the triangles that there have been. Some of each are outdated.
    doubtful: Stack<'a, Hinge>,
    made: Stack<'a, Hinge>,
    pub faces: usize,
    /// Six times what it holds.
    pub volume: i64,
}

impl<'a> Shell<'a> {
    const NONE: u8 = u8::MAX;

    /// An empty one, for the first `count` of these points.
    pub fn new<'w: 'a>(
        (points, count): (&'a [Point; MOST_VERTICES], usize),
        arena: &mut Arena<'w>,
    ) -> Result<Self, Full> {
        let thirds: &mut [_] = arena.take::<[u8; MOST_VERTICES]>(MOST_VERTICES)?;
        thirds.get_mut(..count).ok_or(Full)?.as_flattened_mut().fill(Self::NONE);
        Ok(Self {
            points,
            thirds: thirds.first_chunk_mut().ok_or(Full)?,
            doubtful: arena.stack(PATIENCE * count)?,
            made: arena.stack(PATIENCE / 2 * count)?,
            faces: 0,
            volume: 0,
        })
    }

    /// Becomes the convex hull of a mesh, or gives `None`.
    #[inline(never)]
    pub fn fill_out(&mut self, triangles: &[[u32; 3]]) -> Option<()> {
        self.take_on(triangles)?;
        let mut next = 0;
        while let Some(&hinge @ [a, b, c, d]) = self.doubtful.get(next) {
            next += 1;
            if self.third(a, b) == c && self.third(b, a) == d {
                let offset = |vertex| exact::difference(self.point(vertex), self.point(a));
                let depth = triple(offset(b), offset(c), offset(d));
                if depth > 0 {
                    self.fill_valley(hinge, depth)?;
                }
            }
        }
        Some(())
    }

    /// The vertices of each face. One that was covered never comes back.
    pub fn faces(&self) -> impl Iterator<Item = [u32; 3]> {
        let left = self.made.iter().filter(|&&[a, b, c, _]| self.third(a, b) == c);
        left.map(|&[a, b, c, _]| [a.into(), b.into(), c.into()])
    }

    /// Refuses triangles unless they are closed, face outwards, and go round just once.
    #[inline(never)]
    fn take_on(&mut self, triangles: &[[u32; 3]]) -> Option<()> {
        let mut above = 0;
        for &[a, b, c] in triangles {
            let [a, b, c] = [a as u8, b as u8, c as u8];
            let [p, q, r] = [self.point(a), self.point(b), self.point(c)];
            let turns_left = |from: Point, to: Point| exact::cross(from, to)[2] >= 0;
            above += u32::from(turns_left(p, q) && turns_left(q, r) && turns_left(r, p));
            let volume = triple(p, q, r);
            if volume <= 0 || self.third(a, b) & self.third(b, c) & self.third(c, a) != Self::NONE {
                return None;
            }
            self.volume = self.volume.wrapping_add(volume);
            self.link([a, b, c])?;
            self.doubt([a, b, c])?;
            self.doubt([b, c, a])?;
            self.doubt([c, a, b])?;
        }
        self.faces = triangles.len();
        (above == 1 && 2 * self.doubtful.len() == 3 * self.faces).then_some(())
    }

    #[inline(never)]
    fn fill_valley(&mut self, [a, b, c, d]: Hinge, depth: i64) -> Option<()> {
        // An end with just three edges is covered by the new triangle at the other.
        let (a_goes, b_goes) = (self.third(a, c) == d, self.third(b, d) == c);
        let can_fill = (a_goes != b_goes || self.third(c, d) == Self::NONE)
            && (a_goes || self.faces_out([a, d, c]))
            && (b_goes || self.faces_out([b, c, d]));
        if !can_fill {
            // Filling those about it mostly clears the way.
            return self.doubt([a, b, c]);
        }
        self.volume += depth;
        self.unlink(a, b);
        for &(goes, [end, from, to]) in &[(a_goes, [a, d, c]), (b_goes, [b, c, d])] {
            if goes {
                self.unlink(end, from);
                self.unlink(end, to);
                self.faces -= 2;
            } else {
                self.link([end, from, to])?;
                self.doubt([end, from, to])?;
                self.doubt([to, end, from])?;
            }
        }
        if a_goes || b_goes { self.doubt([c, d, self.third(c, d)]) } else { Some(()) }
    }

    #[inline(always)]
    fn faces_out(&self, [a, b, c]: [u8; 3]) -> bool {
        triple(self.point(a), self.point(b), self.point(c)) > 0
    }

    /// Notes a triangle's first edge, once there is another across it.
    #[inline(always)]
    fn doubt(&mut self, [a, b, c]: [u8; 3]) -> Option<()> {
        match self.third(b, a) {
            Self::NONE => Some(()),
            d => self.doubtful.push([a, b, c, d]).ok(),
        }
    }

    #[inline(always)]
    fn link(&mut self, [a, b, c]: [u8; 3]) -> Option<()> {
        self.thirds[place(a)][place(b)] = c;
        self.thirds[place(b)][place(c)] = a;
        self.thirds[place(c)][place(a)] = b;
        self.made.push([a, b, c, 0]).ok()
    }

    #[inline(always)]
    fn unlink(&mut self, a: u8, b: u8) {
        self.thirds[place(a)][place(b)] = Self::NONE;
        self.thirds[place(b)][place(a)] = Self::NONE;
    }

    #[inline(always)]
    fn third(&self, from: u8, to: u8) -> u8 {
        self.thirds[place(from)][place(to)]
    }

    #[inline(always)]
    fn point(&self, vertex: u8) -> Point {
        self.points[place(vertex)]
    }
}

/// An index that needs no check.
#[inline(always)]
fn place(vertex: u8) -> usize {
    usize::from(vertex) % MOST_VERTICES
}

#[inline(always)]
fn triple(a: Point, b: Point, [u, v, w]: Point) -> i64 {
    let [x, y, z] = exact::cross(a, b);
    x * i64::from(u) + y * i64::from(v) + z * i64::from(w)
}
