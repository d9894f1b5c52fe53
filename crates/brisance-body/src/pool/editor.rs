//! Replaces a body's fragments by their parts, one at a time.
//!
//! The parts of a fragment and their bonds are first *staged*: they are in the pool, but no call of
//! the body sees them. [`Editor::commit`] then swaps them for the fragment at once, with every bond
//! still holding. Only [`Editor::finish`] does damage, so a shot that stops early breaks nothing.

use brisance_arena::le::{F32, U32};
use brisance_arena::{Full, words_of};
use brisance_math::Vec3;
use bytemuck::Zeroable;

use super::{Field, Mark, NewFragment, Shard};
use crate::error::require;
use crate::format::{BondRecord, FragmentRecord, Span, load, store};
use crate::{Body, Bond, Error, Fragment, Hit, Outcome, View};

/// A bond to store.
#[derive(Clone, Copy, Debug)]
pub struct NewBond<'a> {
    /// A staged fragment, and any other or [`Bond::GROUND`].
    pub fragments: [u32; 2],
    /// Its area.
    pub area: f32,
    /// The centre of that.
    pub centroid: Vec3,
    /// The unit normal, from the first fragment to the second.
    pub normal: Vec3,
    /// Its face, as [`polygon_words`](crate::format::polygon_words) gives it.
    pub polygons: &'a [U32],
    /// The bond that it is part of, whose strength and health it shares in by its area.
    pub part_of: Option<u32>,
}

/// A body with a shot under way.
#[derive(Debug)]
pub struct Editor<'b, 'a> {
    body: &'b mut Body<'a>,
}

impl<'b, 'a> Editor<'b, 'a> {
    /// Starts a shot in place of any other, and notes the fragments that a sphere, a plane or a hit
    /// on one fragment touches. Returns the shot's number, and an outcome that says where it lands.
    ///
    /// # Errors
    ///
    /// Those of [`Body::hit`], and [`Error::InvalidArgument`] if the body has no pool.
    pub fn begin(body: &'b mut Body<'a>, hit: &Hit) -> Result<(u32, Outcome), Error> {
        require(!body.pool.words.is_empty(), "the body", "one with a pool")?;
        body.view().check_hit(hit)?;
        body.discard_staged();
        body.pool.update(Field::Shot, |shot| shot.wrapping_add(1));
        Ok((body.pool.read().get(Field::Shot), body.mark_touched(hit)))
    }

    /// Goes on with a shot, unless it is over: it was finished, another has begun, or the body has
    /// been reset or restored.
    pub fn resume(body: &'b mut Body<'a>, shot: u32) -> Option<Self> {
        (!body.pool.words.is_empty() && body.pool.read().get(Field::Shot) == shot)
            .then_some(Self { body })
    }

    /// The body, without what is staged.
    pub fn view(&self) -> View<'_> {
        self.body.view()
    }

    /// The touched fragments from index `first` on that are yet to be taken.
    pub fn touched(&self, first: u32) -> impl Iterator<Item = u32> + Clone {
        let pool = self.body.pool.read();
        let next = move |first| pool.next_marked(first, [Mark::Touched; 2]);
        core::iter::successors(next(first), move |last| next(last + 1))
    }

    /// Takes a touched fragment, to divide it. What was staged is dropped.
    pub fn take(&mut self, fragment: u32) {
        self.body.discard_staged();
        self.body.pool.mark(fragment, Mark::Touched, false);
        self.body.pool.set(Field::Dividing, fragment);
    }

    /// The fragment that was taken, unless it has been released since.
    pub fn parent(&self) -> Option<Fragment<'_>> {
        self.view().fragment(self.body.pool.read().get(Field::Dividing))
    }

    /// Notes that a fragment, staged or not, is to take the damage.
    pub fn strike(&mut self, fragment: u32) {
        self.body.pool.mark(fragment, Mark::Struck, true);
    }

    /// Stages a part of the parent, and returns its index. A part that is not `struck` keeps an
    /// anchor that cannot break.
    ///
    /// # Errors
    ///
    /// If the pool is full.
    pub fn stage(&mut self, part: &NewFragment<'_>, struck: bool) -> Result<u32, Full> {
        let parent = self.parent().ok_or(Full)?;
        let (baked, cell) = (parent.baked_index(), U32::new(parent.cell()));
        let is_pinned = self.view().is_pinned(parent.index()) && !struck;
        let index = self.body.vacant_fragment(parent.index()).ok_or(Full)?;
        let mesh = self.body.asset().fragment(baked).ok_or(Full)?.mesh();
        let (record, words) = part.lay_out(mesh);
        let flags = record.flags.get() | if is_pinned { FragmentRecord::ANCHORED } else { 0 };
        let record = FragmentRecord { cell, flags: U32::new(flags), ..record };
        let pool = &mut self.body.pool;
        let block = pool.allocate(pool.room.fragment_slot(index), words).ok_or(Full)?;
        part.write(record, (baked, mesh), block);
        pool.update(Field::FragmentEnd, |end| end.max(index + 1));
        pool.mark(index, Mark::Struck, struck);
        Ok(index)
    }

    /// A fragment that is staged, or in the pool already.
    pub fn staged(&self, index: u32) -> Option<Fragment<'_>> {
        let pool = self.body.pool.read();
        let shard = Shard::of(pool.block(pool.room.fragment_slot(index))?)?;
        Fragment::of_shard(self.body.asset(), index, shard)
    }

    /// The squared distance from a point to the surface of a staged fragment.
    pub fn distance(&self, point: Vec3, staged: u32) -> f32 {
        self.staged(staged).map_or(f32::INFINITY, |at| at.mesh().squared_distance(point))
    }

    /// The parent's bonds that still hold.
    pub fn parents_bonds(&self) -> impl Iterator<Item = u32> {
        let view = self.view();
        let parent = self.body.pool.read().get(Field::Dividing);
        view.bonds_of(parent).filter(move |&bond| view.health(bond) > Some(0.0))
    }

    /// Stages a bond.
    ///
    /// # Errors
    ///
    /// If the pool is full.
    pub fn stage_bond(&mut self, bond: &NewBond<'_>) -> Result<(), Full> {
        let view = self.view();
        let mut record = BondRecord {
            fragments: bond.fragments.map(U32::new),
            health: BondRecord::health_of(bond.area, view.asset().unit_area),
            area: F32::new(bond.area),
            centroid: store(bond.centroid),
            normal: store(bond.normal),
            faces: Span::new(BondRecord::IN_POLYGONS, bond.polygons.len() as u32),
            ..BondRecord::zeroed()
        };
        let mut health = record.health.get();
        if let Some(index) = bond.part_of {
            let spare = &mut None;
            let whole = view.bond_record(index, spare).ok_or(Full)?;
            let share =
                |all: u32| ((all as f32 * (bond.area / whole.area.get()) + 0.5) as u32).max(1);
            record.health = U32::new(share(whole.health.get()));
            health = share(view.stored_health(index));
        }
        let centres = bond.fragments.map(|index| {
            let fragment = self.staged(index).or(view.fragment(index));
            fragment.map_or(bond.centroid, |fragment| load(fragment.head().centre))
        });
        record.enclose(&mut core::iter::empty(), bond.polygons, centres);
        let place = self.body.pool.vacant_bond().ok_or(Full)?;
        self.body.pool.add_bond(place, &record, bond.polygons).ok_or(Full)?;
        self.body.set_health(self.view().first_pooled_bond() + place, health);
        if let [fragment, Bond::GROUND] = bond.fragments {
            self.note_anchor(fragment);
        }
        Ok(())
    }

    fn note_anchor(&mut self, staged: u32) {
        const FLAGS: usize = core::mem::offset_of!(FragmentRecord, flags) / 4;
        const _: () = assert!(FLAGS < words_of::<FragmentRecord>());
        let pool = &mut self.body.pool;
        if let Some(start) = pool.read().start(pool.room.fragment_slot(staged)) {
            let flags = start + FLAGS as u32;
            pool.set_word(flags, pool.read().word(flags) | FragmentRecord::ANCHORED);
        }
    }

    /// Replaces the parent by the `parts` that are staged. The `heir` among them takes its index.
    /// `are_connected` says that their bonds hold them all together, which saves a search.
    pub fn commit(&mut self, parts: &mut dyn Iterator<Item = u32>, heir: u32, are_connected: bool) {
        let Some(parent) = self.parent().map(|parent| parent.index()) else { return };
        self.body.pool.set(Field::Dividing, u32::MAX);
        self.body.replace(parent, heir);
        parts.filter(|&part| part != heir).for_each(|part| self.body.adopt(part, parent));
        if !are_connected {
            self.body.crack(parent);
        }
    }

    /// Ends the shot. A plane damages the bonds across it, and anything else those of the struck
    /// fragments. Bonds that it breaks in the pool are freed.
    pub fn finish(self, hit: &Hit, begun: Outcome) -> Outcome {
        self.body.discard_staged();
        self.body.pool.update(Field::Shot, |shot| shot.wrapping_add(1));
        self.body.strike_marked(hit, begun)
    }
}
