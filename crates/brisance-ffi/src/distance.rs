//! Where points, segments, rays and lines come closest.

use brisance::math::distance::{Linear, closest};

use crate::pointer::one;
use crate::status::{
    BRISANCE_ERROR_NOT_FINITE, BrisanceError, BrisanceStatus, Failure, give_or_explain,
};

/// The point `origin`.
pub const BRISANCE_LINEAR_POINT: u32 = 0;
/// From `origin`, where the parameter is 0, to the point `towards`, where it is 1.
pub const BRISANCE_LINEAR_SEGMENT: u32 = 1;
/// `origin + s * towards` for `s` from zero up.
pub const BRISANCE_LINEAR_RAY: u32 = 2;
/// `origin + s * towards` for every `s`.
pub const BRISANCE_LINEAR_LINE: u32 = 3;

/// A point, a segment, a ray or a line. With no length or direction, it is the point at its origin.
#[repr(C)]
pub struct BrisanceLinear {
    /// A BRISANCE_LINEAR_ constant.
    pub kind: u32,
    pub origin: [f32; 3],
    /// A segment's other end, or the direction of a ray or a line. A point ignores it.
    pub towards: [f32; 3],
}

/// The parameter and the point on each of two shapes that are closest, and their distance.
#[repr(C)]
pub struct BrisanceApproach {
    pub parameters: [f32; 2],
    pub points: [[f32; 3]; 2],
    pub distance: f32,
}

unsafe fn read_linear(from: *const BrisanceLinear) -> Result<Linear, Failure> {
    let &BrisanceLinear { kind, origin, towards } = one(from, "shape")?;
    match kind {
        BRISANCE_LINEAR_POINT => Ok(Linear::point(origin)),
        BRISANCE_LINEAR_SEGMENT => Ok(Linear::segment(origin, towards)),
        BRISANCE_LINEAR_RAY => Ok(Linear::ray(origin, towards)),
        BRISANCE_LINEAR_LINE => Ok(Linear::line(origin, towards)),
        _ => Err(Failure::invalid("kind", "a BRISANCE_LINEAR_ constant")),
    }
}

/// Finds where two shapes come closest. Of the many closest pairs of parallel shapes, it gives that
/// with the second parameter nearest zero.
/// BRISANCE_ERROR_NOT_FINITE if an input or the answer is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_closest(
    first: *const BrisanceLinear,
    second: *const BrisanceLinear,
    approach: *mut BrisanceApproach,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    give_or_explain(approach, error, || {
        let approach = closest(&read_linear(first)?, &read_linear(second)?);
        let approach = approach.ok_or(Failure::about(BRISANCE_ERROR_NOT_FINITE, ""))?;
        Ok(BrisanceApproach {
            parameters: approach.parameters(),
            points: approach.points().map(Into::into),
            distance: approach.distance(),
        })
    })
}
