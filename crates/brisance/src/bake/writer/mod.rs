//! Writes an asset from pieces that arrive one at a time.
//!
//! Meshes go straight to the output. The workspace keeps the rest until [`Writer::finish`]: from
//! its front the faces between pieces, and from its back an [entry](staged) for each hull. What
//! lies between is scratch.

mod anchors;
mod bonds;
mod finish;
mod hulls;
mod mesh;
mod output;
mod sections;
mod source;
mod staged;
mod touching;
mod vertex;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, bytes_for_words, view_mut, words_in, words_of};
use brisance_body::format::{
    self, Cutting, FragmentRecord, Header, Info, Section, in_range, store,
};
use brisance_body::{self as body, Layout, Mesh};
use brisance_math::MassProperties;
use bytemuck::Zeroable;

use super::hull::{self, Fitted, Shape};
use super::{Options, mass};
use crate::{Error, Fragment, Graph, Piece, Solid};
pub(super) use bonds::BondFace;
pub(super) use finish::Extras;
use finish::Progress;
use output::Output;
use sections::Totals;
use staged::{Staged, entry_words};

const SECTION_COUNT: usize = 14;
const INFO_START: usize = size_of::<Header>() + SECTION_COUNT * size_of::<Section>();
const CUTTING_START: usize = INFO_START + size_of::<Info>();
const WHOLE_START: usize = CUTTING_START + size_of::<Cutting>();
const MESHES_START: usize = WHOLE_START + size_of::<FragmentRecord>();
const FACE_WORDS: usize = words_of::<BondFace>();
pub(super) const NO_FRAGMENTS: Fault = Fault::Invalid("number of fragments", "at least one");

/// Why a bake failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Output,
    Workspace,
    /// A name, and what it must be.
    Invalid(&'static str, &'static str),
}

impl From<Full> for Fault {
    fn from(_: Full) -> Self {
        Self::Workspace
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Output => Self::OUTPUT_TOO_SMALL,
            Fault::Workspace => Self::BAKER_WORKSPACE_TOO_SMALL,
            Fault::Invalid(name, expected) => Self::invalid_argument(name, expected),
        }
    }
}

pub(super) fn require(
    valid: bool,
    name: &'static str,
    expected: &'static str,
) -> Result<(), Fault> {
    if valid { Ok(()) } else { Err(Fault::Invalid(name, expected)) }
}

/// Refuses points that an asset cannot hold.
pub(super) fn check_points(points: &[[f32; 3]]) -> Result<(), Fault> {
    let valid = points.iter().all(|&point| in_range(point.into()));
    require(valid, "model", "coordinates between -1e9 and 1e9 in an asset")
}

#[derive(Debug)]
pub(super) struct Writer<'a, 'w> {
    pub options: Options<'w>,
    /// That of the whole mesh, if it has been written.
    volume: Option<f32>,
    info: Info,
    output: Output<'a>,
    words: &'w mut [u32],
    count: u32,
    /// The entries at the back of the workspace.
    hulls: u32,
    faces: usize,
    peak: usize,
    totals: Totals,
    progress: Progress,
    /// Kept, so that an asset with a piece missing cannot be finished.
    fault: Option<Fault>,
}

impl<'a, 'w> Writer<'a, 'w> {
    pub fn new(
        options: &Options<'w>,
        solid: &Solid<'_>,
        output: &'a mut [u8],
        workspace: &'w mut [u8],
    ) -> Result<Self, Fault> {
        options.check()?;
        let bounds = solid.bounds();
        check_points(&[bounds.min.into(), bounds.max.into()])?;
        let info = Info {
            origin: store(bounds.min),
            step: store(bounds.size() / 65535.0),
            density: F32::new(options.density),
            layout: U32::new(vertex::layout(solid.attributes(), options)),
            ..Info::zeroed()
        };
        let mut output = Output::new(output);
        output.skip(MESHES_START)?;
        let (options, words) = (*options, words_in(workspace));
        let volume = options.keeps_whole_mesh(solid).then(|| solid.volume() as f32);
        let mut writer = Self {
            options,
            volume,
            info,
            output,
            words,
            count: 0,
            hulls: 0,
            faces: 0,
            peak: 0,
            totals: Totals::default(),
            progress: Progress::default(),
            fault: None,
        };
        if volume.is_some() {
            writer.add_whole(solid)?;
        }
        Ok(writer)
    }

    #[inline(never)]
    fn add_whole(&mut self, solid: &Solid<'_>) -> Result<(), Fault> {
        let (record, arena) = (&mut FragmentRecord::zeroed(), &mut Arena::new(self.words));
        mesh::write(solid, &self.info, &self.options.interior, record, &mut self.output, arena)?;
        self.output.items(WHOLE_START, 1).fill(*record);
        self.peak = arena.peak();
        Ok(())
    }

    /// All the faces, of which the last `count` are new and are for the caller to set.
    pub fn grow_faces(&mut self, count: usize) -> Result<&mut [BondFace], Fault> {
        self.fault.map_or(Ok(()), Err)?;
        require(self.progress.is_adding(), "baker", "one that has not begun to finish")?;
        self.faces += count;
        let (faces, staged) = (self.faces * FACE_WORDS, self.hulls as usize * self.stride());
        self.peak = self.peak.max(faces + staged);
        if self.peak > self.words.len() {
            return Err(*self.fault.insert(Fault::Workspace));
        }
        Ok(view_mut(self.words.get_mut(..faces).ok_or(Full)?))
    }

    pub fn add_face(&mut self, face: BondFace) -> Result<(), Fault> {
        *self.grow_faces(1)?.last_mut().ok_or(Full)? = face;
        Ok(())
    }

    /// Adds the asset's next fragment, and returns its index.
    pub fn add(&mut self, piece: &Piece<'_>) -> Result<u32, Fault> {
        let cell = piece.fragment(0).map_or(0, |first| first.cell());
        self.fault.map_or(Ok(()), Err)?;
        let (place, budget, stride) = (self.count, self.options.budget, self.stride());
        let only = piece.fragment(0).filter(|_| piece.fragment(1).is_none());
        let fitted = hull::fit((&(*piece).into(), place), budget, (self.free_words(), stride));
        let added = fitted
            .and_then(|hulls| self.store(piece, cell, hulls, (only, &|| piece.mass_properties())));
        added.inspect_err(|&fault| self.fault = Some(fault))
    }

    /// Adds a fragment of a live body.
    pub fn add_divided(&mut self, fragment: &body::Fragment<'_>) -> Result<u32, Fault> {
        let (place, budget, stride) = (self.count, self.options.budget, self.stride());
        let (mesh, mut arena) = (fragment.mesh(), Arena::new(self.free_words()));
        let positions = arena.take::<[f32; 3]>(mesh.vertex_count() as usize)?;
        let stored = (0..).map_while(|vertex| mesh.position(vertex));
        positions.iter_mut().zip(stored).for_each(|(copy, position)| *copy = position);
        let triangles = arena.take::<[u32; 3]>(mesh.triangle_count() as usize)?;
        triangles.iter_mut().zip(mesh.triangles()).for_each(|(copy, triangle)| *copy = triangle);
        let (shape, copied) = (Shape::new(positions, triangles), arena.used());
        check_points(positions)?;
        let fitted = hull::fit((&shape, place), budget, (arena.into_free(), stride))?;
        let mass = || MassProperties::of_triangles((0..).map_while(|index| mesh.corners(index)));
        self.store(
            fragment,
            fragment.cell(),
            Fitted { peak: fitted.peak + copied, ..fitted },
            (None, &mass),
        )
    }

    /// Those between the faces and the entries.
    fn free_words(&mut self) -> &mut [u32] {
        let end = self.words.len().saturating_sub(self.hulls as usize * self.stride());
        self.words.get_mut(self.faces * FACE_WORDS..end).unwrap_or_default()
    }

    /// Keeps the hulls that were just fitted, and writes the rest of their piece.
    // Each stage is kept out of line, so that the stack holds only one stage's locals at a time.
    #[inline(never)]
    fn store(
        &mut self,
        source: &dyn source::Source,
        cell: u32,
        Fitted { bounds, hulls, is_plain, peak }: Fitted,
        (only, exact): (Option<&Fragment<'_>>, &dyn Fn() -> MassProperties),
    ) -> Result<u32, Fault> {
        let (options, stride) = (&self.options, self.stride());
        self.peak = self.peak.max(self.faces * FACE_WORDS + peak + self.hulls as usize * stride);
        self.hulls += hulls;
        let (front, words) = split_back(self.words, self.hulls as usize * stride)?;
        let (staged_words, mut staged) = (words.len(), Staged { words, stride });
        let (slot, record) = staged.begin(self.count, self.hulls - hulls)?;
        let mut arena = Arena::new(front);
        arena.take::<BondFace>(self.faces)?;

        *record = FragmentRecord { cell: U32::new(cell), ..FragmentRecord::zeroed() };
        let substance = options.substance(self.count);
        record.flags = U32::new(substance.flags());
        let density = substance.density.unwrap_or(options.density);
        // The sums of a hollow shape cancel, and to divide it has cost far more than `f64` does.
        let solid = only.filter(|_| hulls == 1);
        let is_weighed = solid.is_some_and(|fragment| mass::weigh_stout(fragment, density, record));
        if !is_weighed {
            mass::weigh(exact, &bounds, hull::Hull::read(slot), density, record)?;
        }
        let (info, output) = (&self.info, &mut self.output);
        arena.scope(|arena| mesh::write(source, info, &options.interior, record, output, arena))?;
        // Weighing found the radius, unless the mesh has been rounded since.
        let stored = match is_weighed && !options.compact {
            true => bounds,
            false => sections::enclose(record, info, output.written())?,
        };
        if is_plain && options.compact {
            let written = (info, &*record, output.written());
            hulls::follow_mesh(written, options.budget.vertices, slot, &mut arena)?;
        }
        self.totals.add(record, stored);
        self.peak = self.peak.max(arena.peak() + staged_words);
        self.count += 1;
        Ok(self.count - 1)
    }

    fn stride(&self) -> usize {
        entry_words(self.options.budget.vertices)
    }
}

/// Bytes of output and of workspace that are enough for a graph.
pub(super) fn room_for(graph: &Graph<'_>, options: &Options<'_>) -> [usize; 2] {
    let attributes = graph.solid().map(Solid::attributes).unwrap_or_default();
    let info = Info { layout: U32::new(vertex::layout(attributes, options)), ..Info::zeroed() };
    let (limit, stride) = (options.budget.vertices.clamp(4, 255), Layout::of(&info).stride());
    let names: usize = options.material_names.iter().map(|name| 4 + name.len()).sum();
    let (count, faces) = (graph.pieces().len(), graph.bonding_faces());
    let whole = graph
        .solid()
        .filter(|solid| options.keeps_whole_mesh(solid))
        .map_or(0, Solid::triangle_count);
    let mut output = MESHES_START + names + 4 + faces * (size_of::<format::BondRecord>() + 4);
    output += 4 * options.strengths(count as u32).count();
    output += 64 + whole * (3 * stride + 24);
    // A box leaves at most nine corners of a triangle.
    let regions = options.anchor_boxes.len() + usize::from(options.anchor_below.is_some());
    let per_triangle = 3 * stride + 24 + 112 * regions;
    let mut most_triangles = whole;
    for piece in graph.pieces() {
        let triangles: usize = piece.fragments().map(|part| part.triangles().len()).sum();
        output += 320 + triangles * per_triangle;
        most_triangles = most_triangles.max(triangles);
    }
    let [hulls, scratch] = options.budget.room_for(graph.pieces().map(Shape::from));
    let entries = hulls.saturating_mul(entry_words(limit));
    let rest =
        faces * FACE_WORDS + count + mesh::FIXED_WORDS + mesh::SCRATCH_WORDS * (most_triangles + 1);
    [
        hulls.saturating_mul(18 * limit as usize).saturating_add(output),
        bytes_for_words(entries.saturating_add(scratch).saturating_add(rest)),
    ]
}

/// The words before the last `count`, and those.
pub(super) fn split_back(
    words: &mut [u32],
    count: usize,
) -> Result<(&mut [u32], &mut [u32]), Full> {
    words.split_at_mut_checked(words.len().checked_sub(count).ok_or(Full)?).ok_or(Full)
}

/// A fragment's mesh as it was written. `written` is the output from its start.
fn stored_mesh<'m>(info: &'m Info, record: &FragmentRecord, written: &'m [u8]) -> Option<Mesh<'m>> {
    Some(Mesh::read(info, record, written.get(MESHES_START..)?)?.0)
}

fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
