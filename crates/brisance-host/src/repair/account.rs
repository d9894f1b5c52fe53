//! What repair did, for people and for reports.

use std::fmt;

use serde::Serialize;

use super::Diagnosis;

/// What repair did. It displays as one or two lines, and serialises as the counts behind them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Account {
    pub(super) reshaped: bool,
    pub(super) thickness: Option<f64>,
    pub(super) strays_dropped: usize,
    pub(super) cracks_closed: usize,
    pub(super) triangles_dropped: usize,
    pub(super) triangles_turned: usize,
    pub(super) holes_filled: usize,
    pub(super) sheets_thickened: usize,
    pub(super) shells_united: usize,
    pub(super) specks_dropped: usize,
    /// How many separate solids there are in the end.
    pub(super) parts: usize,
    pub(super) union_failed: bool,
    #[serde(skip)]
    pub(super) has_near_parts: bool,
    /// Whether the main body had an opening that may have been meant.
    #[serde(skip)]
    pub(super) may_be_hollow: bool,
}

impl Account {
    pub(super) fn of(diagnosis: &Diagnosis, thickness: Option<f64>) -> Self {
        let reshaped = !diagnosis.is_clean() || thickness.is_some();
        Self {
            reshaped,
            thickness,
            parts: diagnosis.parts,
            has_near_parts: !reshaped && diagnosis.has_near_parts,
            ..Self::default()
        }
    }

    /// Whether there is anything to tell: the surface was reshaped, or it is clean but has parts so
    /// near each other that they are bonded across the gap.
    pub fn changed(&self) -> bool {
        self.reshaped || self.has_near_parts
    }

    /// False if the model was too large or too tangled for the Boolean library, or that failed or
    /// ran out of time. The shells are then closed, but those that overlap are still separate.
    pub fn is_united(&self) -> bool {
        !self.union_failed
    }
}

/// A count with its noun, whose plural ends in s.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Account {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_near_parts {
            return write!(out, "No repair needed; parts that nearly touch are bonded.");
        }
        if !self.reshaped {
            return write!(out, "No repair needed.");
        }
        let sheets = if self.thickness.is_some() { 0 } else { self.sheets_thickened };
        let steps = [
            ("dropped", self.strays_dropped, "far stray part"),
            ("closed", self.cracks_closed, "crack"),
            ("dropped", self.triangles_dropped, "needless triangle"),
            ("turned", self.triangles_turned, "triangle"),
            ("filled", self.holes_filled, "hole"),
            ("thickened", sheets, "sheet"),
            ("united", self.shells_united, "shell"),
            ("dropped", self.specks_dropped, "speck"),
        ];
        let wall = self.thickness.map(|thickness| format!("made a wall {thickness} thick"));
        let steps = steps.into_iter().filter(|&(_, count, _)| count > 0);
        let steps = steps.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun)));
        let steps: Vec<String> = wall.into_iter().chain(steps).collect();
        let colon = if steps.is_empty() { "" } else { ": " };
        write!(out, "Repaired into {}{colon}{}.", counted(self.parts, "solid"), steps.join(", "))?;
        if self.union_failed {
            write!(
                out,
                "\nThe shells could not be united, so pieces may overlap; simplify the model, or \
                 unite its parts in a modeller."
            )?;
        } else if self.may_be_hollow {
            write!(out, "\nIf it should stay hollow, like a cup or a pipe, pass --thickness T.")?;
        }
        Ok(())
    }
}
