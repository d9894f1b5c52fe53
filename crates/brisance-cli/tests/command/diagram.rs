//! `brisance diagram`, run as a user runs it.

use serde_json::json;

use crate::Folder;

fn with_points(points: &str) -> Folder {
    let folder = Folder::new();
    folder.write("points.txt", points);
    folder
}

#[test]
fn json_holds_the_sites_tetrahedra_and_cells() {
    let points = "1 1 1\n1 -1 -1\n-1 1 -1\n-1 -1 1\n1 1 1\n";
    let diagram = with_points(points).told("diagram points.txt --box -1,-1,-1,1,1,1");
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
    let folder = with_points("0 0 0\n50 0 0\n2 0 0\n");
    let summary = folder.printed("diagram points.txt --box 0,0,0,4,1,1 -o cells.obj");
    assert!(summary.contains("points: 3, tetrahedra: 0"), "{summary}");
    assert!(summary.contains("cells in the box: 2"), "{summary}");
    let (cells, _) = tobj::load_obj(folder.path("cells.obj"), &Default::default()).unwrap();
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
        with_points(points).refuses(&format!("diagram points.txt {words}"), status, cause);
    }
}
