//! The Delaunay tetrahedra that cells are read from, and their circumcentres: the Voronoi vertices.

use brisance_arena::Slots;
use brisance_delaunay::Tetrahedron;
use brisance_math::exact::{self, Point, wide};
use brisance_math::{Vec3, ratio};
use bytemuck::{Pod, Zeroable};

/// The tetrahedra around a site: one of them, and how many. A dropped or repeated site has none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Star {
    pub tetrahedron: u32,
    pub size: u32,
}

/// The tetrahedralization that the cells are read from.
#[derive(Clone, Copy, Debug)]
pub struct Dual<'a> {
    pub(crate) shift: u32,
    pub(crate) points: &'a [Point],
    pub(crate) stars: &'a [Star],
    pub(crate) tetrahedra: &'a [Tetrahedron],
}

impl<'a> Dual<'a> {
    /// As [`crate::Diagram::spatial_order`]. Tetrahedra are made in spatial order.
    pub fn spatial_order(&self) -> impl Iterator<Item = u32> + use<'a> {
        let Self { stars, tetrahedra, .. } = *self;
        tetrahedra.iter().zip(0..).flat_map(move |(tetrahedron, index)| {
            let starts_here = move |site: &u32| {
                stars.get(*site as usize).is_some_and(|star| star.tetrahedron == index)
            };
            tetrahedron.corners.into_iter().filter(starts_here)
        })
    }

    /// The number of sites, ghosts aside.
    #[inline]
    pub fn site_count(&self) -> u32 {
        self.stars.count()
    }

    /// How many faces a site's cell has, those with ghosts too. A dropped or repeated site has none.
    pub fn neighbour_count(&self, site: u32) -> u32 {
        // By Euler's formula.
        self.stars
            .get(site as usize)
            .filter(|star| star.size > 0)
            .map_or(0, |star| star.size / 2 + 2)
    }

    /// A unit is 2 to this power steps: from 1 to 13.
    #[inline]
    pub fn shift(&self) -> u32 {
        self.shift
    }

    /// The number of tetrahedra.
    #[inline]
    pub fn tetrahedron_count(&self) -> u32 {
        self.tetrahedra.count()
    }

    /// A site or a ghost, in units.
    #[inline]
    pub fn site(&self, index: u32) -> Point {
        self.points.at(index)
    }

    /// The corners of a tetrahedron, unless it is outside the ghosts.
    #[inline]
    pub fn corners(&self, tetrahedron: u32) -> Option<[u32; 4]> {
        let tetrahedron = self.tetrahedra.get(tetrahedron as usize)?;
        tetrahedron.infinite_corner().is_none().then_some(tetrahedron.corners)
    }

    /// The first corner, and the edges from there to the others.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    fn frame(&self, [origin, a, b, c]: [u32; 4]) -> (Point, [Point; 3]) {
        let origin = self.site(origin);
        let edge = |site| exact::difference(self.site(site), origin);
        (origin, [edge(a), edge(b), edge(c)])
    }

    /// The circumcentre in steps, by Cramer's rule: numerators under 2^119 over a denominator in
    /// 1..2^79.
    fn exact_centre(&self, corners: [u32; 4]) -> ([i128; 3], i128) {
        let (origin, [mut edge, mut second, mut third]) = self.frame(corners);
        let mut numerators = [0; 3];
        for _ in 0..3 {
            // The bisector with the first corner is `2 edge · centre = edge · (edge + 2 origin)`.
            let far = [edge[0] + 2 * origin[0], edge[1] + 2 * origin[1], edge[2] + 2 * origin[2]];
            // The `% 16` changes nothing, and spares a device the code for longer shifts.
            let weight = exact::dot(edge, far) << ((self.shift - 1) % 16);
            for (sum, &along) in numerators.iter_mut().zip(&exact::cross(second, third)) {
                *sum += wide(weight, along);
            }
            (edge, second, third) = (second, third, edge);
        }
        (numerators, exact::triple(exact::cross(second, third), edge))
    }

    /// The circumcentre, rounded to steps and held within [`ratio::BOUND`].
    pub fn centre(&self, corners: [u32; 4]) -> Point {
        let exact = || {
            let (numerators, denominator) = self.exact_centre(corners);
            ratio::round(numerators, denominator)
        };
        if !cfg!(small)
            && let Some(estimate) = self.estimate_centre(corners)
            && estimate.max_abs() < f64::from(exact::LIMIT)
        {
            // In 65,536ths of a step, raised by a half, with room for the error on either side.
            let fine = estimate.to_array().map(|steps| (steps * 65536.0) as i64 + 32768);
            let doubt = 1 << (self.shift % 16);
            // Both ends of that range round to the same step.
            if fine.iter().all(|fine| (fine - doubt) >> 16 == (fine + doubt) >> 16) {
                let centre = fine.map(|fine| (fine >> 16) as i32);
                debug_assert_eq!(centre, exact());
                return centre;
            }
        }
        exact()
    }

    /// The circumcentre in steps, to within 2^-18 of a unit, if floats can give that.
    #[inline(always)]
    fn estimate_centre(&self, corners: [u32; 4]) -> Option<Vec3<f64>> {
        let float = |[x, y, z]: Point| Vec3::new(f64::from(x), f64::from(y), f64::from(z));
        let (origin, [a, b, c]) = self.frame(corners);
        let (a, b, c) = (float(a), float(b), float(c));
        let (la, lb, lc, across) = (a.dot(a), b.dot(b), c.dot(c), b.cross(c));
        let (volume, size) = (a.dot(across), la + lb + lc);
        let offset = (across * la + a.cross(b * lc - c * lb)) * (0.5 / volume);
        // Those squares and that cross product are exact. With u = 2^-53, the volume is off by under
        // u size^1.5 and the numerator by under 4 u size^2, so the offset is by under
        // 8 u √(size + offset²) size^1.5 / volume.
        let is_sharp = (size + offset.dot(offset)) * (size * size * size)
            < (1u64 << 62) as f64 * volume * volume;
        is_sharp.then(|| (float(origin) + offset) * f64::from(1 << self.shift))
    }

    /// The circumcentre in steps, to within a few millionths of a unit if it is inside the ghosts.
    #[inline]
    pub(crate) fn float_centre(&self, corners: [u32; 4]) -> Vec3<f64> {
        self.estimate_centre(corners).unwrap_or_else(|| {
            let (numerators, denominator) = self.exact_centre(corners);
            Vec3::from(numerators.map(ratio::to_f64)) / ratio::to_f64(denominator)
        })
    }
}
