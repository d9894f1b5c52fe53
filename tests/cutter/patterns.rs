//! Patterns, on ordinary solids and on those that starve plain rejection sampling.

use brisance::math::{Aabb, Vec3};
use brisance::{Error, Mesh, Pattern, Scatter, Solid};
use brisance_tests::Dice;
use brisance_tests::bodies::{Point, prepare};

const PATTERNS: [Pattern; 6] = [
    Pattern::uniform(),
    Pattern::even(),
    Pattern::impact([0.3, 0.2, 0.1]),
    Pattern::radial([0.3, 0.2, 0.1]),
    Pattern::planar(),
    Pattern::bricks(),
];

/// Boxes, each as a middle and half its sides, moved by `place`. A negative side makes a cavity.
fn boxes(list: &[(Point, Point)], place: fn(Point) -> Point) -> Solid<'static> {
    const FACES: [[u32; 4]; 6] =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (middle, half) in list {
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| corner + positions.len() as u32)) {
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
        positions
            .extend((0..8).map(|c| place([0, 1, 2].map(|k| middle[k] + half[k] * sign(c, k)))));
    }
    prepare(&Mesh::new(&positions, &triangles))
}

fn block(half: Point) -> Solid<'static> {
    boxes(&[([0.0; 3], half)], |point| point)
}

/// A rotation that leaves no axis where it was.
fn tilt([x, y, z]: Point) -> Point {
    [2.0 * x - y + 2.0 * z, 2.0 * x + 2.0 * y - z, -x + 2.0 * y + 2.0 * z].map(|sum| sum / 3.0)
}

fn scatter(pattern: Pattern, solid: &Solid<'_>, count: usize) -> Vec<Point> {
    pattern.scatter(solid, &mut vec![[0.0; 3]; count]).unwrap().to_vec()
}

fn distance(a: Point, b: Point) -> f32 {
    (Vec3::from(a) - b.into()).length()
}

/// The standard deviation of the cells' volumes, over their mean.
fn unevenness(solid: &Solid<'_>, sites: &[Point]) -> f32 {
    let (probes, mut counts) = (scatter(Pattern::uniform().seed(99), solid, 12_000), [0.0; 40]);
    for &probe in &probes {
        let gap = |index: &usize| distance(sites[*index], probe).to_bits();
        counts[(0..counts.len()).min_by_key(gap).unwrap()] += 40.0 / probes.len() as f32;
    }
    (counts.iter().map(|share| (share - 1.0) * (share - 1.0)).sum::<f32>() / 40.0).sqrt()
}

fn awkward_solids() -> [(&'static str, Solid<'static>); 10] {
    let (origin, cube) = ([0.0; 3], [1.0; 3]);
    [
        ("cube", block(cube)),
        ("tiny", block([1e-10; 3])),
        ("huge", block([1e16; 3])),
        ("far away", boxes(&[([1e4, -1e4, 1e4], cube)], |p| p)),
        ("foil", block([1.0, 1e-5, 1.0])),
        ("tilted pane", boxes(&[(origin, [1.0, 1.0, 1e-4])], tilt)),
        ("diagonal wire", boxes(&[(origin, [1.0, 1e-4, 1e-4])], tilt)),
        ("thin shell", boxes(&[(origin, cube), (origin, [-0.9999; 3])], |p| p)),
        ("two crumbs", boxes(&[([-1.0; 3], [1e-3; 3]), (cube, [1e-3; 3])], |p| p)),
        ("two panes", boxes(&[-0.3, 0.3].map(|z| ([0.0, 0.0, z], [1.0, 1.0, 1e-3])), |p| p)),
    ]
}

#[test]
fn every_pattern_fills_every_solid_from_inside() {
    for (name, solid) in &awkward_solids() {
        for (kind, pattern) in PATTERNS.into_iter().enumerate() {
            for count in [1, 2, 7, 100] {
                let sites = scatter(pattern.seed(count as u64), solid, count);
                let fewest = if kind == 5 { count / 4 + 1 } else { count };
                assert!(
                    sites.len() >= fewest,
                    "{name}, pattern {kind}: {} of {count}",
                    sites.len()
                );
                assert!(sites.iter().all(|&site| solid.contains(site)), "{name}, pattern {kind}");
                let repeats = (1..sites.len()).any(|end| sites[..end].contains(&sites[end]));
                assert!(!repeats, "{name}, pattern {kind}, {count} sites");
            }
        }
        for count in [1, 2, 7, 100] {
            let halves = scatter(Pattern::masonry(), solid, count);
            assert!(halves.len() > count / 4, "{name}: {} halves of {count}", halves.len());
            assert!(count == 1 || halves.len().is_multiple_of(2), "{name}");
            assert!(halves.iter().all(|&site| solid.contains(site)), "{name}");
        }
    }
}

#[test]
fn steps_give_the_sites_of_one_call() {
    for (name, solid) in &awkward_solids() {
        for pattern in PATTERNS.into_iter().chain([Pattern::masonry()]) {
            let (mut whole, mut room) = ([[0.0; 3]; 70], [[0.0; 3]; 70]);
            let (sites, substitutes) = pattern.scatter_with_substitutes(solid, &mut whole).unwrap();
            let mut job = Scatter::new(solid, &pattern, &mut room);
            assert_eq!(job.step(), Ok(false), "{name}");
            while !job.step().unwrap() {}
            assert_eq!(job.step(), Ok(true));
            assert_eq!((job.site_count(), job.substitutes()), (sites.len(), substitutes));
            assert_eq!(job.finish().unwrap(), sites, "{name}, {pattern:?}");

            let mut job = Scatter::new(solid, &pattern, &mut room);
            job.step().unwrap();
            assert_eq!(job.finish().unwrap(), sites, "{name}, {pattern:?}, finished early");
        }
    }
}

#[test]
fn a_box_that_is_settled_agrees_with_each_of_its_points() {
    let hollow = boxes(&[([0.0; 3], [1.0; 3]), ([0.0; 3], [-0.4; 3])], tilt);
    let mut dice = Dice::new(5);
    let mut answers = Vec::new();
    for low in dice.points(3000, [-1.8; 3], [1.6; 3]) {
        let high = low.map(|value| value + 0.2);
        let answer = hollow.contains_throughout(&Aabb::new(low, high));
        for point in dice.points(20, low, high).into_iter().chain([low, high]) {
            assert!(answer.is_none_or(|answer| answer == hollow.contains(point)), "{point:?}");
        }
        answers.push(answer);
    }
    for kind in [None, Some(false), Some(true)] {
        assert!(answers.iter().filter(|&&answer| answer == kind).count() > 100, "{kind:?}");
    }
    let of = |low: f32, high: f32| hollow.contains_throughout(&Aabb::new([low; 3], [high; 3]));
    assert_eq!([of(-1e30, 1e30), of(5.0, 1e30), of(0.7, 0.6)], [None, Some(false), None]);
    assert_eq!(of(f32::NAN, 0.0), None);
}

#[test]
fn scattered_lumps_get_sites_by_volume_and_not_by_area() {
    let lumps = boxes(&[([-1.0; 3], [2e-3; 3]), ([1.0; 3], [1e-3; 3])], |point| point);
    let in_small = scatter(Pattern::uniform(), &lumps, 9000).iter().filter(|s| s[0] > 0.0).count();
    assert!((900..1100).contains(&in_small), "{in_small} of 9000 in a ninth of the volume");
}

#[test]
fn even_cells_differ_less_than_half_as_much_as_uniform_ones() {
    let pane = boxes(&[([0.0; 3], [1.0, 1.0, 1e-3])], tilt);
    let shell = boxes(&[([0.0; 3], [1.0; 3]), ([0.0; 3], [-0.95; 3])], |point| point);
    for solid in [block([1.0; 3]), pane, shell] {
        let of = |pattern| unevenness(&solid, &scatter(pattern, &solid, 40));
        for seed in 0..4 {
            let (even, uniform) = (of(Pattern::even().seed(seed)), of(Pattern::uniform()));
            assert!(even < 0.2 && even < 0.5 * uniform, "{even} against {uniform}");
        }
    }
}

#[test]
fn an_impact_from_afar_crowds_the_nearest_point_of_the_surface() {
    let sites = scatter(Pattern::impact([0.5, 0.0, 30.0]).radius(0.2), &block([1.0; 3]), 180);
    let within = |radius| sites.iter().filter(|&&s| distance(s, [0.5, 0.0, 1.0]) < radius).count();
    // The first is a five-hundredth of the cube.
    assert!(within(0.2) >= 20 && within(1.5) < 175, "{} and {}", within(0.2), within(1.5));
}

#[test]
fn flat_patterns_lie_in_the_middle_of_a_slab_however_it_is_turned() {
    for pattern in [Pattern::planar(), Pattern::radial([0.1, 0.1, 0.1])] {
        let floor = scatter(pattern, &boxes(&[([0.0, 3.0, 0.0], [2.0, 0.1, 1.0])], |p| p), 50);
        assert!(floor.iter().all(|site| site[1] == floor[0][1] && (site[1] - 3.0).abs() < 1e-5));

        let tilted = scatter(pattern, &boxes(&[([0.0; 3], [2.0, 1.0, 0.1])], tilt), 50);
        let normal = Vec3::from(tilt([0.0, 0.0, 1.0]));
        assert!(tilted.iter().all(|&site| normal.dot(site.into()).abs() < 1e-5));

        let told = scatter(pattern.normal([-5.0, 0.0, 0.0]), &block([1.0, 1.0, 0.5]), 50);
        assert!(told.iter().all(|site| site[0] == told[0][0]));
    }
}

#[test]
fn radial_sites_stand_on_rings_and_spokes() {
    let pattern = Pattern::radial([0.0; 3]).spokes(8).jitter(0.0).radius(0.9);
    let sites = scatter(pattern, &block([1.0, 1.0, 0.01]), 32);
    let radius = |site: Point| distance(site, [0.0; 3]);
    let direction = |site: Point| site.map(|part| part / radius(site));
    for (index, &site) in sites.iter().enumerate() {
        assert!((radius(site) - radius(sites[index / 8 * 8])).abs() < 1e-4);
        assert!(distance(direction(site), direction(sites[index % 8])) < 1e-4);
        assert!(radius(site) < 0.9 && (index < 8 || radius(site) > radius(sites[index - 8])));
    }
}

#[test]
fn bricks_form_the_lattice_that_a_mason_would() {
    let rows = |pattern, half, count| {
        let sites = scatter(pattern, &block(half), count);
        [0, 1, 2].map(|axis| {
            let values = sites.iter().map(|site| site[axis].to_bits());
            values.collect::<std::collections::BTreeSet<_>>().len()
        })
    };
    assert_eq!(rows(Pattern::bricks(), [2.0, 2.0, 0.2], 32), [4, 8, 1]);
    assert_eq!(rows(Pattern::bricks(), [0.2, 2.0, 2.0], 33), [1, 8, 4]);
    assert_eq!(rows(Pattern::bricks(), [1.0; 3], 8), [2, 2, 2]);
    assert_eq!(rows(Pattern::bricks().proportions([3.0; 3]), [1.0; 3], 64), [4, 4, 4]);
}

#[test]
fn many_sites_are_found_in_a_thin_shell() {
    let shell = boxes(&[([0.0; 3], [1.0; 3]), ([0.0; 3], [-0.999; 3])], |point| point);
    assert_eq!(scatter(Pattern::uniform(), &shell, 50_000).len(), 50_000);
}

#[test]
fn bad_options_are_named() {
    let cube = block([1.0; 3]);
    let cases = [
        ("point", Pattern::impact([f32::NAN, 0.0, 0.0])),
        ("radius", Pattern::impact([0.0; 3]).radius(0.0)),
        ("spokes", Pattern::radial([0.0; 3]).spokes(2)),
        ("normal", Pattern::planar().normal([0.0; 3])),
        ("proportions", Pattern::bricks().proportions([1.0, f32::INFINITY, 1.0])),
        ("jitter", Pattern::bricks().jitter(f32::NAN)),
    ];
    for (wanted, pattern) in cases {
        let error = pattern.scatter(&cube, &mut [[0.0; 3]; 4]).unwrap_err();
        assert!(matches!(error, Error::InvalidArgument { name, .. } if name == wanted), "{error}");
    }
}

#[test]
fn extreme_options_still_give_sites_inside() {
    let cube = block([1.0; 3]);
    for pattern in PATTERNS {
        assert!(scatter(pattern, &cube, 0).is_empty());
    }
    for (large, small) in [(f32::MAX, 1e-45), (1e-45, f32::MAX)] {
        let far = [f32::MAX, f32::MIN, large];
        for pattern in [Pattern::impact(far), Pattern::radial(far), Pattern::bricks()] {
            let sides = [large, small, 1.0];
            let pattern = pattern.radius(small).spokes(u32::MAX).normal(sides).proportions(sides);
            let sites = scatter(pattern.jitter(1.0).seed(u64::MAX), &cube, 30);
            assert!(sites.len() > 7 && sites.iter().all(|&site| cube.contains(site)));
        }
    }
}

/// A saved seed must mean the same for ever, so these may never change.
#[test]
fn seeds_are_pinned() {
    let hash = |pattern: Pattern, solid: &Solid<'_>, seed| {
        let sites = scatter(pattern.seed(seed).jitter(0.5), solid, 30);
        let bits = sites.as_flattened().iter().map(|part| part.to_bits());
        bits.fold(0u32, |hash, bits| (hash.rotate_left(5) ^ bits).wrapping_mul(0x0100_0193))
    };
    let hashes = |solid: &Solid<'_>, seed| PATTERNS.map(|pattern| hash(pattern, solid, seed));
    let (wall, pane) = (block([2.0, 1.0, 0.25]), boxes(&[([0.0; 3], [1.0, 1.0, 1e-3])], tilt));
    assert!(hashes(&wall, 1).iter().zip(hashes(&wall, 2)).all(|(&one, two)| one != two));
    assert_eq!(
        hashes(&wall, 1),
        [566673472, 4122506006, 2830708304, 489023127, 1235404687, 3939993058]
    );
    assert_eq!(
        hashes(&pane, 1),
        [2892250568, 759456122, 3162096187, 490947927, 204114816, 1598112513]
    );
    // Lattices miss the shell, which gets even sites.
    let shell = boxes(&[([0.0; 3], [1.0; 3]), ([0.0; 3], [-0.9999; 3])], |p| p);
    let masonry = [&wall, &pane, &shell].map(|solid| hash(Pattern::masonry(), solid, 1));
    assert_eq!(masonry, [1203904539, 304466549, 1332105493]);
}
