//! Writes all that had to wait for the last piece.

use core::ops::Range;

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, Slots, bytes_for_words, sort, view, view_mut};
use brisance_body::Asset;
use brisance_body::format::{
    self, BondRecord, FragmentRecord, Header, HullHead, Info, Section, Span, load, radius_about,
    store,
};
use brisance_math::{Aabb, Polygon, Vec3};

use super::super::hull::Role;
use super::anchors::{self, Ground};
use super::bonds::{self, BondFace};
use super::output::Output;
use super::{
    CUTTING_START, FACE_WORDS, Fault, INFO_START, MESHES_START, NO_FRAGMENTS, RECORD_WORDS,
    SECTION_COUNT, TOO_HEAVY, WHOLE_START, Writer, hull, larger, require, split_back, stored_mesh,
    touching,
};

/// Tells of each polygon of a live body's bond.
pub(super) type Polygons<'e> = &'e dyn Fn(u32, &mut dyn FnMut(&mut Polygon));

/// What an asset holds besides its pieces.
pub(in crate::bake) struct Extras<'e, 'n> {
    pub names: &'e mut dyn Iterator<Item = &'n str>,
    pub chunks: &'e [u32],
    pub polygons: Polygons<'e>,
}

/// What the workspace keeps of the pieces.
struct Staged<'a> {
    words: &'a mut [u32],
    stride: usize,
    count: u32,
}

impl<'a> Staged<'a> {
    /// Puts the entries in order: each piece's first, and after those the inner hulls. They were
    /// kept from the back.
    fn new(
        words: &'a mut [u32],
        stride: usize,
        count: u32,
        arena: &mut Arena<'_>,
    ) -> Result<Self, Full> {
        let staged = Self { words, stride, count };
        let places = arena.take::<u32>(staged.words.len().checked_div(stride).ok_or(Full)?)?;
        let mut inner = count..;
        for entry in (0..places.count()).rev() {
            let hull = staged.hull(entry);
            let place = if hull.role() == Role::Inner { inner.next() } else { None };
            places.set(entry, place.unwrap_or(hull.shape()));
        }
        sort::permute(places, &mut |early, late| {
            let [early, late] = [early, late].map(|entry| entry as usize * stride);
            let (front, back) = staged.words.split_at_mut_checked(late).unwrap_or_default();
            let pairs = front.iter_mut().skip(early).zip(back).take(stride);
            pairs.for_each(|(a, b)| core::mem::swap(a, b));
        });
        Ok(staged)
    }

    fn hull(&self, entry: u32) -> hull::Hull<'_> {
        hull::Hull::read(self.words.get(entry as usize * self.stride..).unwrap_or_default())
    }

    fn record_start(&self, piece: u32) -> usize {
        (piece as usize + 1) * self.stride - RECORD_WORDS
    }

    fn record(&self, piece: u32) -> Result<&FragmentRecord, Full> {
        self.words.get(self.record_start(piece)..).and_then(|words| view(words).first()).ok_or(Full)
    }

    fn record_mut(&mut self, piece: u32) -> Result<&mut FragmentRecord, Full> {
        let start = self.record_start(piece);
        self.words.get_mut(start..).and_then(|words| view_mut(words).first_mut()).ok_or(Full)
    }
}

impl<'a> Writer<'a, '_> {
    /// The asset, and the least workspace that would have done.
    #[inline(never)]
    pub fn finish(mut self, mut extras: Extras<'_, '_>) -> Result<(Asset<'a>, usize), Fault> {
        self.fault.or((self.count == 0).then_some(NO_FRAGMENTS)).map_or(Ok(()), Err)?;
        let (stride, count, output) = (self.stride(), self.count, &mut self.output);
        let (front, back) = split_back(self.words, self.hulls as usize * stride)?;
        let mut arena = Arena::new(front);
        let mut face_count = bonds::in_order(arena.take(self.faces)?).len();
        hull::part(back, stride, self.hulls, self.options.budget.vertices, &mut arena)?;
        let staged = &mut Staged::new(back, stride, count, &mut arena)?;
        let mut peak = self.peak.max(arena.peak() + staged.words.len());
        let (room, parts) = split_back(front, count as usize)?;
        let faces = view_mut::<BondFace>(room);
        let (bounds, volume) = measure_meshes(staged, &self.info, output.written())?;
        let info = &Info { min: store(bounds.min), max: store(bounds.max), ..self.info };
        output.items(INFO_START, 1).fill(*info);
        let cutting = self.options.interior.stored(self.options.budget.vertices);
        output.items(CUTTING_START, 1).fill(cutting);

        let has_whole = self.volume.is_some_and(|whole| volume > 0.999 * whole);
        let mut table = Table { output, count: 0 };
        table.note(format::INFO, INFO_START..CUTTING_START);
        table.note(format::CUTTING, CUTTING_START..WHOLE_START);
        table.note(format::WHOLE, WHOLE_START..if has_whole { MESHES_START } else { WHOLE_START });
        table.note(format::MESHES, MESHES_START..table.output.used());
        table.write(format::HULLS, &mut |output| write_hulls(staged, output))?;
        let polygons = table.write(format::POLYGONS, &mut |output| {
            let start = output.used();
            let mut given = faces.iter_mut().take(face_count);
            given.try_for_each(|face| face.write_polygons(extras.polygons, start, output))?;
            if self.options.bond_touching {
                let stored = (info, &(|piece| staged.record(piece)) as _);
                face_count = touching::bond(stored, (faces, face_count), parts, start, output)?;
            }
            write_anchor_faces(staged, &Ground::new(&self.options, info), start, output)
        })?;
        peak = peak.max(face_count * FACE_WORDS + parts.len() + staged.words.len());
        let faces = bonds::in_order(faces.get_mut(..face_count).ok_or(Full)?);
        table.write(format::FACES, &mut |output| {
            let mut triangles = faces.iter().flat_map(BondFace::triangles);
            triangles.try_for_each(|triangle| output.push(U32::new(triangle)))
        })?;
        let anchors =
            table.write(format::ANCHORS, &mut |out| write_anchors(staged, polygons.start, out))?;
        let bonds = table.write(format::BONDS, &mut |output| {
            write_bonds(staged, info, faces, polygons.start, output)
        })?;
        share_out_health([bonds.clone(), anchors], table.output);
        table.write(format::BONDS_BY_HIGHER, &mut |output| write_order(&bonds, faces, output))?;
        table.write(format::FRAGMENTS, &mut |output| {
            (0..count).try_for_each(|piece| output.push(*staged.record(piece)?))
        })?;
        table.write(format::LEVELS, &mut |output| {
            extras.chunks.iter().try_for_each(|&chunk| output.push(U32::new(chunk)))
        })?;
        table.write(format::STRENGTH, &mut |output| {
            self.options.strengths(count).try_for_each(|pascals| output.push(F32::new(pascals)))
        })?;
        table.write(format::NAMES, &mut |output| {
            (&mut extras.names).try_for_each(|name| {
                output.push(U32::new(name.len() as u32))?;
                output.extend(name.as_bytes())
            })
        })?;
        write_header(output);
        // Only a number at the very edge of its range, which rounding took past it, can fail here.
        let asset = Asset::open(self.output.into_written());
        let asset =
            asset.map_err(|_| Fault::Invalid("model", "one well within ±1e9: rescale it"))?;
        Ok((asset, bytes_for_words(peak)))
    }
}

/// The output, and how many of its sections are in the table.
struct Table<'t, 'a> {
    output: &'t mut Output<'a>,
    count: usize,
}

impl Table<'_, '_> {
    fn note(&mut self, tag: format::Tag, range: Range<usize>) {
        let is_optional = format::OPTIONAL.contains(&tag);
        self.output.items(size_of::<Header>() + self.count * size_of::<Section>(), 1).fill(
            Section {
                tag,
                flags: U32::new(if is_optional { 0 } else { Section::REQUIRED }),
                offset: U32::new(range.start as u32),
                length: U32::new(range.len() as u32),
            },
        );
        self.count += 1;
    }

    #[inline(never)]
    fn write(
        &mut self,
        tag: format::Tag,
        contents: &mut dyn FnMut(&mut Output<'_>) -> Result<(), Fault>,
    ) -> Result<Range<usize>, Fault> {
        let start = self.output.used();
        contents(self.output)?;
        let range = start..self.output.used();
        self.note(tag, range.clone());
        self.output.align().map(|()| range)
    }
}

fn write_header(output: &mut Output<'_>) {
    let header = Header {
        magic: format::MAGIC,
        version: U32::new(format::VERSION),
        length: U32::new(output.used() as u32),
        checksum: U32::new(0),
        section_count: U32::new(SECTION_COUNT as u32),
    };
    output.items(0, 1).fill(header);
    let checksum = U32::new(format::checksum(output.written()));
    output.items(0, 1).fill(Header { checksum, ..header });
}

/// Gives each record the radius of its mesh as stored, and returns the box around them all and
/// their volume.
fn measure_meshes(
    staged: &mut Staged<'_>,
    info: &Info,
    written: &[u8],
) -> Result<(Aabb, f32), Fault> {
    let first = load(staged.record(0)?.centre);
    let (mut bounds, mut mass, mut volume) = (Aabb::new(first, first), 0.0, 0.0);
    for piece in 0..staged.count {
        let record = staged.record_mut(piece)?;
        let mesh = stored_mesh(info, record, written).ok_or(Fault::Output)?;
        let points = (0..mesh.vertex_count()).filter_map(|vertex| mesh.position(vertex));
        bounds = points.clone().fold(bounds, Aabb::including);
        record.radius = F32::new(radius_about(load(record.centre), points.map(Vec3::from)));
        mass += record.mass.get();
        volume += record.volume.get();
    }
    // No group can have more inertia than this.
    require((mass * bounds.size().length_squared()).is_finite(), "density", TOO_HEAVY)?;
    Ok((bounds, volume))
}

fn write_hulls(staged: &mut Staged<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    let (start, mut entry) = (output.used(), staged.count);
    let flag =
        |hull: hull::Hull<'_>| if hull.may_overlap() { FragmentRecord::HULL_OVERLAPS } else { 0 };
    for piece in 0..staged.count {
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
    Ok(())
}

fn write_hull(hull: hull::Hull<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    hull.vertices().iter().try_for_each(|vertex| output.push(vertex.map(F32::new)))?;
    hull.triangles().try_for_each(|triangle| output.push(triangle))?;
    output.align()
}

/// Until the bonds are written, a record's span of them is that of its anchor's face.
fn write_anchor_faces(
    staged: &mut Staged<'_>,
    ground: &Ground<'_>,
    polygons: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    for piece in 0..staged.count {
        let (record, first) = (staged.record_mut(piece)?, ((output.used() - polygons) / 4) as u32);
        record.bonds = Span::new(first, ground.write_face(record, output)?);
    }
    Ok(())
}

fn write_anchors(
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

fn write_bonds(
    staged: &mut Staged<'_>,
    info: &Info,
    mut faces: &[BondFace],
    polygons: usize,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let (mut count, mut first_triangle) = (0, 0);
    for low in 0..staged.count {
        let (first_bond, mut reach) = (count, 0.0);
        while let Some(pair @ [_, high]) =
            faces.first().map(BondFace::fragments).filter(|pair| pair[0] == low)
        {
            let lower = staged.record(low)?;
            let centres @ [centre, other] = [load(lower.centre), load(staged.record(high)?.centre)];
            let run = faces.iter().take_while(|face| face.fragments() == pair).count();
            let own = faces.split_off(..run).unwrap_or_default();
            let mesh = stored_mesh(info, lower, output.written()).ok_or(Fault::Output)?;
            let bond =
                bonds::record(own, (&mesh, output.words(polygons)), centres, &mut first_triangle);
            output.push(bond)?;
            reach = larger(reach, radius_about(centre, [load(bond.centroid), other].into_iter()));
            count += 1;
        }
        let record = staged.record_mut(low)?;
        record.bonds = Span::new(first_bond, count - first_bond);
        record.reach = F32::new(larger(reach, record.radius.get()));
    }
    Ok(())
}

/// The unit of strength is the mean area of the bonds, or with none that of the anchors.
fn share_out_health(sections: [Range<usize>; 2], output: &mut Output<'_>) {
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

/// The faces have served, and lend their room to the sort.
fn write_order(
    bonds: &Range<usize>,
    faces: &mut [BondFace],
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let bonds = output.items::<BondRecord>(bonds.start, bonds.len() / size_of::<BondRecord>());
    let room = view_mut::<[u32; 2]>(bytemuck::try_cast_slice_mut(faces).unwrap_or_default());
    let keys = room.get_mut(..bonds.len()).ok_or(Full)?;
    for ((key, bond), index) in keys.iter_mut().zip(bonds).zip(0..) {
        *key = [bond.fragments[1].get(), index];
    }
    sort::by_key(keys, |&[higher, index]| u64::from(higher) << 32 | u64::from(index));
    keys.iter().try_for_each(|&[_, index]| output.push(U32::new(index)))
}
