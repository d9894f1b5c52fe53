//! Settling a body under its weight and other forces.

use brisance::body::load::{Force, Load, Solver};
use brisance_web::{Reply, Request, Result};

use crate::body::{LiveBody, put_changes};

/// Each is a fragment, a point and a vector.
fn forces(request: &mut Request<'_>) -> Result<Vec<Force>> {
    let mut forces = Vec::new();
    let kinds: [(_, fn(_, _, _) -> _); 3] = [
        ("forces", Force::at),
        ("impulses", Force::impulse),
        ("spins", |fragment, _, velocity| Force::spin(fragment, velocity)),
    ];
    for (name, force) in kinds {
        for numbers in request.all(name, Request::numbers::<7>)? {
            let vector = |first: usize| [0, 1, 2].map(|axis| numbers[first + axis] as f32);
            let fragment = Some(numbers[0] as u32).filter(|&at| f64::from(at) == numbers[0]);
            forces.push(force(fragment.unwrap_or(u32::MAX), vector(1), vector(4)));
        }
    }
    Ok(forces)
}

pub fn settle(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let gravity = request.vector("gravity")?.unwrap_or(Load::DEFAULT_GRAVITY);
    let forces = forces(&mut request)?;
    let given = request.float("strength")?;
    let known = live.default_strength.filter(|known| known.0 == gravity).map(|known| known.1);
    let mut load = Load::new().gravity(gravity).forces(&forces);
    load = given.or(known).into_iter().fold(load, Load::strength);
    load = request.float("contactTime")?.into_iter().fold(load, Load::contact_time);
    request.finish()?;

    let mut body = live.body()?;
    let mut workspace = vec![0; Solver::workspace_bytes(&body)];
    let mut solver = Solver::new(&body, &load, &mut workspace)?;
    let settled = solver.settle(&mut body)?;
    let mut stresses = vec![0.0f32; body.view().fragment_count() as usize];
    for (bond, stress) in solver.stresses(&body) {
        for fragment in bond.fragments() {
            if let Some(most) = stresses.get_mut(fragment as usize) {
                *most = most.max(stress.normal());
            }
        }
    }
    reply.floats("stresses", &stresses);
    reply.number("broken", settled.broken());
    reply.flag("converged", settled.has_converged());
    reply.number("peakStress", settled.peak_stress());
    reply.number("peakRatio", settled.peak_ratio());
    put_changes(reply, &mut body);
    if let Some(strength) = solver.strength() {
        reply.number("strength", strength);
        if given.is_none() {
            live.default_strength = Some((gravity, strength));
        }
    }
    Ok(())
}
