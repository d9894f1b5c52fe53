//! How a glTF texture slot lies on a surface.

use serde_json::Value;

pub(crate) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(crate) const REPEAT: u64 = 10497;
pub(crate) const CLAMP_TO_EDGE: u64 = 33071;
pub(crate) const MIRRORED_REPEAT: u64 = 33648;

/// A UV set, and the transform that takes it to the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub uv_set: usize,
    pub scale: [f64; 2],
    pub offset: [f64; 2],
    /// The sine and cosine of the rotation.
    turn: (f64, f64),
}

impl Mapping {
    pub(crate) const PLAIN: Self =
        Self { uv_set: 0, scale: [1.0; 2], offset: [0.0; 2], turn: (0.0, 1.0) };

    pub(crate) fn of(slot: &Value) -> Self {
        let given = &slot["extensions"][TEXTURE_TRANSFORM];
        let pair = |key: &str, usual| [0, 1].map(|k| given[key][k].as_f64().unwrap_or(usual));
        Self {
            uv_set: given["texCoord"].as_u64().or(slot["texCoord"].as_u64()).unwrap_or(0) as usize,
            scale: pair("scale", 1.0),
            offset: pair("offset", 0.0),
            turn: libm::sincos(given["rotation"].as_f64().unwrap_or(0.0)),
        }
    }

    pub(crate) fn is_turned(self) -> bool {
        self.turn != Self::PLAIN.turn
    }

    /// The same UV set, as it is.
    pub(crate) fn untransformed(self) -> Self {
        Self { uv_set: self.uv_set, ..Self::PLAIN }
    }

    pub(crate) fn apply(self, uv: [f32; 2]) -> [f32; 2] {
        let [u, v] = [0, 1].map(|k| f64::from(uv[k]) * self.scale[k]);
        let (sin, cos) = self.turn;
        [(self.offset[0] + cos * u + sin * v) as f32, (self.offset[1] - sin * u + cos * v) as f32]
    }
}

/// The offset that has the same effect when `v` runs the other way, as between MTL and glTF.
pub(crate) fn flip(offset: [f64; 2], scale: [f64; 2]) -> [f64; 2] {
    [offset[0], 1.0 - scale[1] - offset[1]]
}
