//! Meshes that are the same bits on every target.

use core::f32::consts::TAU;

/// The triangles over [`box_corners`].
#[rustfmt::skip]
pub const BOX: [[u32; 3]; 12] = [
    [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6], [0, 1, 5], [0, 5, 4],
    [2, 6, 7], [2, 7, 3], [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5],
];

/// The corners of a box. With `low` and `high` swapped, it is inside out: a cavity.
pub fn box_corners(low: [f32; 3], high: [f32; 3]) -> [[f32; 3]; 8] {
    core::array::from_fn(|corner| [0, 1, 2].map(|axis| [low, high][corner >> axis & 1][axis]))
}

/// The `around * across` vertices of a torus, each with two of its triangles.
pub fn torus(around: u32, across: u32) -> impl Iterator<Item = ([f32; 3], [[u32; 3]; 2])> {
    let index = move |a: u32, b: u32| a % around * across + b % across;
    let turn = |step, steps| libm::sincosf(TAU * step as f32 / steps as f32);
    (0..around * across).map(move |vertex| {
        let (a, b) = (vertex / across, vertex % across);
        let ((y, x), (up, out)) = (turn(a, around), turn(b, across));
        let (radius, opposite) = (1.0 + 0.4 * out, index(a + 1, b + 1));
        let triangles = [[vertex, index(a + 1, b), opposite], [vertex, opposite, index(a, b + 1)]];
        ([radius * x, radius * y, 0.4 * up], triangles)
    })
}
