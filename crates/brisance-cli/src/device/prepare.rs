//! `brisance prepare`.

use std::path::PathBuf;

use crate::options::{ModelOptions, names};
use crate::{console, embed};

const EXAMPLES: &str = "\
Examples:
  brisance prepare wall.glb -o wall.solid    bytes, for Solid::open or brisance_solid_open
  brisance prepare wall.glb -o wall.rs       pub static WALL_SOLID: &[u8]
  brisance prepare wall.glb -o wall.c        wall_solid and wall_solid_size";

/// Write a model as a solid that a device reads from flash
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Prepare {
    /// Rust source for .rs, C source for .c or .h, and otherwise bytes; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    model: ModelOptions,
}

impl Prepare {
    pub fn run(self) -> anyhow::Result<()> {
        let cure = "end it in .solid, .rs, .c or .h, or use `brisance fracture` or `bake`";
        names::check(&self.output, names::SOLID, cure)?;
        self.model.files().check(&self.output)?;
        let subject = self.model.place(self.model.load()?)?;
        let (solid, mut files) = (subject.solid(), self.model.files());
        let bytes = solid.as_bytes();
        files.add(&self.output, |out| {
            out.write_all(&embed::contents(&self.output, "solid", bytes))
        })?;
        let summary = format!(
            "A solid of {} triangles, in {} bytes\nWrote {}",
            solid.triangle_count(),
            bytes.len(),
            self.output.display()
        );
        console::finish(files, summary)
    }
}
