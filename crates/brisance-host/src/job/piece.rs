//! A piece of the graph, with all that a file or a picture needs.

use brisance::math::MassProperties;
use brisance::{Attributes, Interior, Vertex};
use brisance_arena::NONE;
use rustc_hash::FxHashMap;

use super::Part;
use super::outline::{Outline, are_apart, only_fragment};
use crate::model::Surface;

/// What [`Surface::material_ids`] holds for a cut face of a [`Piece`].
pub const INTERIOR: u32 = brisance::Mesh::INTERIOR;

/// A closed piece of a model, in the coordinates of the model's surface.
#[derive(Clone, Debug)]
pub struct Piece {
    outline: Outline,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    surface: Surface,
}

impl Piece {
    /// Without an `interior` it gets no surface.
    pub(super) fn new(
        outline: Outline,
        piece: brisance::Piece<'_>,
        attributes: Attributes,
        interior: Option<&Interior>,
    ) -> Self {
        let is_merged = only_fragment(piece).is_none();
        let mut welder = Welder::default();
        if !is_merged {
            welder.positions.extend(piece.fragments().flat_map(|only| only.positions()));
        }
        let most = piece.fragments().map(|fragment| fragment.triangles().len()).sum();
        let optional = [attributes.has_colours(), attributes.has_tangents()];
        let mut builder =
            SurfaceBuilder::new(attributes.uv_sets(), optional, interior.map_or(0, |_| most));
        let is_bare =
            !attributes.has_normals() && attributes.uv_sets() == 0 && optional == [false; 2];
        // In a loop of their own, one need not wait for the last.
        let mut normals = Vec::new();
        if is_bare && interior.is_some() {
            normals.reserve_exact(most);
            piece.triangles().for_each(|(fragment, at)| normals.push(fragment.surface_normal(at)));
        }
        let mut normals = normals.into_iter();
        let mut triangles = Vec::with_capacity(most);
        piece.triangles().for_each(|(fragment, index)| {
            let normal = normals.next().flatten();
            let mut corners = fragment.triangles()[index];
            let at = |vertex: u32| fragment.positions()[vertex as usize];
            let positions = [at(corners[0]), at(corners[1]), at(corners[2])];
            if is_merged {
                let Some(welded) = welder.triangle(positions) else { return };
                corners = welded;
            }
            triangles.push(corners);
            let Some(interior) = interior else { return };
            let material = fragment.material(index).unwrap_or(outline.cut_material);
            if let Some(normal) = normal {
                builder.flat_triangle(corners, positions, normal, material);
            } else if let Some(vertices) = fragment.triangle_vertices(index, interior) {
                builder.triangle(corners, &vertices, material);
            }
        });
        Self { outline, positions: welder.positions, triangles, surface: builder.finish() }
    }

    /// `None` if it has no triangle, or lacks what [`surface`](Self::surface) promises.
    pub(super) fn from_surface(
        name: String,
        mut surface: Surface,
        cut_material: u32,
    ) -> Option<Self> {
        let vertices = surface.positions.len();
        let optional = [surface.colours.len(), surface.tangents.len()];
        let is_whole = surface.normals.len() == vertices
            && !surface.uvs.is_empty()
            && surface.uvs.iter().all(|set| set.len() == vertices)
            && optional.iter().all(|length| [0, vertices].contains(length))
            && surface.material_ids.len() == surface.triangles.len()
            && surface.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < vertices);
        let mut welder = Welder::default();
        let welded: Vec<_> = is_whole
            .then(|| surface.corners().map(|corners| welder.triangle(corners)).collect())?;
        let drawn = surface.triangles.iter().zip(&surface.material_ids).zip(&welded);
        (surface.triangles, surface.material_ids) =
            drawn.filter_map(|((&triangle, &id), welded)| welded.map(|_| (triangle, id))).unzip();
        let triangles: Vec<_> = welded.into_iter().flatten().collect();
        let mass = MassProperties::of_triangles(surface.corners());
        let outline = Outline {
            name,
            cells: Vec::new(),
            mass,
            triangle_count: triangles.len(),
            part: None,
            cut_material,
        };
        (!triangles.is_empty()).then_some(Self {
            outline,
            positions: welder.positions,
            triangles,
            surface,
        })
    }

    pub(super) fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The model's name and a number, such as `barrel_007`: letters, digits and `_` only.
    pub fn name(&self) -> &str {
        self.outline.name()
    }

    /// The indices of the sites whose cells it came from, rising: one, unless it was merged.
    pub fn cells(&self) -> &[u32] {
        self.outline.cells()
    }

    /// The part that it came from. `None` if no job cut it.
    pub fn part(&self) -> Option<&Part> {
        self.outline.part()
    }

    /// The material id of its cut faces: [`INTERIOR`], or one of the subject's palette where cuts
    /// have several looks, as those of a window have.
    pub fn cut_material(&self) -> u32 {
        self.outline.cut_material
    }

    /// Its volume, centre of mass and inertia.
    pub fn mass_properties(&self) -> MassProperties {
        self.outline.mass_properties()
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
    /// has. Cut faces have the [`cut_material`](Self::cut_material); with no materials, the rest have 0.
    /// In a [list](super::Pieces::list), it is empty if [`Job::surfaces`](super::Job::surfaces) was off.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }
}

/// Gives merged fragments one vertex in each place.
#[derive(Default)]
pub(super) struct Welder {
    positions: Vec<[f32; 3]>,
    indices: FxHashMap<[u32; 3], u32>,
}

impl Welder {
    /// `None` if rounding to `f32` has put two of its corners in one place.
    pub fn triangle(&mut self, corners: [[f32; 3]; 3]) -> Option<[u32; 3]> {
        let weld = |position: [f32; 3]| {
            // Adding zero turns −0 into 0.
            *self.indices.entry(position.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
                self.positions.push(position);
                self.positions.len() as u32 - 1
            })
        };
        are_apart(&corners).then(|| corners.map(weld))
    }
}

/// Builds a surface in which corners share a vertex if they share a position and all attributes.
pub(super) struct SurfaceBuilder {
    surface: Surface,
    /// Whether it has colours, and tangents.
    optional: [bool; 2],
    places: Vec<Place>,
    /// For each vertex, the one before it in its place.
    before: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Place {
    latest: u32,
    /// A bit for each normal here, by its hash. It spares most searches on a faceted surface.
    normals: u64,
}

impl SurfaceBuilder {
    /// The tip of a cone can have thousands of normals, and a repeated vertex does no harm.
    const MOST_COMPARED: usize = 16;

    pub fn new(uv_sets: usize, optional: [bool; 2], faces: usize) -> Self {
        let surface = Surface {
            positions: Vec::with_capacity(3 * faces),
            normals: Vec::with_capacity(3 * faces),
            uvs: (0..uv_sets.max(1)).map(|_| Vec::with_capacity(3 * faces)).collect(),
            triangles: Vec::with_capacity(faces),
            material_ids: Vec::with_capacity(faces),
            ..Surface::default()
        };
        Self { surface, optional, places: Vec::new(), before: Vec::with_capacity(3 * faces) }
    }

    /// There may be a million pieces, so none keeps spare room.
    pub fn finish(self) -> Surface {
        let mut surface = self.surface;
        surface.positions.shrink_to_fit();
        surface.normals.shrink_to_fit();
        surface.uvs.iter_mut().for_each(Vec::shrink_to_fit);
        surface.colours.shrink_to_fit();
        surface.tangents.shrink_to_fit();
        surface
    }

    /// `corners` number the places of its vertices.
    pub fn triangle(&mut self, mut corners: [u32; 3], vertices: &[Vertex; 3], material: u32) {
        for (corner, vertex) in corners.iter_mut().zip(vertices) {
            *corner = self.vertex(*corner, vertex.position(), vertex.normal(), Some(vertex));
        }
        self.surface.triangles.push(corners);
        self.surface.material_ids.push(material);
    }

    /// The same for one that has nothing but a normal.
    #[inline(always)]
    fn flat_triangle(
        &mut self,
        [a, b, c]: [u32; 3],
        [p, q, r]: [[f32; 3]; 3],
        normal: [f32; 3],
        material: u32,
    ) {
        let a = self.vertex(a, p, normal, None);
        let b = self.vertex(b, q, normal, None);
        let c = self.vertex(c, r, normal, None);
        self.surface.triangles.push([a, b, c]);
        self.surface.material_ids.push(material);
    }

    /// `rest` has its other attributes, if there are any.
    #[inline(always)]
    fn vertex(
        &mut self,
        place: u32,
        position: [f32; 3],
        normal @ [x, y, z]: [f32; 3],
        rest: Option<&Vertex>,
    ) -> u32 {
        let Self { surface, optional: [has_colours, has_tangents], places, before } = self;
        if places.len() <= place as usize {
            places.resize(2 * place as usize + 1, Place { latest: NONE, normals: 0 });
        }
        let place = &mut places[place as usize];
        // Adding zero turns −0 into 0.
        let hash = (x + 0.3 * y + 0.7 * z + 0.0).to_bits().wrapping_mul(0x9e37_79b9);
        let bit = 1 << (hash >> 26);
        if place.normals & bit != 0 {
            let earlier = |&known: &u32| Some(before[known as usize]).filter(|&it| it != NONE);
            let is_same = |&known: &u32| {
                surface.normals[known as usize] == normal && has_rest(surface, known as usize, rest)
            };
            let here = std::iter::successors(Some(place.latest), earlier);
            if let Some(known) = here.take(Self::MOST_COMPARED).find(is_same) {
                return known;
            }
        }
        let new = surface.positions.len() as u32;
        before.push(place.latest);
        *place = Place { latest: new, normals: place.normals | bit };
        surface.positions.push(position);
        surface.normals.push(normal);
        let Some(rest) = rest else {
            surface.uvs[0].push([0.0; 2]);
            return new;
        };
        surface.uvs.iter_mut().enumerate().for_each(|(set, uvs)| uvs.push(rest.uv(set)));
        surface.colours.extend(has_colours.then(|| rest.colour()));
        surface.tangents.extend(has_tangents.then(|| rest.tangent()));
        new
    }
}

#[inline(always)]
fn has_rest(surface: &Surface, known: usize, rest: Option<&Vertex>) -> bool {
    let Some(rest) = rest else { return surface.uvs[0][known] == [0.0; 2] };
    surface.uvs.iter().enumerate().all(|(set, uvs)| uvs[known] == rest.uv(set))
        && surface.colours.get(known).is_none_or(|&colour| colour == rest.colour())
        && surface.tangents.get(known).is_none_or(|&tangent| tangent == rest.tangent())
}
