//! `brisance bake` and `brisance hit`.

/// Fracture a model into an asset that a game can hit
#[derive(clap::Args)]
pub struct Bake {}

impl Bake {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}

/// Strike an asset and list the groups that result
#[derive(clap::Args)]
pub struct Hit {}

impl Hit {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}
