//! The principal axes of an inertia tensor, by Jacobi's method: turn about each axis in turn, by
//! the least angle that clears the product of inertia across it. Only square roots are taken, so
//! the bits are the same everywhere.

use super::Point;

/// Convergence is quadratic: four sweeps reach the precision of an `f64`.
const SWEEPS: usize = 6;
/// A product of inertia under this share of its two moments is rounding, not worth a turn.
const NEGLIGIBLE: f64 = 1e-9;

/// A unit quaternion.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    axis: Point,
    scalar: f64,
}

impl Turn {
    pub(crate) fn inverse(self) -> Self {
        Self { axis: Point::ZERO - self.axis, ..self }
    }

    pub(crate) fn apply(self, vector: Point) -> Point {
        vector + self.axis.cross(self.axis.cross(vector) + vector * self.scalar) * 2.0
    }

    /// In glTF's order.
    pub(crate) fn to_array(self) -> [f64; 4] {
        [self.axis.x, self.axis.y, self.axis.z, self.scalar].map(|part| part.clamp(-1.0, 1.0))
    }

    /// Then `next`, about the axes as turned.
    fn then(self, next: Self) -> Self {
        let axis = next.axis * self.scalar + self.axis * next.scalar + self.axis.cross(next.axis);
        Self { axis, scalar: self.scalar * next.scalar - self.axis.dot(next.axis) }
    }
}

/// The turn that takes X, Y and Z to the principal axes, and the moments about those.
pub(crate) fn axes(tensor: [[f64; 3]; 3]) -> (Turn, [f64; 3]) {
    let unit = |axis: usize| Point::from([0, 1, 2].map(|k| f64::from(k == axis)));
    let element = |turn: Turn, row: usize, column: usize| {
        let along = turn.apply(unit(column));
        turn.apply(unit(row)).dot(tensor.map(|row| Point::from(row).dot(along)).into())
    };
    let mut turn = Turn { axis: Point::ZERO, scalar: 1.0 };
    for about in (0..3).cycle().take(3 * SWEEPS) {
        let [first, second] = [(about + 1) % 3, (about + 2) % 3];
        let moments = [first, second].map(|axis| element(turn, axis, axis));
        let product = element(turn, first, second);
        if product.abs() <= NEGLIGIBLE * (moments[0].abs() + moments[1].abs()) {
            continue;
        }
        let double_cotangent = (moments[0] - moments[1]) / (2.0 * product);
        let tangent =
            double_cotangent.signum() / (double_cotangent.abs() + secant(double_cotangent));
        let half_tangent = tangent / (1.0 + secant(tangent));
        let scalar = 1.0 / secant(half_tangent);
        turn = turn.then(Turn { axis: unit(about) * (half_tangent * scalar), scalar });
    }
    (turn, [0, 1, 2].map(|axis| element(turn, axis, axis)))
}

fn secant(tangent: f64) -> f64 {
    (1.0 + tangent * tangent).sqrt()
}
