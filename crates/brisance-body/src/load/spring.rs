//! A bond as a spring.
//!
//! It is a bar with the bond's face as its section, as long as the fragments' centres are apart.
//! So it resists a shift with its area over that length, and a turn with its second moment of area.

use brisance_math::Vec3;

use super::algebra::{Lump, Six, Tensor, larger};
use super::job::{Job, Phase};
use super::pace::Paused;
use super::space::{Link, Node};
use super::structure::{Frame, Structure};
use crate::format::{BondRecord, load};

/// The least length of a spring, over the smaller fragment's radius. Centres may coincide.
const LEAST_LENGTH: f32 = 0.01;
/// The least area and the least squared radius of gyration, over the squared length. A thinner bond
/// is a hinge, on which the search does not converge.
const LEAST_AREA: f32 = 1e-4;
const LEAST_GYRATION: f32 = 2e-6;

impl Job<'_> {
    /// Gives each link its spring.
    #[inline(never)]
    pub fn measure(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let frame = state.frame;
        while let Some((index, link)) = state.pace.along(self.space.links, 600)? {
            let spare = &mut None;
            let Some(bond) = structure.bond(index, spare) else { continue };
            let length = length(structure, bond, &frame);
            let area = bond.area.get() * frame.scale * frame.scale;
            let face = Face::of(structure, index, bond, frame.scale);
            state.pace.charge(face.triangles.saturating_mul(250));
            let gyration = face.gyration(area, load(bond.normal));
            let gyration = gyration.plus(Tensor::uniform(LEAST_GYRATION * length * length));
            let weight = larger(area, LEAST_AREA * length * length) / length;
            let centre = frame.point(load(bond.centroid)).into();
            link.spring = Lump { weight, centre, turning: gyration.times(weight) };
            link.gauge = state.gauge_length() / length;
        }
        Ok(self.cluster_further())
    }
}

/// In the frame's units. The ground's centre is the bond's own.
fn length(structure: &Structure<'_>, bond: &BondRecord, frame: &Frame) -> f32 {
    let end = |fragment| match structure.fragment(fragment) {
        Some(fragment) => (load(fragment.centre), fragment.radius.get()),
        None => (load(bond.centroid), f32::MAX),
    };
    let [first, second] = bond.ends();
    let ((start, start_radius), (end, end_radius)) = (end(first), end(second));
    let radius = if start_radius < end_radius { start_radius } else { end_radius };
    let least = larger(1e-7, LEAST_LENGTH * radius * frame.scale);
    larger(least, ((end - start) * frame.scale).length())
}

/// The sums over a bond's triangles, about its centroid.
#[derive(Default)]
struct Face {
    triangles: u32,
    /// Twice the area.
    weight: f32,
    moment: Tensor,
}

impl Face {
    fn of(structure: &Structure<'_>, index: u32, bond: &BondRecord, scale: f32) -> Self {
        let (centroid, normal) = (load(bond.centroid), load(bond.normal));
        let mut face = Self::default();
        structure.view.bond_face(index, &mut |[a, b, c]| {
            let arm = |corner: Vec3| (corner - centroid) * scale;
            let [a, b, c] = [arm(a), arm(b), arm(c)];
            let vector = (b - a).cross(c - a);
            // Most faces are flat, and a square root is dear on a device.
            let along = vector.dot(normal).abs();
            let is_flat = along * along > 0.9999 * vector.length_squared();
            let weight = if is_flat { along } else { vector.length() };
            // Twelve times the mean over the triangle.
            let corners = Tensor::of_point(a).plus(Tensor::of_point(b)).plus(Tensor::of_point(c));
            let moment = corners.plus(Tensor::of_point(a + b + c));
            face.moment = face.moment.plus(moment.times(weight));
            face.weight += weight;
            face.triangles += 1;
        });
        face
    }

    /// The second moment of a unit of area. A bond across a gap has no face, and an anchor under a
    /// point or an edge has more area than its face. Those are spread over a square.
    fn gyration(&self, area: f32, normal: Vec3) -> Tensor {
        let share = if self.weight >= f32::MIN_POSITIVE { 1.0 / self.weight } else { 0.0 };
        let own = self.moment.times(share / 12.0);
        if self.weight > area { own } else { own.plus(square(area, normal)) }
    }
}

/// The second moment of a unit of area of a square: (I + n nᵀ) · area / 12.
fn square(area: f32, normal: Vec3) -> Tensor {
    Tensor::uniform(2.0).plus(Tensor::of_point(normal).times(-1.0)).times(area / 12.0)
}

impl Link {
    /// From a node's centre to the spring.
    #[inline(always)]
    pub fn arm(&self, node: &Node) -> Vec3 {
        self.spring.centre() - node.springs.centre()
    }

    /// What the nodes' motions do to it.
    #[inline(never)]
    pub fn strain(&self, nodes: &[Node]) -> Option<Six> {
        let (first, second) =
            (nodes.get(self.ends[0] as usize)?, nodes.get(self.ends[1] as usize)?);
        Some(strain([first.motion, second.motion], [self.arm(first), self.arm(second)]))
    }
}

/// How two motions, each at the end of its arm, stretch and twist the spring between them.
#[inline(always)]
pub(super) fn strain([first, second]: [Six; 2], [first_arm, second_arm]: [Vec3; 2]) -> Six {
    // Like terms are taken from each other first: they are large, and nearly equal.
    let swing = second.angular().cross(second_arm) - first.angular().cross(first_arm);
    let apart = second.minus(first);
    Six::new(apart.linear() + swing, apart.angular())
}
