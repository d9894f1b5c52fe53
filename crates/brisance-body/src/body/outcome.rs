//! What a hit did, and where.

use brisance_math::Vec3;

use super::Pick;
use super::landing::Landing;
use crate::hit::Shape;
use crate::reach::{Ball, FAR, Probe, Rod, Sheet, Triangle};

/// What a hit did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub(super) damaged: u32,
    pub(super) broken: u32,
    pub(super) anchors_broken: u32,
    pub(super) landing: Option<(Landing, Shape)>,
}

// Its numbers have been checked, so none is a NaN.
impl Eq for Outcome {}

#[cfg(feature = "defmt")]
impl defmt::Format for Outcome {
    fn format(&self, out: defmt::Formatter<'_>) {
        defmt::write!(out, "Outcome {{ damaged: {}, broken: {} }}", self.damaged, self.broken);
    }
}

impl Outcome {
    /// The number of bonds between fragments that lost health, those that broke among them.
    pub fn damaged(&self) -> u32 {
        self.damaged
    }

    /// The number of bonds between fragments that broke.
    pub fn broken(&self) -> u32 {
        self.broken
    }

    /// The number of anchors that broke.
    pub fn anchors_broken(&self) -> u32 {
        self.anchors_broken
    }

    /// The fragment of [`Outcome::landing`], which costs nothing to ask.
    pub fn landed_on(&self) -> Option<u32> {
        self.landing.map(|(landing, _)| landing.pick.fragment)
    }

    /// The fragment that it landed on, with the point and the normal there. `None` for a miss, a
    /// plane or a hit on a bond. Each call works out the point.
    ///
    /// A ray or a capsule lands where its axis enters. Otherwise the point is the fragment's nearest
    /// to the hit. Within a fragment, the normal points away from its centre.
    pub fn landing(&self) -> Option<Pick> {
        let (Landing { pick, corners }, shape) = self.landing?;
        let Some(corners) = corners else { return Some(pick) };
        let point = match shape {
            Shape::Capsule(start, end) => match Rod::new(start, end) {
                Some(rod) => nearest(&rod, corners),
                None => nearest(&Ball(start), corners),
            },
            Shape::Blade(blade) => nearest(&Sheet::new(blade), corners),
            _ => nearest(&Ball(pick.point), corners),
        };
        Some(Pick { point, ..pick })
    }
}

/// The point of a triangle that is nearest to a probe, by keeping the nearest quarter each time.
fn nearest(probe: &dyn Probe, mut triangle: Triangle) -> Vec3 {
    for _ in 0..20 {
        let [a, b, c] = triangle;
        let [ab, bc, ca] = [a + (b - a) * 0.5, b + (c - b) * 0.5, c + (a - c) * 0.5];
        let mut least = FAR;
        for quarter in [[ab, bc, ca], [a, ab, ca], [ab, b, bc], [ca, bc, c]] {
            let squared = probe.triangle_distance(&quarter, least);
            if squared < least {
                (least, triangle) = (squared, quarter);
            }
        }
    }
    triangle[0]
}
