//! All that decides the pieces.

use std::io::{self, Write};

use anyhow::Context;
use brisance_host::job::{Job, Pieces, Subject};
use brisance_host::write::Files;

use super::interior::InteriorOptions;
use super::makeup::MakeupOptions;
use super::rough::RoughOptions;
use super::{ModelOptions, SiteOptions, numbers};
use crate::console::{self, Progress, counted};
use crate::memory::{self, Needs, Size};
use crate::report;

/// A fragment under this share of the mean volume is a speck: `bake` merges it by default, and
/// `fracture` mentions it.
pub const SPECK: f64 = 0.02;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["cells", "file", "made_of", "parts"]).required(true).multiple(true))]
pub struct CutOptions {
    #[command(flatten)]
    pub model: ModelOptions,

    #[command(flatten)]
    pub sites: SiteOptions,

    #[command(flatten)]
    pub makeup: MakeupOptions,

    #[command(flatten)]
    rough: RoughOptions,

    /// Merge fragments under this share of the mean volume, from 0 to 1, into a neighbour
    #[arg(long, value_name = "F", help_heading = "Pieces")]
    #[arg(value_parser = min_size)]
    pub min_size: Option<f64>,

    /// How many threads cut; the result is the same for any [default: 0, one a core]
    #[arg(long, value_name = "N", help_heading = "Pieces")]
    threads: Option<usize>,

    #[command(flatten)]
    pub interior: InteriorOptions,

    #[arg(skip)]
    pub needs: Needs,
}

impl CutOptions {
    /// An empty set of outputs that cannot replace the model or the sites.
    pub fn files(&self) -> Files {
        let mut files = self.model.files();
        files.protect(&self.sites.file);
        files
    }

    /// Checks the options, and starts the threads.
    pub fn start(&self) -> anyhow::Result<()> {
        self.sites.check(&self.makeup.kinds())?;
        self.rough.check(&self.makeup.kinds())?;
        // The one pool gains nothing from more threads than cores.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let given = self.threads.filter(|&threads| threads > 0).map(|threads| threads.min(cores));
        // Rayon reads its variable only if it is given no number.
        let wanted = given.or_else(|| std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok());
        let threads = wanted.unwrap_or(cores).min(memory::most_threads());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build_global().context("cannot start threads; try --threads 1")?;
        // Each thread takes memory as it starts, which is then not free.
        rayon::broadcast(|_| ());
        self.needs.check_ahead(self.sites.expected_size()?)
    }

    /// Reads, repairs and prepares the model.
    pub fn load(&self) -> anyhow::Result<Subject> {
        let subject = self.model.load_as(|model| {
            self.makeup.makeup(model, self.rough.follows_parts()).cuts(self.interior.cuts())
        })?;
        self.interior.warn_about(subject.model());
        Ok(subject)
    }

    /// Cuts it, with a progress bar on a terminal. The options override those of `job`.
    pub fn run(&self, subject: &Subject, job: Job<'_>) -> anyhow::Result<Pieces> {
        let origin = self.model.origin_of(subject);
        let plan =
            self.sites.plan(subject, &self.rough.apply(self.sites.cracks(origin)), origin)?;
        let job = self
            .min_size
            .into_iter()
            .fold(job, Job::min_size)
            .threads(self.threads.unwrap_or(0))
            .interior(self.interior.mapping());
        let pieces = Progress::bar("Cutting").during(|bar| {
            let progress = |done, total| bar.set(done, total);
            let stopwatch = &self.model.stopwatch;
            stopwatch.time(|on| job.progress(&progress).on_stage(on).follow(subject, &plan))
        })?;
        if pieces.lost_cells() > 0 {
            console::note(format_args!(
                "note: {} went to neighbours, being smaller than a rough facet; a higher --rough-detail keeps more",
                counted(pieces.lost_cells(), "cell")
            ));
        }
        let triangles = pieces.outlines().iter().map(|piece| piece.triangle_count() as u64).sum();
        self.needs.check_rest(Size { pieces: pieces.count() as u64, triangles })?;
        Ok(pieces)
    }

    /// Writes the JSON of `--report`.
    pub fn report(
        &self,
        out: &mut dyn Write,
        subject: &Subject,
        pieces: &Pieces,
    ) -> io::Result<()> {
        report::write(out, subject, pieces, |stage| self.model.stopwatch.seconds(stage))
    }
}

fn min_size(text: &str) -> Result<f64, String> {
    let share = numbers::not_negative(text)?;
    if share <= 1.0 {
        return Ok(share);
    }
    Err("this is a share of the mean fragment volume, not a length; give 0 to 1, such as 0.05"
        .into())
}
