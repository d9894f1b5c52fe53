//! Where lines, rays, segments and points come closest.
//!
//! Each is a [`Linear`]: the points `origin + parameter · direction` over a range of the parameter.
//! [`closest`] takes any two.
//!
//! ```
//! use brisance_math::distance::{Linear, closest};
//!
//! let blade = Linear::segment([0.0, 0.0, 0.0], [4.0, 0.0, 0.0]);
//! let rope = Linear::line([1.0, 2.0, 6.0], [0.0, 0.0, 2.0]);
//! let approach = closest(&blade, &rope).expect("finite input");
//! assert_eq!(approach.parameters(), [0.25, -3.0]);
//! assert_eq!(approach.points()[1].to_array(), [1.0, 2.0, 0.0]);
//! assert_eq!(approach.distance(), 2.0);
//! ```

mod precise;

use crate::{Scalar, Vec3};

/// A point, a segment, a ray or a line. With a direction of zero, each is the point at its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Linear<T = f32> {
    origin: Vec3<T>,
    /// The direction over `scale`: of a length near one, or zero, so that no product overflows.
    heading: Vec3<T>,
    /// A power of two. A parameter times this is a "travel" along `heading`.
    scale: T,
    extent: Extent<T>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Extent<T> {
    Line,
    Ray,
    Segment { end: Vec3<T> },
}

impl<T: Scalar> Linear<T> {
    /// The point `at`. Its parameter is zero.
    pub fn point(at: impl Into<Vec3<T>>) -> Self {
        Self { origin: at.into(), heading: Vec3::ZERO, scale: T::ONE, extent: Extent::Line }
    }

    /// The segment from `start`, where the parameter is zero, to `end`, where it is one.
    pub fn segment(start: impl Into<Vec3<T>>, end: impl Into<Vec3<T>>) -> Self {
        let (start, end) = (start.into(), end.into());
        Self::new(start, end - start, Extent::Segment { end })
    }

    /// The points `origin + s · direction` for `s` from zero up. The direction has any length.
    pub fn ray(origin: impl Into<Vec3<T>>, direction: impl Into<Vec3<T>>) -> Self {
        Self::new(origin.into(), direction.into(), Extent::Ray)
    }

    /// The points `origin + s · direction` for every `s`. The direction has any length.
    pub fn line(origin: impl Into<Vec3<T>>, direction: impl Into<Vec3<T>>) -> Self {
        Self::new(origin.into(), direction.into(), Extent::Line)
    }

    fn new(origin: Vec3<T>, direction: Vec3<T>, extent: Extent<T>) -> Self {
        let scale = precise::scale_of(direction);
        Self { origin, heading: direction / scale, scale, extent }
    }

    fn clamp(&self, travel: T) -> T {
        match self.extent {
            Extent::Ray | Extent::Segment { .. } if travel < T::ZERO => T::ZERO,
            Extent::Segment { .. } if travel > self.scale => self.scale,
            _ => travel,
        }
    }

    /// The travel to the foot of the perpendicular from `origin + offset`.
    fn project(&self, offset: Vec3<T>) -> T {
        let squared = self.heading.length_squared();
        if squared == T::ZERO { T::ZERO } else { self.heading.dot(offset) / squared }
    }

    fn at(&self, travel: T) -> Vec3<T> {
        match self.extent {
            Extent::Segment { end } if travel == self.scale => end,
            _ => self.origin + self.heading * travel,
        }
    }
}

/// The closest approach of two [`Linear`]s. Pairs are in the order of [`closest`]'s arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Approach<T = f32> {
    parameters: [T; 2],
    points: [Vec3<T>; 2],
    distance: T,
}

impl<T: Scalar> Approach<T> {
    /// The parameters `s` and `t` of the two points.
    pub fn parameters(&self) -> [T; 2] {
        self.parameters
    }

    /// The point of each that is closest to the other.
    pub fn points(&self) -> [Vec3<T>; 2] {
        self.points
    }

    /// The distance between the two points, taken before their coordinates are rounded.
    pub fn distance(&self) -> T {
        self.distance
    }
}

/// Finds where `first` and `second` come closest.
///
/// The distance is right to a few roundings of the offset between the origins and of the segments'
/// lengths, at any scale and any angle. Directions are parallel when the sine of their angle is at
/// most twice [`Scalar::EPSILON`], which is as far as rounding can part two multiples of one vector.
/// Of the many closest pairs that parallel shapes have, the one with `t` nearest zero is returned.
///
/// `None` if an argument is not finite, or the answer is too large for `T`.
pub fn closest<T: Scalar>(first: &Linear<T>, second: &Linear<T>) -> Option<Approach<T>> {
    let offset = first.origin - second.origin;
    let (d0, d1) = (first.heading, second.heading);
    if !(offset.is_finite() && d0.is_finite() && d1.is_finite()) {
        return None;
    }
    let s_facing = |t: T| first.project(d1 * t - offset);
    let t_facing = |s: T| second.project(d0 * s + offset);
    let between = |s: T, t: T| offset + d0 * s - d1 * t;

    let (s, t, gap) = if let Some(normal) = common_normal(d0, d1) {
        // By Lagrange's identity this is (be − cd)/(ac − b²), without that form's cancellation.
        let dual = normal / normal.length_squared();
        let free_s = d1.cross(offset).dot(dual);
        let s = first.clamp(free_s);
        let free_t = t_facing(s);
        let t = second.clamp(free_t);
        if t != free_t {
            let s = first.clamp(s_facing(t));
            (s, t, between(s, t))
        } else if s != free_s {
            (s, t, between(s, t))
        } else {
            // The points differ only along the normal, in which neither direction has a part.
            // Leaving the rest out keeps the difference accurate when they lie very far away.
            (s, t, normal * offset.dot(dual))
        }
    } else {
        let free_s = s_facing(T::ZERO);
        let s = first.clamp(free_s);
        let faces_origin = s == free_s && d0 != Vec3::ZERO;
        let t = if faces_origin { T::ZERO } else { second.clamp(t_facing(s)) };
        (s, t, between(s, t))
    };

    // Adding zero turns −0 into 0.
    let parameters = [s / first.scale + T::ZERO, t / second.scale + T::ZERO];
    let points = [first.at(s), second.at(t)];
    let distance = precise::length(gap);
    let finite = parameters.iter().all(|parameter| parameter.is_finite())
        && points.iter().all(|point| point.is_finite())
        && distance.is_finite();
    finite.then_some(Approach { parameters, points, distance })
}

/// `d0 × d1`, accurate at any angle, or `None` if they are parallel or one is zero.
fn common_normal<T: Scalar>(d0: Vec3<T>, d1: Vec3<T>) -> Option<Vec3<T>> {
    let squares = d0.length_squared() * d1.length_squared();
    let mut normal = d0.cross(d1);
    if normal.length_squared() < squares * T::from(0.0625) {
        normal = precise::cross(d0, d1);
    }
    let least_sine = T::EPSILON + T::EPSILON;
    (normal.length_squared() > squares * least_sine * least_sine).then_some(normal)
}
