//! The cutter, the patterns that give it sites, and the diagrams under it.

mod attributes;
mod awkward;
mod checker;
mod diagrams;
mod errors;
mod estimate;
mod inside_out;
mod memory;
mod patterns;
mod rough;
mod simple;
mod stored;

use std::array::from_fn;

use brisance::Fragment;
use brisance_host::cut::Cut;
use brisance_tests::check::Rigour;
use brisance_tests::{Dice, Shape};

/// One on each side of the plane x = 0.
const HALVES: [[f32; 3]; 2] = [[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0]];

/// From `-reach` to `reach` each way.
fn cube(reach: f32) -> Shape {
    Shape::cuboid([-reach; 3], [reach; 3])
}

/// Sites in `cube(1.0)`.
fn scattered(count: usize) -> Vec<[f32; 3]> {
    Dice::new(count as u64).points(count, [-1.0; 3], [1.0; 3])
}

/// The whole points below `size`, with x changing fastest.
fn lattice([x, y, z]: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..x * y * z).map(move |index| [index % x, index / x % y, index / x / y])
}

/// The centres of the equal bricks that fill `cube(1.0)`.
fn bricks(size: [i32; 3]) -> Vec<[f32; 3]> {
    let centre = |brick: i32, count: i32| (2 * brick + 1 - count) as f32 / count as f32;
    lattice(size).map(|brick| from_fn(|axis| centre(brick[axis], size[axis]))).collect()
}

/// A fracture that has met every invariant.
#[track_caller]
fn strict<'a>(shape: &Shape, sites: &[[f32; 3]], storage: &'a mut Vec<u8>) -> Cut<'a> {
    shape.fracture(sites, Rigour::Strict, storage).unwrap()
}

fn volume(cut: &Cut<'_>) -> f64 {
    cut.fragments().map(|fragment| fragment.volume()).sum()
}

fn shape_of(fragment: &Fragment<'_>) -> Shape {
    Shape { positions: fragment.positions().to_vec(), triangles: fragment.triangles().to_vec() }
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected}");
}

#[track_caller]
fn assert_all_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_near = (0..N).all(|index| (found[index] - expected[index]).abs() <= 1e-4);
    assert!(is_near, "{found:?}, not {expected:?}");
}
