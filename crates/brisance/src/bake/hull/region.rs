//! What lies of a shape in a convex region.
//!
//! Nothing here is exact, and no mesh is built. Rounding can make a hull fit a little worse, but
//! not concave, and not overlap another.

use brisance_arena::{Arena, Full};
use brisance_math::{Aabb, Polygon, Vec3};
use bytemuck::{Pod, Zeroable};

use super::shape::{Lump, Shape};
use crate::Contact;

/// A plane with a unit normal. A region is what lies behind all its walls.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Wall {
    point: [f32; 3],
    normal: [f32; 3],
}

impl Wall {
    pub(super) fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point: point.into(), normal: normal.into() }
    }

    pub(super) fn of(contact: &Contact) -> Self {
        Self { point: contact.centroid(), normal: contact.normal() }
    }

    pub(super) fn point(&self) -> Vec3 {
        self.point.into()
    }

    pub(super) fn normal(&self) -> Vec3 {
        self.normal.into()
    }

    pub(super) fn turned(&self) -> Self {
        Self::new(self.point(), -self.normal())
    }

    fn moved(&self, forwards: f32) -> Self {
        Self::new(self.point() + self.normal() * forwards, self.normal())
    }

    #[inline(always)]
    pub(super) fn height(&self, point: Vec3) -> f32 {
        (point - self.point()).dot(self.normal())
    }

    #[inline]
    pub(super) fn tip(&self, [a, b, c]: [Vec3; 3]) -> Tip {
        let [(a, over_a), (b, over_b), (c, over_c)] =
            [(a, self.height(a)), (b, self.height(b)), (c, self.height(c))];
        let [(lone, height), next, last] = match (over_a > 0.0, over_b > 0.0, over_c > 0.0) {
            (true, true, true) => return Tip::AllInFront,
            (false, false, false) => return Tip::AllBehind,
            (_, b_is, c_is) if b_is == c_is => [(a, over_a), (b, over_b), (c, over_c)],
            (a_is, _, c_is) if a_is == c_is => [(b, over_b), (c, over_c), (a, over_a)],
            _ => [(c, over_c), (a, over_a), (b, over_b)],
        };
        let towards = |(to, over): (Vec3, f32)| lone + (to - lone) * (height / (height - over));
        let corners = [lone, towards(next), towards(last)];
        if height > 0.0 { Tip::InFront(corners) } else { Tip::Behind(corners) }
    }
}

/// How a wall divides a triangle. A tip is the part with one of its corners, which comes first.
pub(super) enum Tip {
    AllInFront,
    AllBehind,
    InFront([Vec3; 3]),
    Behind([Vec3; 3]),
}

/// The most points or triangles that are gathered from a shape with this many vertices and
/// triangles. Few regions come near it, and it keeps the workspace in proportion to the shape.
pub(super) const fn most_gathered([vertices, triangles]: [usize; 2]) -> usize {
    vertices + 3 * triangles + 512
}

/// Points whose hull is that of the shape behind the walls, with rough lumps held to their cells.
#[inline(never)]
pub(super) fn points<'a>(
    shape: &Shape<'_>,
    walls: &[Wall],
    bounds: &Aabb,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [[f32; 3]], Full> {
    let (most, size) = (most_gathered(shape.counts()), bounds.size().max_abs());
    // Walls often lie in faces of the shape. Such a face must not stretch the hull on its empty side.
    let margin = size / 8192.0 + bounds.min.max_abs().max(bounds.max.max_abs()) * 3e-7;
    let most_walls = shape.lumps().map(|lump| lump.flat_cell().len()).max().unwrap_or_default();
    let mut all = arena.stack::<Wall>(walls.len() + most_walls)?;
    arena.collect(|points| {
        let mut outcome = Ok(());
        for lump in shape.lumps() {
            all.truncate(0);
            let mut own = walls.iter().copied().chain(lump.flat_cell().iter().map(Wall::of));
            own.try_for_each(|wall| all.push(wall.moved(-margin)))?;
            each_point(&lump, &all, (bounds, margin), &mut |point| {
                outcome = outcome.and(points.push_if(points.len() < most, || point.into()));
            });
        }
        outcome
    })
}

/// A corner of the hull is a vertex of the lump, a point where its surface meets a wall, or a
/// corner of the region.
fn each_point(
    lump: &Lump<'_>,
    walls: &[Wall],
    (bounds, margin): (&Aabb, f32),
    visit: &mut dyn FnMut(Vec3),
) {
    let vertices = lump.positions.iter().map(|&position| Vec3::from(position));
    vertices.filter(|&at| walls.iter().all(|wall| wall.height(at) <= 0.0)).for_each(&mut *visit);
    if walls.is_empty() {
        return;
    }
    for corners in lump.faces() {
        clip(corners, walls, None, &mut |kept| {
            kept.iter().filter(|at| !corners.contains(at)).for_each(|&at| visit(at));
        });
    }
    each_corner(walls, margin, &mut |corner| {
        if bounds.contains(corner) && contains(lump, corner, bounds.size().max_abs()) {
            visit(corner);
        }
    });
}

/// Shows `visit` what is left of a triangle behind all the walls but `own`, if anything is.
#[inline]
fn clip(corners: [Vec3; 3], walls: &[Wall], own: Option<usize>, visit: &mut dyn FnMut(&[Vec3])) {
    let mut is_cut = false;
    for wall in others(walls, own) {
        let [a, b, c] = corners;
        let [a, b, c] = [wall.height(a) > 0.0, wall.height(b) > 0.0, wall.height(c) > 0.0];
        if a & b & c {
            return;
        }
        is_cut |= a | b | c;
    }
    if is_cut { cut(corners, walls, own, visit) } else { visit(&corners) }
}

#[inline(never)]
fn cut(corners: [Vec3; 3], walls: &[Wall], own: Option<usize>, visit: &mut dyn FnMut(&[Vec3])) {
    let mut polygon = Polygon::new(corners);
    if others(walls, own).all(|wall| polygon.keep_behind(wall.point(), wall.normal())) {
        visit(polygon.corners());
    }
}

fn others(walls: &[Wall], own: Option<usize>) -> impl Iterator<Item = &Wall> {
    walls.iter().enumerate().filter(move |&(index, _)| Some(index) != own).map(|(_, wall)| wall)
}

/// The ends of the region's edges: what the other walls leave of the line in which two meet.
#[inline(never)]
fn each_corner(mut walls: &[Wall], slack: f32, visit: &mut dyn FnMut(Vec3)) {
    let all = walls;
    while let [first, later @ ..] = walls {
        for second in later {
            let across = first.normal().cross(second.normal());
            if across.length_squared() < 1e-8 {
                continue;
            }
            let sideways = across.cross(first.normal()) / across.length_squared();
            let start = first.point() - sideways * second.height(first.point());
            let (mut from, mut to) = (f32::MIN, f32::MAX);
            for wall in all {
                let (height, slope) = (wall.height(start), wall.normal().dot(across));
                if slope > 1e-6 {
                    to = to.min(-height / slope);
                } else if slope < -1e-6 {
                    from = from.max(-height / slope);
                } else if height > slack {
                    // Rounding must not let the two walls themselves do this.
                    to = f32::MIN;
                }
            }
            for end in [from, to].into_iter().filter(|end| from < to && end.abs() < f32::MAX) {
                visit(start + across * end);
            }
        }
        walls = later;
    }
}

/// Whether the lump's surface winds round the point, by a ray along an axis that no model favours.
#[inline(never)]
pub(super) fn contains(lump: &Lump<'_>, point: Vec3, size: f32) -> bool {
    let scale = 1.0 / size;
    let skewed = |corner: Vec3| {
        let Vec3 { x, y, z } = (corner - point) * scale;
        Vec3::new(x - 0.3719 * z, y - 0.2143 * z, z)
    };
    let turn = |from: Vec3, to: Vec3| from.x * to.y - from.y * to.x;
    let mut winding = 0;
    for [a, b, c] in lump.faces() {
        let [a, b, c] = [skewed(a), skewed(b), skewed(c)];
        let [u, v, w] = [turn(b, c), turn(c, a), turn(a, b)];
        let height = u * a.z + v * b.z + w * c.z;
        winding += i32::from((u > 0.0) & (v > 0.0) & (w > 0.0) & (height > 0.0));
        winding -= i32::from((u < 0.0) & (v < 0.0) & (w < 0.0) & (height < 0.0));
    }
    winding > 0
}

/// Tells `visit` of triangles that together enclose what lies of the shape behind the walls, and
/// whether each is of a surface that hulls should follow.
///
/// A wall's share is a fan from its point to each line in which it cuts a triangle. Those overlap,
/// but cancel in any sum where they should.
#[inline(never)]
pub(super) fn each_triangle(
    shape: &Shape<'_>,
    walls: &[Wall],
    visit: &mut dyn FnMut([Vec3; 3], bool),
) {
    let mut fan = |polygon: &[Vec3], is_followed| {
        if let [first, rest @ ..] = polygon {
            rest.array_windows().for_each(|&[b, c]| visit([*first, b, c], is_followed));
        }
    };
    for lump in shape.lumps() {
        for (triangle, corners) in lump.faces().enumerate() {
            clip(corners, walls, None, &mut |kept| fan(kept, lump.flat_face(triangle).is_none()));
            for (index, wall) in walls.iter().enumerate() {
                if let Tip::InFront([_, from, to]) | Tip::Behind([_, to, from]) = wall.tip(corners)
                {
                    clip([wall.point(), from, to], walls, Some(index), &mut |kept| {
                        fan(kept, false)
                    });
                }
            }
        }
    }
}
