//! How a fragment or a group weighs and turns.

use brisance_math::Vec3;

use crate::format::{FragmentHead, load};

/// The mass, volume, centre of mass and inertia of a fragment or a group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Mass {
    mass: f32,
    volume: f32,
    centre: Vec3,
    /// The tensor's xx, yy and zz.
    moments: Vec3,
    /// The tensor's xy, yz and zx.
    products: Vec3,
}

impl Mass {
    #[inline]
    pub(crate) fn of(record: &FragmentHead) -> Self {
        let [xx, yy, zz, xy, yz, zx] = record.inertia;
        Self {
            mass: record.mass.get(),
            volume: record.volume.get(),
            centre: load(record.centre),
            moments: load([xx, yy, zz]),
            products: load([xy, yz, zx]),
        }
    }

    /// Adds `other` by the parallel-axis theorem. Every term is about the centre so far, so
    /// nothing cancels however far that is from the origin.
    #[inline]
    fn add(&mut self, other: Self) {
        let mass = self.mass + other.mass;
        let share = if mass > 0.0 { other.mass / mass } else { 0.0 };
        let gap = other.centre - self.centre;
        let Vec3 { x, y, z } = gap;
        let reduced = self.mass * share;
        self.moments +=
            other.moments + Vec3::new(y * y + z * z, z * z + x * x, x * x + y * y) * reduced;
        self.products += other.products - Vec3::new(x * y, y * z, z * x) * reduced;
        self.centre += gap * share;
        self.volume += other.volume;
        self.mass = mass;
    }

    pub(crate) fn of_all<'a>(mut records: impl Iterator<Item = &'a FragmentHead>) -> Self {
        let mut sum = records.next().map(Self::of).unwrap_or_default();
        // The running centre is kept near zero, where its roundings are smallest.
        let origin = core::mem::replace(&mut sum.centre, Vec3::ZERO);
        for part in records.map(Self::of) {
            sum.add(Self { centre: part.centre - origin, ..part });
        }
        Self { centre: sum.centre + origin, ..sum }
    }

    /// The volume times the asset's density.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// The volume.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// The centre of mass.
    pub fn centroid(&self) -> [f32; 3] {
        self.centre.into()
    }

    /// The inertia tensor about the centre of mass, in the asset's axes, with the density in it.
    /// Entries off the diagonal carry their minus sign: `[0][1]` is −∫xy dm.
    pub fn inertia(&self) -> [[f32; 3]; 3] {
        let Vec3 { x: xx, y: yy, z: zz } = self.moments;
        let Vec3 { x: xy, y: yz, z: zx } = self.products;
        [[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]
    }
}
