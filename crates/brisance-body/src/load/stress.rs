//! The stresses in a bond, and when they break it.

use brisance_math::Vec3;

use super::algebra::{Six, larger, root};
use super::space::{Link, Node};

/// As in masonry, a bond bears this many times its strength in compression, and in shear.
const COMPRESSIVE_STRENGTH: f32 = 10.0;
const SHEAR_STRENGTH: f32 = 1.5;
/// The shear that friction takes for each pascal that presses the bond shut.
const FRICTION: f32 = 0.6;

/// The greatest stresses on a bond's face, in pascals if the asset is in metres and kilograms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stress {
    mean: f32,
    bending: f32,
    shear: f32,
}

impl Stress {
    /// Of a link between nodes that have been solved. `normal` leads from the first to the second.
    pub(super) fn of(link: &Link, nodes: &[Node], normal: Vec3) -> Option<Self> {
        Some(Self::under(link.strain(nodes)?, link, normal))
    }

    #[inline(never)]
    pub(super) fn under(strain: Six, link: &Link, normal: Vec3) -> Self {
        let (stretch, twist) = (normal.dot(strain.linear()), normal.dot(strain.angular()));
        let slide = strain.linear() - normal * stretch;
        let tilt = strain.angular() - normal * twist;
        let gyration = link.spring.turning.times(1.0 / link.spring.weight);
        // A rectangle's edge is √3 times its radius of gyration from the axis.
        let bending = root(3.0 * tilt.dot(gyration.apply(tilt)));
        let torsion = twist.abs() * root(0.5 * gyration.trace());
        Self {
            mean: stretch * link.gauge,
            bending: bending * link.gauge,
            shear: (slide.length() + torsion) * link.gauge,
        }
    }

    /// The greatest pull, bending included. It is zero if the whole face is pressed shut.
    pub fn tension(&self) -> f32 {
        larger(0.0, self.bending + self.mean)
    }

    /// The greatest pressure, bending included. It is zero if the whole face is pulled open.
    pub fn compression(&self) -> f32 {
        larger(0.0, self.bending - self.mean)
    }

    /// The stress along the face, twisting included.
    pub fn shear(&self) -> f32 {
        self.shear
    }

    /// The greater of the tension and the compression.
    pub fn normal(&self) -> f32 {
        self.mean.abs() + self.bending
    }

    /// The mean stress across the face, without bending. It is positive if it pulls.
    pub fn mean(&self) -> f32 {
        self.mean
    }

    /// The least strength that bears it: the tension, a tenth of the compression, or two thirds of
    /// the shear that friction leaves, whichever is greatest.
    pub fn demand(&self) -> f32 {
        let sliding = self.shear - FRICTION * larger(0.0, -self.mean);
        let crushing = self.compression() / COMPRESSIVE_STRENGTH;
        larger(larger(self.tension(), crushing), sliding / SHEAR_STRENGTH)
    }
}
