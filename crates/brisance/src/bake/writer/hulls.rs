//! Writes the hulls. In a compact asset, most are stored as a choice among the vertices of their meshes.

use core::ops::Range;

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, Slots};
use brisance_body::format::{FragmentRecord, HullHead, Info, Inset};
use brisance_body::{Layout, Mesh};

use super::super::hull::{self, Hull, Role};
use super::output::Output;
use super::staged::Staged;
use super::{Fault, stored_mesh};

/// A larger mesh would take too many bits to pick from.
const MOST_VERTICES: u32 = 512;
/// A fragment that is only a few steps of the compact grid across would lose too much.
const MOST_SHRINK: f32 = 1.0 / 128.0;

/// A fragment's mesh and how its vertices become those of its hull, if that may be picked.
fn source<'m>(
    info: &'m Info,
    record: &FragmentRecord,
    written: &'m [u8],
) -> Option<(Mesh<'m>, Inset)> {
    if !Layout::of(info).is_compact() || record.vertex_count.get() > MOST_VERTICES {
        return None;
    }
    let inset = Inset::of_picked(record, info);
    Some((stored_mesh(info, record, written)?, inset)).filter(|_| inset.shrink <= MOST_SHRINK)
}

/// Wraps a fragment again, round its mesh as stored, so that the hull can be picked from that.
#[inline(never)]
pub(super) fn follow_mesh(
    (info, record, written): (&Info, &FragmentRecord, &[u8]),
    limit: u32,
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    let Some((mesh, inset)) = source(info, record, written) else { return Ok(()) };
    let points = arena.take::<[f32; 3]>(mesh.vertex_count() as usize)?;
    let stored = (0..).map_while(|vertex| mesh.position(vertex));
    points.iter_mut().zip(stored).for_each(|(copy, position)| *copy = position);
    hull::grown(points, (&inset, limit, false), slot, arena).map(drop)
}

/// Appends those of some pieces to the section that began at `start`.
#[inline(never)]
pub(super) fn write(
    staged: &mut Staged<'_>,
    pieces: Range<u32>,
    (info, start): (&Info, usize),
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let flag = |hull: Hull<'_>| if hull.may_overlap() { FragmentRecord::HULL_OVERLAPS } else { 0 };
    for piece in pieces {
        let first = staged.first_entry(piece);
        let (whole, mut offset, mut entry) = (staged.hull(first), output.used(), first + 1);
        let mut flags = flag(whole);
        if whole.role() == Role::Only && write_picked(whole, (info, staged.record(piece)?), output)?
        {
            flags |= FragmentRecord::HULL_IS_PICKED;
        } else {
            output.align()?;
            offset = output.used();
            write_in_full(whole, output)?;
        }
        while let inner = staged.hull(entry)
            && inner.role() == Role::Inner
        {
            let vertex_count = U16::new(inner.vertices().len() as u16);
            output.push(HullHead { vertex_count, flags: U16::new(flag(inner) as u16) })?;
            write_in_full(inner, output)?;
            entry += 1;
        }
        flags |= (entry - first - 1) << FragmentRecord::HULLS_SHIFT;
        let (vertices, triangles) = (whole.vertices().len(), whole.triangles().len());
        let record = staged.record_mut(piece)?;
        record.hull_offset = U32::new((offset - start) as u32);
        record.hull_vertex_count = U16::new(vertices as u16);
        record.hull_triangle_count = U16::new(triangles as u16);
        record.flags = U32::new(record.flags.get() | flags);
    }
    Ok(())
}

fn write_in_full(hull: Hull<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    output.extend(hull.vertices().as_flattened().iter().map(|&number| F32::new(number)))?;
    output.extend(hull.triangles())?;
    output.align()
}

/// Writes nothing unless the mesh gives every vertex bit for bit, which it does not after a trim.
#[inline(never)]
fn write_picked(
    hull: Hull<'_>,
    (info, record): (&Info, &FragmentRecord),
    output: &mut Output<'_>,
) -> Result<bool, Fault> {
    let Some((mesh, inset)) = source(info, record, output.written()) else { return Ok(false) };
    // A vertex's rank is its place among those that are picked.
    let (mut picks, mut ranks, mut count) = (Set::default(), [u8::MAX; 256], 0);
    for (position, vertex) in (0..).map_while(|vertex| mesh.position(vertex)).zip(0..) {
        let point = inset.apply(position);
        let own = hull.vertices().iter().zip(&mut ranks).find(|(at, _)| **at == point);
        if let Some((_, rank @ &mut u8::MAX)) = own {
            (*rank, count) = (count, count + 1);
            picks.insert(vertex);
        }
    }
    if usize::from(count) < hull.vertices().len() {
        return Ok(false);
    }
    let mut bits = Bits { output, used: 0 };
    (0..record.vertex_count.get()).try_for_each(|at| bits.push(picks.has(at).into(), 1))?;
    let width = u8::BITS - count.saturating_sub(1).leading_zeros();
    let (mut written, mut last) = (Set::default(), None);
    while let Some((index, code, triangle)) = next_triangle(hull, &written, last) {
        bits.push(code, 2)?;
        for &vertex in triangle.iter().skip(if code == 0 { 0 } else { 2 }) {
            bits.push(ranks[usize::from(vertex)], width)?;
        }
        written.insert(index);
        last = Some(triangle);
    }
    Ok(true)
}

/// A triangle that is not written yet: its index, its code, and its corners as the reader will have
/// them. If it can be, it is across an edge of the last.
fn next_triangle(
    hull: Hull<'_>,
    written: &Set,
    last: Option<[u8; 3]>,
) -> Option<(u32, u8, [u8; 3])> {
    let mut first = None;
    for ([p, q, r], index) in hull.triangles().zip(0..).filter(|&(_, index)| !written.has(index)) {
        first.get_or_insert((index, 0, [p, q, r]));
        let Some([a, b, c]) = last else { break };
        for turned @ [from, to, _] in [[p, q, r], [q, r, p], [r, p, q]] {
            if let Some(edge) = [(b, a), (c, b), (a, c)].iter().position(|&at| at == (from, to)) {
                return Some((index, edge as u8 + 1, turned));
            }
        }
    }
    first
}

/// Of the vertices of such a mesh, or the triangles of any hull.
#[derive(Default)]
struct Set([u32; MOST_VERTICES as usize / 32]);

impl Set {
    fn insert(&mut self, index: u32) {
        self.0.update(index / 32, |word| *word |= 1 << (index % 32));
    }

    fn has(&self, index: u32) -> bool {
        self.0.at(index / 32) >> (index % 32) & 1 == 1
    }
}

/// Appends bits, from the lowest of each byte up.
struct Bits<'a, 'o> {
    output: &'a mut Output<'o>,
    used: u32,
}

impl Bits<'_, '_> {
    #[inline(never)]
    fn push(&mut self, value: u8, width: u32) -> Result<(), Fault> {
        for bit in 0..width {
            self.output.skip(self.used.is_multiple_of(8).into())?;
            let byte = self.output.items::<u8>(self.output.used() - 1, 1).first_mut();
            *byte.ok_or(Fault::Output)? |= (value >> bit & 1) << (self.used % 8);
            self.used += 1;
        }
        Ok(())
    }
}
