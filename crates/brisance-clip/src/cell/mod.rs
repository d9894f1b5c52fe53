//! The solid intersected with one cell.
//!
//! 1. `search` finds the triangles in the cell by their `outcodes`, and clips them by `polygon` or
//!    `section`. `survey` records them, and counts what they will need.
//! 2. `winding` finds which of the cell's corners are inside the solid.
//! 3. `surface` makes the vertices and outer triangles.
//! 4. `edges` finds the stretches of the cell's edges that are inside, and `caps` closes the cuts.
//! 5. `contacts` measures the cuts, and `islands` tidies and splits the result.

mod caps;
mod contacts;
mod edges;
mod islands;
#[cfg(not(small))]
mod lanes;
#[cfg(not(small))]
mod leaf;
mod outcodes;
mod own;
mod polygon;
mod search;
#[cfg(not(small))]
mod section;
mod surface;
mod survey;
mod winding;

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, Slots, Span, Stack};
use brisance_math::Grid;
use brisance_math::exact::Point;
use brisance_voronoi::Polyhedron;
use bytemuck::{Pod, Zeroable};

use crate::plan::Plan;
use crate::solid::tree;
use crate::{Solid, solid};
pub(crate) use caps::Patch;
pub use contacts::Contact;
pub(crate) use islands::Volume;

/// Set on the source of a cut triangle. The other bits number its patch while the cell is cut,
/// and then its contact within the island. Any other source is one of the solid's triangles.
pub const CUT: u32 = 1 << 31;

/// The mesh of a cell, as it grows.
pub(crate) struct Draft<'a> {
    pub points: Stack<'a, Point>,
    pub triangles: Stack<'a, [u32; 3]>,
    /// One for each triangle.
    pub sources: &'a mut [u32],
    pub patches: Stack<'a, Patch>,
    /// Those of the solid's surface come first.
    pub outer_vertices: u32,
    pub outer_triangles: usize,
}

impl<'a> Draft<'a> {
    /// Room for this many vertices, triangles and patches. `islands` is told where it lies.
    #[inline(always)]
    pub fn new(
        [vertices, triangles, patches]: [usize; 3],
        islands: &mut Islands,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        Ok(Self {
            points: Stack::new(arena.take_at(vertices, &mut islands.positions)?),
            triangles: Stack::new(arena.take_at(triangles, &mut islands.triangles)?),
            sources: arena.take_at(triangles, &mut islands.sources)?,
            patches: arena.stack(patches)?,
            outer_vertices: 0,
            outer_triangles: 0,
        })
    }

    /// As [`islands::separate`], and tells `islands` where the result lies.
    #[inline(always)]
    pub fn separate<'e>(
        &mut self,
        plan: &Plan<'_>,
        limits: (tree::Bounds, u32),
        volume: Volume,
        islands: &mut Islands,
        arena: &mut Arena<'e>,
    ) -> Result<(&'e mut [Ends], bool), Full> {
        let (ends, has_moved) = islands::separate(plan, limits, volume, self, arena)?;
        islands.ends = Span::new::<Ends>(arena.used() - size_of_val(ends) / 4, ends.len());
        Ok((ends, has_moved))
    }

    /// Overwrites each grid point by the bits of its `f32` position, which saves a second array.
    /// [`Islands::get`] reads those words as floats.
    #[inline(always)]
    pub fn leave_grid(&mut self, grid: &Grid) {
        for point in self.points.iter_mut() {
            *point = bytemuck::cast(grid.position(*point));
        }
    }

    #[cfg_attr(small, inline(never))]
    fn corners(&self, [a, b, c]: [u32; 3]) -> [Point; 3] {
        let points = &*self.points;
        [points.at(a), points.at(b), points.at(c)]
    }

    #[inline(always)]
    pub fn add_triangle(&mut self, corners: [u32; 3], source: u32) -> Result<(), Full> {
        *self.sources.get_mut(self.triangles.count() as usize).ok_or(Full)? = source;
        self.triangles.push(corners)
    }
}

/// Where an island's items end in the arrays of its cell; they begin where the last one's end.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct Ends {
    pub vertices: u32,
    pub triangles: u32,
    pub contacts: u32,
    six_volumes: i128,
}

/// Where the islands of a cell lie in the words that they were cut in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Islands {
    positions: Span,
    triangles: Span,
    sources: Span,
    pub(crate) contacts: Span,
    ends: Span,
    is_rough: bool,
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
    /// Whether its cuts are.
    pub is_rough: bool,
}

impl Island<'_> {
    /// Its volume in the model's units.
    pub fn volume(&self, solid: &Solid<'_>) -> f64 {
        solid::volume(self.six_volumes, &solid.grid)
    }
}

impl Islands {
    pub(crate) fn of_rough_cell() -> Self {
        Self { is_rough: true, ..Self::default() }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        (self.ends.end() - self.ends.start()) / brisance_arena::words_of::<Ends>()
    }

    /// One of them, in the words that the cell was cut in.
    pub fn get<'a>(&self, index: usize, words: &'a [u32]) -> Option<Island<'a>> {
        let all = self.ends.of::<Ends>(words);
        let (start, end) =
            (all.get(index.wrapping_sub(1)).copied().unwrap_or(Ends::zeroed()), *all.get(index)?);
        let vertices = start.vertices as usize..end.vertices as usize;
        let triangles = start.triangles as usize..end.triangles as usize;
        let contacts = start.contacts as usize..end.contacts as usize;
        Some(Island {
            positions: self.positions.of(words).get(vertices)?,
            triangles: self.triangles.of(words).get(triangles.clone())?,
            sources: self.sources.of(words).get(triangles)?,
            contacts: self.contacts.of(words).get(contacts)?,
            six_volumes: end.six_volumes,
            is_rough: self.is_rough,
        })
    }
}

impl Plan<'_> {
    /// The size of the memo that [`Plan::cut`] can use.
    pub fn memo_bytes(&self) -> usize {
        let flat = self.dual.tetrahedron_count() as usize + 2 * self.solid.sections.vertices.len();
        self.rough.map_or(flat, |_| crate::rough::MEMO_BYTES)
    }

    /// Cuts the cell of `site` into `arena`. The result depends only on the solid and the sites.
    ///
    /// `memo` saves later cells work. It starts as [`Plan::memo_bytes`] zeros, or may be empty.
    #[inline]
    pub fn cut(&self, site: u32, memo: &mut [u8], arena: &mut Arena<'_>) -> Result<Islands, Full> {
        match self.rough {
            Some(rough) => (rough.cut)(rough, self, site, memo, arena),
            None => self.cut_flat(site, memo, arena),
        }
    }

    #[inline(never)]
    fn cut_flat(&self, site: u32, memo: &mut [u8], arena: &mut Arena<'_>) -> Result<Islands, Full> {
        let mut islands = Islands::default();
        let shape = &Polyhedron::new(&self.dual, site, arena)?;
        if shape.faces.is_empty() {
            return Ok(islands);
        }
        // A byte for each tetrahedron's winding number, and then the table of vertices.
        let is_whole = !cfg!(small) && memo.len() >= self.memo_bytes();
        let parts = memo.split_at_mut_checked(self.dual.tetrahedron_count() as usize);
        let (memo, table) = parts.filter(|_| is_whole).unwrap_or_default();
        let cell = (shape, &self.cell_bounds(shape));
        let survey = &mut search::survey(self, cell, arena)?;
        let windings = &winding::at_corners(self, cell, survey, memo, arena)?;
        if survey.triangles == 0 && windings.layers == 0 {
            return Ok(islands);
        }

        let (cap_triangles, patches) = caps::most(survey, windings.layers);
        let outer_vertices = survey.own_vertices + survey.edge_points + survey.crossings;
        let vertices = windings.layers.saturating_add(outer_vertices as usize);
        let triangles = cap_triangles.saturating_add(survey.triangles as usize);
        let draft = &mut Draft::new([vertices, triangles, patches], &mut islands, arena)?;
        draft.outer_vertices = outer_vertices;
        draft.outer_triangles = survey.triangles as usize;
        arena.scope(|arena| {
            let segments = arena.take(survey.segment_count as usize)?;
            let crossings = arena.take(survey.crossings as usize)?;
            let found = (&mut *segments, &mut *crossings);
            arena.scope(|arena| surface::build(self, shape, survey, draft, found, table, arena))?;
            let (spare, points) = (&mut *survey.rises, &mut draft.points);
            let edges = edges::Edges::new(self, shape, windings, crossings, spare, points, arena)?;
            caps::close(&edges, segments, survey.segments, survey.own_vertices, draft, arena)
        })?;
        self.finish(cell, windings.least, draft, &mut islands, arena)?;
        Ok(islands)
    }

    /// Makes the contacts and islands of a closed draft.
    #[inline(never)]
    fn finish(
        &self,
        cell: (&Polyhedron<'_>, &tree::Bounds),
        whole_layers: u32,
        draft: &mut Draft<'_>,
        islands: &mut Islands,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let (grid, contacts) =
            (&self.solid.grid, arena.take_at(draft.patches.len(), &mut islands.contacts)?);
        let caps = arena.scope(|arena| contacts::measure(grid, cell, draft, contacts, arena))?;
        let (ends, has_moved) =
            draft.separate(self, (*cell.1, whole_layers), caps, islands, arena)?;
        if has_moved {
            let kept = arena.take_at(contacts.len(), &mut islands.contacts)?;
            contacts::regroup(draft.sources, ends, contacts, kept);
        }
        draft.leave_grid(grid);
        Ok(())
    }

    /// A box round all that the cell has of the solid.
    #[inline(never)]
    fn cell_bounds(&self, shape: &Polyhedron<'_>) -> tree::Bounds {
        let [mut low, mut high] = tree::EMPTY;
        for [x, y, z] in shape.tetrahedra().map(|tetrahedron| self.centres.at(tetrahedron)) {
            low = [low[0].min(x), low[1].min(y), low[2].min(z)];
            high = [high[0].max(x), high[1].max(y), high[2].max(z)];
        }
        let [low, high] = tree::grown([low, high], 1);
        let [least, most] = self.extent;
        [
            [low[0].max(least[0]), low[1].max(least[1]), low[2].max(least[2])],
            [high[0].min(most[0]), high[1].min(most[1]), high[2].min(most[2])],
        ]
    }

    /// Where one of the solid's vertices stands for this fracture.
    fn point(&self, vertex: u32) -> Point {
        match self.solid.sections.vertices.get(vertex as usize) {
            Some(vertex) if self.snap.tolerance == 0 => vertex.point(),
            vertex => vertex.map_or([0; 3], |vertex| self.snap.point(vertex)),
        }
    }

    /// A triangle's corners, as they stand for this fracture.
    fn points(&self, triangle: u32) -> [Point; 3] {
        if self.snap.tolerance == 0 {
            self.solid.points(triangle)
        } else {
            self.snapped_points(triangle)
        }
    }

    #[inline(never)]
    fn snapped_points(&self, triangle: u32) -> [Point; 3] {
        self.solid.vertices(triangle).map(|vertex| self.point(vertex))
    }
}

/// The two axes along which `normal` is shorter, ordered so that anticlockwise stays so. The
/// opposite normal gives the same two.
#[cfg_attr(small, inline(never))]
pub(crate) fn plane_axes([x, y, z]: Point) -> [u32; 2] {
    let (along, axes) = select_unpredictable(y.abs() >= z.abs(), (y, [2, 0]), (z, [0, 1]));
    let (along, [u, v]) = select_unpredictable(x.abs() >= along.abs(), (x, [1, 2]), (along, axes));
    select_unpredictable(along < 0, [v, u], [u, v])
}
