//! Convex hulls with a vertex limit, of which no two overlap.
//!
//! A hull's vertices lie on a grid of its own, so that it is exactly convex as stored. It is first
//! wrapped round its fragment, a hair inside. That parts hulls from different cells, which are
//! convex. `part` then trims whatever still overlaps: lumps of one cell, merged fragments, slivers.
//! A trimmed hull lies exactly inside what it was, so a pair once parted stays so.

mod gap;
mod grow;
mod part;
mod trim;

use brisance_arena::{Arena, Full, bytes_for_words, view, view_mut, words_in};
use brisance_math::{Aabb, Vec3};

use super::writer::{Fault, check_points, require};
use crate::Error;
use grow::{Candidate, Point};
pub(super) use part::part;

/// The words of a slot before its vertices: their number, the grid's step, and `overlaps`.
const HEAD: usize = 3;

pub(super) fn check_limit(limit: u32) -> Result<(), Fault> {
    require((4..=255).contains(&limit), "limit on a hull's vertices", "from 4 to 255")
}

/// The words of a slot, which is room for a hull of up to `limit` vertices.
pub(crate) const fn slot_words(limit: u32) -> usize {
    HEAD + 5 * limit as usize - 4
}

/// Scratch words that are enough to wrap `points` points, and to part `hulls` hulls.
pub(super) const fn scratch_words(limit: u32, points: usize, hulls: usize) -> usize {
    6 * points + 7 * hulls + 96 * limit as usize
}

/// A convex shape that stands for a set of points in a physics engine. It always has volume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hull<'a> {
    vertices: &'a [[f32; 3]],
    /// Three indices each, from the lowest byte up.
    pub(crate) triangles: &'a [u32],
    step: f32,
    overlaps: bool,
}

impl<'a> Hull<'a> {
    /// The hull in a slot.
    pub(crate) fn read(slot: &'a [u32]) -> Self {
        let read = || {
            let (&[count, step, overlaps], rest) = slot.split_first_chunk::<HEAD>()?;
            let (vertices, rest) = rest.split_at_checked(3 * count as usize)?;
            let triangles = rest.get(..(2 * count as usize).checked_sub(4)?)?;
            let (step, overlaps) = (f32::from_bits(step), overlaps != 0);
            Some(Self { vertices: view(vertices), triangles, step, overlaps })
        };
        read().unwrap_or_default()
    }

    /// The corners.
    pub fn vertices(self) -> &'a [[f32; 3]] {
        self.vertices
    }

    /// As [`body::Hull::may_overlap`](crate::body::Hull::may_overlap).
    pub fn may_overlap(self) -> bool {
        self.overlaps
    }

    /// The faces, anticlockwise seen from outside.
    pub fn triangles(self) -> impl ExactSizeIterator<Item = [u8; 3]> + Clone {
        self.triangles.iter().map(|word| {
            let [a, b, c, _] = word.to_le_bytes();
            [a, b, c]
        })
    }

    /// The corners of each triangle.
    pub(super) fn faces(self) -> impl Iterator<Item = [[f32; 3]; 3]> + Clone {
        let vertex = move |index: u8| self.vertices.get(usize::from(index)).copied();
        self.triangles().filter_map(move |[a, b, c]| Some([vertex(a)?, vertex(b)?, vertex(c)?]))
    }

    fn points(self) -> impl Iterator<Item = Vec3> + Clone {
        self.vertices.iter().map(|&vertex| vertex.into())
    }
}

/// The size of a buffer that is enough for [`hulls`].
pub fn hulls_bytes(point_sets: &[&[[f32; 3]]], max_vertices: u32) -> usize {
    let (limit, count) = (max_vertices.clamp(4, 255), point_sets.len());
    let most = point_sets.iter().map(|points| points.len()).max().unwrap_or_default();
    bytes_for_words(count * slot_words(limit) + scratch_words(limit, most, count))
}

/// A hull of at most `max_vertices` for each set of points, trimmed so that no two overlap: those
/// of an asset, for formats that carry their own.
///
/// # Errors
///
/// [`Error::BakerWorkspaceTooSmall`], or [`Error::InvalidArgument`] unless `max_vertices` is from 4
/// to 255, and each set has a point and lies within ±10⁹.
pub fn hulls<'a>(
    point_sets: &[&[[f32; 3]]],
    max_vertices: u32,
    buffer: &'a mut [u8],
) -> Result<impl Iterator<Item = Hull<'a>> + use<'a>, Error> {
    check_limit(max_vertices)?;
    let (stride, count) = (slot_words(max_vertices), point_sets.len());
    let arena = &mut Arena::new(words_in(buffer));
    let slots = arena.take::<u32>(count.saturating_mul(stride)).map_err(Fault::from)?;
    for (index, points) in point_sets.iter().enumerate() {
        require(!points.is_empty(), "piece", "at least one point")?;
        check_points(points)?;
        let slot = slots.get_mut(index * stride..).unwrap_or_default();
        wrap(points.iter().copied(), max_vertices, slot, arena).map_err(Fault::from)?;
    }
    part(slots, stride, count as u32, max_vertices, arena).map_err(Fault::from)?;
    let slots = &*slots;
    Ok((0..count).map(move |index| Hull::read(slots.get(index * stride..).unwrap_or_default())))
}

/// Fills `slot` with a hull of up to `limit` vertices round `points`, which must be in range.
/// Returns their box.
#[inline(never)]
pub(crate) fn wrap(
    points: impl Iterator<Item = [f32; 3]> + Clone,
    limit: u32,
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<Aabb, Full> {
    let count = points.clone().count();
    let bounds = Aabb::around(points.clone()).unwrap_or(Aabb::new([0.0; 3], [0.0; 3]));
    let size = bounds.size().max_abs();
    let farthest = Vec3::new(bounds.min.max_abs(), bounds.max.max_abs(), 0.0).max_abs();
    // Within 2^19 steps across, volumes fit an i64. Within 2^24 of zero, points fit an f32.
    let steps = Vec3::new(size / (1 << 18) as f32, farthest * 1.001 / (1 << 23) as f32, 1e-30);
    let step = f32::from_bits(steps.max_abs().to_bits() & 0x7f80_0000);

    let offsets = points.clone().map(|point| Vec3::from(point) - bounds.min);
    let middle = offsets.fold(Vec3::ZERO, |sum, offset| sum + offset / count as f32);
    let shrink = (16.0 * step / (size + step)).clamp(brisance_body::Hull::SHRINK, 1.0 / 16.0);
    arena.scope(|arena| {
        let candidates = arena.take::<Candidate>(count)?;
        for (candidate, point) in candidates.iter_mut().zip(points) {
            let inwards = (middle - (Vec3::from(point) - bounds.min)) * shrink;
            *candidate = Candidate::new(snap((Vec3::from(point) + inwards) / step));
        }
        let (start, _) = grow::first_tetrahedron(candidates);
        store(grow::grow(start, candidates, limit, arena)?, step, slot);
        if let Some(head) = slot.first_chunk_mut::<HEAD>() {
            head[2] = 0;
        }
        Ok(bounds)
    })
}

fn snap(steps: Vec3) -> Point {
    steps.to_array().map(|steps| libm::roundf(steps) as i32)
}

/// Writes the faces of a closed convex surface to `slot`.
fn store(faces: impl Iterator<Item = [Point; 3]> + Clone, step: f32, slot: &mut [u32]) {
    let count = faces.clone().count() / 2 + 2;
    let Some(([stored_count, stored_step, _], rest)) = slot.split_first_chunk_mut::<HEAD>() else {
        return;
    };
    let Some((vertices, triangles)) = rest.split_at_mut_checked(3 * count) else { return };
    (*stored_count, *stored_step) = (count as u32, step.to_bits());
    let (vertices, mut known) = (view_mut::<[f32; 3]>(vertices), 0);
    for (triangle, face) in triangles.iter_mut().zip(faces) {
        let [a, b, c] = face.map(|point| {
            let vertex = point.map(|steps| steps as f32 * step);
            let index = vertices.iter().take(known).position(|&at| at == vertex).unwrap_or(known);
            if let Some(place) = vertices.get_mut(index) {
                *place = vertex;
            }
            known = known.max(index + 1);
            index as u8
        });
        *triangle = u32::from_le_bytes([a, b, c, 0]);
    }
}
