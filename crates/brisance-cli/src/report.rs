//! The JSON report of a fracture.

use std::io::{self, Write};

use brisance_host::job::{Bond, Pieces, Subject};
use brisance_host::repair::Account;
use serde::Serialize;

#[derive(Serialize)]
struct Report<'a> {
    digest: String,
    workspace_bytes: usize,
    seconds: Seconds,
    repair: Option<&'a Account>,
    sites: Vec<[f64; 3]>,
    fragments: Vec<Fragment<'a>>,
    bonds: Vec<Bond>,
}

#[derive(Serialize)]
struct Seconds {
    repair: f64,
    prepare: f64,
    fracture: f64,
}

#[derive(Serialize)]
struct Fragment<'a> {
    name: &'a str,
    cells: &'a [u32],
    volume: f64,
    centroid: [f64; 3],
    inertia: [[f64; 3]; 3],
}

/// Writes the sites, fragments, bonds, digest and times.
pub fn write(out: &mut dyn Write, subject: &Subject, pieces: &Pieces) -> io::Result<()> {
    let model = subject.model();
    let placed = |&(mut bond): &Bond| {
        bond.centroid = model.placed(bond.centroid);
        bond
    };
    let fragments = pieces.list().iter().map(|piece| {
        let mass = piece.mass_properties();
        Fragment {
            name: piece.name(),
            cells: piece.cells(),
            volume: mass.volume(),
            centroid: model.placed(mass.centroid()),
            inertia: mass.inertia(),
        }
    });
    let report = Report {
        digest: format!("{:016x}", pieces.digest()),
        workspace_bytes: pieces.workspace_bytes(),
        seconds: Seconds {
            repair: subject.repair_time().as_secs_f64(),
            prepare: subject.prepare_time().as_secs_f64(),
            fracture: pieces.cut_time().as_secs_f64(),
        },
        repair: subject.repair(),
        sites: pieces.sites().iter().map(|&site| model.placed(site)).collect(),
        fragments: fragments.collect(),
        bonds: pieces.bonds().iter().map(placed).collect(),
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
