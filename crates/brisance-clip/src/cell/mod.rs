//! The solid intersected with one cell.
//!
//! 1. `survey` clips the triangles near the cell, by `polygon`, and counts what they will need.
//! 2. `winding` finds which of the cell's corners are inside the solid.
//! 3. `surface` makes the vertices and outer triangles.
//! 4. `edges` finds the stretches of the cell's edges that are inside, and `caps` closes the cuts.
//! 5. `islands` tidies and splits the result, and `contacts` measures its cuts.

mod caps;
mod contacts;
mod edges;
mod islands;
mod polygon;
mod surface;
mod survey;
mod winding;

use brisance_arena::{Arena, Full, Slots, Span, Stack, sets};
use brisance_math::exact::Point;
use brisance_voronoi::internal::Polyhedron;
use bytemuck::{Pod, Zeroable};

use crate::plan::Plan;
use crate::{Solid, solid};
pub use contacts::Contact;

/// Set on the source of a cut triangle. The other bits number its patch while the cell is cut,
/// and then its contact within the island. Any other source is one of the solid's triangles.
pub const CUT: u32 = 1 << 31;

/// The mesh of a cell, as it grows.
pub(crate) struct Draft<'a> {
    points: Stack<'a, Point>,
    triangles: Stack<'a, [u32; 3]>,
    sources: Stack<'a, u32>,
}

impl Draft<'_> {
    #[inline(always)]
    fn add_triangle(&mut self, corners: [u32; 3], source: u32) -> Result<(), Full> {
        self.triangles.push(corners)?;
        self.sources.push(source)
    }
}

/// Where an island's items end in the arrays of its cell; they begin where the last one's end.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Ends {
    vertices: u32,
    triangles: u32,
    contacts: u32,
    six_volumes: i128,
}

/// Where the islands of a cell lie in the words that they were cut in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Islands {
    positions: Span,
    triangles: Span,
    sources: Span,
    contacts: Span,
    ends: Span,
}

/// One lump of the solid within a cell.
#[derive(Clone, Copy, Debug)]
pub struct Island<'a> {
    /// In the model's coordinates.
    pub positions: &'a [[f32; 3]],
    /// Outer triangles first.
    pub triangles: &'a [[u32; 3]],
    /// One for each triangle: see [`CUT`].
    pub sources: &'a [u32],
    /// One for each patch of cut triangles.
    pub contacts: &'a [Contact],
    /// Six times its volume in cubic steps.
    pub six_volumes: i128,
}

impl Island<'_> {
    /// Its volume in the model's units.
    pub fn volume(&self, solid: &Solid<'_>) -> f64 {
        solid::volume(self.six_volumes, &solid.grid)
    }
}

impl Islands {
    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        (self.ends.end() - self.ends.start()) / brisance_arena::words_of::<Ends>()
    }

    /// One of them, in the words that the cell was cut in.
    pub fn get<'a>(&self, index: usize, words: &'a [u32]) -> Option<Island<'a>> {
        let all = self.ends.of::<Ends>(words);
        let (start, end) =
            (all.get(index.wrapping_sub(1)).copied().unwrap_or(Ends::zeroed()), *all.get(index)?);
        let triangles = start.triangles as usize..end.triangles as usize;
        Some(Island {
            positions: self
                .positions
                .of(words)
                .get(start.vertices as usize..end.vertices as usize)?,
            triangles: self.triangles.of(words).get(triangles.clone())?,
            sources: self.sources.of(words).get(triangles)?,
            contacts: self
                .contacts
                .of(words)
                .get(start.contacts as usize..end.contacts as usize)?,
            six_volumes: end.six_volumes,
        })
    }
}

impl Plan<'_> {
    /// Cuts the cell of `site`. The result depends on nothing but the solid and the sites.
    pub fn cut(&self, site: u32, arena: &mut Arena<'_>) -> Result<Islands, Full> {
        let shape = Polyhedron::new(&self.dual, site, arena)?;
        if shape.corners.is_empty() {
            return Ok(Islands::default());
        }
        let mut survey = survey::Survey::new(self, &shape, arena)?;
        let windings = winding::at_corners(self, &shape, survey.rises, arena)?;
        let layers = windings
            .iter()
            .fold(0usize, |sum, winding| sum.saturating_add(winding.unsigned_abs() as usize));
        if survey.triangles == 0 && layers == 0 {
            return Ok(Islands::default());
        }

        let cap_size = caps::Size::new(&survey, layers);
        let vertices = layers.saturating_add((survey.shared_vertices + survey.crossings) as usize);
        let triangles = cap_size.triangles.saturating_add(survey.triangles as usize);
        let mut islands =
            Islands { positions: Span::new::<Point>(arena.used(), 0), ..Islands::default() };
        let mut draft = Draft {
            points: arena.stack(vertices)?,
            triangles: arena.stack(triangles)?,
            sources: arena.stack(triangles)?,
        };
        islands.positions = Span::new::<Point>(islands.positions.start(), vertices);
        islands.triangles = Span::new::<[u32; 3]>(islands.positions.end(), triangles);
        islands.sources = Span::new::<u32>(islands.triangles.end(), triangles);

        let mut patches = arena.stack(cap_size.patches)?;
        let segments = arena.take(survey.segment_count as usize)?;
        let crossings = arena.take(survey.crossings as usize)?;
        surface::build(self, &shape, &mut survey, &mut draft, segments, crossings, arena)?;
        let edges = edges::Edges::new(self, &shape, windings, crossings, &mut draft.points, arena)?;
        let mut same = islands::Same { sets: arena.take(vertices)?, any: false };
        sets::separate(same.sets);
        let caps = caps::Caps { edges, segments, segment_ends: survey.segments };
        arena.scope(|arena| caps.close(&mut draft, &mut patches, &mut same, arena))?;

        let start = arena.used();
        let ends = islands::separate(self, &mut draft, same, arena)?;
        islands.ends = Span::new::<Ends>(
            arena.used().max(start) - ends.len() * brisance_arena::words_of::<Ends>(),
            ends.len(),
        );
        let start = arena.used();
        let contacts = arena.take(patches.len())?;
        islands.contacts = Span::new::<Contact>(start, contacts.len());
        contacts::measure(&self.solid.grid, &shape, &patches, &mut draft, ends, contacts);
        for point in draft.points.iter_mut() {
            *point = self.solid.grid.position(*point).map(|value| value.to_bits().cast_signed());
        }
        Ok(islands)
    }

    /// A triangle's corners, as they stand for this fracture.
    #[inline(always)]
    fn points(&self, triangle: u32) -> [Point; 3] {
        let ([a, b, c], vertices) = (self.solid.vertices(triangle), self.solid.sections.vertices);
        [
            self.snap.point(vertices.at(a)),
            self.snap.point(vertices.at(b)),
            self.snap.point(vertices.at(c)),
        ]
    }
}

/// The axis along which `normal` is longest; of equals, the first.
#[inline(always)]
fn main_axis(normal: Point) -> u32 {
    let [x, y, z] = [normal[0].abs(), normal[1].abs(), normal[2].abs()];
    if x >= y.max(z) { 0 } else { 1 + u32::from(z > y) }
}
