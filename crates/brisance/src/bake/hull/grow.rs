//! Grows a convex surface from a tetrahedron, always to the point that adds most volume.
//!
//! Which side of a face a point lies on is exact. Only the order of the points is left to floats.

use brisance_arena::{Arena, Full, Slots, Stack};
use brisance_math::{Vec3, exact};
use bytemuck::{Pod, Zeroable, cast};

/// Steps of a grid, within ±2^25. No two points of one hull are 2^20 apart on an axis, so a normal
/// is below 2^41 and a volume below 2^63.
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

/// The plane of three points. Its numbers are `i64`, in the words that a workspace holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plane {
    normal: [[u32; 2]; 3],
    offset: [u32; 2],
}

impl Plane {
    #[inline]
    pub(super) fn of([a, b, c]: [Point; 3]) -> Self {
        let normal = exact::cross(exact::difference(b, a), exact::difference(c, a));
        let through_zero = Self { normal: cast(normal), offset: [0; 2] };
        Self { offset: cast(through_zero.height(a)), ..through_zero }
    }

    /// Six times the volume between the three points and this one: positive if it is outside. The
    /// terms may wrap, but their sum fits.
    #[inline(always)]
    pub(super) fn height(&self, [x, y, z]: Point) -> i64 {
        // Moved to be positive, a coordinate takes a 32-bit core one product less.
        let times = |normal, along: i32| {
            cast::<[u32; 2], i64>(normal).wrapping_mul((along.cast_unsigned() ^ 1 << 31).into())
        };
        let [nx, ny, nz] = self.normal;
        let sum = times(nx, x).wrapping_add(times(ny, y)).wrapping_add(times(nz, z));
        sum.wrapping_sub(cast(self.offset))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Face {
    plane: Plane,
    /// Indices of vertices. The fourth is 1 while it is part of the surface.
    corners: [u16; 4],
}

impl Face {
    #[inline(always)]
    fn is_live(&self) -> bool {
        self.corners[3] != 0
    }
}

/// Its magnitude, nearly. The library's conversion takes a 32-bit core 40 instructions.
#[inline(always)]
pub(super) fn magnitude(value: i64) -> f32 {
    let value = value.unsigned_abs();
    (value >> 32) as u32 as f32 * (1u64 << 32) as f32 + value as u32 as f32
}

#[inline(always)]
fn squared_distance([ax, ay, az]: Point, [bx, by, bz]: Point) -> f32 {
    Vec3::new((bx - ax) as f32, (by - ay) as f32, (bz - az) as f32).length_squared()
}

/// The candidate with the highest score, the first of equals, if that is above zero.
fn best(candidates: &[Candidate], score: impl Fn(&Candidate) -> f32) -> Option<Candidate> {
    let mut best = (None, 0.0);
    for candidate in candidates {
        let score = score(candidate) * candidate.bias;
        if score > best.1 {
            best = (Some(candidate), score);
        }
    }
    best.0.copied()
}

/// Four points far apart, and whether they are all candidates. Where those are flat, points are
/// made up to give them volume.
pub(super) fn first_tetrahedron(candidates: &mut [Candidate]) -> ([Point; 4], bool) {
    let first = candidates.first().map_or([0; 3], |candidate| candidate.point);
    let farthest = |candidates: &[Candidate], from: Point| {
        best(candidates, |at| squared_distance(from, at.point)).map(|at| at.point)
    };
    let a = farthest(candidates, first).unwrap_or(first);
    let [x, y, z] = a;
    let made_up = [[x + THICKNESS, y, z], [x, y + THICKNESS, z], [x, y, z + THICKNESS]];
    let made_up = made_up.map(Candidate::new);
    let b = farthest(candidates, a).or_else(|| farthest(&made_up, a)).unwrap_or(a);
    for candidate in candidates.iter_mut() {
        let spread = squared_distance(a, candidate.point) + squared_distance(b, candidate.point);
        candidate.bias = 1.0 + spread / squared_distance(a, b) / 32.0;
    }

    let area = |at: &Candidate| {
        let [x, y, z] = exact::cross(exact::difference(b, a), exact::difference(at.point, a));
        Vec3::new(magnitude(x), magnitude(y), magnitude(z)).length_squared()
    };
    let c = best(candidates, area).or_else(|| best(&made_up, area)).map_or(a, |at| at.point);
    let base = Plane::of([a, b, c]);
    let volume = |at: &Candidate| magnitude(base.height(at.point));
    let real = best(candidates, volume);
    let d = real.or_else(|| best(&made_up, volume)).map_or(a, |at| at.point);
    (if base.height(d) < 0 { [a, b, c, d] } else { [a, c, b, d] }, real.is_some())
}

/// A closed convex surface.
pub(super) struct Surface<'a> {
    /// Some may have been swallowed by later ones.
    pub vertices: Stack<'a, Point>,
    /// Six times what it holds, nearly.
    pub volume: f32,
    /// A place for each face that there may be.
    faces: &'a mut [Face],
    /// How many of the places have been used, and how many faces there are.
    used: usize,
    count: usize,
}

/// A hull of up to `limit` vertices. The last point of `start` is behind the others.
#[inline(never)]
pub(super) fn grow<'a>(
    start @ [a, b, c, d]: [Point; 4],
    mut candidates: &mut [Candidate],
    limit: u32,
    arena: &mut Arena<'a>,
) -> Result<Surface<'a>, Full> {
    let limit = (limit as usize).min(candidates.len() + 4);
    let most_vertices = limit + limit / 4;
    let (vertices, faces) = (arena.stack(most_vertices)?, arena.take(2 * limit - 4)?);
    let volume = magnitude(Plane::of([a, b, c]).height(d));
    let mut surface = Surface { vertices, volume, faces, used: 0, count: 0 };
    let mut horizon = arena.stack::<[u16; 2]>(3 * limit)?;
    start.iter().try_for_each(|&point| surface.vertices.push(point))?;
    surface.add_fan(&[[1, 2]], 0, candidates);
    surface.add_fan(&[[1, 0], [2, 1], [0, 2]], 3, candidates);

    // A closed surface of n vertices has 2n − 4 faces, and a new vertex adds at most two.
    while surface.count < surface.faces.len() && surface.vertices.len() < most_vertices {
        candidates = keep_outside(candidates);
        let next = |candidates: &[Candidate]| {
            best(candidates, |at| at.gain).filter(|at| at.gain >= surface.volume * LEAST_GAIN)
        };
        // One that has kept its face may gain more over a later one, so all get a last chance.
        let Some(apex) = next(candidates).or_else(|| {
            surface.offer_all(candidates);
            next(candidates)
        }) else {
            break;
        };
        surface.volume += surface.open_towards(apex.point, &mut horizon)?;
        let orphans = surface.orphans(candidates);
        surface.vertices.push(apex.point)?;
        surface.add_fan(&horizon, surface.vertices.len() as u16 - 1, orphans);
    }
    Ok(surface)
}

impl Surface<'_> {
    /// How many faces it has.
    pub fn len(&self) -> usize {
        self.count
    }

    /// The vertices of each face.
    pub fn faces(&self) -> impl Iterator<Item = [u32; 3]> {
        let live = self.faces.iter().take(self.used).filter(|face| face.is_live());
        live.map(|&Face { corners: [a, b, c, _], .. }| [a.into(), b.into(), c.into()])
    }

    /// Removes the faces that `apex` sees, and lists the edges of the hole. Returns six times the
    /// volume between them and it.
    #[inline(never)]
    fn open_towards(&mut self, apex: Point, rim: &mut Stack<'_, [u16; 2]>) -> Result<f32, Full> {
        let mut volume = 0.0;
        rim.truncate(0);
        for face in self.faces.get_mut(..self.used).unwrap_or_default() {
            let height = face.plane.height(apex);
            if height <= 0 || !face.is_live() {
                continue;
            }
            let [a, b, c, _] = face.corners;
            face.corners[3] = 0;
            self.count -= 1;
            volume += magnitude(height);
            for &[from, to] in &[[a, b], [b, c], [c, a]] {
                // An edge between two faces that are removed is none of the hole's.
                match rim.iter().position(|&[p, q]| p == to && q == from) {
                    Some(twin) => {
                        let last = rim.pop().unwrap_or_default();
                        rim.get_mut(twin).into_iter().for_each(|place| *place = last);
                    }
                    None => rim.push([from, to])?,
                }
            }
        }
        Ok(volume)
    }

    /// Moves to the front, and gives, the candidates whose faces have been removed.
    fn orphans<'c>(&self, candidates: &'c mut [Candidate]) -> &'c mut [Candidate] {
        let mut count = 0;
        for index in 0..candidates.count() {
            if !self.faces.get(candidates.at(index).face as usize).is_some_and(Face::is_live) {
                candidates.update(index, |orphan| (orphan.face, orphan.gain) = (NO_FACE, 0.0));
                candidates.exchange(count, index);
                count += 1;
            }
        }
        candidates.get_mut(..count as usize).unwrap_or_default()
    }

    fn offer_all(&self, candidates: &mut [Candidate]) {
        let faces = self.faces.iter().take(self.used).zip(0..).filter(|(face, _)| face.is_live());
        faces.for_each(|(face, index)| offer(&face.plane, index, candidates));
    }

    /// Adds a face from each edge to `apex`, and offers it to the candidates.
    #[inline(never)]
    fn add_fan(&mut self, edges: &[[u16; 2]], apex: u16, candidates: &mut [Candidate]) {
        let (mut index, vertices) = (0, &*self.vertices);
        for &[from, to] in edges {
            while index < self.used && self.faces.get(index).is_some_and(Face::is_live) {
                index += 1;
            }
            let Some(face) = self.faces.get_mut(index) else { return };
            let plane = Plane::of([
                vertices.at(from.into()),
                vertices.at(to.into()),
                vertices.at(apex.into()),
            ]);
            *face = Face { plane, corners: [from, to, apex, 1] };
            (self.count, self.used) = (self.count + 1, self.used.max(index + 1));
            offer(&face.plane, index as u32, candidates);
        }
    }
}

/// Gives the face to each candidate that gains more over it than over its own.
#[inline]
fn offer(plane: &Plane, face: u32, candidates: &mut [Candidate]) {
    for candidate in candidates {
        let height = plane.height(candidate.point);
        if height > 0 && magnitude(height) > candidate.gain {
            (candidate.face, candidate.gain) = (face, magnitude(height));
        }
    }
}

/// Those that are outside, in some order.
fn keep_outside(mut candidates: &mut [Candidate]) -> &mut [Candidate] {
    let mut index = 0;
    while let Some(candidate) = candidates.get(index) {
        if candidate.face != NO_FACE {
            index += 1;
        } else {
            candidates.exchange(index as u32, candidates.count() - 1);
            candidates.split_off_last_mut();
        }
    }
    candidates
}
