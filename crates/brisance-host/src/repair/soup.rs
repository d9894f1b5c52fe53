//! Triangles in the course of repair, each remembering where it came from.

use brisance::math::Aabb;
use rustc_hash::FxHashMap;

use super::Error;
use super::grid::Grid;
use super::topology::{self, has_three_corners};
use crate::model::{Point, Surface, triangle_vector, widen};

/// A surface's positions and triangles once equal positions are one vertex.
pub(super) struct Welded {
    pub points: Vec<Point>,
    /// Those that still have three corners.
    pub triangles: Vec<[u32; 3]>,
    /// Each triangle's index in the surface.
    pub sources: Vec<u32>,
    pub bounds: Aabb<f64>,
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
        Ok(Self { points, triangles, sources, bounds })
    }

    /// Keeps the triangles that pass, and measures them again.
    pub(super) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let kept = (0..self.triangles.len()).filter(|&index| keep(index));
        (self.triangles, self.sources) =
            kept.map(|index| (self.triangles[index], self.sources[index])).unzip();
        let used = self.triangles.iter().flatten().map(|&vertex| self.points[vertex as usize]);
        self.bounds = Aabb::around(used).unwrap_or(self.bounds);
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
    #[inline(always)]
    pub(super) fn corners(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    pub(super) fn bounds(&self, triangles: impl IntoIterator<Item = u32>) -> Aabb<f64> {
        let corners = triangles.into_iter().flat_map(|triangle| self.corners(triangle));
        Aabb::around(corners).unwrap_or(Aabb::new(Point::ZERO, Point::ZERO))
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

    /// The unit normal, or zero if there is no area.
    pub(super) fn normal(&self, triangle: u32) -> Point {
        self.vector(triangle).normalized().unwrap_or_default()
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
    /// The area of the source's shell. Of two that lie in one place, the smaller is a decal.
    pub shell_area: f32,
    /// Whether it faces against its source.
    pub is_turned: bool,
    /// Whether it shows the front that lies just under it, as if that were projected onto it.
    pub is_projected: bool,
    pub front: Front,
    pub kind: Kind,
}

/// The side from which a player sees a triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Front {
    Ahead,
    Behind,
    Both,
    /// Its shell is wound both ways, or the model did not have it.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// Over a hole: flat, in the colour of the source's middle.
    Cover,
    /// The edge of a thickened sheet: flat, in the colours of the source's edge.
    Rim,
    /// On the source or parallel to it, and shaded as it is.
    Face,
}

impl Front {
    pub(super) fn turned(self) -> Self {
        match self {
            Self::Ahead => Self::Behind,
            Self::Behind => Self::Ahead,
            other => other,
        }
    }
}

impl Origin {
    pub(super) fn turned(self) -> Self {
        let is_turned = self.is_turned != (self.source == self.reverse);
        let (source, reverse) = (self.reverse, self.source);
        Self { source, reverse, is_turned, front: self.front.turned(), ..self }
    }

    pub(super) fn turned_if(self, turns: bool) -> Self {
        if turns { self.turned() } else { self }
    }

    /// That of a triangle which repair adds beside this one.
    pub(super) fn added(self, kind: Kind) -> Self {
        Self { kind, front: Front::Unknown, ..self }
    }

    pub(super) fn shows_front(&self) -> bool {
        matches!(self.front, Front::Ahead | Front::Both)
    }
}

#[derive(Clone, Default)]
pub(super) struct Soup {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    pub origins: Vec<Origin>,
}

impl Soup {
    pub(super) fn on_grid(Welded { points, triangles, sources, .. }: Welded, grid: &Grid) -> Self {
        let origin = |source| Origin {
            source,
            reverse: source,
            shell_area: 0.0,
            is_turned: false,
            is_projected: false,
            front: Front::Ahead,
            kind: Kind::Face,
        };
        let points = points.into_iter().map(|point| grid.place(point)).collect();
        Self { points, triangles, origins: sources.into_iter().map(origin).collect() }
    }

    pub(super) fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles }
    }

    pub(super) fn first(&self, count: usize) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles[..count] }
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

    /// These triangles with only the points that they use, and where each of those is here.
    pub(super) fn part(&self, triangles: impl IntoIterator<Item = u32>) -> (Self, Vec<u32>) {
        let (mut part, mut places, mut vertices) =
            (Self::default(), FxHashMap::default(), Vec::new());
        for triangle in triangles {
            let corners = self.triangles[triangle as usize].map(|vertex| {
                *places.entry(vertex).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            part.push(corners, self.origins[triangle as usize]);
        }
        part.points = vertices.iter().map(|&vertex| self.points[vertex as usize]).collect();
        (part, vertices)
    }
}
