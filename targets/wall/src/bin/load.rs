//! Counts the instructions of a load solve on a wall of 100 fragments.
#![no_std]
#![no_main]

use brisance::bake::Options;
use brisance::body::load::{Load, Solver};
use brisance::body::{self, Body, Hit};

board::entry!(main);

const BUDGET: u32 = 150_000;

#[derive(defmt::Format)]
enum Failure {
    Bake(brisance::Error),
    Body(body::Error),
}

fn main(board: board::Board) -> Result<(), Failure> {
    let (output, memory) = board.memory.split_at_mut(board.memory.len() / 2);
    let [(_, wall), _] = fight::SHAPES;
    let baked = fight::bake::<100>(wall, Options::new(), output, memory).map_err(Failure::Bake)?;
    let (state, workspace) = memory.split_at_mut(Body::state_bytes(&baked.asset()));
    let mut body = Body::new(baked.asset(), state).map_err(Failure::Body)?;
    measure(&mut body, workspace).map_err(Failure::Body)
}

fn measure(body: &mut Body<'_>, workspace: &mut [u8]) -> Result<(), body::Error> {
    let bytes = Solver::workspace_bytes(body);
    defmt::info!("workspace_bytes={=usize}", bytes);
    let mut solver = Solver::new(body, &Load::new(), &mut workspace[..bytes])?;
    count("first", &mut solver, body)?;
    count("whole", &mut solver, body)?;
    body.hit(&Hit::sphere([0.1, 1.5, 0.125], 0.3))?;
    count("holed", &mut solver, body)?;
    body.hit(&Hit::capsule([-2.0, 0.2, 0.0], [1.0, 0.2, 0.0], 0.25))?;
    count("undercut", &mut solver, body)
}

/// Settles the body in steps, from the start.
fn count(name: &str, solver: &mut Solver<'_>, body: &mut Body<'_>) -> Result<(), body::Error> {
    let (started, mut total) = board::count(|| solver.restart(body, &Load::new()));
    started?;
    let mut longest = total;
    let settled = loop {
        let (settled, count) = board::count(|| solver.step(body, BUDGET));
        total += count;
        longest = longest.max(count);
        if let Some(settled) = settled? {
            break settled;
        }
    };
    defmt::info!(
        "{0=str}.instructions={1=u64} {0=str}.step={2=u64} {0=str}.solves={3=u32} {0=str}.iterations={4=u32} {0=str}.broken={5=u32} {0=str}.converged={6=bool}",
        name,
        total,
        longest,
        settled.solves(),
        settled.iterations(),
        settled.broken(),
        settled.has_converged()
    );
    Ok(())
}
