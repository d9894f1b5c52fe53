//! Seeded models whose volume is known exactly.

use std::collections::HashSet;

use brisance::Pattern;
use brisance_host::job::{Job, Subject};
use brisance_host::model::Model;
use brisance_host::repair::Repair;
use brisance_tests::Dice;
use brisance_tests::polygons::{Polygon, block, cloth, lathe, moved, surface, tumbled};

use crate::{Outcome, assert_near, volume};

/// As it is, where faces touch exactly, and at some angle, where they touch but for rounding.
#[track_caller]
fn has_volume(polygons: &[Polygon], expected: f64, seed: u64) {
    let dice = &mut Dice::new(seed);
    let angles = [(); 3].map(|()| dice.below(628) as f32 / 100.0);
    for (polygons, share) in [(polygons.to_vec(), 1e-6), (tumbled(polygons, angles), 1e-4)] {
        let found = Outcome::of(Repair::new(), surface(&[&polygons])).volume();
        assert!(
            (found - expected).abs() <= share * expected,
            "seed {seed}: {found}, not {expected}"
        );
    }
}

fn whole_block(low: [u32; 3], high: [u32; 3]) -> Vec<Polygon> {
    block(low.map(|x| x as f32), high.map(|x| x as f32))
}

#[test]
fn random_blocks_have_the_volume_of_their_cells() {
    for seed in 0..150 {
        let dice = &mut Dice::new(seed);
        let (mut polygons, mut cells) = (Vec::new(), HashSet::new());
        for _ in 0..2 + seed % 30 {
            let low = [(); 3].map(|()| dice.below(4));
            let high = low.map(|start| start + 1 + dice.below(1 + seed as u32 % 3));
            polygons.extend(whole_block(low, high));
            let inside = |cell: &[u32; 3]| (0..3).all(|k| (low[k]..high[k]).contains(&cell[k]));
            cells.extend((0..216).map(|k| [k % 6, k / 6 % 6, k / 36]).filter(inside));
        }
        has_volume(&polygons, cells.len() as f64, seed);
    }
}

#[test]
fn packed_parts_fill_their_box() {
    for seed in 0..40 {
        let dice = &mut Dice::new(seed);
        // A cube with a part in its middle, and then any part cut in two again and again.
        let mut parts: Vec<[[u32; 3]; 2]> = (0..27)
            .map(|k| [0, 4].map(|side| [k % 3, k / 3 % 3, k / 9].map(|step| 4 * step + side)))
            .collect();
        for _ in 0..2 * seed {
            let (index, axis) = (dice.below(parts.len() as u32) as usize, dice.below(3) as usize);
            let [low, high] = parts[index];
            if high[axis] - low[axis] > 1 {
                let (mut other, cut) =
                    ([low, high], low[axis] + 1 + dice.below(high[axis] - low[axis] - 1));
                (parts[index][1][axis], other[0][axis]) = (cut, cut);
                parts.push(other);
            }
        }
        let polygons: Vec<Polygon> =
            parts.iter().flat_map(|&[low, high]| whole_block(low, high)).collect();
        has_volume(&polygons, 12.0_f64.powi(3), seed);
    }
}

#[test]
fn stacked_levels_of_detail_have_the_volume_of_the_finest() {
    for seed in 0..30 {
        let dice = &mut Dice::new(seed);
        let (sides, height) = (3 + dice.below(4), 1.0 + dice.below(4) as f32);
        let level = |detail: u32| {
            lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, height], [0.0, height]], sides << detail)
        };
        let mut details: Vec<u32> = (0..3 + dice.below(2)).map(|k| k % 3).collect();
        details.rotate_left(dice.below(3) as usize);
        let polygons: Vec<Polygon> = details.into_iter().flat_map(level).collect();
        has_volume(&polygons, volume(&surface(&[&level(2)])), seed);
    }
}

#[test]
fn our_own_pieces_break_again_with_their_volume() {
    let ring = lathe(&[[1.0, 0.0], [2.0, 0.0], [2.5, 1.0], [1.0, 1.5], [1.0, 0.0]], 9);
    for seed in 0..12 {
        let shape = if seed % 2 == 0 { whole_block([0; 3], [3, 2, 2]) } else { ring.clone() };
        let mut model = surface(&[&moved(&shape, [seed as f32, 0.0, 0.0])]);
        for round in 0..3 {
            let expected = volume(&model);
            let subject = Subject::new(Model::new("again", model), Some(&Repair::new())).unwrap();
            assert_near(volume(&subject.model().surface), expected, 1e-6);
            let mut sites = vec![[0.0; 3]; 10 + 10 * seed as usize];
            let sites = Pattern::uniform()
                .seed(3 * seed + round)
                .scatter(&subject.solid(), &mut sites)
                .unwrap();
            let pieces = Job::new().threads(1).run(&subject, sites).unwrap();
            let triangles = pieces.list().iter().flat_map(|piece| piece.surface().corners());
            model = surface(&[&triangles.map(Vec::from).collect::<Vec<_>>()]);
        }
    }
}

#[test]
fn any_heap_of_triangles_becomes_a_solid() {
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let mut polygons = cloth(|_, _| 0.0, |x, y| x + y == 0);
        polygons.extend(
            (0..1 + seed % 12)
                .map(|_| [(); 3].map(|()| [(); 3].map(|()| dice.below(3) as f32)).to_vec()),
        );
        Outcome::of(Repair::new(), surface(&[&polygons]));
    }
}

#[test]
fn open_boxes_that_miss_each_other_by_hairlines_become_a_solid() {
    for seed in 0..200 {
        let dice = &mut Dice::new(seed);
        let mut polygons = Vec::new();
        for _ in 0..2 + seed % 5 {
            let low = [(); 3].map(|()| {
                dice.below(3) as f32 + [0.0, 0.0, 1e-6, 2e-5, 1e-3][dice.below(5) as usize]
            });
            let high =
                low.map(|start| start + [0.0, 1e-4, 1.0, 1.0, 2.0, -1.0][dice.below(6) as usize]);
            polygons.extend(block(low, high).into_iter().filter(|_| dice.below(5) > 0));
        }
        polygons.extend(block([0.0; 3], [1.0; 3]));
        let polygons =
            if seed % 2 == 0 { polygons } else { tumbled(&polygons, [0.3, seed as f32, 0.2]) };
        let repair = if seed % 7 == 0 { Repair::new().thickness(0.3) } else { Repair::new() };
        assert!(Outcome::of(repair, surface(&[&polygons])).volume() > 0.7, "seed {seed}");
    }
}

#[test]
fn a_closed_shell_with_corners_pushed_anywhere_becomes_a_solid() {
    let drum = lathe(&[[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [2.0, 2.0], [0.0, 2.0]], 4);
    for seed in 0..300 {
        let (dice, mut polygons) = (&mut Dice::new(seed), drum.clone());
        for _ in 0..1 + seed % 4 {
            let from = polygons[dice.below(16) as usize][dice.below(3) as usize];
            let to = [(); 3].map(|()| {
                dice.below(7) as f32 - 3.0 + [0.0, 0.0, 1e-5, 0.3][dice.below(4) as usize]
            });
            polygons
                .iter_mut()
                .flatten()
                .filter(|corner| **corner == from)
                .for_each(|corner| *corner = to);
        }
        assert!(Outcome::of(Repair::new(), surface(&[&polygons])).volume() > 0.0, "seed {seed}");
    }
}
