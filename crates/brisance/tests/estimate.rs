//! The estimate keeps up with the cutter. `cargo xtask estimate` measures it over far more seeds.

use brisance::{Fracture, Mesh, Pattern, Solid, estimate};

/// Two cones, base to base.
fn spindle(sides: u32, height: f32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let turn = |side| libm::sincosf(std::f32::consts::TAU * side as f32 / sides as f32);
    let rim = (0..sides).map(turn).map(|(y, x)| [x, y, 0.0]);
    let faces = |side| [[side, (side + 1) % sides, sides], [(side + 1) % sides, side, sides + 1]];
    let tips = [[0.0, 0.0, height], [0.0, 0.0, -height]];
    (rim.chain(tips).collect(), (0..sides).flat_map(faces).collect())
}

#[test]
fn it_is_enough_and_not_wasteful() {
    for (sides, height) in [(4, 1.0), (16, 0.05), (16, 20.0)] {
        let (positions, triangles) = spindle(sides, height);
        let mesh = Mesh::new(&positions, &triangles);
        let mut buffer = vec![0; mesh.prepare_bytes()];
        let solid = Solid::prepare(&mesh, &mut buffer).unwrap();
        for count in [8, 64] {
            let mut workspace = vec![0; estimate::workspace_bytes(&solid, count)];
            let (mut sites, mut most) = (vec![[0.0; 3]; count], 0);
            for seed in 0..50 {
                let sites = Pattern::uniform().seed(seed).scatter(&solid, &mut sites).unwrap();
                let mut fracture = Fracture::new(&solid, sites, &mut workspace).unwrap();
                while fracture.next_fragment().unwrap().is_some() {}
                most = most.max(fracture.workspace_bytes());
            }
            assert!(workspace.len() < 3 * most, "{} bytes for {most}", workspace.len());
        }
        assert_eq!(estimate::workspace_bytes(&solid, usize::MAX), usize::MAX);
    }
}
