//! The moments of a closed mesh, in `f32`.

use brisance_math::Vec3;

/// Sums over tetrahedra that have one corner in common, about that corner.
#[derive(Default)]
pub(super) struct Moments {
    /// Six times the volume.
    pub weight: f32,
    /// 24 times the integrals of x, y and z.
    first: Vec3,
    /// 120 times those of xx, yy and zz, and of xy, yz and zx.
    squares: Vec3,
    products: Vec3,
}

#[inline(always)]
pub(super) fn times(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

#[inline(always)]
fn rolled(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(y, z, x)
}

impl Moments {
    /// Adds that of a triangle.
    #[inline(always)]
    pub fn add(&mut self, [a, b, c]: [Vec3; 3]) {
        let (weight, sum) = (a.dot(b.cross(c)), a + b + c);
        let square = |at: Vec3| times(at, at);
        let product = |at: Vec3| times(at, rolled(at));
        self.weight += weight;
        self.first += sum * weight;
        self.squares += (square(a) + square(b) + square(c) + square(sum)) * weight;
        self.products += (product(a) + product(b) + product(c) + product(sum)) * weight;
    }

    /// What is left without a part whose moments are about `apex`.
    pub fn without(&self, part: &Self, apex: Vec3) -> Self {
        let first = part.first + apex * (4.0 * part.weight);
        let (before, after) = (part.first * 5.0, first * 5.0);
        Self {
            weight: self.weight - part.weight,
            first: self.first - first,
            squares: self.squares - part.squares - times(apex, before + after),
            products: self.products
                - part.products
                - times(apex, rolled(before))
                - times(after, rolled(apex)),
        }
    }

    pub fn mean(&self) -> Vec3 {
        self.first / (4.0 * self.weight)
    }

    /// Its xx, yy and zz, and its xy, yz and zx.
    pub fn covariance(&self) -> [Vec3; 2] {
        let ([squares, products], weight) = (of_point(self.mean()), 20.0 * self.weight);
        [self.squares / weight - squares, self.products / weight - products]
    }
}

/// A point's xx, yy and zz, and its xy, yz and zx.
#[inline(always)]
pub(super) fn of_point(point: Vec3) -> [Vec3; 2] {
    [times(point, point), times(point, rolled(point))]
}
