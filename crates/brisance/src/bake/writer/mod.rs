//! Writes an asset from pieces that arrive one at a time. The device and the host both use it.
//!
//! Meshes go straight to the output. The workspace keeps the rest until [`Writer::finish`]: from
//! its front a hull and a record for each piece, and from its back a key for each cut triangle.
//! What lies between is scratch.

mod bonds;
mod finish;
mod mesh;
mod output;
mod vertex;

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, view_mut, words_in, words_of};
use brisance_body::format::{self, FragmentRecord, Header, Info, Section, in_range, load, store};
use brisance_body::{Layout, Mesh};
use brisance_math::{Aabb, MassProperties, Vec3};
use bytemuck::Zeroable;

use super::{Options, anchor, hull};
use bonds::Key;
pub use bonds::Link;
use output::Output;
pub use vertex::{Contents, Corner};

const SECTION_COUNT: usize = 7;
const INFO_START: usize = size_of::<Header>() + SECTION_COUNT * size_of::<Section>();
const MESHES_START: usize = INFO_START + size_of::<Info>();
const RECORD_WORDS: usize = words_of::<FragmentRecord>();

/// Why a bake failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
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

/// A closed mesh that becomes one fragment of the asset.
pub trait Piece {
    fn cell(&self) -> u32;
    fn mass(&self) -> MassProperties;
    /// All its vertices.
    fn positions(&self) -> &[[f32; 3]];
    fn triangle_count(&self) -> u32;
    /// `None` for a cut face. Two pieces are bonded where they have the same cut triangles.
    fn material(&self, triangle: u32) -> Option<u32>;
    /// Sets the positions, and if `attributes` the rest.
    fn corners(&self, triangle: u32, attributes: bool, corners: &mut [Corner; 3]);
}

#[derive(Debug)]
pub struct Writer<'a, 'w> {
    options: Options<'w>,
    bounds: Aabb,
    info: Info,
    output: Output<'a>,
    words: &'w mut [u32],
    count: u32,
    keys: usize,
    peak: usize,
    /// Kept, so that an asset with a piece missing cannot be finished.
    fault: Option<Fault>,
}

impl<'a, 'w> Writer<'a, 'w> {
    /// `bounds` holds the pieces to come, to within the cutter's rounding.
    pub fn new(
        options: &Options<'w>,
        contents: Contents,
        bounds: Aabb,
        output: &'a mut [u8],
        workspace: &'w mut [u8],
    ) -> Result<Self, Fault> {
        options.check()?;
        check_points(&[bounds.min.into(), bounds.max.into()])?;
        let info = Info {
            origin: store(bounds.min),
            step: store(bounds.size() / 65535.0),
            density: F32::new(options.density),
            layout: U32::new(contents.layout(options)),
            ..Info::zeroed()
        };
        let mut output = Output::new(output);
        output.skip(MESHES_START)?;
        let (options, words) = (*options, words_in(workspace));
        Ok(Self { options, bounds, info, output, words, count: 0, keys: 0, peak: 0, fault: None })
    }

    /// Adds the next fragment, and returns its index.
    pub fn add(&mut self, piece: &dyn Piece) -> Result<u32, Fault> {
        self.fault.map_or(Ok(()), Err)?;
        self.try_add(piece).inspect_err(|&fault| self.fault = Some(fault))?;
        self.count += 1;
        Ok(self.count - 1)
    }

    // Each stage is kept out of line, so that the stack holds only one stage's locals at a time.
    #[inline(never)]
    fn try_add(&mut self, piece: &dyn Piece) -> Result<(), Fault> {
        check_points(piece.positions())?;
        let limit = self.options.hull_vertices;
        let cuts = (0..piece.triangle_count()).filter(|&at| piece.material(at).is_none()).count();
        let (staged, stride) = (self.count as usize * self.stride(), self.stride());
        self.keys += cuts;
        let (front, keys) = split_keys(self.words, self.keys)?;
        let mut arena = Arena::new(front);
        arena.take::<u32>(staged)?;
        let slot = arena.take::<u32>(stride - RECORD_WORDS)?;
        let record = arena.take::<FragmentRecord>(1)?.first_mut().ok_or(Full)?;
        *record = FragmentRecord { cell: U32::new(piece.cell()), ..FragmentRecord::zeroed() };

        hull::wrap(piece.positions(), limit, slot, &mut arena)?;
        weigh(piece, hull::Shape::read(slot), self.options.density, record)?;
        let mut keys = keys.iter_mut().take(cuts);
        let mut anchored = false;
        let mut visit = |index, is_cut, corners: [Vec3; 3]| {
            anchored = anchored || anchor::touches(&self.options, &self.bounds, corners);
            if is_cut && let Some(key) = keys.next() {
                *key = Key::new(corners, self.count, index);
            }
        };
        mesh::write(piece, &self.info, record, &mut self.output, &mut arena, &mut visit)?;
        record.flags = U32::new(if anchored { FragmentRecord::ANCHORED } else { 0 });
        self.peak = self.peak.max(arena.peak() + self.keys * words_of::<Key>());
        Ok(())
    }

    /// The words kept for each piece: a hull's slot, then a record.
    fn stride(&self) -> usize {
        hull::slot_words(self.options.hull_vertices) + RECORD_WORDS
    }
}

/// Bytes of output and of workspace that are enough for these pieces and this many links.
pub fn room_for<'p, P: Piece + 'p>(
    options: &Options<'_>,
    contents: Contents,
    pieces: impl Iterator<Item = &'p P>,
    links: usize,
) -> [usize; 2] {
    let info = Info { layout: U32::new(contents.layout(options)), ..Info::zeroed() };
    let (limit, stride) = (options.hull_vertices.min(255), Layout::of(&info).stride());
    let names: usize = options.material_names.iter().map(|name| 4 + name.len()).sum();
    let bond = size_of::<format::BondRecord>();
    let mut output = MESHES_START + names + 4 + links * bond;
    let (mut count, mut keys, mut points, mut most) = (0, 0, 0, 0);
    for piece in pieces {
        let triangles = piece.triangle_count() as usize;
        let cuts = (0..piece.triangle_count()).filter(|&at| piece.material(at).is_none()).count();
        output += 256 + 18 * limit as usize + triangles * (3 * stride + 20) + cuts * (bond / 2 + 2);
        (count, keys) = (count + 1, keys + cuts);
        (points, most) = (points.max(piece.positions().len()), most.max(triangles));
    }
    let staged = count * (hull::slot_words(limit.max(4)) + RECORD_WORDS) + keys * words_of::<Key>();
    let scratch = hull::scratch_words(limit, points, count) + mesh::SCRATCH_WORDS * (most + 1);
    [output, brisance_arena::bytes_for_words(staged + scratch)]
}

/// The workspace before the last `count` keys, and those keys, the latest first.
fn split_keys(words: &mut [u32], count: usize) -> Result<(&mut [u32], &mut [Key]), Full> {
    let start = words.len().checked_sub(count.saturating_mul(words_of::<Key>())).ok_or(Full)?;
    let (front, keys) = words.split_at_mut_checked(start).ok_or(Full)?;
    Ok((front, view_mut(keys)))
}

#[inline(never)]
fn weigh(
    piece: &dyn Piece,
    hull: hull::Shape<'_>,
    density: f32,
    record: &mut FragmentRecord,
) -> Result<(), Fault> {
    let mut mass = piece.mass();
    let centre = |mass: &MassProperties| Vec3::from(mass.centroid()).cast::<f32>();
    let around = Aabb::around(piece.positions().iter().copied());
    // Rounding can leave a sliver no volume, and no physics engine takes a body without mass.
    if !(mass.volume() > 0.0 && around.is_some_and(|around| around.contains(centre(&mass)))) {
        mass = MassProperties::of_triangles(hull.faces());
    }
    // Flushed, as a thread that flushes subnormal numbers to zero would do.
    let narrow =
        |value: f64| if value.abs() < f32::MIN_POSITIVE.into() { 0.0 } else { value as f32 };
    let weighed = |value: f64| F32::new(narrow(value * f64::from(density)));
    let [[xx, xy, zx], [_, yy, yz], [_, _, zz]] = mass.inertia();
    record.centre = store(centre(&mass));
    record.volume = F32::new(narrow(mass.volume()));
    record.mass = weighed(mass.volume());
    record.inertia = [xx, yy, zz, xy, yz, zx].map(weighed);
    let finite = record.inertia.iter().chain([&record.mass]).all(|value| value.get().is_finite());
    require(finite, "density", TOO_HEAVY)
}

const TOO_HEAVY: &str = "one low enough for this model's inertia to fit an f32";

/// A fragment's mesh as it was written. `written` is the output from its start.
fn stored_mesh<'m>(info: &'m Info, record: &FragmentRecord, written: &'m [u8]) -> Option<Mesh<'m>> {
    Some(Mesh::read(info, record, written.get(MESHES_START..)?)?.0)
}

/// The radius of a sphere about `centre` that holds the points, with room for its own rounding.
fn radius_about(centre: [F32; 3], points: impl Iterator<Item = Vec3>) -> f32 {
    let squares = points.map(|point| (point - load(centre)).length_squared());
    libm::sqrtf(squares.fold(0.0, larger)) * 1.00001
}

fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
