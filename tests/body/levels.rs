//! Assets whose pieces were divided ahead of time.

use brisance::bake::Options;
use brisance::body::{Asset, Bond, Hit, Scope};
use brisance::shot::Shot;
use brisance_host::job::{Job, Subject};
use brisance_host::model::{Model, Surface};
use brisance_tests::Shape;
use brisance_tests::bodies::{body, pooled, shoot, sites, strike, wide};
use brisance_tests::check::body as check;

fn baked(shape: &Shape, cells: usize, counts: &[u32], options: Options<'_>) -> Asset<'static> {
    let surface = Surface::new(shape.positions.clone(), shape.triangles.clone());
    let subject = Subject::new(Model::new("shape", surface), None).unwrap();
    let pieces = Job::new().run(&subject, &sites(&subject.solid(), cells, 1)).unwrap();
    let bytes = brisance_host::bake::levels(&subject.solid(), &pieces, &options, counts, 0);
    Asset::open(bytes.unwrap().leak()).unwrap()
}

#[test]
fn levels_keep_the_volume_and_bond_all_that_touches() {
    for (shape, volume) in [(Shape::block([3.0, 2.0, 0.5]), 3.0), (Shape::ring(), 8.0)] {
        let body = body(baked(&shape, 4, &[4, 3], Options::new().anchor_below(0.0)));
        assert!((check::fragments(body.view()) / volume - 1.0).abs() < 1e-5);
        let (contacts, bonded) = (check::contacts(body.view()), check::bonded(body.view()));
        for pair in contacts.keys().chain(bonded.keys()).filter(|pair| pair[1] != Bond::GROUND) {
            let [touching, held] =
                [&contacts, &bonded].map(|areas| *areas.get(pair).unwrap_or(&0.0));
            assert!((touching - held).abs() < 1e-4, "{pair:?}: {touching}, {held}");
        }
        let cut_area = |(index, triangle): (u32, u32)| {
            let mesh = body.asset().fragment(index).unwrap().mesh();
            let area = check::area(&mesh.corners(triangle).unwrap().map(wide));
            if mesh.material(triangle).is_none() { area } else { 0.0 }
        };
        let drawn: f64 = body.group(0).unwrap().visible_triangles().map(cut_area).sum();
        assert!(drawn < 0.01 * contacts.values().sum::<f64>(), "{drawn} of cuts is drawn unseen");
    }
}

#[test]
fn a_chunk_falls_whole_and_each_hit_breaks_one_level_more() {
    let options = Options::new().anchor_below(0.0).compact(true);
    let asset = baked(&Shape::block([5.0, 3.0, 0.2]), 12, &[8, 6], options);
    assert_eq!((asset.levels(), asset.fragment_count()), (2, 576));
    let (mut body, bullet) = (body(asset), Hit::sphere([2.5, 2.9, 0.2], 0.0));
    let fragment = body.hit(&bullet.damage(0.0)).unwrap().landed_on().unwrap();
    for (level, size) in [(0, 48), (1, 6), (2, 1)] {
        let groups = strike(&mut body, bullet.scope(Scope::Group(fragment)));
        let own = groups.iter().find(|group| group.contains(&fragment)).unwrap();
        assert!(own.len() == size && groups.iter().all(|group| group.len() % size == 0));
        assert!(own.iter().all(|&other| asset.chunk(other, level) == asset.chunk(fragment, level)));
    }
}

#[test]
fn a_shot_cuts_through_every_level() {
    let asset = baked(&Shape::block([5.0, 3.0, 0.2]), 3, &[4], Options::new().anchor_below(0.0));
    let mut body = pooled(asset, 64 << 10);
    shoot(&mut body, Shot::sphere([2.5, 1.5, 0.1], 0.25));
    while body.split().is_some() {}
    let loose = body.groups().filter(|group| !group.is_anchored());
    assert!((0.025..0.05).contains(&loose.map(|group| group.mass().volume()).sum::<f32>()));
    let freed = strike(&mut body, Hit::sphere([0.1, 2.9, 0.2], 0.0));
    assert!(freed.iter().all(|group| group.len() >= 4), "a hit still frees whole chunks");
}
