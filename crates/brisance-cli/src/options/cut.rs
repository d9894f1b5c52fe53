//! All that decides the pieces.

use anyhow::{Context, ensure};
use brisance::Interior;
use brisance_host::job::{Job, Pieces, Subject};
use brisance_host::write::Files;

use super::{ModelOptions, SiteOptions, numbers};
use crate::console::Progress;

#[derive(clap::Args)]
pub struct CutOptions {
    #[command(flatten)]
    pub model: ModelOptions,

    #[command(flatten)]
    pub sites: SiteOptions,

    /// Merge fragments under this share of the mean volume into a neighbour; 0 merges none
    #[arg(long, value_name = "F", help_heading = "Pieces")]
    #[arg(value_parser = numbers::not_negative::<f64>)]
    pub min_size: Option<f64>,

    /// How many times a texture repeats in one unit of a cut face
    #[arg(long, value_name = "S", default_value_t = 1.0, help_heading = "Pieces")]
    #[arg(value_parser = scale)]
    interior_scale: f32,

    /// Colour cut faces from this point of the model's texture; 0,0 is its top left
    #[arg(long, value_name = "U,V", allow_hyphen_values = true, help_heading = "Pieces")]
    #[arg(value_parser = numbers::list::<f32, 2>, conflicts_with = "interior_scale")]
    pub interior_uv: Option<[f32; 2]>,

    /// How many threads cut; the result is the same for any [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Pieces")]
    threads: Option<usize>,
}

impl CutOptions {
    /// An empty set of outputs that cannot replace an input. After [`run`](Self::run) that covers
    /// the files that the model refers to as well.
    pub fn files(&self) -> Files {
        let mut files = self.model.files();
        files.protect(&self.sites.file);
        files
    }

    pub fn interior(&self) -> Interior {
        self.interior_uv.map_or(Interior::planar(self.interior_scale), Interior::atlas)
    }

    /// Loads the model and cuts it, with a progress bar on a terminal.
    pub fn run(&self, default_min_size: f64) -> anyhow::Result<(Subject, Pieces)> {
        self.sites.check()?;
        self.sites.cells.map_or(Ok(()), check_memory)?;
        let threads = self.threads.unwrap_or(0);
        // Repair and pictures use the shared pool, which gains nothing from more threads than cores.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(cores));
        pool.build_global().context("cannot start threads; try --threads 1")?;
        let subject = self.model.load()?;
        let sites = self.sites.sites(&subject.solid())?;
        let job = Job::new()
            .min_size(self.min_size.unwrap_or(default_min_size))
            .threads(threads)
            .interior(self.interior());
        let pieces = Progress::bar("Cutting").during(|bar| {
            job.progress(&|done, total| bar.set(done, total)).run(&subject, &sites)
        })?;
        Ok((subject, pieces))
    }
}

/// Running out of memory aborts the process, so what surely cannot fit is refused at the start.
fn check_memory(cells: u32) -> anyhow::Result<()> {
    const LEAST_BYTES_A_CELL: usize = 3000;
    let bytes = (cells as usize).saturating_mul(LEAST_BYTES_A_CELL);
    let mut probe = Vec::<u8>::new();
    let fits = probe.try_reserve_exact(bytes).is_ok();
    // An allocation that nothing uses would be optimised away.
    std::hint::black_box(probe);
    let megabytes = bytes / 1_000_000;
    ensure!(fits, "{cells} cells need over {megabytes} MB of memory, which is not free; use fewer");
    Ok(())
}

/// Bounded, so that UVs are finite on a model of any size.
fn scale(text: &str) -> Result<f32, String> {
    let scale = numbers::positive(text)?;
    if scale <= 1e12 { Ok(scale) } else { Err("expected at most 1e12".into()) }
}
