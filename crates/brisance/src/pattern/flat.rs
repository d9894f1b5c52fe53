//! Sites in one plane, whose cells are prisms that go straight through a slab.

use brisance_math::Vec3;
use libm::sqrtf;

use super::budget::{Resumable, once};
use super::frame::{Frame, Framing};
use super::random::Random;
use super::sample::{Filling, Sampler, within};
use super::space::Space;
use super::{Filled, Pattern, limit};

/// How far a flat pattern has come.
#[derive(Default)]
pub(super) struct Slab {
    framing: Framing,
    probing: Probing,
    weaving: Weaving,
    filling: Option<Filling>,
}

pub(super) fn planar(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    slab: &mut Slab,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let section = Section::new(pattern, space, random, slab)?;
    section.fill(random, &mut slab.filling, sites).map(Filled::from)
}

pub(super) fn radial(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    slab: &mut Slab,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let section = Section::new(pattern, space, random, slab)?;
    let bounds = section.frame.bounds;
    let centre = section.frame.measure(space.point(pattern.point)).max(bounds.min).min(bounds.max);
    let corner = Vec3 { z: 0.0, ..(centre - bounds.min).max(bounds.max - centre) }.length();
    let wanted = sites.len() as f32;
    let web = Web {
        centre,
        radius: pattern.radius.map_or(0.85 * corner, |r| limit(space.length(r), 0.0, corner)),
        spokes: pattern.spokes.unwrap_or((1.8 * sqrtf(wanted)) as u32 + 1).min(sites.len() as u32),
        jitter: pattern.jitter.unwrap_or(0.5),
    };
    // Rings are added until enough of their sites are inside. The rest, if any, go anywhere.
    let fewest_rings = wanted / web.spokes as f32;
    let Weaving { rings, tries, pass, filled } = &mut slab.weaving;
    let rings = rings.get_or_insert((fewest_rings as u32).max(1));
    let filled = once(filled, || {
        loop {
            let begun = pass.get_or_insert_with(|| Pass::new(random.clone()));
            let filled = web.fill(&section, *rings, begun, sites)?;
            *pass = None;
            *tries += 1;
            if filled == sites.len() || *rings as f32 > 8.0 * fewest_rings || *tries == 12 {
                return Ok(filled);
            }
            let growth = limit(wanted / filled as f32, 1.0, 2.0);
            *rings = ((*rings as f32 * growth) as u32).saturating_add(1);
        }
    })?;
    let rest = sites.get_mut(filled..).unwrap_or_default();
    let substitutes = section.fill(random, &mut slab.filling, rest)?;
    Ok(Filled { sites: filled + substitutes, substitutes })
}

/// The search for enough rings.
#[derive(Default)]
struct Weaving {
    rings: Option<u32>,
    tries: u32,
    pass: Option<Pass>,
    filled: Option<usize>,
}

/// The search for the depth of a [`Section`], by how many points of the solid are over or under it.
#[derive(Default)]
struct Probing {
    probes: [[f32; 3]; 24],
    count: Option<usize>,
    tried: usize,
    /// A depth and its score.
    best: Option<(f32, usize)>,
}

/// A plane through the slab.
struct Section<'a> {
    space: &'a Space<'a>,
    frame: Frame,
    depth: f32,
}

impl<'a> Section<'a> {
    /// The middle plane, unless another runs through clearly more of the solid.
    fn new(
        pattern: &Pattern,
        space: &'a Space<'a>,
        random: &mut Random,
        Slab { framing, probing, filling, .. }: &mut Slab,
    ) -> Resumable<Self> {
        let frame = framing.frame(space, pattern.normal)?;
        let Probing { probes, count, tried, best } = probing;
        let count = once(count, || Sampler::new(space).fill(random, filling, probes))?;
        let probes = || probes.iter().take(count).map(|&probe| frame.measure(probe.into()));
        let reached = |depth: f32| {
            space.budget.ask(1)?;
            Ok(probes().filter(|&at| space.contains(frame.point(Vec3 { z: depth, ..at }))).count())
        };
        let (mut depth, mut most) = once(best, || {
            let middle = frame.bounds.centre().z;
            reached(middle).map(|score| (middle, score + score / 4))
        })?;
        for probe in probes().skip(*tried) {
            if most >= count {
                break;
            }
            let score = reached(probe.z)?;
            if score > most {
                (depth, most) = *best.insert((probe.z, score));
            }
            *tried += 1;
        }
        Ok(Self { space, frame, depth })
    }

    fn point(&self, measure: Vec3) -> Vec3 {
        self.frame.point(Vec3 { z: self.depth, ..measure })
    }

    fn fill(
        &self,
        random: &mut Random,
        filling: &mut Option<Filling>,
        sites: &mut [[f32; 3]],
    ) -> Resumable<usize> {
        let cover = &|_: &_, share| self.point(within(&self.frame.bounds, share));
        let admit = &|space: &Space<'_>, point| space.inside(self.point(self.frame.measure(point)));
        Sampler { cover, admit, ..Sampler::new(self.space) }.fill(random, filling, sites)
    }
}

/// How far [`Web::fill`] has come.
struct Pass {
    random: Random,
    first_turn: f32,
    /// Every ring draws the same angles: those from the first of these, which the second has reached.
    angles: [Random; 2],
    ring: u32,
    spoke: u32,
    filled: usize,
}

impl Pass {
    fn new(mut random: Random) -> Self {
        let first_turn = random.share();
        let angles = Random::new(random.bits().into());
        Self { random, first_turn, angles: [angles.clone(), angles], ring: 0, spoke: 0, filled: 0 }
    }
}

struct Web {
    centre: Vec3,
    radius: f32,
    spokes: u32,
    jitter: f32,
}

impl Web {
    /// Writes the sites that are inside the solid, from the middle outwards, while there is room.
    fn fill(
        &self,
        section: &Section<'_>,
        rings: u32,
        pass: &mut Pass,
        sites: &mut [[f32; 3]],
    ) -> Resumable<usize> {
        let sector = 1.0 / self.spokes as f32;
        // The power 1.5 makes the rings close near the centre and far apart at the rim.
        let radius_of = |ring: f32| {
            let share = (ring + 0.75) / rings as f32;
            self.radius * share * sqrtf(share)
        };
        let Pass { random, first_turn, angles: [first_angles, angles], ring, spoke, filled } = pass;
        while *ring < rings {
            let radius = radius_of(*ring as f32);
            let gap = radius_of(*ring as f32 + 0.5) - radius_of(*ring as f32 - 0.5);
            // Straying further than the next spoke is away would bend the crack between them.
            let room = limit(core::f32::consts::TAU * radius * sector, 0.0, gap);
            while *spoke < self.spokes {
                let Some(site) = sites.get_mut(*filled) else { return Ok(*filled) };
                section.space.budget.ask(4)?;
                let turn = (*spoke as f32 + *first_turn + self.jitter * angles.centred()) * sector;
                let distance = radius + 0.6 * self.jitter * room * random.centred();
                let point = section.point(self.centre + direction(turn) * distance);
                if section.space.contains(point) {
                    *site = point.into();
                    *filled += 1;
                }
                *spoke += 1;
            }
            *angles = first_angles.clone();
            *spoke = 0;
            *ring += 1;
        }
        Ok(*filled)
    }
}

/// The unit vector at so many turns from X towards Y, for up to about two turns: a short series
/// for a small angle, which is then doubled.
fn direction(turns: f32) -> Vec3 {
    let angle = turns * (core::f32::consts::TAU / 32.0);
    let square = angle * angle;
    let mut cos = 1.0 - square / 2.0 * (1.0 - square / 12.0 * (1.0 - square / 30.0));
    let mut sin = angle * (1.0 - square / 6.0 * (1.0 - square / 20.0));
    for _ in 0..5 {
        (cos, sin) = (cos * cos - sin * sin, 2.0 * sin * cos);
    }
    Vec3::new(cos, sin, 0.0).normalized().unwrap_or_default()
}

#[test]
fn directions_are_sines_and_cosines() {
    for step in -20..=150 {
        let turns = step as f32 / 100.0;
        let (sin, cos) = libm::sincosf(turns * core::f32::consts::TAU);
        assert!((direction(turns) - Vec3::new(cos, sin, 0.0)).length() < 1e-5, "{turns}");
    }
}
