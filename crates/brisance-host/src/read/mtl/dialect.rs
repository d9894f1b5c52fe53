//! What exporters mean by their statements, where that is not what the format says.
//!
//! A material is rewritten once, as it is read, so that OBJ and glTF output agree, and so that our
//! own files can be taken at their word.

use crate::model::{GENERATOR, MtlStatement};
use crate::read::{colour, text};

/// Exporters' default materials are greys from this up.
const DARKEST_DEFAULT: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Dialect {
    Ours,
    Blender,
    #[default]
    Other,
}

impl Dialect {
    pub(super) fn of(library: &str) -> Self {
        let first = text::lines(library).map(|(_, line)| line.trim_ascii()).find(|l| !l.is_empty());
        match first
            .and_then(|line| line.strip_prefix('#'))
            .map(|rest| text::keyword(rest.trim_ascii()).0)
        {
            Some(GENERATOR) => Self::Ours,
            Some("Blender") => Self::Blender,
            _ => Self::Other,
        }
    }

    /// `is_painted` tells that the material's faces have vertex colours.
    pub(super) fn settle(self, lines: &mut Vec<MtlStatement>, is_painted: bool) {
        if self == Self::Ours {
            return;
        }
        let find = |keyword| MtlStatement::find(lines, keyword);
        let number = |keyword| find(keyword).and_then(MtlStatement::number);
        let mut changes = Vec::new();

        // A map or vertex colours are meant to replace the grey beside them, and not be dimmed by it.
        let diffuse = find("Kd").and_then(MtlStatement::colour);
        let is_grey = diffuse.is_none_or(|parts| colour::is_grey(parts.map(|part| part as f32)));
        let is_default = is_grey && diffuse.is_none_or(|[level, ..]| level >= DARKEST_DEFAULT);
        let is_mapped = find("map_Kd").is_some() && (is_grey || self == Self::Blender);
        if (is_mapped || (is_painted && is_default)) && diffuse != Some([1.0; 3]) {
            changes.push("Kd 1 1 1");
        }
        // `Tr` is `1 - d`, but MeshLab and several scanners write `Tr 1` for opaque.
        if number("Tr") == Some(1.0) && number("d").is_none_or(|dissolve| dissolve == 1.0) {
            changes.push("Tr 0");
        }
        if find("map_d").is_some() && number("d") == Some(0.0) {
            changes.push("d 1");
        }
        for change in changes.into_iter().map(MtlStatement::new) {
            lines.retain(|line| !line.is(change.keyword()));
            lines.insert(0, change);
        }
        if self == Self::Blender {
            add_alias(lines, "map_Ns", "map_Pr");
            add_alias(lines, "refl", "map_Pm");
            add_alias(lines, "map_refl", "map_Pm");
        }
    }
}

/// Unless it is asked for PBR statements, Blender writes those maps under older keywords.
fn add_alias(lines: &mut Vec<MtlStatement>, old: &str, new: &str) {
    if let (Some(line), None) = (MtlStatement::find(lines, old), MtlStatement::find(lines, new)) {
        let text = new.to_owned() + &line.text[old.len()..];
        lines.push(MtlStatement { text, image: line.image });
    }
}
