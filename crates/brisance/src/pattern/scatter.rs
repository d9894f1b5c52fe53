//! The job that scatters a pattern's sites, in steps or to the end.

use super::budget::{Budget, Resumable, once};
use super::random::Random;
use super::space::Space;
use super::{Filled, Pattern, bricks, even, flat, frame, impact, sample};
use crate::{Error, Solid};

/// Scattering that is spread over frames. The sites are those of [`Pattern::scatter`].
///
/// ```
/// use brisance::{Mesh, Pattern, Scatter, Solid};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut bytes = vec![0; mesh.prepare_bytes()];
/// let solid = Solid::prepare(&mesh, &mut bytes)?;
///
/// let mut sites = [[0.0; 3]; 24];
/// let mut scatter = Scatter::new(&solid, &Pattern::even(), &mut sites);
/// while !scatter.step()? {
///     // Draw a frame.
/// }
/// assert_eq!(scatter.finish()?, Pattern::even().scatter(&solid, &mut [[0.0; 3]; 24])?);
/// # Ok::<(), brisance::Error>(())
/// ```
#[must_use]
pub struct Scatter<'a, 's> {
    solid: Solid<'a>,
    pattern: Pattern,
    sites: &'s mut [[f32; 3]],
    random: Random,
    progress: Progress,
    filled: Option<Filled>,
    /// How many sites are in the solid's coordinates.
    converted: usize,
}

/// The place of each loop. A pattern uses those that it needs.
#[derive(Default)]
pub(super) struct Progress {
    pub filling: Option<sample::Filling>,
    pub relaxation: even::Relaxation,
    pub balls: impact::Balls,
    pub framing: frame::Framing,
    pub probing: flat::Probing,
    pub weaving: flat::Weaving,
    pub fitting: bricks::Fitting,
    pub laying: bricks::Laying,
}

impl<'a, 's> Scatter<'a, 's> {
    /// Does no work yet, and leaves checking the pattern to the first step.
    // With no `Result` around it, it is built in place: a copy would double a device's stack.
    #[inline(always)]
    pub fn new(solid: &Solid<'a>, pattern: &Pattern, sites: &'s mut [[f32; 3]]) -> Self {
        Self {
            solid: *solid,
            pattern: *pattern,
            sites,
            random: Random::new(pattern.seed),
            progress: Progress::default(),
            filled: None,
            converted: 0,
        }
    }

    /// Does a bounded piece of work, and tells whether all is done. That is a few dozen tests of
    /// whether a point is inside, or as much other work, and at most one pass over the sites.
    ///
    /// # Errors
    /// Those of [`Pattern::scatter`].
    pub fn step(&mut self) -> Result<bool, Error> {
        Ok(self.work(Budget::STEP)?.is_some())
    }

    /// How many sites were filled. It is known when all is done.
    pub fn site_count(&self) -> usize {
        self.filled.map_or(0, |filled| filled.sites)
    }

    /// How many of the sites, at the end, follow a simpler pattern: see
    /// [`Pattern::scatter_with_substitutes`]. It is known when all is done.
    pub fn substitutes(&self) -> usize {
        self.filled.map_or(0, |filled| filled.substitutes)
    }

    /// Does what is left, and returns the sites that were filled.
    ///
    /// # Errors
    /// Those of [`Pattern::scatter`].
    #[inline(always)]
    pub fn finish(mut self) -> Result<&'s [[f32; 3]], Error> {
        Ok(self.take_sites()?.0)
    }

    /// Does what is left, and gives up the sites, with the number of substitutes.
    pub(super) fn take_sites(&mut self) -> Result<(&'s [[f32; 3]], usize), Error> {
        loop {
            if let Some(Filled { sites, substitutes }) = self.work(u32::MAX)? {
                let all = core::mem::take(&mut self.sites);
                return Ok((all.get(..sites).unwrap_or_default(), substitutes));
            }
        }
    }

    fn work(&mut self, units: u32) -> Result<Option<Filled>, Error> {
        self.pattern.validate(self.sites.len())?;
        if self.sites.is_empty() {
            return Ok(Some(0.into()));
        }
        match self.resume(Budget::new(units)).ok() {
            Some(Filled { sites: 0, .. }) => {
                Err(Error::invalid_argument("solid", "thick enough to hold a site"))
            }
            filled => Ok(filled),
        }
    }

    fn resume(&mut self, budget: Budget) -> Resumable<Filled> {
        let Self { pattern, sites, random, progress, .. } = self;
        let space = Space::new(&self.solid, budget);
        let fill = || (pattern.fill)(pattern, &space, random, progress, sites);
        let filled = once(&mut self.filled, fill)?;
        for site in sites.get_mut(self.converted..filled.sites).unwrap_or_default() {
            space.budget.ask(1)?;
            *site = space.to_solid((*site).into());
            self.converted += 1;
        }
        Ok(filled)
    }
}

impl core::fmt::Debug for Scatter<'_, '_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Scatter").field("pattern", &self.pattern).finish_non_exhaustive()
    }
}
