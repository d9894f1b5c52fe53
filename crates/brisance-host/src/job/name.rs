//! Names for pieces, which every format takes as one word and no importer takes for an order.

/// What Godot's scene importer looks for at the end of a node's name.
const NODE_HINTS: [&str; 11] = [
    "noimp",
    "col",
    "convcol",
    "colonly",
    "convcolonly",
    "rigid",
    "navmesh",
    "occ",
    "occonly",
    "vehicle",
    "wheel",
];
/// The same for a mesh, whose name it first puts after the file's and a `_`.
const MESH_HINTS: [&str; 3] = ["col", "convcol", "occ"];
/// What Unreal looks for before the first `_`, beside `LOD` and a number.
const PREFIXES: [&str; 6] = ["ucx", "ubx", "usp", "ucp", "mcdcx", "socket"];

const MOST_BYTES: usize = 44;
const FILLER: &str = "piece";

/// Gives each of `count` pieces of a model its name, by its index.
pub(super) fn namer(model: &str, count: usize) -> impl Fn(usize) -> String + Sync {
    let stem = stem(model);
    let digits = count.saturating_sub(1).to_string().len().max(3);
    move |index| format!("{stem}_{index:0digits$}")
}

fn stem(model: &str) -> String {
    let words: Vec<_> =
        model.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let mut stem = words.join("_");
    stem.truncate(stem.floor_char_boundary(MOST_BYTES));
    if stem.is_empty() {
        return FILLER.into();
    }
    if has_unreal_prefix(&stem) {
        stem = format!("{FILLER}_{stem}");
    }
    if has_godot_hint(&stem, &NODE_HINTS) || has_godot_hint(&format!("_{stem}"), &MESH_HINTS) {
        stem = format!("{stem}_{FILLER}");
    }
    stem
}

fn has_unreal_prefix(stem: &str) -> bool {
    let first = stem.split('_').next().unwrap_or_default().to_lowercase();
    let level = first.strip_prefix("lod");
    PREFIXES.contains(&&*first) || level.is_some_and(|n| n.bytes().all(|c| c.is_ascii_digit()))
}

/// Godot passes over digits, spaces and `_` at the end, in case the name is that of a copy.
pub(crate) fn has_godot_hint(name: &str, hints: &[&str]) -> bool {
    let is_numbering = |c: char| c.is_ascii_digit() || c <= ' ' || c == '_';
    let name = name.trim_end_matches(is_numbering).to_lowercase();
    let ends_with = |hint| name.strip_suffix(hint).is_some_and(|rest| rest.ends_with(['-', '_']));
    hints.iter().any(|&hint| ends_with(hint) || name.contains(&format!("${hint}")))
}
