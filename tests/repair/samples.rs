//! Files as modellers save them, each with a fault of its own kind.

use brisance::math::Vec3;
use brisance::{Pattern, Solid};
use brisance_host::job::{Job, Subject};
use brisance_host::read::Reader;
use brisance_host::repair::Repair;

use crate::{assert_near, volume};

fn sample(name: &str) -> Subject {
    let path = format!("{}/repair/samples/{name}.obj", env!("CARGO_MANIFEST_DIR"));
    let model = Reader::new().full_precision(true).read(path).unwrap();
    let subject = Subject::new(model, Some(&Repair::new())).unwrap();
    let account = subject.repair().unwrap();
    assert!(account.is_united() && account.lost_share() == 0.0, "{name}: {account}");
    subject
}

/// The height and the material of what is seen from above.
fn top(subject: &Subject, x: f32, z: f32) -> (f32, &str) {
    let model = subject.model();
    let height = |corners: [[f32; 3]; 3]| {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner) - Vec3::new(x, 0.0, z));
        let weights = [b.cross(c).y, c.cross(a).y, a.cross(b).y];
        let sum = a.y * weights[0] + b.y * weights[1] + c.y * weights[2];
        weights.iter().all(|&weight| weight > 0.0).then(|| sum / weights.iter().sum::<f32>())
    };
    let triangles = model.surface.corners().zip(&model.surface.material_ids);
    let hits = triangles.filter_map(|(corners, &id)| Some((height(corners)?, id)));
    let (height, id) = hits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    (height, &model.palette.materials[id as usize].name)
}

#[test]
fn each_has_its_volume() {
    let volumes = [
        ("sink", 0.8946),
        ("packed", 1.0),
        ("voxels_3", 27.0),
        ("voxels-edge-touching", 9.0),
        ("lod-column", 5.657),
        ("far-fence", 0.0576),
        ("soup_gap", 0.3),
    ];
    for (name, expected) in volumes {
        assert_near(volume(&sample(name).model().surface), expected, 2e-4);
    }
}

#[test]
fn each_looks_as_it_did_from_above() {
    let tops = [
        ("sink", 0.7, "steel"),
        ("grass_block", 1.0, "water"),
        ("cup_gap", 0.01, "stone"),
        ("soup_gap", 0.3, "water"),
        ("dish_double", 0.0, "stone"),
    ];
    for (name, height, material) in tops {
        let subject = sample(name);
        let found = top(&subject, 0.011, 0.004);
        assert!((found.0 - height).abs() < 0.005 && found.1 == material, "{name}: {found:?}");
    }
}

#[test]
fn a_cup_with_one_skin_is_a_cup() {
    let subject = sample("one-skin-cup");
    let solid = subject.solid();
    let middle = solid.bounds().centre();
    let floor =
        Vec3::new(middle.x, solid.bounds().min.y + 0.005 * solid.bounds().size().y, middle.z);
    assert!(!solid.contains(middle.to_array()) && solid.contains(floor.to_array()));
}

fn groups_of_twenty_cells(subject: &Subject, solid: &Solid) -> (usize, f64) {
    let mut sites = [[0.0; 3]; 20];
    let pieces =
        Job::new().run(subject, Pattern::uniform().scatter(solid, &mut sites).unwrap()).unwrap();
    let mut groups: Vec<usize> = (0..pieces.list().len()).collect();
    for bond in pieces.bonds() {
        let [a, b] = bond.fragments().map(|piece| groups[piece as usize]);
        groups.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
    }
    groups.sort_unstable();
    groups.dedup();
    (groups.len(), pieces.list().iter().map(|piece| volume(piece.surface())).sum())
}

#[test]
fn a_twisted_bar_keeps_both_its_ends() {
    let subject = sample("twist");
    let solid = subject.solid();
    assert!(solid.contains([1.0, 0.0, 0.0]) && solid.contains([3.5, 0.0, 0.0]));
    let (groups, broken) = groups_of_twenty_cells(&subject, &solid);
    assert_eq!(groups, 1);
    assert_near(broken, solid.volume(), 1e-5);
    assert_near(broken, 3.5, 0.01);
}

#[test]
fn a_sticker_is_one_with_its_wall() {
    let subject = sample("sticker");
    assert!(subject.solid().contains([0.0, 1.05, 0.11]));
    assert_eq!(groups_of_twenty_cells(&subject, &subject.solid()).0, 1);
}
