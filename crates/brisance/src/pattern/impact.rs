//! Sites that crowd about a point: the same number in each of a series of ever larger balls.

use brisance_math::distance::{Linear, closest};
use brisance_math::{Aabb, Vec3};
use libm::sqrtf;

use super::budget::{Resumable, once};
use super::random::Random;
use super::sample::{Filling, Sampler};
use super::space::{Space, Triangle};
use super::{Filled, Pattern, limit};

/// With the whole solid as one more. Three square roots give the ratio between eight.
const BALLS: u32 = 8;

#[derive(Default)]
pub(super) struct Balls {
    approach: Approach,
    centre: Option<Vec3>,
    done: u32,
    /// That of the next ball, after the first.
    radius: Option<f32>,
    filling: Option<Filling>,
    filled: usize,
}

/// The search for the nearest point of the surface.
#[derive(Default)]
struct Approach {
    tried: usize,
    /// With its squared distance.
    nearest: Option<(Vec3, f32)>,
}

pub(super) fn fill(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    balls: &mut Balls,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let Balls { approach, centre, done, radius, filling, filled } = balls;
    let centre = once(centre, || approach.nearest_in_solid(space, space.point(pattern.point)))?;
    let reach = (centre - space.bounds.min).max(space.bounds.max - centre).length();
    let finest = pattern.radius.map_or(0.15 * reach, |radius| space.length(radius));
    let finest = limit(finest, 1e-5 * reach, reach);
    let growth = sqrtf(sqrtf(sqrtf(reach / finest)));

    let radius = radius.get_or_insert(finest);
    while *done < BALLS {
        // What a ball has no room for passes to the next.
        let end = (sites.len() as f32 * (*done + 1) as f32 / (BALLS + 1) as f32) as usize;
        let corner = Vec3::new(*radius, *radius, *radius);
        let (low, high) = (centre - corner, centre + corner);
        let bounds = Aabb::new(low.max(space.bounds.min), high.min(space.bounds.max));
        let squared = *radius * *radius;
        let admit = |space: &Space<'_>, at: Vec3| {
            ((at - centre).length_squared() <= squared && space.contains(at)).then_some(at)
        };
        let share = sites.get_mut(*filled..end).unwrap_or_default();
        let mut sampler = Sampler { bounds, admit: &admit, ..Sampler::new(space) };
        *filled += sampler.fill(random, filling, share)?;
        *radius *= growth;
        *done += 1;
    }
    let rest = sites.get_mut(*filled..).unwrap_or_default();
    Ok((*filled + Sampler::new(space).fill(random, filling, rest)?).into())
}

impl Approach {
    fn nearest_in_solid(&mut self, space: &Space<'_>, point: Vec3) -> Resumable<Vec3> {
        if space.contains(point) {
            return Ok(point);
        }
        let (nearest, least) = self.nearest.get_or_insert((point, f32::MAX));
        while let Some(triangle) = space.next_triangle(&mut self.tried)? {
            let bounds = triangle.bounds();
            if (point.max(bounds.min).min(bounds.max) - point).length_squared() >= *least {
                continue;
            }
            space.budget.charge(60);
            for candidate in feet(&triangle, point) {
                let squared = (candidate - point).length_squared();
                if squared < *least {
                    (*nearest, *least) = (candidate, squared);
                }
            }
        }
        Ok(*nearest)
    }
}

/// Points of the triangle, among which is the nearest to `point`.
fn feet(triangle: &Triangle, point: Vec3) -> impl Iterator<Item = Vec3> {
    let [a, b, c] = triangle.0;
    let edges = [(a, b), (b, c), (c, a)];
    let is_over = move |normal: &Vec3| {
        edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(*normal) >= 0.0)
    };
    let normal = triangle.area_vector().normalized().filter(is_over);
    let on_face = normal.map(|normal| point - normal * normal.dot(point - a));
    let on_edges = edges.into_iter().filter(move |_| on_face.is_none()).filter_map(move |edge| {
        let [foot, _] = closest(&Linear::segment(edge.0, edge.1), &Linear::point(point))?.points();
        Some(foot)
    });
    on_face.into_iter().chain(on_edges)
}
