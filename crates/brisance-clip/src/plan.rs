//! What all the cells of a fracture share: the diagram, its rounded vertices, and the snap.
//! Rough cells share the diagram and its lists of neighbours instead.

use brisance_arena::{Arena, Full, Span};
use brisance_math::exact::Point;
use brisance_voronoi::{Builder, Dual};

use crate::snap::{self, Snap};
use crate::solid::tree::{self, Bounds};
use crate::{Error, Islands, Rough, Solid, rough};

/// Voronoi vertices that cost about as much as inserting one site.
const CENTRES_A_SITE: usize = 16;

/// Makes a [`Plan`] a step at a time, at the front of the words that every call is given.
#[derive(Clone, Copy, Debug)]
pub struct Planner {
    diagram: Builder,
    has_diagram: bool,
    planes: [Span; 3],
    centres: Span,
    centres_done: usize,
    float_gap: i32,
    peak: usize,
    rough: Option<rough::Planner>,
}

impl Planner {
    /// Checks, rounds and orders the sites.
    #[inline(never)]
    pub fn new(solid: &Solid<'_>, sites: &[[f32; 3]], words: &mut [u32]) -> Result<Self, Error> {
        let diagram =
            Builder::new(sites, &solid.bounds(), solid.grid, words).map_err(Error::of_diagram)?;
        Ok(Self::of_diagram(solid, diagram))
    }

    /// As [`Planner::new`], for rough cells. It also goes once over the solid's triangles.
    #[inline(never)]
    pub fn rough(
        solid: &Solid<'_>,
        sites: &[[f32; 3]],
        rough: &Rough,
        words: &mut [u32],
    ) -> Result<Self, Error> {
        rough.check()?;
        if rough.is_flat() {
            return Self::new(solid, sites, words);
        }
        let (rough, diagram, peak) = rough::Planner::new(solid, sites, rough, words)?;
        Ok(Self { rough: Some(rough), peak, ..Self::of_diagram(solid, diagram) })
    }

    #[inline(always)]
    fn of_diagram(solid: &Solid<'_>, diagram: Builder) -> Self {
        let (centres, float_gap) = (Span::default(), solid.float_gap());
        let (has_diagram, planes) = (false, Default::default());
        Self {
            diagram,
            has_diagram,
            planes,
            centres,
            centres_done: 0,
            float_gap,
            peak: 0,
            rough: None,
        }
    }

    /// Does about as much work as inserting `sites` sites, and tells whether the plan is whole.
    /// It must not be called again after an error.
    #[inline(never)]
    pub fn advance(&mut self, sites: usize, words: &mut [u32]) -> Result<bool, Error> {
        let had_diagram = self.has_diagram;
        if !had_diagram && !self.diagram.advance(sites, words).map_err(Error::of_diagram)? {
            return Ok(false);
        }
        self.has_diagram = true;
        let kept = self.diagram.kept_words();
        let (front, rest) = words.split_at_mut_checked(kept).ok_or(Full)?;
        let dual = self.diagram.dual(front);
        if let Some(rough) = &mut self.rough {
            let mut arena = Arena::after(kept, rest);
            let is_whole = (rough.advance)(&mut rough.lister, &dual, sites, &mut arena)?;
            self.peak = self.peak.max(arena.peak());
            return Ok(is_whole);
        }
        let count = dual.tetrahedron_count() as usize;
        if !had_diagram {
            let mut arena = Arena::after(kept, rest);
            self.planes = snap::list_planes(&dual, &mut arena)?;
            self.centres = Span::new::<Point>(arena.used(), count);
            self.peak = arena.peak().max(self.centres.end());
            return Ok(false);
        }
        let centres =
            rest.get_mut(self.centres.start() - kept..self.centres.end() - kept).ok_or(Full)?;
        let centres = centres.as_chunks_mut::<3>().0.iter_mut().zip(0..).skip(self.centres_done);
        for (centre, tetrahedron) in centres.take(sites.saturating_mul(CENTRES_A_SITE)) {
            let [x, y, z] = dual.centre(dual.corners(tetrahedron));
            *centre = [x as u32, y as u32, z as u32];
            self.centres_done += 1;
        }
        Ok(self.centres_done == count)
    }

    /// The words that a whole plan keeps.
    pub fn kept_words(&self) -> usize {
        self.centres.end().max(self.neighbours().end())
    }

    fn neighbours(&self) -> Span {
        self.rough.as_ref().map_or(Span::default(), |rough| rough.lister.table)
    }

    /// The most words that planning has used.
    pub fn peak_words(&self) -> usize {
        self.peak.max(self.diagram.peak_words())
    }

    /// Where a site stands once rounded. That of a rough cell is given as it came.
    pub fn rounded(&self, site: [f32; 3]) -> [f64; 3] {
        if self.rough.is_some() {
            site.map(f64::from)
        } else {
            self.diagram.site_grid().rounded(site)
        }
    }

    /// Whether the rough cell of this site came to nothing, though the site is inside the solid.
    #[inline]
    pub fn is_lost(&self, solid: &Solid<'_>, site: [f32; 3], islands: &Islands) -> bool {
        self.rough
            .as_ref()
            .is_some_and(|rough| islands.count() == 0 && (rough.contains)(solid, site))
    }

    /// The whole plan.
    #[inline(never)]
    pub fn plan<'a>(&'a self, solid: &'a Solid<'a>, words: &'a [u32]) -> Plan<'a> {
        let planes = self.planes.map(|span| span.of(words));
        let float_gap = self.float_gap;
        // Coarser sites than 8 steps would move the surface further than it is promised to stray.
        let tolerance = (1 << self.diagram.site_grid().shift.clamp(2, 3)).max(2 * float_gap);
        let tolerance = if planes.iter().all(|planes| planes.is_empty()) { 0 } else { tolerance };
        Plan {
            solid,
            dual: self.diagram.dual(words),
            centres: self.centres.of(words),
            snap: Snap { planes, tolerance },
            float_gap,
            extent: tree::grown(solid.extent, tolerance),
            rough: self.rough.as_ref(),
            neighbours: self.neighbours().of(words),
        }
    }
}

/// All that cutting a cell reads. Threads share it.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    pub(crate) solid: &'a Solid<'a>,
    /// The diagram.
    pub dual: Dual<'a>,
    /// Each tetrahedron's circumcentre, rounded.
    pub(crate) centres: &'a [Point],
    pub(crate) snap: Snap<'a>,
    /// The gap between `f32` values, in steps.
    pub(crate) float_gap: i32,
    /// A box round the snapped solid.
    pub(crate) extent: Bounds,
    pub(crate) rough: Option<&'a rough::Planner>,
    /// The table of each rough cell's flat neighbours.
    pub(crate) neighbours: &'a [u32],
}
