//! Moving surfaces along their normals.

use super::bvh::Bvh;
use super::holes::border;
use super::soup::{Kind, Scale, Soup, View};
use super::topology::side_ends;
use crate::model::{Point, triangle_vector};

/// How many times further than its faces a sharp corner may move.
const MITRE_LIMIT: f64 = 2.0;
/// Holds a vertex still in directions that its faces say little about.
const DAMPING: f64 = 0.01;

/// A move with under this share of its length along a cover is that of a brim, which lies on the
/// cover and has no room behind it.
const BRIM: f64 = 0.1;

/// For each vertex, the move that takes all its faces forward by one, or as near as can be.
fn mitres(soup: &Soup) -> Vec<Point> {
    // The normal equations of least squares: the three rows of a matrix, then the right side.
    let mut systems = vec![[Point::ZERO; 4]; soup.points.len()];
    for triangle in soup.view().all() {
        let corners = soup.view().corners(triangle);
        let Some(normal) = triangle_vector(corners).normalized() else { continue };
        for (k, vertex) in soup.triangles[triangle as usize].into_iter().enumerate() {
            let [a, b] = [1, 2].map(|step| (corners[(k + step) % 3] - corners[k]).normalized());
            // The chord stands in for the corner's angle, and needs no trigonometry. The sine
            // silences slivers, whose normals mean little.
            let weight =
                a.zip(b).map_or(0.0, |(a, b)| (a - b).length() * a.cross(b).length().min(0.01));
            let factors = [normal.x, normal.y, normal.z, 1.0];
            for (row, factor) in systems[vertex as usize].iter_mut().zip(factors) {
                *row += normal * (factor * weight);
            }
        }
    }
    systems.into_iter().map(solve).collect()
}

fn solve([x, y, z, target]: [Point; 4]) -> Point {
    let damping = DAMPING * (x.x + y.y + z.z);
    let [p, q, r] = [
        x + Point::new(damping, 0.0, 0.0),
        y + Point::new(0.0, damping, 0.0),
        z + Point::new(0.0, 0.0, damping),
    ];
    let determinant = p.dot(q.cross(r));
    // Each round takes back most of the error that the damping makes.
    let step = (0..4).fold(Point::ZERO, |step, _| {
        let rest = target - Point::new(x.dot(step), y.dot(step), z.dot(step));
        step + (q.cross(r) * rest.x + r.cross(p) * rest.y + p.cross(q) * rest.z) / determinant
    });
    if step.is_finite() { step * (MITRE_LIMIT / step.length()).min(1.0) } else { Point::ZERO }
}

/// Moves the faces forward by the tolerance, so that solids that touch overlap.
pub(super) fn grow(soup: &mut Soup, scale: Scale) {
    for (mitre, point) in mitres(soup).into_iter().zip(&mut soup.points) {
        // Round moves keep flush faces exactly in one plane, where they would cross in slivers.
        let rounded = mitre.to_array().map(|value| (value * 4.0).round() / 4.0);
        *point += Point::from(rounded) * scale.tolerance;
    }
}

/// For each vertex on a rim, the direction in which the covers face there.
fn rim_normals(covers: View) -> Vec<Option<Point>> {
    let mut sums = vec![Point::ZERO; covers.points.len()];
    for (triangle, corners) in covers.all().zip(covers.triangles) {
        corners.iter().for_each(|&vertex| sums[vertex as usize] += covers.vector(triangle));
    }
    sums.into_iter().map(Point::normalized).collect()
}

/// A move that would leave through a cover, turned to run along it and to give the same thickness.
fn along_cover(step: Point, normal: Point) -> Point {
    let level = step - normal * step.dot(normal).max(0.0);
    let share = level.length() / step.length();
    if share > BRIM { level * (share.recip().min(MITRE_LIMIT) / share) } else { step }
}

/// A closed slab from `ahead` in front of a sheet to `behind` at its back. It stays behind the
/// `covers`, which are triangles over the sheet's openings.
pub(super) fn thicken(
    sheet: &Soup,
    covers: &[[u32; 3]],
    ahead: f64,
    behind: f64,
    scale: Scale,
) -> Soup {
    let covers = View { points: &sheet.points, triangles: covers };
    let [tree, cover_tree] = [sheet.view(), covers].map(|view| Bvh::of_triangles(view, |_| 0));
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
        let mut share = 1.0_f64;
        tree.cast(sheet.view(), (start, step, 2.0), None, |along, _| {
            share = share.min(0.52 * along)
        });
        if rim.is_none() {
            cover_tree.cast(covers, (start, step, 1.0), None, |along, _| {
                share = share.min(along + scale.tolerance / step.length());
            });
        }
        point + step * share.max(scale.tolerance * 4.0 / step.length()).min(1.0)
    };
    let (count, mitres, rims) = (sheet.points.len() as u32, mitres(sheet), rim_normals(covers));
    let layer = |depth: f64| {
        let (moved, vertices) = (&moved, sheet.points.iter().zip(&rims).zip(&mitres));
        vertices.map(move |((&point, &rim), &mitre)| moved(point, rim, mitre * depth))
    };
    let mut slab = Soup { points: layer(ahead).chain(layer(-behind)).collect(), ..sheet.clone() };
    for (&[a, b, c], origin) in sheet.triangles.iter().zip(&sheet.origins) {
        slab.push([a + count, c + count, b + count], origin.turned());
    }
    for side in border(sheet) {
        let [from, to] = side_ends(&sheet.triangles, side);
        let origin = sheet.origins[side as usize / 3].as_kind(Kind::Rim);
        slab.push([to, from, from + count], origin);
        slab.push([to, from + count, to + count], origin);
    }
    slab
}
