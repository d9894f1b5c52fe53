//! Triangles in the course of repair, each remembering where it came from.

use std::collections::HashMap;

use brisance::math::Aabb;

use super::Error;
use super::topology::{self, has_three_corners};
use crate::model::{Point, Surface, triangle_vector, widen};

/// The lengths that repair measures by.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The diagonal of the model's box.
    pub size: f64,
    /// Points this close count as one: 1e-5 of the size, or more where `f32` is coarser than that.
    pub tolerance: f64,
}

impl Scale {
    fn of(bounds: Aabb<f64>) -> Self {
        let size = bounds.size().length();
        let reach = bounds.min.max_abs().max(bounds.max.max_abs()).max(f32::MIN_POSITIVE.into());
        Self { size, tolerance: (1e-5 * size).max(2.0 * f64::from(f32::EPSILON) * reach) }
    }
}

/// A surface's positions and triangles once equal positions are one vertex.
pub(super) struct Welded {
    pub points: Vec<Point>,
    /// Those that still have three corners.
    pub triangles: Vec<[u32; 3]>,
    /// Each triangle's index in the surface.
    pub sources: Vec<u32>,
    pub bounds: Aabb<f64>,
    pub scale: Scale,
}

impl Welded {
    pub(super) fn of(surface: &Surface) -> Result<Self, Error> {
        check_attributes(surface)?;
        let (positions, places) = topology::weld(&surface.positions);
        let points: Vec<Point> = positions.into_iter().map(widen).collect();
        let (mut triangles, mut sources) = (Vec::new(), Vec::new());
        let mut is_used = vec![false; points.len()];
        for (index, triangle) in surface.triangles.iter().enumerate() {
            let place = |vertex: u32| {
                places.get(vertex as usize).copied().filter(|&at| points[at as usize].is_finite())
            };
            let [Some(a), Some(b), Some(c)] = triangle.map(place) else {
                return Err(Error::BadTriangle { triangle: index });
            };
            if has_three_corners([a, b, c]) {
                triangles.push([a, b, c]);
                sources.push(index as u32);
                [a, b, c].into_iter().for_each(|vertex| is_used[vertex as usize] = true);
            }
        }
        let used = points.iter().zip(is_used).filter_map(|(&point, used)| used.then_some(point));
        let bounds = Aabb::around(used).ok_or(Error::NoVolume)?;
        Ok(Self { points, triangles, sources, bounds, scale: Scale::of(bounds) })
    }

    /// Keeps the triangles that pass, and measures them again.
    pub(super) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let kept = (0..self.triangles.len()).filter(|&index| keep(index));
        (self.triangles, self.sources) =
            kept.map(|index| (self.triangles[index], self.sources[index])).unzip();
        let used = self.triangles.iter().flatten().map(|&vertex| self.points[vertex as usize]);
        self.bounds = Aabb::around(used).unwrap_or(self.bounds);
        self.scale = Scale::of(self.bounds);
    }

    pub(super) fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles }
    }
}

fn check_attributes(surface: &Surface) -> Result<(), Error> {
    let vertices = surface.positions.len();
    let lists = [
        ("normals", surface.normals.len(), vertices),
        ("colours", surface.colours.len(), vertices),
        ("tangents", surface.tangents.len(), vertices),
        ("material ids", surface.material_ids.len(), surface.triangles.len()),
    ];
    let mut lists =
        lists.into_iter().chain(surface.uvs.iter().map(|set| ("UVs", set.len(), vertices)));
    match lists.find(|&(_, found, expected)| found != 0 && found != expected) {
        Some((name, found, expected)) => Err(Error::BadAttribute { name, found, expected }),
        None => Ok(()),
    }
}

/// Indexed triangles, borrowed.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub points: &'a [Point],
    pub triangles: &'a [[u32; 3]],
}

impl View<'_> {
    pub(super) fn corners(&self, triangle: u32) -> [Point; 3] {
        self.triangles[triangle as usize].map(|vertex| self.points[vertex as usize])
    }

    pub(super) fn all(&self) -> std::ops::Range<u32> {
        0..self.triangles.len() as u32
    }

    pub(super) fn centroid(&self, triangle: u32) -> Point {
        let [a, b, c] = self.corners(triangle);
        (a + b + c) / 3.0
    }

    /// The normal, with the length of the area.
    pub(super) fn vector(&self, triangle: u32) -> Point {
        triangle_vector(self.corners(triangle))
    }

    /// The area of these triangles, and the signed volume that they enclose if they are closed.
    pub(super) fn measure(&self, triangles: impl IntoIterator<Item = u32>) -> Measure {
        let (mut total, mut apex) = (Measure { area: 0.0, volume: 0.0 }, None);
        for triangle in triangles {
            let corners = self.corners(triangle);
            let vector = triangle_vector(corners);
            total.area += vector.length();
            total.volume += (corners[0] - *apex.get_or_insert(corners[0])).dot(vector) / 3.0;
        }
        total
    }
}

#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub area: f64,
    pub volume: f64,
}

impl Measure {
    /// Whether the mean thickness is under twice `half`.
    pub(super) fn is_thinner_than(&self, half: f64) -> bool {
        self.volume.abs() <= half * self.area
    }
}

/// Which of the model's triangles gives a triangle its looks.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub source: u32,
    /// What is seen from behind: another triangle, if the model has one there, or else the same.
    pub reverse: u32,
    /// Whether it faces against its source.
    pub is_turned: bool,
    pub is_double_sided: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// On the source or parallel to it, and shaded as it is.
    Skin,
    /// The edge of a thickened sheet: flat, in the colours of the source's edge.
    Rim,
    /// Over a hole: flat, in the colour of the source's middle.
    Patch,
}

impl Origin {
    pub(super) fn turned(self) -> Self {
        let is_turned = self.is_turned != (self.source == self.reverse);
        Self { source: self.reverse, reverse: self.source, is_turned, ..self }
    }

    pub(super) fn as_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Soup {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    pub origins: Vec<Origin>,
}

impl From<Welded> for Soup {
    fn from(Welded { points, triangles, sources, .. }: Welded) -> Self {
        let origin = |source| Origin {
            source,
            reverse: source,
            is_turned: false,
            is_double_sided: false,
            kind: Kind::Skin,
        };
        Self { points, triangles, origins: sources.into_iter().map(origin).collect() }
    }
}

impl Soup {
    pub(super) fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles }
    }

    pub(super) fn measure(&self) -> Measure {
        self.view().measure(self.view().all())
    }

    pub(super) fn push(&mut self, triangle: [u32; 3], origin: Origin) {
        self.triangles.push(triangle);
        self.origins.push(origin);
    }

    pub(super) fn turn(&mut self, triangle: u32) {
        self.triangles[triangle as usize].swap(1, 2);
        self.origins[triangle as usize] = self.origins[triangle as usize].turned();
    }

    pub(super) fn turn_all(&mut self) {
        self.view().all().for_each(|triangle| self.turn(triangle));
    }

    /// Keeps the triangles that pass, and returns how many did not.
    pub(super) fn retain(&mut self, keep: impl Fn(u32, [u32; 3]) -> bool) -> usize {
        let (before, mut kept) = (self.triangles.len(), 0);
        for index in 0..before {
            if keep(index as u32, self.triangles[index]) {
                self.triangles[kept] = self.triangles[index];
                self.origins[kept] = self.origins[index];
                kept += 1;
            }
        }
        self.triangles.truncate(kept);
        self.origins.truncate(kept);
        before - kept
    }

    /// Adds another soup, which shares no vertex with this one.
    pub(super) fn append(&mut self, other: &Self) {
        let first = self.points.len() as u32;
        self.points.extend(&other.points);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|k| first + k)));
        self.origins.extend(&other.origins);
    }

    /// These triangles, with only the points that they use.
    pub(super) fn part(&self, triangles: &[u32]) -> Self {
        let (mut part, mut places) = (Self::default(), HashMap::new());
        for &triangle in triangles {
            let corners = self.triangles[triangle as usize].map(|vertex| {
                *places.entry(vertex).or_insert_with(|| {
                    part.points.push(self.points[vertex as usize]);
                    part.points.len() as u32 - 1
                })
            });
            part.push(corners, self.origins[triangle as usize]);
        }
        part
    }
}
