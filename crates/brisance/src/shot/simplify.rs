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

/// A triangle round a vertex: its index, which side of the crease it is on, and its other corners.
#[derive(Clone, Copy)]
struct Blade {
    triangle: u32,
    is_first_side: bool,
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
    // Each vertex's first two origins, and any third.
    let origins = arena.filled(positions.len(), [NONE; 3])?;
    for &[a, b, c, origin] in triangles.iter() {
        for vertex in [a, b, c] {
            match origins.get_mut(vertex as usize) {
                Some([first, ..]) if *first == NONE || *first == origin => *first = origin,
                Some([_, second, _]) if *second == NONE || *second == origin => *second = origin,
                Some([.., third]) => *third = origin,
                None => {}
            }
        }
    }
    for (&[first, second, third], vertex) in origins.iter().zip(0..) {
        if second != NONE && third == NONE {
            let left = slide((vertex, first), positions, triangles, tolerance / 8.0);
            let count = left.unwrap_or(triangles.len());
            triangles = triangles.get_mut(..count).unwrap_or_default();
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

/// Takes out a vertex, one of whose two origins is given, and tells how many triangles are left.
#[inline(never)]
fn slide(
    (vertex, first): (u32, u32),
    positions: &[[f32; 3]],
    triangles: &mut [Triangle],
    slack: f32,
) -> Option<usize> {
    let mut fan = heapless::Vec::<Blade, MAX_FAN>::new();
    for (&[a, b, c, origin], triangle) in triangles.iter().zip(0..) {
        if a == vertex || b == vertex || c == vertex {
            let (from, to) = if a == vertex {
                (b, c)
            } else if b == vertex {
                (c, a)
            } else {
                (a, b)
            };
            fan.push(Blade { triangle, is_first_side: origin == first, from, to }).ok()?;
        }
    }
    let middle = Vec3::from(positions.at(vertex));
    let at = |index: u32| Vec3::from(positions.at(index)) - middle;
    let (mut ends, mut facings) = (heapless::Vec::<u32, 2>::new(), [Vec3::ZERO; 2]);
    for blade in &fan {
        facings[usize::from(blade.is_first_side)] += at(blade.from).cross(at(blade.to));
        if !fan
            .iter()
            .any(|last| last.to == blade.from && last.is_first_side == blade.is_first_side)
        {
            ends.push(blade.from).ok()?;
        }
    }
    let &[one, other] = ends.as_slice() else { return None };
    let crease = at(other) - at(one);
    // A closed mesh needs four triangles.
    if at(one).cross(crease).max_abs() >= slack * crease.max_abs() || triangles.len() <= 4 {
        return None;
    }
    let is_kept = |blade: &Blade, target: u32| blade.from != target && blade.to != target;
    let target = [one, other].into_iter().find(|&target| {
        fan.iter().filter(|blade| is_kept(blade, target)).all(|blade| {
            let (from, to) = (at(blade.from) - at(target), at(blade.to) - at(target));
            let facing = facings[usize::from(blade.is_first_side)];
            // One of no area will do: it goes with a later vertex.
            let height = from.cross(to).dot(facing);
            height > 0.0 || height > -slack * (from - to).max_abs() * facing.max_abs()
        })
    })?;
    let mut count = triangles.count();
    for blade in fan.iter().rev() {
        let [.., origin] = triangles.at(blade.triangle);
        count -= u32::from(!is_kept(blade, target));
        let slid = [target, blade.from, blade.to, origin];
        triangles
            .set(blade.triangle, if is_kept(blade, target) { slid } else { triangles.at(count) });
    }
    Some(count as usize)
}
