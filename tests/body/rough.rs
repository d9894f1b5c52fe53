//! Bodies with rough cuts are hit, shot and loaded as any other.

use brisance::bake::{Baker, Options};
use brisance::body::load::{Load, Solver};
use brisance::body::{Asset, Hit};
use brisance::shot::Shot;
use brisance::{Fracture, Rough};
use brisance_tests::bodies::{body, pooled, shoot, sites, strike};
use brisance_tests::check::body as check;
use brisance_tests::{Dice, Shape};

const KINDS: [Rough; 2] = [Rough::new(1.0), Rough::new(1.0).grain([0.0, 1.0, 0.0])];

fn wall(rough: &Rough) -> Asset<'static> {
    let solid = Shape::block([4.0, 3.0, 0.4]).solid();
    let (sites, options) = (sites(&solid, 14, 1), Options::new().anchor_below(0.0));
    let [output, baking, cutting] = [(); 3].map(|()| vec![0xA5; 1 << 22].leak());
    let mut fracture = Fracture::rough(&solid, &sites, rough, cutting).unwrap();
    let mut baker = Baker::new(&solid, &options, output, baking).unwrap();
    while let Some(fragment) = fracture.next_fragment().unwrap() {
        baker.add(&fragment).unwrap();
    }
    Asset::open(baker.finish().unwrap().asset().as_bytes()).unwrap()
}

#[test]
fn a_rough_wall_stands_whole_hides_its_cuts_and_loses_what_is_hit() {
    for rough in &KINDS {
        let mut body = body(wall(rough));
        let workspace = &mut vec![0; Solver::workspace_bytes(&body)];
        Solver::new(&body, &Load::new(), workspace).unwrap().settle(&mut body).unwrap();
        assert!(body.split().is_none() && body.groups().count() == 1);
        let shown = body.view().fragments().flat_map(|fragment| {
            let all = check::triangles(&fragment);
            body.view()
                .visible_triangles(fragment.index())
                .map(move |at| check::area(&all[at as usize]))
        });
        assert!((shown.sum::<f64>() - 29.6).abs() < 1e-2);
        assert!(!strike(&mut body, Hit::sphere([2.0, 1.5, 0.4], 0.01)).is_empty());
    }
}

#[test]
fn shots_at_a_rough_wall_keep_its_volume_and_free_only_their_holes() {
    for (rough, seed) in KINDS.iter().cycle().zip(0..6) {
        let (mut body, mut dice) = (pooled(wall(rough), 1 << 22), Dice::new(seed));
        for [x, y] in [[1.0, 0.8], [3.0, 0.8], [2.0, 1.5], [1.0, 2.2], [3.0, 2.2]] {
            let place = [x + dice.real(-0.1, 0.1), y + dice.real(-0.1, 0.1), 0.2];
            assert_eq!(shoot(&mut body, Shot::sphere(place, 0.3)).fallback(), None);
            let reports = std::iter::from_fn(|| {
                body.split()
                    .map(|group| if group.is_anchored() { 0.0 } else { group.mass().volume() })
            });
            let freed: f32 = reports.sum();
            assert!((0.05..0.2).contains(&freed), "{seed}: {freed}");
        }
        assert!((check::fragments(body.view()) - 4.8).abs() < 1e-3);
    }
}
