//! Names from a model, made safe and distinct for a file.

use std::collections::HashSet;

use crate::job::has_godot_hint;

/// Hands out each name once. Case does not tell names apart, as on many disks and in some engines.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// `name`, or `fallback` if it is empty, with a number after it if it is taken.
    pub(super) fn take(&mut self, name: &str, fallback: &str) -> String {
        let stem = if name.is_empty() { fallback } else { name };
        let mut name = stem.to_owned();
        // Counting on from the number of names keeps a thousand equal ones from taking a million tries.
        let mut numbers = std::iter::once(1).chain(self.0.len()..);
        while !self.0.insert(name.to_lowercase()) {
            name = format!("{stem}_{}", numbers.next().unwrap_or_default());
        }
        name
    }
}

/// One word of an OBJ or MTL line that is also a file's name on any system: nothing in it can start
/// a line, a comment, an option or a folder.
pub(super) fn word(name: &str) -> String {
    const MOST_BYTES: usize = 100;
    let is_unsafe = |c: char| c.is_whitespace() || c.is_control() || r#"#\/:*?"<>|"#.contains(c);
    let mut word = name.replace(is_unsafe, "_");
    word.truncate(word.floor_char_boundary(MOST_BYTES));
    if word.starts_with(['-', '.']) {
        word.insert(0, '_');
    }
    word
}

/// The same for a material, where a `_` in place of a space must not make a hint for Godot. One
/// that the artist gave is kept, so that the pieces look as the model does.
pub(super) fn material_word(name: &str) -> String {
    let is_hint = |name| has_godot_hint(name, &["alpha", "vcol"]);
    let word = word(name);
    if is_hint(&word) && !is_hint(name) { format!("{word}_material") } else { word }
}

/// Text that can neither end its line nor, by a last backslash, swallow the next.
pub(super) fn one_line(text: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text.replace(is_break, " ").trim_end_matches(['\\', ' ']).to_owned()
}
