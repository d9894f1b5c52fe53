//! Making a surface's attributes fit to use, whatever the file held.

use super::{Point, Surface, narrow, perpendicular, triangle_vector, widen};

/// How far from one a length may be before it is corrected. Good values keep their bits.
const LENGTH_SLACK: f64 = 1e-5;

impl Surface {
    /// Gives missing (zero) or broken normals and tangents a value from their triangle, and brings
    /// every other attribute into its range. Indices must be in range.
    pub(crate) fn tidy_attributes(&mut self) {
        let finite_or = |value: f32, other| if value.is_finite() { value } else { other };
        for value in self.uvs.iter_mut().flatten().flatten() {
            *value = finite_or(*value, 0.0);
        }
        for value in self.colours.iter_mut().flatten() {
            *value = finite_or(*value, 1.0).clamp(0.0, 1.0);
        }
        self.tidy_normals();
        self.tidy_tangents();
    }

    fn tidy_normals(&mut self) {
        for normal in &mut self.normals {
            *normal = unit(*normal).unwrap_or_default();
        }
        if self.normals.iter().all(|&normal| normal == [0.0; 3]) {
            self.normals = Vec::new();
            return;
        }
        let missing: Vec<bool> = self.normals.iter().map(|&normal| normal == [0.0; 3]).collect();
        for index in 0..self.triangles.len() {
            let corners = self.triangles[index].map(|vertex| vertex as usize);
            for (corner, vertex) in corners.into_iter().enumerate().filter(|&(_, v)| missing[v]) {
                let facing = triangle_vector(corners.map(|vertex| widen(self.positions[vertex])));
                let flat = facing.normalized().map_or([0.0, 1.0, 0.0], narrow);
                if self.normals[vertex] == [0.0; 3] {
                    self.normals[vertex] = flat;
                } else if self.normals[vertex] != flat {
                    self.triangles[index][corner] = self.positions.len() as u32;
                    self.copy_vertex(vertex, flat);
                }
            }
        }
    }

    fn copy_vertex(&mut self, vertex: usize, normal: [f32; 3]) {
        fn copy<T: Copy>(list: &mut Vec<T>, vertex: usize) {
            list.extend(list.get(vertex).copied());
        }
        copy(&mut self.positions, vertex);
        copy(&mut self.colours, vertex);
        copy(&mut self.tangents, vertex);
        self.uvs.iter_mut().for_each(|set| copy(set, vertex));
        self.normals.push(normal);
    }

    fn tidy_tangents(&mut self) {
        for tangent in &mut self.tangents {
            let [x, y, z] = unit([tangent[0], tangent[1], tangent[2]]).unwrap_or_default();
            *tangent = [x, y, z, if tangent[3] < 0.0 { -1.0 } else { 1.0 }];
        }
        let missing = |tangent: &[f32; 4]| tangent[..3] == [0.0; 3];
        if self.normals.is_empty() || self.tangents.iter().all(missing) {
            self.tangents = Vec::new();
            return;
        }
        for &triangle in &self.triangles {
            for vertex in triangle.map(|vertex| vertex as usize) {
                if missing(&self.tangents[vertex]) {
                    self.tangents[vertex] = self.tangent_along_u(triangle, vertex);
                }
            }
        }
    }

    fn tangent_along_u(&self, triangle: [u32; 3], vertex: usize) -> [f32; 4] {
        let normal = widen(self.normals[vertex]);
        let [a, b, c] = triangle.map(|corner| widen(self.positions[corner as usize]));
        let [p, q, r] = triangle.map(|corner| {
            let [u, v] = self.uvs.first().map_or([0.0; 2], |set| set[corner as usize]);
            widen([u, v, 0.0])
        });
        let turn = (q - p).cross(r - p).z;
        let along_u = ((b - a) * (r.y - p.y) - (c - a) * (q.y - p.y)) * turn;
        let level: Point = along_u - normal * along_u.dot(normal);
        let [x, y, z] = narrow(level.normalized().unwrap_or_else(|| perpendicular(normal)));
        // V runs down the image, so an unmirrored triangle is clockwise in UV space.
        [x, y, z, if turn > 0.0 { -1.0 } else { 1.0 }]
    }
}

fn unit(vector: [f32; 3]) -> Option<[f32; 3]> {
    if (widen(vector).length_squared() - 1.0).abs() < LENGTH_SLACK {
        return Some(vector);
    }
    widen(vector).normalized().map(narrow)
}
