//! Sites on a lattice that divides the solid's box: the finest with no more inside than are wanted.

use brisance_math::Vec3;
use libm::sqrtf;

use super::frame::Frame;
use super::random::Random;
use super::sample::within;
use super::space::Space;
use super::{Filled, Pattern, even, limit};

/// Bricks across, up and through.
pub(super) type Counts = [u32; 3];

pub(super) fn fill(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    sites: &mut [[f32; 3]],
) -> Filled {
    let frame = Frame::new(space, pattern.normal);
    let wall = Wall { space, frame, wanted: sites.len() as u32, brick_at: |place| place };
    let Some((counts, inside)) = wall.fit(pattern.proportions.into()) else {
        let substitutes = even::fill(space, random, sites);
        return Filled { sites: substitutes, substitutes };
    };
    let jitter = pattern.jitter.unwrap_or(0.0);
    for (site, place) in sites.iter_mut().zip(wall.inside(counts).map(middle)) {
        let stray = Vec3::new(random.centred(), random.centred(), random.centred()) * jitter;
        let strayed = wall.point(counts, place + stray);
        *site = if space.contains(strayed) { strayed } else { wall.point(counts, place) }.into();
    }
    (inside as usize).into()
}

pub(super) struct Wall<'a> {
    pub space: &'a Space<'a>,
    pub frame: Frame,
    /// The most bricks.
    pub wanted: u32,
    /// Which brick a place of the lattice is part of. Those of one brick follow each other in a row.
    pub brick_at: fn([u32; 3]) -> [u32; 3],
}

impl Wall<'_> {
    /// A lattice whose places have about these proportions, and its bricks. `None` if they are too few.
    pub fn fit(&self, proportions: Vec3) -> Option<(Counts, u32)> {
        Some(self.adjusted(self.finest(proportions)))
            .filter(|&(_, inside)| inside > self.wanted / 4)
    }

    /// Bisects on the size of a brick of these proportions. Returns it with its count inside.
    fn finest(&self, proportions: Vec3) -> (Counts, u32) {
        let brick = (proportions / proportions.max_abs()).max(Vec3::new(1e-6, 1e-6, 1e-6));
        let size = self.frame.bounds.size();
        let lengths = Vec3::new(size.x / brick.x, size.y / brick.y, size.z / brick.z);
        let lengths = lengths / lengths.max_abs();
        let mut best = ([1; 3], self.count([1; 3]).unwrap_or(0));
        let (mut low, mut high, mut refused) = (1.0, 2.0 * self.most_places(), [0; 3]);
        for _ in 0..32 {
            let middle = sqrtf(low * high);
            let counts = (lengths * middle).to_array().map(|n| limit(n + 0.5, 1.0, 4e9) as u32);
            let inside = match counts {
                _ if counts == best.0 => Some(best.1),
                _ if counts == refused => None,
                _ => self.count(counts),
            };
            match inside {
                Some(inside) if inside >= best.1 => (low, best) = (middle, (counts, inside)),
                Some(_) => low = middle,
                None => (high, refused) = (middle, counts),
            }
        }
        best
    }

    /// Tries a row or two more or fewer each way, which often gives just the number wanted.
    fn adjusted(&self, (start, inside): (Counts, u32)) -> (Counts, u32) {
        let share_inside = inside as f32 / places(start);
        // A brick half as large again one way costs as much as a twentieth of the bricks missing.
        let score = |counts: Counts, inside: f32| {
            let change = |(a, b): (u32, u32)| a.max(b) as f32 / a.min(b) as f32 - 1.0;
            inside / self.wanted as f32
                - 0.1 * counts.into_iter().zip(start).map(change).sum::<f32>()
        };
        let (mut best, mut best_score) = ((start, inside), score(start, inside as f32));
        let [xs, ys, zs] =
            start.map(|count| count.saturating_sub(2).max(1)..count.saturating_add(3));
        for counts in lattice(xs, ys, zs) {
            let expected = share_inside * places(counts);
            if expected > self.wanted as f32 || score(counts, expected) < best_score + 0.01 {
                continue;
            }
            if let Some(inside) = self.count(counts)
                && score(counts, inside as f32) > best_score
            {
                (best, best_score) = ((counts, inside), score(counts, inside as f32));
            }
        }
        best
    }

    /// Bounds the work on a solid that fills little of its box.
    fn most_places(&self) -> f32 {
        let wanted = self.wanted as f32;
        limit(64.0 * wanted, 0.0, 1e5 + 8.0 * wanted)
    }

    /// How many bricks have their middles inside, unless that is too many.
    fn count(&self, counts: Counts) -> Option<u32> {
        if places(counts) > self.most_places() {
            return None;
        }
        let mut last = None;
        let bricks = self.inside(counts).map(self.brick_at);
        bricks
            .filter(|&brick| last.replace(brick) != Some(brick))
            .try_fold(0, |count, _| (count < self.wanted).then(|| count + 1))
    }

    /// The places that have their middles inside.
    pub fn inside(&self, counts: Counts) -> impl Iterator<Item = [u32; 3]> {
        let [xs, ys, zs] = counts.map(|count| 0..count);
        lattice(xs, ys, zs)
            .filter(move |&place| self.space.contains(self.point(counts, middle(place))))
    }

    /// The point that is so many bricks from the box's corner.
    pub fn point(&self, counts: Counts, place: Vec3) -> Vec3 {
        let [x, y, z] = counts.map(|count| count as f32);
        let share = Vec3::new(place.x / x, place.y / y, place.z / z);
        self.frame.point(within(&self.frame.bounds, share))
    }
}

pub(super) fn middle(place: [u32; 3]) -> Vec3 {
    place.map(|index| index as f32 + 0.5).into()
}

fn places(counts: Counts) -> f32 {
    counts.into_iter().map(|count| count as f32).product()
}

type Indices = core::ops::Range<u32>;

/// Row by row, from the bottom.
fn lattice(xs: Indices, ys: Indices, zs: Indices) -> impl Iterator<Item = [u32; 3]> {
    let rows = ys.flat_map(move |y| zs.clone().map(move |z| (y, z)));
    rows.flat_map(move |(y, z)| xs.clone().map(move |x| [x, y, z]))
}
