//! Writes a render mesh: triangles sorted by material, with equal vertices shared.

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, Slots, sort};
use brisance_body::Layout;
use brisance_body::format::{self, FragmentRecord, Info, PartRecord, UvRange};
use brisance_math::{Aabb, Vec3};
use bytemuck::Zeroable;

use super::output::Output;
use super::source::{Entry, Source};
use super::{Fault, MESHES_START, vertex};
use crate::{Interior, Vertex};

/// The most scratch words for each triangle: its entry, and the table.
pub(super) const SCRATCH_WORDS: usize = 3 + 8;
const MAX_STRIDE: usize = size_of::<Vertex>();
const EMPTY: u32 = u32::MAX;

/// Appends the mesh, and describes it in `record`. The cut triangles come last, in their order.
#[inline(never)]
pub(super) fn write(
    source: &dyn Source,
    info: &Info,
    interior: &Interior,
    record: &mut FragmentRecord,
    output: &mut Output<'_>,
    arena: &mut Arena<'_>,
) -> Result<(), Fault> {
    let entries = sort_by_material(source, arena)?;
    let (layout, count) = (Layout::of(info), entries.len());
    record.mesh_offset = U32::new((output.used() - MESHES_START) as u32);
    record.triangle_count = U32::new(count as u32);
    let mut uv_ranges = [UvRange::zeroed(); Info::MAX_UV_SETS as usize];
    if layout.is_compact() {
        for (range, set) in uv_ranges.iter_mut().zip(0..layout.uv_sets()) {
            *range = uv_range(source, entries, interior, set);
            output.push(*range)?;
        }
    }
    record.part_count = U32::new(write_parts(entries, output)?);

    let table = arena.filled((4 * count).checked_next_power_of_two().ok_or(Full)?, EMPTY)?;
    let mut vertices = Vertices { table, start: output.used(), count: 0 };
    let interior = Some(interior).filter(|_| layout.attributes().count() > 1);
    // Each entry is replaced by the triangle's three indices.
    for entry in entries.iter_mut() {
        let (triangle, mut indices, mut outcome) = (*entry, entry.iter_mut(), Ok(()));
        each_vertex(source, triangle, interior, &mut |vertex| match vertices
            .add(vertex, info, &uv_ranges, output)
        {
            Ok(index) => indices.next().into_iter().for_each(|place| *place = index),
            Err(fault) => outcome = outcome.and(Err(fault)),
        });
        outcome?;
    }

    record.vertex_count = U32::new(vertices.count);
    for &triangle in entries.iter() {
        match format::index_size(vertices.count) {
            2 => output.push(triangle.map(|index| U16::new(index as u16)))?,
            _ => output.push(triangle.map(U32::new))?,
        }
    }
    output.align()
}

/// Visits a triangle's corners: with attributes, or with positions only if there is no `interior`.
fn each_vertex(
    source: &dyn Source,
    entry: Entry,
    interior: Option<&Interior>,
    visit: &mut dyn FnMut(&Vertex),
) {
    match interior {
        Some(interior) => source.each_vertex(entry, interior, visit),
        None => each_bare_vertex(source, entry, visit),
    }
}

// This and the others that `write` calls are kept out of line, so that their locals are off the
// stack while a fragment works out its vertices, which is the deepest call of a bake.
#[inline(never)]
fn each_bare_vertex(source: &dyn Source, entry: Entry, visit: &mut dyn FnMut(&Vertex)) {
    source.corners(entry).into_iter().flatten().for_each(|position| visit(&Vertex::at(position)));
}

#[inline(never)]
fn sort_by_material<'a>(
    source: &dyn Source,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [Entry], Full> {
    let entries = arena.collect(|entries| source.list(entries))?;
    let key = |&[material, fragment, triangle]: &Entry| (material, fragment, triangle);
    if !entries.is_sorted_by_key(key) {
        sort::by_key(entries, key);
    }
    Ok(entries)
}

#[inline(never)]
fn uv_range(source: &dyn Source, entries: &[Entry], interior: &Interior, set: u32) -> UvRange {
    let mut around: Option<Aabb> = None;
    for &entry in entries {
        each_vertex(source, entry, Some(interior), &mut |vertex| {
            let [u, v] = vertex.uv(set as usize);
            let uv = Vec3::new(u, v, 0.0);
            around = Some(around.unwrap_or(Aabb::new(uv, uv)).including(uv));
        });
    }
    around.map_or(UvRange::zeroed(), |around| UvRange {
        min: [around.min.x, around.min.y].map(F32::new),
        step: [around.size().x, around.size().y].map(|size| F32::new(size / 65535.0)),
    })
}

#[inline(never)]
fn write_parts(mut order: &[Entry], output: &mut Output<'_>) -> Result<u32, Fault> {
    let mut parts = 0;
    while let Some(&[material, ..]) = order.first() {
        let run = order.iter().take_while(|&&[other, ..]| other == material).count();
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
        corner: &Vertex,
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
