//! Repair: each kind of fault, with the solid that should come of it.

mod diagnosis;
mod limits;
mod looks;
mod properties;
mod samples;
mod sheets;
mod solids;

use brisance::Solid;
use brisance_host::model::Surface;
use brisance_host::repair::{Error, Repair, Repaired, require_clean};

use crate::shapes::{Polygon, surface};
use crate::{assert_near, volume};

/// A repaired surface, and the solid that it was prepared into.
struct Outcome {
    repaired: Repaired,
    solid: Vec<u8>,
}

impl Outcome {
    #[track_caller]
    fn of(repair: Repair, surface: Surface) -> Self {
        let repaired = repair.run(surface).unwrap();
        assert!(repaired.account.is_united());
        let mesh = repaired.surface.mesh();
        let solid =
            Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap().as_bytes().to_vec();
        Self { repaired, solid }
    }

    fn holds(&self, point: [f32; 3]) -> bool {
        Solid::open(&self.solid).unwrap().contains(point)
    }

    #[track_caller]
    fn has_volume(self, expected: f64) -> Self {
        assert_near(self.volume(), expected, 1e-3);
        self
    }

    fn volume(&self) -> f64 {
        volume(&self.repaired.surface)
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.repaired.account.to_string().contains(words), "{}", self.repaired.account);
        self
    }
}

#[track_caller]
fn repaired(parts: &[&[Polygon]]) -> Outcome {
    assert!(matches!(require_clean(&surface(parts)), Err(Error::NotClean(_))));
    let outcome = Outcome::of(Repair::new(), surface(parts));
    assert_eq!(outcome.repaired.account.lost_share(), 0.0, "{}", outcome.repaired.account);
    outcome
}
