//! Many models into one folder. Each is made as it would be alone, and its files are put in place
//! as soon as they are whole, so that neither a failure nor Ctrl-C costs the work before it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use brisance_host::preview::{Picture, Sheet};
use brisance_host::write::Files;

use super::{Outcome, Recipe, Run, as_json, stems};
use crate::console::{self, Progress, counted};
use crate::exit;

/// The files that no output may replace.
struct Spared {
    inputs: BTreeSet<PathBuf>,
    written: Vec<PathBuf>,
}

impl Spared {
    fn files(&self) -> Files {
        let mut files = Files::new();
        files.protect(&self.inputs);
        files.follow(&self.written);
        files
    }
}

impl Run {
    pub(super) fn make_pack(mut self, recipe: &impl Recipe, folder: &Path) -> Result<()> {
        let models = self.models();
        self.cut.start()?;
        let inputs = self.inputs(&models, folder);
        let mut spared = Spared { inputs, written: Vec::new() };
        let new_sheet = |_| Sheet::new(models.len(), self.picture.preview_size);
        let mut sheet = self.picture.preview.as_ref().map(new_sheet).transpose()?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        self.picture.preview.iter().try_for_each(|path| spared.files().check(path))?;

        let mut outcomes = Vec::new();
        Progress::bar("Models").during(|bar| {
            for (model, stem) in models.iter().zip(stems::distinct(&models)) {
                bar.set(outcomes.len(), models.len());
                self.cut.model.turn_to(model);
                let output = folder.join(&stem).with_added_extension(recipe.extension());
                let size = sheet.as_ref().map(Sheet::picture_size);
                let (result, notes) = console::noting(Some(model), || {
                    self.make_member(recipe, &output, size, &mut spared)
                });
                let (outcome, picture) =
                    result.unwrap_or_else(|error| (failure(model, &error), None));
                if let Some(sheet) = &mut sheet {
                    sheet.add(&stem.to_string_lossy(), picture.as_ref());
                }
                self.tell(&outcome, &output);
                outcomes.push(Outcome { notes, ..outcome });
            }
        });
        self.finish_pack(&outcomes, sheet, spared.files())
    }

    /// Patterns that overlap name a model twice.
    fn models(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let is_new = |path: &&PathBuf| seen.insert(path::absolute(path).unwrap_or(path.into()));
        [&self.cut.model.path].into_iter().chain(&self.more).filter(is_new).cloned().collect()
    }

    /// One model's output could replace a later one's texture, so where there is anything to
    /// replace, every model is first read for the files that it refers to.
    fn inputs(&self, models: &[PathBuf], folder: &Path) -> BTreeSet<PathBuf> {
        let mut inputs: BTreeSet<_> = models.iter().chain(&self.cut.sites.file).cloned().collect();
        let has_files = folder.read_dir().map_or(folder.exists(), |mut all| all.next().is_some());
        if has_files || self.picture.preview.as_deref().is_some_and(Path::exists) {
            Progress::bar("Finding textures").during(|bar| {
                for (done, model) in models.iter().enumerate() {
                    bar.set(done, models.len());
                    inputs.extend(self.cut.model.sources_of(model));
                }
            });
        }
        inputs
    }

    /// Puts one model's files in place, and draws it if a picture has a `size`.
    fn make_member(
        &self,
        recipe: &impl Recipe,
        output: &Path,
        size: Option<[u32; 2]>,
        spared: &mut Spared,
    ) -> Result<(Outcome, Option<Picture>)> {
        let report = self.reports.then(|| output.with_extension("json"));
        let mut files = spared.files();
        let made = self.make(recipe, Some(output), report.as_deref(), &mut files)?;
        let outcome = Outcome::new(&self.cut.model.path, &made.pieces, &files);
        let paths: Vec<_> = files.paths().map(Path::to_owned).collect();
        files.commit()?;
        spared.written.extend(paths);
        Ok((outcome, size.map(|size| self.draw(&made, Some(size)))))
    }

    fn tell(&self, outcome: &Outcome, output: &Path) {
        let Outcome { model, fragment_count, bond_count, .. } = outcome;
        match &outcome.error {
            Some(error) if error.starts_with(model) => console::note(format!("error: {error}")),
            Some(error) => console::note(format!("error: {model}: {error}")),
            None if self.json => {}
            None => console::summarise(format!(
                "{model}: {} and {} in {}",
                counted(fragment_count.unwrap_or(0), "fragment"),
                counted(bond_count.unwrap_or(0), "bond"),
                output.display()
            )),
        }
    }

    fn finish_pack(
        &self,
        outcomes: &[Outcome],
        sheet: Option<Sheet>,
        mut files: Files,
    ) -> Result<()> {
        let failed = outcomes.iter().filter(|outcome| outcome.error.is_some());
        let failed: Vec<_> = failed.map(|outcome| outcome.model.as_str()).collect();
        let all = counted(outcomes.len(), "model");
        let mut summary = format!("Wrote {} of {all}", outcomes.len() - failed.len());
        // A sheet of nothing is not worth an earlier one.
        let sheet = sheet.filter(|_| failed.len() < outcomes.len());
        if let Some((path, sheet)) = self.picture.preview.as_ref().zip(sheet) {
            files.add(path, |out| sheet.picture().write_png(out))?;
            summary += &format!(", and {}", path.display());
        }
        match self.json {
            true => console::finish_with_json(files, as_json(outcomes)?)?,
            false => console::finish(files, summary)?,
        }
        ensure!(failed.is_empty(), "{} of {all} failed: {}", failed.len(), failed.join(", "));
        Ok(())
    }
}

fn failure(model: &Path, error: &anyhow::Error) -> Outcome {
    let error = Some(exit::message(error));
    Outcome { model: model.display().to_string(), error, ..Outcome::default() }
}
