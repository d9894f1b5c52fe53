//! The `brisance` command, judged by programs that share no code with it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Skipped;
use crate::setup::{npm, python, require};
use crate::shapes::cgal_mesh;
use crate::shell::{Run, artefact, command, root};
use crate::web;

/// What Blender's Python module links to, even with no window.
const BLENDER_LIBRARIES: [&str; 6] = [
    "/usr/lib/x86_64-linux-gnu/libGL.so.1",
    "/usr/lib/x86_64-linux-gnu/libSM.so.6",
    "/usr/lib/x86_64-linux-gnu/libXfixes.so.3",
    "/usr/lib/x86_64-linux-gnu/libXi.so.6",
    "/usr/lib/x86_64-linux-gnu/libxkbcommon.so.0",
    "/usr/lib/x86_64-linux-gnu/libXrender.so.1",
];

fn brisance() -> Result<PathBuf> {
    artefact(&mut command("cargo build --quiet --workspace --bin brisance"), &[])
}

pub fn in_other_programs() -> Result<()> {
    require(&BLENDER_LIBRARIES)?;
    let blender = python("blender", &root("tests/outside/requirements.txt"))?.join("python");
    npm(&root("tests/outside"))?;
    command("node tests/outside/check.mjs").env("PYTHON", blender).arg(brisance()?).run()
}

/// The npm package and the playground, whose files and digests must be the command's.
pub fn on_the_web() -> Result<()> {
    require(&["chromium"])?;
    let package = web::build()?;
    web::npm_run("test").env("BRISANCE", brisance()?).env("BRISANCE_PACKAGE", package).run()
}

fn script(name: &str, environment: PathBuf) -> Result<Command> {
    let mut python = Command::new(environment.join("python"));
    python.arg("-B").arg(root("tests/scripts").join(name)).arg(brisance()?).current_dir(root(""));
    Ok(python)
}

pub fn with_hostile_files() -> Result<()> {
    script("check_limits.py", python("lint", &root(".ci/requirements.txt"))?)?.run()
}

pub fn beside_qhull() -> Result<()> {
    script("check_diagram.py", python("lint", &root(".ci/requirements.txt"))?)?.run()
}

pub fn with_odd_files() -> Result<()> {
    const MODELS: &str = "/usr/share/assimp/models";
    require(&[MODELS])?;
    script("check_assimp.py", python("lint", &root(".ci/requirements.txt"))?)?.arg(MODELS).run()
}

/// An independent checker, and models that are not ours to ship, may lie beside the checkout.
pub fn with_real_models() -> Result<()> {
    let requirements = root("../shared/tools/requirements.txt");
    if !requirements.exists() {
        return Err(
            Skipped("the independent checker and its models are not beside the checkout").into()
        );
    }
    let large = ["elephant", "fandisk"].into_iter().map(cgal_mesh).collect::<Result<Vec<_>>>()?;
    script("check_load.py", python("checker", &requirements)?)?.arg("../shared/models").run()?;
    script("check_models.py", python("checker", &requirements)?)?
        .args(["--shared", "../shared", "--clean"])
        .args(large)
        .arg("examples/models/vase.obj")
        .run()
}
