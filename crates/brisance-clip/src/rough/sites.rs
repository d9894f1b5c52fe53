//! The sites on the lattice, and which is nearest to a place.

use brisance_arena::{Arena, Full, Slots, Span};
use brisance_math::exact::{self, Point};
use brisance_math::{Aabb, Grid, Vec3};
use brisance_voronoi::{Builder, Dual, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::lattice::Lattice;
use crate::{Error, Solid};

/// The diagram's grid has 2^14 steps to an edge, and so 2^6 to a fine part.
const EXPONENT: i32 = -14;
const STEPS_A_PART: i32 = 64;

/// Begins the diagram of the sites as they lie on the lattice. Tells the most words that it used.
pub fn begin(
    solid: &Solid<'_>,
    lattice: &Lattice,
    sites: &[[f32; 3]],
    words: &mut [u32],
) -> Result<(Builder, usize), Error> {
    let front = words.len().checked_sub(sites.len().saturating_mul(3)).ok_or(Full)?;
    let (words, places) = words.split_at_mut_checked(front).ok_or(Full)?;
    let places = Arena::new(places).take::<[f32; 3]>(sites.len())?;
    for (place, &site) in places.iter_mut().zip(sites) {
        let far = lattice.place(solid.grid.steps_to(site).into());
        // A site that is all but infinitely far must stay finite, and in its direction.
        *place = (far / (far.max_abs() * 1e-12).max(1.0)).cast::<f32>().into();
    }
    let Aabb { min, max } = lattice.around(solid.extent);
    let margin = Vec3::new(2.0, 2.0, 2.0);
    let grid = Grid::from_parts([0.0; 3], EXPONENT).ok_or(Error::ScaleOutOfRange)?;
    let diagram = Builder::new(places, &Aabb::new(min - margin, max + margin), grid, words);
    let diagram = diagram.map_err(Error::of_diagram)?;
    Ok((diagram, diagram.peak_words() + 3 * sites.len()))
}

/// Lists each site's neighbours, a few sites at a time. The table holds where each site's list
/// starts, where the last one ends, and the lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lister {
    pub table: Span,
    done: u32,
}

impl Lister {
    /// Tells whether all are listed. `arena` begins at the table.
    pub fn advance(
        &mut self,
        dual: &Dual<'_>,
        count: usize,
        arena: &mut Arena<'_>,
    ) -> Result<bool, Full> {
        let sites = dual.site_count();
        if self.done == 0 {
            let lists: u32 = (0..sites).map(|site| dual.neighbour_count(site)).sum();
            self.table = Span::new::<u32>(arena.used(), (sites + 1 + lists) as usize);
        }
        let table = arena.take::<u32>(self.table.end() - self.table.start())?;
        table.set(0, sites + 1);
        for site in (self.done..sites).take(count) {
            let mut end = table.at(site);
            arena.scope(|arena| {
                for face in Polyhedron::new(dual, site, arena)?.faces {
                    if face.neighbour < sites {
                        table.set(end, face.neighbour);
                        end += 1;
                    }
                }
                Ok(())
            })?;
            table.set(site + 1, end);
            self.done += 1;
        }
        Ok(self.done == sites)
    }
}

/// The plane between two sites.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Bisector {
    pub slope: Point,
    pub at_middle: i64,
}

impl Bisector {
    /// Positive where the second site is nearer.
    #[inline(always)]
    pub fn value(&self, place: Point) -> i64 {
        exact::dot(self.slope, place) + self.at_middle
    }
}

/// Places are in fine parts from the middle of the lattice.
#[derive(Clone, Copy)]
pub struct Sites<'a> {
    pub dual: Dual<'a>,
    pub table: &'a [u32],
}

impl<'a> Sites<'a> {
    /// Those across the faces of its flat cell, but for the ghosts.
    pub fn neighbours(&self, site: u32) -> &'a [u32] {
        let list = self.table.at(site) as usize..self.table.at(site + 1) as usize;
        self.table.get(list).unwrap_or_default()
    }

    /// Grows with the square of the distance, by an amount that is the same for all sites.
    /// Sites are within 2^22 units of 2^13 steps, so it is under 2^59.
    #[inline]
    fn power(&self, site: u32, place: Point) -> i64 {
        let ([x, y, z], shift) = (self.dual.site(site), (self.dual.shift() - 1) % 16);
        let term = |units: i32, parts: i32| {
            i64::from(units) * ((i64::from(units) << shift) - i64::from(parts * STEPS_A_PART))
        };
        term(x, place[0]) + term(y, place[1]) + term(z, place[2])
    }

    /// The other way round, it is the same with every sign changed.
    #[inline]
    pub fn bisector(&self, from: u32, to: u32) -> Bisector {
        let (from, to) = (self.dual.site(from), self.dual.site(to));
        let squares = exact::dot(from, from) - exact::dot(to, to);
        Bisector {
            slope: exact::difference(to, from).map(|units| units * STEPS_A_PART),
            at_middle: squares << ((self.dual.shift() - 1) % 16),
        }
    }

    /// The nearest site, and the lowest of those. The diagram breaks ties by the same rule, so a
    /// walk from any site that has a cell ends there.
    pub fn nearest(&self, start: u32, place: Point) -> u32 {
        let mut best = (self.power(start, place), start);
        loop {
            let (_, site) = best;
            for &other in self.neighbours(site) {
                let power = self.power(other, place);
                if power <= best.0 {
                    best = best.min((power, other));
                }
            }
            if best.1 == site {
                return site;
            }
        }
    }
}
