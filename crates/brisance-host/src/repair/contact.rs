//! Pressing together faces that are meant to touch, where rounding has left a hairline between
//! them.

use super::budget::Budget;
use super::bvh::Bvh;
use super::grid::Scale;
use super::offset;
use super::soup::{Front, Soup, View};
use crate::model::Point;

/// Faces whose normals are nearer to opposite than this may rest on each other.
const OPPOSED: f64 = -0.999;

/// Moves each face that rests on another forward by the tolerance, unless all of them lie exactly
/// on each other already. Other faces stay in their planes, so the outline does not change. Returns
/// whether each triangle was moved so.
pub fn press(soup: &mut Soup, scale: Scale, budget: &Budget) -> Vec<bool> {
    let view = soup.view();
    let is_one_sided = |triangle: u32| soup.looks[triangle as usize].front != Front::Both;
    let normal =
        |triangle| if is_one_sided(triangle) { view.normal(triangle) } else { Point::ZERO };
    let normals: Vec<Point> = view.all().map(normal).collect();
    // Opposed normals differ in their signs along any direction, but for those square to it.
    let side = |normal: &Point| u32::from(normal.dot(Point::new(0.53, 0.71, 0.46)) > 0.0);
    let tree = Bvh::grouped(view, normals.iter().map(side), budget);
    let (mut rests, mut is_exact) = (vec![false; normals.len()], true);
    tree.pairs(view, scale.tolerance, |a, b| {
        let is_known = !is_exact && rests[a as usize] && rests[b as usize];
        if !is_known
            && normals[a as usize].dot(normals[b as usize]) < OPPOSED
            && let Some(gap) = gap_between(view, [a, b], &normals, scale.tolerance)
        {
            (rests[a as usize], rests[b as usize]) = (true, true);
            is_exact &= gap < 1e-6;
        }
    });
    if is_exact {
        rests.fill(false);
    } else {
        let share = |t| (normals[t as usize] != Point::ZERO).then(|| f64::from(rests[t as usize]));
        offset::grow(soup, share, scale);
    }
    rests
}

/// How far the smaller of two opposed triangles strays from the plane of the larger, if that is
/// within the tolerance and they overlap by more than it.
fn gap_between(view: View, [a, b]: [u32; 2], normals: &[Point], tolerance: f64) -> Option<f64> {
    let is_smaller = view.vector(a).length_squared() < view.vector(b).length_squared();
    let (small, large) = if is_smaller { (a, b) } else { (b, a) };
    let (on, normal) = (view.corners(large)[0], normals[large as usize]);
    let gap =
        view.corners(small).iter().fold(0.0_f64, |most, &p| most.max((p - on).dot(normal).abs()));
    let is_parted = |one: u32, other: u32| {
        let corners = view.corners(one);
        (0..3).any(|k| {
            let inward = normals[one as usize].cross(corners[(k + 1) % 3] - corners[k]);
            let least = tolerance * inward.length();
            view.corners(other).iter().all(|&point| (point - corners[k]).dot(inward) < least)
        })
    };
    (gap <= tolerance && !is_parted(a, b) && !is_parted(b, a)).then_some(gap)
}
