//! From a closed soup to a surface: rounding, dropping specks, and bringing the attributes back.

use std::collections::HashMap;

use super::Account;
use super::bvh::Bvh;
use super::proximity::nearest_weights;
use super::soup::{Kind, Measure, Origin, Scale, Soup};
use super::topology::{self, Edges, has_three_corners};
use crate::model::{Point, Surface, narrow, triangle_vector, widen};

/// Voids under this share of the volume are gaps between parts, not cavities that were meant.
const SMALL_VOID: f64 = 1e-3;

/// `None` if no volume is left.
pub(super) fn surface(
    mut solid: Soup,
    model: &Surface,
    scale: Scale,
    account: &mut Account,
) -> Option<Surface> {
    drop_specks(&mut solid, scale, account);
    round(&mut solid);
    if solid.triangles.is_empty()
        || solid.measure().volume <= 0.0
        || !solid.measure().volume.is_finite()
    {
        return None;
    }
    Some(paint(&solid, model))
}

fn drop_specks(solid: &mut Soup, scale: Scale, account: &mut Account) {
    let view = solid.view();
    let shells = Edges::of(&solid.triangles).connected();
    let measures: Vec<Measure> =
        shells.iter().map(|shell| view.measure(shell.iter().copied())).collect();
    let least_void = SMALL_VOID * measures.iter().map(|shell| shell.volume).sum::<f64>();
    let is_speck = |shell: &Measure| {
        shell.is_thinner_than(2.0 * scale.tolerance) || (-least_void..0.0).contains(&shell.volume)
    };
    let mut is_dropped: Vec<bool> = measures.iter().map(is_speck).collect();

    // What lay loose in a void that is now filled goes too.
    let voids: Vec<u32> = (shells.iter().zip(&measures))
        .filter(|(_, measure)| measure.volume < 0.0 && is_speck(measure))
        .flat_map(|(shell, _)| shell.iter().copied())
        .collect();
    let voids = solid.part(&voids);
    let tree = Bvh::of_triangles(voids.view(), |_| 0);
    for (shell, dropped) in shells.iter().zip(&mut is_dropped).filter(|(_, dropped)| !**dropped) {
        *dropped = !account.union_failed
            && shell.iter().all(|&t| tree.winding(voids.view(), view.centroid(t), None) < 0);
    }
    let kept = measures.iter().zip(&is_dropped).filter(|&(_, &dropped)| !dropped);
    account.parts = kept.filter(|(shell, _)| shell.volume > 0.0).count();
    account.specks_dropped = is_dropped.iter().filter(|&&dropped| dropped).count();
    solid.retain(|triangle, _| !is_dropped[shells.of_member[triangle as usize] as usize]);
}

/// Rounds to `f32` and welds. Merging vertices cannot open a closed mesh, but it can fold a sliver
/// into two triangles back to back, which cancel.
fn round(solid: &mut Soup) {
    let (positions, places) =
        topology::weld(&solid.points.iter().map(|&point| narrow(point)).collect::<Vec<_>>());
    solid.points = positions.into_iter().map(widen).collect();
    solid.triangles.iter_mut().flatten().for_each(|vertex| *vertex = places[*vertex as usize]);
    solid.retain(|_, corners| has_three_corners(corners));

    let mut is_cancelled = vec![false; solid.triangles.len()];
    for edge in Edges::of(&solid.triangles).iter() {
        let mut waiting: Vec<(u32, u32, usize)> = Vec::new();
        for side in edge.sides().map(|side| side as usize).take(16) {
            let (triangle, corners) = (side / 3, solid.triangles[side / 3]);
            let (start, apex) = (corners[side % 3], corners[(side + 2) % 3]);
            let opposes = |&(other_start, other_apex, other): &(u32, u32, usize)| {
                other_apex == apex && other_start != start && !is_cancelled[other]
            };
            match waiting.iter().find(|other| opposes(other)) {
                _ if is_cancelled[triangle] => {}
                Some(&(.., other)) => (is_cancelled[other], is_cancelled[triangle]) = (true, true),
                None => waiting.push((start, apex, triangle)),
            }
        }
    }
    solid.retain(|triangle, _| !is_cancelled[triangle as usize]);
}

/// Gives each corner the attributes of the nearest point on its source triangle.
fn paint(solid: &Soup, model: &Surface) -> Surface {
    let mut painter =
        Painter { model, surface: Surface::default(), known: HashMap::new(), key: Vec::new() };
    painter.surface.uvs.resize(model.uvs.len(), Vec::new());
    let lists = [model.normals.len(), model.colours.len(), model.tangents.len(), model.uvs.len()];
    if lists == [0; 4] {
        let solid = solid.part(&solid.view().all().collect::<Vec<_>>());
        painter.surface =
            Surface::new(solid.points.into_iter().map(narrow).collect(), solid.triangles);
    } else {
        for (triangle, origin) in solid.view().all().zip(&solid.origins) {
            let facing = solid.view().vector(triangle);
            let corners =
                solid.view().corners(triangle).map(|point| painter.vertex(point, facing, origin));
            painter.surface.triangles.push(corners);
        }
    }
    let ids =
        solid.origins.iter().filter_map(|origin| model.material_ids.get(origin.source as usize));
    painter.surface.material_ids = ids.copied().collect();
    painter.surface.tidy_attributes();
    painter.surface
}

struct Painter<'a> {
    model: &'a Surface,
    surface: Surface,
    /// The vertices made so far, by the bits of all their values.
    known: HashMap<Vec<u32>, u32>,
    key: Vec<u32>,
}

impl Painter<'_> {
    fn vertex(&mut self, point: Point, facing: Point, origin: &Origin) -> u32 {
        let model = self.model;
        let corners = model.triangles[origin.source as usize].map(|vertex| vertex as usize);
        let source = corners.map(|vertex| widen(model.positions[vertex]));
        let weights = if origin.kind == Kind::Patch {
            [1.0 / 3.0; 3]
        } else {
            nearest_weights(source, point)
        };
        let mix = Mix { corners, weights };

        // A triangle that was turned, or is the back of a sheet, shows the other side's shading.
        let plane = triangle_vector(source);
        let shading = Mix { corners, weights: [1.0; 3] }.of(&model.normals).map_or(plane, widen);
        let agrees = shading.dot(plane) * if origin.is_turned { -1.0 } else { 1.0 } >= 0.0;
        let side = if agrees { 1.0 } else { -1.0 };
        let normal = mix.of(&model.normals).map(|normal| match origin.kind {
            Kind::Skin => normal.map(|value| value * side),
            Kind::Rim | Kind::Patch => narrow(facing.normalized().unwrap_or_default()),
        });
        // A zero tangent is given a direction when the surface is tidied.
        let tangent = mix.of(&model.tangents).map(|[x, y, z, w]| match origin.kind {
            Kind::Skin => [x, y, z, w * side],
            Kind::Rim | Kind::Patch => [0.0; 4],
        });
        let (position, colour) = (narrow(point), mix.of(&model.colours));
        let uvs = || model.uvs.iter().map(|set| mix.of(set));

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

/// A point on a triangle of the model.
struct Mix {
    corners: [usize; 3],
    weights: [f64; 3],
}

impl Mix {
    fn of<const N: usize>(&self, list: &[[f32; N]]) -> Option<[f32; N]> {
        let value = |k: usize| {
            let terms =
                self.corners.iter().zip(self.weights).map(|(&c, w)| f64::from(list[c][k]) * w);
            terms.sum::<f64>() as f32 + 0.0
        };
        (!list.is_empty()).then(|| std::array::from_fn(value))
    }
}
