//! A fragment's render mesh.

use core::ops::Range;

use brisance_arena::le::{F32, I16, U16, U32};
use brisance_math::Vec3;
use bytemuck::Pod;

use super::{Attribute, Layout};
use crate::Vertex;
use crate::format::{self, FragmentRecord, Info, PartRecord, UvRange, in_range, load};
use crate::pool::{BARE, pooled_index_size};
use crate::reach::{Ball, FAR, Probe, min};

/// The triangles of a fragment, anticlockwise seen from outside and sorted by material.
///
/// Read it a vertex at a time, or give [`Mesh::vertex_bytes`] and [`Mesh::index_bytes`] to a GPU.
/// An accessor gives `None` for an index out of range, or an attribute that was not baked.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    pub(super) info: &'a Info,
    stride: usize,
    index_size: usize,
    vertex_count: u32,
    triangle_count: u32,
    uv_ranges: &'a [UvRange],
    vertices: &'a [u8],
    indices: &'a [u8],
    parts: &'a [PartRecord],
}

/// Consecutive triangles of one material: one draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    material: u32,
    triangles: Range<u32>,
}

impl Part {
    /// The model's material, or `None` for cut faces.
    pub fn material(&self) -> Option<u32> {
        (self.material != format::INTERIOR).then_some(self.material)
    }

    /// The indices of the triangles.
    pub fn triangles(&self) -> Range<u32> {
        self.triangles.clone()
    }
}

impl<'a> Mesh<'a> {
    /// The fragment's mesh, and where in the `MESH` section it ends, for a writer that has no whole
    /// asset yet. `None` if the section is too short. Indices and numbers are not checked.
    #[inline]
    pub fn read(
        info: &'a Info,
        record: &FragmentRecord,
        section: &'a [u8],
    ) -> Option<(Self, usize)> {
        let (vertex_count, triangle_count) =
            (record.vertex_count.get(), record.triangle_count.get());
        let layout = Layout::of(info);
        let stride = layout.stride();
        let ranges = if layout.is_compact() { layout.uv_sets() } else { 0 };
        let is_pooled = core::ptr::eq(info, &BARE);
        let index_size = if is_pooled {
            pooled_index_size(vertex_count)
        } else {
            format::index_size(vertex_count)
        };
        let index_bytes = (triangle_count as usize).checked_mul(3 * index_size)?;

        let mut rest = section.get(record.mesh_offset.get() as usize..)?;
        let uv_ranges = take(&mut rest, ranges as usize)?;
        let parts = take(&mut rest, record.part_count.get() as usize)?;
        let vertices = take(&mut rest, (vertex_count as usize).checked_mul(stride)?)?;
        let indices = take(&mut rest, index_bytes)?;
        let mesh = Self {
            info,
            stride,
            index_size,
            vertex_count,
            triangle_count,
            uv_ranges,
            vertices,
            indices,
            parts,
        };
        Some((mesh, section.len() - rest.len()))
    }

    pub(super) fn empty(info: &'a Info) -> Self {
        Self {
            info,
            stride: 0,
            index_size: 2,
            vertex_count: 0,
            triangle_count: 0,
            uv_ranges: &[],
            vertices: &[],
            indices: &[],
            parts: &[],
        }
    }

    /// The number of vertices. They are split wherever an attribute is.
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// The number of triangles.
    pub fn triangle_count(&self) -> u32 {
        self.triangle_count
    }

    /// The vertices of a triangle.
    #[inline(always)]
    pub fn triangle(&self, index: u32) -> Option<[u32; 3]> {
        if self.index_size() == 2 {
            let [a, b, c]: [U16; 3] =
                bytemuck::cast::<[u8; 6], _>(*self.indices.as_chunks().0.get(index as usize)?);
            Some([a.get().into(), b.get().into(), c.get().into()])
        } else {
            self.narrow_or_wide_triangle(index)
        }
    }

    #[inline(never)]
    fn narrow_or_wide_triangle(&self, index: u32) -> Option<[u32; 3]> {
        if self.index_size == 1 {
            let &[a, b, c] = self.indices.as_chunks().0.get(index as usize)?;
            return Some([a.into(), b.into(), c.into()]);
        }
        let [a, b, c]: [U32; 3] = item(self.indices, index)?;
        Some([a.get(), b.get(), c.get()])
    }

    /// The vertices of every triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + use<'a> {
        let mesh = *self;
        (0..self.triangle_count).filter_map(move |index| mesh.triangle(index))
    }

    /// The positions of a triangle's vertices.
    pub fn corners(&self, triangle: u32) -> Option<[[f32; 3]; 3]> {
        let [a, b, c] = self.triangle_at(triangle)?;
        Some([a.into(), b.into(), c.into()])
    }

    /// [`Mesh::corners`] for the inner loops.
    #[inline(always)]
    pub(crate) fn triangle_at(&self, triangle: u32) -> Option<[Vec3; 3]> {
        let [a, b, c] = self.triangle(triangle)?;
        let [a, b, c] = [self.stored(a)?, self.stored(b)?, self.stored(c)?];
        Some(if self.layout().is_compact() {
            [self.on_grid(a)?, self.on_grid(b)?, self.on_grid(c)?]
        } else {
            [load(item(a, 0)?), load(item(b, 0)?), load(item(c, 0)?)]
        })
    }

    /// The squared distance from a point to its nearest triangle.
    pub(crate) fn squared_distance(&self, point: Vec3) -> f32 {
        let triangles = (0..self.triangle_count).filter_map(|index| self.triangle_at(index));
        triangles
            .fold(FAR, |best, corners| min(best, Ball(point).triangle_distance(&corners, best)))
    }

    /// The runs of one material, in ascending order of it. Cut faces come last.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<'a> {
        // A mesh in a pool is not validated, and its runs must still be short.
        let count = self.triangle_count;
        self.parts.iter().scan(0u32, move |end, part| {
            let start = *end;
            *end = start.saturating_add(part.triangle_count.get()).min(count);
            Some(Part { material: part.material.get(), triangles: start..*end })
        })
    }

    /// The material of a triangle. `None` for a cut face, and past the last.
    pub fn material(&self, triangle: u32) -> Option<u32> {
        self.parts().find(|part| part.triangles.contains(&triangle))?.material()
    }

    /// All that a vertex holds. What was not baked is as [`Vertex::at`] has it.
    pub(crate) fn full_vertex(&self, index: u32) -> Option<Vertex> {
        let mut vertex = Vertex::at(self.position(index)?);
        vertex.normal = self.normal(index).unwrap_or(vertex.normal);
        vertex.tangent = self.tangent(index).unwrap_or(vertex.tangent);
        vertex.colour = self.colour(index).unwrap_or(vertex.colour);
        for (uv, set) in vertex.uvs.iter_mut().zip(0..self.layout().uv_sets()) {
            *uv = self.uv(index, set)?;
        }
        Some(vertex)
    }

    /// A vertex's position.
    #[inline]
    pub fn position(&self, vertex: u32) -> Option<[f32; 3]> {
        let bytes = self.vertex(vertex)?;
        let position =
            if self.layout().is_compact() { self.on_grid(bytes)? } else { load(item(bytes, 0)?) };
        Some(position.into())
    }

    /// A vertex's unit normal.
    pub fn normal(&self, vertex: u32) -> Option<[f32; 3]> {
        self.components(vertex, Attribute::Normal, signed_fraction)
    }

    /// A vertex's red, green, blue and alpha.
    pub fn colour(&self, vertex: u32) -> Option<[f32; 4]> {
        self.components(vertex, Attribute::Colour, |code: U16| f32::from(code.get()) / 65535.0)
    }

    /// A vertex's tangent, with its handedness last.
    pub fn tangent(&self, vertex: u32) -> Option<[f32; 4]> {
        self.components(vertex, Attribute::Tangent, signed_fraction)
    }

    /// A vertex's texture coordinates in the UV set `set`.
    pub fn uv(&self, vertex: u32, set: u32) -> Option<[f32; 2]> {
        let [u, v] = self.components(vertex, Attribute::Uv(set), |code: U16| code.get().into())?;
        Some(match self.uv_grid(set) {
            Some([[min_u, min_v], [step_u, step_v]]) => [min_u + u * step_u, min_v + v * step_v],
            None => [u, v],
        })
    }

    /// What the vertices hold.
    #[inline]
    pub fn layout(&self) -> Layout {
        Layout::of(self.info)
    }

    /// The vertex buffer, as [`Mesh::layout`] describes it.
    pub fn vertex_bytes(&self) -> &'a [u8] {
        self.vertices
    }

    /// The index buffer: three little-endian indices of [`Mesh::index_size`] bytes a triangle.
    pub fn index_bytes(&self) -> &'a [u8] {
        self.indices
    }

    /// The bytes of an index: 2, or 4 in a mesh of over 65,535 vertices. In a fragment that a shot
    /// made, it is 1 for up to 255.
    #[inline]
    pub fn index_size(&self) -> usize {
        self.index_size
    }

    /// For compact vertices, `[min, step]`: a position is `min + code · step` on each axis. All the
    /// meshes of an asset share this grid, so no crack opens between them.
    pub fn position_grid(&self) -> Option<[[f32; 3]; 2]> {
        let grid = [load(self.info.origin).into(), load(self.info.step).into()];
        self.layout().is_compact().then_some(grid)
    }

    /// For compact vertices, `[min, step]`: a UV of this set is `min + code · step` on each axis.
    pub fn uv_grid(&self, set: u32) -> Option<[[f32; 2]; 2]> {
        let range = self.uv_ranges.get(set as usize)?;
        Some([range.min.map(F32::get), range.step.map(F32::get)])
    }

    #[inline(always)]
    fn vertex(&self, vertex: u32) -> Option<&'a [u8]> {
        if vertex < self.vertex_count { self.stored(vertex) } else { None }
    }

    /// The bytes from a vertex on. The vertex must exist, or they may be another's.
    #[inline(always)]
    fn stored(&self, vertex: u32) -> Option<&'a [u8]> {
        self.vertices.get((vertex as usize).wrapping_mul(self.stride)..)
    }

    /// The position of the compact vertex at the start of `bytes`.
    #[inline(always)]
    fn on_grid(&self, bytes: &[u8]) -> Option<Vec3> {
        let [x, y, z]: [U16; 3] = item(bytes, 0)?;
        let (origin, step) = (load(self.info.origin), load(self.info.step));
        let along = |code: U16, step: f32| f32::from(code.get()) * step;
        Some(origin + Vec3::new(along(x, step.x), along(y, step.y), along(z, step.z)))
    }

    fn components<Code: Pod, const N: usize>(
        &self,
        vertex: u32,
        attribute: Attribute,
        decode: impl Fn(Code) -> f32,
    ) -> Option<[f32; N]> {
        let bytes = self.vertex(vertex)?.get(self.layout().offset(attribute)?..)?;
        Some(if self.layout().is_compact() {
            item::<[Code; N]>(bytes, 0)?.map(decode)
        } else {
            item::<[F32; N]>(bytes, 0)?.map(F32::get)
        })
    }

    pub(crate) fn parts_cover_triangles(&self) -> bool {
        let counts = self.parts.iter().map(|part| u64::from(part.triangle_count.get()));
        counts.sum::<u64>() == u64::from(self.triangle_count)
    }

    pub(super) fn is_sound_vertex(&self, vertex: u32) -> bool {
        let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
        self.position(vertex).is_some_and(|position| in_range(position.into()))
            && self.normal(vertex).is_none_or(|normal| finite(&normal))
            && self.colour(vertex).is_none_or(|colour| finite(&colour))
            && self.tangent(vertex).is_none_or(|tangent| finite(&tangent))
            && (0..self.layout().uv_sets())
                .filter_map(|set| self.uv(vertex, set))
                .all(|uv| finite(&uv))
    }
}

fn signed_fraction(code: I16) -> f32 {
    f32::from(code.get().max(-32767)) / 32767.0
}

/// As `le::take`, but in line: a hit reads the meshes of dozens of fragments.
#[inline(always)]
fn take<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [T]> {
    let (items, rest) = bytes.split_at_checked(count.checked_mul(size_of::<T>())?)?;
    *bytes = rest;
    bytemuck::try_cast_slice(items).ok()
}

#[inline(always)]
fn item<T: Pod>(bytes: &[u8], index: u32) -> Option<T> {
    let start = (index as usize).checked_mul(size_of::<T>())?;
    bytemuck::try_pod_read_unaligned(bytes.get(start..)?.get(..size_of::<T>())?).ok()
}
