//! What a fragment's vertices carry, and what they are given on a cut.

use brisance_arena::le::{F32, U32};
use brisance_math::Vec3;

use crate::format::{Cutting, Info};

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
    pub(crate) uvs: [[f32; 2]; Self::UV_SETS],
}

impl Vertex {
    const UV_SETS: usize = Info::MAX_UV_SETS as usize;

    /// A white vertex with nothing else but a position.
    pub const fn at(position: [f32; 3]) -> Self {
        let uvs = [[0.0; 2]; Self::UV_SETS];
        Self { position, normal: [0.0; 3], tangent: [0.0; 4], colour: [1.0; 4], uvs }
    }

    /// Changes its position alone.
    #[inline]
    pub fn move_to(&mut self, position: [f32; 3]) {
        self.position = position;
    }

    /// Its normal, tangent, colour and UVs, for the layer that interpolates them.
    #[inline]
    pub fn values_mut(&mut self) -> [&mut [f32]; 4] {
        [&mut self.normal, &mut self.tangent, &mut self.colour, self.uvs.as_flattened_mut()]
    }

    /// Gives its normal and its tangent unit length. With no normal, it gets that of its `face`.
    pub fn normalize(&mut self, face: impl FnOnce() -> Vec3) {
        let normal = Vec3::from(self.normal)
            .normalized()
            .or_else(|| face().normalized())
            .unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let [x, y, z, sign] = self.tangent;
        let tangent = Vec3::new(x, y, z).normalized().unwrap_or_else(|| rightwards(normal));
        self.normal = normal.into();
        self.tangent = [tangent.x, tangent.y, tangent.z, if sign < 0.0 { -1.0 } else { 1.0 }];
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
    #[inline]
    pub fn uv(&self, set: usize) -> [f32; 2] {
        self.uvs.get(set).copied().unwrap_or_default()
    }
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

    pub(crate) fn of(stored: &Cutting) -> Self {
        let offset = stored.uv_offset.map(F32::get);
        Self { repeats_per_unit: stored.repeats_per_unit.get(), offset }
    }

    /// The `CUTS` section of an asset with such cuts, and hulls of up to this many vertices.
    pub fn stored(&self, hull_vertices: u32) -> Cutting {
        Cutting {
            repeats_per_unit: F32::new(self.repeats_per_unit),
            uv_offset: self.offset.map(F32::new),
            hull_vertices: U32::new(hull_vertices),
        }
    }

    /// Whether its numbers are.
    pub fn is_finite(&self) -> bool {
        Vec3::new(self.repeats_per_unit, self.offset[0], self.offset[1]).is_finite()
    }

    /// Tells `visit` of each corner of a triangle of a cut that has this unit normal.
    // Out of line, so that its locals are off the stack for the deeper work on the surface.
    #[inline(never)]
    pub fn each_vertex(
        &self,
        corners: &[[f32; 3]; 3],
        normal: [f32; 3],
        mut visit: impl FnMut(&Vertex),
    ) {
        let vertex_at = self.on_cut(normal);
        corners.iter().for_each(|&position| visit(&vertex_at(position)));
    }

    /// The vertex at each position on a cut that has this unit normal.
    #[inline(always)]
    pub fn on_cut(&self, normal: [f32; 3]) -> impl Fn([f32; 3]) -> Vertex + use<> {
        let Self { repeats_per_unit, offset: [u, v] } = *self;
        let right = rightwards(normal.into());
        let down = right.cross(normal.into());
        let tangent = [right.x, right.y, right.z, 1.0];
        #[inline(always)]
        move |position: [f32; 3]| {
            let along = |axis: Vec3| axis.dot(position.into()) * repeats_per_unit;
            let (u, v) = (u + along(right), v + along(down));
            // Spelled out, so that a build for size leaves out the sets that nobody reads.
            let uvs = bytemuck::cast([u, v, u, v, u, v, u, v, u, v, u, v, u, v, u, v]);
            Vertex { position, normal, tangent, colour: [1.0, 1.0, 1.0, 1.0], uvs }
        }
    }
}

impl Default for Interior {
    fn default() -> Self {
        Self::planar(1.0)
    }
}
