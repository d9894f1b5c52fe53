//! Gives a shape its hulls.
//!
//! One goes round the whole. If that holds too much air, planes divide the shape into parts with a
//! hull each: always the part whose hull holds most, until they fit or the budget is spent.

use brisance_arena::{Arena, Full, Slots, view_mut, words_of};
use brisance_math::{Aabb, Vec3};
use bytemuck::{Pod, Zeroable};

use super::super::writer::{Fault, check_points};
use super::divide::{self, Facet};
use super::region::{self, Wall};
use super::shape::Shape;
use super::{Budget, Hull, Role, label, wrap};

/// Hulls fit when together they hold no more air than this share of the shape's volume,
const MOST_AIR: f32 = 0.25;
/// and none holds more than this.
const MOST_AIR_IN_ONE: f32 = 0.1;

/// What lies in front of a wall, of the part that it was divided from. The first is the whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Part {
    wall: Wall,
    parent: u32,
    /// Volumes are in cubes of the shape's size.
    solid: f32,
    hull: f32,
    /// 1 if no plane divides it.
    is_final: u32,
}

impl Part {
    fn air(&self) -> f32 {
        self.hull - self.solid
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
    /// The longest side of its box.
    size: f32,
}

/// What [`fit`] did.
#[derive(Clone, Copy)]
pub(in crate::bake) struct Fitted {
    /// The shape's box.
    pub bounds: Aabb,
    /// How many slots it filled.
    pub hulls: u32,
    /// The most words that it had in use.
    pub peak: usize,
}

/// Fills slots of `stride` words from the back of `words`, and labels them with the piece's number.
/// The first has a hull round the shape, and any others those of its parts.
#[inline(never)]
pub(in crate::bake) fn fit(
    (shape, piece): (&Shape<'_>, u32),
    budget: Budget,
    (words, stride): (&mut [u32], usize),
) -> Result<Fitted, Fault> {
    shape.lumps().try_for_each(|lump| check_points(lump.positions))?;
    let points = shape.lumps().flat_map(|lump| lump.positions).copied();
    let bounds = Aabb::around(points).ok_or(Fault::Invalid("piece", "at least one point"))?;
    let job = Job { shape, budget, size: bounds.size().max_abs() };
    let room = &mut Room { words, stride, peak: 0 };
    let whole = room.with(1, |mut shelf, arena| job.wrap_whole(shelf.slot(0), arena))?;
    let is_hollow = whole.solid > 0.0 && whole.air() > MOST_AIR_IN_ONE * whole.solid;
    let inner = if is_hollow && budget.hulls > 1 { job.divide(whole, room)? } else { 0 };
    room.with(1 + inner, |mut shelf, _| {
        label(shelf.slot(0), piece, if inner > 0 { Role::Outer } else { Role::Only });
        (1..1 + inner).for_each(|index| label(shelf.slot(index), piece, Role::Inner));
        Ok(())
    })?;
    Ok(Fitted { bounds, hulls: 1 + inner, peak: room.peak })
}

impl Job<'_> {
    #[inline(never)]
    fn wrap_whole(&self, slot: &mut [u32], arena: &mut Arena<'_>) -> Result<Part, Full> {
        let (solid, dents) = self.measure();
        let mut hull = self.wrap_behind(&[], slot, arena)?;
        // A crumb of a rough cut may lie outside its flat cell. Its neighbours then give way.
        if hull.is_none_or(|hull| hull < 0.25 * solid && dents > 0.0) {
            let points = arena.collect(|points| {
                let mut all = self.shape.lumps().flat_map(|lump| lump.positions);
                all.try_for_each(|&point| points.push(point))
            })?;
            wrap(points, self.budget.vertices, slot, arena)?;
            hull = None;
        }
        Ok(Part { solid: solid + dents, hull: hull.unwrap_or_default(), ..Part::zeroed() })
    }

    /// The shape's volume, and that of the dents between its rough cuts and their flat faces. Hulls
    /// are meant to span those.
    #[inline(never)]
    fn measure(&self) -> (f32, f32) {
        let (mut solid, mut dents, scale) = (0.0, 0.0, 1.0 / self.size);
        for lump in self.shape.lumps() {
            let apex = Vec3::from(lump.positions.first().copied().unwrap_or_default());
            for (triangle, [a, b, c]) in lump.faces().enumerate() {
                let normal = ((b - a) * scale).cross((c - a) * scale);
                solid += ((a - apex) * scale).dot(normal);
                if let Some(wall) = lump.flat_face(triangle).map(Wall::of) {
                    let depth = -(wall.height(a) + wall.height(b) + wall.height(c)) * scale;
                    dents += depth.max(0.0) * normal.dot(wall.normal());
                }
            }
        }
        (solid / 6.0, dents / 6.0)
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
            let points = region::points(self.shape, walls, self.size, arena)?;
            if points.is_empty() {
                return Ok(None);
            }
            wrap(points, self.budget.vertices, slot, arena)?;
            Ok(Some(Hull::read(slot).volume(self.size)))
        })
    }

    /// Returns how many parts it makes, or zero if they fit no better.
    /// The hull of each is in the slot after its index.
    #[inline(never)]
    fn divide(&self, whole: Part, room: &mut Room<'_>) -> Result<u32, Full> {
        view_mut(room.words).first_mut().into_iter().for_each(|first| *first = whole);
        let mut count = 1;
        loop {
            // The parts are first in the scratch, so they last from one turn to the next.
            let parts = view_mut::<Part>(room.words).get(..count as usize).ok_or(Full)?;
            let air: f32 = parts.iter().map(Part::air).sum();
            let open = parts.iter().zip(0..).filter(|(part, _)| part.is_final == 0);
            let worst = open.reduce(|worst, next| if next.0.air() > worst.0.air() { next } else { worst });
            let most = if air > MOST_AIR * whole.solid { 0.0 } else { MOST_AIR_IN_ONE * whole.solid };
            let Some((_, worst)) = worst.filter(|(part, _)| part.air() > most && count < self.budget.hulls) else {
                return Ok(if air < 0.95 * whole.air() { count } else { 0 });
            };
            count += room.with(count + 2, |shelf, arena| {
                let parts = arena.take::<Part>(count as usize + 1)?;
                let is_divided = self.divide_part(parts, worst, shelf, arena)?.is_some();
                parts.update(worst, |part| part.is_final = (!is_divided).into());
                Ok(u32::from(is_divided))
            })?;
        }
    }

    /// Divides one of the parts into itself and the last, unless no plane does.
    #[inline(never)]
    fn divide_part(
        &self,
        parts: &mut [Part],
        index: u32,
        mut shelf: Shelf<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<Option<()>, Full> {
        let new = parts.count() - 1;
        let walls = arena.collect(|walls| {
            // The first is for the new wall. The latest come next, as they leave out most.
            walls.push(Wall::zeroed())?;
            let mut within = index;
            for (part, at) in (1..new).rev().map(|at| (parts.at(at), at)) {
                if at == within {
                    walls.push(part.wall.turned())?;
                    within = part.parent;
                } else if part.parent == within {
                    walls.push(part.wall)?;
                }
            }
            Ok::<_, Full>(())
        })?;
        let hull = Hull::read(shelf.slot(if new == 1 { 0 } else { index + 1 }));
        let known = walls.get(1..).unwrap_or_default();
        let Some((wall, share)) = arena.scope(|arena| divide::choose(self.shape, known, hull, arena))? else {
            return Ok(None);
        };
        walls.set(0, wall.turned());
        let Some(in_front) = self.wrap_behind(walls, shelf.slot(new + 1), arena)? else { return Ok(None) };
        walls.set(0, wall);
        let Some(behind) = self.wrap_behind(walls, shelf.slot(index + 1), arena)? else { return Ok(None) };
        let old = parts.at(index);
        parts.set(index, Part { solid: old.solid * share, hull: behind, ..old });
        parts.set(new, Part { wall, parent: index, solid: old.solid * (1.0 - share), hull: in_front, is_final: 0 });
        Ok(Some(()))
    }
}
