//! `brisance fracture`.

/// Break a model into fragments
#[derive(clap::Args)]
pub struct Fracture {}

impl Fracture {
    pub fn run(self) -> anyhow::Result<()> {
        crate::console::finish(brisance_host::write::Files::new(), "not written yet")
    }
}
