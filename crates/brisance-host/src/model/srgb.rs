//! The sRGB curve, without std's `powf`, whose last bits differ between platforms.

/// The linear value of an sRGB one, both from 0 to 1: what this crate's colour arguments take.
pub fn decode_srgb(value: f32) -> f32 {
    let value = f64::from(value).clamp(0.0, 1.0);
    if value <= 0.04045 {
        return (value / 12.92) as f32;
    }
    let base = (value + 0.055) / 1.055;
    let square = base * base;
    // base^2.4 is the square times its own fifth root, found by Newton's method from base^0.375.
    let guess = (square * base).sqrt().sqrt().sqrt();
    let refine = |root: f64, _| (4.0 * root + square / (root * root * root * root)) / 5.0;
    (square * (0..3).fold(guess, refine)) as f32
}

/// The sRGB value of a linear one, both from 0 to 1.
pub(crate) fn encode_srgb(linear: f32) -> f32 {
    match linear.clamp(0.0, 1.0) {
        dark @ ..=0.003_130_8 => 12.92 * dark,
        linear => 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_srgb() {
        for value in (11..=255u8).map(|byte| f32::from(byte) / 255.0) {
            let exact = ((f64::from(value) + 0.055) / 1.055).powf(2.4);
            assert!((f64::from(decode_srgb(value)) - exact).abs() < 1e-8 + 6e-8 * exact);
            assert!((encode_srgb(decode_srgb(value)) - value).abs() < 1e-6);
        }
    }
}
