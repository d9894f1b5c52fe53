//! Rays, hits and shots.

use brisance::body::{Hit, Outcome, Pick, Scope};
use brisance::shot::{self, Fallback, Shot};
use brisance_web::{Reply, Request, Result};

use crate::body::{LiveBody, put_changes};

/// A body's pool and a shot's workspace stop growing here.
const MOST_BYTES: usize = 1 << 29;

fn scope(request: &mut Request<'_>) -> Result<Scope> {
    if let Some(group) = request.count("group")? {
        return Ok(Scope::Group(group));
    }
    Ok(if request.flag("everywhere")? == Some(true) { Scope::All } else { Scope::Anchored })
}

fn put_pick(reply: &mut Reply, name: &str, pick: Option<Pick>) {
    let Some(pick) = pick else { return };
    reply.record(name, |reply| {
        reply.number("fragment", pick.fragment());
        reply.number("distance", pick.distance());
        reply.numbers("point", pick.point());
        reply.numbers("normal", pick.normal());
    });
}

fn put_outcome(live: &mut LiveBody, reply: &mut Reply, outcome: Outcome) -> Result<()> {
    put_pick(reply, "landing", outcome.landing());
    reply.number("broken", outcome.broken() + outcome.anchors_broken());
    put_changes(reply, &mut live.body()?);
    Ok(())
}

pub fn pick(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let origin = request.need("origin", Request::vector)?;
    let direction = request.need("direction", Request::vector)?;
    let scope = scope(&mut request)?;
    request.finish()?;
    put_pick(reply, "pick", live.body()?.pick(origin, direction, scope)?);
    Ok(())
}

pub fn hit(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let point = request.need("point", Request::vector)?;
    let radius = request.need("radius", Request::float)?;
    let mut hit = match request.vector("to")? {
        Some(end) => Hit::capsule(point, end, radius),
        None => Hit::sphere(point, radius),
    };
    hit = request.float("damage")?.into_iter().fold(hit, Hit::damage);
    hit = request.float("falloff")?.into_iter().fold(hit, Hit::falloff);
    hit = hit.scope(scope(&mut request)?);
    request.finish()?;
    let outcome = live.body()?.hit(&hit)?;
    put_outcome(live, reply, outcome)
}

pub fn shoot(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let point = request.need("point", Request::vector)?;
    let mut shot = Shot::sphere(point, request.need("radius", Request::float)?);
    shot = request.count("pieces")?.into_iter().fold(shot, Shot::pieces);
    shot = request.seed("seed")?.into_iter().fold(shot, Shot::seed);
    fire(live, shot, request, reply)
}

pub fn slash(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let point = request.need("point", Request::vector)?;
    let shot = Shot::slash(point, request.need("normal", Request::vector)?);
    fire(live, shot, request, reply)
}

/// A shot that runs out of memory is undone and fired again in more, so no result depends on it.
fn fire(
    live: &mut LiveBody,
    shot: Shot,
    mut request: Request<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let shot = request.float("damage")?.into_iter().fold(shot, Shot::damage);
    let shot = shot.scope(scope(&mut request)?);
    request.finish()?;
    let before = live.saved()?;
    loop {
        let mut workspace = vec![0; live.workspace_bytes];
        let report = shot::fire(&mut live.body()?, &shot, &mut workspace)?;
        let mut memory = live.memory_bytes();
        match report.fallback() {
            Some(Fallback::PoolFull) if memory < MOST_BYTES => memory *= 2,
            Some(Fallback::WorkspaceTooSmall) if workspace.len() < MOST_BYTES => {
                live.workspace_bytes *= 2;
            }
            _ => return put_outcome(live, reply, report.outcome()),
        }
        live.restore(&before, memory)?;
    }
}
