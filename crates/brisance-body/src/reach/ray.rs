//! Looks at triangles along a ray.

use brisance_math::Vec3;

use super::Triangle;

/// A ray, with two axes across it.
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    across: [Vec3; 2],
}

/// Where a ray passes through a triangle.
pub(crate) struct Crossing {
    pub(crate) distance: f32,
    pub(crate) enters: bool,
}

impl Ray {
    /// `None` if the direction is zero or not finite.
    pub(crate) fn new(origin: Vec3, direction: Vec3) -> Option<Self> {
        let direction = direction.normalized()?;
        let aside = if direction.x.abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
        let right = direction.cross(aside.into()).normalized()?;
        Some(Self { origin, direction, across: [right, direction.cross(right)] })
    }

    /// `point` with the ray as the z axis.
    #[inline(always)]
    pub(crate) fn view(&self, point: Vec3) -> Vec3 {
        self.turn(point - self.origin)
    }

    /// As [`Ray::view`], for a direction.
    #[inline(always)]
    pub(crate) fn turn(&self, step: Vec3) -> Vec3 {
        let [right, up] = self.across;
        Vec3::new(step.dot(right), step.dot(up), step.dot(self.direction))
    }

    /// Undoes [`Ray::turn`].
    #[inline(always)]
    pub(crate) fn turn_back(&self, seen: Vec3) -> Vec3 {
        let [right, up] = self.across;
        right * seen.x + up * seen.y + self.direction * seen.z
    }

    #[inline(always)]
    pub(crate) fn crossing(&self, &[a, b, c]: &Triangle) -> Option<Crossing> {
        // Most triangles lie wholly to one side.
        let [right, _] = self.across;
        let aside = |corner: Vec3| (corner - self.origin).dot(right);
        if !spans_zero(aside(a), aside(b), aside(c)) {
            return None;
        }
        let (a, b, c) = (self.view(a), self.view(b), self.view(c));
        let [u, v, w] = weights_of_axis(a, b, c)?;
        let distance = (u * a.z + v * b.z + w * c.z) / (u + v + w);
        (distance >= 0.0).then_some(Crossing { distance, enters: u + v + w < 0.0 })
    }
}

/// If the z axis passes through the triangle, the weight of each corner there, in proportion.
///
/// Two triangles get exactly opposite values for the edge they share, so no axis slips between.
#[inline(always)]
pub(super) fn weights_of_axis(a: Vec3, b: Vec3, c: Vec3) -> Option<[f32; 3]> {
    let side = |p: Vec3, q: Vec3| p.x * q.y - p.y * q.x;
    let (u, v, w) = (side(b, c), side(c, a), side(a, b));
    let within = (u >= 0.0 && v >= 0.0 && w >= 0.0) || (u <= 0.0 && v <= 0.0 && w <= 0.0);
    // A triangle seen edge-on can seem to be crossed by rounding alone.
    (within && u + v + w != 0.0 && spans_zero(a.x, b.x, c.x) && spans_zero(a.y, b.y, c.y))
        .then_some([u, v, w])
}

#[inline(always)]
fn spans_zero(a: f32, b: f32, c: f32) -> bool {
    if a > 0.0 { b <= 0.0 || c <= 0.0 } else { a == 0.0 || b >= 0.0 || c >= 0.0 }
}
