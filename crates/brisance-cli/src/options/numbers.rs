//! Parsers for numbers in arguments.

use std::str::FromStr;

/// A finite number.
pub fn finite<T: FromStr + Into<f64> + Copy>(text: &str) -> Result<T, String> {
    let number = text.trim().parse().ok().filter(|&number: &T| number.into().is_finite());
    number.ok_or_else(|| format!("expected a finite number such as 0.25, not '{text}'"))
}

/// A finite number above zero.
pub fn positive<T: FromStr + Into<f64> + Copy>(text: &str) -> Result<T, String> {
    let number: T = finite(text)?;
    if number.into() > 0.0 { Ok(number) } else { Err("expected a number above 0".into()) }
}

/// A finite number that is zero or more.
pub fn not_negative<T: FromStr + Into<f64> + Copy>(text: &str) -> Result<T, String> {
    let number: T = finite(text)?;
    if number.into() >= 0.0 { Ok(number) } else { Err("expected 0 or more".into()) }
}

/// A coordinate with all its digits, within the range of `f32`.
pub fn coordinate(text: &str) -> Result<f64, String> {
    finite::<f32>(text).and_then(|_| finite(text))
}

/// A [`list`] of such coordinates.
pub fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    list::<f32, N>(text).and_then(|_| list(text))
}

/// `N` finite numbers with commas between, as in `1,-2.5,0`. Its argument needs
/// `allow_hyphen_values`.
pub fn list<T: FromStr + Into<f64> + Copy, const N: usize>(text: &str) -> Result<[T; N], String> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<T>, _>>()?;
    let found = numbers.len();
    numbers.try_into().map_err(|_| format!("expected {N} numbers with commas between, not {found}"))
}
