//! `brisance hit --load`.

use anyhow::Result;
use brisance::body::load::{Load, Settled, Solver};
use brisance::body::{Body, Bond};
use serde_json::{Value, json};

use crate::console::{self, counted};
use crate::facts::shortest;

/// How a body stands once it has settled under its weight.
pub struct Standing {
    settled: Settled,
    strength: Option<f32>,
    broken_anchors: usize,
    /// For each fragment in turn, the greatest normal stress in its bonds. What has fallen has none.
    pub stresses: Vec<Option<f32>>,
}

impl Standing {
    /// Breaks what cannot bear its weight, and splits it off.
    pub fn settle(body: &mut Body<'_>) -> Result<Self> {
        let mut workspace = vec![0; Solver::workspace_bytes(body)];
        let mut solver = Solver::new(body, &Load::new(), &mut workspace)?;
        let anchors = whole_anchors(body);
        let settled = solver.settle(body)?;
        let broken_anchors = anchors - whole_anchors(body);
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
        let stresses = body.view().fragments().map(|at| stresses[at.index() as usize]).collect();
        Ok(Self { settled, strength: solver.strength(), broken_anchors, stresses })
    }

    /// How many bonds between fragments its weight broke, and how many anchors.
    pub fn broken(&self) -> [usize; 2] {
        [self.settled.broken() as usize - self.broken_anchors, self.broken_anchors]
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

fn whole_anchors(body: &Body<'_>) -> usize {
    let anchors = body.view().bonds().filter(|bond| bond.fragments()[1] == Bond::GROUND);
    anchors.filter(|anchor| body.health(anchor.index()) > Some(0.0)).count()
}
