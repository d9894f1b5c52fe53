//! Triangles over holes. They are only candidates: one stays if it ends up between solid and air.

use brisance::math::Aabb;

use super::budget::Budget;
use super::bvh::{Bvh, padded};
use super::grid::Scale;
use super::holes::{Hole, Openings};
use super::soup::{Kind, Soup};
use crate::model::polygon::{triangulate_ring, triangulate_rings};
use crate::model::{Point, triangle_vector};

/// The longest ring that gets the cover of least area, which takes cubic time.
const MAX_SEARCHED_RING: usize = 200;
/// The longest ring that is cut into ears, which may take quadratic time. Longer ones are split.
const MAX_EARED_RING: usize = 20_000;
/// Two rims are joined by a strip if that has under this share of the area of their covers.
const NARROW: f64 = 0.25;

/// For each triangle of a soup, the hole that it lies over. A face and a strip have none.
pub type Covers = Vec<Option<u32>>;

/// Adds triangles that span the openings.
pub fn add(soup: &mut Soup, openings: &Openings, scale: Scale, budget: &Budget) -> Covers {
    let holes = &openings.holes;
    let is_wanted = |hole: usize| !openings.component_of(holes[hole].triangle).is_sheet;
    let wanted: Vec<usize> = (0..holes.len()).filter(|&hole| is_wanted(hole)).collect();
    // Each outline, followed by the inner edges of its face.
    let mut faces: Vec<Vec<usize>> = vec![Vec::new(); holes.len()];
    let outlines =
        outlines(&wanted.iter().map(|&hole| &holes[hole]).collect::<Vec<_>>(), scale, budget);
    for (&hole, outline) in wanted.iter().zip(outlines) {
        match outline {
            Some(outer) => faces[wanted[outer]].push(hole),
            None => faces[hole].insert(0, hole),
        }
    }

    let mut over = vec![None; soup.triangles.len()];
    let mut add = |rims: &[usize], hole: Option<usize>, triangles: Vec<[usize; 3]>| {
        let vertices: Vec<u32> =
            rims.iter().flat_map(|&rim| &holes[rim].vertices).copied().collect();
        let look = soup.looks[holes[rims[0]].triangle as usize].added(Kind::Cover);
        over.extend(triangles.iter().map(|_| hole.map(|hole| hole as u32)));
        triangles.into_iter().for_each(|corners| soup.push(corners.map(|k| vertices[k]), look));
    };
    for face in faces.iter().filter(|face| !face.is_empty() && !budget.is_spent()) {
        let rings: Vec<&[Point]> = face.iter().map(|&hole| &holes[hole].ring[..]).collect();
        match (face.len() > 1).then(|| triangulate_rings(&rings, holes[face[0]].vector)).flatten() {
            Some(cover) => add(face, Some(face[0]), cover),
            None => face.iter().for_each(|&hole| {
                add(&[hole], Some(hole), cover(&holes[hole].ring, holes[hole].is_flat, budget))
            }),
        }
    }
    let alone: Vec<usize> = (0..holes.len()).filter(|&hole| faces[hole].len() == 1).collect();
    strips(holes, &alone, budget).into_iter().for_each(|(rims, strip)| add(&rims, None, strip));
    over
}

/// For each flat hole, the smallest one around it in the same plane, if that runs the other way.
/// The two are then the edges of one face, as at the end of a pipe or around a window.
fn outlines(holes: &[&Hole], scale: Scale, budget: &Budget) -> Vec<Option<usize>> {
    let tree =
        Bvh::new(holes.iter().map(|hole| (padded(hole.bounds, hole.slack(scale)), 0)), budget);
    let outline_of = |inner: &&Hole| {
        let mut around = Vec::new();
        let holds = |bounds: &Aabb<f64>| {
            bounds.contains(inner.bounds.min) && bounds.contains(inner.bounds.max)
        };
        tree.search(holds, |outer| around.push(outer as usize));
        around
            .sort_unstable_by(|&a, &b| holes[a].area().total_cmp(&holes[b].area()).then(a.cmp(&b)));
        let outer = around.into_iter().find(|&k| {
            budget.spend(holes[k].ring.len());
            holes[k].is_flat && holes[k].surrounds(inner, scale)
        })?;
        (holes[outer].vector.dot(inner.vector) < 0.0).then_some(outer)
    };
    let mut outlines: Vec<_> =
        holes.iter().map(|hole| hole.is_flat.then(|| outline_of(hole)).flatten()).collect();
    // What lies within an inner edge is an island, with an outline of its own.
    let mut by_area: Vec<usize> = (0..holes.len()).collect();
    by_area.sort_by(|&a, &b| holes[b].area().total_cmp(&holes[a].area()));
    for hole in by_area {
        outlines[hole] = outlines[hole].filter(|&outer| outlines[outer].is_none());
    }
    outlines
}

/// Strips between rims that run side by side, as do those of a bowl and its liner.
fn strips(
    holes: &[Hole],
    candidates: &[usize],
    budget: &Budget,
) -> Vec<([usize; 2], Vec<[usize; 3]>)> {
    let tree = Bvh::new(candidates.iter().map(|&hole| (holes[hole].bounds, 0)), budget);
    let mut found = Vec::new();
    for &first in candidates {
        let one = &holes[first];
        let slack = NARROW * one.area().sqrt();
        let (within, core) = (padded(one.bounds, slack), padded(one.bounds, -slack));
        let is_alike =
            |bounds: &Aabb<f64>| within.contains(bounds.min) && within.contains(bounds.max);
        let spans = |bounds: &Aabb<f64>| {
            (bounds.min - core.min).max(core.max - bounds.max).max(Point::ZERO) == Point::ZERO
        };
        tree.search(spans, |other| {
            let second = candidates[other as usize];
            let other = &holes[second];
            if first < second && is_alike(&other.bounds) && one.facing().dot(other.facing()) < -0.7
            {
                budget.spend(4 * (one.ring.len() + other.ring.len()));
                let (area, strip) = strip(&one.ring, &other.ring);
                let share = area / (one.area() + other.area());
                found.extend((share < NARROW).then_some((share, [first, second], strip)));
            }
        });
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut is_joined = vec![false; holes.len()];
    found.retain(|&(_, rims, _)| {
        let are_free = rims.iter().all(|&rim| !is_joined[rim]);
        rims.into_iter().for_each(|rim| is_joined[rim] |= are_free);
        are_free
    });
    found.into_iter().map(|(_, rims, strip)| (rims, strip)).collect()
}

/// The area and the triangles of a strip between two rings that run opposite ways. It takes the
/// shorter rung at each step. The second ring's corners are numbered after the first's.
fn strip(first: &[Point], second: &[Point]) -> (f64, Vec<[usize; 3]>) {
    let (m, n) = (first.len(), second.len());
    let point = |k: usize| if k < m { first[k] } else { second[k - m] };
    let rung = |a: usize, b: usize| (point(a) - point(b)).length_squared();
    let start = (0..n).min_by(|&a, &b| rung(0, m + a).total_cmp(&rung(0, m + b))).unwrap_or(0);
    let (one, other) = (|i: usize| i % m, |j: usize| m + (start + 2 * n - j) % n);
    let (mut i, mut j, mut triangles) = (0, 0, Vec::new());
    while i < m || j < n {
        if j == n || (i < m && rung(one(i + 1), other(j)) <= rung(one(i), other(j + 1))) {
            triangles.push([one(i), one(i + 1), other(j)]);
            i += 1;
        } else {
            triangles.push([one(i), other(j + 1), other(j)]);
            j += 1;
        }
    }
    (triangles.iter().map(|corners| triangle_vector(corners.map(point)).length()).sum(), triangles)
}

fn cover(ring: &[Point], is_flat: bool, budget: &Budget) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    if ring.len() > MAX_EARED_RING || (!is_flat && ring.len() > MAX_SEARCHED_RING) {
        // Clipping every other corner halves the ring.
        let kept: Vec<Point> = ring.iter().copied().step_by(2).collect();
        triangles.extend((1..ring.len()).step_by(2).map(|k| [k - 1, k, (k + 1) % ring.len()]));
        let halved = cover(&kept, is_flat, budget);
        triangles.extend(halved.into_iter().map(|corners| corners.map(|k| 2 * k)));
    } else if is_flat {
        triangulate_ring(ring, &mut triangles);
    } else {
        budget.spend(ring.len().pow(3) / 6);
        least_area(ring, &mut triangles);
    }
    triangles
}

/// The cover of least area, by dynamic programming over the stretches of the ring.
fn least_area(ring: &[Point], triangles: &mut Vec<[usize; 3]>) {
    let count = ring.len();
    let mut best = vec![(0.0, 0); count * count];
    for span in 2..count {
        for (first, last) in (0..count - span).map(|first| (first, first + span)) {
            // A small price on long diagonals settles ties in favour of plump triangles.
            let diagonal = 1e-4 * (ring[last] - ring[first]).length_squared();
            let costs = (first + 1..last).map(|apex| {
                let area = triangle_vector([ring[first], ring[apex], ring[last]]).length();
                (best[first * count + apex].0 + best[apex * count + last].0 + area + diagonal, apex)
            });
            best[first * count + last] =
                costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
    }
    let mut pending = vec![(0, count - 1)];
    while let Some((first, last)) = pending.pop() {
        if last - first >= 2 {
            let apex = best[first * count + last].1;
            triangles.push([first, apex, last]);
            pending.extend([(first, apex), (apex, last)]);
        }
    }
}
