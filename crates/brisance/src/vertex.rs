//! A vertex's attributes, within a triangle of the solid or on a rough cut.

use brisance_arena::Slots;
use brisance_clip::SurfaceTriangle;
use brisance_math::Vec3;
use brisance_math::exact::{self, Point};

use crate::{Attributes, Vertex};

/// Tells `visit` of points within one of the solid's triangles.
#[inline]
pub(crate) fn each_on_surface(
    corners: &[[f32; 3]; 3],
    surface: &SurfaceTriangle<'_>,
    attributes: Attributes,
    mut visit: impl FnMut(&Vertex),
) {
    let mut vertex = Vertex::at([0.0; 3]);
    for (index, &position) in corners.iter().enumerate() {
        // With nothing to interpolate, they differ only in their positions.
        if index == 0 || !surface.values[0].is_empty() {
            vertex = on_surface(position, surface, attributes);
        }
        vertex.move_to(position);
        visit(&vertex);
    }
}

#[inline(never)]
pub(crate) fn on_surface(
    position: [f32; 3],
    surface: &SurfaceTriangle<'_>,
    attributes: Attributes,
) -> Vertex {
    let (corners, [towards_second, towards_third]) = match surface.values[0] {
        [] => Default::default(),
        _ => locate(surface.grid.round(position), surface),
    };
    let [first, second, third] =
        corners.map(|corner| surface.values.get(corner as usize).copied().unwrap_or_default());
    let mut values = first.iter().zip(second).zip(third).map(|((a, b), c)| {
        let (a, b, c) = (a.get(), b.get(), c.get());
        let value = a + (b - a) * towards_second + (c - a) * towards_third;
        if value.is_finite() { value } else { a }
    });
    let mut vertex = Vertex::at(position);
    let held =
        [attributes.has_normals(), attributes.has_tangents(), attributes.has_colours(), true];
    for (slots, _) in vertex.values_mut().into_iter().zip(held).filter(|&(_, is_held)| is_held) {
        slots.iter_mut().zip(&mut values).for_each(|(slot, value)| *slot = value);
    }
    vertex.normalize(|| face_normal(surface));
    vertex
}

/// Twice as long as the triangle's area, in steps.
#[inline(always)]
pub(crate) fn face_normal(surface: &SurfaceTriangle<'_>) -> Vec3 {
    exact::normal(surface.points).map(|value| value as f32).into()
}

/// `None` for a needle, whose normal is mostly rounding.
#[inline(never)]
pub(crate) fn facet_normal(corners: &[[f32; 3]; 3]) -> Option<Vec3> {
    let [a, b, c] = corners.map(Vec3::from);
    let size = (b - a).max_abs().max((c - a).max_abs());
    let normal = ((b - a) / size).cross((c - a) / size);
    normal.normalized().filter(|_| normal.max_abs() > 1e-5)
}

/// A vertex of a flat cut with another normal, and its tangent square to that.
#[inline(never)]
pub(crate) fn tilted(vertex: &Vertex, normal: Vec3) -> Vertex {
    let (mut tilted, [x, y, z, _]) = (*vertex, vertex.tangent());
    let tangent = normal.cross(Vec3::new(x, y, z)).cross(normal);
    for (slots, vector) in tilted.values_mut().into_iter().zip([normal, tangent]) {
        slots.iter_mut().zip(vector.to_array()).for_each(|(slot, value)| *slot = value);
    }
    tilted.normalize(|| normal);
    tilted
}

/// Three corners, and how far `point` is from the first towards the other two.
///
/// A point at a corner or on an edge uses only that corner or edge, from its lower end, so that the
/// triangles which meet there agree bit for bit.
fn locate(point: Point, surface: &SurfaceTriangle<'_>) -> ([u32; 3], [f32; 2]) {
    let offset = |corner| exact::difference(surface.points.at(corner), point);
    let gap = |corner: &u32| {
        offset(*corner).into_iter().fold(0, |most, value| value.saturating_abs().max(most))
    };
    let nearest = (0..3).min_by_key(gap).unwrap_or(0);
    if gap(&nearest) <= surface.tolerance {
        return ([nearest; 3], [0.0; 2]);
    }
    let float = |vector: [i64; 3]| Vec3::from(vector.map(|value| value as f32));
    let edges = [(1, 2), (2, 0), (0, 1)];
    let areas = edges.map(|(a, b)| float(exact::cross(offset(a), offset(b))));
    let (mut least, mut on_edge) = (surface.tolerance as f32, None);
    for ((a, b), area) in edges.into_iter().zip(areas) {
        let (a, b) = if surface.points.at(a) < surface.points.at(b) { (a, b) } else { (b, a) };
        let edge = exact::difference(surface.points.at(b), surface.points.at(a));
        let length_squared = exact::dot(edge, edge).max(1) as f32;
        let (height, along) = (
            area.length() / libm::sqrtf(length_squared),
            -exact::dot(offset(a), edge) as f32 / length_squared,
        );
        if height <= least && (0.0..=1.0).contains(&along) {
            (least, on_edge) = (height, Some(([a, b, a], [along, 0.0])));
        }
    }
    on_edge.unwrap_or_else(|| {
        let normal = float(exact::normal(surface.points));
        let [a, b, c] = areas
            .map(|area| area.dot(normal))
            .map(|weight| if weight > 0.0 { weight } else { 0.0 });
        if a + b + c > 0.0 {
            ([0, 1, 2], [b / (a + b + c), c / (a + b + c)])
        } else {
            ([nearest; 3], [0.0; 2])
        }
    })
}
