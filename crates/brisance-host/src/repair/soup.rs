//! Triangles in the course of repair, each remembering where it came from.

use brisance::math::Aabb;
use rustc_hash::FxHashMap;

use super::Error;
use super::topology::{self, has_three_corners};
use crate::model::{Point, Surface, triangle_vector};

/// Refuses a surface in which a triangle's attributes cannot be looked up.
pub fn check_lists(surface: &Surface) -> Result<(), Error> {
    check_attributes(surface)?;
    let is_missing = |&vertex: &u32| vertex as usize >= surface.positions.len();
    let bad = surface.triangles.iter().position(|corners| corners.iter().any(is_missing));
    bad.map_or(Ok(()), |triangle| Err(Error::BadTriangle { triangle }))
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
pub struct View<'a> {
    pub points: &'a [Point],
    pub triangles: &'a [[u32; 3]],
}

impl View<'_> {
    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    pub fn bounds(&self, triangles: impl IntoIterator<Item = u32>) -> Aabb<f64> {
        let corners = triangles.into_iter().flat_map(|triangle| self.corners(triangle));
        Aabb::around(corners).unwrap_or(Aabb::new(Point::ZERO, Point::ZERO))
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.triangles.len() as u32
    }

    pub fn centroid(&self, triangle: u32) -> Point {
        let [a, b, c] = self.corners(triangle);
        (a + b + c) / 3.0
    }

    /// The normal, with the length of the area.
    pub fn vector(&self, triangle: u32) -> Point {
        triangle_vector(self.corners(triangle))
    }

    pub fn area(&self, triangle: u32) -> f64 {
        self.vector(triangle).length()
    }

    /// The unit normal, or zero if there is no area.
    pub fn normal(&self, triangle: u32) -> Point {
        self.vector(triangle).normalized().unwrap_or_default()
    }

    /// The area of these triangles, and the signed volume that they enclose if they are closed.
    pub fn measure(&self, triangles: impl IntoIterator<Item = u32>) -> Measure {
        let (mut total, mut apex) = (Measure::default(), None);
        for triangle in triangles {
            let corners = self.corners(triangle);
            let vector = triangle_vector(corners);
            total.area += vector.length();
            total.volume += (corners[0] - *apex.get_or_insert(corners[0])).dot(vector) / 3.0;
        }
        total
    }
}

#[derive(Clone, Copy, Default)]
pub struct Measure {
    pub area: f64,
    pub volume: f64,
}

impl Measure {
    /// Whether the mean thickness is under twice `half`.
    pub fn is_thinner_than(&self, half: f64) -> bool {
        self.volume.abs() <= half * self.area
    }
}

/// Which of the model's triangles gives a triangle its looks.
#[derive(Clone, Copy, Default)]
pub struct Look {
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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Front {
    #[default]
    Ahead,
    Behind,
    Both,
    /// Its shell is wound both ways, or the model did not have it.
    Unknown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Over a hole: flat, in the colour of the source's middle.
    Cover,
    /// The edge of a thickened sheet: flat, in the colours of the source's edge.
    Rim,
    /// On the source or parallel to it, and shaded as it is.
    #[default]
    Face,
}

impl Front {
    pub fn turned(self) -> Self {
        match self {
            Self::Ahead => Self::Behind,
            Self::Behind => Self::Ahead,
            other => other,
        }
    }
}

impl Look {
    pub fn turned(self) -> Self {
        let is_turned = self.is_turned != (self.source == self.reverse);
        let (source, reverse) = (self.reverse, self.source);
        Self { source, reverse, is_turned, front: self.front.turned(), ..self }
    }

    /// That of a triangle which repair adds beside this one.
    pub fn added(self, kind: Kind) -> Self {
        Self { kind, front: Front::Unknown, ..self }
    }

    pub fn shows_front(&self) -> bool {
        matches!(self.front, Front::Ahead | Front::Both)
    }
}

#[derive(Clone, Default)]
pub struct Soup {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    pub looks: Vec<Look>,
}

impl Soup {
    /// A surface with its equal positions as one vertex, less the triangles that then lack a corner.
    pub fn welded(surface: &Surface) -> Result<Self, Error> {
        check_attributes(surface)?;
        let (points, places) = topology::weld(surface.positions.iter().copied());
        let mut soup = Self { points, ..Self::default() };
        for (index, triangle) in surface.triangles.iter().enumerate() {
            let is_finite = |&place: &u32| soup.points[place as usize].is_finite();
            let place = |vertex: u32| places.get(vertex as usize).copied().filter(is_finite);
            let [Some(a), Some(b), Some(c)] = triangle.map(place) else {
                return Err(Error::BadTriangle { triangle: index });
            };
            if has_three_corners([a, b, c]) {
                let source = index as u32;
                soup.push([a, b, c], Look { source, reverse: source, ..Look::default() });
            }
        }
        if soup.triangles.is_empty() { Err(Error::NoVolume) } else { Ok(soup) }
    }

    pub fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles }
    }

    pub fn first(&self, count: usize) -> View<'_> {
        View { points: &self.points, triangles: &self.triangles[..count] }
    }

    pub fn bounds(&self) -> Aabb<f64> {
        self.view().bounds(self.view().all())
    }

    pub fn push(&mut self, triangle: [u32; 3], look: Look) {
        self.triangles.push(triangle);
        self.looks.push(look);
    }

    pub fn turn(&mut self, triangle: u32) {
        self.triangles[triangle as usize].swap(1, 2);
        self.looks[triangle as usize] = self.looks[triangle as usize].turned();
    }

    /// Keeps the triangles that pass, and returns how many did not.
    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) -> usize {
        let (before, kept) = (self.triangles.len(), self.view().all().filter(|&k| keep(k)));
        (self.triangles, self.looks) =
            kept.map(|k| (self.triangles[k as usize], self.looks[k as usize])).unzip();
        before - self.triangles.len()
    }

    /// Gives each corner another vertex, and drops the triangles that then lack a corner.
    pub fn merge_vertices(&mut self, mut place: impl FnMut(u32) -> u32) {
        let all = self.triangles.iter().map(|corners| corners.map(&mut place)).zip(&self.looks);
        (self.triangles, self.looks) =
            all.filter(|&(corners, _)| has_three_corners(corners)).unzip();
    }

    /// Adds another soup, which shares no vertex with this one.
    pub fn append(&mut self, other: &Self) {
        let first = self.points.len() as u32;
        self.points.extend(&other.points);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|k| first + k)));
        self.looks.extend(&other.looks);
    }

    /// These triangles with only the points that they use, and where each of those is here.
    pub fn part(&self, triangles: impl IntoIterator<Item = u32>) -> (Self, Vec<u32>) {
        let (mut part, mut places, mut vertices) =
            (Self::default(), FxHashMap::default(), Vec::new());
        for triangle in triangles {
            let corners = self.triangles[triangle as usize].map(|vertex| {
                *places.entry(vertex).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            part.push(corners, self.looks[triangle as usize]);
        }
        part.points = vertices.iter().map(|&vertex| self.points[vertex as usize]).collect();
        (part, vertices)
    }
}
