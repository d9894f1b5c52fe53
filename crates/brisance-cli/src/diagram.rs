//! `brisance diagram`.

use std::path::PathBuf;

use anyhow::Context;
use brisance::math::Aabb;
use brisance_host::write::Files;
use brisance_host::{diagram, read};
use serde_json::json;

use crate::console::{self, Progress};
use crate::exit::Usage;
use crate::options::numbers;

/// Find the Delaunay tetrahedra and Voronoi cells of points
#[derive(clap::Args)]
#[command(after_help = "Examples:
  brisance diagram points.txt --box 0,0,0,1,1,1 --json
  brisance diagram points.csv --box -1,-1,-1,1,1,1 -o cells.obj")]
pub struct Diagram {
    /// A text file with x, y and z on each line
    points: PathBuf,
    /// The box that the cells are trimmed to: its lowest corner, then its highest
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = parse_box)]
    bounds: Aabb<f64>,
    /// Print the sites as rounded, the tetrahedra and the cells as JSON
    #[arg(long)]
    json: bool,
    /// Write the cells, one object each
    #[arg(short, long, value_name = "CELLS.obj")]
    output: Option<PathBuf>,
}

fn parse_box(text: &str) -> Result<Aabb<f64>, String> {
    let [x0, y0, z0, x1, y1, z1] = numbers::list::<f64, 6>(text)?;
    if x0 < x1 && y0 < y1 && z0 < z1 {
        Ok(Aabb::new([x0, y0, z0], [x1, y1, z1]))
    } else {
        Err("each of the first three numbers must be below its partner among the last three".into())
    }
}

impl Diagram {
    pub fn run(self) -> anyhow::Result<()> {
        let mut files = Files::new();
        files.protect([&self.points]);
        if let Some(path) = &self.output {
            if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("obj")) {
                return Err(Usage(format!(
                    "cells are written as OBJ, so {} must end in .obj",
                    path.display()
                ))
                .into());
            }
            files.check(path)?;
        }
        let points = read::sites(&self.points)?;
        let diagram = Progress::spinner("building the diagram")
            .during(|_| diagram::Diagram::new(&points, &self.bounds))
            .with_context(|| format!("cannot build the diagram of {}", self.points.display()))?;
        if let Some(path) = &self.output {
            files.add(path, |out| diagram.write_obj(out))?;
        }
        if !self.json {
            return console::finish(files, summary(&diagram));
        }
        console::finish_with_json(files, to_json(&diagram))
    }
}

fn summary(diagram: &diagram::Diagram) -> String {
    let (sites, tetrahedra) = (diagram.sites().len(), diagram.tetrahedra().len());
    let cells = diagram.cells().iter().filter(|cell| cell.volume() > 0.0).count();
    let why = if tetrahedra == 0 { " (the points lie in a plane)" } else { "" };
    format!("points: {sites}, tetrahedra: {tetrahedra}{why}, cells in the box: {cells}")
}

/// Item by item, since a tree of values for a million points would take gigabytes.
fn to_json(diagram: &diagram::Diagram) -> String {
    fn list(items: impl Iterator<Item = serde_json::Value>) -> String {
        items
            .enumerate()
            .map(|(index, item)| format!("{}{item}", if index > 0 { "," } else { "" }))
            .collect()
    }
    let cells = diagram
        .cells()
        .iter()
        .map(|cell| json!({ "volume": cell.volume(), "neighbours": cell.neighbours() }));
    format!(
        r#"{{"sites":[{}],"tetrahedra":[{}],"cells":[{}]}}"#,
        list(diagram.sites().iter().map(|site| json!(site))),
        list(diagram.tetrahedra().iter().map(|corners| json!(corners))),
        list(cells),
    )
}
