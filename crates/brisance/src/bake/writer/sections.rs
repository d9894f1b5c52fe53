//! The sections that are written from what the workspace kept.

use core::ops::Range;

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Full, Slots, sort};
use brisance_body::format::{
    self, BondRecord, FragmentRecord, Info, PackedBond, PackedFragment, Span, Tag, load,
    radius_about,
};
use brisance_math::{Aabb, Vec3};
use bytemuck::Pod;

use super::anchors::{self, Ground};
use super::bonds::{self, BondFace};
use super::output::Output;
use super::staged::Staged;
use super::{Fault, larger, stored_mesh};

/// Of the pieces so far.
#[derive(Debug, Default)]
pub(super) struct Totals {
    pub bounds: Option<Aabb>,
    pub mass: f32,
    pub volume: f32,
}

impl Totals {
    pub fn add(&mut self, record: &FragmentRecord, own: Aabb) {
        self.bounds =
            Some(self.bounds.map_or(own, |all| all.including(own.min).including(own.max)));
        self.mass += record.mass.get();
        self.volume += record.volume.get();
    }
}

/// Gives the record the radius of its mesh as stored, and returns that mesh's box.
#[inline(never)]
pub(super) fn enclose(
    record: &mut FragmentRecord,
    info: &Info,
    written: &[u8],
) -> Result<Aabb, Fault> {
    let mesh = stored_mesh(info, record, written).ok_or(Fault::Output)?;
    let centre = load(record.centre);
    let mut bounds = Aabb::new(centre, centre);
    let points = (0..).map_while(|vertex| mesh.position(vertex)).map(Vec3::from);
    record.radius =
        F32::new(radius_about(centre, points.inspect(|&at| bounds = bounds.including(at))));
    Ok(bounds)
}

/// Where the next piece's bonds come from.
#[derive(Debug, Default)]
pub(super) struct Cursor {
    faces: usize,
    bonds: u32,
    triangles: u32,
}

/// Until the bonds are written, a record's span of them is that of its anchor's face.
#[inline(never)]
pub(super) fn write_anchor_faces(
    staged: &mut Staged<'_>,
    pieces: Range<u32>,
    ground: &Ground<'_>,
    polygons: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    for piece in pieces {
        let record = staged.record_mut(piece)?;
        record.bonds = ground.write_face(record, polygons, output)?;
    }
    Ok(())
}

#[inline(never)]
pub(super) fn write_anchors(
    staged: &mut Staged<'_>,
    pieces: Range<u32>,
    (info, polygons): (&Info, usize),
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    for piece in pieces {
        let record = staged.record_mut(piece)?;
        if record.bonds.count.get() > 0 {
            let mesh = stored_mesh(info, record, output.written()).ok_or(Fault::Output)?;
            output.push(anchors::record(piece, record, (&mesh, output.words(polygons))))?;
            record.flags = U32::new(record.flags.get() | FragmentRecord::ANCHORED);
        }
    }
    Ok(())
}

/// Appends the triangles of the faces that are not consecutive. Tells whether packed records can hold
/// all the bonds.
#[inline(never)]
pub(super) fn write_faces(
    mut faces: &[BondFace],
    info: &Info,
    output: &mut Output<'_>,
) -> Result<bool, Fault> {
    let mut can_pack = info.layout.get() & Info::COMPACT != 0 && faces.len() <= 0xffff;
    let mut listed = 0;
    while let Some(own @ [first, ..]) = bonds::take_pair(&mut faces) {
        let span = bonds::span(own, &mut listed);
        if span.first.get() < BondRecord::IN_MESH {
            own.iter().try_for_each(|face| output.extend(face.triangles().map(U32::new)))?;
        }
        can_pack = can_pack
            && first.fragments()[1] <= 0xffff
            && own.iter().all(|face| PackedBond::can_hold(span, face.centroid(), info));
    }
    Ok(can_pack)
}

#[inline(never)]
pub(super) fn write_bonds(
    staged: &mut Staged<'_>,
    (pieces, cursor): (Range<u32>, &mut Cursor),
    (info, is_packed): (&Info, bool),
    (faces, polygons): (&[BondFace], usize),
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let mut faces = faces.get(cursor.faces..).unwrap_or_default();
    for low in pieces {
        let (first_bond, lower) = (cursor.bonds, staged.record(low)?);
        let centre = load(lower.centre);
        let farther = |a: Vec3, b: Vec3| {
            if (b - centre).length_squared() > (a - centre).length_squared() { b } else { a }
        };
        let mut farthest = centre;
        while let Some([_, high]) =
            faces.first().map(BondFace::fragments).filter(|pair| pair[0] == low)
        {
            let own = bonds::take_pair(&mut faces).ok_or(Full)?;
            let mut bond = bonds::record(own, &mut cursor.triangles);
            if is_packed {
                PackedBond::round(&mut bond, info);
            }
            let mesh = stored_mesh(info, lower, output.written()).ok_or(Fault::Output)?;
            let other = load(staged.record(high)?.centre);
            bonds::enclose(&mut bond, own, (&mesh, output.words(polygons)), [centre, other]);
            if is_packed { output.push(PackedBond::of(&bond, info)) } else { output.push(bond) }?;
            farthest = farther(farthest, farther(load(bond.centroid), other));
            cursor.bonds += 1;
            cursor.faces += own.len();
        }
        let record = staged.record_mut(low)?;
        record.bonds = Span::new(first_bond, cursor.bonds - first_bond);
        let reach = radius_about(centre, [farthest].into_iter());
        record.reach = F32::new(larger(reach, record.radius.get()));
    }
    Ok(())
}

/// Gives the bonds and the anchors their health, and puts the bonds in the order of their higher
/// fragments. `starts` has a word for each piece.
#[inline(never)]
pub(super) fn complete_bonds(
    [anchors, bonds]: [Range<usize>; 2],
    is_packed: bool,
    starts: &mut [u32],
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let order_bytes = if is_packed { 0 } else { bonds.len() / size_of::<BondRecord>() * 4 };
    output.append::<u8>(order_bytes)?;
    let mut rest = output.items::<u8>(anchors.start, output.used() - anchors.start);
    let anchors = records::<BondRecord>(&mut rest, anchors.len());
    let whole = records::<BondRecord>(&mut rest, if is_packed { 0 } else { bonds.len() });
    let packed = records::<PackedBond>(&mut rest, if is_packed { bonds.len() } else { 0 });
    let order = records::<U32>(&mut rest, order_bytes);

    let unit = format::mean_area(whole, packed).or(format::mean_area(anchors, &[]));
    for bond in whole.iter_mut().chain(anchors) {
        bond.health = BondRecord::health_of(bond.area.get(), unit.unwrap_or_default());
    }
    let count = whole.count() + packed.count();
    let higher = |packed: &[PackedBond], index: u32| match whole.get(index as usize) {
        Some(bond) => bond.fragments[1].get(),
        None => packed.at(index).fragments[1].get().into(),
    };
    starts.fill(0);
    (0..count).for_each(|index| starts.update(higher(packed, index), |count| *count += 1));
    sort::counts_to_starts(starts);
    for index in 0..count {
        let start = starts.get_mut(higher(packed, index) as usize).ok_or(Full)?;
        match order.get_mut(*start as usize) {
            Some(place) => *place = U32::new(index),
            None => packed.update(*start, |bond| bond.by_higher = U16::new(index as u16)),
        }
        *start += 1;
    }
    Ok(())
}

fn records<'a, T: Pod>(bytes: &mut &'a mut [u8], length: usize) -> &'a mut [T] {
    bytemuck::try_cast_slice_mut(bytes.split_off_mut(..length).unwrap_or_default())
        .unwrap_or_default()
}

/// Appends the records, which are packed if they `may_pack` and all can be. Returns the section's tag.
#[inline(never)]
pub(super) fn write_fragments(
    staged: &Staged<'_>,
    (count, may_pack): (u32, bool),
    output: &mut Output<'_>,
) -> Result<Tag, Fault> {
    let pack = |piece| PackedFragment::of(staged.record(piece).ok()?);
    if may_pack && (0..count).all(|piece| pack(piece).is_some()) {
        (0..count).filter_map(pack).try_for_each(|packed| output.push(packed))?;
        return Ok(format::PACKED_FRAGMENTS);
    }
    (0..count).try_for_each(|piece| output.push(*staged.record(piece)?))?;
    Ok(format::FRAGMENTS)
}
