//! `brisance diagram`, run as a user runs it.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Runs in a new folder, where `points.txt` holds `points`.
fn run(points: &str, words: &str) -> (TempDir, Output) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("points.txt"), points).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_brisance"));
    command.current_dir(folder.path()).args(["diagram", "points.txt"]).args(words.split(' '));
    (folder, command.output().unwrap())
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn json_holds_the_sites_tetrahedra_and_cells() {
    let points = "1 1 1\n1 -1 -1\n-1 1 -1\n-1 -1 1\n1 1 1\n";
    let text = printed(run(points, "--box -1,-1,-1,1,1,1 --json").1);
    let diagram: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(diagram["sites"][1], json!([1.0, -1.0, -1.0]));
    let mut tetrahedra: Vec<[u32; 4]> =
        serde_json::from_value(diagram["tetrahedra"].clone()).unwrap();
    tetrahedra.iter_mut().for_each(|corners| corners.sort_unstable());
    assert_eq!(tetrahedra, [[0, 1, 2, 3]]);
    for site in 0..4 {
        let cell = &diagram["cells"][site];
        assert!((cell["volume"].as_f64().unwrap() - 2.0).abs() < 1e-12);
        let others: Vec<_> = (0..4).filter(|&other| other != site).collect();
        assert_eq!(cell["neighbours"], json!(others));
    }
    assert_eq!(diagram["cells"][4], json!({ "volume": 0.0, "neighbours": [] }));
}

#[test]
fn each_cell_in_the_box_is_an_object() {
    let (folder, output) = run("0 0 0\n50 0 0\n2 0 0\n", "--box 0,0,0,4,1,1 -o cells.obj");
    let summary = printed(output);
    assert!(summary.contains("points: 3, tetrahedra: 0"), "{summary}");
    assert!(summary.contains("cells in the box: 2"), "{summary}");
    let (cells, _) = tobj::load_obj(folder.path().join("cells.obj"), &Default::default()).unwrap();
    assert_eq!(cells.len(), 2);
    for (cell, (name, ends)) in cells.iter().zip([("cell_0", [0.0, 1.0]), ("cell_2", [1.0, 4.0])]) {
        assert_eq!((cell.name.as_str(), cell.mesh.positions.len()), (name, 24));
        assert_eq!(cell.mesh.face_arities, [4; 6]);
        assert!(cell.mesh.positions.iter().step_by(3).all(|x| ends.contains(x)));
    }
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    for (points, words, status, cause) in [
        ("0 0 0\n", "--json", 2, "--box"),
        ("0 0 0\n", "--box 0,0,0,1,0,1", 2, "below"),
        ("0 0 0\n", "--box 0,0,0,1,1,1 -o cells.glb", 2, ".obj"),
        ("0 0 0\n", "--box 0,0,0,1,1,1 --json -o -", 2, "standard output"),
        ("0 0 0\n1 1\n", "--box 0,0,0,1,1,1 -o cells.obj", 1, "line 2"),
        ("0 0 0\n1 nan 1\n", "--box 0,0,0,1,1,1 -o cells.obj", 1, "line 2"),
        ("", "--box 0,0,0,1,1,1 -o cells.obj", 1, "points.txt"),
    ] {
        let (folder, output) = run(points, words);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{words}: {message}");
        assert!(message.contains(cause), "{words}: {message}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
