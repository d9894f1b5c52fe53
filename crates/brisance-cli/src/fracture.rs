//! `brisance fracture`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use brisance::bake::Options;
use brisance_host::job::{Job, Pieces, Stage, Subject};
use brisance_host::write::{Engine, Export, Format};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::console::{self, Progress, counted};
use crate::exit::Usage;
use crate::memory::{Needs, Rate};
use crate::options::{CutOptions, Kept, SPECK, names, numbers};
use crate::run::{Made, Order, Recipe, Run};

const FORMATS: [(&str, Format); 4] =
    [("glb", Format::Glb), ("gltf", Format::Gltf), ("obj", Format::Obj), ("stl", Format::Stl)];
const ENGINES: [(&str, Engine); 2] = [("godot", Engine::Godot), ("unreal", Engine::Unreal)];

const EXAMPLES: &str = "\
Examples:
  brisance fracture barrel.glb --cells 20 -o broken.glb --preview broken.png
  brisance fracture window.glb --made-of wood --made-of pane=glass -o broken.glb
  brisance fracture pane.obj --cells 80 --pattern radial --impact 0.2,1.4,0 -o shards.glb
  brisance fracture cup.stl --thickness 0.004 --cells 30 --min-size 0.1 -o cup.glb --engine godot
  brisance fracture statue.ply --sites points.txt -o pieces.obj --report pieces.json
  brisance fracture props/*.glb --cells 20 --out-dir broken --preview sheet.png";

/// Break a model, or each of many, into fragments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("outputs").args(["output", "report", "preview", "out_dir"]).required(true).multiple(true))]
#[command(group = clap::ArgGroup::new("pieces").args(["output", "out_dir"]))]
pub struct Fracture {
    #[command(flatten)]
    pieces: PieceOptions,

    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
struct PieceOptions {
    /// The pieces, as .glb, .gltf, .obj or .stl; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format of the pieces, where the file's name does not tell it [default for --out-dir: glb]
    #[arg(long, requires = "pieces", ignore_case = true, value_parser = one_of(&FORMATS))]
    format: Option<Format>,

    /// Add convex collision shapes for this engine to glTF or GLB
    #[arg(long, requires = "pieces", ignore_case = true, value_parser = one_of(&ENGINES))]
    engine: Option<Engine>,

    /// Kilograms a cubic metre, for --engine godot: 600 is wood, 2400 stone [default: that of --made-of, or 1000]
    #[arg(long, value_name = "D", requires = "engine", value_parser = numbers::positive::<f64>)]
    density: Option<f64>,

    /// The most vertices in a collision shape, from 4 to 255 [default: 32]
    #[arg(long, value_name = "N", requires = "engine")]
    #[arg(value_parser = clap::value_parser!(u32).range(4..=255))]
    hull_vertices: Option<u32>,

    /// The most collision shapes for a concave piece, from 1 to 255 [default: 32]
    #[arg(long, value_name = "N", requires = "engine")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=255))]
    max_hulls: Option<u32>,
}

impl Fracture {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { mut pieces, run } = self;
        pieces.format = match run.is_pack() {
            true => pieces.format.or(Some(Format::Glb)),
            false => pieces.format_of_output()?,
        };
        pieces.check()?;
        let has_looks = pieces.format.is_some_and(|format| format != Format::Stl);
        let reason = "it needs a .glb, .gltf or .obj output";
        run.check(&Kept { uvs: has_looks, colour: has_looks, materials: has_looks, reason })?;
        run.follow(&pieces)
    }
}

impl Recipe for PieceOptions {
    fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    fn extension(&self) -> &str {
        FORMATS.iter().find(|(_, format)| Some(*format) == self.format).map_or("", |(name, _)| name)
    }

    fn density_and_strength(&self) -> [Option<f64>; 2] {
        [self.density, None]
    }

    fn needs(&self) -> Needs {
        let mut needs = Needs { memory: Rate::default(), glb: Rate::GLB_FILE };
        if self.engine.is_some() {
            needs.memory =
                Rate::hulls(self.hull_vertices.unwrap_or(Options::DEFAULT_HULL_VERTICES));
            needs.glb = needs.glb.and(Rate::HULLS_IN_GLB);
        }
        if self.format == Some(Format::Glb) {
            needs
        } else {
            Needs { glb: Rate::default(), ..needs }
        }
    }

    fn make(&self, subject: Subject, order: Order<'_>) -> anyhow::Result<Made> {
        let pieces = order.cut.run(&subject, Job::new())?;
        if order.is_drawn {
            // The picture needs them all at once, and the file can then use the same.
            pieces.list();
        }
        if let Some((path, format)) = order.output.zip(self.format) {
            let export = self.export(format, order.cut);
            for loss in export.losses_at(path, &subject) {
                console::note(format_args!("warning: {loss}"));
            }
            Progress::spinner("Writing")
                .during(|_| export.add_to(order.files, path, &subject, &pieces))?;
        }
        Ok(Made { summary: summary(&pieces, order.cut), lists_files: true, subject, pieces })
    }
}

impl PieceOptions {
    fn format_of_output(&self) -> anyhow::Result<Option<Format>> {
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
    fn check(&self) -> Result<(), Usage> {
        if self.engine.is_some() && !matches!(self.format, Some(Format::Glb | Format::Gltf)) {
            return Err(Usage("--engine needs a .glb or .gltf output".into()));
        }
        if self.density.is_some() && self.engine != Some(Engine::Godot) {
            return Err(Usage("--density needs --engine godot; other files hold no mass".into()));
        }
        Ok(())
    }

    fn export(&self, format: Format, cut: &CutOptions) -> Export {
        let mut export = self.engine.into_iter().fold(Export::new(format), Export::engine);
        export = self.hull_vertices.into_iter().fold(export, Export::hull_vertices);
        export = self.max_hulls.into_iter().fold(export, Export::max_hulls);
        export = cut.interior.colour().into_iter().fold(export, Export::interior_colour);
        if cut.interior.uv.is_some() { export.interior_from_atlas() } else { export }
    }
}

fn summary(pieces: &Pieces, cut: &CutOptions) -> String {
    let list = pieces.outlines();
    let mut lines = vec![format!(
        "{}, {} and {} from {}, cut in {:.1} ms",
        counted(list.len(), "fragment"),
        counted(pieces.bonds().len(), "bond"),
        counted(list.iter().map(|piece| piece.triangle_count()).sum(), "triangle"),
        counted(pieces.sites().len(), "site"),
        cut.model.stopwatch.seconds(Stage::Fracture) * 1e3,
    )];
    let specks = specks(pieces);
    // A piece is a speck only beside those of its own part.
    let is_one_part = list[0].part().is_some_and(|part| part.is_whole() && part.kind().is_none());
    if specks > 0 && cut.min_size.is_none() && is_one_part {
        lines.push(format!(
                "{} under {}% of the mean volume: --min-size {SPECK} merges specks into their neighbours",
                counted(specks, "speck"),
                SPECK * 100.0,
            ));
    }
    lines.join("\n")
}

/// Only those with a bond count, since no other can be merged.
fn specks(pieces: &Pieces) -> usize {
    let volumes = pieces.outlines().iter().map(|piece| piece.mass_properties().volume());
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
