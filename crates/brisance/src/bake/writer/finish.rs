//! Does all that had to wait for the last piece, in steps of a few pieces each.

use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, bytes_for_words, view_mut};
use brisance_body::Asset;
use brisance_body::format::{self, Header, Info, Section, in_range, store};
use brisance_math::Polygon;

use super::super::mass::TOO_HEAVY;
use super::anchors::Ground;
use super::bonds::{self, BondFace};
use super::output::Output;
use super::sections::{self, Cursor, Staged};
use super::{
    CUTTING_START, FACE_WORDS, Fault, INFO_START, MESHES_START, NO_FRAGMENTS, SECTION_COUNT,
    WHOLE_START, Writer, hull, require, split_back, touching,
};

/// How many pieces or hulls a step takes on, and how many bytes it adds to the checksum.
const BATCH: u32 = 8;
const CHECKED_BYTES: u32 = 16 * 1024;

/// Tells of each polygon of a live body's bond.
pub(super) type Polygons<'e> = &'e dyn Fn(u32, &mut dyn FnMut(&mut Polygon));

/// What an asset holds besides its pieces.
pub(in crate::bake) struct Extras<'e, 'n> {
    pub names: &'e mut dyn Iterator<Item = &'n str>,
    pub chunks: &'e [u32],
    pub polygons: Polygons<'e>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Adding,
    Parting,
    Hulls,
    Polygons,
    Touching,
    AnchorFaces,
    Faces,
    Bonds,
    Tables,
    Checksum,
    Done,
}

/// How far the finishing has come.
#[derive(Debug, Default)]
pub(super) struct Progress {
    stage: Stage,
    /// How many of the stage's items are done.
    done: u32,
    cursor: Cursor,
    table: Table,
    has_loose_parts: bool,
    /// Where those sections start.
    polygons: usize,
    anchors: usize,
    checksum: u32,
}

impl Progress {
    pub fn is_adding(&self) -> bool {
        self.stage == Stage::Adding
    }
}

impl<'a> Writer<'a, '_> {
    /// The asset, and the least workspace that would have done.
    #[inline(never)]
    pub fn finish(mut self, mut extras: Extras<'_, '_>) -> Result<(Asset<'a>, usize), Fault> {
        while !self.step(&mut extras)? {}
        let bytes = self.output.into_written();
        debug_assert_eq!(Asset::open(bytes).err(), None);
        Ok((Asset::open_trusted(bytes).map_err(|_| Fault::Output)?, bytes_for_words(self.peak)))
    }

    /// Tells whether nothing is left to do.
    #[inline(never)]
    pub fn step(&mut self, extras: &mut Extras<'_, '_>) -> Result<bool, Fault> {
        self.fault.or((self.count == 0).then_some(NO_FRAGMENTS)).map_or(Ok(()), Err)?;
        let Progress { stage, done, has_loose_parts, .. } = self.progress;
        // How many items the stage has, how many make a step, and what comes next.
        let (items, batch, next) = match stage {
            Stage::Adding => (1, 1, Stage::Parting),
            Stage::Parting => (self.hulls, BATCH, Stage::Hulls),
            Stage::Hulls => (self.count, BATCH, Stage::Polygons),
            Stage::Polygons => (1, 1, Stage::Touching),
            Stage::Touching => {
                (if has_loose_parts { self.count } else { 0 }, 1, Stage::AnchorFaces)
            }
            Stage::AnchorFaces => (self.count, BATCH, Stage::Faces),
            Stage::Faces => (1, 1, Stage::Bonds),
            Stage::Bonds => (self.count, BATCH, Stage::Tables),
            Stage::Tables => (1, 1, Stage::Checksum),
            Stage::Checksum => (self.output.used() as u32, CHECKED_BYTES, Stage::Done),
            Stage::Done => return Ok(true),
        };
        let end = items.min(done.saturating_add(batch));
        let outcome = match stage {
            Stage::Adding | Stage::Parting => self.part_hulls(done..end),
            Stage::Checksum => self.add_to_checksum(done as usize..end as usize),
            _ => self.write(done..end, extras),
        };
        outcome.inspect_err(|&fault| self.fault = Some(fault))?;
        (self.progress.stage, self.progress.done) =
            if end == items { (next, 0) } else { (stage, end) };
        Ok(self.progress.stage == Stage::Done)
    }

    /// The first step puts the faces and the hulls in order.
    #[inline(never)]
    fn part_hulls(&mut self, range: Range<u32>) -> Result<(), Fault> {
        let (stride, is_first) = (self.stride(), self.progress.is_adding());
        let (front, words) = split_back(self.words, self.hulls as usize * stride)?;
        if is_first {
            self.faces = bonds::in_order(view_mut(front).get_mut(..self.faces).ok_or(Full)?).len();
        }
        let (arena, mut staged) =
            (&mut Arena::new(front), Staged { words, stride, count: self.count });
        // The same words are taken each time, so the extents last from step to step.
        let (faces, extents) =
            (arena.take::<BondFace>(self.faces)?, arena.take(self.hulls as usize)?);
        if is_first {
            staged.put_in_order(arena)?;
            hull::sweep((staged.words, stride), extents);
        } else {
            let how =
                (self.options.budget.vertices, &(|from, to| bonds::way(faces, from, to)) as _);
            hull::part(
                (staged.words, stride),
                extents,
                range.start as usize..range.end as usize,
                how,
                arena,
            )?;
        }
        self.peak = self.peak.max(arena.peak() + staged.words.len());
        if is_first { self.describe() } else { Ok(()) }
    }

    /// Fills in the sections before the meshes.
    #[inline(never)]
    fn describe(&mut self) -> Result<(), Fault> {
        let (bounds, output) = (self.totals.bounds.ok_or(NO_FRAGMENTS)?, &mut self.output);
        // No group can have more inertia than this.
        require(
            (self.totals.mass * bounds.size().length_squared()).is_finite(),
            "density",
            TOO_HEAVY,
        )?;
        // Rounding may take a hull or a centroid a little beyond the box.
        let is_in_range = in_range(bounds.min * 1.0001) && in_range(bounds.max * 1.0001);
        require(is_in_range, "model", "one well within ±1e9: rescale it")?;
        self.info = Info { min: store(bounds.min), max: store(bounds.max), ..self.info };
        output.items(INFO_START, 1).fill(self.info);
        output
            .items(CUTTING_START, 1)
            .fill(self.options.interior.stored(self.options.budget.vertices));

        let has_whole = self.volume.is_some_and(|whole| self.totals.volume > 0.999 * whole);
        let table = &mut self.progress.table;
        table.note(format::INFO, INFO_START..CUTTING_START, output);
        table.note(format::CUTTING, CUTTING_START..WHOLE_START, output);
        table.note(
            format::WHOLE,
            WHOLE_START..if has_whole { MESHES_START } else { WHOLE_START },
            output,
        );
        table.start = MESHES_START;
        table.close(format::MESHES, output).map(drop)
    }

    /// Appends what the stage has for these pieces.
    #[inline(never)]
    fn write(&mut self, pieces: Range<u32>, extras: &mut Extras<'_, '_>) -> Result<(), Fault> {
        let (stride, count) = (self.stride(), self.count);
        let Self { output, info, options, progress, .. } = self;
        let (front, words) = split_back(self.words, self.hulls as usize * stride)?;
        let (room, parts) = split_back(front, count as usize)?;
        let (room, staged) = (view_mut::<BondFace>(room), &mut Staged { words, stride, count });
        let faces = room.get_mut(..self.faces).ok_or(Full)?;
        let (table, cursor) = (&mut progress.table, &mut progress.cursor);
        match progress.stage {
            Stage::Hulls => sections::write_hulls(staged, (pieces, cursor), table.start, output)?,
            Stage::Polygons => {
                table.close(format::HULLS, output)?;
                progress.polygons = table.start;
                for face in faces.iter_mut() {
                    face.write_polygons(extras.polygons, table.start, output)?;
                }
                progress.has_loose_parts =
                    options.bond_touching && touching::find_parts(faces, parts);
            }
            Stage::Touching => {
                let stored = (&*info, &(|piece| staged.record(piece)) as _);
                self.faces = touching::bond(
                    stored,
                    (room, self.faces),
                    (parts, pieces),
                    table.start,
                    output,
                )?;
            }
            Stage::AnchorFaces => {
                let ground = Ground::new(options, info);
                sections::write_anchor_faces(staged, pieces, &ground, table.start, output)?;
            }
            Stage::Faces => {
                table.close(format::POLYGONS, output)?;
                self.faces = bonds::in_order(faces).len();
                for face in faces.iter().take(self.faces) {
                    output.extend(face.triangles().map(U32::new))?;
                }
                progress.anchors = table.close(format::FACES, output)?.end;
                sections::write_anchors(staged, progress.polygons, output)?;
                table.close(format::ANCHORS, output)?;
            }
            Stage::Bonds => sections::write_bonds(
                staged,
                (pieces, cursor),
                info,
                faces,
                progress.polygons,
                output,
            )?,
            _ => {
                let bonds = table.close(format::BONDS, output)?;
                sections::share_out_health([bonds.clone(), progress.anchors..bonds.start], output);
                sections::write_order(&bonds, parts, output)?;
                table.close(format::BONDS_BY_HIGHER, output)?;
                (0..count).try_for_each(|piece| output.push(*staged.record(piece)?))?;
                table.close(format::FRAGMENTS, output)?;
                output.extend(extras.chunks.iter().map(|&chunk| U32::new(chunk)))?;
                table.close(format::LEVELS, output)?;
                options.strengths(count).try_for_each(|pascals| output.push(F32::new(pascals)))?;
                table.close(format::STRENGTH, output)?;
                for name in &mut extras.names {
                    output.push(U32::new(name.len() as u32))?;
                    output.extend(name.bytes())?;
                }
                table.close(format::NAMES, output)?;
                write_header(0, output);
            }
        }
        self.peak = self.peak.max(self.faces * FACE_WORDS + parts.len() + staged.words.len());
        Ok(())
    }

    #[inline(never)]
    fn add_to_checksum(&mut self, range: Range<usize>) -> Result<(), Fault> {
        let covered = range.start.max(Header::CHECKED_FROM)..range.end;
        let bytes = self.output.written().get(covered).ok_or(Fault::Output)?;
        self.progress.checksum = format::checksum_on(self.progress.checksum, bytes);
        write_header(self.progress.checksum, &mut self.output);
        Ok(())
    }
}

/// The table of sections.
#[derive(Debug, Default)]
struct Table {
    count: usize,
    /// Where the section that is being written starts.
    start: usize,
}

impl Table {
    #[inline(never)]
    fn note(&mut self, tag: format::Tag, range: Range<usize>, output: &mut Output<'_>) {
        let is_optional = format::OPTIONAL.contains(&tag);
        output.items(size_of::<Header>() + self.count * size_of::<Section>(), 1).fill(Section {
            tag,
            flags: U32::new(if is_optional { 0 } else { Section::REQUIRED }),
            offset: U32::new(range.start as u32),
            length: U32::new(range.len() as u32),
        });
        self.count += 1;
    }

    /// Ends the section that is being written, and tells where it lies.
    #[inline(never)]
    fn close(&mut self, tag: format::Tag, output: &mut Output<'_>) -> Result<Range<usize>, Fault> {
        let range = self.start..output.used();
        self.note(tag, range.clone(), output);
        output.align()?;
        self.start = output.used();
        Ok(range)
    }
}

fn write_header(checksum: u32, output: &mut Output<'_>) {
    let header = Header {
        magic: format::MAGIC,
        version: U32::new(format::VERSION),
        length: U32::new(output.used() as u32),
        checksum: U32::new(checksum),
        section_count: U32::new(SECTION_COUNT as u32),
    };
    output.items(0, 1).fill(header);
}
