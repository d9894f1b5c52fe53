//! Files that are empty, cut short, mislabelled, or claim too much.

use brisance_host::read::{self, ErrorKind, MAX_FILE_BYTES, MAX_NODE_DEPTH};
use serde_json::{Value, json};

use crate::gltf::File;
use crate::{Folder, PNG, formats, parse};

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(
    result: Result<T, read::Error>,
    kind: ErrorKind,
    words: &str,
) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?}: {error}",
        error.kind()
    );
}

#[test]
fn every_truncation_is_refused() {
    let folder = Folder::new();
    for (name, bytes) in
        formats::counted_samples().into_iter().chain([("a.glb", File::new().glb())])
    {
        folder.read(name, &bytes).unwrap();
        for length in 0..bytes.len() {
            assert!(folder.read(name, &bytes[..length]).is_err(), "{name} cut to {length}");
        }
    }
    for cut in ["f 1/1 2/1", "f 1/1 2/1 3", "f 1/1 2/1 3/", "v 1 2"] {
        let text = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1 2 3\n{cut}");
        assert_refused(parse("a.obj", text), ErrorKind::Malformed, "truncated");
    }
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_told_apart() {
    for name in ["a.obj", "a.off", "a.ply", "a.stl", "a.gltf", "a.glb", "a.fbx"] {
        assert_refused(parse(name, ""), ErrorKind::Empty, "empty");
        assert_refused(parse(name, PNG), ErrorKind::Unsupported, "PNG image");
        assert_refused(
            parse(name, "version https://git-lfs.github.com/spec/v1\n"),
            ErrorKind::Unsupported,
            "git lfs pull",
        );
        assert_refused(parse(name, (0..=255).collect::<Vec<u8>>()), ErrorKind::Malformed, "is not");
    }
    assert_refused(parse("a.obj", File::new().glb()), ErrorKind::Malformed, "end in .glb");
    assert_refused(parse("a.glb", "v 0 0 0\n"), ErrorKind::Malformed, "end in .obj");
    assert_refused(parse("a.obj", "Kaydara FBX Binary  \0"), ErrorKind::Malformed, "end in .fbx");
    assert_refused(read::model(Folder::new().0.path()), ErrorKind::Inaccessible, "folder");
    assert_refused(read::model("no such model.obj"), ErrorKind::Inaccessible, "no such file");
}

#[test]
fn headers_that_claim_billions_are_refused() {
    assert_refused(
        parse("a.off", "OFF\n4000000000 1 0\n0 0 0\n"),
        ErrorKind::TooLarge,
        "4000000000",
    );
    assert_refused(
        parse("a.off", "OFF\n1 1 0\n0 0 0\n4000000000 0 0\n"),
        ErrorKind::TooLarge,
        "corners",
    );
    assert_refused(
        parse("a.stl", [&[0; 80][..], &[255; 54]].concat()),
        ErrorKind::Malformed,
        "4294967295",
    );
    let ply = |vertices: u64, junk: u64| {
        format!(
            "ply\nformat binary_little_endian 1.0\nelement junk {junk}\nelement vertex {vertices}\nproperty float x\n\
             property float y\nproperty float z\nelement face 1\nproperty list uint int vertex_indices\nend_header\n~~~~~~~~"
        )
    };
    assert_refused(parse("a.ply", ply(4_000_000_000, 0)), ErrorKind::TooLarge, "4000000000");
    assert_refused(parse("a.ply", ply(1_000_000, 0)), ErrorKind::Malformed, "truncated");
    assert_refused(parse("a.ply", ply(0, u64::MAX)), ErrorKind::Malformed, "truncated");

    let changed = |change: fn(&mut Value)| {
        let mut file = File::new();
        change(&mut file.json);
        file.read()
    };
    assert_refused(
        changed(|json| json["accessors"][1]["count"] = u64::MAX.into()),
        ErrorKind::TooLarge,
        "triangles",
    );
    assert_refused(
        changed(|json| json["accessors"][0]["count"] = 1_000_000.into()),
        ErrorKind::Malformed,
        "do not fit",
    );
    assert_refused(
        changed(|json| json["bufferViews"][0]["byteOffset"] = u64::MAX.into()),
        ErrorKind::Malformed,
        "truncated",
    );
    let unbacked = |json: &mut Value| {
        json["accessors"][1] =
            json!({ "type": "SCALAR", "componentType": 5125, "count": 40_000_000 })
    };
    assert_refused(changed(unbacked), ErrorKind::Malformed, "no data");
}

#[test]
fn instances_count_towards_the_limit() {
    let mut file = File::new();
    file.json["meshes"][0]["primitives"] = vec![file.primitive().clone(); 2001].into();
    file.json["nodes"] = vec![json!({ "mesh": 0 }); 2000].into();
    file.json["scenes"] = json!([]);
    assert_refused(file.read(), ErrorKind::TooLarge, "16008000 triangles");
}

#[test]
fn nodes_must_form_a_tree_of_limited_depth() {
    let with_nodes = |nodes: Value| {
        let mut file = File::new();
        file.json["nodes"] = nodes;
        file.read()
    };
    let chain = |depth: usize| {
        let links = (1..depth).map(|child| json!({ "children": [child] }));
        with_nodes(links.chain([json!({ "mesh": 0 })]).collect())
    };
    assert_eq!(chain(MAX_NODE_DEPTH).unwrap().surface.triangles.len(), 4);
    assert_refused(chain(MAX_NODE_DEPTH + 1), ErrorKind::TooLarge, "depth");
    assert_refused(
        with_nodes(json!([{ "mesh": 0, "children": [0] }])),
        ErrorKind::Malformed,
        "cycle",
    );
    assert_refused(
        with_nodes(json!([{ "children": [1, 1] }, { "mesh": 0 }])),
        ErrorKind::Malformed,
        "tree",
    );
    let nested = format!(r#"{{"materials": [{{"extras": {}"#, "[".repeat(100_000));
    assert_refused(parse("a.gltf", nested), ErrorKind::Malformed, "recursion");
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let folder = Folder::new();
    let path = folder.save("a.obj", "v 0 0 0\n");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(read::model(&path), ErrorKind::TooLarge, "limit");
    assert_refused(read::sites(&path), ErrorKind::TooLarge, "limit");
}

#[test]
fn messages_carry_no_control_characters_from_the_file() {
    let message =
        parse("a.obj", format!("v 0 0 \x1b[2J{}\n", "9".repeat(5000))).unwrap_err().to_string();
    assert!(!message.contains('\x1b') && message.len() < 300, "{message}");
}
