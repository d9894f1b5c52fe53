//! A solid that owns its bytes, so that it need not be opened again for each use.

use std::sync::Arc;

use brisance::Solid;
use self_cell::{MutBorrow, self_cell};

use crate::model::Surface;
use crate::repair;

self_cell!(
    struct Owned {
        owner: MutBorrow<Vec<u8>>,
        #[covariant]
        dependent: Solid,
    }
);

/// Its clones share the bytes.
#[derive(Clone)]
pub(super) struct Prepared(Arc<Owned>);

impl Prepared {
    pub fn of(surface: &Surface) -> Result<Self, brisance::Error> {
        let mesh = surface.mesh();
        Self::copy_of(&Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()])?)
    }

    /// The same if that shows the surface to be clean, which is far quicker than a diagnosis.
    pub fn if_plainly_clean(surface: &Surface) -> Option<Self> {
        let mesh = surface.mesh();
        let mut buffer = vec![0; mesh.prepare_bytes()];
        let solid = Solid::prepare_simple(&mesh, &mut buffer)?;
        repair::is_far_from_flat(surface, &solid).then(|| Self::copy_of(&solid).ok())?
    }

    fn copy_of(solid: &Solid<'_>) -> Result<Self, brisance::Error> {
        let bytes = MutBorrow::new(vec![0; solid.as_bytes().len()]);
        Ok(Self(Owned::try_new(bytes, |bytes| solid.copy_to(bytes.borrow_mut()))?.into()))
    }

    pub fn solid(&self) -> &Solid<'_> {
        self.0.borrow_dependent()
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.solid().fmt(out)
    }
}
