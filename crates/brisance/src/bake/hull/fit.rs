//! Gives a shape its hulls.
//!
//! One goes round the whole. If that holds too much air, planes divide the shape into parts with a
//! hull each: always the part that fits worst, until they fit or the budget is spent. A needle of a
//! hull holds little air and can still bar an opening, so any edge that passes far from the shape is
//! then cut in its middle.

use brisance_arena::{Arena, Full, Slots, view_mut, words_of};
use brisance_math::{Aabb, Vec3};
use bytemuck::{Pod, Zeroable};

use super::super::writer::Fault;
use super::divide::{self, Facet};
use super::region::{self, Wall};
use super::shape::{Lump, Measures, Shape};
use super::{Budget, Hull, Role, box_of, label, wrap};

/// Hulls fit when together they hold no more air than this share of the shape's volume,
const MOST_AIR: f32 = 0.25;
/// and the [misfit](Part::misfit) of none is over this share.
const MOST_MISFIT: f32 = 0.125;
/// No edge of a hull should pass farther from the shape than this share of its size.
const MOST_STRAY: f32 = 1.0 / 12.0;

/// What lies in front of a wall, of the part that it was divided from. The first is the whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Part {
    wall: Wall,
    parent: u32,
    /// Volumes are in cubes of the shape's size.
    solid: f32,
    hull: f32,
    state: u32,
}

impl Part {
    const OPEN: u32 = 0;
    /// No plane makes it fit better.
    const TIGHT: u32 = 1;
    /// No edge of its hull strays.
    const CLOSE: u32 = 2;

    fn air(&self) -> f32 {
        self.hull - self.solid
    }

    /// Its air, which counts for more in a hull that holds little else: a thin one across a bore
    /// blocks it as well as a thick one.
    fn misfit(&self) -> f32 {
        self.air() * (self.hull / self.solid).min(8.0)
    }
}

/// Scratch words that are enough for a shape with this many vertices and triangles.
pub(super) fn scratch_words(shape: &Shape<'_>, budget: Budget) -> usize {
    let cell: usize = shape.lumps().map(|lump| lump.flat_cell().len()).sum();
    let walls = (2 * budget.hulls as usize + cell) * words_of::<Wall>();
    let gathered = region::most_gathered(shape.counts()) + 1;
    budget.hulls as usize * words_of::<Part>() + walls + gathered * words_of::<Facet>()
}

/// Free words, which give slots from their back and scratch from their front.
struct Room<'a> {
    words: &'a mut [u32],
    stride: usize,
    /// The most words that were in use.
    peak: usize,
}

impl Room<'_> {
    /// Lends `work` this many slots, and the words before them.
    fn with<T>(
        &mut self,
        slots: u32,
        work: impl FnOnce(Shelf<'_>, &mut Arena<'_>) -> Result<T, Full>,
    ) -> Result<T, Full> {
        let start = self.words.len().checked_sub(slots as usize * self.stride).ok_or(Full)?;
        let (front, words) = self.words.split_at_mut_checked(start).ok_or(Full)?;
        let (kept, mut arena) = (words.len(), Arena::new(front));
        let result = work(Shelf { words, stride: self.stride }, &mut arena)?;
        self.peak = self.peak.max(arena.peak() + kept);
        Ok(result)
    }
}

/// Slots, of which the first is last in memory.
struct Shelf<'a> {
    words: &'a mut [u32],
    stride: usize,
}

impl Shelf<'_> {
    fn slot(&mut self, index: u32) -> &mut [u32] {
        let start = self.words.len().wrapping_sub((index as usize + 1) * self.stride);
        self.words.get_mut(start..).unwrap_or_default()
    }
}

/// The shape, and what is known of it.
struct Job<'a> {
    shape: &'a Shape<'a>,
    budget: Budget,
    bounds: Aabb,
    /// The longest side of that box.
    size: f32,
    /// How far a hull's edge may pass from it.
    leeway: f32,
}

/// What [`fit`] did.
#[derive(Clone, Copy)]
pub(in crate::bake) struct Fitted {
    /// The shape's box.
    pub bounds: Aabb,
    /// How many slots it filled.
    pub hulls: u32,
    /// Whether that is one, round all the shape's points.
    pub is_plain: bool,
    /// The most words that it had in use.
    pub peak: usize,
}

/// Fills slots of `stride` words from the back of `words`, and labels them with the piece's number.
/// The first has a hull round the shape, and any others those of its parts. The shape must be in range.
#[inline(never)]
pub(in crate::bake) fn fit(
    (shape, piece): (&Shape<'_>, u32),
    budget: Budget,
    (words, stride): (&mut [u32], usize),
) -> Result<Fitted, Fault> {
    let boxes =
        shape.lumps().filter(|lump| !lump.positions.is_empty()).map(|at| box_of(at.positions));
    let bounds = boxes.reduce(|all, next| all.including(next.min).including(next.max));
    let bounds = bounds.ok_or(Fault::Invalid("piece", "at least one point"))?;
    let size = bounds.size().max_abs();
    let Measures { solid, dents, deepest_dent } = shape.measure(size);
    let job = Job { shape, budget, bounds, size, leeway: MOST_STRAY * size + deepest_dent };
    let room = &mut Room { words, stride, peak: 0 };
    let hull = room.with(1, |mut shelf, arena| job.wrap_whole(solid, shelf.slot(0), arena))?;
    // Hulls are meant to span the dents of rough cuts.
    let whole = Part { solid: solid + dents, hull, ..Part::zeroed() };
    let is_hollow = whole.solid > 0.0 && whole.air() > whole.solid / 32.0;
    let inner = if is_hollow && budget.hulls > 1 { job.divide(whole, room)? } else { 0 };
    room.with(1 + inner, |mut shelf, _| {
        label(shelf.slot(0), piece, if inner > 0 { Role::Outer } else { Role::Only });
        (1..1 + inner).for_each(|index| label(shelf.slot(index), piece, Role::Inner));
        Ok(())
    })?;
    let is_plain = inner == 0 && shape.lumps().all(|lump| lump.flat_cell().is_empty());
    Ok(Fitted { bounds, hulls: 1 + inner, is_plain, peak: room.peak })
}

/// The part to look at next, and the state that it lacks.
fn next(parts: &[Part], whole: &Part) -> Option<(u32, u32)> {
    let is_airy = parts.iter().map(Part::air).sum::<f32>() > MOST_AIR * whole.solid;
    let mut worst = (None, if is_airy { 0.0 } else { MOST_MISFIT * whole.solid });
    for (part, index) in parts.iter().zip(0..).filter(|(part, _)| part.state & Part::TIGHT == 0) {
        if part.misfit() > worst.1 {
            worst = (Some(index), part.misfit());
        }
    }
    let unchecked = || parts.iter().zip(0..).find(|(part, _)| part.state & Part::CLOSE == 0);
    worst.0.map(|index| (index, Part::TIGHT)).or_else(|| Some((unchecked()?.1, Part::CLOSE)))
}

impl Job<'_> {
    /// Returns the hull's volume, or zero for a crumb that lies mostly outside its flat cell. That is
    /// wrapped as it is, and its neighbours give way.
    #[inline(never)]
    fn wrap_whole(&self, solid: f32, slot: &mut [u32], arena: &mut Arena<'_>) -> Result<f32, Full> {
        if let Some(Lump { positions, triangles, .. }) = self.shape.plain_lump() {
            return wrap((positions, triangles, &self.bounds), self.budget.vertices, slot, arena);
        }
        let is_rough = self.shape.lumps().any(|lump| !lump.flat_cell().is_empty());
        let hull = self.wrap_behind(&[], slot, arena)?;
        if let Some(hull) = hull.filter(|&hull| !is_rough || hull > solid / 8.0) {
            return Ok(hull);
        }
        let points = arena.collect(|points| {
            let mut all = self.shape.lumps().flat_map(|lump| lump.positions);
            all.try_for_each(|&point| points.push(point))
        })?;
        wrap((points, &[], &self.bounds), self.budget.vertices, slot, arena).map(|_| 0.0)
    }

    /// Wraps what lies behind the walls, and returns that hull's volume. With nothing there, it
    /// leaves the slot as it was.
    #[inline(never)]
    fn wrap_behind(
        &self,
        walls: &[Wall],
        slot: &mut [u32],
        arena: &mut Arena<'_>,
    ) -> Result<Option<f32>, Full> {
        arena.scope(|arena| {
            let points = region::points(self.shape, walls, &self.bounds, arena)?;
            if points.is_empty() {
                return Ok(None);
            }
            let bounds = box_of(points);
            let scale = bounds.size().max_abs() / self.size;
            let volume = wrap((points, &[], &bounds), self.budget.vertices, slot, arena)?;
            Ok(Some(volume * scale * scale * scale))
        })
    }

    /// Returns how many parts it makes, or zero if they fit no better than the whole. The hull of
    /// each is in the slot after its index.
    #[inline(never)]
    fn divide(&self, whole: Part, room: &mut Room<'_>) -> Result<u32, Full> {
        *view_mut(room.words).first_mut().ok_or(Full)? = whole;
        let mut count = 1;
        loop {
            // The parts are first in the scratch, so they last from one turn to the next.
            let parts = view_mut::<Part>(room.words).get(..count as usize).ok_or(Full)?;
            let Some((index, aim)) = next(parts, &whole).filter(|_| count < self.budget.hulls)
            else {
                let air: f32 = parts.iter().map(Part::air).sum();
                return Ok(if air < 0.95 * whole.air() { count } else { 0 });
            };
            count += room.with(count + 2, |shelf, arena| {
                let parts = arena.take::<Part>(count as usize + 1)?;
                let is_divided = self.divide_part(parts, (index, aim), shelf, arena)?;
                parts.update(index, |part| part.state |= if is_divided { 0 } else { aim });
                Ok(u32::from(is_divided))
            })?;
        }
    }

    /// Divides one of the parts into itself and the last, if that brings it nearer to the state
    /// `aim`. Tells whether it did.
    #[inline(never)]
    fn divide_part(
        &self,
        parts: &mut [Part],
        (index, aim): (u32, u32),
        mut shelf: Shelf<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<bool, Full> {
        let (old, new) = (parts.at(index), parts.count() - 1);
        let walls = walls_of(parts, index, arena)?;
        let hull = Hull::read(shelf.slot(if new == 1 { 0 } else { index + 1 }));
        let known = walls.get(1..).unwrap_or_default();
        let chosen = match aim {
            Part::TIGHT => arena.scope(|arena| divide::choose(self.shape, known, hull, arena))?,
            _ => self.across_stray_edge(hull).map(|wall| (wall, 0.0)),
        };
        let Some((wall, share)) = chosen else { return Ok(false) };
        walls.set(0, wall.turned());
        let Some(in_front) = self.wrap_behind(walls, shelf.slot(new + 1), arena)? else {
            return Ok(false);
        };
        walls.set(0, wall);
        let Some(behind) = self.wrap_behind(walls, shelf.slot(index + 1), arena)? else {
            return Ok(false);
        };
        // A part that is cut at an edge fits already, so its hulls tell how its volume is shared.
        let solid =
            old.solid * if aim == Part::TIGHT { share } else { behind / (behind + in_front) };
        let state = Part::OPEN;
        parts.set(index, Part { solid, hull: behind, state, ..old });
        parts.set(
            new,
            Part { wall, parent: index, solid: old.solid - solid, hull: in_front, state },
        );
        Ok(true)
    }

    /// The plane across the middle of an edge of the hull that is far from the shape, if one is.
    #[inline(never)]
    fn across_stray_edge(&self, hull: Hull<'_>) -> Option<Wall> {
        // Each edge runs both ways.
        let edges = hull.faces().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let once = edges.filter(|[from, to]| from < to).map(|edge| edge.map(Vec3::from));
        once.filter(|&[from, to]| (to - from).length() > 2.0 * self.leeway).find_map(
            |[from, to]| {
                let middle = from + (to - from) * 0.5;
                let is_near = |lump: Lump<'_>| {
                    lump.is_near(middle, self.leeway) || region::contains(&lump, middle, self.size)
                };
                let normal = (to - from).normalized()?;
                (!self.shape.lumps().any(is_near)).then(|| Wall::new(middle, normal))
            },
        )
    }
}

/// A place for a new wall, and then those of a part. The latest are first, as they leave out most.
/// The last of the parts is not made yet.
fn walls_of<'a>(
    parts: &[Part],
    mut index: u32,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [Wall], Full> {
    arena.collect(|walls| {
        walls.push(Wall::zeroed())?;
        for (part, at) in (1..parts.count() - 1).rev().map(|at| (parts.at(at), at)) {
            if at == index {
                walls.push(part.wall.turned())?;
                index = part.parent;
            } else if part.parent == index {
                walls.push(part.wall)?;
            }
        }
        Ok(())
    })
}
