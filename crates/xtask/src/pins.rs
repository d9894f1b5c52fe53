//! `targets/pins.json`: the results that every target must give, and what they cost the boards.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::shell::{read_text, root};

const FILE: &str = "targets/pins.json";
const CURE: &str = "If that is intended, run `cargo xtask pin`";

/// By case.
pub type Results = BTreeMap<String, Outcome>;
/// By case.
pub type Instructions = BTreeMap<String, u64>;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Outcome {
    pub digest: String,
    pub bytes: u64,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Pins {
    pub results: Results,
    /// By board.
    pub instructions: BTreeMap<String, Instructions>,
}

impl Pins {
    pub fn read() -> Result<Self> {
        serde_json::from_str(&read_text(&root(FILE))?)
            .with_context(|| format!("cannot read {FILE}"))
    }

    pub fn write(&self) -> Result<()> {
        Ok(fs::write(root(FILE), serde_json::to_string_pretty(self)? + "\n")?)
    }

    /// Fails unless these are the pinned results, all of them and no others.
    pub fn check_results(&self, found: &Results) -> Result<()> {
        let cases = self.results.keys().chain(found.keys());
        let changed = cases.filter(|&case| self.results.get(case) != found.get(case));
        let changed: std::collections::BTreeSet<_> = changed.collect();
        ensure!(changed.is_empty(), "results differ from {FILE} in {changed:?}\n{CURE}");
        Ok(())
    }

    /// Fails if a board runs other cases than it did, or one of them has grown by over 5%.
    pub fn check_instructions(&self, board: &str, found: &Instructions) -> Result<()> {
        let pinned = self.instructions.get(board).filter(|pinned| pinned.keys().eq(found.keys()));
        let pinned =
            pinned.with_context(|| format!("{FILE} has other cases for {board}\n{CURE}"))?;
        for ((case, before), now) in pinned.iter().zip(found.values()) {
            ensure!(
                now * 100 <= before * 105,
                "{case} on {board} grew by over 5%, from {before} instructions to {now}\n{CURE}"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guard_allows_five_per_cent_and_no_more() {
        let counts = |case: &str, count| Instructions::from([(case.to_owned(), count)]);
        let instructions = [("m4".to_owned(), counts("box", 1000))].into();
        let pins = Pins { instructions, ..Pins::default() };
        assert!(pins.check_instructions("m4", &counts("box", 500)).is_ok());
        assert!(pins.check_instructions("m4", &counts("box", 1050)).is_ok());
        assert!(pins.check_instructions("m4", &counts("box", 1051)).is_err());
        assert!(pins.check_instructions("m4", &counts("ring", 1)).is_err());
        assert!(pins.check_instructions("m0", &counts("box", 1)).is_err());
    }

    #[test]
    fn any_other_result_is_refused() {
        let one = |case: &str, digest: &str, bytes| {
            Results::from([(case.to_owned(), Outcome { digest: digest.to_owned(), bytes })])
        };
        let pins = Pins { results: one("box", "ab", 7), ..Pins::default() };
        assert!(pins.check_results(&one("box", "ab", 7)).is_ok());
        for other in [one("box", "ac", 7), one("box", "ab", 8), one("ring", "ab", 7), [].into()] {
            assert!(pins.check_results(&other).is_err());
        }
    }
}
