//! One fragment, or several merged, with all that a file or a picture needs.

use std::collections::HashMap;

use brisance::math::MassProperties;
use brisance::{Attributes, Fragment, Interior, Source, Vertex};

use crate::model::Surface;

/// What [`Surface::material_ids`] holds for a cut face of a [`Piece`].
pub const INTERIOR: u32 = brisance::Mesh::INTERIOR;

/// A closed piece of a model, in the coordinates of the model's surface.
#[derive(Clone, Debug)]
pub struct Piece {
    name: String,
    cells: Vec<u32>,
    mass: MassProperties,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    surface: Surface,
}

/// A triangle of one of a piece's fragments.
#[derive(Clone, Copy)]
struct Face {
    part: usize,
    index: usize,
    corners: [u32; 3],
}

impl Piece {
    pub(super) fn new(
        name: String,
        parts: &[&Fragment<'_>],
        attributes: Attributes,
        interior: &Interior,
    ) -> Self {
        let (positions, faces) = match parts {
            [only] => {
                let face = |(index, &corners)| Face { part: 0, index, corners };
                (only.positions().to_vec(), only.triangles().iter().enumerate().map(face).collect())
            }
            _ => join(parts),
        };
        let mut dresser = Dresser::new(attributes, positions.len(), faces.len());
        for &Face { part, index, corners } in &faces {
            let vertices =
                parts[part].triangle_vertices(index, interior).expect("its own triangle");
            let triangle = [0, 1, 2].map(|k| dresser.vertex(corners[k], &vertices[k]));
            dresser.surface.triangles.push(triangle);
            dresser.surface.material_ids.push(parts[part].material(index).unwrap_or(INTERIOR));
        }
        let mut cells: Vec<u32> = parts.iter().map(|part| part.cell()).collect();
        cells.dedup();
        let mass = parts.iter().map(|part| part.mass_properties()).reduce(|a, b| a.combined(&b));

        Self {
            name,
            cells,
            mass: mass.unwrap_or_default(),
            positions,
            triangles: faces.iter().map(|face| face.corners).collect(),
            surface: dresser.finish(),
        }
    }

    /// The model's name and a number, such as `barrel_007`: letters, digits and `_` only.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The indices of the sites whose cells it came from, rising: one, unless it was merged.
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// Its volume, centre of mass and inertia.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// The vertices of the closed mesh.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The closed mesh, with no seams. Cuts between merged fragments are gone.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The same triangles in the same order, to be drawn: split at seams and hard edges.
    ///
    /// It always has normals, one UV set or more, and material ids, and has whatever else the model
    /// has. Cut faces have the id [`INTERIOR`]; a model without materials gives the others 0.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }
}

/// Welds fragments and leaves out each pair of cut triangles that face each other.
fn join(parts: &[&Fragment<'_>]) -> (Vec<[f32; 3]>, Vec<Face>) {
    let (mut numbers, mut welded) = (HashMap::new(), Vec::new());
    let mut faces: Vec<Option<Face>> = Vec::new();
    let mut unmatched: HashMap<[u32; 3], Vec<usize>> = HashMap::new();
    for (part, fragment) in parts.iter().enumerate() {
        let weld = |&position: &[f32; 3]| {
            *numbers.entry(position.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
                welded.push(position);
                welded.len() as u32 - 1
            })
        };
        let numbers: Vec<u32> = fragment.positions().iter().map(weld).collect();
        for (index, triangle) in fragment.triangles().iter().enumerate() {
            let corners @ [a, b, c] = triangle.map(|vertex| numbers[vertex as usize]);
            if a == b || b == c || c == a {
                continue;
            }
            if matches!(fragment.source(index), Some(Source::Cut { .. })) {
                let mirror = unmatched.get_mut(&lowest_first([c, b, a])).and_then(Vec::pop);
                if let Some(mirror) = mirror {
                    faces[mirror] = None;
                    continue;
                }
                unmatched.entry(lowest_first(corners)).or_default().push(faces.len());
            }
            faces.push(Some(Face { part, index, corners }));
        }
    }
    let (mut kept, mut positions) = (vec![None; welded.len()], Vec::new());
    let mut keep = |vertex: u32| {
        *kept[vertex as usize].get_or_insert_with(|| {
            positions.push(welded[vertex as usize]);
            positions.len() as u32 - 1
        })
    };
    let faces = faces.into_iter().flatten();
    let faces = faces.map(|face| Face { corners: face.corners.map(&mut keep), ..face }).collect();
    (positions, faces)
}

fn lowest_first([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

/// Builds a surface in which corners share a vertex if they share a position and all attributes.
struct Dresser {
    surface: Surface,
    attributes: Attributes,
    /// For each position its latest vertex, and for each vertex the one before it there.
    latest: Vec<Option<u32>>,
    before: Vec<Option<u32>>,
}

impl Dresser {
    /// The tip of a cone can have thousands of normals, and a repeated vertex does no harm.
    const MOST_COMPARED: usize = 16;

    fn new(attributes: Attributes, positions: usize, faces: usize) -> Self {
        let uvs = vec![Vec::new(); attributes.uv_sets().max(1)];
        let (triangles, material_ids) = (Vec::with_capacity(faces), Vec::with_capacity(faces));
        let surface = Surface { uvs, triangles, material_ids, ..Surface::default() };
        Self { surface, attributes, latest: vec![None; positions], before: Vec::new() }
    }

    /// There may be a million pieces, so none keeps spare room.
    fn finish(self) -> Surface {
        let mut surface = self.surface;
        surface.positions.shrink_to_fit();
        surface.normals.shrink_to_fit();
        surface.uvs.iter_mut().for_each(Vec::shrink_to_fit);
        surface.colours.shrink_to_fit();
        surface.tangents.shrink_to_fit();
        surface
    }

    fn vertex(&mut self, position: u32, vertex: &Vertex) -> u32 {
        let Self { surface, attributes, latest, before } = self;
        let uv = |set: usize| vertex.uv(set);
        let is_same = |&known: &u32| {
            let known = known as usize;
            surface.normals[known] == vertex.normal()
                && surface.uvs.iter().enumerate().all(|(set, uvs)| uvs[known] == uv(set))
                && surface.colours.get(known).is_none_or(|&colour| colour == vertex.colour())
                && surface.tangents.get(known).is_none_or(|&tangent| tangent == vertex.tangent())
        };
        let latest = &mut latest[position as usize];
        let earlier = std::iter::successors(*latest, |&known| before[known as usize]);
        if let Some(known) = earlier.take(Self::MOST_COMPARED).find(is_same) {
            return known;
        }
        let new = surface.positions.len() as u32;
        before.push(latest.replace(new));
        surface.positions.push(vertex.position());
        surface.normals.push(vertex.normal());
        surface.uvs.iter_mut().enumerate().for_each(|(set, uvs)| uvs.push(uv(set)));
        surface.colours.extend(attributes.has_colours().then(|| vertex.colour()));
        surface.tangents.extend(attributes.has_tangents().then(|| vertex.tangent()));
        new
    }
}

/// A name that every format and importer takes as one word, and none cuts short.
pub(super) fn plain_name(name: &str, fallback: &str) -> String {
    const MOST_BYTES: usize = 44;
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let mut plain = words.join("_");
    plain.truncate(plain.floor_char_boundary(MOST_BYTES));
    if plain.is_empty() { fallback.into() } else { plain }
}
