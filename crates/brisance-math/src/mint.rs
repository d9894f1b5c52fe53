//! Conversions to and from `mint`, which glam, nalgebra, cgmath and others also convert.

use crate::Vec3;

macro_rules! convert {
    ($($other:ident),*) => {$(
        impl<T> From<mint::$other<T>> for Vec3<T> {
            fn from(mint::$other { x, y, z }: mint::$other<T>) -> Self {
                Self { x, y, z }
            }
        }

        impl<T> From<Vec3<T>> for mint::$other<T> {
            fn from(Vec3 { x, y, z }: Vec3<T>) -> Self {
                Self { x, y, z }
            }
        }
    )*};
}
convert!(Vector3, Point3);

/// ```
/// use brisance_math::{Aabb, Vec3};
///
/// let bounds = Aabb::<f32>::new(Vec3::ZERO, mint::Point3 { x: 2.0, y: 4.0, z: 6.0 });
/// assert_eq!(mint::Vector3::from(bounds.centre()), mint::Vector3 { x: 1.0, y: 2.0, z: 3.0 });
/// ```
impl<T> mint::IntoMint for Vec3<T> {
    type MintType = mint::Vector3<T>;
}
