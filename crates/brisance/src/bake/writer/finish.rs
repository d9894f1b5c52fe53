//! Does all that had to wait for the last piece, in short steps.

use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, bytes_for_words, sort, view_mut};
use brisance_body::Asset;
use brisance_body::format::{self, Header, Info, Section, in_range, store};
use brisance_math::Polygon;

use super::super::mass::TOO_HEAVY;
use super::anchors::Ground;
use super::bonds::{self, BondFace};
use super::output::Output;
use super::sections::{self, Cursor};
use super::staged::Staged;
use super::{
    CUTTING_START, FACE_WORDS, Fault, INFO_START, MESHES_START, NO_FRAGMENTS, SECTION_COUNT,
    WHOLE_START, Writer, hull, hulls, require, split_back, touching,
};

/// How many pieces a step takes on, how many hulls' boxes or turns of a sort, and how many bytes it
/// adds to the checksum.
const PIECES: u32 = 8;
const TURNS: u32 = 64;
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
    OrderingFaces,
    Boxes,
    OrderingBoxes,
    Parting,
    Hulls,
    Polygons,
    Touching,
    OrderingAllFaces,
    AnchorFaces,
    Faces,
    Anchors,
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
    sweep: hull::Sweep,
    /// Those that it takes to order the faces.
    turns: u32,
    has_loose_parts: bool,
    are_bonds_packed: bool,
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
        let Progress { stage, done, turns, has_loose_parts, .. } = self.progress;
        let (count, is_anchored) = (self.count, Ground::is_anywhere(&self.options));
        // How many items the stage has, how many make a step, and what comes next.
        let (items, batch, next) = match stage {
            Stage::Adding => (1, 1, Stage::OrderingFaces),
            Stage::OrderingFaces => (turns, TURNS, Stage::Boxes),
            Stage::Boxes => (self.hulls, TURNS, Stage::OrderingBoxes),
            Stage::OrderingBoxes => (sort::turns(self.hulls), TURNS, Stage::Parting),
            Stage::Parting => (1, 1, Stage::Hulls),
            Stage::Hulls => (count, PIECES / 2, Stage::Polygons),
            Stage::Polygons => (1, 1, Stage::Touching),
            Stage::Touching => {
                (if has_loose_parts { count } else { 0 }, 1, Stage::OrderingAllFaces)
            }
            Stage::OrderingAllFaces => (turns, TURNS, Stage::AnchorFaces),
            Stage::AnchorFaces => (if is_anchored { count } else { 0 }, 1, Stage::Faces),
            Stage::Faces => (1, 1, Stage::Anchors),
            Stage::Anchors => (if is_anchored { count } else { 0 }, PIECES, Stage::Bonds),
            Stage::Bonds => (count, PIECES, Stage::Tables),
            Stage::Tables => (1, 1, Stage::Checksum),
            Stage::Checksum => (self.output.used() as u32, CHECKED_BYTES, Stage::Done),
            Stage::Done => return Ok(true),
        };
        let end = items.min(done.saturating_add(batch));
        let outcome = match stage {
            _ if items == 0 => Ok(true),
            Stage::Boxes | Stage::OrderingBoxes | Stage::Parting => self.part_hulls(done..end),
            Stage::Adding => self.describe().map(|()| true),
            Stage::Checksum => self.add_to_checksum(done as usize..end as usize).map(|()| true),
            _ => self.write(done..end, extras).map(|()| true),
        };
        if outcome.inspect_err(|&fault| self.fault = Some(fault))? {
            (self.progress.stage, self.progress.done) =
                if end == items { (next, 0) } else { (stage, end) };
        }
        Ok(self.progress.stage == Stage::Done)
    }

    /// Tells whether those items are done, as the sweep takes many steps over its one.
    #[inline(never)]
    fn part_hulls(&mut self, items: Range<u32>) -> Result<bool, Fault> {
        let (stride, mut is_done) = (self.stride(), true);
        let (front, slots) = split_back(self.words, self.hulls as usize * stride)?;
        let arena = &mut Arena::new(front);
        // The same words are taken each time, so the extents last from step to step.
        let (faces, extents) =
            (arena.take::<BondFace>(self.faces)?, arena.take(self.hulls as usize)?);
        match self.progress.stage {
            Stage::Boxes => {
                let all = &self.totals.bounds.ok_or(NO_FRAGMENTS)?;
                hull::measure((slots, stride), extents, items, all);
            }
            Stage::OrderingBoxes => hull::line_up(extents, items),
            _ => {
                let way = &|from, to| bonds::way(faces, from, to);
                let how = (self.options.budget.vertices, way as _);
                is_done = self.progress.sweep.advance((slots, stride), extents, how, arena)?;
            }
        }
        self.peak = self.peak.max(arena.peak() + slots.len());
        Ok(is_done)
    }

    /// Fills in the sections before the meshes, and drops the faces that bond nothing.
    #[inline(never)]
    fn describe(&mut self) -> Result<(), Fault> {
        let faces = view_mut(self.words).get_mut(..self.faces).ok_or(Full)?;
        self.faces = bonds::keep_bonds(faces);
        self.progress.turns = bonds::turns_to_order(faces.get(..self.faces).ok_or(Full)?);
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

    /// Appends what the stage has for these pieces, or does these turns of its sort.
    #[inline(never)]
    fn write(&mut self, pieces: Range<u32>, extras: &mut Extras<'_, '_>) -> Result<(), Fault> {
        let (stride, count) = (self.stride(), self.count);
        let Self { output, info, options, progress, .. } = self;
        let (front, words) = split_back(self.words, self.hulls as usize * stride)?;
        let (room, parts) = split_back(front, count as usize)?;
        let (room, staged) = (view_mut::<BondFace>(room), &mut Staged { words, stride });
        let faces = room.get_mut(..self.faces).ok_or(Full)?;
        let (table, cursor) = (&mut progress.table, &mut progress.cursor);
        match progress.stage {
            Stage::OrderingFaces | Stage::OrderingAllFaces => bonds::order(faces, pieces),
            Stage::Hulls => hulls::write(staged, pieces, (info, table.start), output)?,
            Stage::Polygons => {
                table.close(format::HULLS, output)?;
                (progress.polygons, progress.turns) = (table.start, 0);
                for face in faces.iter_mut() {
                    face.write_polygons(extras.polygons, table.start, output)?;
                }
                progress.has_loose_parts =
                    options.bond_touching && touching::find_parts(faces, parts);
            }
            Stage::Touching => {
                let is_last = pieces.end == count;
                let stored = (&*info, &(|piece| staged.record(piece)) as _);
                self.faces = touching::bond(
                    stored,
                    (room, self.faces),
                    (parts, pieces),
                    table.start,
                    output,
                )?;
                if is_last {
                    let faces = room.get_mut(..self.faces).ok_or(Full)?;
                    self.faces = bonds::keep_bonds(faces);
                    progress.turns = bonds::turns_to_order(faces.get(..self.faces).ok_or(Full)?);
                }
            }
            Stage::AnchorFaces => {
                let ground = Ground::new(options, info);
                sections::write_anchor_faces(staged, pieces, &ground, table.start, output)?;
            }
            Stage::Faces => {
                table.close(format::POLYGONS, output)?;
                progress.are_bonds_packed = sections::write_faces(faces, info, output)?;
                progress.anchors = table.close(format::FACES, output)?.end;
            }
            Stage::Anchors => {
                sections::write_anchors(staged, pieces, (info, progress.polygons), output)?;
            }
            Stage::Bonds => {
                if pieces.start == 0 {
                    table.close(format::ANCHORS, output)?;
                }
                let (form, faces) =
                    ((&*info, progress.are_bonds_packed), (&*faces, progress.polygons));
                sections::write_bonds(staged, (pieces, cursor), form, faces, output)?;
            }
            _ => {
                let is_packed = progress.are_bonds_packed;
                let tag = if is_packed { format::PACKED_BONDS } else { format::BONDS };
                let bonds = table.close(tag, output)?;
                let anchors = progress.anchors..bonds.start;
                sections::complete_bonds([anchors, bonds], is_packed, parts, output)?;
                table.close(format::BONDS_BY_HIGHER, output)?;
                let tag = sections::write_fragments(staged, (count, options.compact), output)?;
                table.close(tag, output)?;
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
