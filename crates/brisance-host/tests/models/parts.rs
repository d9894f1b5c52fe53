//! Which parts of a file are taken, and which files are known to belong to it.

use std::path::Path;

use brisance_host::model::Model;
use brisance_host::read::Reader;
use serde_json::json;

use crate::gltf::File;
use crate::{Folder, PNG};

fn take(path: &Path, nodes: &[&str]) -> Model {
    nodes.iter().fold(Reader::new(), |reader, node| reader.node(node)).read(path).unwrap()
}

/// A file of each format that names its parts, with four triangles under each name.
fn files(folder: &Folder, names: &[&str]) -> [std::path::PathBuf; 3] {
    let mut gltf = File::new();
    gltf.json["nodes"] = names.iter().map(|name| json!({ "mesh": 0, "name": name })).collect();
    gltf.json["scenes"][0]["nodes"] = (0..names.len()).collect();
    let facet = "facet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\n".repeat(4);
    let (mut obj, mut stl) = ("v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned(), String::new());
    for name in names {
        obj += &format!("o {name}\ng {name}_mesh\n{}", "f 1 2 3\n".repeat(4));
        stl += &format!("solid {name}\n{facet}endsolid\n");
    }
    [folder.save("a.glb", gltf.glb()), folder.save("a.obj", obj), folder.save("a.stl", stl)]
}

#[test]
fn collision_meshes_are_left_out_unless_named_or_alone() {
    let folder = Folder::new();
    let counts = |model: Model| (model.surface.triangles.len() / 4, model.warnings.len());
    let shapes = ["UCX_Crate_00", "UBX_a", "USP_a", "UCP_a", "a-colonly", "a-convcolonly.001"];
    for path in files(&folder, &[&["Crate", "Lid-col"][..], &shapes].concat()) {
        assert_eq!(counts(take(&path, &[])), (2, 1), "{path:?}");
        assert_eq!(counts(take(&path, &["Crate", "UCX_Crate_00"])), (2, 0), "{path:?}");
    }
    for path in files(&folder, &shapes) {
        assert_eq!(counts(take(&path, &[])), (6, 0), "{path:?}");
    }

    let mut nested = File::new();
    nested.json["nodes"] = json!([{ "mesh": 0, "name": "Crate", "children": [1] }, { "mesh": 0, "name": "UCX_Crate" }]);
    assert_eq!(counts(take(&folder.save("a.glb", nested.glb()), &["Crate"])), (1, 1));
}

#[test]
fn what_godot_does_not_draw_is_left_out() {
    let hinted = ["Crate-colonly_001", "Box-noimp", "Box_OccOnly 2", "Box-navmesh", "a$colonly b"];
    let drawn = ["Crate", "navmesh", "Box-occ", "Box-noimportance", "Box-colonly-no"];
    let folder = Folder::new();
    for path in files(&folder, &[drawn, hinted].concat()) {
        let model = take(&path, &[]);
        assert_eq!(model.surface.triangles.len(), 4 * drawn.len(), "{path:?}");
        let names = |name: &&str| model.warnings.iter().any(|warning| warning.contains(name));
        assert!(hinted[..3].iter().all(names), "{:?}", model.warnings);
    }
}

#[test]
fn hidden_unimported_and_coarser_branches_are_left_out_whole() {
    let mut file = File::new();
    let hides = json!({ "KHR_node_visibility": { "visible": false } });
    let child = |volume: u32| json!({ "mesh": 0, "scale": [volume, 1, 1] });
    file.json["nodes"] = json!([
        { "name": "all", "children": [1, 3, 5, 7, 9, 11] },
        { "name": "Crate_LOD1", "children": [2] }, child(1),
        { "name": "Crate_LOD0", "children": [4] }, child(2),
        { "name": "Lid_lod2", "children": [6] }, child(4),
        { "name": "notes-noimp", "children": [8] }, child(8),
        { "name": "spare", "extensions": hides, "children": [10] }, child(16),
        { "name": "Crate-colonly", "children": [12] }, child(32),
    ]);
    let folder = Folder::new();
    let path = folder.save("a.glb", file.glb());
    let volume = |nodes: &[&str]| crate::volume(&take(&path, nodes).surface).round();
    assert_eq!([volume(&[]), volume(&["all"])], [38.0; 2]);
    assert_eq!(volume(&["Crate_LOD1", "notes-noimp", "spare"]), 25.0);
    let warnings = take(&path, &[]).warnings.join("\n");
    assert!(["Crate_LOD1", "notes-noimp", "spare"].iter().all(|name| warnings.contains(name)));
}

#[test]
fn several_nodes_are_taken_and_each_must_be_there() {
    let folder = Folder::new();
    for path in files(&folder, &["x", "y", "z"]) {
        let model = take(&path, &["x", "z", "x"]);
        assert_eq!((model.surface.triangles.len(), model.name.as_str()), (8, "a"));
        let error = Reader::new().node("x").node("w").read(&path).unwrap_err();
        assert!(error.to_string().contains("no node named \"w\""), "{error}");
    }
}

#[test]
fn each_triangle_knows_its_node() {
    let folder = Folder::new();
    let assert_nodes = |model: Model, nodes: &[Option<&str>], triangles_each: usize| {
        for triangle in 0..=model.surface.triangles.len() {
            let expected = nodes.get(triangle / triangles_each).copied().flatten();
            assert_eq!(model.node_of(triangle), expected, "{triangle} of {:?}", model.sources);
        }
    };
    for path in files(&folder, &["x", "UCX_x", "y", "x"]) {
        assert_nodes(take(&path, &[]), &[Some("x"), Some("y"), Some("x")], 4);
        assert_nodes(take(&path, &["y"]), &[Some("y")], 4);
    }
    let groups = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ng lid\nf 1 2 3\ng\nf 1 2 3\n";
    assert_nodes(folder.read("a.obj", groups).unwrap(), &[None, Some("lid"), None], 1);

    let mut nested = File::new();
    nested.json["meshes"][0]["name"] = json!(null);
    nested.json["nodes"] = json!([{ "name": "Crate", "children": [1] }, { "mesh": 0 }]);
    assert_nodes(folder.read("a.glb", nested.glb()).unwrap(), &[Some("Crate")], 4);
}

#[test]
fn files_that_are_referred_to_but_not_read_are_sources() {
    let folder = Folder::new();
    let images = ["outside.png", "m/unused.png"].map(|name| folder.save(name, PNG));
    let mut gltf = File::new();
    gltf.json["images"] = json!([{ "uri": "../outside.png" }, { "uri": "unused.png" }]);
    folder.save("m/a.mtl", "newmtl a\nmap_Kd ../outside.png\nnewmtl b\nmap_Kd unused.png\n");
    let obj = |choice| format!("mtllib a.mtl\n{choice}v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for path in [
        folder.save("m/a.glb", gltf.glb()),
        folder.save("m/a.obj", obj("usemtl a\n")),
        folder.save("m/b.obj", obj("")),
    ] {
        let sources = take(&path, &[]).sources;
        assert!(
            images.iter().all(|image| sources.contains(&image.canonicalize().unwrap())),
            "{sources:?}"
        );
    }
}
