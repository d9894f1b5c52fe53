//! Where a point of a mesh becomes a vertex of its hull.

use brisance_math::{Aabb, Vec3};

use crate::Hull;
use crate::format::{FragmentRecord, Info, load};
use crate::reach::max;

/// Draws points a little inwards, and onto a grid on which a hull can be exactly convex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inset {
    /// What they are drawn towards.
    pub middle: Vec3,
    /// The share of the way.
    pub shrink: f32,
    /// That of the grid, which is a power of two.
    pub step: f32,
}

impl Inset {
    /// The step for the points in a box.
    pub fn step_for(bounds: &Aabb) -> f32 {
        let size = bounds.size().max_abs();
        let farthest = Vec3::new(bounds.min.max_abs(), bounds.max.max_abs(), 0.0).max_abs();
        // Within 2^19 steps across, volumes fit an i64. Within 2^24 of zero, points fit an f32.
        let steps = Vec3::new(size / (1 << 18) as f32, farthest * 1.001 / (1 << 23) as f32, 1e-30);
        f32::from_bits(steps.max_abs().to_bits() & 0x7f80_0000)
    }

    /// That of a [picked](FragmentRecord::HULL_IS_PICKED) hull. It shrinks by enough to clear the
    /// rounding of a compact mesh.
    pub fn of_picked(record: &FragmentRecord, info: &Info) -> Self {
        let (middle, radius) = (load(record.centre), record.radius.get());
        let corner = Vec3::from([radius; 3]);
        let step = Self::step_for(&Aabb::new(middle - corner, middle + corner));
        let rounding = 4.0 * (load(info.step).max_abs() + step);
        Self { middle, shrink: max(rounding / radius, Hull::SHRINK), step }
    }

    /// Where a point goes.
    #[inline(never)]
    pub fn apply(&self, point: [f32; 3]) -> [f32; 3] {
        self.steps(point.into()).map(|steps| steps as f32 * self.step)
    }

    /// Where a point goes, in steps from zero.
    #[inline(never)]
    pub fn steps(&self, point: Vec3) -> [i32; 3] {
        snap((point + (self.middle - point) * self.shrink) / self.step)
    }
}

/// The nearest whole numbers; halves round away from zero.
#[inline(never)]
pub fn snap(Vec3 { x, y, z }: Vec3) -> [i32; 3] {
    let round =
        |steps: f32| (steps as i32).wrapping_add((2.0 * (steps - steps as i32 as f32)) as i32);
    [round(x), round(y), round(z)]
}
