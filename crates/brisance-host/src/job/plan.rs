//! The sites of a job, and how each part is cut with them.

use std::ops::Range;

use brisance::Rough;

/// What [`Cracks`](super::Cracks) come to on one subject, for [`Job::follow`](super::Job::follow).
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) sites: Vec<[f32; 3]>,
    /// One for the whole subject, or one for each of its parts.
    pub(super) portions: Vec<Portion>,
    pub(super) notes: Vec<String>,
}

/// One fracture.
#[derive(Clone, Debug, Default)]
pub(super) struct Portion {
    pub sites: Range<usize>,
    /// Whether its sites are the halves of bricks.
    pub is_paired: bool,
    pub rough: Rough,
}

impl Plan {
    /// The sites of all the parts.
    pub fn sites(&self) -> &[[f32; 3]] {
        &self.sites
    }

    /// Whether any part has rough or splintered cuts.
    pub fn is_rough(&self) -> bool {
        self.portions.iter().any(|portion| !portion.rough.is_flat())
    }

    /// Where a pattern gave fewer sites than were asked for, or fell back to another, a sentence
    /// each, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
