//! What the importers of Godot and Unreal will make of a file.

use brisance::math::Vec3;
use serde_json::Value;

use crate::{Folder, assert_near, list, number};

type Vector = Vec3<f64>;

fn vector(value: &Value) -> Vector {
    [0, 1, 2].map(|k| number(&value[k])).into()
}

fn turned(node: &Value, point: Vector) -> Vector {
    let (axis, scalar) = (vector(&node["rotation"]), number(&node["rotation"][3]));
    let across = axis.cross(point) * (2.0 * scalar);
    axis * (2.0 * axis.dot(point)) + point * (scalar * scalar - axis.dot(axis)) + across
}

#[test]
fn a_body_has_its_pieces_inertia_about_its_own_axes() {
    let folder = Folder::new();
    // So far that a pivot is not quite at the centre of mass.
    let far = folder.text("cube.obj").replace("v -1 ", "v 9999 ").replace("v 1 ", "v 10001 ");
    folder.write("far.obj", far);
    for model in ["VASE --cells 9", "cube.obj --cells 1", "far.obj --cells 4"] {
        folder.succeed(&format!("{model} --engine godot -o out.gltf --report report.json"));
        let (gltf, report) = (folder.json("out.gltf"), folder.json("report.json"));
        let node = |index: &Value| &gltf["nodes"][number(index) as usize];
        let bodies = list(&gltf["scenes"][0]["nodes"]).iter().map(node);
        for (body, fragment) in bodies.zip(list(&report["fragments"])) {
            let motion = &body["extensions"]["OMI_physics_body"]["motion"];
            assert_near(number(&motion["mass"]) / number(&fragment["volume"]), 1000.0);
            let centre =
                vector(&body["translation"]) + turned(body, vector(&motion["centerOfMass"]));
            assert!((centre - vector(&fragment["centroid"])).length() < 1e-9, "{model}");
            for k in 0..3 {
                let unit = Vector::from([0, 1, 2].map(|axis| f64::from(axis == k)));
                let (axis, moment) = (turned(body, unit), number(&motion["inertiaDiagonal"][k]));
                let momentum = [0, 1, 2].map(|row| vector(&fragment["inertia"][row]).dot(axis));
                assert!((Vector::from(momentum) * (1000.0 / moment) - axis).length() < 1e-6);
                for child in list(&body["children"]).iter().map(node) {
                    assert!((turned(body, turned(child, unit)) - unit).length() < 1e-12);
                }
            }
        }
    }
}

#[test]
fn no_name_of_a_piece_is_an_importers_hint() {
    let folder = Folder::new();
    let long = "a".repeat(40);
    for (model, stem) in [
        ("wagon_wheel", "wagon_wheel_piece"),
        ("Crate-COL.001", "Crate_COL_001_piece"),
        ("old_vehicle2", "old_vehicle2_piece"),
        ("a$noimp", "a_noimp_piece"),
        ("a$rigid_b", "a_rigid_b"),
        ("occ", "occ_piece"),
        (&format!("{long}_column"), &format!("{long}_col_piece")),
        ("UCX_rock", "piece_UCX_rock"),
        ("socket", "piece_socket"),
        ("LOD1_wheel", "piece_LOD1_wheel_piece"),
        ("wheel", "wheel"),
        ("cartwheel", "cartwheel"),
        ("lodge_column", "lodge_column"),
    ] {
        folder.write(&format!("{model}.obj"), folder.read("cube.obj"));
        folder.succeed(&format!("{model}.obj --cells 1 --engine unreal -o out.gltf"));
        let gltf = folder.json("out.gltf");
        let [piece, hull] = [format!("{stem}_000"), format!("UCX_{stem}_000_00")];
        let names = |key| list(&gltf[key]).iter().map(|it| &it["name"]).collect::<Vec<_>>();
        assert_eq!(names("nodes"), [&*hull, &*piece]);
        assert_eq!(names("meshes"), [&*piece, &*hull]);
    }
}

#[test]
fn a_material_has_a_hint_only_if_the_artist_gave_it_one() {
    let folder = Folder::new();
    let model = format!("mtllib box.mtl\nusemtl NAME\n{}", folder.text("cube.obj"));
    for (name, written) in [("sign alpha", "sign_alpha_material"), ("leaf-alpha", "leaf-alpha")] {
        folder.write("box.obj", model.replace("NAME", name));
        folder.write("box.mtl", format!("newmtl {name}\nKd 1 0 0\n"));
        folder.succeed("box.obj --cells 1 -o out.obj");
        assert!(folder.text("out.obj").contains(&format!("usemtl {written}\n")));
    }
}

#[test]
fn both_engines_get_all_the_hulls_that_an_asset_has() {
    let folder = Folder::new();
    for (flags, counts) in [("", 13..97), (" --max-hulls 4", 12..13), (" --max-hulls 1", 3..4)] {
        let model = format!("VASE --cells 3 --min-size 0.5{flags}");
        folder.printed(&format!("bake {model} -o vase.brisance"));
        let count = number(&folder.told("inspect vase.brisance")["hull_count"]) as usize;
        assert!(counts.contains(&count), "{count}{flags}");

        folder.succeed(&format!("{model} --engine godot -o out.gltf"));
        let gltf = folder.json("out.gltf");
        let node = |index: &Value| &gltf["nodes"][number(index) as usize];
        let bodies = list(&gltf["scenes"][0]["nodes"]).iter().map(node);
        let children = bodies.flat_map(|body| list(&body["children"])).map(node);
        let shapes = children.filter_map(|child| {
            child["extensions"]["OMI_physics_body"]["collider"]["shape"].as_u64()
        });
        assert!(shapes.eq(0..count as u64));

        folder.succeed(&format!("{model} --engine unreal -o out.gltf"));
        let gltf = folder.json("out.gltf");
        let has = |name: String| list(&gltf["nodes"]).iter().any(|node| node["name"] == *name);
        let of_piece =
            |piece| (0..).take_while(|at| has(format!("UCX_vase_00{piece}_{at:02}"))).count();
        assert_eq!((0..3).map(of_piece).sum::<usize>(), count);
    }
}
