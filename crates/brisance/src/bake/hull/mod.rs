//! Convex hulls with a vertex limit, of which those of different pieces never overlap.
//!
//! `fit` gives a piece one hull, and a concave piece several more. A hull's vertices lie on a grid of
//! its own, so that it is exactly convex as stored. It is wrapped a hair inside its points, which
//! parts hulls from different cells, as those are convex. `part` then trims whatever still overlaps:
//! lumps of one cell, merged fragments, slivers. A trimmed hull lies exactly inside what it was, so
//! a pair once parted stays so.

mod divide;
mod fit;
mod flip;
mod gap;
mod grow;
mod part;
mod region;
mod shape;
mod trim;

use brisance_arena::{Arena, Full, NONE, Slots, bytes_for_words, sort, view, view_mut, words_in};
use brisance_body::format::Inset;
use brisance_math::{Aabb, Vec3, exact};

use super::Options;
use super::writer::{Fault, check_points, require, split_back};
use crate::Error;
pub(super) use fit::{Fitted, fit};
use flip::Shell;
use grow::{Candidate, Point, Surface};
pub(super) use part::{Sweep, line_up, measure};
pub use shape::Shape;

/// The words of a slot before its vertices: their number, the grid's step, and a label. That has
/// the piece, above two bits of [`Role`], above [`OVERLAPS`].
const HEAD: usize = 3;
const OVERLAPS: u32 = 1;

/// The most vertices in a hull, and the most hulls that a piece is divided into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub vertices: u32,
    pub hulls: u32,
}

impl Budget {
    pub fn check(self) -> Result<(), Fault> {
        require((4..=255).contains(&self.vertices), "limit on a hull's vertices", "from 4 to 255")?;
        require((1..=255).contains(&self.hulls), "limit on a piece's hulls", "from 1 to 255")
    }

    /// The slots, and the words of scratch, that are enough to fit and part the shapes' hulls.
    pub fn room_for<'a>(self, shapes: impl Iterator<Item = Shape<'a>>) -> [usize; 2] {
        let budget = Self { vertices: self.vertices.min(255), hulls: self.hulls.min(255) };
        let each = if budget.hulls > 1 { budget.hulls as usize + 1 } else { 1 };
        let (slots, most) = shapes.fold((0usize, 0), |(slots, most), shape| {
            (slots.saturating_add(each), most.max(fit::scratch_words(&shape, budget)))
        });
        let wrapping = 96 * budget.vertices as usize + flip::SCRATCH_WORDS;
        [slots, slots.saturating_mul(9).saturating_add(most + wrapping)]
    }
}

/// What a hull is to its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It fits well enough alone.
    Only,
    /// It is round the whole of a piece that has several more.
    Outer,
    /// It is one of those.
    Inner,
}

fn label(slot: &mut [u32], piece: u32, role: Role) {
    if let Some([.., label]) = slot.first_chunk_mut::<HEAD>() {
        *label = piece << 3 | (role as u32) << 1;
    }
}

/// The words of a slot, which is room for a hull of up to `limit` vertices.
pub(crate) const fn slot_words(limit: u32) -> usize {
    HEAD + 5 * limit as usize - 4
}

/// A convex shape that stands for a set of points in a physics engine. It always has volume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hull<'a> {
    vertices: &'a [[f32; 3]],
    /// Three indices each, from the lowest byte up.
    pub(crate) triangles: &'a [u32],
    step: f32,
    label: u32,
}

impl<'a> Hull<'a> {
    /// The hull in a slot.
    pub(crate) fn read(slot: &'a [u32]) -> Self {
        let read = || {
            let (&[count, step, label], rest) = slot.split_first_chunk::<HEAD>()?;
            let (vertices, rest) = rest.split_at_checked(3 * count as usize)?;
            let triangles = rest.get(..(2 * count as usize).checked_sub(4)?)?;
            Some(Self { vertices: view(vertices), triangles, step: f32::from_bits(step), label })
        };
        read().unwrap_or_default()
    }

    /// The corners.
    pub fn vertices(self) -> &'a [[f32; 3]] {
        self.vertices
    }

    /// As [`body::Hull::may_overlap`](crate::body::Hull::may_overlap).
    pub fn may_overlap(self) -> bool {
        self.label & OVERLAPS != 0
    }

    /// The index of the shape that it belongs to.
    pub fn shape(self) -> u32 {
        self.label >> 3
    }

    pub(super) fn role(self) -> Role {
        match self.label >> 1 & 3 {
            0 => Role::Only,
            1 => Role::Outer,
            _ => Role::Inner,
        }
    }

    /// The faces, anticlockwise seen from outside.
    pub fn triangles(self) -> impl ExactSizeIterator<Item = [u8; 3]> + Clone {
        self.triangles.iter().map(|word| {
            let [a, b, c, _] = word.to_le_bytes();
            [a, b, c]
        })
    }

    /// The corners of each triangle.
    pub(super) fn faces(self) -> impl Iterator<Item = [[f32; 3]; 3]> + Clone {
        let vertex = move |index: u8| self.vertices.get(usize::from(index)).copied();
        self.triangles().filter_map(move |[a, b, c]| Some([vertex(a)?, vertex(b)?, vertex(c)?]))
    }

    fn points(self) -> impl Iterator<Item = Vec3> + Clone {
        self.vertices.iter().map(|&vertex| vertex.into())
    }
}

/// The size of a buffer that is enough for [`hulls`], even if every shape spends its budget.
pub fn hulls_bytes(shapes: &[Shape<'_>], options: &Options<'_>) -> usize {
    let [slots, scratch] = options.budget.room_for(shapes.iter().copied());
    let stride = slot_words(options.budget.vertices.clamp(4, 255));
    bytes_for_words(slots.saturating_mul(stride).saturating_add(scratch))
}

/// The hulls that [`Fragment::hulls`](crate::body::Fragment::hulls) would give in an asset of these
/// shapes, for formats that carry their own. Each shape has one or more, and they come in order. Of
/// the options, only [`Options::hull_vertices`] and [`Options::max_hulls`] count.
///
/// # Errors
///
/// [`Error::BakerWorkspaceTooSmall`], or [`Error::InvalidArgument`] for an option out of range, or
/// a shape that has no point, names a vertex that it lacks, or reaches beyond ±10⁹.
pub fn hulls<'a>(
    shapes: &[Shape<'_>],
    options: &Options<'_>,
    buffer: &'a mut [u8],
) -> Result<impl Iterator<Item = Hull<'a>> + use<'a>, Error> {
    let budget = options.budget;
    budget.check()?;
    let (words, stride, mut count) = (words_in(buffer), slot_words(budget.vertices), 0);
    let mut all: Option<Aabb> = None;
    for (shape, index) in shapes.iter().zip(0..) {
        for lump in shape.lumps() {
            let exists = |&vertex: &u32| (vertex as usize) < lump.positions.len();
            require(lump.triangles.iter().flatten().all(exists), "piece", "indices of its points")?;
            check_points(lump.positions)?;
        }
        let (free, _) = split_back(words, count * stride).map_err(Fault::from)?;
        let Fitted { bounds, hulls, .. } = fit((shape, index), budget, (free, stride))?;
        all = Some(all.map_or(bounds, |all| all.including(bounds.min).including(bounds.max)));
        count += hulls as usize;
    }
    let (scratch, slots) = split_back(words, count * stride).map_err(Fault::from)?;
    let arena = &mut Arena::new(scratch);
    let extents = arena.take(count).map_err(Fault::from)?;
    all.inspect(|all| measure((slots, stride), extents, 0..count as u32, all));
    line_up(extents, 0..sort::turns(count as u32));
    let (mut sweep, how) = (Sweep::default(), (budget.vertices, &(|_, _| None) as _));
    while !sweep.advance((slots, stride), extents, how, arena).map_err(Fault::from)? {}
    let slots = &*slots;
    let read = move |index| Hull::read(slots.get(index * stride..).unwrap_or_default());
    Ok((0..count).rev().map(read).filter(|hull| hull.role() != Role::Outer))
}

/// Fills `slot` with a hull of up to `limit` vertices round `points`, which must be in range and
/// have this box. Returns its volume, in cubes of the box's longest side. Their `triangles` may be
/// left out, and only save time.
#[inline(never)]
pub(crate) fn wrap(
    (points, triangles, bounds): (&[[f32; 3]], &[[u32; 3]], &Aabb),
    limit: u32,
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<f32, Full> {
    let size = bounds.size().max_abs();
    let offsets = points.iter().map(|&point| Vec3::from(point) - bounds.min);
    let middle = offsets.fold(Vec3::ZERO, |sum, offset| sum + offset) / points.len() as f32;
    let step = Inset::step_for(bounds);
    let shrink = (16.0 * step / (size + step)).clamp(brisance_body::Hull::SHRINK, 1.0 / 16.0);
    let inset = &Inset { middle: bounds.min + middle, shrink, step };

    let is_small = points.len() <= flip::MOST_VERTICES.min(limit as usize);
    let mut volume = None;
    if is_small && triangles.len() + 4 == 2 * points.len() {
        volume = arena.scope(|arena| flipped((points, triangles), inset, slot, arena))?;
    }
    let volume = match volume {
        Some(volume) => volume,
        None => arena.scope(|arena| grown(points, (inset, limit, true), slot, arena))?,
    };
    label(slot, 0, Role::Only);
    let unit = step / size.max(step);
    Ok(volume * unit * unit * unit / 6.0)
}

/// Returns six times the hull's volume, in steps. Unless it `may_make_up` some volume for points that
/// have none, it leaves the slot as it was. The label is left too.
#[inline(never)]
pub(super) fn grown(
    points: &[[f32; 3]],
    (inset, limit, may_make_up): (&Inset, u32, bool),
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<f32, Full> {
    let candidates = arena.take::<Candidate>(points.len())?;
    for (candidate, &point) in candidates.iter_mut().zip(points) {
        *candidate = Candidate::new(inset.steps(point.into()));
    }
    let (start, has_volume) = grow::first_tetrahedron(candidates);
    if !(has_volume || may_make_up) {
        return Ok(0.0);
    }
    let surface = grow::grow(start, candidates, limit, arena)?;
    store_surface(&surface, inset.step, slot, arena)?;
    Ok(surface.volume)
}

/// As [`grown`], from the mesh's own triangles, if they will do.
#[inline(never)]
fn flipped(
    (points, triangles): (&[[f32; 3]], &[[u32; 3]]),
    inset: &Inset,
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<Option<f32>, Full> {
    let (offsets, middle) = (arena.take::<Point>(flip::MOST_VERTICES)?, inset.steps(inset.middle));
    for (offset, &point) in offsets.iter_mut().zip(points) {
        *offset = exact::difference(inset.steps(point.into()), middle);
    }
    let mut shell = Shell::new((offsets.first_chunk().ok_or(Full)?, points.len()), arena)?;
    if shell.fill_out(triangles).is_none() {
        return Ok(None);
    }
    let offsets = offsets.get(..points.len()).ok_or(Full)?;
    store((offsets, middle, inset.step), (&mut shell.faces(), shell.faces), slot, arena)?;
    Ok(Some(grow::magnitude(shell.volume)))
}

/// The box of some points, or the origin if there are none.
#[inline(never)]
pub(crate) fn box_of(points: &[[f32; 3]]) -> Aabb {
    Aabb::around(points.iter().copied()).unwrap_or(Aabb::new([0.0; 3], [0.0; 3]))
}

fn store_surface(
    surface: &Surface<'_>,
    step: f32,
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    store((&surface.vertices, [0; 3], step), (&mut surface.faces(), surface.len()), slot, arena)
}

/// Writes so many faces to `slot`, with their vertices in the order of their first use. The points
/// are in steps from an origin.
#[inline(never)]
fn store(
    (points, origin, step): (&[Point], Point, f32),
    (faces, count): (&mut dyn Iterator<Item = [u32; 3]>, usize),
    slot: &mut [u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    let (count, places) = (count / 2 + 2, arena.filled(points.len(), NONE)?);
    let ([stored_count, stored_step, _], rest) =
        slot.split_first_chunk_mut::<HEAD>().ok_or(Full)?;
    let (vertices, triangles) = rest.split_at_mut_checked(3 * count).ok_or(Full)?;
    (*stored_count, *stored_step) = (count as u32, step.to_bits());
    let (vertices, mut known) = (view_mut::<[f32; 3]>(vertices), 0);
    for (triangle, [a, b, c]) in triangles.iter_mut().zip(faces) {
        let mut place = |vertex: u32| {
            if places.at(vertex) == NONE {
                let [x, y, z] = points.at(vertex);
                let along = |steps: i32, origin: i32| (origin + steps) as f32 * step;
                vertices
                    .set(known, [along(x, origin[0]), along(y, origin[1]), along(z, origin[2])]);
                places.set(vertex, known);
                known += 1;
            }
            places.at(vertex)
        };
        *triangle = place(a) | place(b) << 8 | place(c) << 16;
    }
    Ok(())
}
