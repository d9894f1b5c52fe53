//! Where positions are measured from, so that `f32` keeps the shape of a far model.
//!
//! A file is first read straight into `f32`s. If that shows it to be far away, it is read again
//! with an origin, which is taken from each position in `f64`. So near models pay nothing, and no
//! model is held in doubles.

use brisance::math::Aabb;

use super::{Error, ErrorKind, text};
use crate::model::origin::{is_too_coarse, power_of_two_below};
use crate::model::{Point, Surface, triangle_vector, widen};

/// At this many times its size from the origin, `f32` costs a model a millionth of that size.
const FAR: f64 = 16.0;
/// The same for `f64`.
const TOO_FAR: f64 = FAR * (1u64 << 29) as f64;
/// The share of the area that may stray from a far model without deciding where it is.
const STRAY_AREA: f64 = 1e-3;
/// How many vertices are looked at to find a typical one.
const SAMPLES: usize = 1024;

/// An origin in the file's coordinates, or none if positions are taken as `f32`s.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame(Option<Point>);

impl Frame {
    pub(super) fn about(origin: Point) -> Self {
        Self(Some(origin))
    }

    /// Whether the digits that `f32` drops are wanted.
    pub(super) fn is_precise(self) -> bool {
        self.0.is_some()
    }

    pub(super) fn position(self, point: [f64; 3]) -> [f32; 3] {
        (Point::from(point) - self.0.unwrap_or_default()).cast().into()
    }

    /// The position that `words` begin with, which were `rounded` when read as `f32`s.
    pub(super) fn position_in_text<'a>(
        self,
        mut words: impl Iterator<Item = &'a str>,
        rounded: [f32; 3],
    ) -> [f32; 3] {
        if !self.is_precise() {
            return rounded;
        }
        self.position(rounded.map(|own| words.next().and_then(text::number).unwrap_or(own.into())))
    }
}

/// The box around a model that is far from its origin, without any strays.
pub(super) struct FarBox(Aabb<f64>);

impl FarBox {
    pub(super) fn of(surface: &Surface) -> Option<Self> {
        let sample = surface.positions.iter().step_by(surface.positions.len() / SAMPLES + 1);
        let mut sample: Vec<[f32; 3]> = sample.copied().collect();
        let middle = sample.len().checked_sub(1)? / 2;
        let typical = widen([0, 1, 2].map(|axis| {
            sample.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        }));
        let is_close = |&point: &Point| (point - typical).max_abs() * FAR < 2.0 * typical.max_abs();
        let (mut bounds, mut close_area, mut stray_area) = (Aabb::new(typical, typical), 0.0, 0.0);
        for corners in surface.corners().map(|corners| corners.map(widen)) {
            let area = triangle_vector(corners).length();
            if corners.iter().all(is_close) {
                bounds = corners.into_iter().fold(bounds, Aabb::including);
                close_area += area;
            } else {
                stray_area += area;
            }
        }
        let is_far = is_far(bounds.centre().max_abs(), bounds);
        (is_far && stray_area <= STRAY_AREA * close_area).then_some(Self(bounds))
    }

    /// A point near the middle with few binary digits, so that sums with it are exact.
    pub(super) fn origin(&self) -> Point {
        let unit = 2.0 * power_of_two_below(self.0.size().max_abs());
        let round = |value: f64| if unit > 0.0 { (value / unit).round() * unit } else { value };
        self.0.centre().to_array().map(round).into()
    }

    pub(super) fn has_lost_shape(&self) -> bool {
        is_too_coarse(self.0, Point::ZERO)
    }
}

/// Whether an `f32` as large as `distance` is too coarse for a model in this box.
pub(super) fn is_far(distance: f64, bounds: Aabb<f64>) -> bool {
    distance > FAR * bounds.size().max_abs()
}

/// Refuses a surface that was read about an origin where even `f64` is too coarse for it.
pub(super) fn check_distance(surface: &Surface, origin: Point) -> Result<(), Error> {
    let (size, distance) = (surface.bounds().size().max_abs(), origin.max_abs());
    if size == 0.0 || distance <= TOO_FAR * size {
        return Ok(());
    }
    let message = format!(
        "the model is {size:.1e} across and {distance:.1e} from the origin, too far for 64-bit \
         numbers to hold its shape; export it nearer to the origin"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}
