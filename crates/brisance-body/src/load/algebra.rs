//! The vectors and tensors of rigid motion, in forms that the workspace can hold.

use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

/// A shift and a turn, or a force and a moment, at a point that the context gives.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Six(pub [f32; 6]);

impl Six {
    pub const ZERO: Self = Self([0.0; 6]);

    #[inline(always)]
    pub fn new(linear: Vec3, angular: Vec3) -> Self {
        Self([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
    }

    #[inline(always)]
    pub fn linear(self) -> Vec3 {
        Vec3::new(self.0[0], self.0[1], self.0[2])
    }

    #[inline(always)]
    pub fn angular(self) -> Vec3 {
        Vec3::new(self.0[3], self.0[4], self.0[5])
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.linear() + other.linear(), self.angular() + other.angular())
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self::new(self.linear() - other.linear(), self.angular() - other.angular())
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        Self::new(self.linear() * factor, self.angular() * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.linear().dot(other.linear()) + self.angular().dot(other.angular())
    }

    /// The same rigid motion, at the end of `arm`.
    #[inline(always)]
    pub fn motion_at(self, arm: Vec3) -> Self {
        Self::new(self.linear() + self.angular().cross(arm), self.angular())
    }

    /// This load, which acts at the end of `arm`, about the arm's start.
    #[inline(always)]
    pub fn load_from(self, arm: Vec3) -> Self {
        Self::new(self.linear(), self.angular() + arm.cross(self.linear()))
    }

    /// The largest magnitude among the components.
    pub fn max_abs(self) -> f32 {
        larger(self.linear().max_abs(), self.angular().max_abs())
    }
}

/// A symmetric 3 × 3 tensor.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tensor {
    /// xx, yy and zz.
    diagonal: [f32; 3],
    /// xy, yz and zx.
    mixed: [f32; 3],
}

impl Tensor {
    /// The tensor with these rows.
    pub fn of([[xx, xy, zx], [_, yy, yz], [_, _, zz]]: [[f32; 3]; 3]) -> Self {
        Self { diagonal: [xx, yy, zz], mixed: [xy, yz, zx] }
    }

    /// The identity times `value`.
    #[inline(always)]
    pub fn uniform(value: f32) -> Self {
        Self { diagonal: [value; 3], mixed: [0.0; 3] }
    }

    /// |v|² I − v vᵀ: the inertia of a unit mass at `v`.
    #[inline(always)]
    pub fn of_point(Vec3 { x, y, z }: Vec3) -> Self {
        Self {
            diagonal: [y * y + z * z, z * z + x * x, x * x + y * y],
            mixed: [-(x * y), -(y * z), -(z * x)],
        }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self {
            diagonal: (self.diagonal() + other.diagonal()).into(),
            mixed: (Vec3::from(self.mixed) + other.mixed.into()).into(),
        }
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        Self {
            diagonal: (self.diagonal() * factor).into(),
            mixed: (Vec3::from(self.mixed) * factor).into(),
        }
    }

    #[inline(always)]
    pub fn diagonal(self) -> Vec3 {
        self.diagonal.into()
    }

    #[inline(always)]
    pub fn trace(self) -> f32 {
        self.diagonal[0] + self.diagonal[1] + self.diagonal[2]
    }

    #[inline(always)]
    pub fn rows(self) -> [Vec3; 3] {
        let Self { diagonal: [xx, yy, zz], mixed: [xy, yz, zx] } = self;
        [Vec3::new(xx, xy, zx), Vec3::new(xy, yy, yz), Vec3::new(zx, yz, zz)]
    }

    #[inline(always)]
    pub fn apply(self, vector: Vec3) -> Vec3 {
        let [x, y, z] = self.rows();
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    /// The inverse, after `margin` times the trace is added to the diagonal. Zero gives zero.
    fn inverse(self, margin: f32) -> Self {
        let trace = self.trace();
        if trace < f32::MIN_POSITIVE {
            return Self::default();
        }
        // With a trace of one, the determinant cannot leave the range of an `f32`.
        let [x, y, z] = self.times(1.0 / trace).plus(Self::uniform(margin)).rows();
        let cofactors = [y.cross(z).into(), z.cross(x).into(), x.cross(y).into()];
        Self::of(cofactors).times(1.0 / x.dot(y.cross(z))).times(1.0 / trace)
    }
}

/// Masses, or springs, as one. About their common centre, shifts and turns are independent.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lump {
    /// What resists a shift: a mass or a stiffness.
    pub weight: f32,
    pub centre: [f32; 3],
    /// What resists a turn about the centre.
    pub turning: Tensor,
}

impl Lump {
    #[inline(always)]
    pub fn centre(&self) -> Vec3 {
        self.centre.into()
    }

    /// Adds `other` by the parallel-axis theorem, about the centre so far, so that nothing cancels.
    #[inline(never)]
    pub fn add(&mut self, other: &Self) {
        let weight = self.weight + other.weight;
        let share = if weight > 0.0 { other.weight / weight } else { 1.0 };
        let gap = other.centre() - self.centre();
        let apart = Tensor::of_point(gap).times(self.weight * share);
        self.turning = self.turning.plus(other.turning).plus(apart);
        self.centre = (self.centre() + gap * share).into();
        self.weight = weight;
    }

    /// The load that a motion of the centre takes.
    #[inline(always)]
    pub fn apply(&self, motion: Six) -> Six {
        Six::new(motion.linear() * self.weight, self.turning.apply(motion.angular()))
    }

    /// The lump that gives a motion for a load. `margin` keeps a needle from spinning freely.
    pub fn inverse(&self, margin: f32) -> Self {
        let weight = if self.weight > 0.0 { 1.0 / self.weight } else { 0.0 };
        Self { weight, centre: self.centre, turning: self.turning.inverse(margin) }
    }
}

/// Not `f32::max`: which zero that returns differs between targets.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Of a square that rounding may have left just below zero.
pub(super) fn root(square: f32) -> f32 {
    libm::sqrtf(if square < 0.0 { 0.0 } else { square })
}
