//! The module that loads on demand: files and repair, by the pipeline that the command runs.
#![cfg_attr(target_family = "wasm", no_main)]

mod model;
mod output;
mod progress;

use brisance_host::job::Subject;
use brisance_web::{Handles, Reply, Request, Result};

brisance_web::module!(run, Handles<Subject>);

fn run(
    models: &mut Handles<Subject>,
    task: &str,
    mut request: Request<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let on_model = match task {
        "read" => return model::read(models, request, reply),
        "repair" => return model::repair(request, reply),
        "header" => return output::header(request, reply),
        "free" => return models.free(&mut request),
        "mesh" => model::mesh,
        "marks" => model::marks,
        "glb" => output::glb,
        "bake" => output::bake,
        _ => Err("there is no such task")?,
    };
    on_model(models.get(&mut request)?, request, reply)
}
