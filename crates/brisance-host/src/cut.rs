//! Fractures a solid on many threads, with memory from the heap.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use brisance::math::kd;
use brisance::{Bond, Bonds, Contact, Digest, Error, Fragment, Rough, Solid};
use brisance_arena::{Arena, Full, Span, bytes_for_words, sort};
use brisance_clip::{Island, Islands, Plan, Planner};
use rayon::prelude::*;

use crate::workspace::Workspace;

/// The most words that a [`Store`] starts with. One that is full is followed by another, since
/// growing it would set aside twice the memory that is used.
const STORE_WORDS: usize = 1 << 22;
/// Room for a scattered cell. What it leaves is never touched.
const WORDS_A_CELL: usize = 600;
const CONTACTS_A_CELL: usize = 16;
/// So many cells stay in the cache in any order.
const NEAR_CELLS: usize = 32;

/// Cuts cells in parallel. The result is that of a [`brisance::Fracture`], bit for bit.
///
/// ```
/// use brisance::{Mesh, Solid};
/// use brisance_host::cut::Cutter;
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(&positions, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut storage = vec![0; mesh.prepare_bytes()];
/// let solid = Solid::prepare(&mesh, &mut storage)?;
/// let cut = Cutter::new().cut(&solid, &[[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]])?;
/// assert_eq!((cut.fragments().len(), cut.bonds().len()), (2, 1));
/// # Ok::<(), brisance::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Cutter<'a> {
    threads: usize,
    rough: Rough,
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl<'a> Cutter<'a> {
    /// A cutter that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads of rayon's pool. Zero means all, and one the caller's alone.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Makes the cuts rough, as [`brisance::Fracture::rough`] does.
    pub fn rough(self, rough: Rough) -> Self {
        Self { rough, ..self }
    }

    /// Calls `progress` now and then, from any thread, with the cells done and the cells in all.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Cuts `solid` with the cell of each site.
    ///
    /// # Errors
    ///
    /// Those of [`brisance::Fracture::rough`]. [`Error::WorkspaceTooSmall`] means that the diagram or
    /// one cell needs over 8 GiB, or more than the system will give.
    pub fn cut<'s>(&self, solid: &Solid<'s>, sites: &[[f32; 3]]) -> Result<Cut<'s>, Error> {
        // Once the diagram has served, its memory is warm, and takes the bonds.
        let mut shared = Workspace::for_points(sites.len())?;
        let kept = self.keep_fragments(solid, sites, &mut shared)?;
        let patches = kept.stores.iter().map(|store| store.contacts_upwards).sum();
        let mut bonds = Bonds::new(shared.at_least(Bonds::bytes_for(patches))?);
        kept.fragments(solid).try_for_each(|fragment| bonds.add(&fragment))?;
        Ok(Cut { solid: *solid, bonds: bonds.finish().to_vec(), kept })
    }

    /// The fragments alone. `shared` takes the diagram.
    pub(crate) fn keep_fragments(
        &self,
        solid: &Solid<'_>,
        sites: &[[f32; 3]],
        shared: &mut Workspace,
    ) -> Result<Kept, Error> {
        let planner = shared.retry(Error::WorkspaceTooSmall, |words| {
            let mut planner = Planner::rough(solid, sites, &self.rough, words)?;
            while !planner.advance(usize::MAX, words)? {}
            Ok(planner)
        })?;
        let threads = match self.threads {
            0 => rayon::current_num_threads(),
            1 => 1,
            threads => threads.min(rayon::current_num_threads()),
        };
        let threads = threads.min(sites.len());
        let plan = planner.plan(solid, shared.words());
        let item = |index| kd::Item { point: plan.dual.site(index), index };
        let mut cells: Vec<_> = (0..sites.len() as u32).map(item).collect();
        kd::sort(&mut cells, NEAR_CELLS);
        let cells = cells.iter().map(|item| item.index).collect();
        let work = Work {
            plan,
            is_lost: &|cell, islands| planner.is_lost(solid, sites[cell as usize], islands),
            cells,
            batch: (sites.len() / (64 * threads)).clamp(1, 256),
            expected: (
                (16 * solid.triangle_count() + WORDS_A_CELL * sites.len()) / threads,
                sites.len() / threads,
            ),
            next: AtomicUsize::new(0),
            done: AtomicUsize::new(0),
            failed: AtomicBool::new(false),
            progress: self.progress,
        };
        let by_thread = match threads {
            1 => vec![work.run()?],
            _ => (0..threads).into_par_iter().map(|_| work.run()).collect::<Result<_, _>>()?,
        };
        let stores: Vec<_> = by_thread.into_iter().flatten().collect();
        let cell_words = stores.iter().map(|store| store.peak_words).max().unwrap_or(0);
        let words = planner.peak_words().max(planner.kept_words() + cell_words);
        let order = in_order_of_cells(&stores, sites.len());
        Ok(Kept {
            lost_cells: stores.iter().map(|store| store.lost_cells).sum(),
            is_rough: !self.rough.is_flat(),
            sites: sites.iter().map(|&site| planner.rounded(site)).collect(),
            workspace_bytes: bytes_for_words(words),
            order,
            stores,
        })
    }
}

impl std::fmt::Debug for Cutter<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Cutter").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// What the threads share.
struct Work<'a> {
    plan: Plan<'a>,
    is_lost: &'a (dyn Fn(u32, &Islands) -> bool + Sync),
    /// Near cells are cut together, so that they find their tetrahedra and triangles in the cache.
    cells: Vec<u32>,
    batch: usize,
    /// The words of one thread's meshes, and its cells.
    expected: (usize, usize),
    next: AtomicUsize,
    done: AtomicUsize,
    failed: AtomicBool,
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Work<'_> {
    fn run(&self) -> Result<Vec<Store>, Error> {
        self.cut_batches().inspect_err(|Full| self.failed.store(true, Relaxed)).map_err(Error::from)
    }

    fn cut_batches(&self) -> Result<Vec<Store>, Full> {
        let count = self.cells.len();
        let (words, cells) = self.expected;
        let new_store =
            || Store::with_room(words.min(STORE_WORDS), cells.min(STORE_WORDS / WORDS_A_CELL));
        let (mut full, mut store) = (Vec::new(), new_store());
        let mut scratch = Workspace::new(4 * words / count.max(1) + (1 << 13))?;
        let mut memo = vec![0; self.plan.memo_bytes()];
        loop {
            let start = self.next.fetch_add(self.batch, Relaxed);
            if start >= count || self.failed.load(Relaxed) {
                full.push(store);
                return Ok(full);
            }
            let cells = &self.cells[start..count.min(start + self.batch)];
            for &cell in cells {
                if store.words.len() > STORE_WORDS - STORE_WORDS / 64 {
                    full.push(std::mem::replace(&mut store, new_store()));
                }
                let (islands, peak) = scratch.retry(Full, |words| {
                    let mut arena = Arena::new(words);
                    Ok((self.plan.cut(cell, &mut memo, &mut arena)?, arena.peak()))
                })?;
                store.lost_cells += usize::from((self.is_lost)(cell, &islands));
                store.peak_words = store.peak_words.max(peak);
                (0..islands.count())
                    .filter_map(|index| islands.get(index, scratch.words()))
                    .try_for_each(|island| store.add(cell, &island))?;
            }
            if let Some(progress) = self.progress {
                progress(self.done.fetch_add(cells.len(), Relaxed) + cells.len(), count);
            }
        }
    }
}

/// Fragments that one thread cut, end to end.
#[derive(Clone, Debug, Default)]
struct Store {
    words: Vec<u32>,
    /// Apart from the meshes, since bonding reads these alone, and in another order.
    contacts: Vec<Contact>,
    entries: Vec<Entry>,
    contacts_upwards: usize,
    peak_words: usize,
    lost_cells: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    cell: u32,
    positions: Span,
    triangles: Span,
    sources: Span,
    contacts: Range<usize>,
    six_volumes: i128,
}

impl Store {
    fn with_room(words: usize, cells: usize) -> Self {
        let mut store = Self::default();
        // Only to save copying: if it fails, the vectors grow as they go.
        let _ = store.words.try_reserve(words);
        let _ = store.contacts.try_reserve(CONTACTS_A_CELL * cells);
        let _ = store.entries.try_reserve(cells);
        store
    }

    fn add(&mut self, cell: u32, island: &Island<'_>) -> Result<(), Full> {
        let is_upward = |contact: &&Contact| contact.neighbour() > cell;
        self.contacts_upwards += island.contacts.iter().filter(is_upward).count();
        let contacts = self.contacts.len()..self.contacts.len() + island.contacts.len();
        self.contacts.try_reserve(contacts.len()).map_err(|_| Full)?;
        self.contacts.extend_from_slice(island.contacts);
        let entry = Entry {
            cell,
            positions: self.append(island.positions)?,
            triangles: self.append(island.triangles)?,
            sources: self.append(island.sources)?,
            contacts,
            six_volumes: island.six_volumes,
        };
        self.entries.push(entry);
        Ok(())
    }

    fn append<T: bytemuck::Pod>(&mut self, items: &[T]) -> Result<Span, Full> {
        let (span, words) =
            (Span::new::<T>(self.words.len(), items.len()), bytemuck::cast_slice(items));
        self.words.try_reserve(words.len()).map_err(|_| Full)?;
        self.words.extend_from_slice(words);
        Ok(span)
    }
}

/// Each fragment's store and its entry there, by a counting sort.
fn in_order_of_cells(stores: &[Store], cells: usize) -> Vec<(usize, usize)> {
    let mut places = vec![0; cells];
    let entries = stores.iter().flat_map(|store| &store.entries);
    entries.for_each(|entry| places[entry.cell as usize] += 1);
    let mut order = vec![(0, 0); sort::counts_to_starts(&mut places) as usize];
    for (store, Store { entries, .. }) in stores.iter().enumerate() {
        for (index, entry) in entries.iter().enumerate() {
            order[places[entry.cell as usize] as usize] = (store, index);
            places[entry.cell as usize] += 1;
        }
    }
    order
}

/// The fragments of a fracture, apart from their solid.
#[derive(Clone, Debug)]
pub(crate) struct Kept {
    pub sites: Vec<[f64; 3]>,
    pub workspace_bytes: usize,
    pub lost_cells: usize,
    is_rough: bool,
    stores: Vec<Store>,
    /// Each fragment's store, and its entry there.
    order: Vec<(usize, usize)>,
}

impl Kept {
    /// Adds `first` to the number of each cell, to keep them apart from those of other parts.
    pub fn number_cells_from(&mut self, first: u32) {
        for Store { contacts, entries, .. } in &mut self.stores {
            entries.iter_mut().for_each(|entry| entry.cell += first);
            contacts.iter_mut().for_each(|contact| *contact = contact.with_cells_from(first));
        }
    }

    pub fn fragments<'a>(
        &'a self,
        solid: &'a Solid<'a>,
    ) -> impl ExactSizeIterator<Item = Fragment<'a>> + Clone {
        self.order.iter().map(|&(store, entry)| {
            let store = &self.stores[store];
            let entry = &store.entries[entry];
            let island = Island {
                positions: entry.positions.of(&store.words),
                triangles: entry.triangles.of(&store.words),
                sources: entry.sources.of(&store.words),
                contacts: &store.contacts[entry.contacts.clone()],
                six_volumes: entry.six_volumes,
                is_rough: self.is_rough,
            };
            Fragment::from_island(solid, entry.cell, island)
        })
    }
}

/// All the fragments and bonds of a fracture.
#[derive(Debug)]
pub struct Cut<'a> {
    solid: Solid<'a>,
    kept: Kept,
    bonds: Vec<Bond>,
}

impl<'a> Cut<'a> {
    /// The fragments, in the order of their cells.
    pub fn fragments(&self) -> impl ExactSizeIterator<Item = Fragment<'_>> + Clone {
        self.kept.fragments(&self.solid)
    }

    /// One bond for each pair of fragments that share a cut.
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// The solid that was cut.
    pub fn solid(&self) -> &Solid<'a> {
        &self.solid
    }

    /// The sites as they were rounded, in the caller's order.
    pub fn sites(&self) -> &[[f64; 3]] {
        &self.kept.sites
    }

    /// As [`brisance::Fracture::lost_cells`].
    pub fn lost_cells(&self) -> usize {
        self.kept.lost_cells
    }

    /// Works out the digest of the fragments.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::new();
        self.fragments().for_each(|fragment| digest.add(&fragment));
        digest
    }

    /// The smallest workspace in which a [`brisance::Fracture`] does the same, on any target.
    pub fn workspace_bytes(&self) -> usize {
        self.kept.workspace_bytes
    }
}
