//! `brisance fracture`.

use std::path::PathBuf;

use anyhow::bail;
use brisance_host::job::{Job, Piece, Pieces, Stage};
use brisance_host::write::{Engine, Export, Files, Format};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::console::{self, Progress, counted};
use crate::exit::Usage;
use crate::options::{CutOptions, Kept, PictureOptions, SPECK, names, numbers};

const FORMATS: [(&str, Format); 4] =
    [("glb", Format::Glb), ("gltf", Format::Gltf), ("obj", Format::Obj), ("stl", Format::Stl)];
const ENGINES: [(&str, Engine); 2] = [("godot", Engine::Godot), ("unreal", Engine::Unreal)];

const EXAMPLES: &str = "\
Examples:
  brisance fracture barrel.glb --cells 20 -o broken.glb --preview broken.png
  brisance fracture pane.obj --cells 80 --pattern radial --impact 0.2,1.4,0 -o shards.glb
  brisance fracture cup.stl --thickness 0.004 --cells 30 --min-size 0.1 -o cup.glb --engine godot
  brisance fracture statue.ply --sites points.txt -o pieces.obj --report pieces.json";

/// Break a model into fragments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("outputs").args(["output", "report", "preview"]).required(true).multiple(true))]
pub struct Fracture {
    /// The pieces, as .glb, .gltf, .obj or .stl; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format of the pieces, where the file's name does not tell it
    #[arg(long, requires = "output", ignore_case = true, value_parser = one_of(&FORMATS))]
    format: Option<Format>,

    /// Write sites, volumes, inertia, bonds and the digest as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Add convex collision shapes for this engine to glTF or GLB
    #[arg(long, requires = "output", ignore_case = true, value_parser = one_of(&ENGINES))]
    engine: Option<Engine>,

    /// The mass of a unit of volume, for --engine godot [default: 1]
    #[arg(long, value_name = "D", requires = "engine", value_parser = numbers::positive::<f64>)]
    density: Option<f64>,

    /// The most vertices in a collision shape, from 4 to 255 [default: 32]
    #[arg(long, value_name = "N", requires = "engine")]
    #[arg(value_parser = clap::value_parser!(u32).range(4..=255))]
    hull_vertices: Option<u32>,

    #[command(flatten)]
    cut: CutOptions,

    #[command(flatten)]
    picture: PictureOptions,
}

impl Fracture {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self.format()?;
        self.check(format)?;
        for path in [&self.output, &self.report, &self.picture.preview].into_iter().flatten() {
            self.cut.files().check(path)?;
        }
        let subject = self.cut.load()?;
        let pieces = self.cut.run(&subject, Job::new())?;
        if self.engine == Some(Engine::Godot) && self.density.is_none() {
            console::note(
                "note: masses are for a density of 1; in kilograms and metres, pass --density 600 for wood or 2400 for stone",
            );
        }

        let mut files = self.cut.files();
        if let Some((path, format)) = self.output.as_ref().zip(format) {
            for loss in self.export(format).losses_at(path, &subject) {
                console::note(format_args!("warning: {loss}"));
            }
            Progress::spinner("Writing")
                .during(|_| self.export(format).add_to(&mut files, path, &subject, &pieces))?;
        }
        if let Some(path) = &self.report {
            files.add(path, |out| self.cut.report(out, &subject, &pieces))?;
        }
        let surfaces: Vec<_> = pieces.list().iter().map(Piece::surface).collect();
        let preview = self.cut.interior.preview(subject.model());
        self.picture.add_to(&mut files, preview, &surfaces, &subject.model().palette)?;
        let summary = self.summary(&pieces, &files);
        console::finish(files, summary)
    }

    fn format(&self) -> anyhow::Result<Option<Format>> {
        let Some(path) = &self.output else { return Ok(None) };
        let Some(format) = self.format.or_else(|| Format::of_path(path)) else {
            bail!(Usage(format!(
                "cannot tell what to write to {}: end it in .glb, .gltf, .obj or .stl, or give --format",
                path.display()
            )));
        };
        if names::promised(path).is_some() && Format::of_path(path) != Some(format) {
            bail!(Usage(format!(
                "the name {} and --format disagree: change one of them",
                path.display()
            )));
        }
        Ok(Some(format))
    }

    /// Refuses, before any work, a flag that the outputs would ignore.
    fn check(&self, format: Option<Format>) -> Result<(), Usage> {
        if self.engine.is_some() && !matches!(format, Some(Format::Glb | Format::Gltf)) {
            return Err(Usage("--engine needs a .glb or .gltf output".into()));
        }
        if self.density.is_some() && self.engine != Some(Engine::Godot) {
            return Err(Usage("--density needs --engine godot; other files hold no mass".into()));
        }
        names::check_report(self.report.as_deref())?;
        let has_looks = format.is_some_and(|format| format != Format::Stl);
        let kept = Kept {
            uvs: has_looks,
            colour: has_looks,
            reason: "it needs a .glb, .gltf or .obj output",
        };
        self.cut.interior.check(&kept, self.picture.preview.is_some())
    }

    fn export(&self, format: Format) -> Export {
        let mut export = self.engine.into_iter().fold(Export::new(format), Export::engine);
        export = self.density.into_iter().fold(export, Export::density);
        export = self.hull_vertices.into_iter().fold(export, Export::hull_vertices);
        export = self.cut.interior.colour.into_iter().fold(export, Export::interior_colour);
        if self.cut.interior.uv.is_some() { export.interior_from_atlas() } else { export }
    }

    fn summary(&self, pieces: &Pieces, files: &Files) -> String {
        let list = pieces.list();
        let mut lines = vec![format!(
            "{}, {} and {} from {}, cut in {:.1} ms",
            counted(list.len(), "fragment"),
            counted(pieces.bonds().len(), "bond"),
            counted(list.iter().map(|piece| piece.triangles().len()).sum(), "triangle"),
            counted(pieces.sites().len(), "site"),
            self.cut.model.stopwatch.seconds(Stage::Fracture) * 1e3,
        )];
        let specks = specks(pieces);
        if specks > 0 && self.cut.min_size.is_none() {
            lines.push(format!(
                "{} under {}% of the mean volume: --min-size {SPECK} merges specks into their neighbours",
                counted(specks, "speck"),
                SPECK * 100.0,
            ));
        }
        let paths: Vec<_> = files.paths().map(|path| path.display().to_string()).collect();
        lines.push(format!("Wrote {}", paths.join(", ")));
        lines.join("\n")
    }
}

/// Only those with a bond count, since no other can be merged.
fn specks(pieces: &Pieces) -> usize {
    let volumes = pieces.list().iter().map(|piece| piece.mass_properties().volume());
    let least = SPECK * volumes.clone().sum::<f64>() / volumes.len() as f64;
    let mut is_bonded = vec![false; volumes.len()];
    for piece in pieces.bonds().iter().flat_map(|bond| bond.fragments()) {
        is_bonded[piece as usize] = true;
    }
    volumes.zip(is_bonded).filter(|&(volume, is_bonded)| is_bonded && volume < least).count()
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.map(|&(_, value)| value).ok_or("not a choice")
    })
}
