//! The estimate keeps up with the cutter. `cargo xtask estimate` measures it over far more seeds.

use brisance::{Fracture, estimate};
use brisance_tests::Shape;
use brisance_tests::bodies::sites;

/// Two cones, base to base.
fn spindle(sides: u32, height: f32) -> Shape {
    let turn = |side| (std::f32::consts::TAU * side as f32 / sides as f32).sin_cos();
    let rim = (0..sides).map(turn).map(|(y, x)| [x, y, 0.0]);
    let faces = |side| [[side, (side + 1) % sides, sides], [(side + 1) % sides, side, sides + 1]];
    let tips = [[0.0, 0.0, height], [0.0, 0.0, -height]];
    Shape { positions: rim.chain(tips).collect(), triangles: (0..sides).flat_map(faces).collect() }
}

#[test]
fn it_is_enough_and_not_wasteful() {
    for (sides, height) in [(4, 1.0), (16, 0.05), (16, 20.0)] {
        let solid = spindle(sides, height).solid();
        for count in [8, 64] {
            let mut workspace = vec![0; estimate::workspace_bytes(&solid, count)];
            let mut most = 0;
            for seed in 0..50 {
                let sites = sites(&solid, count, seed);
                let mut fracture = Fracture::new(&solid, &sites, &mut workspace).unwrap();
                while fracture.next_fragment().unwrap().is_some() {}
                most = most.max(fracture.workspace_bytes());
            }
            assert!(workspace.len() < 3 * most, "{} bytes for {most}", workspace.len());
        }
        assert_eq!(estimate::workspace_bytes(&solid, usize::MAX), usize::MAX);
    }
}
