//! Shots at live bodies, against searches by geometry.

use std::collections::{BTreeMap, BTreeSet};

use brisance::bake::Options;
use brisance::body::{Asset, Body, Bond, Change, Error, Hit, Scope};
use brisance::shot::{self, Fallback, Report, Shooting, Shot};
use brisance::{Interior, Pattern};
use brisance_tests::bodies::{bake, body, pooled, prepare, shoot, wide};
use brisance_tests::check::body as check;
use brisance_tests::{Dice, Shape};

fn wall(cells: usize) -> Asset<'static> {
    Shape::block([5.0, 3.0, 0.2]).baked(cells, 1, Options::new().anchor_below(0.0))
}

/// Twelve places on the wall, none near another or an edge.
fn targets(random: &mut Dice, z: f32) -> Vec<[f32; 3]> {
    let mut jitter = || random.real(-0.1, 0.1);
    let place = |at: u32| {
        [0.85 + 1.1 * (at % 4) as f32 + jitter(), 0.6 + 0.9 * (at / 4) as f32 + jitter(), z]
    };
    let mut places: Vec<_> = (0..12).map(place).collect();
    random.shuffle(&mut places);
    places
}

/// The volume of each group that has come loose.
fn loose(body: &mut Body<'_>) -> Vec<(u32, f32)> {
    let reports = std::iter::from_fn(|| {
        body.split().map(|at| (at.id(), at.is_anchored(), at.mass().volume()))
    });
    reports.filter(|report| !report.1).map(|(id, _, volume)| (id, volume)).collect()
}

#[test]
fn each_of_twelve_shots_makes_a_hole_of_its_own_size() {
    for (seed, cells) in (0..24).zip([1, 1, 1, 1, 1, 20].into_iter().cycle()) {
        let z = [0.2, 0.1, 0.0][seed as usize % 3];
        let [near, far] = [z, 0.2 - z];
        let hole =
            std::f32::consts::PI * (0.0625 * 0.2 - (near * near * near + far * far * far) / 3.0);
        let mut body = pooled(wall(cells), 256 << 10);
        for place in targets(&mut Dice::new(seed), z) {
            assert_eq!(shoot(&mut body, Shot::sphere(place, 0.25)).fallback(), None);
            let pieces = loose(&mut body);
            let share = pieces.iter().map(|piece| piece.1).sum::<f32>() / hole;
            assert!(
                pieces.len() >= 4 && (0.6..1.6).contains(&share),
                "{seed}: {share} in {pieces:?}"
            );
            assert_eq!(body.groups().filter(|group| group.is_anchored()).count(), 1);
            let through = body.pick([place[0], place[1], 9.0], [0.0, 0.0, -1.0], Scope::Anchored);
            assert_eq!(through, Ok(None), "{seed}");
        }
    }
}

#[test]
fn a_shot_at_a_block_makes_a_crater_or_a_cave() {
    let asset = Shape::block([2.0; 3]).baked(1, 1, Options::new().anchor_below(0.0));
    for (seed, pieces) in [1, 3, 5, 12, 40, 256].into_iter().enumerate() {
        for (place, share_within) in [([1.0, 1.0, 2.0], 0.5), ([1.0; 3], 1.0), ([2.0; 3], 0.125)] {
            let mut body = pooled(asset, 1 << 20);
            let shot = Shot::sphere(place, 0.4).pieces(pieces).seed(seed as u64);
            assert_eq!(shoot(&mut body, shot).fallback(), None);
            let freed: f32 = loose(&mut body).iter().map(|piece| piece.1).sum();
            let share = freed / (share_within * 4.189 * 0.064);
            assert!(
                (0.5..2.0).contains(&share),
                "{pieces} at {place:?} free {share} of the sphere"
            );
        }
    }
}

fn solids() -> [Shape; 5] {
    let hollow = Shape::block([3.0; 3]).and(Shape::cuboid([0.4; 3], [2.6; 3]).turned());
    let torus = Shape::torus(12, 6, |_, _| 0.4).moved(|point| point.map(|along| along + 1.5));
    [Shape::block([3.0, 3.0, 0.3]), Shape::ring(), Shape::comb(), hollow, torus]
}

fn random_shot(random: &mut Dice, body: &Body<'_>) -> Shot {
    let fragments: Vec<_> = body.view().fragments().collect();
    let fragment = random.pick(&fragments);
    let corners = fragment.mesh().corners(random.below(fragment.mesh().triangle_count())).unwrap();
    // A corner, so that shots meet the cracks and the slivers of earlier ones.
    let place = if random.one_in(2) { corners[0] } else { fragment.mass().centroid() };
    let axis = random.pick(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    let shot = match random.below(8) {
        0 => Shot::slash(place, random.point(-1.0, 1.0)),
        1 => Shot::slash(place, axis),
        2 => Shot::sphere(place, random.pick(&[0.0, 0.01, 5.0])),
        _ => Shot::sphere(place, random.real(0.05, 0.7)).pieces(1 + random.below(10)),
    };
    shot.scope(random.pick(&[Scope::All, Scope::Anchored, Scope::Group(fragment.index())]))
}

fn random_body(seed: u64) -> Body<'static> {
    let options = Options::new().density(3.0);
    let options = if seed % 4 == 3 { options } else { options.anchor_below(1.2) };
    let shape = solids().into_iter().nth(seed as usize % 5).unwrap();
    pooled(shape.baked([1, 3, 8][seed as usize % 3], seed, options), 1 << 20)
}

/// How far the area of a contact may be off by rounding.
const HAIR: f64 = 1e-4;

#[test]
fn cracks_conserve_volume_and_bond_area_and_bond_all_that_touches() {
    for seed in 0..15 {
        let (mut body, mut random) = (random_body(seed), Dice::new(seed));
        let totals = |body: &Body<'_>| {
            // Anchors, and the bonds between the parts of different baked fragments.
            let baked = |index| body.view().fragment(index).map(|fragment| fragment.baked_index());
            let old = body
                .view()
                .bonds()
                .filter(|bond| baked(bond.fragments()[0]) != baked(bond.fragments()[1]));
            let (area, health) = old.fold((0.0, 0.0), |(area, health), bond| {
                (area + bond.area(), health + body.health(bond.index()).unwrap())
            });
            [check::fragments(body.view()), area.into(), health.into()]
        };
        body.hit(&Hit::sphere([1.5; 3], 9.0).damage(1e-5)).unwrap();
        let (before, groups) = (totals(&body), body.groups().count());
        for _ in 0..6 {
            let shot = random_shot(&mut random, &body).damage(0.0);
            assert_eq!(shoot(&mut body, shot).fallback(), None, "{seed} {shot:?}");
        }
        for (found, expected) in totals(&body).into_iter().zip(before) {
            assert!(
                (found - expected).abs() <= 2e-4 * expected,
                "{seed}: {found} is not {expected}"
            );
        }
        let (contacts, bonded) = (check::contacts(body.view()), check::bonded(body.view()));
        for pair in contacts.keys().chain(bonded.keys()).filter(|pair| pair[1] != Bond::GROUND) {
            let [touching, held] =
                [&contacts, &bonded].map(|areas| areas.get(pair).copied().unwrap_or(0.0));
            assert!(
                (touching - held).abs() < HAIR,
                "{seed}: {pair:?} share {touching}, bonded by {held}"
            );
        }
        while body.split().is_some() {}
        assert_eq!(body.groups().count(), groups, "{seed}");
    }
}

#[test]
fn groups_are_what_touches_once_the_debris_is_gone() {
    for seed in 0..20 {
        let (mut body, mut random) = (random_body(seed), Dice::new(seed + 100));
        let (whole, mut released) = (check::fragments(body.view()), 0.0);
        // What a game knows, from the changes and the reports alone.
        let mut known: BTreeSet<_> = (0..body.asset().fragment_count()).collect();
        while body.split().is_some() {}
        let mut ids: BTreeSet<_> = body.groups().map(|group| group.id()).collect();
        let mut only_spheres = true;
        for _ in 0..8 {
            let shot = random_shot(&mut random, &body);
            let is_slash = format!("{shot:?}").contains("Slash");
            let report = shoot(&mut body, shot);
            assert_eq!(report.fallback(), None, "{seed} {shot:?}");
            only_spheres &= !is_slash;
            for change in body.changes() {
                assert!(match change {
                    Change::Went(index) => known.remove(&index),
                    Change::Came(index) => known.insert(index),
                });
            }
            assert!(
                body.view().fragments().map(|at| at.index()).eq(known.iter().copied()),
                "{seed}"
            );
            while let Some(group) = body.split() {
                assert!(ids.contains(&group.parent()));
                assert_eq!(ids.insert(group.id()), group.id() != group.parent(), "{seed}");
            }
            let groups: Vec<Vec<_>> =
                body.groups().map(|group| group.fragments().collect()).collect();
            assert!(groups.iter().map(|group| group[0]).eq(ids.iter().copied()), "{seed}");
            let bonded = check::bonded(body.view());
            assert_eq!(groups, check::components(body.view(), bonded.keys().copied()), "{seed}");
            for group in body.groups() {
                let has_anchor =
                    group.fragments().any(|at| bonded.contains_key(&[at, Bond::GROUND]));
                assert_eq!(group.is_anchored(), has_anchor, "{seed}");
            }
            // A sphere's pieces are alone in their groups. Without those, all that touches holds.
            let lone = groups.iter().filter(|group| group.len() == 1 && groups.len() > 1);
            for &index in lone.flatten().take(known.len() - 1) {
                released += f64::from(body.view().fragment(index).unwrap().mass().volume());
                body.release(index).unwrap();
                assert!(known.remove(&index) && ids.remove(&index));
            }
            for (pair, area) in check::contacts(body.view()) {
                let held = bonded.get(&pair).copied().unwrap_or(0.0);
                let is_parted = !only_spheres && held == 0.0;
                assert!(is_parted || (area - held).abs() < HAIR, "{seed}: {pair:?} {area} {held}");
            }
        }
        let left = check::fragments(body.view());
        assert!(
            (left + released - whole).abs() < 1e-5 * whole,
            "{seed}: {left} + {released} of {whole}"
        );
    }
}

#[test]
fn what_is_drawn_is_all_that_no_neighbour_hides() {
    let (mut hidden, mut needless) = (0.0, 0.0);
    for seed in 0..10 {
        let (mut body, mut random) = (random_body(seed), Dice::new(seed + 200));
        for _ in 0..seed % 5 {
            let shot = random_shot(&mut random, &body);
            shoot(&mut body, shot);
        }
        while body.split().is_some() {}
        let (view, gap) = (body.view(), f64::from(body.asset().tolerance()));
        for group in body.groups() {
            let drawn: BTreeSet<_> = group.visible_triangles().collect();
            let mesh = |index| (index, check::triangles(&view.fragment(index).unwrap()));
            let meshes: BTreeMap<_, _> = group.fragments().map(mesh).collect();
            for (&index, own) in &meshes {
                let others = meshes.iter().filter(|other| *other.0 != index);
                let others: Vec<_> = others.flat_map(|other| other.1.clone()).collect();
                for ((triangle, covered), at) in
                    own.iter().zip(check::covered(own, &others, gap)).zip(0..)
                {
                    let bare = check::area(triangle) - covered;
                    assert!(
                        bare < HAIR || drawn.contains(&(index, at)),
                        "{seed}: {index} {at} {bare}"
                    );
                    if bare < 1e-3 * covered {
                        hidden += covered;
                        needless += if drawn.contains(&(index, at)) { covered } else { 0.0 };
                    }
                }
            }
        }
    }
    assert!(hidden > 50.0 && needless < 0.02 * hidden, "{needless} of {hidden} is drawn unseen");
}

#[test]
fn an_intact_wall_draws_its_own_twelve_triangles_and_no_cuts() {
    let mut body = body(wall(100));
    assert!(body.view().is_whole());
    assert_eq!(body.asset().whole_mesh().unwrap().triangle_count(), 12);
    let material =
        |(fragment, triangle)| body.asset().fragment(fragment).unwrap().mesh().material(triangle);
    assert!(body.group(0).unwrap().visible_triangles().all(|drawn| material(drawn).is_some()));
    body.hit(&Hit::fragment(7)).unwrap();
    while body.split().is_some() {}
    assert!(!body.view().is_whole());
    body.release(7).unwrap();
    assert!(!body.view().is_whole() && body.groups().count() == 1);
}

#[test]
fn parts_keep_the_materials_and_the_uvs_of_the_model() {
    let shape = Shape::block([2.0, 2.0, 0.4]);
    let uv_at = |[x, y, z]: [f32; 3]| [x + 0.5 * z, 2.0 * y - z];
    let uvs: Vec<_> = shape.positions.iter().copied().map(uv_at).collect();
    let is_front =
        |at: &[u32; 3]| at.iter().all(|&vertex| shape.positions[vertex as usize][2] > 0.0);
    let materials: Vec<_> = shape.triangles.iter().map(|at| u32::from(is_front(at))).collect();
    let solid = prepare(&shape.mesh().uvs(&uvs).materials(&materials));
    let sites = Pattern::uniform().scatter(&solid, &mut [[0.0; 3]; 3]).unwrap().to_vec();
    let asset = bake(&solid, &sites, Options::new().interior(Interior::atlas([0.25, 0.75])));
    let (mut body, mut random) = (pooled(asset, 1 << 20), Dice::new(3));
    for _ in 0..8 {
        shoot(
            &mut body,
            Shot::sphere([random.real(0.0, 2.0), random.real(0.0, 2.0), 0.4], 0.6).damage(0.0),
        );
    }
    assert!(body.view().fragments().count() > 40);
    for fragment in body.view().fragments() {
        for (corners @ [a, b, c], triangle) in check::triangles(&fragment).into_iter().zip(0..) {
            let (material, facing) = (fragment.mesh().material(triangle), (b - a).cross(c - a));
            for vertex in fragment.triangle_vertices(triangle).unwrap() {
                let expected =
                    if material.is_some() { uv_at(vertex.position()) } else { [0.25, 0.75] };
                assert!((0..2).all(|axis| (vertex.uv(0)[axis] - expected[axis]).abs() < 1e-4));
                let is_small = check::area(&corners) < 1e-4;
                assert!(is_small || wide(vertex.normal()).dot(facing) > 0.999 * facing.length());
                assert!(is_small || (material == Some(1)) == (vertex.normal()[2] > 0.99999));
            }
        }
    }
}

#[test]
fn a_slash_parts_the_two_sides_cleanly_even_along_a_face() {
    let mut body = pooled(Shape::comb().baked(5, 2, Options::new()), 1 << 20);
    for _ in 0..2 {
        shoot(&mut body, Shot::slash([0.0, 1.0, 0.0], [0.0, 3.0, 0.0]).scope(Scope::All));
        while body.split().is_some() {}
        assert!(body.groups().count() > 1);
        for group in body.groups() {
            let meshes =
                group.fragments().map(|at| check::triangles(&body.view().fragment(at).unwrap()));
            let triangles: Vec<_> = meshes.flatten().collect();
            let side = f64::from(group.mass().centroid()[1] - 1.0).signum();
            assert!(triangles.iter().flatten().all(|corner| (corner.y - 1.0) * side > -1e-5));
            // A flap of no thickness would reach beyond the rest.
            let reach = |level: f64| {
                let corners = triangles.iter().flatten().filter(|at| (at.y - 1.0).abs() >= level);
                corners.fold(0.0, |most, corner| corner.x.max(most))
            };
            assert!(reach(0.0) < reach(0.01) + 1e-4);
        }
    }
}

#[test]
fn a_group_that_has_fallen_is_shot_only_by_name() {
    let mut body = pooled(wall(1), 64 << 10);
    shoot(&mut body, Shot::slash([0.0, 1.5, 0.0], [0.0, 1.0, 0.0]));
    let [(top, _)] = loose(&mut body)[..] else { panic!("one piece falls") };
    let shot = Shot::sphere([2.0, 2.2, 0.2], 0.25);
    assert_eq!(shoot(&mut body, shot).outcome().landing(), None);
    assert_eq!(shoot(&mut body, shot.scope(Scope::Group(top))).outcome().landed_on(), Some(top));
    let parents: Vec<_> = std::iter::from_fn(|| Some(body.split()?.parent())).collect();
    assert!(parents.len() > 4 && parents.iter().all(|&parent| parent == top));
}

fn saved(body: &Body<'_>) -> Vec<u8> {
    body.save(&mut vec![0; body.view().saved_bytes()]).unwrap().to_vec()
}

#[test]
fn the_result_is_the_same_in_steps_in_any_pool_and_after_a_restore() {
    for seed in 0..10 {
        let (mut plain, mut random) = (random_body(seed), Dice::new(seed + 300));
        let mut stepped = pooled(*plain.asset(), 400 << 10);
        for round in 0..5 {
            let shot = random_shot(&mut random, &plain);
            let report = shoot(&mut plain, shot);
            let mut workspace = vec![0x5a; report.workspace_bytes() + 1];
            let mut job = Shooting::new(&mut stepped, &shot, &mut workspace[1..]).unwrap();
            let groups = stepped.groups().count();
            let finished = loop {
                if let Some(report) = job.step(&mut stepped) {
                    break report;
                }
                assert!(stepped.split().is_none() || round == 0, "{seed}: it broke before its end");
                assert!(stepped.groups().count() == groups);
                pooled(*plain.asset(), 400 << 10).restore(&saved(&stepped)).unwrap();
            };
            assert_eq!((finished, job.step(&mut stepped)), (report, Some(report)), "{seed}");
            for body in [&mut plain, &mut stepped] {
                while body.split().is_some() {}
                let debris = body.groups().map(|group| group.id()).nth(2);
                debris.into_iter().for_each(|id| body.release(id).unwrap());
            }
            let bytes = saved(&plain);
            assert!(bytes == saved(&stepped), "{seed}");
            stepped.restore(&bytes).unwrap();
        }
    }
}

#[test]
fn a_forged_save_is_refused_or_gives_a_body_that_saves_again() {
    let slash = |normal| Shot::slash([2.5, 1.5, 0.1], normal).damage(0.0);
    let mut body = pooled(wall(1), 16 << 10);
    shoot(&mut body, slash([0.0, 1.0, 0.0]));
    let sound = saved(&body);
    let end = sound.len() - 4;
    for at in (0..end).step_by(4) {
        let mut forged = sound.clone();
        forged[at..at + 4].fill(0xff);
        let checksum = brisance::body::format::checksum_on(0, &forged[..end]);
        forged[end..].copy_from_slice(&checksum.to_le_bytes());
        if body.restore(&forged).is_ok() {
            shoot(&mut body, slash([1.0, 0.0, 0.0]));
            assert_eq!(body.restore(&saved(&body)), Ok(()), "{at}");
        }
    }
}

#[test]
fn a_saved_body_says_what_pool_it_needs() {
    let mut shot = pooled(wall(1), 64 << 10);
    targets(&mut Dice::new(1), 0.2)
        .into_iter()
        .take(4)
        .for_each(|at| _ = shoot(&mut shot, Shot::sphere(at, 0.25)));
    let mut small = body(*shot.asset());
    let Err(Error::BufferTooSmall { needed, .. }) = small.restore(&saved(&shot)) else { panic!() };
    assert_eq!(small.checksum(), body(*shot.asset()).checksum());
    let mut memory = vec![0; needed];
    Body::with_pool(*shot.asset(), &mut memory).unwrap().restore(&saved(&shot)).unwrap();
    assert_eq!(
        brisance::body::View::attach(shot.asset(), &memory).unwrap().checksum(),
        shot.checksum()
    );
    assert_eq!(Body::attach(*shot.asset(), &mut memory).unwrap().checksum(), shot.checksum());
}

#[test]
fn with_too_little_memory_a_shot_breaks_whole_fragments_and_says_so() {
    let (asset, shot) = (wall(30), Shot::sphere([2.0, 1.5, 0.2], 0.4));
    let ample = shoot(&mut pooled(asset, 64 << 10), shot);
    let whole = check::fragments(body(asset).view());
    let fire = |pool: usize, workspace: usize| -> Report {
        let mut body = pooled(asset, pool);
        let report = shot::fire(&mut body, &shot, &mut vec![0; workspace]).unwrap();
        assert!(
            !loose(&mut body).is_empty() && (check::fragments(body.view()) - whole).abs() < 1e-5
        );
        assert!(body.groups().any(|group| group.is_anchored() && group.mass().volume() > 2.0));
        pooled(asset, pool).restore(&saved(&body)).unwrap();
        report
    };
    for pool in (300..9000).step_by(211) {
        assert_eq!(fire(pool, 64 << 10).fallback(), Some(Fallback::PoolFull), "{pool}");
    }
    for workspace in (0..ample.workspace_bytes()).rev().step_by(397) {
        assert_eq!(fire(64 << 10, workspace).fallback(), Some(Fallback::WorkspaceTooSmall));
    }
    assert_eq!(fire(64 << 10, ample.workspace_bytes()), ample);
}

#[test]
fn a_shot_that_is_overtaken_or_loses_its_target_does_no_harm() {
    let (shot, mut workspace) =
        (Shot::sphere([2.0, 2.2, 0.2], 0.25).scope(Scope::All), vec![0; 64 << 10]);
    for steps in 1..12 {
        let mut body = pooled(wall(1), 64 << 10);
        shoot(&mut body, Shot::slash([0.0, 1.5, 0.0], [0.0, 1.0, 0.0]));
        let top = loose(&mut body)[0].0;
        let mut job = Shooting::new(&mut body, &shot, &mut workspace).unwrap();
        (0..steps).for_each(|_| assert!(job.step(&mut body).is_none()));
        match steps % 3 {
            0 => body.release(top).unwrap(),
            1 => body.reset(),
            _ => _ = shoot(&mut body, Shot::sphere([9.0; 3], 0.1)),
        }
        let (before, free) = (body.checksum(), body.view().pool_free_bytes());
        assert_eq!(job.finish(&mut body).outcome().damaged(), 0);
        assert_eq!((body.checksum(), body.view().pool_free_bytes()), (before, free));
    }
}

#[test]
fn a_fragment_that_is_knocked_loose_while_it_is_being_cut_keeps_all_its_parts() {
    let mut workspace = vec![0; 64 << 10];
    for steps in 1..12 {
        let mut body = pooled(wall(1), 64 << 10);
        // This leaves vacant indices below that of the last fragment.
        shoot(&mut body, Shot::sphere([2.5, 1.5, 0.2], 0.25));
        loose(&mut body).into_iter().for_each(|(id, _)| body.release(id).unwrap());
        let before = check::fragments(body.view());
        let last = body.view().fragments().last().unwrap();
        let (index, shot) = (last.index(), Shot::sphere(last.mass().centroid(), 0.1));
        let mut job = Shooting::new(&mut body, &shot, &mut workspace).unwrap();
        (0..steps).for_each(|_| assert!(job.step(&mut body).is_none()));
        body.hit(&Hit::fragment(index)).unwrap();
        assert_eq!(loose(&mut body).len(), 1);
        assert_eq!(job.finish(&mut body).divided(), 1);
        let after = check::fragments(body.view());
        assert!((after - before).abs() < 1e-4, "after {steps} steps, {before} became {after}");
    }
}

#[test]
fn a_pool_with_any_word_changed_gives_no_panic_and_no_hang() {
    let (asset, shot) = (wall(2), Shot::sphere([2.5, 1.5, 0.2], 0.25).pieces(1));
    let (mut sound, mut workspace) = (vec![0; 8 << 10], vec![0; 32 << 10]);
    let slash = Shot::slash([0.0, 1.5, 0.0], [0.0, 1.0, 0.0]).damage(0.0);
    assert!(shoot(&mut Body::with_pool(asset, &mut sound).unwrap(), slash).divided() > 0);
    for at in (0..sound.len()).step_by(4).filter(|&at| sound[at..at + 4] != [0; 4]) {
        let mut state = sound.clone();
        state[at..at + 4].fill(0xff);
        let Ok(mut body) = Body::attach(asset, &mut state) else { continue };
        for fragment in body.view().fragments() {
            let count = fragment.mesh().triangle_count();
            assert!(fragment.mesh().parts().all(|part| part.triangles().end <= count), "{at}");
            assert!(body.view().visible_triangles(fragment.index()).all(|index| index < count));
        }
        shot::fire(&mut body, &shot, &mut workspace).unwrap();
        loose(&mut body).into_iter().for_each(|(id, _)| _ = body.release(id));
    }
}

#[test]
fn ten_thousand_shots_run_in_one_pool_when_the_debris_is_released() {
    let asset = Shape::block([5.0, 3.0, 0.2]).baked(1, 1, Options::new().anchor_below(0.0));
    let (mut body, mut random, mut workspace) =
        (pooled(asset, 256 << 10), Dice::new(7), vec![0; 32 << 10]);
    let (empty, mut landed, mut walls) = (body.view().pool_free_bytes(), 0, 0);
    while landed < 10_000 {
        let place = [random.real(0.0, 5.0), random.real(0.0, 3.0), 0.2];
        let report = shot::fire(&mut body, &Shot::sphere(place, 0.25), &mut workspace).unwrap();
        assert_eq!(report.fallback(), None, "after {landed}");
        landed += u32::from(report.outcome().landed_on().is_some());
        loose(&mut body).into_iter().for_each(|(id, _)| body.release(id).unwrap());
        if body.groups().count() == 0 {
            assert_eq!(body.view().pool_free_bytes(), empty, "nothing leaks");
            body.reset();
            walls += 1;
        }
    }
    assert!(walls > 20);
}

#[test]
fn a_version_1_asset_is_shot_and_keeps_its_anchors() {
    let bytes = include_bytes!("../../crates/brisance-body/tests/samples/column-compact.brisance");
    let mut body = pooled(Asset::open(bytes).unwrap(), 32 << 10);
    shoot(&mut body, Shot::sphere([0.5, 0.6, 1.0], 0.3));
    assert!(loose(&mut body).len() >= 4);
    body.hit(&Hit::sphere([0.0; 3], 9.0)).unwrap();
    while body.split().is_some() {}
    let standing: f32 =
        body.groups().filter(|at| at.is_anchored()).map(|at| at.mass().volume()).sum();
    assert!((0.9..0.97).contains(&standing), "{standing}");
}

#[test]
fn a_bad_shot_is_refused_and_changes_nothing() {
    let (mut shot_at, fine) = (pooled(wall(3), 64 << 10), Shot::sphere([1.0, 1.0, 0.2], 0.3));
    let before = shot_at.checksum();
    for bad in [
        Shot::sphere([f32::NAN; 3], 1.0),
        Shot::sphere([0.0; 3], -1.0),
        Shot::slash([0.0; 3], [0.0; 3]),
        fine.pieces(0),
        fine.pieces(257),
        fine.damage(-1.0),
        fine.scope(Scope::Group(99)),
    ] {
        let result = shot::fire(&mut shot_at, &bad, &mut [0; 9999]);
        assert!(matches!(result, Err(Error::InvalidArgument { .. })), "{bad:?}");
    }
    assert_eq!(shot_at.checksum(), before);
    assert!(shot::fire(&mut body(wall(3)), &fine, &mut [0; 9999]).is_err(), "it has no pool");
}
