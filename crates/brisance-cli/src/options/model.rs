//! Which model, and how to repair it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::Context;
use brisance::math::Vec3;
use brisance_host::job::Subject;
use brisance_host::makeup::Makeup;
use brisance_host::model::Model;
use brisance_host::read::Reader;
use brisance_host::repair::Repair;
use brisance_host::write::Files;

use super::{Origin, numbers};
use crate::console::{self, Progress};
use crate::cure;
use crate::exit::Usage;
use crate::stopwatch::Stopwatch;

#[derive(clap::Args)]
pub struct ModelOptions {
    /// A glTF, GLB, FBX, OBJ, STL, PLY or OFF file
    #[arg(value_name = "MODEL", value_hint = clap::ValueHint::FilePath)]
    pub path: PathBuf,

    /// Take only the node, object or group of this name; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "Model")]
    node: Vec<String>,

    /// Read textures and buffers that lie outside the model's own folder
    #[arg(long, help_heading = "Model")]
    allow_outside_files: bool,

    /// Refuse a model that is not a clean solid
    #[arg(long, conflicts_with = "thickness", help_heading = "Model")]
    no_repair: bool,

    /// Treat the surface as a wall this thick, as for a pipe or a hollow statue
    #[arg(long, value_name = "T", value_parser = numbers::positive::<f64>, help_heading = "Model")]
    thickness: Option<f64>,

    /// Write everything about this point, as if it were the origin; points that you give stay as
    /// the model's file has them
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Model")]
    #[arg(value_parser = numbers::coordinates::<3>)]
    origin: Option<[f64; 3]>,

    /// The files that the model turned out to refer to.
    #[arg(skip)]
    sources: RefCell<Vec<PathBuf>>,

    /// How long the work on the model took.
    #[arg(skip)]
    pub stopwatch: Stopwatch,
}

impl ModelOptions {
    /// Makes these the options of another model.
    pub fn turn_to(&mut self, model: &Path) {
        self.path = model.to_owned();
        self.sources.take();
        self.stopwatch = Stopwatch::default();
    }

    /// The files that a model refers to.
    pub fn sources_of(&self, model: &Path) -> Vec<PathBuf> {
        Reader::new().allow_outside_files(self.allow_outside_files).sources(model)
    }

    /// Reads the model, and passes on its warnings.
    pub fn read(&self) -> anyhow::Result<Model> {
        let reader = Reader::new().allow_outside_files(self.allow_outside_files);
        let reader = reader.full_precision(true).origin(self.origin.unwrap_or_default());
        let reader = self.node.iter().fold(reader, |reader, node| reader.node(node));
        let model = Progress::spinner("Reading").during(|_| reader.read(&self.path))?;
        model.warnings.iter().for_each(|warning| console::note(format_args!("warning: {warning}")));
        let cures = model.remedies.iter().copied().filter_map(cure::of_remedy);
        cures.for_each(|cure| console::note(format_args!("note: {cure}")));
        self.sources.replace(model.sources.clone());
        Ok(model)
    }

    /// Refuses the flags that only a model can follow, for a file that holds `contents`.
    pub fn check_unused(&self, contents: &str) -> Result<(), Usage> {
        let flags = [
            ("node", !self.node.is_empty()),
            ("allow-outside-files", self.allow_outside_files),
            ("no-repair", self.no_repair),
            ("thickness", self.thickness.is_some()),
            ("origin", self.origin.is_some()),
        ];
        let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) else {
            return Ok(());
        };
        let path = self.path.display();
        Err(Usage(format!("--{flag} is for a model, and {path} is {contents}; leave it out")))
    }

    /// `None` if repair is forbidden.
    pub fn repair(&self) -> Option<Repair> {
        let repair = self.thickness.into_iter().fold(Repair::new(), Repair::thickness);
        (!self.no_repair).then_some(repair)
    }

    /// Reads, repairs and prepares the model, and says what repair did.
    pub fn load(&self) -> anyhow::Result<Subject> {
        self.load_as(|_| Makeup::new())
    }

    /// The same, for a model that is made of something.
    pub fn load_as(&self, makeup: impl FnOnce(&Model) -> Makeup) -> anyhow::Result<Subject> {
        let model = self.read()?;
        let (repair, makeup) = (self.repair(), makeup(&model));
        let subject = Progress::spinner("Making a solid")
            .during(|_| {
                self.stopwatch.time(|on| Subject::made_of(model, repair.as_ref(), &makeup, on))
            })
            .with_context(|| self.path.display().to_string())?;
        subject.repair().map(cure::with_account).into_iter().for_each(console::note);
        Ok(subject)
    }

    /// Rounds a subject into the coordinates that a solid or an asset is written in.
    pub fn place(&self, subject: Subject) -> anyhow::Result<Subject> {
        subject.placed().with_context(|| self.path.display().to_string())
    }

    /// Where the zero of the subject's solid lies in the model's file.
    pub fn origin_of(&self, subject: &Subject) -> Origin {
        Origin(Vec3::from(subject.model().placed(self.origin.unwrap_or_default())))
    }

    /// An empty set of outputs that cannot replace the model nor, once it is read, its other files.
    pub fn files(&self) -> Files {
        let mut files = Files::new();
        files.protect([&self.path]);
        files.protect(&*self.sources.borrow());
        files
    }
}
