//! What repair did, for people and for reports.

use std::fmt;

use serde::Serialize;

use super::Diagnosis;
use super::marks::Marks;
use crate::model::Surface;

/// What repair did. It displays as a line, with one more for each doubt or loss, and serialises as
/// the counts behind them.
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
    /// Parts that gave up the space which they shared with a smaller one.
    pub(super) parts_trimmed: usize,
    /// How many separate solids there are in the end.
    pub(super) parts: usize,
    /// Whether rays found space that the result wraps twice, or inside out.
    pub(super) union_failed: bool,
    pub(super) vessels_kept: usize,
    pub(super) lost: Option<Loss>,
    /// A part that was filled, though it may have been meant to be hollow.
    pub(super) in_doubt: Option<Place>,
    #[serde(skip)]
    pub(super) has_near_parts: bool,
    #[serde(skip)]
    pub(super) marks: Marks,
}

/// Surface that could be seen before and cannot be now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Loss {
    /// Of all that could be seen.
    pub share: f64,
    /// Where most of it is.
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Place {
    /// The name of the node there.
    pub part: Option<String>,
    /// In the model's coordinates.
    pub at: [f64; 3],
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.part {
            Some(name) => write!(out, "{name:?} at {}", place_text(self.at)),
            None => write!(out, "the part at {}", place_text(self.at)),
        }
    }
}

/// With the digits of `f32`, unless the point needs more.
pub(super) fn place_text(point: [f64; 3]) -> String {
    let is_narrow = point.iter().all(|&value| f64::from(value as f32) == value);
    if is_narrow { format!("{:?}", point.map(|value| value as f32)) } else { format!("{point:?}") }
}

impl Account {
    pub(super) fn of(diagnosis: &Diagnosis, thickness: Option<f64>) -> Self {
        let reshaped = !diagnosis.is_clean() || thickness.is_some();
        let has_near_parts = !reshaped && diagnosis.has_near_parts;
        Self { reshaped, thickness, parts: diagnosis.parts, has_near_parts, ..Self::default() }
    }

    /// Takes in the account of a part that has this share of the surface, but not its colours.
    pub(super) fn add(&mut self, part: Self, share: f64) {
        self.reshaped |= part.reshaped;
        self.strays_dropped += part.strays_dropped;
        self.cracks_closed += part.cracks_closed;
        self.triangles_dropped += part.triangles_dropped;
        self.triangles_turned += part.triangles_turned;
        self.holes_filled += part.holes_filled;
        self.sheets_thickened += part.sheets_thickened;
        self.shells_united += part.shells_united;
        self.specks_dropped += part.specks_dropped;
        self.parts += part.parts;
        self.union_failed |= part.union_failed;
        self.vessels_kept += part.vessels_kept;
        self.in_doubt = self.in_doubt.take().or(part.in_doubt);
        self.marks.missing.extend(part.marks.missing);
        let loss = part.lost.map(|loss| Loss { share: loss.share * share, ..loss });
        if let Some(loss) = loss.filter(|loss| loss.share > self.lost_share().max(0.02)) {
            self.lost = Some(loss);
        }
    }

    /// Whether there is anything to tell: the surface was reshaped, or it is clean but has parts so
    /// near each other that they are bonded across the gap.
    pub fn changed(&self) -> bool {
        self.reshaped || self.has_near_parts
    }

    /// Whether the rays with which repair checks its work found no space that the result wraps
    /// twice.
    pub fn is_united(&self) -> bool {
        !self.union_failed
    }

    /// The share of the surface that could be seen before and cannot be now, as those rays find it.
    /// It is zero unless it is over 2%.
    pub fn lost_share(&self) -> f64 {
        self.lost.as_ref().map_or(0.0, |loss| loss.share)
    }

    /// Whether a part was filled that may need a [`thickness`](super::Repair::thickness) instead.
    /// The last line of the display then names it.
    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt.is_some()
    }

    /// The repaired surface in colours that show what was done: blue covers, yellow backs of faces
    /// and edges of sheets, and red where something that could be seen is lost.
    pub fn coloured(&self, repaired: &Surface) -> Surface {
        self.marks.on(repaired)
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
            ("hollowed", self.vessels_kept, "vessel"),
            ("thickened", sheets, "sheet"),
            ("united", self.shells_united, "shell"),
            ("dropped", self.specks_dropped, "speck"),
            ("trimmed", self.parts_trimmed, "overlapping part"),
        ];
        let wall = self.thickness.map(|thickness| format!("made a wall {thickness} thick"));
        let steps = steps.into_iter().filter(|&(_, count, _)| count > 0);
        let steps = steps.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun)));
        let steps: Vec<String> = wall.into_iter().chain(steps).collect();
        let colon = if steps.is_empty() { "" } else { ": " };
        write!(out, "Repaired into {}{colon}{}.", counted(self.parts, "solid"), steps.join(", "))?;
        let overlap = "The result overlaps itself, so pieces may; unite its parts in a modeller";
        let loss = self.lost.as_ref().map(|Loss { share, place }| {
            let percent = 100.0 * share;
            format!(
                "{percent:.0}% of the surface that could be seen is lost, most of it on {place}"
            )
        });
        let doubt = self.in_doubt.as_ref().map(|place| {
            format!("Filled {place}, which may be meant to stay hollow, like a cup or a pipe")
        });
        let warnings = [self.union_failed.then(|| overlap.to_owned()), loss, doubt];
        warnings.iter().flatten().try_for_each(|warning| write!(out, "\n{warning}."))
    }
}
