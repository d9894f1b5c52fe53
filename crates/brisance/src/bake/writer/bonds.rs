//! Finds the bonds: neighbours have the same cut triangles, bit for bit, facing opposite ways.
//!
//! That holds for merged pieces too, and it tells each bond which triangles are its face.

use brisance_arena::le::{F32, U32};
use brisance_arena::{Slots, sort};
use brisance_body::Mesh;
use brisance_body::format::{BondRecord, load, store};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::{larger, radius_about};

/// A bond that has no face, such as one between parts that nearly touch.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The lower first.
    pub fragments: [u32; 2],
    pub area: f32,
    pub centroid: [f32; 3],
    pub normal: [f32; 3],
}

/// A cut triangle.
#[derive(Clone, Copy, Debug, Pod, Zeroable, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub(super) struct Key {
    /// Of its corners in sorted order, with the way it faces in the last bit. Zero for no area.
    hash: [u32; 2],
    fragment: u32,
    triangle: u32,
}

/// A triangle that two fragments share. It takes the place of a [`Key`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Face {
    pub(super) fragments: [u32; 2],
    /// In the mesh of the lower fragment.
    pub(super) triangle: u32,
    unused: u32,
}

impl Key {
    pub(super) fn new(corners: [Vec3; 3], fragment: u32, triangle: u32) -> Self {
        let bits = |corner: Vec3| corner.to_array().map(|value| (value + 0.0).to_bits());
        let ([mut a, mut b, mut c], mut is_turned) = (corners, false);
        let mut order = |low: &mut Vec3, high: &mut Vec3| {
            if bits(*high) < bits(*low) {
                core::mem::swap(low, high);
                is_turned = !is_turned;
            }
        };
        order(&mut a, &mut b);
        order(&mut b, &mut c);
        order(&mut a, &mut b);
        let hash = [a, b, c].into_iter().flat_map(bits).fold(1u64, |hash, word| {
            let mixed = (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ mixed >> 29
        });
        let has_area = (b - a).cross(c - a) != Vec3::ZERO;
        let hash = [(hash >> 32) as u32, hash as u32 & !1 | u32::from(is_turned)];
        Self { hash: if has_area { hash } else { [0; 2] }, fragment, triangle }
    }
}

/// Pairs the keys off, in place. The faces are sorted by their fragments.
pub(super) fn find_faces(keys: &mut [Key]) -> &[Face] {
    sort::by(keys, Key::lt);
    let (mut start, mut found) = (0, 0);
    while start < keys.count() {
        let run = |from: u32, hash| {
            (from..keys.count()).take_while(|&at| keys.at(at).hash == hash).count()
        };
        let hash @ [high, low] = keys.at(start).hash;
        let fronts = run(start, hash) as u32;
        let backs = if hash == [0; 2] { 0 } else { run(start + fronts, [high, low | 1]) as u32 };
        for pair in start..start + fronts.min(backs) {
            let (front, back) = (keys.at(pair), keys.at(pair + fronts));
            let (lower, upper) =
                if front.fragment < back.fragment { (front, back) } else { (back, front) };
            if lower.fragment != upper.fragment {
                let fragments = [lower.fragment, upper.fragment];
                keys.set(
                    found,
                    bytemuck::cast(Face { fragments, triangle: lower.triangle, unused: 0 }),
                );
                found += 1;
            }
        }
        start += fronts + backs;
    }
    let found = keys.get_mut(..found as usize).unwrap_or_default();
    sort::by(found, Key::lt);
    bytemuck::try_cast_slice(found).unwrap_or_default()
}

/// The bond whose face is these triangles of `mesh`, but for its fragments, health and spans.
/// `across` is its normal if the face has none, as a closed surface has not.
pub(super) fn measure(faces: &[Face], mesh: &Mesh<'_>, across: Vec3) -> BondRecord {
    let triangles = faces.iter().filter_map(|face| mesh.corners(face.triangle));
    let triangles = triangles.map(|corners| corners.map(Vec3::from));
    let base = triangles.clone().next().map_or(Vec3::ZERO, |[corner, ..]| corner);
    let (mut area, mut moment, mut facing) = (0.0, Vec3::ZERO, Vec3::ZERO);
    for [a, b, c] in triangles.clone() {
        let normal = (b - a).cross(c - a) * 0.5;
        let own = normal.normalized().map_or(0.0, |unit| unit.dot(normal));
        area += own;
        moment += ((a - base) + (b - base) + (c - base)) * own;
        facing += normal;
    }
    let centroid = if area > 0.0 { base + moment / (3.0 * area) } else { base };
    let normal = if facing.max_abs() > area * 1e-4 { facing } else { across };
    let mut record = describe(area, centroid, normal);
    let radius = radius_about(record.centroid, triangles.clone().flatten());
    let heights =
        triangles.flatten().map(|corner| (corner - centroid).dot(load(record.normal)).abs());
    record.radius = F32::new(radius);
    record.bulge = F32::new(heights.fold(0.0, larger) + radius * 1e-5);
    record
}

pub(super) fn describe(area: f32, centroid: Vec3, normal: Vec3) -> BondRecord {
    BondRecord {
        health: U32::new(1),
        area: F32::new(area),
        centroid: store(centroid),
        normal: store(normal.normalized().unwrap_or(Vec3::new(0.0, 1.0, 0.0))),
        ..BondRecord::zeroed()
    }
}
