//! `brisance prepare` and `brisance plan`.

/// Write a model as a solid that a device reads from flash
#[derive(clap::Args)]
pub struct Prepare {}

impl Prepare {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}

/// Print the RAM and flash that a fracture needs on a device
#[derive(clap::Args)]
pub struct Plan {}

impl Plan {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}
