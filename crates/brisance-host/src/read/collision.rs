//! The names by which engines know a mesh to be a collision shape, which is never drawn.

/// Unreal's.
const PREFIXES: [&str; 5] = ["UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"];
/// Godot's, each after `-`, `_` or `$`.
const SUFFIXES: [&str; 2] = ["colonly", "convcolonly"];

pub(super) fn is_collision(name: &str) -> bool {
    // Blender numbers copies, as in `Crate-colonly.001`.
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let has_suffix =
        |(_, last): (&str, &str)| SUFFIXES.iter().any(|s| s.eq_ignore_ascii_case(last));
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || stem.rsplit_once(['-', '_', '$']).is_some_and(has_suffix)
}
