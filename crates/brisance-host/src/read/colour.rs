//! Vertex colours as OBJ, PLY and OFF hold them.

/// Linear RGBA from sRGB values and alpha that run from 0 to `full`.
pub(super) fn linear([red, green, blue, alpha]: [f32; 4], full: f32) -> [f32; 4] {
    let channel = |value: f32| decode(f64::from(value / full).clamp(0.0, 1.0)) as f32;
    [channel(red), channel(green), channel(blue), alpha / full]
}

/// The sRGB curve, without `powf`, whose last bits differ between platforms.
fn decode(value: f64) -> f64 {
    if value <= 0.04045 {
        return value / 12.92;
    }
    let base = (value + 0.055) / 1.055;
    let square = base * base;
    // base^2.4 is the square times its own fifth root, found by Newton's method from base^0.375.
    let guess = (square * base).sqrt().sqrt().sqrt();
    square * (0..3).fold(guess, |root, _| (4.0 * root + square / (root * root * root * root)) / 5.0)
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

/// Stands for a colour that was not given. It becomes opaque white when the surface is tidied.
pub(super) const UNSET: [f32; 4] = [f32::NAN; 4];

#[cfg(test)]
mod tests {
    #[test]
    fn the_curve_is_srgb() {
        for value in (11..=255).map(|byte| f64::from(byte) / 255.0) {
            assert!((super::decode(value) - ((value + 0.055) / 1.055).powf(2.4)).abs() < 1e-8);
        }
    }
}
