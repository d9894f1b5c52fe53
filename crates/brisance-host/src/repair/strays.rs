//! Scraps that lie far from the model. Repair measures by the model's size, which they inflate.

use std::collections::HashSet;

use brisance::math::Aabb;

use super::Error;
use super::bvh::padded;
use super::soup::Soup;
use super::topology::Edges;
use crate::model::{Point, narrow};

/// The share of the area that may be dropped.
const MOST_AREA: f64 = 1e-3;
/// How far a stray lies from the rest, in diagonals of the rest.
const FAR: f64 = 10.0;
/// A largest part under this share of the model's size is lost in it.
const LOST: f64 = 0.01;

/// Triangles that edges connect.
pub struct Part {
    triangles: Vec<u32>,
    area: f64,
    bounds: Aabb<f64>,
}

/// Drops the strays. Returns how many there were, and the other parts, the largest first.
pub fn drop(soup: &mut Soup) -> (usize, Vec<Part>) {
    let part = |triangles: &[u32]| Part {
        triangles: triangles.to_vec(),
        area: soup.view().measure(triangles.iter().copied()).area,
        bounds: soup.view().bounds(triangles.iter().copied()),
    };
    let mut parts: Vec<Part> = Edges::of(&soup.triangles).connected().iter().map(part).collect();
    parts.sort_by(|a, b| b.area.total_cmp(&a.area));

    let total: f64 = parts.iter().map(|part| part.area).sum();
    let (mut body, mut left) = (parts[0].bounds, total);
    for part in &parts {
        if left > MOST_AREA * total {
            body = body.including(part.bounds.min).including(part.bounds.max);
        }
        left -= part.area;
    }
    let near = padded(body, FAR * body.size().length());
    let strays: Vec<Part> = parts.extract_if(.., |part| !near.overlaps(&part.bounds)).collect();
    let dropped: HashSet<&u32> = strays.iter().flat_map(|part| &part.triangles).collect();
    soup.retain(|triangle| !dropped.contains(&triangle));
    (strays.len(), parts)
}

/// The error to give if nothing is left of a model of this size.
pub fn why_nothing_is_left(parts: &[Part], size: f64, origin: Point) -> Error {
    let (largest, centre) = (&parts[0], parts[0].bounds.centre());
    let is_lost = largest.area > 0.0 && largest.bounds.size().length() < LOST * size;
    let centres = parts.iter().map(|part| part.bounds.centre());
    match centres.max_by(|&a, &b| (a - centre).length().total_cmp(&(b - centre).length())) {
        Some(far) if is_lost => {
            Error::Scattered { places: [centre, far].map(|at| narrow(at + origin)) }
        }
        _ => Error::NoVolume,
    }
}
