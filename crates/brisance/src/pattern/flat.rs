//! Sites in one plane, whose cells are prisms that go straight through a slab.

use brisance_math::Vec3;
use libm::sqrtf;

use super::frame::Frame;
use super::random::Random;
use super::sample::{self, Sampler, within};
use super::space::Space;
use super::{Filled, Pattern, limit};

pub(super) fn planar(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    sites: &mut [[f32; 3]],
) -> Filled {
    Section::new(pattern, space, random).fill(random, sites).into()
}

pub(super) fn radial(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    sites: &mut [[f32; 3]],
) -> Filled {
    let section = Section::new(pattern, space, random);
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
    let (mut rings, mut filled) = ((fewest_rings as u32).max(1), 0);
    for _ in 0..12 {
        filled = web.fill(&section, rings, &mut random.clone(), sites);
        if filled == sites.len() || rings as f32 > 8.0 * fewest_rings {
            break;
        }
        let growth = limit(wanted / filled as f32, 1.0, 2.0);
        rings = ((rings as f32 * growth) as u32).saturating_add(1);
    }
    let substitutes = section.fill(random, sites.get_mut(filled..).unwrap_or_default());
    Filled { sites: filled + substitutes, substitutes }
}

/// A plane through the slab.
struct Section<'a> {
    space: &'a Space<'a>,
    frame: Frame,
    depth: f32,
}

impl<'a> Section<'a> {
    /// The middle plane, unless another runs through clearly more of the solid.
    fn new(pattern: &Pattern, space: &'a Space<'a>, random: &mut Random) -> Self {
        let frame = Frame::new(space, pattern.normal);
        let mut probes = [[0.0; 3]; 24];
        let count = sample::uniform(space, random, &mut probes);
        let probes = || probes.iter().take(count).map(|&probe| frame.measure(probe.into()));
        let reached = |depth: f32| {
            probes().filter(|&at| space.contains(frame.point(Vec3 { z: depth, ..at }))).count()
        };
        let mut depth = frame.bounds.centre().z;
        let mut best = reached(depth);
        best += best / 4;
        for probe in probes() {
            if best >= count {
                break;
            }
            let score = reached(probe.z);
            if score > best {
                (depth, best) = (probe.z, score);
            }
        }
        Self { space, frame, depth }
    }

    fn point(&self, measure: Vec3) -> Vec3 {
        self.frame.point(Vec3 { z: self.depth, ..measure })
    }

    fn fill(&self, random: &mut Random, sites: &mut [[f32; 3]]) -> usize {
        let cover = |_: &_, share| self.point(within(&self.frame.bounds, share));
        let admit = |point| Some(self.point(self.frame.measure(point)));
        Sampler { cover: &cover, admit: &admit, ..Sampler::new(self.space) }.fill(random, sites)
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
        random: &mut Random,
        sites: &mut [[f32; 3]],
    ) -> usize {
        let sector = 1.0 / self.spokes as f32;
        // The power 1.5 makes the rings close near the centre and far apart at the rim.
        let radius_of = |ring: f32| {
            let share = (ring + 0.75) / rings as f32;
            self.radius * share * sqrtf(share)
        };
        let (first_turn, angles) = (random.share(), Random::new(random.bits().into()));
        let mut filled = 0;
        for ring in 0..rings {
            let radius = radius_of(ring as f32);
            let gap = radius_of(ring as f32 + 0.5) - radius_of(ring as f32 - 0.5);
            // Straying further than the next spoke is away would bend the crack between them.
            let room = limit(core::f32::consts::TAU * radius * sector, 0.0, gap);
            let mut angles = angles.clone();
            for spoke in 0..self.spokes {
                let turn = (spoke as f32 + first_turn + self.jitter * angles.centred()) * sector;
                let distance = radius + 0.6 * self.jitter * room * random.centred();
                let point = section.point(self.centre + direction(turn) * distance);
                let Some(site) = sites.get_mut(filled) else { return filled };
                if section.space.contains(point) {
                    *site = point.into();
                    filled += 1;
                }
            }
        }
        filled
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
