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
use crate::Bond;

/// The least length of a spring, over the smaller fragment's radius. Centres may coincide.
const LEAST_LENGTH: f32 = 0.01;
/// The least area and the least squared radius of gyration, over the squared length. A thinner bond
/// is a hinge, on which the search does not converge.
const LEAST_AREA: f32 = 1e-4;
const LEAST_GYRATION: f32 = 2e-6;

impl Job<'_> {
    /// Gives each link its spring.
    #[inline(never)]
    pub fn measure(&mut self, structure: Structure<'_, '_>) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let frame = state.frame;
        while let Some((index, link)) = state.pace.along(self.space.links, 700)? {
            let Some((bond, _)) = structure.bond(index) else { continue };
            let length = length(structure, &bond, &frame);
            let area = larger(LEAST_AREA * length * length, bond.area() * frame.scale * frame.scale);
            let face = Face::of(structure, &bond, frame.scale);
            state.pace.charge(face.triangles.saturating_mul(350));
            let gyration = face.gyration().unwrap_or_else(|| square(area, bond.normal().into()));
            let gyration = gyration.plus(Tensor::uniform(LEAST_GYRATION * length * length));
            let weight = area / length;
            let centre = frame.point(bond.centroid()).into();
            link.spring = Lump { weight, centre, turning: gyration.times(weight) };
            link.gauge = state.part.force_unit * frame.scale * frame.scale / length;
        }
        Ok(self.cluster_further())
    }
}

/// In the frame's units. The ground's centre is the bond's own.
fn length(structure: Structure<'_, '_>, bond: &Bond<'_>, frame: &Frame) -> f32 {
    let end = |fragment| match structure.fragment(fragment) {
        Some(fragment) => (Vec3::from(fragment.mass().centroid()), fragment.radius()),
        None => (bond.centroid().into(), f32::MAX),
    };
    let [first, second] = bond.fragments();
    let ((start, start_radius), (end, end_radius)) = (end(first), end(second));
    let radius = if start_radius < end_radius { start_radius } else { end_radius };
    let least = larger(1e-7, LEAST_LENGTH * radius * frame.scale);
    larger(least, ((end - start) * frame.scale).length())
}

/// The sums over a bond's triangles, about its centroid.
#[derive(Default)]
struct Face {
    triangles: u32,
    weight: f32,
    moment: Tensor,
}

impl Face {
    fn of(structure: Structure<'_, '_>, bond: &Bond<'_>, scale: f32) -> Self {
        let mut face = Self::default();
        let centroid = Vec3::from(bond.centroid());
        structure.face(bond.index(), &mut |[a, b, c]| {
            let arm = |corner: Vec3| (corner - centroid) * scale;
            let [a, b, c] = [arm(a), arm(b), arm(c)];
            let weight = (b - a).cross(c - a).length();
            // Twelve times the mean over the triangle.
            let corners = Tensor::of_point(a).plus(Tensor::of_point(b)).plus(Tensor::of_point(c));
            let moment = corners.plus(Tensor::of_point(a + b + c));
            face.moment = face.moment.plus(moment.times(weight));
            face.weight += weight;
            face.triangles += 1;
        });
        face
    }

    /// The second moment of a unit of area. `None` across a gap, which has no face.
    fn gyration(&self) -> Option<Tensor> {
        (self.weight > 0.0).then(|| self.moment.times(1.0 / (12.0 * self.weight)))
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
}

/// How two motions, each at the end of its arm, stretch and twist the spring between them.
#[inline(always)]
pub(super) fn strain([first, second]: [Six; 2], [first_arm, second_arm]: [Vec3; 2]) -> Six {
    // Like terms are taken from each other first: they are large, and nearly equal.
    let swing = second.angular().cross(second_arm) - first.angular().cross(first_arm);
    let apart = second.minus(first);
    Six::new(apart.linear() + swing, apart.angular())
}
