use brisance_math::distance::{Linear, closest};
use brisance_math::{Scalar, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::exact::{self, Kind};

const KINDS: [Kind; 4] = [Kind::Point, Kind::Segment, Kind::Ray, Kind::Line];

fn random(rng: &mut Pcg32) -> Vec3<f64> {
    [(); 3].map(|()| (rng.next_u64() >> 11) as f64 / (1u64 << 52) as f64 - 1.0).into()
}

/// The shape in both arithmetics.
fn shape<T: Scalar>(kind: Kind, origin: Vec3<f64>, along: Vec3<f64>) -> (Linear<T>, exact::Shape) {
    let other = if kind == Kind::Segment { origin + along } else { along }.cast::<T>();
    let origin = origin.cast::<T>();
    let linear = match kind {
        Kind::Point => Linear::point(origin),
        Kind::Segment => Linear::segment(origin, other),
        Kind::Ray => Linear::ray(origin, other),
        Kind::Line => Linear::line(origin, other),
    };
    (linear, exact::Shape::new(kind, origin, other))
}

fn agrees_with_exact_arithmetic<T: Scalar>() {
    let epsilon: f64 = T::EPSILON.into();
    let mut rng = Pcg32::new(1, 1);
    for scale in [1e-6, 1.0, 1e6] {
        for angle in [1.0, 1e-2, epsilon.sqrt(), 100.0 * epsilon] {
            for kinds in KINDS.into_iter().flat_map(|kind| KINDS.map(|other| [kind, other])) {
                let [p0, p1, d0, turn] = [(); 4].map(|()| random(&mut rng) * scale);
                let d1 = d0 * (1.5 * random(&mut rng).x.signum()) + turn * angle;
                let (first, exact_first) = shape::<T>(kinds[0], p0, d0);
                let (second, exact_second) = shape::<T>(kinds[1], p1, d1);
                let (parameters, distance) = exact::closest(&exact_first, &exact_second);
                let found = closest(&first, &second).unwrap();
                let case = format!("{kinds:?} at scale {scale}, angle {angle}: {found:?}");
                let error = (found.distance().into() - distance).abs();
                assert!(error <= 8.0 * epsilon * scale, "{case} is not {distance}");

                let [a, b] = found.points().map(Vec3::cast::<f64>);
                let rounding = 8.0 * epsilon * (scale + a.max_abs());
                assert!(((a - b).length() - distance).abs() <= rounding, "{case}");
                if !kinds.contains(&Kind::Segment) {
                    for (found, exact) in found.parameters().into_iter().zip(parameters) {
                        let allowed = 64.0 * epsilon * (exact.abs() + 1.0 / angle);
                        assert!((found.into() - exact).abs() <= allowed, "{case} is not {exact}");
                    }
                }
            }
        }
    }
}

#[test]
fn f32_agrees_with_exact_arithmetic() {
    agrees_with_exact_arithmetic::<f32>();
}

#[test]
fn f64_agrees_with_exact_arithmetic() {
    agrees_with_exact_arithmetic::<f64>();
}

#[test]
fn nearly_parallel_segments_that_cross_are_found_to_cross() {
    let mut rng = Pcg32::new(2, 1);
    for angle in [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7] {
        for _ in 0..10 {
            let [middle, d0, turn] = [(); 3].map(|()| random(&mut rng));
            let d1 = d0 + turn * angle;
            let (first, exact_first) = shape::<f32>(Kind::Segment, middle - d0 * 0.3, d0);
            let (second, exact_second) = shape::<f32>(Kind::Segment, middle - d1 * 0.8, d1);
            let (_, distance) = exact::closest(&exact_first, &exact_second);
            let found = f64::from(closest(&first, &second).unwrap().distance());
            assert!((found - distance).abs() < 4e-7, "{found} is not {distance} at {angle}");
        }
    }
}

#[test]
fn parallel_lines_keep_the_second_origin_at_every_scale() {
    for scale in [1e-30f32, 1e-6, 1.0, 1e6, 1e30] {
        // Rounding leaves these two directions not quite parallel.
        let along = Vec3::new(0.0, 0.6, 0.8);
        let first = Linear::line(Vec3::ZERO, along * (0.7 * scale));
        let second = Linear::line(Vec3::new(2.0, 4.2, 5.6) * scale, along * (-1.3 * scale));
        let found = closest(&first, &second).unwrap();
        let [s, t] = found.parameters();
        assert!((s - 10.0).abs() < 1e-5 && t == 0.0, "{found:?}");
        assert!((found.distance() / scale - 2.0).abs() < 1e-6, "{found:?}");
    }
}

#[test]
fn parallel_segments_and_rays_meet_where_they_first_overlap() {
    let first = Linear::segment([0.0, 0.0, 0.0], [4.0, 0.0, 0.0]);
    for (second, parameters, distance) in [
        (Linear::segment([1.0, 3.0, 0.0], [9.0, 3.0, 0.0]), [0.25, 0.0], 3.0),
        (Linear::segment([6.0, 3.0, 0.0], [2.0, 3.0, 0.0]), [1.0, 0.5], 3.0),
        (Linear::segment([9.0, 3.0, 0.0], [8.0, 3.0, 0.0]), [1.0, 1.0], 5.0),
        (Linear::ray([-4.0, 3.0, 0.0], [-1.0, 0.0, 0.0]), [0.0, 0.0], 5.0),
        (Linear::ray([-4.0, 3.0, 0.0], [1.0, 0.0, 0.0]), [0.0, 4.0], 3.0),
    ] {
        let found = closest(&first, &second).unwrap();
        assert_eq!((found.parameters(), found.distance()), (parameters, distance));
    }
}

#[test]
fn a_direction_of_zero_makes_a_point() {
    let (at, zero) = ([1.0, 3.0, 4.0], [0.0; 3]);
    let axis = Linear::line(zero, [2.0, 0.0, 0.0]);
    for point in [Linear::line(at, zero), Linear::ray(at, zero), Linear::segment(at, at)] {
        assert_eq!(closest(&point, &axis), closest(&Linear::point(at), &axis));
        assert_eq!(closest(&point, &axis).unwrap().parameters(), [0.0, 0.5]);
        assert_eq!(closest(&axis, &point).unwrap().parameters(), [0.5, 0.0]);
        assert_eq!(closest(&axis, &point).unwrap().distance(), 5.0);
        assert_eq!(closest(&point, &point).unwrap().distance(), 0.0);
    }
}

#[test]
fn the_end_of_a_segment_is_returned_as_given() {
    let end = Vec3::new(1e-3f32, 0.1, 0.7);
    let found = closest(&Linear::segment([-977.7, 0.3, 0.1], end), &Linear::point([5.0, 0.0, 0.0]));
    assert_eq!(found.unwrap().points()[0], end);
}

#[test]
fn what_is_not_finite_has_no_answer() {
    let axis = Linear::segment([0.0; 3], [1.0, 0.0, 0.0]);
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(closest(&axis, &Linear::point([0.0, bad, 0.0])), None);
        assert_eq!(closest(&Linear::ray([0.0; 3], [1.0, bad, 0.0]), &axis), None);
    }
    let crawl = Linear::line([0.0f32; 3], [1e-30, 0.0, 0.0]);
    assert_eq!(closest(&crawl, &Linear::point([1e30, 0.0, 0.0])), None);
}
