//! The JSON report of a fracture.

use std::io::{self, Write};

use brisance_host::job::{self, Pieces, Stage, Subject};
use brisance_host::makeup::Kind;
use brisance_host::repair::Account;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
struct Report<'a, S, F, B> {
    digest: String,
    workspace_bytes: usize,
    lost_cells: usize,
    seconds: Seconds,
    repair: Option<&'a Account>,
    parts: Vec<Part<'a>>,
    sites: S,
    fragments: F,
    bonds: B,
}

/// An array that is never whole in memory.
struct Each<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(Serialize)]
struct Seconds {
    repair: f64,
    prepare: f64,
    fracture: f64,
}

#[derive(Serialize)]
struct Part<'a> {
    name: Option<&'a str>,
    made_of: Option<Kind>,
    density: Option<f64>,
    strength: Option<f64>,
}

#[derive(Serialize)]
struct Bond {
    fragments: [u32; 2],
    area: f64,
    centroid: [f64; 3],
    normal: [f64; 3],
}

#[derive(Serialize)]
struct Fragment<'a> {
    name: &'a str,
    part: Option<usize>,
    cells: &'a [u32],
    volume: f64,
    centroid: [f64; 3],
    inertia: [[f64; 3]; 3],
}

/// Writes the parts, sites, fragments, bonds, digest and times.
pub fn write(
    out: &mut dyn Write,
    subject: &Subject,
    pieces: &Pieces,
    seconds: impl Fn(Stage) -> f64,
) -> io::Result<()> {
    let model = subject.model();
    let placed = |bond: &brisance::Bond| Bond {
        fragments: bond.fragments(),
        area: bond.area().into(),
        centroid: model.placed(bond.centroid().map(f64::from)),
        normal: bond.normal().map(f64::from),
    };
    let fragments = pieces.outlines().iter().map(|piece| {
        let mass = piece.mass_properties();
        Fragment {
            name: piece.name(),
            part: piece.part().map(job::Part::index),
            cells: piece.cells(),
            volume: mass.volume(),
            centroid: model.placed(mass.centroid()),
            inertia: mass.inertia(),
        }
    });
    let parts = subject.parts().map(|part| Part {
        name: part.name(),
        made_of: part.kind(),
        density: part.density(),
        strength: part.strength(),
    });
    let report = Report {
        digest: format!("{:016x}", pieces.digest()),
        workspace_bytes: pieces.workspace_bytes(),
        lost_cells: pieces.lost_cells(),
        seconds: Seconds {
            repair: seconds(Stage::Repair),
            prepare: seconds(Stage::Prepare),
            fracture: seconds(Stage::Fracture),
        },
        repair: subject.repair(),
        parts: parts.collect(),
        sites: Each(pieces.sites().iter().map(|&site| model.placed(site))),
        fragments: Each(fragments),
        bonds: Each(pieces.bonds().iter().map(placed)),
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
