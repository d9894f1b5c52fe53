//! Two ways to compare distances from a point: in floats, and roughly in small integers.
//!
//! The floats define the sites. The integers answer only where the floats must say the same, and
//! spare a core with no FPU nearly all of its arithmetic.

use brisance_arena::Slots;
use brisance_math::Vec3;

/// Measures from one point. Each `None` means that it cannot tell.
pub(super) trait Ruler: Sized {
    type Squared: Copy;
    /// More than any distance.
    const FAR: Self::Squared;

    fn at(point: [f32; 3]) -> Option<Self>;
    fn to_site(&self, site: &[f32; 3]) -> Option<Self::Squared>;
    /// Whether the point is below the site along `axis`, and how far from it that way.
    fn along(&self, site: &[f32; 3], axis: u32) -> Option<(bool, Self::Squared)>;
    fn is_less(a: Self::Squared, b: Self::Squared) -> Option<bool>;
}

pub(super) struct Floats([f32; 3]);

impl Ruler for Floats {
    type Squared = f32;
    const FAR: f32 = f32::MAX;

    fn at(point: [f32; 3]) -> Option<Self> {
        Some(Self(point))
    }

    fn to_site(&self, site: &[f32; 3]) -> Option<f32> {
        Some((Vec3::from(*site) - Vec3::from(self.0)).length_squared())
    }

    fn along(&self, site: &[f32; 3], axis: u32) -> Option<(bool, f32)> {
        let beyond = self.0.at(axis) - site.at(axis);
        Some((beyond < 0.0, beyond * beyond))
    }

    fn is_less(a: f32, b: f32) -> Option<bool> {
        Some(a < b)
    }
}

/// Coordinates in units of 2^-14, so that a squared distance is three 32-bit products.
pub(super) struct Integers([i32; 3]);

impl Ruler for Integers {
    type Squared = u32;
    const FAR: u32 = u32::MAX;

    fn at([x, y, z]: [f32; 3]) -> Option<Self> {
        Some(Self([fixed::<14>(x)?, fixed::<14>(y)?, fixed::<14>(z)?]))
    }

    #[inline(always)]
    fn to_site(&self, &[x, y, z]: &[f32; 3]) -> Option<u32> {
        let square = |value, own: i32| {
            let difference = fixed::<14>(value)? - own;
            Some((difference * difference) as u32)
        };
        Some(square(x, self.0[0])? + square(y, self.0[1])? + square(z, self.0[2])?)
    }

    fn along(&self, site: &[f32; 3], axis: u32) -> Option<(bool, u32)> {
        let beyond = self.0.at(axis) - fixed::<14>(site.at(axis))?;
        (beyond.abs() > 1).then_some((beyond < 0, (beyond * beyond) as u32))
    }

    /// Each difference is out by at most 1, so a distance d by √3, and its square by 2√3 d + 3,
    /// which is under d² / 2200 + 6604. The doubt holds that twice, and the floats' own rounding.
    #[inline(always)]
    fn is_less(a: u32, b: u32) -> Option<bool> {
        let doubt = |larger: u32| (larger >> 10) + (1 << 14);
        if a < b { (b - a > doubt(b)).then_some(true) } else { (a - b > doubt(a)).then_some(false) }
    }
}

/// An integer n for which `value` × 2^`BITS` is from n to n + 1, if `value` is between -1 and 1.
#[inline(always)]
pub(super) fn fixed<const BITS: u32>(value: f32) -> Option<i32> {
    let bits = value.to_bits();
    // The zeros after the point, from the exponent.
    let zeros = 126u32.wrapping_sub(bits << 1 >> 24);
    let magnitude = if zeros < BITS {
        (bits << 8 | 1 << 31) >> (32 - BITS) >> zeros
    } else {
        core::hint::cold_path();
        (zeros <= 126).then_some(0)?
    };
    Some(magnitude as i32 ^ (bits as i32 >> 31))
}

#[cfg(test)]
mod tests {
    use super::super::random::Random;
    use super::*;

    #[test]
    fn a_fixed_point_number_is_at_most_one_below() {
        let mut random = Random::new(1);
        let any = (0..100_000).map(|_| f32::from_bits(random.bits()));
        for value in any.chain([0.0, -0.0, 1.0, -1.0, 0.5]) {
            let units = fixed::<14>(value);
            assert_eq!(units.is_some(), value.abs() < 1.0, "{value}");
            let above = units.map_or(0.0, |units| f64::from(value) * 16_384.0 - f64::from(units));
            assert!((0.0..=1.0).contains(&above), "{value}");
        }
    }

    #[test]
    fn integers_agree_with_floats_or_say_nothing() {
        fn is_nearer<R: Ruler>(point: Vec3, a: Vec3, b: Vec3) -> Option<bool> {
            let ruler = R::at(point.into())?;
            R::is_less(ruler.to_site(&a.into())?, ruler.to_site(&b.into())?)
        }
        let mut random = Random::new(2);
        let mut answers = 0;
        for turn in 0..200_000 {
            let mut any = |size: f32| (random.point() - Vec3::new(0.5, 0.5, 0.5)) * size;
            // Two sites on opposite sides, at nearly one distance.
            let point = any(1.0);
            let offset = any([2.0, 0.4, 0.03][turn % 3]);
            let (a, b) = (point + offset, point - offset + any(0.004));
            if let Some(answer) = is_nearer::<Integers>(point, a, b) {
                assert_eq!(Some(answer), is_nearer::<Floats>(point, a, b));
                answers += 1;
            }
        }
        assert!((20_000..180_000).contains(&answers), "{answers}");
    }
}
