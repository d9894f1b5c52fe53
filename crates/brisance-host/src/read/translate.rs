//! glTF materials as the readers build them.

use serde_json::{Map, Value};

use crate::model::{MtlStatement, Palette, to_mtl};

pub(super) fn object(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(members) => members,
        _ => Map::new(),
    }
}

/// The material's texture indices must refer to `palette`.
pub(super) fn to_mtl(material: &Value, palette: &Palette) -> Vec<MtlStatement> {
    to_mtl::translate(&object(material.clone()), palette).statements
}
