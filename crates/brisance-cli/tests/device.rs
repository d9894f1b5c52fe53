//! What `brisance prepare` writes and `brisance plan` says, tried as a device would.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use brisance::{Digest, Error, Fracture, Pattern, Solid};
use serde_json::Value;

fn folder() -> tempfile::TempDir {
    let (folder, models) = (tempfile::tempdir().unwrap(), Path::new("../../examples/models"));
    for name in ["vase.obj", "vase.mtl", "vase.png", "block.obj"] {
        fs::copy(models.join(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn brisance(folder: &Path, words: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brisance"));
    command.args(words.split(' ')).current_dir(folder).output().unwrap()
}

fn printed(folder: &Path, words: &str) -> Vec<u8> {
    let output = brisance(folder, words);
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn digest_in(solid: &Solid<'_>, seed: u64, bytes: usize) -> Result<String, Error> {
    let (mut sites, mut workspace, mut digest) = ([[0.0; 3]; 12], vec![0; bytes], Digest::new());
    let sites = Pattern::uniform().seed(seed).scatter(solid, &mut sites)?;
    let mut fracture = Fracture::new(solid, sites, &mut workspace)?;
    while let Some(fragment) = fracture.next_fragment()? {
        digest.add(&fragment);
    }
    Ok(digest.to_string())
}

#[test]
fn a_prepared_solid_fractures_as_planned() {
    let folder = folder();
    let run = |words| printed(folder.path(), words);
    let json = |words| serde_json::from_slice::<Value>(&run(words)).unwrap();
    let bytes = run("prepare vase.obj -o -");
    let solid = Solid::open(&bytes).unwrap();
    assert_eq!(solid.attributes().uv_sets(), 1);

    let report = json("fracture vase.obj --cells 12 --seed 5 --report -");
    let plan = json("plan vase.obj --cells 12 --seed 5 --trials 3 --json");
    let planned = |key: &str| plan[key].as_u64().unwrap() as usize;
    let exact = planned("workspace_bytes");
    assert_eq!((planned("solid_bytes"), planned("sites_bytes")), (bytes.len(), 144));
    assert_eq!(report["digest"], digest_in(&solid, 5, exact).unwrap());
    assert_eq!(digest_in(&solid, 5, exact - 1), Err(Error::WorkspaceTooSmall));
    assert!(planned("estimate_bytes") >= exact);
    let fitting = |bytes| (0..3).filter(|&seed| digest_in(&solid, seed, bytes).is_ok()).count();
    assert_eq!(fitting(planned("trials_bytes")), 3);
    assert!(fitting(planned("trials_bytes") - 1) < 3);

    let text = String::from_utf8(run("plan vase.obj --cells 12 --seed 5")).unwrap();
    assert!(text.contains(&format!("RAM: {} bytes", exact + 144 + planned("stack_bytes"))));
}

#[test]
fn the_extension_picks_the_language() {
    let folder = folder();
    for (file, name) in [("a-wall.rs", "static A_WALL_SOLID"), ("a-wall.c", "a_wall_solid_size")] {
        printed(folder.path(), &format!("prepare block.obj -o {file}"));
        assert!(fs::read_to_string(folder.path().join(file)).unwrap().contains(name));
    }
}

#[test]
fn a_failure_spoils_no_file() {
    let folder = folder();
    let block = folder.path().join("block.obj");
    let before = fs::read(&block).unwrap();
    fs::write(folder.path().join("open.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for words in [
        "prepare block.obj -o block.obj",
        "prepare open.obj --no-repair -o block.obj",
        "prepare absent.obj -o block.obj",
        "plan block.obj --cells 0",
        "plan block.obj",
    ] {
        let output = brisance(folder.path(), words);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && !output.stderr.is_empty(),
            "{words}"
        );
        assert_eq!(fs::read(&block).unwrap(), before, "{words}");
    }
}
