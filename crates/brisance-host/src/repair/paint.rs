//! Brings the model's attributes back onto a repaired solid.

use rustc_hash::FxHashMap;

use super::proximity::nearest_weights;
use super::rays::Hit;
use super::sight::Scene;
use super::soup::{Kind, Look, Soup};
use crate::model::{Point, Surface, narrow, triangle_vector, widen};

/// Gives each triangle that was no front the looks of the front that lies within `reach` under it.
pub fn show_what_is_under(solid: &mut Soup, scene: &Scene, reach: f64) {
    for triangle in solid.view().all() {
        let (own, normal) = (solid.looks[triangle as usize], solid.view().normal(triangle));
        if own.shows_front() || normal == Point::ZERO {
            continue;
        }
        let is_front = |hit: &Hit| scene.sight(hit.side()).is_front();
        let start = solid.view().centroid(triangle) + normal;
        let Some(hit) = scene.walls.target().nearest(start, -normal, reach, is_front) else {
            continue;
        };
        let fronts = scene.walls.looks(hit.side()).filter(Look::shows_front);
        if let Some(under) = fronts.min_by(|a, b| a.shell_area.total_cmp(&b.shell_area)) {
            solid.looks[triangle as usize] = Look { is_projected: true, ..under.added(own.kind) };
        }
    }
}

/// Gives each corner the attributes of the nearest point on its source triangle.
pub fn paint(solid: &Soup, model: &Surface) -> Surface {
    let surface = Surface { uvs: vec![Vec::new(); model.uvs.len()], ..Surface::default() };
    let mut painter = Painter { model, surface, known: FxHashMap::default(), key: Vec::new() };
    let lists = [model.normals.len(), model.colours.len(), model.tangents.len(), model.uvs.len()];
    if lists == [0; 4] {
        let (solid, _) = solid.part(solid.view().all());
        painter.surface =
            Surface::new(solid.points.into_iter().map(narrow).collect(), solid.triangles);
    } else {
        for (triangle, look) in solid.view().all().zip(&solid.looks) {
            let facing = solid.view().vector(triangle);
            let corners =
                solid.view().corners(triangle).map(|point| painter.vertex(point, facing, look));
            painter.surface.triangles.push(corners);
        }
    }
    let ids = solid.looks.iter().filter_map(|look| model.material_ids.get(look.source as usize));
    painter.surface.material_ids = ids.copied().collect();
    painter.surface.tidy_attributes();
    painter.surface
}

struct Painter<'a> {
    model: &'a Surface,
    surface: Surface,
    /// The vertices made so far, by the bits of all their values.
    known: FxHashMap<Vec<u32>, u32>,
    key: Vec<u32>,
}

impl Painter<'_> {
    fn vertex(&mut self, point: Point, facing: Point, look: &Look) -> u32 {
        let model = self.model;
        let corners = model.triangles[look.source as usize].map(|vertex| vertex as usize);
        let source = corners.map(|vertex| widen(model.positions[vertex]));
        let plane = triangle_vector(source);
        let is_parallel = || plane.dot(facing).abs() > 0.7 * plane.length() * facing.length();
        let is_flat = if look.is_projected { !is_parallel() } else { look.kind != Kind::Face };
        let weights = if look.kind == Kind::Cover && !look.is_projected {
            [1.0 / 3.0; 3]
        } else {
            nearest_weights(source, point)
        };
        let weights = [0, 1, 2].map(|k| (corners[k], weights[k]));

        // A triangle that was turned, or is the back of a sheet, shows the other side's shading.
        let shading = mix(&model.normals, corners.map(|vertex| (vertex, 1.0))).map_or(plane, widen);
        let agrees = shading.dot(plane) * if look.is_turned { -1.0 } else { 1.0 } >= 0.0;
        let side = if agrees { 1.0 } else { -1.0 };
        let normal = mix(&model.normals, weights).map(|normal| match is_flat {
            false => normal.map(|value| value * side),
            true => narrow(facing.normalized().unwrap_or_default()),
        });
        // A zero tangent is given a direction when the surface is tidied.
        let tangent = mix(&model.tangents, weights).map(|[x, y, z, w]| match is_flat {
            false => [x, y, z, w * side],
            true => [0.0; 4],
        });
        let (position, colour) = (narrow(point), mix(&model.colours, weights));
        let uvs = || model.uvs.iter().map(|set| mix(set, weights));

        let values = position.into_iter().chain(normal.into_iter().flatten());
        let values = values.chain([tangent, colour].into_iter().flatten().flatten());
        self.key.clear();
        self.key.extend(values.chain(uvs().flatten().flatten()).map(f32::to_bits));
        if let Some(&vertex) = self.known.get(&self.key) {
            return vertex;
        }
        let surface = &mut self.surface;
        self.known.insert(self.key.clone(), surface.positions.len() as u32);
        surface.positions.push(position);
        surface.normals.extend(normal);
        surface.tangents.extend(tangent);
        surface.colours.extend(colour);
        surface.uvs.iter_mut().zip(uvs()).for_each(|(set, uv)| set.extend(uv));
        surface.positions.len() as u32 - 1
    }
}

/// An attribute at these weights of three vertices, unless the list is empty.
fn mix<const N: usize>(list: &[[f32; N]], weights: [(usize, f64); 3]) -> Option<[f32; N]> {
    let sum = |k: usize| weights.iter().map(|&(at, w)| f64::from(list[at][k]) * w).sum::<f64>();
    (!list.is_empty()).then(|| std::array::from_fn(|k| sum(k) as f32 + 0.0))
}
