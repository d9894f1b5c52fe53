//! The job that turns a solid and sites into fragments.

use brisance_arena::{Arena, Full, Slots, bytes_for_words, words_in};
use brisance_clip::{Islands, Planner};

use crate::{Error, Fragment, Rough, Solid};

/// Sites that one step adds to the diagram, which costs about as much as cutting a small cell.
const SITES_A_STEP: usize = 4;

/// A fracture in progress. It yields fragments in the order of their cells.
///
/// The fragments depend on the solid and the sites alone: not on the target, on the size or
/// contents of the workspace, or on how the work is spread over frames.
///
/// ```
/// use brisance::{Fracture, Mesh, Solid, Step};
///
/// # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
/// # let (mut storage, mut workspace) = ([0; 1024], [0; 8192]);
/// # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
/// let mut fracture = Fracture::new(&solid, &[[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]], &mut workspace)?;
/// let mut cells = Vec::new();
/// loop {
///     // Once a frame:
///     match fracture.step()? {
///         Step::Working => {}
///         Step::Fragment(fragment) => cells.push(fragment.cell()),
///         Step::Done => break,
///     }
/// }
/// assert_eq!(cells, [0, 1]);
/// # Ok::<(), brisance::Error>(())
/// ```
pub struct Fracture<'a> {
    solid: Solid<'a>,
    sites: &'a [[f32; 3]],
    workspace: &'a mut [u8],
    planner: Planner,
    stage: Stage,
    cells_cut: u32,
    islands: Islands,
    islands_given: usize,
    peak: usize,
    lost_cells: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Planning,
    Cutting,
    OutOfMemory,
}

/// What one [`Fracture::step`] came to.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// There is no fragment yet: step again.
    Working,
    /// The next fragment, which lasts until the next step.
    Fragment(Fragment<'a>),
    /// Every fragment has been given.
    Done,
}

impl<'a> Fracture<'a> {
    /// Checks and rounds the sites; the rest of the work is left to the steps.
    ///
    /// Sites are in the model's coordinates and may lie outside it. Of sites that round to one
    /// point, the first gets the cell. `workspace` may have any alignment and contents.
    ///
    /// # Errors
    ///
    /// [`Error::SiteCount`], [`Error::SiteNotFinite`], [`Error::SiteTooFar`] or
    /// [`Error::WorkspaceTooSmall`].
    pub fn new(
        solid: &Solid<'a>,
        sites: &'a [[f32; 3]],
        workspace: &'a mut [u8],
    ) -> Result<Self, Error> {
        let planner = Planner::new(solid, sites, words_in(workspace))?;
        Ok(Self::begun(planner, solid, sites, workspace))
    }

    /// As [`Fracture::new`], with rough or splintered cuts. A program that never calls it links none
    /// of their code.
    ///
    /// A cell that is smaller than a facet may go to its neighbours: see [`Fracture::lost_cells`].
    ///
    /// ```
    /// use brisance::{Fracture, Mesh, Rough, Solid};
    ///
    /// # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    /// # let (mut storage, mut workspace) = ([0; 1024], [0; 96 * 1024]);
    /// # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
    /// let sites = [[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]];
    /// let mut fracture = Fracture::rough(&solid, &sites, &Rough::new(1.0), &mut workspace)?;
    /// let mut volume = 0.0;
    /// while let Some(fragment) = fracture.next_fragment()? {
    ///     volume += fragment.volume();
    /// }
    /// assert!((volume - solid.volume()).abs() < 1e-6 && fracture.lost_cells() == 0);
    /// # Ok::<(), brisance::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Fracture::new`], and [`Error::InvalidArgument`] for a number of `rough`.
    pub fn rough(
        solid: &Solid<'a>,
        sites: &'a [[f32; 3]],
        rough: &Rough,
        workspace: &'a mut [u8],
    ) -> Result<Self, Error> {
        let planner = Planner::rough(solid, sites, rough, words_in(workspace))?;
        Ok(Self::begun(planner, solid, sites, workspace))
    }

    #[inline(always)]
    fn begun(
        planner: Planner,
        solid: &Solid<'a>,
        sites: &'a [[f32; 3]],
        workspace: &'a mut [u8],
    ) -> Self {
        Self {
            planner,
            solid: *solid,
            sites,
            workspace,
            stage: Stage::Planning,
            cells_cut: 0,
            islands: Islands::default(),
            islands_given: 0,
            peak: 0,
            lost_cells: 0,
        }
    }

    /// Works until the next fragment is ready, or gives `None` after the last.
    ///
    /// # Errors
    ///
    /// [`Error::WorkspaceTooSmall`], now and on every later call. The fragments given so far are
    /// right, but they are not all: start again with more bytes or fewer sites.
    pub fn next_fragment(&mut self) -> Result<Option<Fragment<'_>>, Error> {
        while !self.has_fragment() && !self.is_all_cut() {
            self.work(usize::MAX)?;
        }
        Ok(self.take_fragment())
    }

    /// Does a bounded piece of work: it adds a few sites to the diagram, makes one pass over the
    /// diagram, or cuts one cell, which takes time in proportion to the triangles in that cell.
    ///
    /// # Errors
    ///
    /// As for [`Fracture::next_fragment`].
    pub fn step(&mut self) -> Result<Step<'_>, Error> {
        if !self.has_fragment() {
            if self.is_all_cut() {
                return Ok(Step::Done);
            }
            self.work(SITES_A_STEP)?;
        }
        Ok(self.take_fragment().map_or(Step::Working, Step::Fragment))
    }

    /// The workspace that the work so far has needed. After the last fragment it is exact: on every
    /// target this fracture succeeds in that many bytes, and fails in any fewer.
    ///
    /// Before then, and after [`Error::WorkspaceTooSmall`], it is only a lower bound. It leaves out
    /// the step that failed, so it may be less than the workspace that ran out.
    pub fn workspace_bytes(&self) -> usize {
        bytes_for_words(self.peak.max(self.planner.peak_words()))
    }

    /// How many rough cells so far gave no fragment, though their sites are inside the solid. Their
    /// neighbours have their volume, and more [`Rough::detail`] keeps more of them.
    pub fn lost_cells(&self) -> usize {
        self.lost_cells as usize
    }

    /// Where a site stands once rounded to the grid, or `None` if there is no such site.
    pub fn site(&self, index: usize) -> Option<[f64; 3]> {
        self.sites.get(index).map(|&site| self.planner.rounded(site))
    }

    /// Ends the fracture, finished or not, and gives back the whole of its workspace.
    pub fn into_workspace(self) -> &'a mut [u8] {
        self.workspace
    }

    fn has_fragment(&self) -> bool {
        self.islands_given < self.islands.count()
    }

    fn is_all_cut(&self) -> bool {
        self.cells_cut as usize == self.sites.len()
    }

    fn work(&mut self, sites: usize) -> Result<(), Error> {
        let words = words_in(self.workspace);
        // It stays so unless the work succeeds.
        match core::mem::replace(&mut self.stage, Stage::OutOfMemory) {
            Stage::OutOfMemory => return Err(Error::WorkspaceTooSmall),
            Stage::Planning => {
                self.stage = if self.planner.advance(sites, words)? {
                    Stage::Cutting
                } else {
                    Stage::Planning
                };
            }
            Stage::Cutting => {
                let kept = self.planner.kept_words();
                let (plan, scratch) = words.split_at_mut_checked(kept).ok_or(Full)?;
                let mut arena = Arena::after(kept, scratch);
                self.islands = self.planner.plan(&self.solid, plan).cut(
                    self.cells_cut,
                    &mut [],
                    &mut arena,
                )?;
                let site = self.sites.at(self.cells_cut);
                self.lost_cells +=
                    u32::from(self.planner.is_lost(&self.solid, site, &self.islands));
                (self.islands_given, self.cells_cut) = (0, self.cells_cut + 1);
                (self.peak, self.stage) = (self.peak.max(arena.peak()), Stage::Cutting);
            }
        }
        Ok(())
    }

    fn take_fragment(&mut self) -> Option<Fragment<'_>> {
        let island = self.islands.get(self.islands_given, words_in(self.workspace))?;
        self.islands_given += 1;
        Some(Fragment::from_island(&self.solid, self.cells_cut - 1, island))
    }
}

impl core::fmt::Debug for Fracture<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = formatter.debug_struct("Fracture");
        fields
            .field("stage", &self.stage)
            .field("cells_cut", &self.cells_cut)
            .finish_non_exhaustive()
    }
}
