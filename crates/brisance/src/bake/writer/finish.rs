//! Writes all that had to wait for the last piece.

use core::ops::Range;

use brisance_arena::le::{F32, U16, U32};
use brisance_arena::{Arena, Full, bytes_for_words, view, view_mut};
use brisance_body::Asset;
use brisance_body::format::{
    self, BondRecord, FragmentRecord, Header, Info, Section, Span, UNIT_HEALTH, load, store,
};
use brisance_math::{Aabb, Vec3};

use super::bonds::{self, BondFace};
use super::output::Output;
use super::{
    Fault, INFO_START, MESHES_START, NO_FRAGMENTS, RECORD_WORDS, SECTION_COUNT, TOO_HEAVY, Writer,
    hull, larger, radius_about, require, split_back, stored_mesh,
};

/// What the workspace keeps of the pieces.
struct Staged<'a> {
    words: &'a mut [u32],
    stride: usize,
    count: u32,
}

impl<'a> Staged<'a> {
    /// Puts the pieces in order. They were kept from the back, so the last is first in `words`.
    fn new(words: &'a mut [u32], stride: usize, count: u32) -> Self {
        for piece in 0..count / 2 {
            let [early, late] = [piece, count - 1 - piece].map(|piece| piece as usize * stride);
            let (front, back) = words.split_at_mut_checked(late).unwrap_or_default();
            let pairs = front.iter_mut().skip(early).zip(back).take(stride);
            pairs.for_each(|(a, b)| core::mem::swap(a, b));
        }
        Self { words, stride, count }
    }

    fn hull(&self, piece: u32) -> hull::Hull<'_> {
        hull::Hull::read(self.words.get(piece as usize * self.stride..).unwrap_or_default())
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
    /// The asset with these names of materials, and the least workspace that would have done.
    #[inline(never)]
    pub fn finish(
        mut self,
        mut names: &mut dyn Iterator<Item = &str>,
    ) -> Result<(Asset<'a>, usize), Fault> {
        self.fault.or((self.count == 0).then_some(NO_FRAGMENTS)).map_or(Ok(()), Err)?;
        let (stride, count, output) = (self.stride(), self.count, &mut self.output);
        let (front, back) = split_back(self.words, count as usize * stride)?;
        let mut staged = Staged::new(back, stride, count);
        let mut arena = Arena::new(front);
        let faces = bonds::in_order(arena.take(self.faces)?);
        hull::part(staged.words, stride, count, self.options.hull_vertices, &mut arena)?;
        let peak = self.peak.max(arena.peak() + staged.words.len());
        let bounds = measure_meshes(&mut staged, &self.info, output.written())?;

        let meshes = MESHES_START..output.used();
        let hulls = section(output, |output| write_hulls(&mut staged, output))?;
        let face_list = section(output, |output| {
            let mut triangles = faces.iter().flat_map(BondFace::triangles);
            triangles.try_for_each(|triangle| output.push(U32::new(triangle)))
        })?;
        let bonds = section(output, |output| write_bonds(&mut staged, &self.info, faces, output))?;
        let fragments = section(output, |output| {
            (0..count).try_for_each(|piece| output.push(*staged.record(piece)?))
        })?;
        let names = section(output, |output| {
            (&mut names).try_for_each(|name| {
                output.push(U32::new(name.len() as u32))?;
                output.extend(name.as_bytes())
            })
        })?;

        let info = Info { min: store(bounds.min), max: store(bounds.max), ..self.info };
        output.items(INFO_START, 1).fill(info);
        let sections: [_; SECTION_COUNT] = [
            (format::INFO, INFO_START..MESHES_START),
            (format::MESHES, meshes),
            (format::HULLS, hulls),
            (format::FACES, face_list),
            (format::BONDS, bonds),
            (format::FRAGMENTS, fragments),
            (format::NAMES, names),
        ];
        write_header(sections, output);
        // Only a number at the very edge of its range, which rounding took past it, can fail here.
        let asset = Asset::open(self.output.into_written());
        let asset =
            asset.map_err(|_| Fault::Invalid("model", "one well within ±1e9: rescale it"))?;
        Ok((asset, bytes_for_words(peak)))
    }
}

fn section(
    output: &mut Output<'_>,
    write: impl FnOnce(&mut Output<'_>) -> Result<(), Fault>,
) -> Result<Range<usize>, Fault> {
    let start = output.used();
    write(output)?;
    let range = start..output.used();
    output.align()?;
    Ok(range)
}

fn write_header(sections: [(format::Tag, Range<usize>); SECTION_COUNT], output: &mut Output<'_>) {
    let table = output.items(size_of::<Header>(), SECTION_COUNT);
    for (entry, (tag, range)) in table.iter_mut().zip(sections) {
        *entry = Section {
            tag,
            flags: U32::new(if tag == format::NAMES { 0 } else { Section::REQUIRED }),
            offset: U32::new(range.start as u32),
            length: U32::new(range.len() as u32),
        };
    }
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

/// Gives each record the radius of its mesh as stored, and returns the box around them all.
fn measure_meshes(staged: &mut Staged<'_>, info: &Info, written: &[u8]) -> Result<Aabb, Fault> {
    let first = load(staged.record(0)?.centre);
    let (mut bounds, mut mass) = (Aabb::new(first, first), 0.0);
    for piece in 0..staged.count {
        let record = staged.record_mut(piece)?;
        let mesh = stored_mesh(info, record, written).ok_or(Fault::Output)?;
        let points = (0..mesh.vertex_count()).filter_map(|vertex| mesh.position(vertex));
        bounds = points.clone().fold(bounds, Aabb::including);
        record.radius = F32::new(radius_about(record.centre, points.map(Vec3::from)));
        mass += record.mass.get();
    }
    // No group can have more inertia than this.
    require((mass * bounds.size().length_squared()).is_finite(), "density", TOO_HEAVY)?;
    Ok(bounds)
}

fn write_hulls(staged: &mut Staged<'_>, output: &mut Output<'_>) -> Result<(), Fault> {
    let start = output.used();
    for piece in 0..staged.count {
        let (shape, offset) = (staged.hull(piece), output.used() - start);
        shape.vertices().iter().try_for_each(|vertex| output.push(vertex.map(F32::new)))?;
        shape.triangles().try_for_each(|triangle| output.push(triangle))?;
        output.align()?;
        let (vertices, triangles) = (shape.vertices().len(), shape.triangles().len());
        let flag = if shape.may_overlap() { FragmentRecord::HULL_OVERLAPS } else { 0 };
        let record = staged.record_mut(piece)?;
        record.hull_offset = U32::new(offset as u32);
        record.hull_vertex_count = U16::new(vertices as u16);
        record.hull_triangle_count = U16::new(triangles as u16);
        record.flags = U32::new(record.flags.get() | flag);
    }
    Ok(())
}

fn write_bonds(
    staged: &mut Staged<'_>,
    info: &Info,
    mut faces: &[BondFace],
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    let start = output.used();
    let (mut count, mut first_face, mut total_area) = (0, 0, 0.0);
    for low in 0..staged.count {
        let (first_bond, mut fragment_reach) = (count, 0.0);
        while let Some(pair @ [_, high]) =
            faces.first().map(BondFace::fragments).filter(|pair| pair[0] == low)
        {
            let (lower, upper) = (staged.record(low)?, staged.record(high)?);
            let run = faces.iter().take_while(|face| face.fragments() == pair).count();
            let own = faces.split_off(..run).unwrap_or_default();
            let triangles: u32 = own.iter().map(|face| face.triangles().len() as u32).sum();
            let mesh = stored_mesh(info, lower, output.written()).ok_or(Fault::Output)?;
            let mut bond = bonds::record(own, &mesh);
            let centres = [load(lower.centre), load(upper.centre)];
            let reach = larger(bond.radius.get(), radius_about(bond.centroid, centres.into_iter()));
            bond.reach = F32::new(reach);
            bond.faces = Span::new(first_face, triangles);
            output.push(bond)?;

            let ends = [load(bond.centroid), load(upper.centre)].into_iter();
            fragment_reach = larger(fragment_reach, radius_about(lower.centre, ends));
            (count, first_face) = (count + 1, first_face + triangles);
            total_area += f64::from(bond.area.get());
        }
        let record = staged.record_mut(low)?;
        record.bonds = Span::new(first_bond, count - first_bond);
        record.reach = F32::new(larger(fragment_reach, record.radius.get()));
    }

    let mean_area = (total_area / f64::from(count)) as f32;
    for bond in output.items::<BondRecord>(start, count as usize) {
        let health = (bond.area.get() / mean_area * UNIT_HEALTH + 0.5) as u32;
        bond.health = U32::new(health.max(1));
    }
    Ok(())
}
