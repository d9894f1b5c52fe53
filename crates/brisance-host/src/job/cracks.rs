//! Where the cracks run: what the user asks for, with each part's kind to fill in the rest.

use std::cmp::Ordering;
use std::ops::Range;

use brisance::math::{MassProperties, Vec3};
use brisance::{Pattern, Rough, Solid};

use super::plan::{Plan, Portion};
use super::{Error, Part, Subject, shares};
use crate::makeup::Kind;
use crate::model::{Point, narrow, principal, widen};

/// A part is a pane if it is under this share as thick as it is wide.
const PANE: f64 = 0.15;
/// Sides within this share of each other are about as long.
const ALIKE: f64 = 0.95;
/// The length, height and depth of a common brick.
const COMMON_BRICK: [f32; 3] = [3.0, 1.0, 1.5];

/// One of the [`Pattern`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// [`Pattern::uniform`].
    Uniform,
    /// [`Pattern::even`].
    Even,
    /// [`Pattern::impact`].
    Impact,
    /// [`Pattern::radial`].
    Radial,
    /// [`Pattern::planar`].
    Planar,
    /// [`Pattern::bricks`].
    Bricks,
    /// [`Pattern::masonry`], with two sites for each cell that is asked for, merged in pairs.
    Masonry,
}

/// The way along which cells are stretched, and splinter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Grain {
    /// None, even in wood.
    Off,
    /// Each part's longest.
    Longest,
    /// One for all the parts.
    Along([f32; 3]),
}

/// How a subject is to break. What is `None` is left to each part's [`Kind`], and then to the
/// [`Pattern`]. The example of [`makeup`](crate::makeup) shows it in use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cracks {
    /// How many cells there are in all. They are shared out among the parts by area, with more near
    /// the impact, and each part has at least one.
    pub cells: Option<u32>,
    /// Picks one of many arrangements.
    pub seed: u64,
    /// With no kind it is uniform, or impact if there is an impact.
    pub style: Option<Style>,
    /// The point that is struck, measured as the solid is. It is otherwise each part's middle.
    pub impact: Option<[f32; 3]>,
    /// [`Pattern::radius`].
    pub radius: Option<f32>,
    /// [`Pattern::spokes`].
    pub spokes: Option<u32>,
    /// [`Pattern::normal`].
    pub normal: Option<[f32; 3]>,
    /// [`Pattern::proportions`].
    pub proportions: Option<[f32; 3]>,
    /// [`Pattern::jitter`].
    pub jitter: Option<f32>,
    /// [`Rough::new`].
    pub rough: Option<f32>,
    /// [`Rough::detail`].
    pub rough_detail: Option<f32>,
    /// [`Rough::grain`].
    pub grain: Option<Grain>,
}

/// What came of scattering, summed over the parts.
#[derive(Default)]
struct Tally {
    wanted: usize,
    found: usize,
    /// Sites that follow `even`, and `planar`, in place of their own pattern.
    even: usize,
    planar: usize,
}

impl Cracks {
    /// Scatters sites in the subject: in each part by itself if its makeup names parts or kinds.
    ///
    /// # Errors
    /// If an option is out of range, or the subject is too thin to hold a site.
    pub fn plan(&self, subject: &Subject) -> Result<Plan, Error> {
        if !subject.makeup.is_given() {
            return self.plan_solid(&subject.solid());
        }
        let (mut plan, mut tally) = (Plan::default(), Tally::default());
        for (part, cells) in subject.parts().zip(shares::of(subject, self)) {
            let (solid, start) = (part.solid(), plan.sites.len());
            let own = self.for_part(part, &solid);
            // Refuses options that are out of range, even where none is used.
            own.pattern(&solid).scatter(&solid, &mut [])?;
            let scattered = (cells > 1).then(|| own.scatter(&solid, cells, &mut tally));
            match scattered {
                Some(Ok(sites)) => plan.sites.extend(sites),
                Some(Err(error)) if part.is_whole => return Err(error.into()),
                // A part that is too thin for a site stays in one piece.
                _ => plan.sites.push(solid.bounds().centre().into()),
            }
            plan.portions.push(own.portion(&solid, start..plan.sites.len()));
        }
        plan.notes = tally.notes(self.cells.is_some());
        Ok(plan)
    }

    /// The same for a solid that has no parts and no kind.
    ///
    /// # Errors
    /// Those of [`Cracks::plan`].
    pub fn plan_solid(&self, solid: &Solid<'_>) -> Result<Plan, Error> {
        let mut tally = Tally::default();
        let sites = self.scatter(solid, self.cells.unwrap_or(shares::USUAL_CELLS), &mut tally)?;
        let portions = vec![self.portion(solid, 0..sites.len())];
        Ok(Plan { sites, portions, notes: tally.notes(self.cells.is_some()) })
    }

    /// Cuts every part that can break with the same given sites.
    pub fn plan_at(&self, subject: &Subject, sites: Vec<[f32; 3]>) -> Plan {
        let given = Self { style: Some(Style::Uniform), ..*self };
        let portion = |part: &Part| {
            let most = if part.kind == Some(Kind::Unbreakable) { 1 } else { usize::MAX };
            let solid = part.solid();
            given.for_part(part, &solid).portion(&solid, 0..sites.len().min(most))
        };
        let portions = match subject.makeup.is_given() {
            true => subject.parts().map(portion).collect(),
            false => vec![given.portion(&subject.solid(), 0..sites.len())],
        };
        Plan { sites, portions, notes: Vec::new() }
    }

    /// These, with what the part's kind and shape decide filled in.
    fn for_part(&self, part: &Part, solid: &Solid<'_>) -> Self {
        let mut own = *self;
        // Parts of one shape would otherwise break alike.
        own.seed = self.seed.wrapping_add((part.index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let is_pane = || {
            let [(_, thickness), (_, width), _] = sides(solid);
            thickness < PANE * width
        };
        own.style = self.style.or(match part.kind {
            Some(Kind::Brick) => Some(Style::Masonry),
            Some(Kind::Glass) if is_pane() => Some(Style::Radial),
            Some(Kind::Stone | Kind::Ceramic) if self.impact.is_none() => Some(Style::Even),
            _ => None,
        });
        if part.kind == Some(Kind::Brick) {
            own.proportions = self.proportions.or(Some(COMMON_BRICK));
        }
        own.rough = self.rough.or(part.kind.map(|kind| kind.traits().rough));
        own.grain = self.grain.or((part.kind == Some(Kind::Wood)).then_some(Grain::Longest));
        own
    }

    fn chosen_style(&self) -> Style {
        self.style.unwrap_or(if self.impact.is_some() { Style::Impact } else { Style::Uniform })
    }

    fn portion(&self, solid: &Solid<'_>, sites: Range<usize>) -> Portion {
        let is_paired = self.style == Some(Style::Masonry);
        Portion { sites, is_paired, rough: self.roughness(solid) }
    }

    /// How rough the cuts of a solid with no kind are.
    pub fn roughness(&self, solid: &Solid<'_>) -> Rough {
        let direction = match self.grain {
            None | Some(Grain::Off) => None,
            Some(Grain::Longest) => Some(longest(solid)),
            Some(Grain::Along(direction)) => Some(direction),
        };
        let mut rough = Rough::new(self.rough.unwrap_or(0.0)).seed(self.seed);
        rough = self.rough_detail.into_iter().fold(rough, Rough::detail);
        direction.into_iter().fold(rough, Rough::grain)
    }

    fn pattern(&self, solid: &Solid<'_>) -> Pattern {
        let point = self.impact.unwrap_or(solid.bounds().centre().into());
        let mut pattern = match self.chosen_style() {
            Style::Uniform => Pattern::uniform(),
            Style::Even => Pattern::even(),
            Style::Impact => Pattern::impact(point),
            Style::Radial => Pattern::radial(point),
            Style::Planar => Pattern::planar(),
            Style::Bricks => Pattern::bricks(),
            Style::Masonry => Pattern::masonry(),
        };
        pattern = self.radius.into_iter().fold(pattern, Pattern::radius);
        pattern = self.spokes.into_iter().fold(pattern, Pattern::spokes);
        pattern = self.normal.into_iter().fold(pattern, Pattern::normal);
        pattern = self.proportions.into_iter().fold(pattern, Pattern::proportions);
        self.jitter.into_iter().fold(pattern, Pattern::jitter).seed(self.seed)
    }

    fn scatter(
        &self,
        solid: &Solid<'_>,
        cells: u32,
        tally: &mut Tally,
    ) -> Result<Vec<[f32; 3]>, brisance::Error> {
        let each = if self.style == Some(Style::Masonry) { 2 } else { 1 };
        let mut sites = vec![[0.0; 3]; each * cells as usize];
        let (found, substitutes) =
            self.pattern(solid).scatter_with_substitutes(solid, &mut sites)?;
        let found = found.len();
        sites.truncate(found);
        tally.wanted += cells as usize;
        tally.found += found / each;
        match self.style {
            Some(Style::Radial) => tally.planar += substitutes,
            _ => tally.even += substitutes / each,
        }
        Ok(sites)
    }
}

impl Tally {
    fn notes(&self, was_counted: bool) -> Vec<String> {
        let Self { wanted, found, even, planar } = self;
        let fewer = format!("this pattern fits {found} sites here, not {wanted}");
        let no_bricks = format!(
            "bricks do not fit so thin a shape, so {even} sites fall back to the even pattern"
        );
        let no_rings = format!(
            "the rings do not hold every site, so {planar} fall back to the planar pattern"
        );
        let notes = [
            (was_counted && found < wanted, fewer),
            (*even > 0, no_bricks),
            (*planar > 0, no_rings),
        ];
        notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note).collect()
    }
}

/// The solid's longest direction. Where the next is about as long, as in a square top, the inertia
/// tells nothing, and it is that of the longest edge.
fn longest(solid: &Solid<'_>) -> [f32; 3] {
    let [(_, thickness), (_, width), (direction, length)] = sides(solid);
    let mut best = direction;
    if width > ALIKE * length {
        let triangles = (0..).map_while(|index| solid.triangle(index));
        // A triangle's longest side is often the diagonal of a quad.
        best = triangles
            .map(middle_side)
            .max_by(by_length)
            .filter(|side| side.length() > thickness / 2.0)
            .unwrap_or(direction);
    }
    narrow(best.normalized().unwrap_or(Point::new(0.0, 1.0, 0.0)))
}

fn middle_side(corners: [[f32; 3]; 3]) -> Point {
    let [a, b, c] = corners.map(widen);
    let mut sides = [b - a, c - b, a - c];
    sides.sort_by(by_length);
    sides[1]
}

fn by_length(a: &Point, b: &Point) -> Ordering {
    a.length_squared().total_cmp(&b.length_squared())
}

/// The direction and the length of each side of the box that has a solid's inertia, shortest first.
fn sides(solid: &Solid<'_>) -> [(Point, f64); 3] {
    let mass = MassProperties::of_triangles((0..).map_while(|index| solid.triangle(index)));
    let (turn, moments) = principal::axes(mass.inertia());
    let sum: f64 = moments.iter().sum();
    let mut sides = [0, 1, 2].map(|axis| {
        let direction = turn.apply(Vec3::from([0, 1, 2].map(|k| f64::from(k == axis))));
        (direction, (6.0 * (sum - 2.0 * moments[axis]) / mass.volume()).max(0.0).sqrt())
    });
    sides.sort_by(|a, b| a.1.total_cmp(&b.1));
    sides
}
