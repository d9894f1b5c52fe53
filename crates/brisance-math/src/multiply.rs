//! Products that are wider than their factors.
//!
//! A core with only a short multiply gets them from 16-bit halves, at under half the cost of the
//! compiler's routine, which widens both factors first.

/// The full product.
#[inline(always)]
pub fn product(a: i32, b: i32) -> i64 {
    if cfg!(short_multiply) { product_by_halves(a, b) } else { i64::from(a) * i64::from(b) }
}

/// The full product, for `a` under 2^62 in magnitude.
#[inline(always)]
pub fn mixed(a: i64, b: i32) -> i128 {
    if cfg!(small) { mixed_by_words(a, b) } else { i128::from(a) * i128::from(b) }
}

/// The full product, for factors under 2^62 in magnitude.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn wide(a: i64, b: i64) -> i128 {
    if cfg!(short_multiply) { wide_by_words(a, b) } else { i128::from(a) * i128::from(b) }
}

/// A product that the caller knows to fit.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn times(value: i128, factor: i32) -> i128 {
    if cfg!(short_multiply) { times_by_words(value, factor) } else { value * i128::from(factor) }
}

/// The lowest 64 bits of the product.
#[inline(always)]
pub fn wrapping(a: i64, b: i32) -> i64 {
    let (high, low) = words(a);
    if cfg!(small) {
        return product(low, b).wrapping_add(i64::from(high.wrapping_mul(b)) << 32);
    }
    a.wrapping_mul(b.into())
}

/// Two signed words: the value is 2^32 times the first, plus the second. It wraps near 2^63.
#[inline(always)]
pub fn words(value: i64) -> (i32, i32) {
    (((value >> 32) as i32).wrapping_add((value as u32 >> 31) as i32), value as i32)
}

#[inline(never)]
fn product_by_halves(a: i32, b: i32) -> i64 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xFFFF, b >> 16, b & 0xFFFF);
    // Each partial sum carries the upper half of the one before.
    let first = a_high * b_low + ((a_low as u32 * b_low as u32) >> 16) as i32;
    let second = a_low * b_high + (first & 0xFFFF);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    i64::from(high) << 32 | i64::from(a.wrapping_mul(b) as u32)
}

#[inline(always)]
fn mixed_by_words(a: i64, b: i32) -> i128 {
    let (high, low) = words(a);
    let low = product(low, b);
    i128::from(product(high, b) + (low >> 32)) << 32 | i128::from(low as u32)
}

#[inline(always)]
fn wide_by_words(a: i64, b: i64) -> i128 {
    let (high, low) = words(b);
    (mixed_by_words(a, high) << 32) + mixed_by_words(a, low)
}

#[inline(always)]
fn times_by_words(value: i128, factor: i32) -> i128 {
    let (high, low) = ((value >> 62) as i64, value as i64 & ((1 << 62) - 1));
    (mixed_by_words(high, factor) << 62) + mixed_by_words(low, factor)
}

#[test]
fn products_by_parts_are_the_plain_ones() {
    // Every pattern of zeros and ones in each 16 bits, and its neighbours.
    let halves = [0, 1, 0x7FFF, 0x8000, 0xFFFF, 0x1234];
    let all = || halves.into_iter().flat_map(|high| halves.map(|low: u32| high << 16 | low));
    let long = || {
        all().flat_map(|high| {
            all().map(move |low| (i64::from(high as i32) << 32 | i64::from(low)) >> 2)
        })
    };
    for b in all().map(u32::cast_signed) {
        for a in all().map(u32::cast_signed) {
            assert_eq!(product_by_halves(a, b), i64::from(a) * i64::from(b), "{a} × {b}");
        }
        for a in long() {
            let (plain, other) = (i128::from(a) * i128::from(b), i64::from(b) * 0x3FFF_F00D);
            assert_eq!(mixed_by_words(a, b), plain, "{a} × {b}");
            assert_eq!(wide_by_words(a, other), plain * 0x3FFF_F00D, "{a} × {other}");
            assert_eq!(times_by_words(i128::from(a) * 0x1_8000_0001, b), plain * 0x1_8000_0001);
        }
    }
}
