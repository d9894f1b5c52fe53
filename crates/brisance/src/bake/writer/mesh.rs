//! Writes a piece's render mesh: triangles sorted by material, with equal vertices shared.

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, Slots, sort};
use brisance_body::Layout;
use brisance_body::format::{self, FragmentRecord, INTERIOR, Info, PartRecord, UvRange};
use brisance_math::{Aabb, Vec3};
use bytemuck::Zeroable;

use super::output::Output;
use super::{Corner, Fault, MESHES_START, Piece, vertex};

/// The most scratch words for each triangle: its place in the order, its indices, and the table.
pub(super) const SCRATCH_WORDS: usize = 2 + 3 + 8;
const MAX_STRIDE: usize = size_of::<Corner>();
const EMPTY: u32 = u32::MAX;

/// Appends the mesh, and describes it in `record`. `visit` is told of each triangle: its index as
/// stored, whether it is a cut face, and its corners before any rounding.
#[inline(never)]
pub(super) fn write(
    piece: &dyn Piece,
    info: &Info,
    record: &mut FragmentRecord,
    output: &mut Output<'_>,
    arena: &mut Arena<'_>,
    visit: &mut dyn FnMut(u32, bool, [Vec3; 3]),
) -> Result<(), Fault> {
    let (layout, count) = (Layout::of(info), piece.triangle_count() as usize);
    let order = arena.take::<[u32; 2]>(count)?;
    sort_by_material(piece, order);

    record.mesh_offset = U32::new((output.used() - MESHES_START) as u32);
    record.triangle_count = U32::new(count as u32);
    let mut corners = [Corner::default(); 3];
    let mut uv_ranges = [UvRange::zeroed(); Info::MAX_UV_SETS as usize];
    if layout.is_compact() {
        for (range, set) in uv_ranges.iter_mut().zip(0..layout.uv_sets()) {
            *range = uv_range(piece, set, &mut corners);
            output.push(*range)?;
        }
    }
    record.part_count = U32::new(write_parts(order, output)?);

    let indices = arena.take::<[u32; 3]>(count)?;
    let table = arena.filled((4 * count).checked_next_power_of_two().ok_or(Full)?, EMPTY)?;
    let mut vertices = Vertices { table, start: output.used(), count: 0 };
    let has_attributes = layout.attributes().count() > 1;
    for ((&[_, triangle], indices), stored) in order.iter().zip(indices.iter_mut()).zip(0..) {
        piece.corners(triangle, has_attributes, &mut corners);
        for (index, corner) in indices.iter_mut().zip(&corners) {
            *index = vertices.add(corner, info, &uv_ranges, output)?;
        }
        let positions = corners.each_ref().map(|corner| corner.position.into());
        visit(stored, piece.material(triangle).is_none(), positions);
    }

    record.vertex_count = U32::new(vertices.count);
    for &triangle in indices.iter() {
        match format::index_size(vertices.count) {
            2 => output.push(triangle.map(|index| U16::new(index as u16)))?,
            _ => output.push(triangle.map(U32::new))?,
        }
    }
    output.align()
}

// This and the others that `write` calls are kept out of line, so that their locals are off the
// stack while the piece works out its corners, which is the deepest call of a bake.
#[inline(never)]
fn sort_by_material(piece: &dyn Piece, order: &mut [[u32; 2]]) {
    for (entry, triangle) in order.iter_mut().zip(0..) {
        *entry = [piece.material(triangle).unwrap_or(INTERIOR), triangle];
    }
    sort::by_key(order, |&[material, triangle]| (material, triangle));
}

fn uv_range(piece: &dyn Piece, set: u32, corners: &mut [Corner; 3]) -> UvRange {
    let mut around: Option<Aabb> = None;
    for triangle in 0..piece.triangle_count() {
        piece.corners(triangle, true, corners);
        include_uvs(&mut around, corners, set);
    }
    around.map_or(UvRange::zeroed(), |around| UvRange {
        min: [around.min.x, around.min.y].map(F32::new),
        step: [around.size().x, around.size().y].map(|size| F32::new(size / 65535.0)),
    })
}

#[inline(never)]
fn include_uvs(around: &mut Option<Aabb>, corners: &[Corner; 3], set: u32) {
    for corner in corners {
        let [u, v] = corner.uvs.at(set);
        let uv = Vec3::new(u, v, 0.0);
        *around = Some(around.unwrap_or(Aabb::new(uv, uv)).including(uv));
    }
}

#[inline(never)]
fn write_parts(mut order: &[[u32; 2]], output: &mut Output<'_>) -> Result<u32, Fault> {
    let mut parts = 0;
    while let Some(&[material, _]) = order.first() {
        let run = order.iter().take_while(|&&[other, _]| other == material).count();
        let triangle_count = U32::new(run as u32);
        output.push(PartRecord { material: U32::new(material), triangle_count })?;
        (order, parts) = (order.get(run..).unwrap_or_default(), parts + 1);
    }
    Ok(parts)
}

/// The vertices written so far, in a hash table that is never more than three quarters full.
struct Vertices<'a> {
    table: &'a mut [u32],
    start: usize,
    count: u32,
}

impl Vertices<'_> {
    /// The index of the vertex at `corner`.
    #[inline(never)]
    fn add(
        &mut self,
        corner: &Corner,
        info: &Info,
        uv_ranges: &[UvRange],
        output: &mut Output<'_>,
    ) -> Result<u32, Fault> {
        let mut buffer = [0; MAX_STRIDE];
        let bytes = buffer.get_mut(..Layout::of(info).stride()).unwrap_or_default();
        vertex::encode(corner, info, uv_ranges, bytes)?;
        self.share(bytes, output)
    }

    /// The index of the vertex with these bytes, which is appended if it is new.
    fn share(&mut self, bytes: &[u8], output: &mut Output<'_>) -> Result<u32, Fault> {
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let mut place = words.fold(0u32, |hash, word| {
            let mixed = (hash ^ word ^ word >> 16).wrapping_mul(0x9e37_79b1);
            mixed ^ mixed >> 15
        });
        loop {
            place &= self.table.count() - 1;
            let index = self.table.at(place);
            if index == EMPTY {
                output.extend(bytes)?;
                self.table.set(place, self.count);
                self.count += 1;
                return Ok(self.count - 1);
            }
            let known = output.written().get(self.start + index as usize * bytes.len()..);
            if known.is_some_and(|known| known.starts_with(bytes)) {
                return Ok(index);
            }
            place += 1;
        }
    }
}
