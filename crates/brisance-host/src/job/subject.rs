//! A model made ready for cutting.

use std::sync::Arc;

use brisance::Solid;

use super::{Error, Stage};
use crate::model::Model;
use crate::repair::{Account, Diagnosis, Repair};

/// A model that is a clean solid, and that solid prepared. It can be cut any number of times.
#[derive(Clone, Debug)]
pub struct Subject {
    model: Model,
    account: Option<Account>,
    solid: Arc<Vec<u8>>,
}

impl Subject {
    /// Repairs the model if it needs it, and prepares it.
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
        mut model: Model,
        repair: Option<&Repair>,
        on_stage: &dyn Fn(Stage),
    ) -> Result<Self, Error> {
        on_stage(Stage::Repair);
        let mut account = None;
        if let Some(repair) = repair {
            let repaired = repair.run_in(std::mem::take(&mut model.surface), &model)?;
            model.surface = repaired.surface;
            account = Some(repaired.account).filter(Account::changed);
        } else {
            Diagnosis::of_model(&model)?.require_clean()?;
        }
        model.node_runs = Vec::new();

        on_stage(Stage::Prepare);
        let solid = prepare(&model)?;
        Ok(Self { model, account, solid })
    }

    /// The same with no [`Model::origin`], so that its solid is in the model's coordinates.
    ///
    /// # Errors
    /// [`Error::TooFar`] if `f32` cannot hold its shape there.
    pub fn placed(mut self) -> Result<Self, Error> {
        if self.model.has_origin() {
            self.model.place()?;
            self.solid = prepare(&self.model)?;
        }
        Ok(self)
    }

    /// The model, with its surface as repaired.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What repair did, if anything.
    pub fn repair(&self) -> Option<&Account> {
        self.account.as_ref()
    }

    /// The solid. Each call reads all of its bytes, so keep the result.
    pub fn solid(&self) -> Solid<'_> {
        Solid::open(&self.solid).expect("a solid that was just prepared opens")
    }

    pub(super) fn solid_bytes(&self) -> Arc<Vec<u8>> {
        Arc::clone(&self.solid)
    }
}

fn prepare(model: &Model) -> Result<Arc<Vec<u8>>, Error> {
    let mesh = model.surface.mesh();
    let mut buffer = vec![0; mesh.prepare_bytes()];
    Ok(Solid::prepare(&mesh, &mut buffer)?.as_bytes().to_vec().into())
}

impl AsRef<Model> for Subject {
    fn as_ref(&self) -> &Model {
        &self.model
    }
}
