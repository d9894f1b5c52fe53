//! Takes out the vertices that only an earlier triangulation put there.
//!
//! A cut leaves a vertex wherever it crosses an edge, even one within a flat face. Left in, those
//! would multiply with every shot. Such a vertex has triangles of just two origins, and lies on the
//! straight crease between them. It is slid along that onto its neighbour, unless a triangle would
//! turn over. Merging two vertices always leaves a mesh closed.

use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_math::Vec3;

/// Three vertices and an origin.
pub(super) type Triangle = [u32; 4];

/// A vertex with more triangles than this stays.
const MAX_FAN: usize = 16;

/// A triangle round a vertex: its index, its origin, and its other corners in order.
#[derive(Clone, Copy)]
struct Blade {
    triangle: u32,
    origin: u32,
    from: u32,
    to: u32,
}

/// The vertices and the triangles that are left.
#[inline(never)]
pub(super) fn mesh<'a>(
    positions: &[[f32; 3]],
    mut triangles: &'a mut [Triangle],
    tolerance: f32,
    arena: &mut Arena<'a>,
) -> Result<(&'a [[f32; 3]], &'a mut [Triangle]), Full> {
    let mut kept = arena.stack(positions.len())?;
    // Each vertex's first three origins.
    let origins = arena.filled(positions.len(), [NONE; 3])?;
    for &[a, b, c, origin] in triangles.iter() {
        for vertex in [a, b, c] {
            origins.update(vertex, |seen| {
                let place = seen.iter_mut().find(|seen| **seen == origin || **seen == NONE);
                place.into_iter().for_each(|place| *place = origin);
            });
        }
    }
    for (&[_, second, third], vertex) in origins.iter().zip(0..) {
        if second != NONE
            && third == NONE
            && slide(vertex, positions, triangles, tolerance).is_some()
        {
            triangles = without_collapsed(triangles);
        }
    }
    let numbers = origins.as_flattened_mut();
    numbers.fill(NONE);
    for vertex in triangles.iter_mut().flat_map(|triangle| triangle.iter_mut().take(3)) {
        if numbers.at(*vertex) == NONE {
            numbers.set(*vertex, kept.count());
            kept.push(positions.at(*vertex))?;
        }
        *vertex = numbers.at(*vertex);
    }
    Ok((kept.into_slice(), triangles))
}

fn slide(
    vertex: u32,
    positions: &[[f32; 3]],
    triangles: &mut [Triangle],
    tolerance: f32,
) -> Option<()> {
    let mut fan = heapless::Vec::<Blade, MAX_FAN>::new();
    for (&[a, b, c, origin], triangle) in triangles.iter().zip(0..) {
        let (from, to) = match vertex {
            _ if vertex == a => (b, c),
            _ if vertex == b => (c, a),
            _ if vertex == c => (a, b),
            _ => continue,
        };
        fan.push(Blade { triangle, origin, from, to }).ok()?;
    }
    let follows =
        |blade: &Blade| fan.iter().any(|at| at.to == blade.from && at.origin == blade.origin);
    let mut starts = fan.iter().filter(|blade| !follows(blade)).map(|blade| blade.from);
    let (Some(one), Some(other), None) = (starts.next(), starts.next(), starts.next()) else {
        return None;
    };
    let at = |index: u32| Vec3::from(positions.at(index)) - positions.at(vertex).into();
    let crease = (at(other) - at(one)).normalized()?;
    let is_straight = at(one).cross(crease).max_abs() <= tolerance / 8.0;
    let fits = |&target: &u32| {
        fan.iter().filter(|blade| blade.from != target && blade.to != target).all(|blade| {
            let same = fan.iter().filter(|other| other.origin == blade.origin);
            let facing =
                same.fold(Vec3::ZERO, |sum, other| sum + at(other.from).cross(at(other.to)));
            let (from, to) = (at(blade.from) - at(target), at(blade.to) - at(target));
            let height = facing.normalized().map_or(0.0, |normal| from.cross(to).dot(normal));
            // One of no area will do if it was so before: it goes with a later vertex.
            height > -tolerance / 8.0 * (from - to).max_abs()
        })
    };
    // A closed mesh needs four triangles.
    let target =
        [one, other].into_iter().find(fits).filter(|_| is_straight && triangles.len() > 4)?;
    for blade in &fan {
        triangles.set(blade.triangle, [target, blade.from, blade.to, blade.origin]);
    }
    Some(())
}

fn without_collapsed(triangles: &mut [Triangle]) -> &mut [Triangle] {
    let mut count = triangles.count();
    for index in (0..count).rev() {
        let [a, b, c, _] = triangles.at(index);
        if a == b || a == c {
            count -= 1;
            triangles.exchange(index, count);
        }
    }
    triangles.get_mut(..count as usize).unwrap_or_default()
}
