//! The library names a cause, and the command adds the flag that cures it.

use crate::Folder;

#[test]
fn a_wrong_node_is_met_with_the_right_ones() {
    let folder = Folder::new();
    folder.fail("cube.obj --node lid --cells 2 -o a.glb", 1, "no named parts; leave out --node");
    folder.write("box.obj", format!("o box\n{}o UCX_box\nf 1 2 3\n", folder.text("cube.obj")));
    folder.fail("box.obj --node lid --cells 2 -o a.glb", 1, r#""box", "UCX_box"; give --node"#);
    assert!(folder.notes("box.obj --cells 2 -o a.glb").contains("--node takes such a mesh"));
}

#[test]
fn a_file_outside_the_folder_is_met_with_its_flag() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("models")).unwrap();
    folder.write("paint.mtl", "newmtl paint\n");
    let obj = format!("mtllib ../paint.mtl\nusemtl paint\n{}", folder.text("cube.obj"));
    folder.write("models/box.obj", obj);
    let line = "models/box.obj --cells 2 -o a.glb";
    assert!(folder.notes(line).contains("pass --allow-outside-files"));
    assert_eq!(folder.notes(&format!("{line} --allow-outside-files")), "");
}

#[test]
fn what_repair_refuses_is_met_with_its_flag() {
    let folder = Folder::new();
    folder.fail("cube.obj --thickness 99 --cells 2 -o a.glb", 1, "; change --thickness");
    folder.write(
        "far.obj",
        folder.text("cube.obj") + "v 2e5 0 0\nv 200002 0 0\nv 2e5 2 0\nf -3 -2 -1\n",
    );
    folder.fail("far.obj --cells 2 -o a.glb", 1, "strayed; --node takes one part");
    folder.fail("far.obj --no-repair --cells 2 -o a.glb", 1, "; leave out --no-repair");
}
