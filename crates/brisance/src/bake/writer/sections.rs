//! The sections that are written from what the workspace kept.

use core::ops::Range;

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, Slots, sort, view, view_mut};
use brisance_body::format::{BondRecord, FragmentRecord, HullHead, Info, Span, load, radius_about};
use brisance_math::{Aabb, Vec3};

use super::super::hull::{self, Role};
use super::anchors::{self, Ground};
use super::bonds::{self, BondFace};
use super::output::Output;
use super::{Fault, RECORD_WORDS, larger, stored_mesh};

/// Of the pieces so far.
#[derive(Debug, Default)]
pub(super) struct Totals {
    pub bounds: Option<Aabb>,
    pub mass: f32,
    pub volume: f32,
}

impl Totals {
    pub fn add(&mut self, record: &FragmentRecord, own: Aabb) {
        self.bounds = Some(self.bounds.map_or(own, |all| all.including(own.min).including(own.max)));
        self.mass += record.mass.get();
        self.volume += record.volume.get();
    }
}

/// Gives the record the radius of its mesh as stored, and returns that mesh's box.
#[inline(never)]
pub(super) fn enclose(record: &mut FragmentRecord, info: &Info, written: &[u8]) -> Result<Aabb, Fault> {
    let mesh = stored_mesh(info, record, written).ok_or(Fault::Output)?;
    let centre = load(record.centre);
    let mut bounds = Aabb::new(centre, centre);
    let points = (0..).map_while(|vertex| mesh.position(vertex)).map(Vec3::from);
    record.radius = F32::new(radius_about(centre, points.inspect(|&at| bounds = bounds.including(at))));
    Ok(bounds)
}

/// Where the next piece's share of a section comes from.
#[derive(Debug, Default)]
pub(super) struct Cursor {
    inner_hulls: u32,
    faces: usize,
    bonds: u32,
    triangles: u32,
}

/// What the workspace keeps of the pieces.
pub(super) struct Staged<'a> {
    pub words: &'a mut [u32],
    pub stride: usize,
    pub count: u32,
}

impl Staged<'_> {
    /// Puts the entries in order: each piece's first, and after those the inner hulls. They were
    /// kept from the back.
    pub fn put_in_order(&mut self, arena: &mut Arena<'_>) -> Result<(), Full> {
        let (stride, count) = (self.stride, self.count);
        let places = arena.take::<u32>(self.words.len().checked_div(stride).ok_or(Full)?)?;
        let mut inner = count..;
        for entry in (0..places.count()).rev() {
            let hull = self.hull(entry);
            let place = if hull.role() == Role::Inner { inner.next() } else { None };
            places.set(entry, place.unwrap_or(hull.shape()));
        }
        sort::permute(places, &mut |early, late| {
            let [early, late] = [early, late].map(|entry| entry as usize * stride);
            let (front, back) = self.words.split_at_mut_checked(late).unwrap_or_default();
            let pairs = front.iter_mut().skip(early).zip(back).take(stride);
            pairs.for_each(|(a, b)| core::mem::swap(a, b));
        });
        Ok(())
    }

    fn hull(&self, entry: u32) -> hull::Hull<'_> {
        hull::Hull::read(self.words.get(entry as usize * self.stride..).unwrap_or_default())
    }

    fn record_start(&self, piece: u32) -> usize {
        (piece as usize + 1) * self.stride - RECORD_WORDS
    }

    pub fn record(&self, piece: u32) -> Result<&FragmentRecord, Full> {
        self.words.get(self.record_start(piece)..).and_then(|words| view(words).first()).ok_or(Full)
    }

    fn record_mut(&mut self, piece: u32) -> Result<&mut FragmentRecord, Full> {
        let start = self.record_start(piece);
        self.words.get_mut(start..).and_then(|words| view_mut(words).first_mut()).ok_or(Full)
    }
}

#[inline(never)]
pub(super) fn write_hulls(
    staged: &mut Staged<'_>,
    (pieces, cursor): (Range<u32>, &mut Cursor),
    start: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let mut entry = staged.count + cursor.inner_hulls;
    let flag =
        |hull: hull::Hull<'_>| if hull.may_overlap() { FragmentRecord::HULL_OVERLAPS } else { 0 };
    for piece in pieces {
        let (shape, offset, first) = (staged.hull(piece), output.used() - start, entry);
        write_hull(shape, output)?;
        while let inner = staged.hull(entry)
            && (inner.role(), inner.shape()) == (Role::Inner, piece)
        {
            let vertex_count = U16::new(inner.vertices().len() as u16);
            output.push(HullHead { vertex_count, flags: U16::new(flag(inner) as u16) })?;
            write_hull(inner, output)?;
            entry += 1;
        }
        let (vertices, triangles) = (shape.vertices().len(), shape.triangles().len());
        let flags = flag(shape) | (entry - first) << FragmentRecord::HULLS_SHIFT;
        let record = staged.record_mut(piece)?;
        record.hull_offset = U32::new(offset as u32);
        record.hull_vertex_count = U16::new(vertices as u16);
        record.hull_triangle_count = U16::new(triangles as u16);
        record.flags = U32::new(record.flags.get() | flags);
    }
    cursor.inner_hulls = entry - staged.count;
    Ok(())
}

fn write_hull(hull: hull::Hull<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    output.extend(hull.vertices().as_flattened().iter().map(|&number| F32::new(number)))?;
    output.extend(hull.triangles())?;
    output.align()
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
        let (record, first) = (staged.record_mut(piece)?, ((output.used() - polygons) / 4) as u32);
        record.bonds = Span::new(first, ground.write_face(record, output)?);
    }
    Ok(())
}

#[inline(never)]
pub(super) fn write_anchors(
    staged: &mut Staged<'_>,
    polygons: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    for piece in 0..staged.count {
        let record = staged.record_mut(piece)?;
        let (first, count) = (record.bonds.first.get(), record.bonds.count.get());
        if let Some(words @ [_, ..]) =
            output.words(polygons + 4 * first as usize).get(..count as usize)
        {
            let face = Span::new(BondRecord::IN_POLYGONS + first, count);
            output.push(anchors::record(piece, record, face, words))?;
            record.flags = U32::new(record.flags.get() | FragmentRecord::ANCHORED);
        }
    }
    Ok(())
}

#[inline(never)]
pub(super) fn write_bonds(
    staged: &mut Staged<'_>,
    (pieces, cursor): (Range<u32>, &mut Cursor),
    info: &Info,
    faces: &[BondFace],
    polygons: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let mut faces = faces.get(cursor.faces..).unwrap_or_default();
    for low in pieces {
        let (first_bond, lower) = (cursor.bonds, staged.record(low)?);
        let centre = load(lower.centre);
        let mut farthest = centre;
        while let Some(pair @ [_, high]) =
            faces.first().map(BondFace::fragments).filter(|pair| pair[0] == low)
        {
            let centres @ [_, other] = [centre, load(staged.record(high)?.centre)];
            let run = faces.iter().take_while(|face| face.fragments() == pair).count();
            let own = faces.split_off(..run).unwrap_or_default();
            let mesh = stored_mesh(info, lower, output.written()).ok_or(Fault::Output)?;
            let bond =
                bonds::record(own, (&mesh, output.words(polygons)), centres, &mut cursor.triangles);
            output.push(bond)?;
            let farther = |a: Vec3, b: Vec3| {
                if (b - centre).length_squared() > (a - centre).length_squared() { b } else { a }
            };
            farthest = farther(farthest, farther(load(bond.centroid), other));
            cursor.bonds += 1;
            cursor.faces += run;
        }
        let record = staged.record_mut(low)?;
        record.bonds = Span::new(first_bond, cursor.bonds - first_bond);
        let reach = radius_about(centre, [farthest].into_iter());
        record.reach = F32::new(larger(reach, record.radius.get()));
    }
    Ok(())
}

/// The unit of strength is the mean area of the bonds, or with none that of the anchors.
#[inline(never)]
pub(super) fn share_out_health(sections: [Range<usize>; 2], output: &mut Output<'_>) {
    let mut mean_area = None;
    for section in sections.into_iter().filter(|section| !section.is_empty()) {
        let bonds =
            output.items::<BondRecord>(section.start, section.len() / size_of::<BondRecord>());
        let total: f64 = bonds.iter().map(|bond| f64::from(bond.area.get())).sum();
        let unit = *mean_area.get_or_insert((total / bonds.len() as f64) as f32);
        bonds
            .iter_mut()
            .for_each(|bond| bond.health = BondRecord::health_of(bond.area.get(), unit));
    }
}

/// `starts` has a word for each piece.
#[inline(never)]
pub(super) fn write_order(
    bonds: &Range<usize>,
    starts: &mut [u32],
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let count = bonds.len() / size_of::<BondRecord>();
    output.append::<U32>(count)?;
    let written = output.items::<u8>(bonds.start, bonds.len() + count * size_of::<U32>());
    let (bonds, order) = written.split_at_mut_checked(bonds.len()).ok_or(Fault::Output)?;
    let bonds: &[BondRecord] = bytemuck::try_cast_slice(bonds).unwrap_or_default();
    let order: &mut [U32] = bytemuck::try_cast_slice_mut(order).unwrap_or_default();
    let higher = || bonds.iter().map(|bond| bond.fragments[1].get());
    starts.fill(0);
    higher().for_each(|piece| starts.update(piece, |count| *count += 1));
    sort::counts_to_starts(starts);
    for (piece, index) in higher().zip(0..) {
        order.set(starts.at(piece), U32::new(index));
        starts.update(piece, |start| *start += 1);
    }
    Ok(())
}
