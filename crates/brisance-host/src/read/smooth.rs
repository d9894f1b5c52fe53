//! Normals for OBJ's smoothing groups.
//!
//! As in Blender, a vertex's normal is the mean of those of its polygons, each weighed by the angle
//! of its corner there. Only polygons of one group share a normal.

use rustc_hash::FxHashMap;

use super::faces::{Corner, NONE};
use crate::model::polygon::area_vector;
use crate::model::{Point, narrow, widen};

/// A sum of under this many radians is what rounding leaves of the two sides of a sheet.
const CANCELLED: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Smoother {
    /// The index in `sums` of each position in each group.
    places: FxHashMap<(u32, u64), u32>,
    sums: Vec<Point>,
    ring: Vec<Point>,
}

impl Smoother {
    /// Points each corner that has no normal at one of [`normals`](Self::normals), counted from
    /// `first`. Its position must be in range.
    pub(super) fn add(
        &mut self,
        corners: &mut [Corner],
        group: u64,
        positions: &[[f32; 3]],
        first: usize,
    ) {
        if corners.iter().all(|corner| corner.normal != NONE) {
            return;
        }
        self.ring.clear();
        self.ring.extend(corners.iter().map(|corner| widen(positions[corner.position as usize])));
        let facing = area_vector(&self.ring).normalized().unwrap_or_default();
        let count = corners.len();
        for (index, corner) in corners.iter_mut().enumerate().filter(|(_, c)| c.normal == NONE) {
            let [back, on] =
                [count - 1, 1].map(|step| self.ring[(index + step) % count] - self.ring[index]);
            let angle = libm::atan2(back.cross(on).length(), back.dot(on));
            let place = *self.places.entry((corner.position, group)).or_insert_with(|| {
                self.sums.push(Point::ZERO);
                self.sums.len() as u32 - 1
            });
            self.sums[place as usize] += facing * angle;
            corner.normal = first as u32 + place;
        }
    }

    /// Zero where the polygons give no direction, which leaves them flat.
    pub(super) fn normals(self) -> impl Iterator<Item = [f32; 3]> {
        let direction = |sum: Point| sum.normalized().filter(|_| sum.length() > CANCELLED);
        self.sums.into_iter().map(move |sum| direction(sum).map_or([0.0; 3], narrow))
    }
}
