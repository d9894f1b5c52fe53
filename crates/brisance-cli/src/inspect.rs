//! `brisance inspect`.

/// Tell what is wrong with a model and what repair would do
#[derive(clap::Args)]
pub struct Inspect {}

impl Inspect {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}
