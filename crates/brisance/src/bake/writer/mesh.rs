//! Writes a render mesh: triangles sorted by material, with equal vertices shared.

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, sort};
use brisance_body::format::{self, FragmentRecord, Info, PartRecord, UvRange};
use brisance_body::{Attribute, Layout};
use brisance_math::{Aabb, Vec3};
use bytemuck::Zeroable;

use super::output::Output;
use super::source::{Entry, Source};
use super::vertex::Vertices;
use super::{Fault, MESHES_START};
use crate::{Interior, Vertex};

/// The most scratch words for each triangle: its entry, the table, and a vertex's latest index.
pub(super) const SCRATCH_WORDS: usize = 3 + 8 + 1;
/// And those for any mesh.
pub(super) const FIXED_WORDS: usize = (size_of::<Vertex>() + 8 * size_of::<UvRange>()) / 4;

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
    let uv_ranges = arena.take::<UvRange>(layout.uv_sets() as usize)?;
    if layout.is_compact() {
        for (range, set) in uv_ranges.iter_mut().zip(0..) {
            *range = uv_range(source, entries, interior, set);
            output.push(*range)?;
        }
    }
    record.part_count = U32::new(write_parts(entries, output)?);

    let mut vertices = Vertices::new((info, uv_ranges), count, output, arena)?;
    let interior = Some(interior).filter(|_| layout.offset(Attribute::Normal).is_some());
    source.index(entries, interior, &mut vertices, arena)?;
    let vertex_count = vertices.finish()?;
    record.vertex_count = U32::new(vertex_count);
    let indices = entries.as_flattened().iter();
    match format::index_size(vertex_count) {
        2 => output.extend(indices.map(|&index| U16::new(index as u16)))?,
        _ => output.extend(indices.map(|&index| U32::new(index)))?,
    }
    output.align()
}

// This and the others that `write` calls are kept out of line, so that their locals are off the
// stack while a fragment works out its vertices, which is the deepest call of a bake.
#[inline(never)]
fn sort_by_material<'a>(
    source: &dyn Source,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [Entry], Full> {
    let entries = arena.collect(|entries| source.list(entries))?;
    // A source lists those of one material in order.
    if !entries.is_sorted_by_key(|&[material, fragment, _]| (material, fragment)) {
        sort::by_key(entries, |&[material, fragment, triangle]| (material, fragment, triangle));
    }
    Ok(entries)
}

#[inline(never)]
fn uv_range(source: &dyn Source, entries: &[Entry], interior: &Interior, set: u32) -> UvRange {
    let mut around: Option<Aabb> = None;
    for &entry in entries {
        source.each_vertex(entry, interior, &mut |vertex| {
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
