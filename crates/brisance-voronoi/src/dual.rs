//! The Delaunay tetrahedra that cells are read from, and their circumcentres: the Voronoi vertices.

use core::ops::Range;

use brisance_arena::{Indices, Slots};
use brisance_delaunay::rings::ring_count;
use brisance_math::exact::{self, Point};
use brisance_math::{Vec3, meet, ratio};

/// The tetrahedralization that the cells are read from.
///
/// Corner `k` of tetrahedron `t` is number `4 * t + k`. A site's *star* is the corners that it
/// stands at, in rising order. A dropped or repeated site has none.
#[derive(Clone, Copy, Debug)]
pub struct Dual<'a> {
    pub(crate) shift: u32,
    pub(crate) points: &'a [Point],
    pub(crate) tetrahedra: u32,
    /// The site at each corner, and then each star.
    pub(crate) lists: Indices<'a>,
    /// Counted from the first star.
    pub(crate) star_ends: &'a [u32],
}

impl<'a> Dual<'a> {
    /// As [`crate::Diagram::spatial_order`]. Tetrahedra are made in spatial order.
    pub fn spatial_order(&self) -> impl Iterator<Item = u32> + use<'a> {
        let dual = *self;
        (0..4 * dual.tetrahedra).filter_map(move |corner| {
            let site = dual.lists.at(corner);
            (dual.lists.at(dual.star(site).next()?) == corner).then_some(site)
        })
    }

    /// Where a site's star is in the lists.
    #[inline]
    pub(crate) fn star(&self, site: u32) -> Range<u32> {
        let end = |site: u32| self.star_ends.get(site as usize).copied().unwrap_or(0);
        4 * self.tetrahedra + end(site.wrapping_sub(1))..4 * self.tetrahedra + end(site)
    }

    /// The number of sites, ghosts aside.
    #[inline]
    pub fn site_count(&self) -> u32 {
        self.star_ends.count()
    }

    /// How many faces a site's cell has, those with ghosts too. A dropped or repeated site has none.
    pub fn neighbour_count(&self, site: u32) -> u32 {
        let star = self.star(site);
        if star.is_empty() { 0 } else { ring_count(star.len()) as u32 }
    }

    /// A unit is 2 to this power steps: from 1 to 13.
    #[inline]
    pub fn shift(&self) -> u32 {
        self.shift
    }

    /// The number of tetrahedra.
    #[inline]
    pub fn tetrahedron_count(&self) -> u32 {
        self.tetrahedra
    }

    /// A site or a ghost, in units.
    #[inline]
    pub fn site(&self, index: u32) -> Point {
        self.points.at(index)
    }

    /// The sites at the corners of a tetrahedron.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn corners(&self, tetrahedron: u32) -> [u32; 4] {
        let (lists, first) = (&self.lists, 4 * tetrahedron);
        [lists.at(first), lists.at(first + 1), lists.at(first + 2), lists.at(first + 3)]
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
                *sum += exact::wide(weight, along);
            }
            (edge, second, third) = (second, third, edge);
        }
        (numerators, exact::triple(exact::cross(second, third), edge))
    }

    /// The circumcentre, rounded to steps. A coordinate beyond [`ratio::BOUND`] may be held there.
    pub fn centre(&self, corners: [u32; 4]) -> Point {
        let exact = || {
            let (numerators, denominator) = self.exact_centre(corners);
            ratio::round(numerators, denominator)
        };
        let estimate = self.estimate_rounded(corners);
        let held = |along: i32| along.clamp(-ratio::BOUND, ratio::BOUND);
        debug_assert!(estimate.is_none_or(|centre| centre.map(held) == exact()));
        estimate.unwrap_or_else(exact)
    }

    /// The same, if floats leave no doubt of it.
    #[inline(always)]
    fn estimate_rounded(&self, corners: [u32; 4]) -> Option<Point> {
        // With coarser units, a site could be out of the reach of `meet`.
        (exact::HAS_FPU && self.shift <= 4).then_some(())?;
        let (origin, [a, b, c]) = self.frame(corners);
        let level = |edge: Point| -(exact::dot(edge, edge) << ((self.shift - 1) % 4));
        let levels = [level(a), level(b), level(c)];
        let normals = [meet::direction(a), meet::direction(b), meet::direction(c)];
        let [x, y, z] = meet::rounded(normals, levels, |offset| {
            let value = |edge: Point, level: i64| exact::dot(edge, offset) + level;
            Some([value(a, levels[0]), value(b, levels[1]), value(c, levels[2])])
        })?;
        let place = |units: i32, offset: i32| (units << self.shift) + offset;
        Some([place(origin[0], x), place(origin[1], y), place(origin[2], z)])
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
