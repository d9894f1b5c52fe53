//! The job that scatters a pattern's sites, in steps or to the end.

use super::budget::{Budget, Resumable, once};
use super::random::Random;
use super::space::Space;
use super::{Filled, Pattern, Progress};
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
    run: Run,
    progress: Progress,
}

impl<'a, 's> Scatter<'a, 's> {
    /// Does no work yet, and leaves checking the pattern to the first step.
    // With no `Result` around it, it is built in place: a copy would double a device's stack.
    #[inline(always)]
    pub fn new(solid: &Solid<'a>, pattern: &Pattern, sites: &'s mut [[f32; 3]]) -> Self {
        let run = Run::new(pattern);
        Self { solid: *solid, pattern: *pattern, sites, run, progress: Progress::NotBegun }
    }

    /// Does a bounded piece of work, and tells whether all is done. That is a few dozen tests of
    /// whether a point is inside, or as much other work, and at most one pass over the sites.
    ///
    /// # Errors
    /// Those of [`Pattern::scatter`].
    pub fn step(&mut self) -> Result<bool, Error> {
        let Self { solid, pattern, sites, run, progress } = self;
        Ok(run.work(solid, pattern, Some(progress), sites)?.is_some())
    }

    /// How many sites were filled. It is known when all is done.
    pub fn site_count(&self) -> usize {
        self.run.filled.map_or(0, |filled| filled.sites)
    }

    /// How many of the sites, at the end, follow a simpler pattern: see
    /// [`Pattern::scatter_with_substitutes`]. It is known when all is done.
    pub fn substitutes(&self) -> usize {
        self.run.filled.map_or(0, |filled| filled.substitutes)
    }

    /// Does what is left, and returns the sites that were filled.
    ///
    /// # Errors
    /// Those of [`Pattern::scatter`].
    #[inline(always)]
    pub fn finish(mut self) -> Result<&'s [[f32; 3]], Error> {
        while !self.step()? {}
        let count = self.site_count();
        Ok(self.sites.get(..count).unwrap_or_default())
    }
}

/// What is the same for every pattern.
pub(super) struct Run {
    random: Random,
    filled: Option<Filled>,
    /// How many sites are in the solid's coordinates.
    converted: usize,
}

impl Run {
    pub(super) fn new(pattern: &Pattern) -> Self {
        Self { random: Random::new(pattern.seed), filled: None, converted: 0 }
    }

    /// Does one step, or with no `progress` to keep all the work. `None` if there is more to do.
    pub(super) fn work(
        &mut self,
        solid: &Solid<'_>,
        pattern: &Pattern,
        progress: Option<&mut Progress>,
        sites: &mut [[f32; 3]],
    ) -> Result<Option<Filled>, Error> {
        pattern.validate(sites.len())?;
        if sites.is_empty() {
            return Ok(Some(0.into()));
        }
        let budget = if progress.is_some() { Budget::new(Budget::STEP) } else { Budget::endless() };
        match self.resume(&Space::new(solid, budget), pattern, progress, sites).ok() {
            Some(Filled { sites: 0, .. }) => {
                Err(Error::invalid_argument("solid", "thick enough to hold a site"))
            }
            filled => Ok(filled),
        }
    }

    fn resume(
        &mut self,
        space: &Space<'_>,
        pattern: &Pattern,
        progress: Option<&mut Progress>,
        sites: &mut [[f32; 3]],
    ) -> Resumable<Filled> {
        let filled = once(&mut self.filled, || match progress {
            Some(progress) => {
                (pattern.rule.step)(pattern, space, &mut self.random, progress, sites)
            }
            None => (pattern.rule.whole)(pattern, space, &mut self.random, sites),
        })?;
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
