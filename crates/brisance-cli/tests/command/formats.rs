//! What each format holds.

use std::collections::{BTreeSet, HashSet};

use brisance::math::MassProperties;
use serde_json::{Value, json};

use crate::{CUBE_CORNERS, CUBE_FACES, Folder, assert_near, list, number, written};

#[test]
fn obj_and_glb_hold_the_same_closed_pieces_as_the_report() {
    let folder = Folder::new();
    folder.succeed("VASE --cells 12 -o out.obj --report report.json");
    folder.succeed("VASE --cells 12 -o OUT.GLB");
    let [obj, glb] = ["out.obj", "OUT.GLB"].map(|name| written::read(&folder.path(name)));
    for fragment in list(&folder.json("report.json")["fragments"]) {
        let mass = written::weigh(&obj, fragment["name"].as_str().unwrap());
        assert_near(mass.volume() / number(&fragment["volume"]), 1.0);
        (0..3).for_each(|k| assert_near(mass.centroid()[k], number(&fragment["centroid"][k])));
        assert_near(mass.inertia()[1][1] / number(&fragment["inertia"][1][1]), 1.0);
    }
    // Bit for bit, so moving to a pivot and back opens no crack.
    let key = |t: &written::Triangle| format!("{} {} {:?}", t.object, t.material, t.corners);
    assert!(obj.iter().map(key).eq(glb.iter().map(key)));
}

#[test]
fn gltf_has_pivots_and_extras() {
    let folder = Folder::new();
    folder.write("sites.txt", "-0.5 0 0\n1.5 0 0\n");
    folder.succeed("cube.obj --sites sites.txt -o out.gltf");
    assert_eq!(folder.names(), ["cube.obj", "out.gltf", "sites.txt"]);
    let gltf = folder.json("out.gltf");
    assert_eq!(list(&gltf["nodes"]).len(), 2);
    for (index, (x, width, normal)) in
        [(-0.25, 1.5, 1.0), (0.75, 0.5, -1.0)].into_iter().enumerate()
    {
        let node = &gltf["nodes"][index];
        let (extras, bond) = (&node["extras"], &node["extras"]["bonds"][0]);
        assert_eq!(node["name"], format!("cube_00{index}"));
        assert_near(number(&node["translation"][0]), x);
        assert_near(number(&extras["volume"]), 4.0 * width);
        assert_near(number(&extras["inertia"][0][0]), 4.0 * width * 8.0 / 12.0);
        assert_eq!(bond["fragment"], 1 - index);
        assert_near(number(&bond["area"]), 4.0);
        assert_near(number(&bond["centroid"][0]), 0.5);
        assert_near(number(&bond["normal"][0]), normal);
    }
}

#[test]
fn stl_is_binary_and_holds_the_whole_volume() {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 9 -o pieces --format STL");
    let bytes = folder.read("pieces");
    let (records, rest) = bytes[84..].as_chunks::<50>();
    assert!(rest.is_empty() && !bytes.starts_with(b"solid"));
    assert_eq!(bytes[80..84], (records.len() as u32).to_le_bytes());
    let corners = |record: &[u8; 50]| {
        [1, 2, 3].map(|c| [0, 1, 2].map(|k| f32::from_le_bytes(record.as_chunks().0[3 * c + k])))
    };
    assert_near(MassProperties::of_triangles(records.iter().map(corners)).volume(), 8.0);
}

#[test]
fn vertex_colours_reach_obj_and_gltf() {
    let folder = Folder::new();
    let corners = CUBE_CORNERS.replace('\n', " 1 0.5 0\n");
    folder.write("orange.obj", folder.text("cube.obj").replace(CUBE_CORNERS, &corners));
    folder.succeed("orange.obj --cells 2 -o out.obj");
    let obj = folder.text("out.obj");
    assert!(
        obj.lines().filter(|l| l.starts_with("v ")).all(|l| l.ends_with(" 1.0000 0.5000 0.0000"))
    );
    folder.succeed("orange.obj --cells 2 -o out.gltf");
    let primitives = &folder.json("out.gltf")["meshes"][0]["primitives"];
    assert_eq!([0, 1].map(|k| primitives[k]["attributes"]["COLOR_0"].is_u64()), [true, false]);
}

#[test]
fn godot_gets_dynamic_bodies_with_convex_shapes() {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 5 --engine godot --density 3 -o out.gltf");
    let gltf = folder.json("out.gltf");
    let item = |array: &Value, index: &Value| array[index.as_u64().unwrap() as usize].clone();
    assert_eq!(gltf["extensionsUsed"], json!(["OMI_physics_body", "OMI_physics_shape"]));
    let mut mass = 0.0;
    for root in list(&gltf["scenes"][0]["nodes"]) {
        let body = item(&gltf["nodes"], root);
        let motion = &body["extensions"]["OMI_physics_body"]["motion"];
        assert_eq!(motion["type"], "dynamic");
        mass += number(&motion["mass"]);
        let [shown, collider] = [0, 1].map(|k| item(&gltf["nodes"], &body["children"][k]));
        assert!(shown["mesh"].is_u64() && body["mesh"].is_null());
        let shapes = &gltf["extensions"]["OMI_physics_shape"]["shapes"];
        let shape = item(shapes, &collider["extensions"]["OMI_physics_body"]["collider"]["shape"]);
        assert_eq!(shape["type"], "convex");
        assert_eq!(item(&gltf["meshes"], &shape["convex"]["mesh"])["name"], collider["name"]);
    }
    assert_near(mass, 24.0);
}

#[test]
fn unreal_gets_a_hull_around_each_piece() {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 5 --engine unreal -o out.glb");
    let triangles = written::read(&folder.path("out.glb"));
    for name in (0..5).map(|index| format!("cube_00{index}")) {
        let [piece, hull] =
            [&name, &format!("UCX_{name}_00")].map(|n| written::weigh(&triangles, n));
        assert!((hull.volume() / piece.volume() - 1.0).abs() < 0.01);
        assert!((0..3).all(|k| (hull.centroid()[k] - piece.centroid()[k]).abs() < 0.01));
    }
}

#[test]
fn hulls_take_a_limit_and_masses_the_density_of_water() {
    let folder = Folder::new();
    let notes = folder.notes("cube.obj --cells 1 --engine godot --hull-vertices 5 -o out.gltf");
    assert_eq!(notes, "");
    let gltf = folder.json("out.gltf");
    let positions = number(&gltf["meshes"][1]["primitives"][0]["attributes"]["POSITION"]);
    assert_eq!(gltf["accessors"][positions as usize]["count"], 5);
    assert_near(
        number(&gltf["nodes"][2]["extensions"]["OMI_physics_body"]["motion"]["mass"]),
        8000.0,
    );
}

#[test]
fn our_own_output_breaks_again_without_hulls_or_a_second_interior() {
    let folder = Folder::new();
    for (first, flags) in [("first.obj", ""), ("first.glb", " --engine unreal")] {
        folder.succeed(&format!("cube.obj --cells 2 --interior-colour 00ff00 -o {first}{flags}"));
        for (flags, colour) in [("", [0.0, 1.0]), (" --interior-colour ff0000", [1.0, 0.0])] {
            folder.succeed(&format!("{first} --node cube_000 --cells 3 -o out.gltf{flags}"));
            let gltf = folder.json("out.gltf");
            let names: Vec<_> = list(&gltf["materials"]).iter().map(|m| &m["name"]).collect();
            assert_eq!(names, ["exterior", "interior"]);
            let found = &gltf["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"];
            assert_eq!([0, 1].map(|k| number(&found[k])), colour);
            assert!(list(&gltf["meshes"]).iter().all(|mesh| list(&mesh["primitives"]).len() <= 2));
        }
    }
    assert!(folder.notes("first.glb --cells 3 --report r.json").contains("collision meshes"));
}

#[test]
fn a_models_own_interior_is_not_taken_for_cut_faces() {
    let folder = Folder::new();
    let faces = CUBE_FACES.map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n")).concat();
    folder.write("room.obj", format!("mtllib room.mtl\n{CUBE_CORNERS}usemtl interior\n{faces}"));
    folder.write("room.mtl", "newmtl interior\nKd 0 1 0\n");
    folder.write("sites.txt", "-0.5 0 0\n0.5 0 0\n");
    for output in ["out.obj", "out.glb"] {
        folder.succeed(&format!("room.obj --sites sites.txt -o {output}"));
        for triangle in written::read(&folder.path(output)) {
            let is_cut = triangle.corners.iter().all(|corner| corner[0] == 0.0);
            assert_eq!(triangle.material, if is_cut { "interior" } else { "interior_1" });
        }
    }
}

#[test]
fn a_warning_names_what_the_output_cannot_hold() {
    let folder = Folder::new();
    assert!(folder.notes("VASE --cells 1 -o a.stl").contains("warning: left out, as STL holds"));
    assert!(folder.notes("VASE --cells 1 -o -").contains("no MTL file"));
    for words in
        ["VASE --cells 1 -o a.obj", "VASE --cells 1 -o a.glb", "cube.obj --cells 1 -o b.stl"]
    {
        assert!(!folder.notes(words).contains("warning"), "{words}");
    }
}

#[test]
fn awkward_names_stay_text() {
    const NAME: &str = "a \"b\"\nf 1 2 3\r\u{2028}usemtl interior # é/../\\";
    let folder = Folder::new();
    folder.succeed("VASE --cells 1 -o named.gltf");
    let mut gltf = folder.json("named.gltf");
    for list in ["materials", "images", "nodes"] {
        gltf[list][0]["name"] = NAME.into();
    }
    gltf["asset"]["copyright"] = NAME.into();
    folder.write("named.gltf", gltf.to_string());
    let run = |output: &str| {
        let mut command = folder.command("named.gltf --cells 4 --report report.json");
        assert!(command.args(["--node", NAME, "-o", output]).output().unwrap().status.success());
    };

    run("out.gltf");
    let gltf = folder.json("out.gltf");
    assert_eq!([&gltf["materials"][0]["name"], &gltf["asset"]["copyright"]], [NAME; 2]);

    run("my #1.obj");
    let text = folder.text("my #1.obj") + &folder.text("my__1.mtl");
    assert!(
        !text.contains(['\r', '\u{2028}']) && !text.contains("\\\n") && !text.contains("\nf 1 2")
    );
    let named = ["o ", "usemtl ", "newmtl ", "mtllib ", "map_Kd "];
    for line in text.lines().filter(|line| named.iter().any(|key| line.starts_with(key))) {
        assert!(line.split(' ').count() == 2 && !line.contains(['#', '/', '\\']), "{line}");
    }
    let triangles = written::read(&folder.path("my #1.obj"));
    let objects: BTreeSet<_> =
        triangles.iter().map(|triangle| json!(triangle.object).to_string()).collect();
    let report = folder.json("report.json");
    assert!(
        objects.into_iter().eq(list(&report["fragments"]).iter().map(|f| f["name"].to_string()))
    );
    assert_eq!(triangles.iter().map(|t| &t.material).collect::<HashSet<_>>().len(), 2);
    assert!(triangles.iter().all(|t| t.image.is_some() == (t.material != "interior")));
}
