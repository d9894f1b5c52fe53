//! The module for breakable bodies: all of the `no_std` crates, with memory from the heap.
#![cfg_attr(target_family = "wasm", no_main)]

mod blow;
mod body;
mod load;
mod surface;

use body::LiveBody;
use brisance_web::{Handles, Reply, Request, Result, fracture};

brisance_web::module!(run, Handles<LiveBody>);

fn run(
    bodies: &mut Handles<LiveBody>,
    task: &str,
    mut request: Request<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let on_body = match task {
        "prepare" => return fracture::prepare(request, reply),
        "fracture" => return fracture::fracture(request, reply),
        "bake" => return fracture::bake(request, reply),
        "open" => return body::open(bodies, request, reply),
        "free" => return bodies.free(&mut request),
        "groups" => body::groups,
        "hulls" => body::hulls,
        "release" => body::release,
        "reset" => body::reset,
        "save" => body::save,
        "restore" => body::restore,
        "checksum" => body::checksum,
        "surface" => surface::surface,
        "pick" => blow::pick,
        "hit" => blow::hit,
        "shoot" => blow::shoot,
        "slash" => blow::slash,
        "settle" => load::settle,
        _ => Err("there is no such task")?,
    };
    on_body(bodies.get(&mut request)?, request, reply)
}
