//! Building a surface from polygons whose corners index separate lists, as in OBJ, PLY and OFF.

use super::error::check_counts;
use super::reading::Reading;
use super::{Error, ErrorKind, colour};
use crate::model::polygon::triangulate_ring;
use crate::model::{Point, Surface, widen};

/// An index that points at nothing.
pub(super) const NONE: u32 = u32::MAX;
/// The most corners that one polygon may have. Cutting a tangled one up takes quadratic time.
const MAX_CORNERS: usize = 10_000;
/// How many vertices at one position are tried for reuse, so that the search stays linear.
const SEARCH_DEPTH: usize = 16;

/// A corner's indices into the lists of [`Faces`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
    pub colour: u32,
}

impl Corner {
    /// A corner whose attributes, where there are any, have its position's index.
    pub(super) fn at(vertex: u32) -> Self {
        Self { position: vertex, uv: vertex, normal: vertex, colour: vertex }
    }
}

#[derive(Default)]
pub(super) struct Faces {
    pub positions: Vec<[f32; 3]>,
    /// With `v` running up, as these formats have it.
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[f32; 4]>,
    /// How many faces had under three corners.
    pub lines_and_points: usize,
    /// Whether the vertices have colours that those of faces must not replace, once that is known.
    keeps_vertex_colours: Option<bool>,
    last_face_colour: Option<[u32; 4]>,
    faces_differ_in_colour: bool,
    /// Each vertex made so far, with the one made before it at the same position.
    vertices: Vec<(Corner, u32)>,
    latest_at_position: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    ring: Vec<Point>,
    cover: Vec<[usize; 3]>,
}

impl Faces {
    pub(super) fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Adds a polygon. Its positions must have been added already.
    pub(super) fn add(&mut self, corners: &[Corner]) -> Result<(), Error> {
        if corners.len() < 3 {
            self.lines_and_points += 1;
            return Ok(());
        }
        check_corner_count(corners.len())?;
        check_counts(0, (self.triangles.len() + corners.len() - 2) as u64)?;
        self.latest_at_position.resize(self.positions.len(), NONE);
        if let &[a, b, c] = corners {
            let triangle = [self.vertex(a)?, self.vertex(b)?, self.vertex(c)?];
            self.triangles.push(triangle);
            return Ok(());
        }
        self.ring.clear();
        for corner in corners {
            self.ring.push(widen(self.position(corner)?));
        }
        let mut cover = std::mem::take(&mut self.cover);
        triangulate_ring(&self.ring, &mut cover);
        for [a, b, c] in cover.drain(..).map(|triangle| triangle.map(|k| corners[k])) {
            let triangle = [self.vertex(a)?, self.vertex(b)?, self.vertex(c)?];
            self.triangles.push(triangle);
        }
        self.cover = cover;
        Ok(())
    }

    /// Gives a face's corners a colour of their own, and returns its index in `colours`.
    ///
    /// Where a file has both kinds, those of faces are often a program's default. So, as in Blender,
    /// the vertices' stay, unless they are all one grey.
    pub(super) fn colour_face(&mut self, corners: &mut [Corner], colour: [f32; 4]) -> Option<u32> {
        let keeps = *self.keeps_vertex_colours.get_or_insert_with(|| {
            let mut given = self.colours.iter().filter(|colour| !colour[0].is_nan());
            let first = given.clone().next().map_or(0.0, |colour| colour[0]);
            given.any(|colour| colour[..3] != [first; 3])
        });
        let bits = colour.map(f32::to_bits);
        let last = self.last_face_colour.replace(bits);
        self.faces_differ_in_colour |= last.is_some_and(|last| last != bits);
        if keeps {
            return None;
        }
        if last != Some(bits) {
            self.colours.resize(self.colours.len().max(self.positions.len()), colour::UNSET);
            self.colours.push(colour);
        }
        let index = self.colours.len() as u32 - 1;
        corners.iter_mut().for_each(|corner| corner.colour = index);
        Some(index)
    }

    pub(super) fn warn_of_losses(&self, reading: &mut Reading) {
        reading.warn_of_lines_and_points(self.lines_and_points);
        if self.faces_differ_in_colour && self.keeps_vertex_colours == Some(true) {
            reading
                .warn("the colours of faces are left out, since their vertices have colours too");
        }
    }

    fn position(&self, corner: &Corner) -> Result<[f32; 3], Error> {
        match self.positions.get(corner.position as usize) {
            Some(&position) if position.iter().all(|value| value.is_finite()) => Ok(position),
            Some(&position) => Err(not_finite(position)),
            None => Err(out_of_range("vertex", corner.position, self.positions.len())),
        }
    }

    #[inline(always)]
    fn vertex(&mut self, corner: Corner) -> Result<u32, Error> {
        let latest = self.latest_at_position.get(corner.position as usize).copied().unwrap_or(NONE);
        let mut candidate = latest;
        for _ in 0..SEARCH_DEPTH {
            match self.vertices.get(candidate as usize) {
                Some(&(known, _)) if known == corner => return Ok(candidate),
                Some(&(_, earlier)) => candidate = earlier,
                None => break,
            }
        }
        self.position(&corner)?;
        let new = self.vertices.len() as u32;
        self.vertices.push((corner, latest));
        self.latest_at_position[corner.position as usize] = new;
        Ok(new)
    }

    /// The surface, with vertices in the order of their first use.
    pub(super) fn finish(self) -> Surface {
        let mut uvs = gather(&self.vertices, |corner| corner.uv, &self.uvs, [0.0; 2]);
        uvs.iter_mut().for_each(|[_, v]| *v = 1.0 - *v);
        Surface {
            positions: gather(&self.vertices, |corner| corner.position, &self.positions, [0.0; 3]),
            normals: gather(&self.vertices, |corner| corner.normal, &self.normals, [0.0; 3]),
            colours: gather(&self.vertices, |corner| corner.colour, &self.colours, colour::UNSET),
            uvs: if uvs.is_empty() { Vec::new() } else { vec![uvs] },
            triangles: self.triangles,
            ..Surface::default()
        }
    }
}

/// One value for each vertex, or none at all if no vertex has one.
fn gather<T: Copy>(
    vertices: &[(Corner, u32)],
    index: impl Fn(&Corner) -> u32,
    values: &[T],
    missing: T,
) -> Vec<T> {
    let found = vertices.iter().map(|(corner, _)| values.get(index(corner) as usize));
    if found.clone().all(|value| value.is_none()) {
        return Vec::new();
    }
    found.map(|value| *value.unwrap_or(&missing)).collect()
}

pub(super) fn check_corner_count(count: usize) -> Result<(), Error> {
    if count <= MAX_CORNERS {
        return Ok(());
    }
    let message = format!(
        "a face has more corners than the limit of {MAX_CORNERS}; export the model triangulated"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}

pub(super) fn out_of_range(what: &str, index: impl std::fmt::Display, count: usize) -> Error {
    Error::damaged(format!("{what} index {index} is out of range: there are {count}"))
}

pub(super) fn not_finite([x, y, z]: [f32; 3]) -> Error {
    let message = format!(
        "a face has a vertex at ({x}, {y}, {z}), which is not finite as 32-bit numbers; move or \
         delete that vertex"
    );
    Error::new(ErrorKind::Malformed, message)
}
