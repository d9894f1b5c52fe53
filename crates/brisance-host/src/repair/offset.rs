//! Moving surfaces along their normals.

use brisance::math::Aabb;

use super::budget::Budget;
use super::bvh::Bvh;
use super::grid::Scale;
use super::rays::{Hit, Target};
use super::soup::{Kind, Soup, View};
use super::topology::{Edges, side_ends};
use crate::model::{Point, triangle_vector};

/// How many times further than its faces a sharp corner may move.
const MITRE_LIMIT: f64 = 2.0;
/// Holds a vertex still in directions that its faces say little about.
const DAMPING: f64 = 0.01;

/// A move with under this share of its length along a cover is that of a brim, which lies on the
/// cover and has no room behind it.
const BRIM: f64 = 0.1;

/// For each vertex, the move that takes each of its faces forward by its distance, or as near as
/// can be. A face that has none may move any way.
fn mitres(soup: &Soup, distance: impl Fn(u32) -> Option<f64>) -> Vec<Point> {
    // The normal equations of least squares: the three rows of a matrix, then the right side.
    let mut systems = vec![[Point::ZERO; 4]; soup.points.len()];
    for triangle in soup.view().all() {
        let corners = soup.view().corners(triangle);
        let Some(normal) = triangle_vector(corners).normalized() else { continue };
        let Some(distance) = distance(triangle) else { continue };
        for (k, vertex) in soup.triangles[triangle as usize].into_iter().enumerate() {
            let [a, b] = [1, 2].map(|step| (corners[(k + step) % 3] - corners[k]).normalized());
            // The chord stands in for the corner's angle, and needs no trigonometry. The sine
            // silences slivers, whose normals mean little.
            let weight =
                a.zip(b).map_or(0.0, |(a, b)| (a - b).length() * a.cross(b).length().min(0.01));
            let factors = [normal.x, normal.y, normal.z, distance];
            for (row, factor) in systems[vertex as usize].iter_mut().zip(factors) {
                *row += normal * (factor * weight);
            }
        }
    }
    systems.into_iter().map(solve).collect()
}

fn solve([x, y, z, target]: [Point; 4]) -> Point {
    let damping = DAMPING * (x.x + y.y + z.z);
    let p = x + Point::new(damping, 0.0, 0.0);
    let q = y + Point::new(0.0, damping, 0.0);
    let r = z + Point::new(0.0, 0.0, damping);
    let determinant = p.dot(q.cross(r));
    // Each round takes back most of the error that the damping makes.
    let step = (0..4).fold(Point::ZERO, |step, _| {
        let rest = target - Point::new(x.dot(step), y.dot(step), z.dot(step));
        step + (q.cross(r) * rest.x + r.cross(p) * rest.y + p.cross(q) * rest.z) / determinant
    });
    if step.is_finite() { step * (MITRE_LIMIT / step.length()).min(1.0) } else { Point::ZERO }
}

/// Moves each face forward by its share of the tolerance, so that solids that touch overlap.
pub fn grow(soup: &mut Soup, share: impl Fn(u32) -> Option<f64>, scale: Scale) {
    for (mitre, point) in mitres(soup, share).into_iter().zip(&mut soup.points) {
        *point += mitre * scale.tolerance;
    }
}

/// For each vertex on a rim, the direction in which the covers face there, if they agree on it.
pub fn rim_normals(covers: View) -> Vec<Option<Point>> {
    let mut sums = vec![(Point::ZERO, 0.0); covers.points.len()];
    for (triangle, corners) in covers.all().zip(covers.triangles) {
        let vector = covers.vector(triangle);
        for &vertex in corners {
            let (sum, area) = &mut sums[vertex as usize];
            (*sum, *area) = (*sum + vector, *area + vector.length());
        }
    }
    sums.into_iter()
        .map(|(sum, area)| sum.normalized().filter(|_| sum.length() > 0.99 * area))
        .collect()
}

/// A move that would leave through a cover, turned to run along it and to give the same thickness.
fn along_cover(step: Point, normal: Point) -> Point {
    let level = step - normal * step.dot(normal).max(0.0);
    let share = level.length() / step.length();
    if share > BRIM { level * (share.recip().min(MITRE_LIMIT) / share) } else { step }
}

/// The covers that a slab must stay behind, and the box that it must stay in.
pub struct Limits<'a> {
    /// For each vertex of the sheet, from [`rim_normals`].
    pub rims: Vec<Option<Point>>,
    pub lids: Target<'a>,
    pub room: Option<Aabb<f64>>,
}

/// A closed slab from `ahead` in front of a sheet to `behind` at its back. Its first half of points
/// and its first triangles are the front. The back comes next, and then the rim.
pub fn thicken(
    sheet: &Soup,
    [ahead, behind]: [f64; 2],
    limits: &Limits,
    scale: Scale,
    budget: &Budget,
) -> Soup {
    let tree = Bvh::of_triangles(sheet.view(), budget);
    let itself = Target { view: sheet.view(), tree: &tree };
    let moved = |point: Point, rim: Option<Point>, step: Point| {
        if step == Point::ZERO {
            return point;
        }
        let step = rim.map_or(step, |normal| along_cover(step, normal));
        // A ray along a cover would only graze the far side's rim, so it starts a little within:
        // too little to start outside a side that leans.
        let within = rim.unwrap_or_default() * (-0.1 * BRIM);
        let start = point + (step.normalized().unwrap_or_default() + within) * scale.tolerance;
        // A layer stops just past half way to the sheet's far side, so that in a narrow part the
        // two layers merge and neither comes out through the other.
        let mut share =
            itself.nearest(start, step, 2.0, |_| true).map_or(1.0, |hit| 0.52 * hit.along);
        // A brim lies on its cover, and has no room behind that.
        let is_beyond =
            |hit: &Hit| rim.is_none() && hit.along * step.length() > 4.0 * scale.tolerance;
        if let Some(lid) = limits.lids.nearest(start, step, 1.0, is_beyond) {
            share = share.min(lid.along + scale.tolerance / step.length());
        }
        point + step * share.max(scale.tolerance * 4.0 / step.length()).min(1.0)
    };
    let (count, mitres) = (sheet.points.len() as u32, mitres(sheet, |_| Some(1.0)));
    let layer = |depth: f64| {
        let (moved, vertices) = (&moved, sheet.points.iter().zip(&limits.rims).zip(&mitres));
        vertices.map(move |((&point, &rim), &mitre)| moved(point, rim, mitre * depth))
    };
    let mut slab = Soup { points: layer(ahead).chain(layer(-behind)).collect(), ..sheet.clone() };
    for (&[a, b, c], look) in sheet.triangles.iter().zip(&sheet.looks) {
        slab.push([a + count, c + count, b + count], look.turned());
    }
    for side in Edges::of(&sheet.triangles).border() {
        let [from, to] = side_ends(&sheet.triangles, side);
        let look = sheet.looks[side as usize / 3].added(Kind::Rim);
        slab.push([to, from, from + count], look);
        slab.push([to, from + count, to + count], look);
    }
    if let Some(room) = limits.room {
        keep_within(&mut slab.points, ahead + behind, room);
    }
    slab
}

/// Moves the points of a slab of this thickness into a box. Where the slab lies along the box's
/// side, as a brim may, its other side makes room. Elsewhere that would move the sheet's edge.
fn keep_within(slab: &mut [Point], thickness: f64, bounds: Aabb<f64>) {
    let within = |point: Point| point.max(bounds.min).min(bounds.max);
    let (fronts, backs) = slab.split_at_mut(slab.len() / 2);
    for (front, back) in fronts.iter_mut().zip(backs) {
        let push = ((within(*front) - *front) + (within(*back) - *back)).to_array();
        let across = (*front - *back).to_array();
        // None up to a slope of 45 degrees, and all from 18.
        let share = |axis: usize| (4.0 * (across[axis].abs() / thickness - 0.7)).clamp(0.0, 1.0);
        let shift = Point::from([0, 1, 2].map(|axis| push[axis] * share(axis)));
        (*front, *back) = (within(*front + shift), within(*back + shift));
    }
}
