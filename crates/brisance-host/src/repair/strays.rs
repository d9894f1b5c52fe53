//! Scraps that lie far from the model. Repair measures by the model's size, which they inflate.

use brisance::math::Aabb;

use super::Error;
use super::bvh::padded;
use super::soup::Welded;
use super::topology::{Edges, Groups};
use crate::model::{Point, narrow};

/// The share of the area that may be dropped.
const MOST_AREA: f64 = 1e-3;
/// How far a stray lies from the rest, in diagonals of the rest.
const FAR: f64 = 10.0;
/// A largest part under this share of the model's size is lost in it.
const LOST: f64 = 0.01;

struct Part {
    index: usize,
    area: f64,
    bounds: Aabb<f64>,
}

/// The connected parts, the largest first.
pub(super) struct Parts {
    groups: Groups,
    list: Vec<Part>,
}

impl Parts {
    pub(super) fn of(welded: &Welded) -> Self {
        let (view, groups) = (welded.view(), Edges::of(&welded.triangles).connected());
        let part = |(index, group): (usize, &[u32])| {
            let triangles = group.iter().copied();
            Part {
                index,
                area: view.measure(triangles.clone()).area,
                bounds: view.bounds(triangles),
            }
        };
        let mut list: Vec<Part> = groups.iter().enumerate().map(part).collect();
        list.sort_by(|a, b| b.area.total_cmp(&a.area));
        Self { groups, list }
    }

    /// Drops the strays from the surface that these parts are of, and returns how many there were.
    pub(super) fn drop_strays(&mut self, welded: &mut Welded) -> usize {
        let total: f64 = self.list.iter().map(|part| part.area).sum();
        let Some(mut body) = self.list.first().map(|part| part.bounds) else { return 0 };
        let mut left = total;
        for part in &self.list {
            if left > MOST_AREA * total {
                body = body.including(part.bounds.min).including(part.bounds.max);
            }
            left -= part.area;
        }
        let near = padded(body, FAR * body.size().length());
        let mut is_stray = vec![false; self.groups.count()];
        self.list.iter().for_each(|part| is_stray[part.index] = !near.overlaps(&part.bounds));
        self.list.retain(|part| !is_stray[part.index]);
        let count = is_stray.len() - self.list.len();
        if count > 0 {
            welded.retain(|triangle| !is_stray[self.groups.of_member[triangle] as usize]);
        }
        count
    }

    /// The error to give if nothing is left of a model of this size.
    pub(super) fn why_nothing_is_left(&self, size: f64, origin: Point) -> Error {
        let Some(largest) = self.list.first() else { return Error::NoVolume };
        let centre = largest.bounds.centre();
        let distance = |part: &&Part| (part.bounds.centre() - centre).length();
        let farthest = self.list.iter().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        match farthest
            .filter(|_| largest.area > 0.0 && largest.bounds.size().length() < LOST * size)
        {
            Some(far) => Error::Scattered {
                places: [centre, far.bounds.centre()].map(|place| narrow(place + origin)),
            },
            None => Error::NoVolume,
        }
    }
}
