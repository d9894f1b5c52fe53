//! Shapes that may be open, as lists of polygons.

use brisance_host::model::Surface;

use crate::Shape;

/// Its corners, anticlockwise seen from the front.
pub type Polygon = Vec<[f32; 3]>;

/// Every polygon has its own vertices, and is cut as a fan from its first.
pub fn surface(parts: &[&[Polygon]]) -> Surface {
    let mut shape = Shape::default();
    parts.iter().copied().flatten().for_each(|polygon| shape.add_face(polygon));
    Surface::new(shape.positions, shape.triangles)
}

/// Its faces in the order -x, +x, -y, +y, -z, +z.
pub fn block(low: [f32; 3], high: [f32; 3]) -> Vec<Polygon> {
    let corner = |bits: usize| [0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]);
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.map(|face| face.map(corner).to_vec()).to_vec()
}

/// A [`block`] with equal sides.
pub fn cube(low: f32, high: f32) -> Vec<Polygon> {
    block([low; 3], [high; 3])
}

/// All but these faces, which are in rising order.
pub fn without(mut polygons: Vec<Polygon>, faces: &[usize]) -> Vec<Polygon> {
    faces.iter().rev().for_each(|&face| _ = polygons.remove(face));
    polygons
}

/// The other side. A quad is then cut along its other diagonal.
pub fn reversed(polygons: &[Polygon]) -> Vec<Polygon> {
    polygons.iter().map(|polygon| polygon.iter().rev().copied().collect()).collect()
}

/// A sheet over the unit square, facing +z.
pub fn cloth(height: impl Fn(f32, f32) -> f32, keep: impl Fn(u8, u8) -> bool) -> Vec<Polygon> {
    let point = |(column, row): (u8, u8)| {
        let (x, y) = (f32::from(column) / 8.0, f32::from(row) / 8.0);
        [x, y, height(x, y)]
    };
    let cells = (0..8).flat_map(|x| (0..8).map(move |y| (x, y))).filter(|&(x, y)| keep(x, y));
    cells
        .map(|(x, y)| [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(point).to_vec())
        .collect()
}

/// A profile of radii and heights, swept round the Y axis. One that runs out and then up faces out.
pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Vec<Polygon> {
    let point = |[radius, height]: [f32; 2], side: u32| {
        let angle = f64::from(side % sides) / f64::from(sides) * std::f64::consts::TAU;
        [radius * angle.cos() as f32, height, -radius * angle.sin() as f32]
    };
    let quad = |pair: &[[f32; 2]], side: u32| {
        let mut quad =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(k, step)| point(pair[k], side + step)).to_vec();
        quad.dedup();
        quad
    };
    profile.windows(2).flat_map(|pair| (0..sides).map(move |side| quad(pair, side))).collect()
}

fn mapped(polygons: &[Polygon], map: impl Fn([f32; 3]) -> [f32; 3]) -> Vec<Polygon> {
    polygons.iter().map(|polygon| polygon.iter().copied().map(&map).collect()).collect()
}

/// Shifted.
pub fn moved(polygons: &[Polygon], by: [f32; 3]) -> Vec<Polygon> {
    mapped(polygons, |point| [0, 1, 2].map(|axis| point[axis] + by[axis]))
}

/// Turned about each axis in turn.
pub fn tumbled(polygons: &[Polygon], angles: [f32; 3]) -> Vec<Polygon> {
    mapped(polygons, |mut point| {
        for (axis, (sin, cos)) in angles.map(f32::sin_cos).into_iter().enumerate() {
            let (u, v) = (point[(axis + 1) % 3], point[(axis + 2) % 3]);
            (point[(axis + 1) % 3], point[(axis + 2) % 3]) = (u * cos - v * sin, u * sin + v * cos);
        }
        point
    })
}
