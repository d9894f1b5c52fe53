//! Convex polygons, and what is left of them behind planes.

use crate::Vec3;

/// A flat convex polygon of up to [`Polygon::MAX_CORNERS`] corners. It may have none.
///
/// It serves to measure how faces overlap. No decision about a mesh rests on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Polygon {
    corners: [Vec3; Self::MAX_CORNERS],
    count: usize,
}

impl Polygon {
    /// Beyond this many, a new corner takes the place of the one that holds least area.
    pub const MAX_CORNERS: usize = 16;
    /// With up to this many, eight planes can cut it and no corner is lost.
    pub const FEW_CORNERS: usize = 8;

    /// The polygon of these corners, anticlockwise seen from its front.
    pub fn new(corners: impl IntoIterator<Item = Vec3>) -> Self {
        let mut polygon = Self::default();
        corners.into_iter().for_each(|corner| polygon.push(corner));
        polygon
    }

    /// The convex outline of points in a plane with this unit normal, without the corners that stand
    /// out by under `slack`. `None` if that has under three, or over [a few](Polygon::FEW_CORNERS).
    pub fn around(points: &[[f32; 3]], normal: Vec3, slack: f32) -> Option<Self> {
        let any = Vec3::from(*points.first()?);
        let (_, start) = highest(points, |point| (point - any).length_squared());
        let (_, end) = highest(points, |point| (point - start).length_squared());
        // Quickhull: each edge is bent out to the point farthest beyond it, until there is none.
        let (mut done, mut ahead) = (Self::default(), Self::default());
        done.push(start);
        ahead.push(start);
        ahead.push(end);
        while let (Some(&from), Some(&to)) = (done.corners().last(), ahead.corners().last()) {
            let outwards = (to - from).cross(normal).normalized()?;
            let (height, point) = highest(points, |point| (point - from).dot(outwards));
            if height <= slack {
                ahead.count -= 1;
                if ahead.count > 0 {
                    done.push(to);
                }
            } else if done.count + ahead.count <= Self::FEW_CORNERS {
                ahead.push(point);
            } else {
                return None;
            }
        }
        if done.count >= 3 { Some(done) } else { None }
    }

    /// Adds a corner after the last.
    pub fn push(&mut self, corner: Vec3) {
        if self.count == Self::MAX_CORNERS {
            self.drop_least_corner();
        }
        if let Some(place) = self.corners.get_mut(self.count) {
            *place = corner;
            self.count += 1;
        }
    }

    #[cold]
    fn drop_least_corner(&mut self) {
        let ears = self.corners.array_windows().map(|&[a, b, c]| (b - a).cross(c - a).max_abs());
        let least = ears.zip(1..).min_by_key(|(area, _)| area.to_bits()).map_or(1, |(_, at)| at);
        let mut carried = Vec3::ZERO;
        for corner in self.corners.iter_mut().skip(least).rev() {
            core::mem::swap(corner, &mut carried);
        }
        self.count -= 1;
    }

    /// Its corners, in order.
    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        self.corners.get(..self.count).unwrap_or_default()
    }

    /// The triangles from its first corner, which cover it.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone {
        let [first, ..] = self.corners;
        let rest = self.corners().get(1..).unwrap_or_default();
        rest.iter().zip(rest.iter().skip(1)).map(move |(&second, &third)| [first, second, third])
    }

    /// Cuts off what is in front of the plane through `point`, as Sutherland and Hodgman do.
    /// Tells whether anything is left. The normal has any length.
    #[inline(never)]
    pub fn keep_behind(&mut self, point: Vec3, normal: Vec3) -> bool {
        let height = |corner: Vec3| (corner - point).dot(normal);
        if self.corners().iter().any(|&corner| height(corner) > 0.0) {
            let whole = *self;
            self.count = 0;
            let mut from = whole.corners().last().copied().unwrap_or_default();
            for &to in whole.corners() {
                let (start, end) = (height(from), height(to));
                if (start < 0.0 && end > 0.0) || (start > 0.0 && end < 0.0) {
                    self.push(from + (to - from) * (start / (start - end)));
                }
                if end <= 0.0 {
                    self.push(to);
                }
                from = to;
            }
        }
        self.count >= 3
    }

    /// Keeps what is straight above or below a triangle that faces along `normal`, and tells
    /// whether anything is left.
    pub fn keep_over(&mut self, [a, b, c]: [Vec3; 3], normal: Vec3) -> bool {
        let edges = [[a, b], [b, c], [c, a]];
        edges.into_iter().all(|[from, to]| self.keep_behind(from, (to - from).cross(normal)))
    }
}

#[inline(always)]
fn highest(points: &[[f32; 3]], height: impl Fn(Vec3) -> f32) -> (f32, Vec3) {
    let mut best = (f32::MIN, Vec3::ZERO);
    for &point in points {
        let next = height(point.into());
        if next > best.0 {
            best = (next, point.into());
        }
    }
    best
}

/// The area, the centre and the mean facing of any number of triangles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    size: f32,
    centroid: Vec3,
    /// The sum of each triangle's normal times its area.
    facing: Vec3,
}

impl Area {
    /// The sum of these triangles.
    pub fn of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut area = Self::default();
        triangles.into_iter().for_each(|triangle| area.add(triangle));
        area
    }

    /// Adds a triangle.
    #[inline(never)]
    pub fn add(&mut self, [a, b, c]: [Vec3; 3]) {
        let facing = (b - a).cross(c - a) * 0.5;
        // By its direction, since the square of an area can leave the range of an `f32`.
        let size = facing.normalized().map_or(0.0, |normal| normal.dot(facing));
        let centre = a + ((b - a) + (c - a)) * (1.0 / 3.0);
        self.size += size;
        self.facing += facing;
        if self.size == size {
            self.centroid = centre;
        } else {
            self.centroid += (centre - self.centroid) * (size / self.size);
        }
    }

    /// The area.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The centre of the area. With no area, it is that of the last triangle.
    pub fn centroid(&self) -> Vec3 {
        self.centroid
    }

    /// The mean unit normal, unless the triangles cancel.
    pub fn normal(&self) -> Option<Vec3> {
        self.facing.normalized().filter(|_| self.facing.max_abs() > 1e-4 * self.size)
    }
}
