//! Chooses the plane that divides a concave part of a shape best.
//!
//! Wrapping both sides of every plane that is tried would cost too much. But the root of the
//! determinant of a solid's covariance is nearly in proportion to its volume if it is convex, and
//! grows with its hollows as its hull does. So the plane wins that has the least sum of those, which
//! takes one pass over the triangles. It also sees a gain in halving a ring, where hulls see none.
//!
//! All is measured in a box that fits the part, so that a thin one loses no precision.

use brisance_arena::{Arena, Full};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::super::moments::{Moments, times};
use super::Hull;
use super::region::{self, Tip, Wall};
use super::shape::Shape;

/// How many triangles suggest planes.
const SAMPLES: u32 = 8;
/// Favours planes that halve. Where none gains at once, a shaving would otherwise lose least.
const EVEN_DISCOUNT: f32 = 0.4;
/// A plane that leaves a smaller share of the volume on one side divides nothing.
const LEAST_SHARE: f32 = 1.0 / 512.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Facet {
    corners: [[f32; 3]; 3],
    /// Its area times how far the hull reaches in front of it: the hollow that it faces.
    hollow: f32,
}

impl Facet {
    #[inline(always)]
    fn corners(&self) -> [Vec3; 3] {
        let [a, b, c] = self.corners;
        [a.into(), b.into(), c.into()]
    }
}

/// The best plane through what lies of the shape behind the walls, and the share of that volume
/// which is behind it. `hull` is round that part.
#[inline(never)]
pub(super) fn choose(
    shape: &Shape<'_>,
    walls: &[Wall],
    hull: Hull<'_>,
    arena: &mut Arena<'_>,
) -> Result<Option<(Wall, f32)>, Full> {
    let Some(frame) = Frame::around(hull) else { return Ok(None) };
    let outline = arena.take::<[f32; 3]>(hull.vertices.len())?;
    outline.iter_mut().zip(hull.points()).for_each(|(at, point)| *at = frame.inside(point).into());
    let most = region::most_gathered(shape.counts());
    let facets = arena.collect(|facets| {
        let mut outcome = Ok(());
        region::each_triangle(shape, walls, &mut |corners, is_followed| {
            let facet = || facet(&frame, corners, if is_followed { outline } else { &[] });
            outcome = outcome.and(facets.push_if(facets.len() < most, facet));
        });
        outcome
    })?;
    let best = if facets.len() < most { search(facets) } else { None };
    Ok(best.and_then(|(wall, share)| Some((frame.outside(&wall)?, share))))
}

fn facet(frame: &Frame, [a, b, c]: [Vec3; 3], outline: &[[f32; 3]]) -> Facet {
    let [a, b, c] = [frame.inside(a), frame.inside(b), frame.inside(c)];
    let normal = (b - a).cross(c - a);
    let hollow = outline.iter().map(|&at| (Vec3::from(at) - a).dot(normal)).fold(0.0, f32::max);
    Facet { corners: [a.into(), b.into(), c.into()], hollow }
}

/// Tries the box's own planes, and those along and across triangles that face large hollows.
#[inline(never)]
fn search(facets: &[Facet]) -> Option<(Wall, f32)> {
    let mut whole = Moments::default();
    facets.iter().for_each(|facet| add(&mut whole, facet.corners(), Vec3::ZERO));
    let centre = whole.mean();
    let (mut best, mut least) = (None, f32::MAX);
    let mut consider = |point: Vec3, normal: Vec3| {
        // Only what is behind it is summed, so that had better be the smaller side.
        let is_most = (centre - point).dot(normal) < 0.0;
        let normal = if is_most { -normal } else { normal };
        let wall = Wall::new(point, normal.normalized().unwrap_or_default());
        if let Some((bulk, share)) = judge(facets, &whole, &wall).filter(|&(bulk, _)| bulk < least)
        {
            (best, least) = (Some((wall, share)), bulk);
        }
    };
    for axis in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] {
        consider(Vec3::ZERO, axis.into());
    }
    let stride = facets.iter().map(|facet| facet.hollow).sum::<f32>() / SAMPLES as f32;
    let mut passed = 0.5 * stride;
    for facet in facets {
        passed += facet.hollow;
        if passed > stride {
            // Not `%`, whose routine brings the unwinder's data into the C library.
            passed -= stride * libm::floorf(passed / stride);
            let [a, b, c] = facet.corners();
            let normal = (b - a).cross(c - a).normalized().unwrap_or_default();
            consider(a, normal);
            for [from, to] in [[a, b], [b, c], [c, a]] {
                consider(from, (to - from).cross(normal));
            }
        }
    }
    best
}

/// The bulk of both sides together, and the share of the volume behind the wall.
#[inline(never)]
fn judge(facets: &[Facet], whole: &Moments, wall: &Wall) -> Option<(f32, f32)> {
    // From a point of the wall, its own face adds nothing.
    let (apex, mut behind) = (wall.point(), Moments::default());
    for facet in facets {
        match wall.tip(facet.corners()) {
            Tip::AllInFront => {}
            Tip::AllBehind => add(&mut behind, facet.corners(), apex),
            Tip::Behind(tip) => add(&mut behind, tip, apex),
            Tip::InFront([lone, next, last]) => {
                add(&mut behind, facet.corners(), apex);
                add(&mut behind, [lone, last, next], apex);
            }
        }
    }
    let share = behind.weight / whole.weight;
    let divides = (LEAST_SHARE..1.0 - LEAST_SHARE).contains(&share);
    let discount = 1.0 - EVEN_DISCOUNT * share * (1.0 - share);
    divides.then(|| ((bulk(&behind) + bulk(&whole.without(&behind, apex))) * discount, share))
}

#[inline(never)]
fn add(moments: &mut Moments, [a, b, c]: [Vec3; 3], apex: Vec3) {
    moments.add([a - apex, b - apex, c - apex]);
}

/// The root of the determinant of the covariance.
fn bulk(moments: &Moments) -> f32 {
    let [Vec3 { x: xx, y: yy, z: zz }, Vec3 { x: xy, y: yz, z: zx }] = moments.covariance();
    let rows = [Vec3::new(xx, xy, zx), Vec3::new(xy, yy, yz), Vec3::new(zx, yz, zz)];
    libm::sqrtf(rows[0].dot(rows[1].cross(rows[2])).abs())
}

/// Coordinates in which a hull fills the box from −1 to 1.
struct Frame {
    centre: Vec3,
    /// At right angles, and each as long as one over half the box's side.
    axes: [Vec3; 3],
}

impl Frame {
    #[inline(never)]
    fn around(hull: Hull<'_>) -> Option<Self> {
        let origin = hull.points().next()?;
        let extent = |axis: Vec3| {
            let heights = hull.points().map(|point| (point - origin).dot(axis));
            heights.fold((0.0, 0.0), |(low, high): (f32, f32), at| (low.min(at), high.max(at)))
        };
        // Of the ways that its faces look, at right angles to `fixed`, that in which it is thinnest.
        let thinnest = |fixed: Vec3| {
            let normals = hull.faces().filter_map(|face| {
                let [a, b, c] = face.map(Vec3::from);
                let normal = (b - a).normalized()?.cross(c - a).normalized()?;
                let level = normal - fixed * normal.dot(fixed);
                level.normalized().filter(|_| level.max_abs() > 1e-3)
            });
            normals.min_by_key(|&normal| {
                let (low, high) = extent(normal);
                (high - low).to_bits()
            })
        };
        let up = thinnest(Vec3::ZERO)?;
        let across = thinnest(up)?;
        let mut frame = Self { centre: origin, axes: [up.cross(across), across, up] };
        for axis in &mut frame.axes {
            let (low, high) = extent(*axis);
            frame.centre += *axis * (0.5 * (low + high));
            *axis = *axis * (2.0 / (high - low));
        }
        Some(frame)
    }

    #[inline]
    fn inside(&self, point: Vec3) -> Vec3 {
        let ([x, y, z], offset) = (self.axes, point - self.centre);
        Vec3::new(x.dot(offset), y.dot(offset), z.dot(offset))
    }

    fn outside(&self, wall: &Wall) -> Option<Wall> {
        let [x, y, z] = self.axes;
        let mixed = |by: Vec3| x * by.x + y * by.y + z * by.z;
        let squares = Vec3::new(1.0 / x.dot(x), 1.0 / y.dot(y), 1.0 / z.dot(z));
        let point = self.centre + mixed(times(wall.point(), squares));
        Some(Wall::new(point, mixed(wall.normal()).normalized()?))
    }
}
