//! Budgets, workspaces, changes between steps, and bad numbers.

use brisance::body::load::Force;
use brisance::body::{Error, Hit};

use super::*;

fn undercut_wall() -> Body<'static> {
    let mut body = wall(2);
    body.hit(&Hit::capsule([0.0, 0.2, 0.1], [3.0, 0.2, 0.1], 0.25)).unwrap();
    body
}

/// All that can be seen of the result.
fn result(solver: &Solver<'_>, body: &mut Body<'_>) -> (u32, Vec<(u32, Stress)>) {
    while body.split().is_some() {}
    let stresses = solver.stresses(body).map(|(bond, stress)| (bond.index(), stress)).collect();
    (body.checksum(), stresses)
}

#[test]
fn the_result_is_the_same_for_any_budget_and_any_workspace() {
    let forces = [Force::impulse(50, [2.0, 2.0, 0.0], [0.0, 0.0, 3.0])];
    let load = Load::new().forces(&forces);
    let mut body = undercut_wall();
    let mut whole = solver(&body, &load);
    let expected = (whole.settle(&mut body).unwrap(), result(&whole, &mut body));
    assert!(expected.0.solves() > 2 && expected.0.broken() > 0 && !expected.1.1.is_empty());

    let mut counts = Vec::new();
    for (budget, fill) in [(0, 0), (777, 0x7f), (10_000, 0xa5), (200_000, 1)] {
        let mut body = undercut_wall();
        let mut workspace = vec![fill; Solver::workspace_bytes(&body) + budget as usize];
        let mut solver = Solver::new(&body, &load, &mut workspace).unwrap();
        let mut steps = 1;
        while solver.step(&mut body, budget).unwrap().is_none() {
            steps += 1;
            if steps % 7 == 0 {
                let _ = body.split();
            }
        }
        assert_eq!((solver.settle(&mut body).unwrap(), result(&solver, &mut body)), expected);
        counts.push(steps);
    }
    assert!(counts.is_sorted_by(|a, b| a > b) && counts[3] > 10, "{counts:?}");
}

#[test]
fn a_hit_between_steps_starts_the_solve_again() {
    let hit = Hit::capsule([0.0, 0.2, 0.1], [3.0, 0.2, 0.1], 0.25);
    let mut body = undercut_wall();
    let mut afterwards = solver(&body, &Load::new());
    afterwards.settle(&mut body).unwrap();
    let expected = result(&afterwards, &mut body);
    for steps in 0.. {
        body.reset();
        let mut solver = solver(&body, &Load::new());
        if (0..steps).any(|_| solver.step(&mut body, 130_000).unwrap().is_some()) {
            assert!(steps > 10 && solver.stresses(&body).count() > 300);
            body.hit(&hit).unwrap();
            assert_eq!(solver.stresses(&body).count(), 0, "they are out of date");
            break;
        }
        assert_eq!(solver.stresses(&body).count(), 0, "they are not ready");
        body.hit(&hit).unwrap();
        solver.settle(&mut body).unwrap();
        assert_eq!(result(&solver, &mut body), expected, "after {steps} steps");
    }
}

#[test]
fn the_default_strength_is_worked_out_once_for_an_asset_and_a_gravity() {
    let (mut body, mut other) = (wall(0), wall(1));
    let mut workspace = vec![0; Solver::workspace_bytes_for(100, 400)];
    let mut solver = Solver::new(&body, &Load::new(), &mut workspace).unwrap();
    assert_eq!(solver.step(&mut other, 1), Err(Error::WrongAsset));
    let mut solves = |body: &mut Body<'_>, load: Load<'_>| {
        solver.restart(body, &load).unwrap();
        solver.settle(body).unwrap().solves()
    };
    assert_eq!([0; 2].map(|_| solves(&mut body, Load::new())), [2, 1]);
    assert_eq!(solves(&mut other, Load::new()), 2);
    assert_eq!(solves(&mut other, Load::new().gravity([0.0, -20.0, 0.0])), 2);
}

#[test]
fn the_workspace_that_is_asked_for_is_the_least() {
    let body = wall(0);
    let needed = Solver::workspace_bytes(&body);
    let error = Solver::new(&body, &Load::new(), &mut vec![0; needed - 1]).unwrap_err();
    assert!(matches!(error, Error::BufferTooSmall { needed: told, .. } if told == needed));
}

#[test]
fn bad_numbers_are_refused_and_leave_the_solve_under_way() {
    let mut body = undercut_wall();
    let mut solver = solver(&body, &Load::new());
    assert_eq!(solver.step(&mut body, 500_000), Ok(None));
    let (nan, far) = ([0.0, f32::NAN, 0.0], [f32::INFINITY, 0.0, 0.0]);
    let forces = [
        Force::at(100, [0.0; 3], [0.0; 3]),
        Force::at(0, nan, [0.0; 3]),
        Force::impulse(0, [0.0; 3], far),
        Force::spin(0, nan),
    ];
    let load = Load::new();
    let loads = [nan, far].map(|gravity| load.gravity(gravity)).into_iter();
    let loads = loads
        .chain([0.0, -1.0, f32::NAN].map(|strength| load.strength(strength)))
        .chain([0.0, f32::NAN, f32::INFINITY].map(|seconds| load.contact_time(seconds)))
        .chain([-0.1, 1.1, f32::NAN].map(|share| load.break_share(share)))
        .chain([0.0, 1.0, f32::NAN].map(|share| load.tolerance(share)))
        .chain([load.max_iterations(0)])
        .chain(forces.chunks(1).map(|force| load.forces(force)));
    for load in loads {
        let refused = solver.restart(&body, &load);
        assert!(matches!(refused, Err(Error::InvalidArgument { .. })), "{load:?}");
    }
    assert_eq!(solver.settle(&mut body), Ok(settle(&mut undercut_wall(), &load)));
}
