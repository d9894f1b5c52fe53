//! Vector arithmetic that neither cancels nor overflows.

use crate::{Scalar, Vec3};

/// The greatest power of two that is at most the largest component. Dividing by it is exact.
/// It is one for a vector that is zero or not finite.
pub(super) fn scale_of<T: Scalar>(vector: Vec3<T>) -> T {
    const EXPONENT: u64 = 0x7ff << 52;
    let largest = vector.max_abs();
    if largest == T::ZERO || !largest.is_finite() {
        return T::ONE;
    }
    let bits = Into::<f64>::into(largest).to_bits() & EXPONENT;
    T::from_f64(f64::from_bits(bits.max(f64::MIN_POSITIVE.to_bits())))
}

/// The length, even where its square is out of range.
pub(super) fn length<T: Scalar>(vector: Vec3<T>) -> T {
    let squared = vector.length_squared();
    if squared > T::from(1e-24) && squared.is_finite() {
        return squared.sqrt();
    }
    let scale = scale_of(vector);
    (vector / scale).length() * scale
}

/// `a × b` with the rounding errors of the products added back. Both have a length near one.
pub(super) fn cross<T: Scalar>(a: Vec3<T>, b: Vec3<T>) -> Vec3<T> {
    let minor = |p, q, r, s| {
        let ((left, left_error), (right, right_error)) = (product(p, q), product(r, s));
        (left - right) + (left_error - right_error)
    };
    Vec3::new(minor(a.y, b.z, a.z, b.y), minor(a.z, b.x, a.x, b.z), minor(a.x, b.y, a.y, b.x))
}

/// Dekker's product: `a · b` rounded, and the exact error. A fused multiply-add would be shorter,
/// but most of our targets lack one.
fn product<T: Scalar>(a: T, b: T) -> (T, T) {
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let rounded = a * b;
    (rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low)
}

/// Veltkamp's split into two numbers of half the digits.
fn halves<T: Scalar>(value: T) -> (T, T) {
    let half_digits = if size_of::<T>() == 4 { 12 } else { 27 };
    let spread = value * (T::from((1u32 << half_digits) as f32) + T::ONE);
    let high = spread - (spread - value);
    (high, value - high)
}
