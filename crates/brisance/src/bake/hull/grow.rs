//! Grows a convex surface from a tetrahedron, always to the point that adds most volume.
//!
//! Which side of a face a point lies on is exact. Only the order of the points is left to floats.

use brisance_arena::{Arena, Full, Stack};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

/// Steps of a grid. No two points of one hull are 2^20 apart on an axis, so a normal is below 2^41
/// and a volume below 2^63.
pub(super) type Point = [i32; 3];

/// A point that adds less than this share of the volume is rounding, or not worth a vertex.
const LEAST_GAIN: f32 = 1.0 / 65536.0;
/// The thickness, in steps, that is given to what has none.
const THICKNESS: i32 = 2;
const NO_FACE: u32 = u32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Candidate {
    point: Point,
    /// A little over one, and more for points further out. When the points of a flat side tie, this
    /// picks a corner of it.
    bias: f32,
    /// A face that it lies beyond, and six times the volume between them.
    face: u32,
    gain: f32,
}

impl Candidate {
    pub(super) fn new(point: Point) -> Self {
        Self { point, bias: 1.0, face: NO_FACE, gain: 0.0 }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Face {
    corners: [Point; 3],
    is_live: u32,
}

fn between([ax, ay, az]: Point, [bx, by, bz]: Point) -> [i64; 3] {
    [(bx - ax).into(), (by - ay).into(), (bz - az).into()]
}

fn normal([a, b, c]: [Point; 3]) -> [i64; 3] {
    let ([ux, uy, uz], [vx, vy, vz]) = (between(a, b), between(a, c));
    [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx]
}

/// Six times the volume between a face and a point: positive if the point is outside.
#[inline]
pub(super) fn height(face @ [corner, ..]: [Point; 3], point: Point) -> i64 {
    let ([nx, ny, nz], [x, y, z]) = (normal(face), between(corner, point));
    nx * x + ny * y + nz * z
}

fn squared(vector: [i64; 3]) -> f32 {
    Vec3::from(vector.map(|component| component as f32)).length_squared()
}

/// The candidate with the highest score, the first of equals, if that is above zero.
fn best(candidates: &[Candidate], score: impl Fn(&Candidate) -> f32) -> Option<Candidate> {
    let mut best = (None, 0.0);
    for candidate in candidates {
        let score = score(candidate) * candidate.bias;
        if score > best.1 {
            best = (Some(*candidate), score);
        }
    }
    best.0
}

/// Four points far apart, and whether they are all candidates. Where those are flat, points are
/// made up to give them volume.
pub(super) fn first_tetrahedron(candidates: &mut [Candidate]) -> ([Point; 4], bool) {
    let first = candidates.first().map_or([0; 3], |candidate| candidate.point);
    let farthest = |candidates: &[Candidate], from: Point| {
        best(candidates, |at| squared(between(from, at.point))).map(|at| at.point)
    };
    let a = farthest(candidates, first).unwrap_or(first);
    let [x, y, z] = a;
    let made_up = [[x + THICKNESS, y, z], [x, y + THICKNESS, z], [x, y, z + THICKNESS]];
    let made_up = made_up.map(Candidate::new);
    let b = farthest(candidates, a).or(farthest(&made_up, a)).unwrap_or(a);
    for candidate in candidates.iter_mut() {
        let spread = squared(between(a, candidate.point)) + squared(between(b, candidate.point));
        candidate.bias = 1.0 + spread / squared(between(a, b)) / 32.0;
    }

    let area = |at: &Candidate| squared(normal([a, b, at.point]));
    let c = best(candidates, area).or(best(&made_up, area)).map_or(a, |at| at.point);
    let volume = |at: &Candidate| height([a, b, c], at.point).abs() as f32;
    let real = best(candidates, volume);
    let d = real.or(best(&made_up, volume)).map_or(a, |at| at.point);
    (if height([a, b, c], d) < 0 { [a, b, c, d] } else { [a, c, b, d] }, real.is_some())
}

/// The faces of a hull of up to `limit` vertices. The last point of `start` is behind the others.
pub(super) fn grow<'a>(
    [a, b, c, d]: [Point; 4],
    mut candidates: &mut [Candidate],
    limit: u32,
    arena: &mut Arena<'a>,
) -> Result<impl Iterator<Item = [Point; 3]> + Clone + use<'a>, Full> {
    let faces = arena.filled(2 * limit as usize - 4, Face::zeroed())?;
    let mut horizon = arena.stack::<[Point; 2]>(limit as usize)?;
    let mut volume = -height([a, b, c], d) as f32;
    let start = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let mut count = add_faces(faces, start.into_iter(), candidates);

    // A closed surface of n vertices has 2n − 4 faces, and a new vertex adds at most two.
    while count < faces.len() {
        candidates = keep_outside(candidates);
        let Some(apex) = best(candidates, |at| at.gain) else { break };
        if apex.gain < volume * LEAST_GAIN {
            break;
        }
        for face in faces.iter_mut().filter(|face| face.is_live != 0) {
            let gain = height(face.corners, apex.point);
            if gain > 0 {
                (volume, count, face.is_live) = (volume + gain as f32, count - 1, 0);
            }
        }
        find_horizon(faces, &mut horizon)?;
        for candidate in candidates.iter_mut() {
            if faces.get(candidate.face as usize).is_none_or(|face| face.is_live == 0) {
                (candidate.face, candidate.gain) = (NO_FACE, 0.0);
            }
        }
        count += add_faces(faces, horizon.iter().map(|&[p, q]| [p, q, apex.point]), candidates);
    }
    Ok(faces.iter().filter(|face| face.is_live != 0).map(|face| face.corners))
}

/// Lists the edges between live faces and those that have just died, and clears the dead.
fn find_horizon(faces: &mut [Face], horizon: &mut Stack<'_, [Point; 2]>) -> Result<(), Full> {
    let edges = |&Face { corners: [a, b, c], .. }: &Face| [[a, b], [b, c], [c, a]];
    // A cleared face has three equal corners.
    let has_died = |face: &&Face| face.is_live == 0 && face.corners[0] != face.corners[1];
    horizon.truncate(0);
    for [p, q] in faces.iter().filter(has_died).flat_map(edges) {
        if !faces.iter().filter(has_died).any(|other| edges(other).contains(&[q, p])) {
            horizon.push([p, q])?;
        }
    }
    faces.iter_mut().filter(|face| face.is_live == 0).for_each(|face| *face = Face::zeroed());
    Ok(())
}

/// Puts new faces in free places, gives each candidate the one that it gains most over, and counts.
fn add_faces(
    faces: &mut [Face],
    new: impl Iterator<Item = [Point; 3]>,
    candidates: &mut [Candidate],
) -> usize {
    let free = faces.iter_mut().zip(0..).filter(|(face, _)| face.is_live == 0);
    let mut count = 0;
    for ((face, index), corners) in free.zip(new) {
        *face = Face { corners, is_live: 1 };
        count += 1;
        for candidate in candidates.iter_mut() {
            let gain = height(corners, candidate.point);
            if gain > 0 && gain as f32 > candidate.gain {
                (candidate.face, candidate.gain) = (index, gain as f32);
            }
        }
    }
    count
}

fn keep_outside(candidates: &mut [Candidate]) -> &mut [Candidate] {
    let mut kept = 0;
    for index in 0..candidates.len() {
        if let Some(&candidate) = candidates.get(index).filter(|at| at.face != NO_FACE)
            && let Some(place) = candidates.get_mut(kept)
        {
            *place = candidate;
            kept += 1;
        }
    }
    candidates.get_mut(..kept).unwrap_or_default()
}
