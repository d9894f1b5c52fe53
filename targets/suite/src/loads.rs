//! Cases that settle a body under load.

use brisance::bake::Options;
use brisance::body::load::{Force, Load, Solver};
use brisance::body::{self, Asset, Body, Hit};

use crate::hash::Hash;
use crate::{Failure, Outcome, expect, take};

/// The frozen sample, whose foot is pinned, is weakened and pushed over.
pub fn column_from_flash(memory: &mut [u8]) -> Result<Outcome, Failure> {
    let bytes =
        include_bytes!("../../../crates/brisance-body/tests/samples/column-compact.brisance");
    let opened = Asset::open(bytes);
    topple(opened.as_ref().map_err(|error| *error)?, memory, |body| {
        let bounds = body.asset().bounds();
        body.hit(&Hit::sphere(bounds.min.into(), bounds.size().y / 2.0).damage(0.4)).map(drop)
    })
}

/// It is not hit, since that code would leave its image no room.
pub fn wall(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let options = Options::new().hull_vertices(4).compact(true).positions_only(true);
    let output = take(&mut memory, 16 * 1024)?;
    let baked = fight::bake::<14>([4.0, 3.0, 0.25], options.density(2400.0), output, memory)?;
    topple(&baked.asset(), memory, |_| Ok(()))
}

/// Weakens the body, pushes it until it breaks, and spins and strikes what has come off.
#[inline(never)]
fn topple(
    asset: &Asset<'_>,
    mut memory: &mut [u8],
    weaken: impl FnOnce(&mut Body<'_>) -> Result<(), body::Error>,
) -> Result<Outcome, Failure> {
    let mut body = Body::new(*asset, take(&mut memory, Body::state_bytes(asset))?)?;
    let bytes = Solver::workspace_bytes(&body);
    let (workspace, mut hash) = (take(&mut memory, bytes)?, Hash::new());
    stands(&mut body, workspace, &mut hash)?;
    weaken(&mut body)?;
    push_over(&mut body, workspace, &mut hash)?;
    Ok(Outcome { digest: hash.0, bytes })
}

#[inline(never)]
fn stands(body: &mut Body<'_>, workspace: &mut [u8], hash: &mut Hash) -> Result<(), Failure> {
    let solver = &mut Solver::new(body, &Load::new(), workspace)?;
    expect(settle(solver, body, hash)? == 0, "an intact body stands")
}

#[inline(never)]
fn push_over(body: &mut Body<'_>, workspace: &mut [u8], hash: &mut Hash) -> Result<(), Failure> {
    let (top, last) = (body.asset().bounds().max.into(), body.asset().fragment_count() - 1);
    let push = 2.0 * body.asset().density();
    let forces =
        [Force::at(last, top, [push, 0.0, push]), Force::impulse(last - 1, top, [0.0, 0.0, push])];
    let solver = &mut Solver::new(body, &Load::new().forces(&forces), workspace)?;
    expect(settle(solver, body, hash)? > 0, "a push breaks it")?;

    let loose = body.groups().filter(|group| !group.is_anchored());
    let largest = loose.max_by_key(|group| group.fragments().count());
    let id = largest.ok_or(Failure::Untrue("something has come off"))?.id();
    let forces = [Force::spin(id, [1.0, 2.0, 3.0]), Force::at(id, top, [0.0, push, 0.0])];
    solver.restart(body, &Load::new().forces(&forces))?;
    settle(solver, body, hash).map(drop)
}

/// Hashes the number of steps, every stress and the state, and gives the bonds that broke.
#[inline(never)]
fn settle(solver: &mut Solver<'_>, body: &mut Body<'_>, hash: &mut Hash) -> Result<u32, Failure> {
    while solver.step(body, 20_000)?.is_none() {
        hash.word(0);
    }
    let settled = solver.settle(body)?;
    expect(settled.has_converged(), "the solves converge")?;
    while body.split().is_some() {}
    hash.indices(&[settled.solves(), settled.iterations(), body.checksum()]);
    hash.floats(&[settled.peak_stress(), settled.peak_ratio(), solver.strength().unwrap_or(0.0)]);
    for (_, stress) in solver.stresses(body) {
        hash.floats(&[stress.tension(), stress.compression(), stress.shear()]);
    }
    Ok(settled.broken())
}
