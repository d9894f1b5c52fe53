//! Repair: each kind of fault, with the solid that should come of it.

mod diagnosis;
mod limits;
mod looks;
mod properties;
mod samples;
mod sheets;
mod solids;

use brisance::Solid;
use brisance::math::MassProperties;
use brisance_host::model::Surface;
use brisance_host::repair::{Error, Repair, Repaired, require_clean};
use brisance_tests::bodies::prepare;
use brisance_tests::polygons::{Polygon, surface};

fn volume(surface: &Surface) -> f64 {
    MassProperties::of_triangles(surface.corners()).volume()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

/// A repaired surface, and the solid that it was prepared into.
struct Outcome {
    repaired: Repaired,
    solid: Solid<'static>,
}

impl Outcome {
    #[track_caller]
    fn of(repair: Repair, surface: Surface) -> Self {
        let repaired = repair.run(surface).unwrap();
        assert!(repaired.account.is_united());
        let solid = prepare(&repaired.surface.mesh());
        Self { repaired, solid }
    }

    fn holds(&self, point: [f32; 3]) -> bool {
        self.solid.contains(point)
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
