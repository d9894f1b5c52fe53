//! `brisance diagram`.

/// Find the Delaunay tetrahedra and Voronoi cells of points
#[derive(clap::Args)]
pub struct Diagram {}

impl Diagram {
    pub fn run(self) -> anyhow::Result<()> {
        Err(crate::exit::Usage("not written yet".into()).into())
    }
}
