//! `brisance fracture`.

use std::path::PathBuf;

use anyhow::bail;
use brisance_host::job::{Piece, Pieces};
use brisance_host::preview::{Preview, decode_srgb};
use brisance_host::write::{self, Engine, Export, Files, Format};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::console::{self, Progress};
use crate::exit::Usage;
use crate::options::{CutOptions, PictureOptions, numbers};

/// A fragment under this share of the mean volume is worth a word.
const SPECK: f64 = 0.02;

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
pub struct Fracture {
    /// The pieces, as .glb, .gltf, .obj or .stl; - is standard output
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["report", "preview"])]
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

    /// The mass of a unit of volume, for --engine godot [default: 1000]
    #[arg(long, value_name = "D", requires = "engine", value_parser = numbers::positive::<f64>)]
    density: Option<f64>,

    /// The colour of cut faces, such as c8784b
    #[arg(long, value_name = "RRGGBB", alias = "interior-color", value_parser = colour)]
    interior_colour: Option<[f32; 3]>,

    #[command(flatten)]
    cut: CutOptions,

    #[command(flatten)]
    picture: PictureOptions,
}

impl Fracture {
    pub fn run(self) -> anyhow::Result<()> {
        let export = self.export()?;
        for path in [&self.output, &self.report, &self.picture.preview].into_iter().flatten() {
            self.cut.files().check(path)?;
        }
        let (subject, pieces) = self.cut.run(0.0)?;
        if self.cut.interior_uv.is_some() && subject.model().palette.images.is_empty() {
            console::note("warning: the model has no texture for --interior-uv to pick a point of");
        }

        let mut files = self.cut.files();
        if let Some((path, export)) = export {
            Progress::spinner("Writing")
                .during(|_| export.add_to(&mut files, path, &subject, &pieces))?;
        }
        if let Some(path) = &self.report {
            files.add(path, |out| write::report(out, &subject, &pieces))?;
        }
        let surfaces: Vec<_> = pieces.list().iter().map(Piece::surface).collect();
        let preview =
            self.interior_colour.into_iter().fold(Preview::new(), Preview::interior_colour);
        self.picture.add_to(&mut files, preview, &surfaces, &subject.model().palette)?;
        let summary = self.summary(&pieces, &files);
        console::finish(files, summary)
    }

    fn export(&self) -> anyhow::Result<Option<(&PathBuf, Export)>> {
        let Some(path) = &self.output else { return Ok(None) };
        let Some(format) = self.format.or_else(|| Format::of_path(path)) else {
            bail!(Usage(format!(
                "cannot tell what to write to {}: end it in .glb, .gltf, .obj or .stl, or give --format",
                path.display()
            )));
        };
        if self.engine.is_some() && !matches!(format, Format::Glb | Format::Gltf) {
            bail!(Usage("--engine needs a .glb or .gltf output".into()));
        }
        let mut export = self.engine.into_iter().fold(Export::new(format), Export::engine);
        export = self.density.into_iter().fold(export, Export::density);
        export = self.interior_colour.into_iter().fold(export, Export::interior_colour);
        if self.cut.interior_uv.is_some() {
            export = export.interior_from_atlas();
        }
        Ok(Some((path, export)))
    }

    fn summary(&self, pieces: &Pieces, files: &Files) -> String {
        let list = pieces.list();
        let mut lines = vec![format!(
            "{}, {} and {} from {}, cut in {:.1} ms",
            count(list.len(), "fragment"),
            count(pieces.bonds().len(), "bond"),
            count(list.iter().map(|piece| piece.triangles().len()).sum(), "triangle"),
            count(pieces.sites().len(), "site"),
            pieces.cut_time().as_secs_f64() * 1e3,
        )];
        let specks = specks(pieces);
        if specks > 0 && self.cut.min_size.is_none() {
            lines.push(format!(
                "{} under {}% of the mean volume: --min-size {SPECK} merges specks into their neighbours",
                count(specks, "speck"),
                SPECK * 100.0,
            ));
        }
        let paths: Vec<_> = files.paths().map(|path| path.display().to_string()).collect();
        lines.push(format!("Wrote {}", paths.join(", ")));
        lines.join("\n")
    }
}

fn specks(pieces: &Pieces) -> usize {
    let volumes = pieces.list().iter().map(|piece| piece.mass_properties().volume());
    let least = SPECK * volumes.clone().sum::<f64>() / volumes.len() as f64;
    volumes.filter(|&volume| volume < least).count()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.map(|&(_, value)| value).ok_or("not a choice")
    })
}

/// Six hexadecimal digits of sRGB, as linear red, green and blue.
fn colour(text: &str) -> Result<[f32; 3], &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour);
    let [_, levels @ ..] =
        value.ok_or("expected six hexadecimal digits, such as c8784b")?.to_be_bytes();
    Ok(levels.map(|level| decode_srgb(f32::from(level) / 255.0)))
}
