//! Moving surfaces along their normals.

use super::bvh::Bvh;
use super::holes::border;
use super::soup::{Kind, Scale, Soup};
use super::topology::side_ends;
use crate::model::{Point, triangle_vector};

/// How many times further than its faces a sharp corner may move.
const MITRE_LIMIT: f64 = 2.0;
/// Holds a vertex still in directions that its faces say little about.
const DAMPING: f64 = 0.01;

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

/// A closed slab from `ahead` in front of a sheet to `behind` at its back.
pub(super) fn thicken(sheet: &Soup, ahead: f64, behind: f64, scale: Scale) -> Soup {
    let tree = Bvh::of_triangles(sheet.view(), |_| 0);
    // A layer stops just past half way to the sheet's far side, so that in a narrow part the two
    // layers merge and neither comes out through the other.
    let moved = |point: Point, step: Point| {
        let (start, mut share) = (step.normalized().unwrap_or_default() * scale.tolerance, 1.0_f64);
        if step != Point::ZERO {
            let ray = (point + start, step, 2.0);
            tree.cast(sheet.view(), ray, None, |along, _| share = share.min(0.52 * along));
        }
        point + step * share.max(scale.tolerance * 4.0 / step.length()).min(1.0)
    };
    let (count, mitres) = (sheet.points.len() as u32, mitres(sheet));
    let layer = |depth: f64| {
        let moved = &moved;
        sheet.points.iter().zip(&mitres).map(move |(&point, &mitre)| moved(point, mitre * depth))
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
