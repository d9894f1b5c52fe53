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
/// And those for any mesh.
pub(super) const FIXED_WORDS: usize = 3 * RECENT + size_of::<Vertex>() / 4;
/// How many corners of the current patch are remembered, so as not to be encoded again.
const RECENT: usize = 32;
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

    let (encoded, recent) = (arena.take(layout.stride() / 4)?, arena.filled(RECENT, [EMPTY; 3])?);
    let table = arena.filled((4 * count).checked_next_power_of_two().ok_or(Full)?, EMPTY)?;
    let mut vertices = Vertices { table, encoded, start: output.used(), count: 0 };
    let interior = Some(interior).filter(|_| layout.attributes().count() > 1);
    let (mut last_patch, mut run) = (None, 0);
    // Each entry is replaced by the triangle's three indices.
    for entry in entries.iter_mut() {
        let (triangle, (places, patch)) = (*entry, source.places(*entry, interior.is_some()));
        run += u32::from(last_patch.replace(patch) != Some(patch));
        for (index, &place) in entry.iter_mut().zip(&places) {
            let [known_run, known_place, known] = recent.at(place % RECENT as u32);
            *index = if known_run == run && known_place == place { known } else { EMPTY };
        }
        let (mut corners, mut outcome) = (entry.iter_mut().zip(&places), Ok(()));
        each_vertex(source, triangle, interior, &mut |vertex| {
            if let Some((index @ &mut EMPTY, &place)) = corners.next() {
                match vertices.add(vertex, info, &uv_ranges, output) {
                    Ok(added) => *index = added,
                    Err(fault) => outcome = outcome.and(Err(fault)),
                }
                recent.set(place % RECENT as u32, [run, place, *index]);
            }
        });
        outcome?;
    }

    record.vertex_count = U32::new(vertices.count);
    let indices = entries.as_flattened().iter();
    match format::index_size(vertices.count) {
        2 => output.extend(indices.map(|&index| U16::new(index as u16)))?,
        _ => output.extend(indices.map(|&index| U32::new(index)))?,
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
    let mut vertex = Vertex::at([0.0; 3]);
    for &position in source.corners(entry).iter().flatten() {
        vertex.move_to(position);
        visit(&vertex);
    }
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
    /// Room for one.
    encoded: &'a mut [u32],
    start: usize,
    count: u32,
}

impl Vertices<'_> {
    /// The index of the vertex at `corner`, which is appended if it is new.
    #[inline(never)]
    fn add(
        &mut self,
        corner: &Vertex,
        info: &Info,
        uv_ranges: &[UvRange],
        output: &mut Output<'_>,
    ) -> Result<u32, Fault> {
        vertex::encode(corner, info, uv_ranges, self.encoded)?;
        let words = &*self.encoded;
        let hash = words
            .iter()
            .fold(0u32, |hash, word| (hash.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b1));
        let mut place = (hash ^ hash >> 15).wrapping_mul(0x9e37_79b1).rotate_left(16);
        loop {
            place &= self.table.count() - 1;
            let index = self.table.at(place);
            if index == EMPTY {
                output.extend(words.iter().map(|&word| U32::new(word)))?;
                self.table.set(place, self.count);
                self.count += 1;
                return Ok(self.count - 1);
            }
            let known = output.words(self.start + index as usize * 4 * words.len());
            if known.iter().zip(words).all(|(known, &word)| known.get() == word) {
                return Ok(index);
            }
            place += 1;
        }
    }
}
