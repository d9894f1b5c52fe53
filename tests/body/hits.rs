use brisance::bake::Options;
use brisance::body::{Asset, Body, Bond, Error, Hit, Scope};
use brisance::math::{Aabb, Vec3};
use brisance_tests::bodies::{bake, body, strike};
use brisance_tests::{Dice, Shape};

fn is_anchored_at(body: &Body<'_>, [x, y]: [f32; 2]) -> bool {
    let pick = body.pick([x, y, 9.0], [0.0, 0.0, -1.0], Scope::All).unwrap().unwrap();
    body.group(pick.fragment()).unwrap().is_anchored()
}

/// Four unit cubes, one on another.
fn stack() -> Asset<'static> {
    let sites = [0.5, 1.5, 2.5, 3.5].map(|y| [0.5, y, 0.5]);
    bake(&Shape::block([1.0, 4.0, 1.0]).solid(), &sites, Options::new().anchor_below(0.0))
}

#[test]
fn a_column_cut_through_the_middle_keeps_its_foot_and_drops_its_top() {
    let level = |x, z| [x, 3.0, z];
    for seed in 0..10 {
        let asset = Shape::block([1.0, 6.0, 1.0]).baked(60, seed, Options::new().anchor_below(0.0));
        for cut in [
            Hit::plane(level(0.0, 0.0), [0.0, 1.0, 0.0]),
            Hit::blade(
                [level(-1.0, 2.0), level(2.0, 2.0)],
                [level(-1.0, -1.0), level(2.0, -1.0)],
                0.0,
            ),
            Hit::capsule(level(-1.0, 0.5), level(2.0, 0.5), 0.5),
            Hit::sphere(level(0.5, 0.5), 0.71),
        ] {
            let mut body = body(asset);
            assert!(is_anchored_at(&body, [0.5, 5.9]));
            strike(&mut body, cut);
            assert!(is_anchored_at(&body, [0.5, 0.9]), "{seed} {cut:?}");
            for group in body.groups().filter(|group| group.is_anchored()) {
                let height = |index| asset.fragment(index).unwrap().mass().centroid()[1];
                assert!(group.fragments().all(|index| height(index) < 3.0), "{seed} {cut:?}");
            }
            let top = body.pick([0.5, 9.0, 0.5], [0.0, -1.0, 0.0], Scope::All).unwrap().unwrap();
            assert!(body.group(top.fragment()).unwrap().mass().volume() > 1.0, "{seed} {cut:?}");
        }
    }
}

#[test]
fn a_pane_anchored_at_its_rim_drops_its_centre_when_a_ring_is_broken() {
    let corners = |low, high| [[low, low], [high, low], [high, high], [low, high], [low, low]];
    let side = |ends: &[[f32; 2]]| {
        Aabb::around(ends.iter().zip([-1.0, 1.0]).map(|(&[x, y], z)| [x, y, z]))
    };
    let frame: Vec<_> = corners(0.0, 8.0).windows(2).filter_map(side).collect();
    for seed in 0..5 {
        let pane =
            Shape::block([8.0, 8.0, 0.02]).baked(300, seed, Options::new().anchor_boxes(&frame));
        let mut body = body(pane);
        for ends in corners(2.0, 6.0).windows(2) {
            assert!(is_anchored_at(&body, [4.0, 4.0]), "it falls only when the ring is whole");
            let [start, end] = [ends[0], ends[1]].map(|[x, y]| [x, y, 0.01]);
            strike(&mut body, Hit::capsule(start, end, 0.02));
        }
        assert!(!is_anchored_at(&body, [4.0, 4.0]) && is_anchored_at(&body, [0.6, 4.0]));
    }
}

#[test]
fn a_miss_changes_nothing_even_through_a_hole() {
    for cells in [2, 3, 5, 30] {
        let mut body = body(Shape::ring().baked(cells, 1, Options::new()));
        let before = body.checksum();
        for miss in [
            Hit::sphere([9.0; 3], 1.0),
            Hit::sphere([0.5, 0.5, 1.101], 0.1),
            Hit::sphere([1.5, 1.5, 0.5], 0.499),
            Hit::capsule([1.5, 1.5, -5.0], [1.5, 1.5, 5.0], 0.499),
            Hit::blade(
                [[1.1, 1.1, -1.0], [1.1, 1.1, 2.0]],
                [[1.9, 1.9, -1.0], [1.9, 1.9, 2.0]],
                0.05,
            ),
            Hit::plane([0.0, 3.1, 0.0], [0.0, 1.0, 0.0]),
            Hit::ray([1.5, 1.5, 9.0], [0.0, 0.0, -1.0]),
            Hit::ray([0.5, 0.5, 9.0], [0.0, 0.0, 1.0]),
            Hit::sphere([1.5; 3], 9.0).damage(0.0),
        ] {
            assert_eq!(body.hit(&miss).unwrap().damaged(), 0, "{miss:?}");
            assert!(body.split().is_none() && body.checksum() == before, "{miss:?}");
        }
    }
}

#[test]
fn a_small_hit_does_not_slip_between_centroids() {
    // Far from any face, on the surface or within, it frees the fragment.
    for at in [[1.0, 2.4, 0.9], [0.8, 2.4, 0.8]] {
        assert_eq!(
            strike(&mut body(stack()), Hit::sphere(at, 0.001)),
            [vec![3], vec![2], vec![0, 1]]
        );
    }
    let mut random = Dice::new(1);
    for scale in [1e-6, 1.0, 1e6] {
        let mut body = body(Shape::block([scale; 3]).baked(40, 1, Options::new()));
        for _ in 0..200 {
            body.reset();
            assert!(body.hit(&Hit::sphere(random.point(0.0, scale), 0.0)).unwrap().broken() > 0);
        }
    }
}

#[test]
fn health_is_in_proportion_to_area_and_damage_adds_up() {
    // Of three boxes in a row, the last is joined by a third of the area that joins the others.
    let cells =
        (0..6).flat_map(|x| (0..3).map(move |y| [x, y, 0])).filter(|&[x, y, _]| x < 3 || y == 0);
    let sites = [0.0, 3.0, 6.0].map(|x| [x, 0.5, 0.5]);
    let mut body = body(bake(&Shape::cells(cells, [1.0; 3]).solid(), &sites, Options::new()));
    assert_eq!([body.health(0), body.health(1)], [Some(1.5), Some(0.5)]);

    let blow = Hit::sphere([0.0; 3], 9.0).damage(0.25);
    assert!(strike(&mut body, blow).is_empty());
    let mut broken = Vec::new();
    let outcome = body.hit_with(&blow, |bond| broken.push(bond.fragments())).unwrap();
    assert_eq!((outcome.damaged(), outcome.broken(), broken), (2, 1, vec![[1, 2]]));
    assert_eq!([body.health(0), body.health(1)], [Some(1.0), Some(0.0)]);
}

#[test]
fn equal_shares_of_a_bonds_health_break_it_however_small_they_are() {
    let mut body = body(stack());
    for (share, blows) in [(0.1, 10), (1.0 / 3.0, 3), (0.01, 100), (1e-9, 65_536)] {
        body.reset();
        let blow = Hit::fragment(3).damage(share);
        let fatal = (1..=blows).find(|_| body.hit(&blow).unwrap().broken() == 1);
        assert_eq!(fatal, Some(blows), "{share}");
    }
}

#[test]
fn a_ray_picks_the_first_fragment_in_its_scope() {
    let mut body = body(stack());
    let down = |body: &Body<'_>, scope| {
        body.pick([0.3, 9.0, 0.3], [0.0, -7.0, 0.0], scope).unwrap().unwrap()
    };
    let pick = down(&body, Scope::All);
    assert_eq!((pick.fragment(), pick.normal()), (3, [0.0, 1.0, 0.0]));
    assert!((pick.distance() - 5.0).abs() < 1e-5 && (pick.point()[1] - 4.0).abs() < 1e-5);

    let shot = Hit::ray([0.3, 9.0, 0.3], [0.0, -1.0, 0.0]);
    assert_eq!(strike(&mut body, shot), [vec![3], vec![0, 1, 2]]);
    assert!(strike(&mut body, shot.scope(Scope::All)).is_empty());
    assert_eq!(down(&body, Scope::Group(1)).fragment(), 2);
    assert_eq!(strike(&mut body, shot), [vec![2], vec![0, 1]]);
}

#[test]
fn no_ray_slips_between_triangles_or_fragments() {
    let asset = Shape::block([1.0; 3]).baked(30, 2, Options::new());
    let (body, eye) = (body(asset), Vec3::new(0.4, 0.7, 30.0));
    for mesh in asset.fragments().map(|fragment| fragment.mesh()) {
        let vertices = (0..mesh.vertex_count()).filter_map(|vertex| mesh.position(vertex));
        for at in vertices.filter(|&[x, y, z]| z > 0.99 && x.min(y) > 0.01 && x.max(y) < 0.99) {
            let pick = body.pick(eye.into(), (Vec3::from(at) - eye).into(), Scope::All).unwrap();
            assert!((pick.unwrap().point()[2] - 1.0).abs() < 1e-3, "{pick:?}");
        }
    }
}

#[test]
fn a_hit_keeps_to_its_group() {
    let mut body = body(stack());
    strike(&mut body, Hit::plane([0.0, 2.0, 0.0], [0.0, 1.0, 0.0]));
    assert!(strike(&mut body, Hit::fragment(0).scope(Scope::Group(2))).is_empty());
    assert_eq!(strike(&mut body, Hit::sphere([0.0; 3], 9.0).scope(Scope::Group(3))), [[3], [2]]);
    assert_eq!(body.health(0), Some(1.0));
}

#[test]
fn parts_that_never_touched_are_reported_by_the_first_split() {
    let solid = Shape::cells([[0; 3], [0, 2, 0]], [1.0; 3]).solid();
    let mut standing = body(bake(&solid, &[[0.5; 3]], Options::new().anchor_below(0.0)));
    for _ in 0..2 {
        let group = standing.split().unwrap();
        assert_eq!((group.parent(), group.is_anchored()), (0, group.mass().centroid()[1] < 1.0));
    }
    assert!(standing.split().is_none());
    // With no anchors, both are in place.
    let mut free = body(bake(&solid, &[[0.5; 3]], Options::new()));
    for y in [0.5, 2.5] {
        assert!(free.hit(&Hit::sphere([0.5, y, 0.5], 0.1)).unwrap().landing().is_some());
    }
}

#[test]
fn parts_that_touch_are_bonded_by_the_area_that_they_share() {
    let bricks = Shape::cuboid([0.0; 3], [2.0, 1.0, 1.0])
        .and(Shape::cuboid([1.5, 1.0, 0.0], [3.5, 2.0, 1.0]))
        .and(Shape::cuboid([1.5, 2.001, 0.5], [2.5, 3.0, 1.5]));
    for cells in [1, 2, 30] {
        let mut body = body(bricks.baked(cells, 1, Options::new().anchor_below(0.0)));
        assert!(body.split().is_none() && body.groups().count() == 1);
        let is_joint = |bond: &Bond<'_>| bond.normal()[1].abs() == 1.0;
        let area: f32 = body.asset().bonds().filter(is_joint).map(|bond| bond.area()).sum();
        assert!((area - 1.0).abs() < 1e-3, "{area}");
    }
}

fn wall() -> Asset<'static> {
    Shape::block([4.0, 3.0, 0.25]).baked(100, 1, Options::new().anchor_below(0.0))
}

#[test]
fn a_full_hit_frees_what_it_lands_on_and_a_larger_or_stronger_one_never_does_less() {
    let (mut body, mut random) = (body(wall()), Dice::new(2));
    for round in 0..300 {
        let [x, y] = [random.real(0.0, 4.0), random.real(0.0, 3.0)];
        let at = [x, y, random.pick(&[0.25, 0.25, 0.1, 0.3])];
        let shape = |radius: f32| match round % 3 {
            0 => Hit::sphere(at, radius),
            1 => Hit::capsule([x + 1.0, y, 2.0], at, radius),
            _ => Hit::blade([at, [x, y, 2.0]], [[x + 0.2, y, at[2]], [x + 0.2, y, 2.0]], radius),
        };
        let mut left = |hit: Hit| {
            body.reset();
            let landed = body.hit(&hit).unwrap().landed_on();
            while body.split().is_some() {}
            let group = landed.and_then(|fragment| body.group(fragment));
            let is_free = group.map(|group| group.fragments().count() == 1 && !group.is_anchored());
            ((0..).map_while(|bond| body.health(bond)).collect::<Vec<_>>(), is_free)
        };
        let full = [0.0, 0.01, 0.1, 0.3].map(|radius| left(shape(radius)));
        assert!(full.iter().skip(if at[2] > 0.25 { 2 } else { 0 }).all(|hit| hit.1 == Some(true)));
        let faint = [(0.06, 0.1), (0.1, 0.1), (0.1, 0.4), (0.5, 0.4)];
        let faint = faint.map(|(radius, damage)| left(shape(radius).damage(damage).falloff(0.01)));
        for pair in full.windows(2).chain(faint.windows(2)) {
            assert!(pair[0].0.iter().zip(&pair[1].0).all(|(less, more)| more <= less), "{at:?}");
        }
    }
}

#[test]
fn a_hit_tells_where_it_landed() {
    let mut body = body(stack());
    for hit in [
        Hit::sphere([0.3, 2.4, 1.0], 0.0),
        Hit::sphere([0.3, 2.4, 1.2], 0.3),
        Hit::ray([0.3, 2.4, 9.0], [0.0, 0.0, -1.0]),
        Hit::capsule([0.3, 2.4, 9.0], [0.3, 2.4, -9.0], 0.7),
        Hit::capsule([0.3, 2.4, 9.0], [0.3, 2.4, 1.1], 0.2),
        Hit::blade([[0.3, 2.4, 1.1], [0.3, 2.4, 3.0]], [[0.3, 3.4, 2.1], [0.3, 3.4, 3.0]], 0.2),
    ] {
        let landing = body.hit(&hit.damage(0.0)).unwrap().landing().unwrap();
        assert_eq!((landing.fragment(), landing.normal()), (2, [0.0, 0.0, 1.0]), "{hit:?}");
        let off = Vec3::from(landing.point()) - Vec3::new(0.3, 2.4, 1.0);
        assert!(off.length() < 1e-3, "{hit:?} {landing:?}");
    }
}

#[test]
fn by_default_a_hit_meets_what_is_still_in_place_even_before_a_split() {
    let sites = [0.5, 1.5, 2.5, 3.5].map(|y| [0.5, y, 0.5]);
    let unanchored = bake(&Shape::block([1.0, 4.0, 1.0]).solid(), &sites, Options::new());
    let shot = Hit::ray([0.3, 9.0, 0.3], [0.0, -1.0, 0.0]);
    for (asset, splits) in
        [(stack(), false), (stack(), true), (unanchored, false), (unanchored, true)]
    {
        let mut body = body(asset);
        for expected in [3, 2, 1] {
            assert_eq!(body.hit(&shot).unwrap().landed_on(), Some(expected));
            while splits && body.split().is_some() {}
            let saved = body.save(&mut [0; 99]).unwrap().to_vec();
            body.reset();
            body.restore(&saved).unwrap();
        }
    }
}

#[test]
fn an_anchor_is_a_bond_with_the_ground_that_can_break() {
    let mut body = body(stack());
    let [anchor] = body.asset().anchors().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((anchor.index(), anchor.fragments()), (3, [0, Bond::GROUND]));
    assert!((anchor.area() - 1.0).abs() < 1e-4 && anchor.normal()[1] < -0.999);
    assert!((Vec3::from(anchor.centroid()) - Vec3::new(0.5, 0.0, 0.5)).length() < 1e-4);
    assert_eq!(body.hit(&Hit::bond(3)).unwrap().anchors_broken(), 1);
    let fallen = body.split().unwrap();
    assert_eq!((fallen.id(), fallen.fragments().count(), fallen.is_anchored()), (0, 4, false));
    assert!(body.split().is_none());

    let mut wall = self::body(wall());
    strike(&mut wall, Hit::capsule([0.0, 0.0, 0.1], [4.0, 0.0, 0.1], 0.2));
    assert!(wall.groups().all(|group| !group.is_anchored()));
}

#[test]
fn a_hit_on_a_bond_damages_it_alone_and_keeps_to_its_scope() {
    let mut body = body(stack());
    body.hit(&Hit::bond(1).damage(0.25)).unwrap();
    assert_eq!([0, 1, 2].map(|bond| body.health(bond).unwrap()), [1.0, 0.75, 1.0]);
    assert_eq!(body.hit(&Hit::bond(1).scope(Scope::Anchored)).unwrap().broken(), 1);
    while let Some(group) = body.split() {
        assert_eq!(group.fragments().filter_map(|at| group.asset().fragment(at)).count(), 2);
    }
    for (scope, broken) in [(Scope::Anchored, 0), (Scope::Group(1), 0), (Scope::Group(3), 1)] {
        assert_eq!(body.hit(&Hit::bond(2).scope(scope)).unwrap().broken(), broken);
    }
}

#[test]
fn a_bad_hit_is_refused_and_changes_nothing() {
    let mut body = body(stack());
    let (before, all) = (body.checksum(), Hit::sphere([0.0; 3], 9.0));
    for bad in [
        Hit::sphere([f32::NAN, 0.0, 0.0], 1.0),
        Hit::sphere([0.0; 3], -1.0),
        Hit::sphere([0.0; 3], f32::NAN),
        Hit::capsule([0.0; 3], [f32::INFINITY; 3], 1.0),
        Hit::blade([[0.0; 3]; 2], [[0.0; 3], [2e9; 3]], 1.0),
        Hit::plane([0.0; 3], [0.0; 3]),
        Hit::ray([0.0; 3], [f32::NAN; 3]),
        Hit::fragment(4),
        all.scope(Scope::Group(4)),
        all.damage(-1.0),
        all.damage(f32::NAN),
        all.damage(1.0).falloff(10.0),
        all.falloff(1.0),
        Hit::bond(4),
    ] {
        assert!(matches!(body.hit(&bad), Err(Error::InvalidArgument { .. })), "{bad:?}");
    }
    assert_eq!(body.checksum(), before);
}
