//! Merging, bonds and the report.

use crate::{CUBE_FACES, Folder, assert_near, list, number, written};

#[test]
fn a_speck_is_mentioned_and_can_be_merged() {
    let folder = Folder::new();
    // Slabs 1, 0.995 and 0.005 thick.
    folder.write("sites.txt", "-0.5 0 0\n0.5 0 0\n1.49 0 0\n");
    let summary = folder.succeed("cube.obj --sites sites.txt -o out.obj");
    assert!(
        summary.contains("3 fragments, 2 bonds") && summary.contains("1 speck under"),
        "{summary}"
    );

    let summary =
        folder.succeed("cube.obj --sites sites.txt --min-size 0.02 -o out.obj --report r.json");
    assert!(summary.contains("2 fragments, 1 bond") && !summary.contains("speck"), "{summary}");
    let merged = &folder.json("r.json")["fragments"][1];
    assert_eq!(merged["cells"], serde_json::json!([1, 2]));
    assert_near(number(&merged["volume"]), 4.0);
    assert_near(number(&merged["centroid"][0]), 0.5);
    assert_near(number(&merged["inertia"][1][1]), 4.0 * 5.0 / 12.0);
}

#[test]
fn a_speck_that_cannot_be_merged_is_not_mentioned() {
    let folder = Folder::new();
    let speck =
        "v 3 0 0\nv 3.1 0 0\nv 3 0.1 0\nv 3 0 0.1\nf 9 11 10\nf 9 10 12\nf 9 12 11\nf 10 11 12\n";
    folder.write("two.obj", folder.text("cube.obj") + speck);
    let summary = folder.succeed("two.obj --cells 1 --report r.json");
    assert!(summary.contains("2 fragments") && !summary.contains("--min-size"), "{summary}");
}

#[test]
fn merged_pieces_are_closed_and_their_bonds_are_the_cuts_that_remain() {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 90 --impact 1,0,0 --min-size 0.7 -o out.obj --report r.json");
    let (report, triangles) = (folder.json("r.json"), written::read(&folder.path("out.obj")));
    let weigh =
        |f: &serde_json::Value| written::weigh(&triangles, f["name"].as_str().unwrap()).volume();
    let volumes: Vec<f64> = list(&report["fragments"]).iter().map(weigh).collect();
    assert!(volumes.len() < 70 && volumes.iter().all(|&volume| volume >= 0.7 * 8.0 / 90.0));
    assert_near(volumes.iter().sum(), 8.0);

    let cuts = triangles.iter().filter(|triangle| triangle.material == "interior");
    let cut_area: f64 = cuts.map(|triangle| f64::from(triangle.area_vector().length())).sum();
    let bonds = list(&report["bonds"]);
    assert_near(bonds.iter().map(|bond| number(&bond["area"])).sum(), cut_area / 2.0);
    let pairs = bonds.iter().map(|bond| [0, 1].map(|k| number(&bond["fragments"][k])));
    assert!(pairs.clone().all(|[a, b]| a < b) && pairs.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_part_that_floats_just_above_another_is_bonded_to_it() {
    let folder = Folder::new();
    let mut obj = folder.text("cube.obj");
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(corner >> axis & 1));
        obj += &format!("v {} {} {}\n", x - 0.5, y + 1.001, z - 0.5);
    }
    for [a, b, c, d] in CUBE_FACES.map(|face| face.map(|corner| corner + 8)) {
        obj += &format!("f {a} {b} {c} {d}\n");
    }
    folder.write("stack.obj", obj);
    folder.succeed("stack.obj --cells 1 --report r.json");
    let report = folder.json("r.json");
    assert_eq!([&report["fragments"], &report["bonds"]].map(|items| list(items).len()), [2, 1]);
    assert_near(number(&report["bonds"][0]["normal"][1]).abs(), 1.0);
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let folder = Folder::new();
    let run = |flags: &str| {
        folder
            .succeed(&format!("VASE --cells 30 --min-size 0.3 {flags} -o out.glb --report r.json"));
        let report = folder.json("r.json");
        assert!(
            ["repair", "prepare", "fracture"]
                .iter()
                .all(|key| number(&report["seconds"][key]) > 0.0)
        );
        assert_eq!(list(&report["sites"]).len(), 30);
        (folder.read("out.glb"), report["digest"].clone(), number(&report["workspace_bytes"]))
    };
    let first = run("--seed 5 --threads 1");
    assert!(first == run("--seed 5 --threads 3"));
    assert_ne!(first.1, run("--seed 6").1);
}
