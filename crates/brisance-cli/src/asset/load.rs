//! `brisance hit --load`.

use anyhow::Result;
use brisance::body::Body;
use brisance::body::load::{Load, Settled, Solver};
use serde_json::{Value, json};

use crate::console::{self, counted};
use crate::facts::shortest;

/// How a body stands once it has settled under its weight.
pub struct Standing {
    settled: Settled,
    strength: Option<f32>,
    /// For each fragment index, the greatest normal stress in its bonds. What has fallen has none.
    stresses: Vec<Option<f32>>,
}

impl Standing {
    /// Breaks what cannot bear its weight, and splits it off.
    pub fn settle(body: &mut Body<'_>) -> Result<Self> {
        let mut workspace = vec![0; Solver::workspace_bytes(body)];
        let mut solver = Solver::new(body, &Load::new(), &mut workspace)?;
        let settled = solver.settle(body)?;
        while body.split().is_some() {}

        let stands = |fragment| body.group(fragment).is_some_and(|group| group.is_anchored());
        let unloaded = |fragment| (stands(fragment) && settled.has_converged()).then_some(0.0);
        let mut stresses: Vec<_> = (0..body.view().fragment_count()).map(unloaded).collect();
        for (bond, stress) in solver.stresses(body) {
            for fragment in bond.fragments().into_iter().filter(|&end| stands(end)) {
                let most = &mut stresses[fragment as usize];
                *most = Some(stress.normal().max(most.unwrap_or_default()));
            }
        }
        if !settled.has_converged() {
            console::note(
                "warning: a load solve did not converge, and broke nothing; bake with fewer cells \
                 or a larger --min-size",
            );
        } else if !body.asset().fragments().any(|fragment| fragment.is_anchored()) {
            console::note(
                "warning: nothing is anchored, so nothing bears any weight; bake with \
                 --anchor-below or --anchor-box",
            );
        }
        Ok(Self { settled, strength: solver.strength(), stresses })
    }

    /// One for each of the body's fragments, in their order.
    pub fn stresses(&self, body: &Body<'_>) -> Vec<Option<f32>> {
        body.view().fragments().map(|fragment| self.stresses[fragment.index() as usize]).collect()
    }

    pub fn add_keys(&self, object: &mut Value) {
        object["peak_stress"] = json!(shortest(self.settled.peak_stress()));
        object["strength"] = json!(self.strength.map(shortest));
        object["overloaded_bonds"] = json!(self.settled.broken());
        object["converged"] = json!(self.settled.has_converged());
    }

    pub fn text(&self) -> String {
        format!(
            "Its weight broke {}. What stands has a peak stress of {:.3e} Pa, and uses {:.0}% of \
             its strength.",
            counted(self.settled.broken() as usize, "bond"),
            self.settled.peak_stress(),
            100.0 * self.settled.peak_ratio()
        )
    }
}
