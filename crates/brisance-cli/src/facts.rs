//! The keys that `inspect --json` gives for every kind of file, so that each has one shape.

use serde_json::{Value, json};

/// The number that an `f32` prints as, so that JSON shows 0.1 and not 0.10000000149.
pub fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// A point that is measured from `origin`, to be shown.
pub fn placed(point: [f32; 3], origin: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|axis| shortest(point[axis]) + origin[axis])
}

pub fn bounds([min, max]: [[f32; 3]; 2], origin: [f64; 3]) -> Value {
    json!({ "min": placed(min, origin), "max": placed(max, origin) })
}

/// What vertices have beside their positions. `present` is for normals, tangents and colours.
pub fn attribute_names(present: [bool; 3], uv_sets: usize) -> Vec<String> {
    let names = ["normals", "tangents", "colours"].into_iter().zip(present);
    let names = names.filter(|&(_, is_present)| is_present).map(|(name, _)| name.to_owned());
    names.chain((0..uv_sets).map(|set| format!("uv{set}"))).collect()
}
