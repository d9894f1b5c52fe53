//! The smallest module, for a game that only cuts.
#![cfg_attr(target_family = "wasm", no_main)]

use brisance_web::{Reply, Request, Result, fracture};

brisance_web::module!(run, ());

fn run((): &mut (), task: &str, request: Request<'_>, reply: &mut Reply) -> Result<()> {
    match task {
        "prepare" => fracture::prepare(request, reply),
        "fracture" => fracture::fracture(request, reply),
        _ => Err("there is no such task")?,
    }
}
