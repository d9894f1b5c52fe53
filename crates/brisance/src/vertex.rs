//! What a fragment's vertices carry: interpolated on the surface, made up on the cuts.

use brisance_arena::Slots;
use brisance_clip::SurfaceTriangle;
use brisance_math::Vec3;
use brisance_math::exact::{self, Point};

use crate::{Attributes, Mesh};

/// A corner of a fragment's triangle, ready to draw.
///
/// Where the model is smooth, corners in one place are equal bit for bit and can be merged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Vertex {
    pub(crate) position: [f32; 3],
    pub(crate) normal: [f32; 3],
    pub(crate) tangent: [f32; 4],
    pub(crate) colour: [f32; 4],
    pub(crate) uvs: [[f32; 2]; Mesh::MAX_UV_SETS],
}

impl Vertex {
    pub(crate) const BLANK: Self = Self {
        position: [0.0; 3],
        normal: [0.0; 3],
        tangent: [0.0; 4],
        colour: [1.0; 4],
        uvs: [[0.0; 2]; Mesh::MAX_UV_SETS],
    };

    /// A vertex with nothing but a position.
    pub(crate) fn at(position: [f32; 3]) -> Self {
        Self { position, ..Self::BLANK }
    }

    /// Where it is, in the model's coordinates.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The unit normal. On cuts, and where the model has none, it is the face's.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// The unit tangent, and the bitangent's sign as in glTF. Where the model has none, it is some
    /// direction square to the normal.
    pub fn tangent(&self) -> [f32; 4] {
        self.tangent
    }

    /// Red, green, blue and alpha. On cuts, and where the model has none, it is opaque white.
    pub fn colour(&self) -> [f32; 4] {
        self.colour
    }

    /// Its texture coordinates in one set, which are zero for a set that the model does not have.
    /// A cut has the same in every set.
    pub fn uv(&self, set: usize) -> [f32; 2] {
        self.uvs.get(set).copied().unwrap_or_default()
    }

    pub(crate) fn on_surface(
        position: [f32; 3],
        surface: &SurfaceTriangle<'_>,
        attributes: Attributes,
    ) -> Self {
        let (corners, [towards_second, towards_third]) =
            locate(surface.grid.round(position), surface);
        let [first, second, third] =
            corners.map(|corner| surface.values.get(corner as usize).copied().unwrap_or_default());
        let mut values = first.iter().zip(second).zip(third).map(|((a, b), c)| {
            let (a, b, c) = (a.get(), b.get(), c.get());
            let value = a + (b - a) * towards_second + (c - a) * towards_third;
            if value.is_finite() { value } else { a }
        });
        let mut fill = |slots: &mut [f32], is_there: bool| {
            slots
                .iter_mut()
                .filter(|_| is_there)
                .zip(&mut values)
                .for_each(|(slot, value)| *slot = value);
        };
        let mut vertex = Self::at(position);
        fill(&mut vertex.normal, attributes.has_normals());
        fill(&mut vertex.tangent, attributes.has_tangents());
        fill(&mut vertex.colour, attributes.has_colours());
        fill(vertex.uvs.as_flattened_mut(), true);

        let face =
            || Vec3::from(exact::normal(surface.points).map(|value| value as f32)).normalized();
        let normal = Vec3::from(vertex.normal)
            .normalized()
            .or_else(face)
            .unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let [x, y, z, sign] = vertex.tangent;
        let tangent = Vec3::new(x, y, z).normalized().unwrap_or_else(|| rightwards(normal));
        vertex.normal = normal.into();
        vertex.tangent = [tangent.x, tangent.y, tangent.z, if sign < 0.0 { -1.0 } else { 1.0 }];
        vertex
    }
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

/// To the right on a face with this unit normal, seen with y up; on a level face, along x.
fn rightwards(normal: Vec3) -> Vec3 {
    let up = if normal.y.abs() < 0.99 {
        Vec3::new(0.0, 1.0, 0.0)
    } else {
        Vec3::new(0.0, 0.0, -normal.y)
    };
    up.cross(normal).normalized().unwrap_or(Vec3::new(1.0, 0.0, 0.0))
}

/// How the cut faces are textured. The default is planar, with one repeat a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Interior {
    repeats_per_unit: f32,
    offset: [f32; 2],
}

impl Interior {
    /// Projects a repeating texture squarely onto each cut, upright, with v running down as in glTF.
    pub const fn planar(repeats_per_unit: f32) -> Self {
        Self { repeats_per_unit, offset: [0.0; 2] }
    }

    /// Gives every cut one point of a texture atlas.
    pub const fn atlas(uv: [f32; 2]) -> Self {
        Self { repeats_per_unit: 0.0, offset: uv }
    }

    // Out of line, so that its locals are off the stack for the deeper work on the surface.
    #[inline(never)]
    pub(crate) fn each_vertex(
        &self,
        corners: &[[f32; 3]; 3],
        normal: [f32; 3],
        mut visit: impl FnMut(&Vertex),
    ) {
        let right = rightwards(normal.into());
        let down = right.cross(normal.into());
        let tangent = [right.x, right.y, right.z, 1.0];
        for &position in corners {
            let along = |axis: Vec3, offset: f32| {
                offset + axis.dot(position.into()) * self.repeats_per_unit
            };
            let uv = [along(right, self.offset[0]), along(down, self.offset[1])];
            let uvs = [uv; Mesh::MAX_UV_SETS];
            visit(&Vertex { position, normal, tangent, uvs, ..Vertex::BLANK });
        }
    }
}

impl Default for Interior {
    fn default() -> Self {
        Self::planar(1.0)
    }
}
