//! The same model in `f64`, with its matrix written out and solved directly.

use brisance::body::Body;
use brisance::math::Vec3;
use brisance_tests::bodies::wide;

type Matrix = [[f64; 3]; 3];

/// A bond between two fragments, each of which is `None` if it cannot move.
struct Spring {
    bond: u32,
    ends: [Option<usize>; 2],
    arms: [Vec3<f64>; 2],
    normal: Vec3<f64>,
    area: f64,
    length: f64,
    /// The integral of v vᵀ over the face.
    spread: Matrix,
}

fn matrix(entry: impl Fn(usize, usize) -> f64) -> Matrix {
    [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column)))
}

fn identity(row: usize, column: usize) -> f64 {
    f64::from(row == column)
}

fn outer(vector: Vec3<f64>, row: usize, column: usize) -> f64 {
    vector.to_array()[row] * vector.to_array()[column]
}

fn trace(matrix: &Matrix) -> f64 {
    matrix[0][0] + matrix[1][1] + matrix[2][2]
}

impl Spring {
    fn new(body: &Body<'_>, index: u32, places: &[Option<usize>]) -> Option<Self> {
        let bond = body.view().bond(index).filter(|_| body.health(index) > Some(0.0))?;
        let (centroid, normal) = (wide(bond.centroid()), wide(bond.normal()));
        let centre =
            |end| body.view().fragment(end).map_or(centroid, |it| wide(it.mass().centroid()));
        let arms = bond.fragments().map(|end| centroid - centre(end));
        let length = (arms[0] - arms[1]).length();
        let area = f64::from(bond.area()).max(1e-4 * length * length);

        let (mut sum, mut face_area) = ([[0.0; 3]; 3], 0.0);
        body.view().bond_face(index, &mut |triangle: [Vec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner.cast() - centroid);
            let area = 0.5 * (b - a).cross(c - a).length();
            // The midpoints of the edges integrate a quadratic exactly.
            for point in [a + b, b + c, c + a].map(|twice| twice * 0.5) {
                sum = matrix(|i, j| sum[i][j] + outer(point, i, j) * area / 3.0);
            }
            face_area += area;
        });
        let spread = matrix(|i, j| {
            let mut mean = if face_area > 0.0 { sum[i][j] / face_area } else { 0.0 };
            if face_area <= 0.5 * f64::from(bond.area()) {
                mean += f64::from(bond.area()) / 12.0 * (identity(i, j) - outer(normal, i, j));
            }
            area * (mean + 1e-6 * length * length * identity(i, j))
        });
        let ends = bond.fragments().map(|end| places.get(end as usize).copied().flatten());
        Some(Self { bond: index, ends, arms, normal, area, length, spread })
    }

    /// Each unknown that strains the spring, with the shift and the turn that one unit of it gives.
    fn strains(&self) -> Vec<(usize, Vec3<f64>, Vec3<f64>)> {
        let mut strains = Vec::new();
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let Some(place) = self.ends[end] else { continue };
            for (axis, unit) in matrix(identity).into_iter().enumerate() {
                let unit = Vec3::from(unit) * sign;
                strains.push((6 * place + axis, unit, Vec3::ZERO));
                strains.push((6 * place + 3 + axis, unit.cross(self.arms[end]), unit));
            }
        }
        strains
    }

    fn spread_between(&self, a: Vec3<f64>, b: Vec3<f64>) -> f64 {
        a.dot(self.spread.map(|row| Vec3::from(row).dot(b)).into())
    }

    fn stresses(&self, motion: &[f64]) -> Stresses {
        let (mut shift, mut turn) = (Vec3::ZERO, Vec3::ZERO);
        for (unknown, unit_shift, unit_turn) in self.strains() {
            shift += unit_shift * (motion[unknown] / self.length);
            turn += unit_turn * (motion[unknown] / self.length);
        }
        let mean = self.normal.dot(shift);
        let tilt = turn - self.normal * self.normal.dot(turn);
        // The mean squared stretch that the tilt gives over the face.
        let square = trace(&self.spread) * tilt.dot(tilt) - self.spread_between(tilt, tilt);
        let bending = (3.0 * square / self.area).sqrt();
        let torsion = self.normal.dot(turn).abs() * (trace(&self.spread) / self.area).sqrt();
        let shear = (shift - self.normal * mean).length() + torsion;
        Stresses { bond: self.bond, tension: mean + bending, compression: bending - mean, shear }
    }
}

pub struct Stresses {
    pub bond: u32,
    pub tension: f64,
    pub compression: f64,
    pub shear: f64,
}

/// The stresses that gravity along −Y gives the whole bonds of what stands. The body must be split.
pub fn solve(body: &Body<'_>) -> Vec<Stresses> {
    let stands = |index| body.group(index).is_some_and(|group| group.is_anchored());
    let mut moving: Vec<_> = body
        .view()
        .fragments()
        .filter(|it| stands(it.index()) && !body.view().is_pinned(it.index()))
        .collect();
    // In order along the longest side, the matrix is a narrow band.
    let size = body.asset().bounds().size();
    let axis = size.to_array().iter().position(|&side| side == size.max_abs()).unwrap();
    moving.sort_by(|a, b| a.mass().centroid()[axis].total_cmp(&b.mass().centroid()[axis]));

    let mut places = vec![None; body.view().fragment_count() as usize];
    let mut loads = vec![0.0; 6 * moving.len()];
    for (place, fragment) in moving.iter().enumerate() {
        places[fragment.index() as usize] = Some(place);
        loads[6 * place + 1] = -9.81 * f64::from(fragment.mass().mass());
    }
    let springs = (0..body.view().bond_count()).filter_map(|bond| Spring::new(body, bond, &places));
    let springs: Vec<_> = springs.collect();

    let mut rows = vec![Vec::new(); loads.len()];
    for spring in &springs {
        let strains = spring.strains();
        for &(row, shift, turn) in &strains {
            for &(column, other_shift, other_turn) in strains.iter().filter(|it| it.0 <= row) {
                let turning = trace(&spring.spread) * turn.dot(other_turn)
                    - spring.spread_between(turn, other_turn);
                let length = rows[row].len().max(row - column + 1);
                rows[row].resize(length, 0.0);
                rows[row][row - column] +=
                    (spring.area * shift.dot(other_shift) + turning) / spring.length;
            }
        }
    }
    let motion = cholesky(rows, loads);
    springs.iter().map(|spring| spring.stresses(&motion)).collect()
}

/// Solves a symmetric system. Each row runs leftwards from the diagonal, as far as it has entries.
fn cholesky(mut rows: Vec<Vec<f64>>, mut vector: Vec<f64>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for index in 0..rows.len() {
        let mut row = std::mem::take(&mut rows[index]);
        for back in (1..row.len()).rev() {
            let above = &rows[index - back];
            row[back] = (row[back] - dot(&row[back + 1..], &above[1..])) / above[0];
            vector[index] -= row[back] * vector[index - back];
        }
        row[0] = (row[0] - dot(&row[1..], &row[1..])).sqrt();
        vector[index] /= row[0];
        rows[index] = row;
    }
    for (index, row) in rows.iter().enumerate().rev() {
        vector[index] /= row[0];
        for (back, entry) in row.iter().enumerate().skip(1) {
            vector[index - back] -= entry * vector[index];
        }
    }
    vector
}
