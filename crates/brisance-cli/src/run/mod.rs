//! What `fracture` and `bake` share: the way from a model, or from each of a pack, to its files.

mod pack;
mod stems;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use brisance_host::job::{Piece, Pieces, Subject};
use brisance_host::preview::{Picture, Preview};
use brisance_host::write::Files;
use serde::Serialize;

use crate::console;
use crate::exit::Usage;
use crate::memory::{Needs, Rate};
use crate::options::{CutOptions, Kept, PictureOptions, names};

#[derive(clap::Args)]
pub struct Run {
    /// Write sites, volumes, inertia, bonds and the digest as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "out_dir")]
    report: Option<PathBuf>,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,

    /// Write a file for each model into this folder; --preview is then a contact sheet
    #[arg(long, value_name = "DIR", conflicts_with = "output", help_heading = "Many models")]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    out_dir: Option<PathBuf>,

    /// Write each model's report beside its file, as NAME.json
    #[arg(long, requires = "out_dir", help_heading = "Many models")]
    #[arg(conflicts_with_all = ["output", "report"])]
    reports: bool,

    #[command(flatten)]
    cut: CutOptions,

    /// More models, for --out-dir
    #[arg(value_name = "MODEL", value_hint = clap::ValueHint::FilePath)]
    more: Vec<PathBuf>,

    #[command(flatten)]
    picture: PictureOptions,
}

/// The part that is a subcommand's own.
pub trait Recipe {
    /// The file that `-o` names.
    fn output(&self) -> Option<&Path>;

    /// That of the files in `--out-dir`.
    fn extension(&self) -> &str;

    /// Those that its flags give, for every part.
    fn density_and_strength(&self) -> [Option<f64>; 2];

    /// What the main output takes.
    fn needs(&self) -> Needs;

    /// Cuts the subject, and adds the main output to the order's files.
    fn make(&self, subject: Subject, order: Order<'_>) -> Result<Made>;
}

/// What is wanted of one model.
pub struct Order<'a> {
    pub cut: &'a CutOptions,
    pub output: Option<&'a Path>,
    pub is_drawn: bool,
    pub files: &'a mut Files,
}

pub struct Made {
    pub subject: Subject,
    pub pieces: Pieces,
    /// What to print for a model on its own, and whether the list of its files follows that.
    pub summary: String,
    pub lists_files: bool,
}

/// What `--json` tells of a model.
#[derive(Default, Serialize)]
struct Outcome {
    model: String,
    files: Vec<String>,
    fragment_count: Option<usize>,
    bond_count: Option<usize>,
    digest: Option<String>,
    notes: Vec<String>,
    error: Option<String>,
}

impl Outcome {
    fn new(model: &Path, pieces: &Pieces, files: &Files) -> Self {
        Self {
            model: model.display().to_string(),
            files: files.paths().map(|path| path.display().to_string()).collect(),
            fragment_count: Some(pieces.count()),
            bond_count: Some(pieces.bonds().len()),
            digest: Some(format!("{:016x}", pieces.digest())),
            ..Self::default()
        }
    }
}

impl Run {
    pub fn is_pack(&self) -> bool {
        self.out_dir.is_some()
    }

    /// Refuses, before any work, a flag that the outputs would ignore.
    pub fn check(&self, kept: &Kept) -> Result<(), Usage> {
        names::check_report(self.report.as_deref())?;
        self.cut.interior.check(kept, self.picture.preview.is_some())
    }

    pub fn follow(mut self, recipe: &impl Recipe) -> Result<()> {
        self.cut.needs = recipe.needs();
        [self.cut.makeup.density, self.cut.makeup.strength] = recipe.density_and_strength();
        self.cut.makeup.is_lenient = !self.more.is_empty();
        if self.picture.preview.is_some() {
            self.cut.needs.memory = self.cut.needs.memory.and(Rate::PICTURE);
        }
        match (self.out_dir.take(), self.more.first()) {
            (Some(folder), _) => self.make_pack(recipe, &folder),
            (None, Some(second)) => bail!(Usage(format!(
                "{} is a second model: give --out-dir DIR, for a file from each",
                second.display()
            ))),
            (None, None) if self.reports => bail!(Usage("--reports needs --out-dir".into())),
            (None, None) => self.make_alone(recipe),
        }
    }

    fn make_alone(&self, recipe: &impl Recipe) -> Result<()> {
        let mut files = self.cut.files();
        self.picture.preview.iter().try_for_each(|path| files.check(path))?;
        self.cut.start()?;
        let (made, notes) = console::noting(None, || {
            self.make(recipe, recipe.output(), self.report.as_deref(), &mut files)
        });
        let made = made?;
        if let Some(path) = &self.picture.preview {
            let picture = self.draw(&made, None);
            files.add(path, |out| picture.write_png(out))?;
        }
        match (self.json, made.lists_files) {
            (true, _) => {
                let outcome = Outcome::new(&self.cut.model.path, &made.pieces, &files);
                console::finish_with_json(files, as_json(&[Outcome { notes, ..outcome }])?)
            }
            (false, true) => {
                let wrote = files.paths().map(|path| path.display().to_string());
                let wrote = wrote.collect::<Vec<_>>().join(", ");
                console::finish(files, format!("{}\nWrote {wrote}", made.summary))
            }
            (false, false) => console::finish(files, made.summary),
        }
    }

    /// Adds all of a model's outputs but its picture to `files`.
    fn make(
        &self,
        recipe: &impl Recipe,
        output: Option<&Path>,
        report: Option<&Path>,
        files: &mut Files,
    ) -> Result<Made> {
        [output, report].into_iter().flatten().try_for_each(|path| files.check(path))?;
        let subject = self.cut.load()?;
        files.protect(&subject.model().sources);
        let is_drawn = self.picture.preview.is_some();
        let made = recipe.make(subject, Order { cut: &self.cut, output, is_drawn, files })?;
        if let Some(path) = report {
            files.add(path, |out| self.cut.report(out, &made.subject, &made.pieces))?;
        }
        Ok(made)
    }

    /// `size` overrides that of the flags.
    fn draw(&self, made: &Made, size: Option<[u32; 2]>) -> Picture {
        let model = made.subject.model();
        let surfaces: Vec<_> = made.pieces.list().iter().map(Piece::surface).collect();
        let preview = self.picture.apply(self.cut.interior.preview(model));
        let resize = |preview, [width, height]: [u32; 2]| Preview::size(preview, width, height);
        let preview = size.into_iter().fold(preview, resize);
        console::Progress::spinner("Drawing").during(|_| preview.render(&surfaces, &model.palette))
    }
}

fn as_json(models: &[Outcome]) -> Result<String> {
    Ok(format!("{:#}", serde_json::json!({ "models": serde_json::to_value(models)? })))
}
