//! Sites as a JSON array.

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::{malformed, table, too_many};
use crate::read::error::one_line;
use crate::read::{Error, MAX_SITES};

#[derive(Deserialize)]
#[serde(expecting = "a site: [x, y, z], or an object with those keys")]
struct Site {
    #[serde(alias = "X", deserialize_with = "coordinate")]
    x: f64,
    #[serde(alias = "Y", deserialize_with = "coordinate")]
    y: f64,
    #[serde(alias = "Z", deserialize_with = "coordinate")]
    z: f64,
}

/// Whether the text begins as an array of sites does.
pub(super) fn is_array(text: &str) -> bool {
    let inside = text.trim_ascii_start().strip_prefix('[');
    inside.is_some_and(|inside| inside.trim_ascii_start().starts_with(['[', '{']))
}

pub(super) fn parse(text: &str) -> Result<Vec<[f64; 3]>, Error> {
    if text.matches(['[', '{']).count() > MAX_SITES + 1 {
        return Err(too_many());
    }
    let error = match serde_json::from_str::<Vec<Site>>(text) {
        Ok(sites) => return Ok(sites.into_iter().map(|Site { x, y, z }| [x, y, z]).collect()),
        Err(error) => error,
    };
    // Python and NumPy print lists that are nearly JSON.
    match error.is_syntax().then(|| table::parse(text)) {
        Some(Ok(sites)) => Ok(sites),
        Some(Err(in_row)) if !text.contains('"') => Err(in_row),
        _ => {
            let message =
                format!("the JSON is not a list of sites: {}; correct it", one_line(&error));
            Err(malformed(message).at_line(error.line()))
        }
    }
}

/// A number, or one in quotes, as converters from CSV write it.
fn coordinate<'de, D: Deserializer<'de>>(json: D) -> Result<f64, D::Error> {
    json.deserialize_any(Coordinate)
}

struct Coordinate;

impl<'de> Visitor<'de> for Coordinate {
    type Value = f64;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a number")
    }

    fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    /// This is how a number comes if another crate turns on `arbitrary_precision`.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<f64, A::Error> {
        let number = serde_json::Number::deserialize(MapAccessDeserializer::new(map))?;
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<f64, E> {
        let value = word.parse().ok().filter(|value: &f64| value.is_finite());
        value.ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
    }
}
