//! Vertex colours as OBJ, PLY and OFF hold them.

use crate::model::srgb::decode_srgb;

/// Linear RGBA from sRGB values and alpha that run from 0 to `full`.
pub(super) fn linear([red, green, blue, alpha]: [f32; 4], full: f32) -> [f32; 4] {
    let channel = |value: f32| decode_srgb(value / full);
    [channel(red), channel(green), channel(blue), alpha / full]
}

/// What full brightness is written as, where a format allows both 1 and 255.
fn full_scale(colours: impl IntoIterator<Item = [f32; 4]>) -> f32 {
    let bytes = colours.into_iter().any(|colour| colour[..3].iter().any(|&value| value >= 2.0));
    if bytes { 255.0 } else { 1.0 }
}

/// Converts colours whose scale is not declared. An alpha that is NaN was not given.
pub(super) fn make_linear(colours: &mut [[f32; 4]]) {
    let full = full_scale(colours.iter().copied());
    for colour in colours {
        // Some exporters write bytes for the colour but 1 for opaque.
        let alpha = if colour[3] <= 1.0 && colour[3] > 0.0 { colour[3] * full } else { colour[3] };
        *colour = linear([colour[0], colour[1], colour[2], alpha], full);
    }
}

/// As [`make_linear`], where the colours at these indices may run to 1 among others that run to 255.
pub(super) fn make_linear_with_fractions(colours: &mut [[f32; 4]], fractions: &[u32]) {
    let full = full_scale(colours.iter().copied());
    for &index in fractions {
        let colour = &mut colours[index as usize];
        if full_scale([*colour]) < full {
            colour[..3].iter_mut().for_each(|value| *value *= full);
        }
    }
    make_linear(colours);
}

pub(super) fn is_grey([red, green, blue]: [f32; 3]) -> bool {
    red == green && green == blue
}

/// Stands for a colour that was not given. It becomes opaque white when the surface is tidied.
pub(super) const UNSET: [f32; 4] = [f32::NAN; 4];
