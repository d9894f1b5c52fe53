//! What `brisance prepare` writes and `brisance plan` says, tried as a device would.

use brisance::{Digest, Error, Fracture, Pattern, Solid};

use crate::Folder;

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
    let folder = Folder::new();
    let (bytes, _) = folder.outputs("prepare VASE -o -");
    let solid = Solid::open(&bytes).unwrap();
    assert_eq!(solid.attributes().uv_sets(), 1);

    let report = folder.succeed("VASE --cells 12 --seed 5 --report -");
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let plan = folder.told("plan VASE --cells 12 --seed 5 --trials 3");
    let planned = |key: &str| plan[key].as_u64().unwrap() as usize;
    let exact = planned("workspace_bytes");
    assert_eq!((planned("solid_bytes"), planned("sites_bytes")), (bytes.len(), 144));
    assert_eq!(report["digest"], digest_in(&solid, 5, exact).unwrap());
    assert_eq!(digest_in(&solid, 5, exact - 1), Err(Error::WorkspaceTooSmall));
    assert!(planned("estimate_bytes") >= exact);
    let fitting = |bytes| (0..3).filter(|&seed| digest_in(&solid, seed, bytes).is_ok()).count();
    assert_eq!(fitting(planned("trials_bytes")), 3);
    assert!(fitting(planned("trials_bytes") - 1) < 3);

    let text = folder.printed("plan VASE --cells 12 --seed 5");
    assert!(text.contains(&format!("RAM: {} bytes", exact + 144 + planned("stack_bytes"))));
}

#[test]
fn the_extension_picks_the_language() {
    let folder = Folder::new();
    for (file, name) in [("a-wall.rs", "static A_WALL_SOLID"), ("a-wall.c", "a_wall_solid_size")] {
        folder.printed(&format!("prepare cube.obj -o {file}"));
        assert!(folder.text(file).contains(name));
    }
}

#[test]
fn a_failure_spoils_no_file() {
    let folder = Folder::new();
    folder.printed("prepare cube.obj -o cube.solid");
    folder.write("cube.txt", folder.read("cube.obj"));
    folder.write("open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let contents = || ["cube.obj", "cube.txt", "cube.solid"].map(|name| folder.read(name));
    let before = contents();
    for (line, status, cause) in [
        ("prepare cube.obj -o cube.obj", 2, "not a model"),
        ("prepare cube.txt -o cube.txt", 1, "is an input"),
        ("prepare open.obj --no-repair -o cube.solid", 1, "not closed"),
        ("prepare absent.obj -o cube.solid", 1, "no such file"),
        ("plan cube.obj --cells 0", 2, "--cells"),
        ("plan cube.obj", 2, "--cells"),
    ] {
        folder.refuses(line, status, cause);
        assert!(contents() == before, "{line}");
    }
}

#[test]
fn a_rough_cut_is_planned_as_it_is_made() {
    let (folder, flags) = (Folder::new(), "VASE --cells 6 --seed 2 --rough 1 --rough-detail 4");
    let report = folder.succeed(&format!("{flags} --report -"));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let [rough, flat] = [flags, "VASE --cells 6"].map(|it| folder.told(&format!("plan {it}")));
    assert_eq!(rough["workspace_bytes"], report["workspace_bytes"]);
    assert!(rough["code_bytes"].as_u64() > flat["code_bytes"].as_u64());
    assert!(rough.get("estimate_bytes").is_none());
}
