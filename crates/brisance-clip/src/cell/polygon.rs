//! One triangle clipped by a cell's bisectors, with no arithmetic on rounded points.
//!
//! The polygon is a ring of lines in the triangle's plane: its three edges, and bisectors. A vertex
//! is where one line ends and the next begins, and which side of a bisector it lies on follows from
//! the bisectors' values at the triangle's corners.
//!
//! Ties: site `i` has the weight ε^i, so in cell `i` the value of the bisector with `j` gains
//! wj − wi. Where a determinant is zero, the lowest site whose weight changes it decides. That is
//! the rule of the tetrahedralization, so all cells agree with it and with each other.

use brisance_arena::{Arena, Full, Stack};
use brisance_math::exact::{Point, wide};
use brisance_voronoi::internal::Bisector;
use bytemuck::{Pod, Zeroable};

/// Lines below this are edges, named by the corner that they leave. The rest are cutters.
pub const EDGES: u32 = 3;

/// A bisector as one triangle sees it.
///
/// One that passes through the triangle has values under 2^49: its normal is at most 2^23 in each
/// component, and the triangle little over 2^24 wide.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Cutter {
    pub values: [i64; 3],
    pub face: u32,
    neighbour: u32,
    /// A bit for each corner that is outside.
    pub outside: u32,
}

impl Cutter {
    pub const ALL_OUTSIDE: u32 = 0b111;

    #[inline(always)]
    pub fn new(bisector: &Bisector, face: u32, site: u32, [a, b, c]: [Point; 3]) -> Self {
        let values = [bisector.value(a), bisector.value(b), bisector.value(c)];
        // A corner on the bisector belongs to the lower site.
        let least_outside = i64::from(bisector.neighbour > site);
        let bit = |value: i64| u32::from(value >= least_outside);
        let outside = bit(values[0]) | bit(values[1]) << 1 | bit(values[2]) << 2;
        Self { values, face, neighbour: bisector.neighbour, outside }
    }

    #[inline(always)]
    fn excludes(&self, corner: u32) -> bool {
        self.outside >> (corner % 4) & 1 != 0
    }

    /// The values at the start and the end of an edge.
    #[inline(always)]
    fn along(&self, edge: u32) -> (i64, i64) {
        let [a, b, c] = self.values;
        match edge {
            0 => (a, b),
            1 => (b, c),
            _ => (c, a),
        }
    }

    /// Whether the point where `cutter` crosses `edge` is outside this one.
    #[inline(always)]
    fn excludes_on_edge(&self, edge: u32, cutter: &Self, site: u32) -> bool {
        if self.excludes(edge) == self.excludes(following(edge)) {
            return self.excludes(edge);
        }
        let ((ja, jb), (la, lb)) = (cutter.along(edge), self.along(edge));
        // The value there is this over ja − jb, which is positive if the start is outside.
        let determinant = wide(ja, lb) - wide(jb, la);
        let is_positive = if determinant == 0 {
            tie_is_positive(
                site,
                &[(cutter.neighbour, (lb - la).into()), (self.neighbour, (ja - jb).into())],
            )
        } else {
            determinant > 0
        };
        is_positive == cutter.excludes(edge)
    }

    /// Whether the vertex where the polygon turns from `first` to `second` is outside this one.
    #[inline(never)]
    pub fn excludes_crossing(&self, first: &Self, second: &Self, site: u32) -> bool {
        // The weights sum to a positive number, because the polygon turns left. The value there
        // has up to 149 bits, so it is summed in two halves of at most 125.
        let (mut high, mut low) = (0i128, 0i128);
        for (weight, value) in weights(first.values, second.values).into_iter().zip(self.values) {
            high += weight * i128::from((value >> 24) as i32);
            low += weight * i128::from(value as u32 % (1 << 24));
        }
        let (high, low) = (high + (low >> 24), low as u32 % (1 << 24));
        if high != 0 || low != 0 {
            return high >= 0;
        }
        let sum = |a: &Self, b: &Self| weights(a.values, b.values).into_iter().sum();
        let slopes = [
            (first.neighbour, sum(second, self)),
            (second.neighbour, sum(self, first)),
            (self.neighbour, sum(first, second)),
        ];
        tie_is_positive(site, &slopes)
    }
}

/// Barycentric weights, each under 2^99, of the point on both bisectors.
#[inline]
pub fn weights([ja, jb, jc]: [i64; 3], [ka, kb, kc]: [i64; 3]) -> [i128; 3] {
    [wide(jb, kc) - wide(jc, kb), wide(jc, ka) - wide(ja, kc), wide(ja, kb) - wide(jb, ka)]
}

/// The sign of a zero determinant, given how fast it grows with each neighbour's weight.
#[cold]
fn tie_is_positive(site: u32, slopes: &[(u32, i128)]) -> bool {
    let own = (site, -slopes.iter().map(|&(_, slope)| slope).sum::<i128>());
    let deciding =
        slopes.iter().chain([&own]).filter(|(_, slope)| *slope != 0).min_by_key(|(site, _)| site);
    deciding.is_some_and(|&(_, slope)| slope > 0)
}

#[inline(always)]
pub fn following(corner: u32) -> u32 {
    if corner >= 2 { 0 } else { corner + 1 }
}

/// Scratch for clipping one triangle after another.
pub struct Polygon<'a> {
    /// The bisectors that pass through the triangle.
    pub cutters: Stack<'a, Cutter>,
    /// What is left of it, anticlockwise.
    pub lines: Stack<'a, u32>,
    spare: Stack<'a, u32>,
}

impl<'a> Polygon<'a> {
    pub fn new(bisectors: usize, arena: &mut Arena<'a>) -> Result<Self, Full> {
        let lines = bisectors + EDGES as usize;
        Ok(Self {
            cutters: arena.stack(bisectors)?,
            lines: arena.stack(lines)?,
            spare: arena.stack(lines)?,
        })
    }

    /// Clips the whole triangle by the cutters. Nothing is left if `lines` ends up empty.
    pub fn clip(&mut self, site: u32) -> Result<(), Full> {
        self.lines.truncate(0);
        (0..EDGES).try_for_each(|edge| self.lines.push(edge))?;
        let cutters = &*self.cutters;
        for (cutter, name) in cutters.iter().zip(EDGES..) {
            let excludes = |before: u32, after: u32| match (
                cutters.get(before.wrapping_sub(EDGES) as usize),
                cutters.get(after.wrapping_sub(EDGES) as usize),
            ) {
                (None, None) => cutter.excludes(after),
                (Some(other), None) | (None, Some(other)) => {
                    cutter.excludes_on_edge(before.min(after), other, site)
                }
                (Some(first), Some(second)) => cutter.excludes_crossing(first, second, site),
            };
            let (Some(&first), Some(&last)) = (self.lines.first(), self.lines.last()) else {
                break;
            };
            self.spare.truncate(0);
            let first_outside = excludes(last, first);
            let mut start_outside = first_outside;
            for (index, &line) in self.lines.iter().enumerate() {
                let end_outside =
                    self.lines.get(index + 1).map_or(first_outside, |&next| excludes(line, next));
                if !(start_outside && end_outside) {
                    self.spare.push(line)?;
                }
                if !start_outside && end_outside {
                    self.spare.push(name)?;
                }
                start_outside = end_outside;
            }
            core::mem::swap(&mut self.lines, &mut self.spare);
        }
        Ok(())
    }

    /// Each vertex, as the line that ends there and the line that begins.
    #[inline(always)]
    pub fn vertices(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut before = self.lines.last().copied().unwrap_or_default();
        self.lines.iter().map(move |&after| (core::mem::replace(&mut before, after), after))
    }
}
