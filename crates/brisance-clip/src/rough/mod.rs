//! The solid intersected with one rough cell.
//!
//! 1. Each node of a `lattice` is shifted by `noise`, and `labels` gives it to the nearest of the
//!    `sites`. `region` finds the cell's nodes near the solid.
//! 2. `border` makes the facets between those and all other nodes. Rough cells fill space exactly,
//!    and nothing has been rounded so far.
//! 3. `cracks` finds where facets cross the solid's surface, by `predicates`.
//! 4. `overlap` keeps what each mesh has inside the other, `fill` finds what is left of a
//!    crossed triangle, and `outline` triangulates that.
//! 5. `patches` groups and measures the cuts. Islands are split as in a flat cell.
//!
//! A [`Planner`] reaches all this through pointers, so that only its users link it.

mod border;
mod cracks;
mod fill;
mod labels;
mod lattice;
mod noise;
mod options;
mod outline;
mod overlap;
mod patches;
mod predicates;
mod region;
mod set;
mod sites;

use brisance_arena::{Arena, Full, Slots, Span, view};
use brisance_voronoi::{Builder, Dual};

use crate::cell::{Contact, Islands, Volume};
use crate::{Error, Plan, Solid};
use border::Border;
pub(crate) use border::MEMO_BYTES;
use labels::Labels;
use lattice::{Axes, Lattice};
use noise::Noise;
pub use options::Rough;
use overlap::Overlap;
use sites::{Lister, Sites};

type Cut = fn(&Planner, &Plan<'_>, u32, &mut [u8], &mut Arena<'_>) -> Result<Islands, Full>;

/// What a rough fracture adds to its plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planner {
    axes: Axes,
    noise: Noise,
    pub lister: Lister,
    pub advance: fn(&mut Lister, &Dual<'_>, usize, &mut Arena<'_>) -> Result<bool, Full>,
    pub cut: Cut,
    pub contains: fn(&Solid<'_>, [f32; 3]) -> bool,
}

impl Planner {
    /// With it come the diagram, and the words that it took to begin that.
    pub fn new(
        solid: &Solid<'_>,
        sites: &[[f32; 3]],
        rough: &Rough,
        words: &mut [u32],
    ) -> Result<(Self, Builder, usize), Error> {
        let (axes, noise) = (Axes::new(solid, sites.len(), rough), Noise::new(rough));
        let (diagram, peak) = sites::begin(solid, &Lattice::new(axes), sites, words)?;
        let (lister, advance, cut) = (Lister::default(), Lister::advance, Self::cut);
        let contains = |solid: &Solid<'_>, site| solid.contains(site);
        Ok((Self { axes, noise, lister, advance, cut, contains }, diagram, peak))
    }

    fn cut(
        &self,
        plan: &Plan<'_>,
        site: u32,
        memo: &mut [u8],
        arena: &mut Arena<'_>,
    ) -> Result<Islands, Full> {
        let mut islands = Islands::of_rough_cell();
        if plan.dual.neighbour_count(site) == 0 {
            return Ok(islands);
        }
        let (solid, lattice) = (plan.solid, &Lattice::new(self.axes));
        let sites = Sites { dual: plan.dual, table: plan.neighbours };
        let border = self.border(solid, lattice, sites, site, memo, arena)?;
        if border.nodes.is_empty() {
            return Ok(islands);
        }
        let draft =
            &mut Overlap::new(solid, lattice, &border, arena)?.draft(&mut islands, arena)?;
        patches::find(draft, arena)?;
        // Any number of shells may be clear of the surface.
        let (ends, _) =
            draft.separate(plan, (solid.extent, 2), Volume::default(), &mut islands, arena)?;
        let (gauge, start) =
            (patches::Gauge { grid: &solid.grid, lattice, sites, site }, arena.used());
        let contacts = arena.collect(|contacts| gauge.measure(draft, ends, contacts))?;
        islands.contacts = Span::new::<Contact>(start, contacts.len());
        draft.leave_grid(&solid.grid);
        Ok(islands)
    }

    /// Labels take more room than what comes of them, so that is moved down over them.
    #[inline(never)]
    fn border<'a>(
        &self,
        solid: &Solid<'_>,
        lattice: &Lattice,
        sites: Sites<'_>,
        site: u32,
        memo: &mut [u8],
        arena: &mut Arena<'a>,
    ) -> Result<Border<'a>, Full> {
        let mut spans = [Span::default(); 3];
        arena.lend(|words| {
            let mut inner = Arena::new(words);
            let mut labels = Labels::new(sites, self.noise, site, &mut inner)?;
            let nodes = region::nodes(solid, lattice, &mut labels, site, &mut inner)?;
            let after_nodes = inner.used();
            let border = Border::new(lattice, &mut labels, (site, nodes), memo, &mut inner)?;
            let (point_words, peak) = (size_of_val(border.points) / 4, inner.peak());
            spans = [
                Span::new::<u32>(after_nodes - nodes.len(), nodes.len()),
                Span::new::<border::Quad>(after_nodes, border.quads.len()),
                Span::new::<u32>(inner.used() - point_words, point_words),
            ];
            for (from, to) in spans.iter().flat_map(|span| span.start()..span.end()).zip(0..) {
                words.set(to, words.at(from as u32));
            }
            Ok(peak)
        })?;
        let [nodes, quads, points] = spans.map(|span| arena.take(span.end() - span.start()));
        Ok(Border { nodes: nodes?, quads: view(quads?), points: view(points?) })
    }
}
