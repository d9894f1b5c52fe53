//! The pieces moved apart, as one mesh inside the unit sphere.

use std::collections::BTreeMap;

use brisance::math::{Aabb, MassProperties, Vec3};

use super::Preview;
use super::scale::Scale;
use crate::model::{Surface, widen};

/// A box whose least side is under this share of its middle one is a wall or a floor.
const SLAB: f64 = 0.3;

pub(super) struct Scene<'a> {
    pub parts: Vec<Part<'a>>,
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The height of the floor.
    pub floor: f32,
    /// In radians, round from +Z and up from the horizon.
    pub view: [f32; 2],
}

pub(super) struct Part<'a> {
    pub surface: &'a Surface,
    /// Its index among the parts.
    pub number: usize,
    first_triangle: usize,
    /// Which loose group it is in, counted from 0, if groups are shown.
    pub tint: Option<usize>,
    /// The colour of all of it, if stresses are shown.
    pub plain: Option<Vec3>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(surfaces: &[&'a Surface], preview: &Preview<'_>) -> Self {
        let points = |surface: &'a Surface| surface.positions.iter().map(|&p| widen(p));
        let bounds = around(surfaces.iter().copied().flat_map(points));
        let size = bounds.size().to_array();
        let thin = (0..3).find(|&k| size[k] < SLAB * size[(k + 1) % 3].min(size[(k + 2) % 3]));
        let usual = match thin {
            Some(0) => [62.0, 16.0],
            Some(1) => [28.0, 48.0],
            Some(_) => [28.0, 16.0],
            None => [32.0, 22.0],
        };
        let [round, up] = preview.view.unwrap_or(usual);
        let view = [round % 360.0, up.clamp(-89.0, 89.0)].map(f32::to_radians);

        let moves = moves(surfaces, preview, &bounds, thin);
        let moved = || {
            let pairs = surfaces.iter().zip(&moves);
            pairs.flat_map(|(surface, &(offset, _))| points(surface).map(move |p| p + offset))
        };
        let centre = around(moved()).centre();
        let radius = moved().map(|p| (p - centre).length()).fold(f64::MIN_POSITIVE, f64::max);
        let positions: Vec<Vec3> = moved().map(|p| ((p - centre) / radius).cast()).collect();

        let (mut parts, mut triangles, mut first_vertex) = (Vec::new(), Vec::new(), 0);
        let scale = Scale::of(preview.stresses);
        for (&surface, &(_, tint)) in surfaces.iter().zip(&moves) {
            parts.push(Part {
                surface,
                number: parts.len(),
                first_triangle: triangles.len(),
                tint,
                plain: preview.stresses.get(parts.len()).map(|&stress| scale.colour(stress)),
            });
            triangles.extend(surface.triangles.iter().map(|t| t.map(|v| v + first_vertex)));
            first_vertex += surface.positions.len() as u32;
        }
        let floor = positions.iter().map(|p| p.y).fold(0.0, f32::min) - 0.002;
        Self { parts, positions, triangles, floor, view }
    }

    pub(super) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// The part that a triangle belongs to, and its index there.
    pub(super) fn owner(&self, triangle: usize) -> (&Part<'a>, usize) {
        let part = &self.parts[self.parts.partition_point(|p| p.first_triangle <= triangle) - 1];
        (part, triangle - part.first_triangle)
    }
}

/// How far each surface moves, and its tint.
fn moves(
    surfaces: &[&Surface],
    preview: &Preview<'_>,
    bounds: &Aabb<f64>,
    thin: Option<usize>,
) -> Vec<(Vec3<f64>, Option<usize>)> {
    let grouped = !preview.groups.is_empty();
    let group_of =
        |index| if grouped { *preview.groups.get(index).unwrap_or(&0) } else { index as u32 };
    let is_anchored = |group: u32| preview.anchored.get(group as usize) == Some(&true);
    let mut masses = BTreeMap::<u32, MassProperties>::new();
    for (index, surface) in surfaces.iter().enumerate() {
        let mass = MassProperties::of_triangles(surface.corners());
        masses.entry(group_of(index)).and_modify(|sum| *sum = sum.combined(&mass)).or_insert(mass);
    }
    let anchored = masses.iter().filter(|&(&group, _)| is_anchored(group));
    let held = anchored.map(|(_, mass)| *mass).reduce(|a, b| a.combined(&b));
    let middle = held.map_or(bounds.centre(), |mass| mass.centroid().into());
    let share = f64::from(preview.explode.unwrap_or(if thin.is_some() { 0.16 } else { 0.45 }));
    // What is loose in a wall that stands has nowhere to go but out of it.
    let mut out = [0.0; 3];
    if let (Some(axis), Some(_)) = (thin, held) {
        out[axis] = 2.0 * share * bounds.size().max_abs();
    }
    let loose = masses.iter().filter(|&(&group, _)| !is_anchored(group)).enumerate();
    let loose: BTreeMap<u32, _> = loose
        .map(|(number, (&group, mass))| {
            let offset = (Vec3::from(mass.centroid()) - middle) * share + out.into();
            (group, (offset, (grouped && masses.len() > 1).then_some(number)))
        })
        .collect();
    (0..surfaces.len())
        .map(|index| loose.get(&group_of(index)).copied().unwrap_or_default())
        .collect()
}

fn around(points: impl Iterator<Item = Vec3<f64>>) -> Aabb<f64> {
    Aabb::around(points).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO))
}
