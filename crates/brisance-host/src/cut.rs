//! Fractures a solid on many threads, with memory from the heap.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use brisance::{Bond, Bonds, Contact, Digest, Error, Fragment, Solid};
use brisance_arena::{Arena, Full, bytes_for_words};
use brisance_clip::internal::{Island, Plan, Planner};

use crate::workspace::Workspace;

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
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl<'a> Cutter<'a> {
    /// A cutter that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads, the caller's included. Zero means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `progress` now and then, from any thread, with the cells done and the cells in all.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Cuts `solid` with the cell of each site.
    ///
    /// # Errors
    ///
    /// Those of [`brisance::Fracture::new`]. [`Error::WorkspaceTooSmall`] means that the diagram or
    /// one cell needs over 8 GiB, or more than the system will give.
    pub fn cut<'s>(&self, solid: &Solid<'s>, sites: &[[f32; 3]]) -> Result<Cut<'s>, Error> {
        let mut shared = Workspace::for_points(sites.len())?;
        let planner = shared.retry(Error::WorkspaceTooSmall, |words| {
            let mut planner = Planner::new(solid, sites, words)?;
            while !planner.advance(usize::MAX, words)? {}
            Ok(planner)
        })?;
        let threads = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let threads = threads.min(sites.len()).min(256);
        let work = Work {
            plan: planner.plan(solid, shared.words()),
            cells: sites.len() as u32,
            batch: (sites.len() / (64 * threads)).clamp(1, 256) as u32,
            expected_triangles: (2 * solid.triangle_count() + 80 * sites.len()) / threads,
            next: AtomicU32::new(0),
            done: AtomicUsize::new(0),
            failed: AtomicBool::new(false),
            progress: self.progress,
        };
        let stores = std::thread::scope(|scope| {
            // If the system has no more threads, those that it gave do the work.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || work.run()).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            let own = work.run();
            let others = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(own).chain(others).collect::<Result<Vec<_>, Error>>()
        })?;

        let mut order = Vec::with_capacity(stores.iter().map(|store| store.entries.len()).sum());
        for (index, store) in stores.iter().enumerate() {
            order.extend((0..store.entries.len()).map(|entry| (index, entry)));
        }
        order.sort_by_key(|&(store, entry)| stores[store].entries[entry].cell);
        let cell_words = stores.iter().map(|store| store.peak_words).max().unwrap_or(0);
        let mut cut = Cut {
            solid: *solid,
            sites: sites.iter().map(|&site| planner.rounded(site)).collect(),
            workspace_bytes: bytes_for_words(
                planner.peak_words().max(planner.kept_words() + cell_words),
            ),
            stores,
            order,
            bonds: Vec::new(),
        };
        // The diagram has served, and its memory is warm.
        let mut bonds = Bonds::new(shared.at_least(Bonds::bytes_for(cut.contacts_upwards()))?);
        cut.fragments().try_for_each(|fragment| bonds.add(&fragment))?;
        cut.bonds = bonds.finish().to_vec();
        Ok(cut)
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
    cells: u32,
    batch: u32,
    expected_triangles: usize,
    next: AtomicU32,
    done: AtomicUsize,
    failed: AtomicBool,
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Work<'_> {
    fn run(&self) -> Result<Store, Error> {
        self.cut_batches().inspect_err(|Full| self.failed.store(true, Relaxed)).map_err(Error::from)
    }

    fn cut_batches(&self) -> Result<Store, Full> {
        let mut store = Store::for_triangles(self.expected_triangles);
        let mut scratch =
            Workspace::new(32 * self.expected_triangles / self.cells as usize + (1 << 14))?;
        loop {
            let start = self.next.fetch_add(self.batch, Relaxed);
            if start >= self.cells || self.failed.load(Relaxed) {
                return Ok(store);
            }
            let cells = start..self.cells.min(start + self.batch);
            for cell in cells.clone() {
                let (islands, peak) = scratch.retry(Full, |words| {
                    let mut arena = Arena::new(words);
                    Ok((self.plan.cut(cell, &mut arena)?, arena.peak()))
                })?;
                store.peak_words = store.peak_words.max(peak);
                (0..)
                    .map_while(|index| islands.get(index, scratch.words()))
                    .for_each(|island| store.add(cell, &island));
            }
            if let Some(progress) = self.progress {
                progress(
                    self.done.fetch_add(cells.len(), Relaxed) + cells.len(),
                    self.cells as usize,
                );
            }
        }
    }
}

/// The fragments that one thread cut, end to end.
#[derive(Debug, Default)]
struct Store {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    sources: Vec<u32>,
    contacts: Vec<Contact>,
    entries: Vec<Entry>,
    peak_words: usize,
}

#[derive(Debug)]
struct Entry {
    cell: u32,
    positions: Range<usize>,
    triangles: Range<usize>,
    contacts: Range<usize>,
    six_volumes: i128,
}

impl Store {
    fn for_triangles(count: usize) -> Self {
        let mut store = Self::default();
        // Only to save copying: if it fails, the vectors grow as they go.
        let _ = store.positions.try_reserve(count / 2);
        let _ = store.triangles.try_reserve(count);
        let _ = store.sources.try_reserve(count);
        store
    }

    fn add(&mut self, cell: u32, island: &Island<'_>) {
        fn append<T: Copy>(all: &mut Vec<T>, items: &[T]) -> Range<usize> {
            all.extend_from_slice(items);
            all.len() - items.len()..all.len()
        }
        append(&mut self.sources, island.sources);
        self.entries.push(Entry {
            cell,
            positions: append(&mut self.positions, island.positions),
            triangles: append(&mut self.triangles, island.triangles),
            contacts: append(&mut self.contacts, island.contacts),
            six_volumes: island.six_volumes,
        });
    }
}

/// All the fragments and bonds of a fracture.
#[derive(Debug)]
pub struct Cut<'a> {
    solid: Solid<'a>,
    sites: Vec<[f64; 3]>,
    stores: Vec<Store>,
    /// Each fragment's store, and its entry there.
    order: Vec<(usize, usize)>,
    bonds: Vec<Bond>,
    workspace_bytes: usize,
}

impl<'a> Cut<'a> {
    /// The fragments, in the order of their cells.
    pub fn fragments(&self) -> impl ExactSizeIterator<Item = Fragment<'_>> + Clone {
        self.order.iter().map(|&(store, entry)| {
            let store = &self.stores[store];
            let entry = &store.entries[entry];
            let island = Island {
                positions: &store.positions[entry.positions.clone()],
                triangles: &store.triangles[entry.triangles.clone()],
                sources: &store.sources[entry.triangles.clone()],
                contacts: &store.contacts[entry.contacts.clone()],
                six_volumes: entry.six_volumes,
            };
            Fragment::from_island(&self.solid, entry.cell, island)
        })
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
        &self.sites
    }

    /// Works out the digest of the fragments.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::new();
        self.fragments().for_each(|fragment| digest.add(&fragment));
        digest
    }

    /// The smallest workspace in which a [`brisance::Fracture`] does the same, on any target.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    fn contacts_upwards(&self) -> usize {
        let upwards = |fragment: Fragment<'_>| {
            fragment
                .contacts()
                .iter()
                .filter(|contact| contact.neighbour() > fragment.cell())
                .count()
        };
        self.fragments().map(upwards).sum()
    }
}
