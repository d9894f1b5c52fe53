//! A model made ready for cutting.

use std::sync::Arc;

use brisance::Solid;

use super::draft::{Class, Draft, Parts, classify, line, make_parts};
use super::part::CutMaterial;
use super::prepared::Prepared;
use super::{Error, Part, Stage};
use crate::makeup::{Makeup, linings};
use crate::model::Model;
use crate::repair::{self, Account, Repair, panes};

/// A model that is one or more closed parts, prepared. It can be cut any number of times.
#[derive(Clone, Debug)]
pub struct Subject {
    model: Model,
    account: Option<Account>,
    pub(super) prepared: Prepared,
    pub(super) parts: Vec<Arc<Part>>,
    pub(super) makeup: Makeup,
    /// For each triangle, the material for cuts of its colour. It is empty unless a part wants it.
    pub(super) swatches: Vec<u32>,
}

impl Subject {
    /// Repairs the model if it needs it, and prepares it, with the default [`Makeup`].
    ///
    /// # Errors
    /// If repair fails or, with `None`, if the model is not a clean solid already.
    pub fn new(model: Model, repair: Option<&Repair>) -> Result<Self, Error> {
        Self::with_stages(model, repair, &|_| ())
    }

    /// As [`Subject::new`], and tells `on_stage` as [`Stage::Repair`] and [`Stage::Prepare`] begin.
    ///
    /// # Errors
    /// Those of [`Subject::new`].
    pub fn with_stages(
        model: Model,
        repair: Option<&Repair>,
        on_stage: &dyn Fn(Stage),
    ) -> Result<Self, Error> {
        Self::made_of(model, repair, &Makeup::new(), on_stage)
    }

    /// As [`Subject::with_stages`], in the parts and kinds that `makeup` asks for. Each part is
    /// repaired alone, and space that two share goes to the smaller.
    ///
    /// # Errors
    /// Those of [`Subject::new`], for any part, and [`Error::UnknownName`].
    pub fn made_of(
        mut model: Model,
        repair: Option<&Repair>,
        makeup: &Makeup,
        on_stage: &dyn Fn(Stage),
    ) -> Result<Self, Error> {
        on_stage(Stage::Repair);
        repair::check_lists(&model.surface)?;
        let transparent = linings::of_transparent(&model);
        if repair.is_some() && transparent.iter().any(Option::is_some) {
            let is_glass = |id: u32| transparent.get(id as usize).is_some_and(Option::is_some);
            panes::add_rims(&mut model, is_glass)?;
        }
        let (classes, labels) = classify(&model, makeup, &transparent, repair.is_some())?;
        let Parts { drafts, account, prepared } =
            make_parts(&mut model, makeup, (&classes, &labels), repair)?;
        drop(labels);
        model.node_runs = Vec::new();
        model.branches = Vec::new();

        on_stage(Stage::Prepare);
        let ids = model.surface.material_ids.len();
        let (cut_materials, swatches) = line(&mut model, makeup.cuts, &drafts, &transparent);
        // A model that had no materials may have one now.
        let prepared = prepared.filter(|_| model.surface.material_ids.len() == ids);
        let prepared = prepared.map_or_else(|| Prepared::of(&model.surface), Ok)?;
        let is_whole = drafts.len() == 1;
        let part = |(index, (draft, cut_material)): (usize, (Draft, CutMaterial))| {
            let Draft { class: Class { kind, .. }, name, triangles } = draft;
            Arc::new(Part {
                index,
                name,
                kind,
                density: makeup.density_of(kind),
                strength: makeup.strength_of(kind),
                is_apart: makeup.is_apart(kind),
                is_whole,
                cut_material,
                triangles,
                prepared: prepared.clone(),
            })
        };
        let parts = drafts.into_iter().zip(cut_materials).enumerate().map(part).collect();
        let account = account.filter(Account::changed);
        let makeup = makeup.clone();
        Self { model, account, prepared, parts, makeup, swatches }.with_parts_prepared()
    }

    fn with_parts_prepared(mut self) -> Result<Self, Error> {
        let surface = &self.model.surface;
        for part in self.parts.iter_mut().map(Arc::make_mut) {
            part.prepared = match part.is_whole {
                true => self.prepared.clone(),
                false => Prepared::of(&surface.pick(part.triangles.clone()))?,
            };
        }
        Ok(self)
    }

    /// The same with no [`Model::origin`], so that its solid is in the model's coordinates.
    ///
    /// # Errors
    /// [`Error::TooFar`] if `f32` cannot hold its shape there.
    pub fn placed(mut self) -> Result<Self, Error> {
        if !self.model.has_origin() {
            return Ok(self);
        }
        self.model.place()?;
        self.prepared = Prepared::of(&self.model.surface)?;
        self.with_parts_prepared()
    }

    /// The model, with its surface as repaired, and any materials for cut faces after its own.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What repair did, if anything.
    pub fn repair(&self) -> Option<&Account> {
        self.account.as_ref()
    }

    /// Its parts, of which there is at least one.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = &Part> + Clone {
        self.parts.iter().map(|part| &**part)
    }

    /// All the parts as one solid.
    pub fn solid(&self) -> Solid<'_> {
        *self.prepared.solid()
    }
}

impl AsRef<Model> for Subject {
    fn as_ref(&self) -> &Model {
        &self.model
    }
}
