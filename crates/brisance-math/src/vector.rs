//! Three-component vectors of `f32` or `f64`.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

mod sealed {
    pub trait Sealed {}
}

/// `f32` or `f64`. No other type can implement it.
pub trait Scalar:
    sealed::Sealed
    + Copy
    + Debug
    + PartialOrd
    + From<f32>
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// The gap between one and the next number.
    const EPSILON: Self;
    /// The nearest value to `value`.
    fn from_f64(value: f64) -> Self;
    /// The correctly rounded square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// Whether it is neither infinite nor NaN.
    fn is_finite(self) -> bool;
    /// Rounded down, for magnitudes under 2^24. It is far cheaper than `floor` on a device.
    fn floor_to_i32(self) -> i32;
}

macro_rules! scalar {
    ($type:ty, $sqrt:path) => {
        impl sealed::Sealed for $type {}
        impl Scalar for $type {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const EPSILON: Self = <$type>::EPSILON;
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline]
            fn sqrt(self) -> Self {
                $sqrt(self)
            }
            #[inline]
            fn abs(self) -> Self {
                <$type>::abs(self)
            }
            #[inline]
            fn is_finite(self) -> bool {
                <$type>::is_finite(self)
            }
            #[inline]
            fn floor_to_i32(self) -> i32 {
                // The cast rounds towards zero, which is one too high for a negative fraction.
                (self as i32).wrapping_sub(i32::from(self as i32 as Self > self))
            }
        }
    };
}
scalar!(f32, libm::sqrtf);
scalar!(f64, libm::sqrt);

/// A point or a direction. It converts to and from `[T; 3]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Vec3<T = f32> {
    /// The first component.
    pub x: T,
    /// The second component.
    pub y: T,
    /// The third component.
    pub z: T,
}

impl<T: Scalar> Vec3<T> {
    /// The origin.
    pub const ZERO: Self = Self::new(T::ZERO, T::ZERO, T::ZERO);

    /// The vector with these components.
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// The components in order.
    pub const fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }

    /// The nearest vector of the other precision.
    pub fn cast<U: Scalar>(self) -> Vec3<U> {
        let convert = |value: T| U::from_f64(value.into());
        Vec3::new(convert(self.x), convert(self.y), convert(self.z))
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed vector product.
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The squared length.
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The length.
    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    /// The largest magnitude among the components.
    pub fn max_abs(self) -> T {
        larger(larger(self.x.abs(), self.y.abs()), self.z.abs())
    }

    /// The same direction with length one, at any scale. `None` if it is zero or not finite.
    pub fn normalized(self) -> Option<Self> {
        let scale = self.max_abs();
        (self.is_finite() && scale > T::ZERO).then(|| {
            let scaled = self / scale;
            scaled / scaled.length()
        })
    }

    /// The smaller of each pair of components.
    pub fn min(self, other: Self) -> Self {
        Self::new(smaller(self.x, other.x), smaller(self.y, other.y), smaller(self.z, other.z))
    }

    /// The larger of each pair of components.
    pub fn max(self, other: Self) -> Self {
        Self::new(larger(self.x, other.x), larger(self.y, other.y), larger(self.z, other.z))
    }

    /// Whether no component is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

// Not `f32::min` and `max`: which zero they return differs between targets.
fn smaller<T: Scalar>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

fn larger<T: Scalar>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

impl<T> From<[T; 3]> for Vec3<T> {
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<T> From<Vec3<T>> for [T; 3] {
    fn from(vector: Vec3<T>) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

impl<T: Scalar> Add for Vec3<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Scalar> Sub for Vec3<T> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Scalar> Mul<T> for Vec3<T> {
    type Output = Self;
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<T: Scalar> Div<T> for Vec3<T> {
    type Output = Self;
    fn div(self, divisor: T) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl<T: Scalar> Neg for Vec3<T> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<T: Scalar> AddAssign for Vec3<T> {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Scalar> SubAssign for Vec3<T> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
