//! `bake`, `hit`, and `inspect` of an asset.

use brisance::body::Asset;
use serde_json::{Value, json};

use crate::{Folder, list};

/// A box from (0, −2, 0) to (1, 2, 1).
const COLUMN: &str = "\
v 0 -2 0\nv 1 -2 0\nv 0 2 0\nv 1 2 0\nv 0 -2 1\nv 1 -2 1\nv 0 2 1\nv 1 2 1
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
const BAKE: &str = "bake column.obj --sites sites.txt --anchor-below -2 --density 2.5";

/// The column, and its asset of four cubes.
fn baked() -> Folder {
    let folder = Folder::new();
    folder.write("column.obj", COLUMN);
    folder.write("sites.txt", ".5 -1.5 .5\n.5 -.5 .5\n.5 .5 .5\n.5 1.5 .5\n");
    folder.printed(&format!("{BAKE} -o column.brisance"));
    folder
}

/// The fragments of each group, and whether it is anchored.
fn groups(folder: &Folder, hit: &str) -> Value {
    let result = folder.told(&format!("hit column.brisance {hit}"));
    list(&result["groups"]).iter().map(|at| json!([at["fragments"], at["anchored"]])).collect()
}

#[test]
fn a_struck_column_keeps_its_foot() {
    let folder = baked();
    let whole = json!([[[0, 1, 2, 3], true]]);
    let parted = json!([[[0], true], [[1], false], [[2, 3], false]]);
    assert_eq!(groups(&folder, "--sphere 1,-0.5,1,0.01"), parted);
    assert_eq!(groups(&folder, "--capsule -1,-0.5,0.5,2,-0.5,0.5,0.1"), parted);
    assert_eq!(groups(&folder, "--sphere -3,0,0,1"), whole);
    assert_eq!(groups(&folder, "--sphere 1,-0.5,1,0.1 --damage 0.6"), whole);
    assert_eq!(groups(&folder, "--sphere 1,-0.5,1,0.1 --sphere 0,-0.5,0,0.1 --damage 0.6"), parted);

    let top = &folder.told("hit column.brisance --sphere 1,-0.5,1,0.1")["groups"][2];
    for (found, expected) in
        [(&top["volume"], 2.0), (&top["mass"], 5.0), (&top["centroid"][1], 1.0)]
    {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-4, "{top}");
    }
    let text = folder.printed(
        "hit column.brisance --sphere 1,-0.5,1,0.1 --preview hit.png --preview-size 40x30",
    );
    assert!(text.starts_with("2 of 3 bonds broken and 0 weakened, leaving 3 groups"), "{text}");
    assert!(folder.read("hit.png").starts_with(b"\x89PNG"));
}

#[test]
fn blows_land_in_the_order_given_on_what_is_still_in_place() {
    let folder = baked();
    let (low, high) = ("--capsule -1,-0.5,0.5,2,-0.5,0.5,0.1", "--sphere 1,1.5,1,0.1");
    assert_eq!(list(&groups(&folder, &format!("{low} {high}"))).len(), 3);
    assert_eq!(list(&groups(&folder, &format!("{high} {low}"))).len(), 4);
    assert_eq!(list(&groups(&folder, &format!("{low} {high} --scope all"))).len(), 4);
}

fn volumes(result: &Value, is_anchored: bool) -> Vec<f64> {
    let groups = list(&result["groups"]).iter().filter(|group| group["anchored"] == is_anchored);
    groups.map(|group| group["volume"].as_f64().unwrap()).collect()
}

#[test]
fn shots_make_holes_and_the_result_is_written() {
    let folder = baked();
    let shots = "--shot 0.5,0.5,1,0.2 --shot 0.5,-1,1,0.2 --pieces 40";
    let result = folder.told(&format!("hit column.brisance {shots} -o shot.glb"));
    let (loose, hemispheres) = (volumes(&result, false), 4.189 * 0.008);
    assert!(loose.len() >= 60 && (0.7..1.5).contains(&(loose.iter().sum::<f64>() / hemispheres)));
    assert_eq!(result["landings"][1]["normal"], json!([0.0, 0.0, 1.0]));
    let count = result["fragment_count"].as_u64().unwrap() as usize;
    let written = folder.told("inspect shot.glb");
    assert_eq!(
        (list(&written["nodes"]).len(), &written["attributes"]),
        (count, &json!(["normals", "uv0"]))
    );
    assert!((written["bounds"]["max"][1].as_f64().unwrap() - 2.0).abs() < 1e-4, "{written}");
    folder.printed(&format!("hit column.brisance {shots} --slash 0,1.7,0,0,1,1 -o shot.obj"));
    assert!(String::from_utf8(folder.read("shot.obj")).unwrap().matches("\no ").count() > count);
    folder.refuses("hit column.brisance --shot 0,0,0,1 -o shot.png", 2, ".glb");
    folder.refuses("hit column.brisance --slash 0,0,0,0,0,0", 2, "normal");
}

#[test]
fn a_chunk_falls_whole_and_breaks_when_it_is_hit_again() {
    let folder = baked();
    folder.printed(&format!("{BAKE} --levels 5,3 -o column.brisance"));
    let facts = folder.told("inspect column.brisance");
    assert_eq!((&facts["chunk_counts"], &facts["fragment_count"]), (&json!([4, 20]), &json!(60)));
    for (hits, pieces) in [(1, 1), (2, 5), (3, 15)] {
        let result = folder
            .told(&format!("hit column.brisance{}", " --sphere 0.5,2.6,0.5,1.55".repeat(hits)));
        let top =
            list(&result["groups"]).iter().filter(|at| at["centroid"][1].as_f64() > Some(1.0));
        let sizes: Vec<_> = top.map(|group| list(&group["fragments"]).len()).collect();
        assert_eq!(sizes, vec![15 / pieces; pieces], "{hits}");
    }
    folder.refuses(&format!("{BAKE} --levels 8,1 -o a.brisance"), 2, "2 to 256");
    folder.refuses(&format!("{BAKE} --levels 256,256,256,256 -o a.brisance"), 1, "memory");
}

#[test]
fn inspect_knows_an_asset_by_any_name() {
    let folder = baked();
    folder.printed(&format!("{BAKE} --compact --positions-only --hull-vertices 6 -o column.bin"));
    assert!(folder.printed("inspect column.brisance").contains("4 fragments and 3 bonds"));
    let facts = folder.told("inspect column.bin");
    let keys = ["fragment_count", "bond_count", "group_count", "anchored_count", "state_bytes"];
    assert_eq!(json!(keys.map(|key| &facts[key])), json!([4, 3, 1, 1, 64]));
    let keys = ["compact", "attributes", "hull_vertices"];
    assert_eq!(json!(keys.map(|key| &facts[key])), json!([true, [], 6]));
}

#[test]
fn inspect_gives_a_key_one_shape_for_every_kind_of_file() {
    let folder = baked();
    folder.printed("fracture column.obj --cells 1 -o whole.glb");
    folder.printed("prepare whole.glb -o whole.solid");
    folder.printed("bake whole.glb --cells 2 -o whole.brisance");
    for name in ["whole.glb", "whole.solid", "whole.brisance"] {
        let facts = folder.told(&format!("inspect {name}"));
        assert_eq!(
            facts["attributes"],
            json!(
                ["normals"]
                    .iter()
                    .chain(name.ends_with("brisance").then_some(&"uv0"))
                    .collect::<Vec<_>>()
            )
        );
        for (corner, y) in [("min", -2.0), ("max", 2.0)] {
            assert!((facts["bounds"][corner][1].as_f64().unwrap() - y).abs() < 1e-3, "{facts}");
        }
    }
}

#[test]
fn a_file_or_a_flag_of_another_kind_is_refused() {
    let folder = baked();
    folder.printed("prepare column.obj -o column.solid");
    assert_eq!(
        folder.told("plan column.solid --cells 3"),
        folder.told("plan column.obj --cells 3")
    );
    folder.refuses(
        "fracture column.solid --cells 3 -o a.glb",
        1,
        "a solid from `brisance prepare`",
    );
    folder.refuses("plan column.brisance --cells 3", 1, "an asset from `brisance bake`");
    for (line, cause) in [
        ("inspect column.brisance --node a", "is an asset"),
        ("inspect column.solid --thickness 1", "is a solid"),
        ("plan column.solid --cells 3 --node a", "is a solid"),
        ("prepare column.obj -o a.GLB", "not a model"),
        ("prepare column.obj -o a.brisance", "not an asset"),
        ("bake column.obj --cells 2 -o a.solid", "not a solid"),
        ("bake column.obj --cells 2 -o a.c --interior-colour 00ff00", "--preview"),
        ("bake column.obj --cells 2 -o a.c --interior-scale 2 --positions-only", "no UVs"),
        ("hit column.brisance --sphere 0,0,0,1 --json --preview - --preview-size 4x3", "--json"),
    ] {
        folder.refuses(line, 2, cause);
    }
    let draw = |flags: &str| {
        folder.printed(&format!("{BAKE} -o a.c --preview a.png --preview-size 40x30{flags}"));
        folder.read("a.png")
    };
    assert_ne!(draw(""), draw(" --interior-colour 00ff00"));
}

#[test]
fn source_code_holds_the_same_bytes() {
    let folder = baked();
    for (name, declaration, prefix) in
        [("a.rs", "A_ASSET: &[u8]", "\\x"), ("a.c", "a_asset[]", "0x")]
    {
        folder.printed(&format!("{BAKE} --threads 1 -o {name}"));
        let source = String::from_utf8(folder.read(name)).unwrap();
        let bytes =
            source.split(prefix).skip(1).map(|at| u8::from_str_radix(&at[..2], 16).unwrap());
        assert!(source.contains(declaration) && bytes.eq(folder.read("column.brisance")));
    }
}

#[test]
fn specks_are_merged_unless_that_is_turned_off() {
    let folder = baked();
    folder.write("sites.txt", ".5 -1.5 .5\n.9 1.9 .9\n1 2 1\n");
    for (flags, fragments) in [("", 2), (" --min-size 0", 3)] {
        folder.printed(&format!("{BAKE} -o column.brisance --report report.json{flags}"));
        assert_eq!(
            Asset::open(&folder.read("column.brisance")).unwrap().fragment_count(),
            fragments
        );
        let report: Value = serde_json::from_slice(&folder.read("report.json")).unwrap();
        assert_eq!(report["fragments"].as_array().unwrap().len(), fragments as usize);
    }
}

#[test]
fn anchors_come_from_boxes_too_and_a_useless_one_is_pointed_out() {
    let folder = baked();
    let bake = "bake column.obj --sites sites.txt -o column.brisance";
    assert!(folder.outputs(&format!("{bake} --anchor-below -3")).1.contains("nothing is anchored"));
    folder.printed(&format!("{bake} --anchor-box 9,3,9,-9,2,-9"));
    assert_eq!(
        groups(&folder, "--sphere 1,-0.5,1,0.1"),
        json!([[[0], false], [[1], false], [[2, 3], true]])
    );
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let folder = baked();
    let asset = folder.read("column.brisance");
    folder.write("short.brisance", &asset[..asset.len() - 1]);
    folder.write("changed.brisance", [&asset[..300], &[!asset[300]], &asset[301..]].concat());
    folder.write("blank.brisance", "");
    for (name, cause) in
        [("short", "cut short"), ("changed", "checksum"), ("blank", "empty"), ("none", "none")]
    {
        folder.refuses(&format!("hit {name}.brisance --sphere 0,0,0,1"), 1, cause);
        folder.refuses(&format!("inspect {name}.brisance"), 1, cause);
    }
    folder.refuses("hit column.obj --sphere 0,0,0,1", 1, "brisance bake");
    folder.refuses("hit column.brisance", 2, "--sphere");
    folder.refuses("hit column.brisance --sphere 0,0,0,-1", 2, "radius");
    folder.refuses("hit column.brisance --sphere 0,0,0", 2, "4 numbers");
    folder.write("asset.png", &asset);
    folder.refuses("hit asset.png --sphere 0,0,0,1 --preview asset.png", 1, "asset.png");
    assert_eq!(folder.read("asset.png"), asset);
    folder.refuses("bake column.obj --cells 4 -o column.glb", 2, "brisance fracture");
    folder.refuses("bake column.obj --cells 4 --density 0 -o column.brisance", 2, "above 0");
    folder.refuses("bake column.obj --cells 4 --density 3e38 -o column.brisance", 1, "density");
    assert_eq!(folder.read("column.brisance"), asset);
}
