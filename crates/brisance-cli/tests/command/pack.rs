//! Many models in one command.

use std::fs;

use crate::{Folder, list};

/// With `tall.obj` and `bad.obj` beside the cube.
fn pack() -> Folder {
    let folder = Folder::new();
    folder.write("tall.obj", folder.text("cube.obj").replace(" 1 1\n", " 3 1\n"));
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    folder
}

fn names_in(folder: &Folder, name: &str) -> String {
    let entries = fs::read_dir(folder.path(name)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn a_model_in_a_pack_gives_the_bytes_that_it_gives_alone() {
    let folder = pack();
    fs::create_dir(folder.path("alone")).unwrap();
    for (command, flags, extension) in [
        ("fracture", "", "glb"),
        ("fracture", " --format gltf", "gltf"),
        ("fracture", " --format obj", "obj"),
        ("fracture", " --format stl", "stl"),
        ("bake", "", "brisance"),
        ("bake", " --format c", "c"),
    ] {
        let words = format!("{command} tall.obj VASE cube.obj --cells 5 --out-dir a/pack{flags}");
        assert_eq!(folder.printed(&words).lines().count(), 4);
        for (model, stem) in [("tall.obj", "tall"), ("VASE", "vase"), ("cube.obj", "cube")] {
            folder.printed(&format!("{command} {model} --cells 5 -o alone/{stem}.{extension}"));
        }
    }
    assert_eq!(names_in(&folder, "a/pack"), names_in(&folder, "alone"));
    for name in names_in(&folder, "alone").split(' ') {
        let [packed, alone] = ["a/pack", "alone"].map(|at| folder.read(&format!("{at}/{name}")));
        assert!(packed == alone, "{name}");
    }
}

#[test]
fn a_failure_stops_no_other_model_and_fails_the_run() {
    let folder = pack();
    folder.write("open.obj", folder.text("cube.obj").replace("f 1 3 4 2\n", ""));
    let words = "fracture bad.obj open.obj absent.obj cube.obj --cells 4 --out-dir out --reports";
    let output = folder.run(&format!("{words} --json"));
    let notes = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(notes.contains("2 of 4 models failed: bad.obj, absent.obj"), "{notes}");
    assert!(notes.contains("\nopen.obj: ") && !notes.contains('\r'), "{notes}");
    assert_eq!(names_in(&folder, "out"), "cube.glb cube.json open.glb open.json");

    let told: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let [bad, open, absent, cube] = list(&told["models"]) else { panic!("{told}") };
    assert!(bad["error"].is_string() && list(&bad["files"]).is_empty());
    assert!(absent["error"].as_str().unwrap().contains("no such file"));
    assert_eq!([open, cube].map(|model| list(&model["notes"]).len()), [1, 0]);
    assert!(cube["error"].is_null() && cube["fragment_count"] == 4);
    assert_eq!(cube["digest"], folder.json("out/cube.json")["digest"]);
    let alone = folder.told("fracture cube.obj --cells 4 -o cube.glb");
    assert_eq!(alone["models"][0]["digest"], cube["digest"]);
}

#[test]
fn models_that_share_a_stem_are_told_apart() {
    let folder = pack();
    folder.succeed("cube.obj --cells 1 -o tall.stl");
    for name in ["old", "new"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    for name in ["old/jar.obj", "new/Jar.obj", "new/v1.2.obj", "new/v1.3.obj"] {
        folder.write(name, folder.read("cube.obj"));
    }
    let models = "old/jar.obj new/Jar.obj tall.obj tall.stl new/v1.2.obj new/v1.3.obj ./tall.obj";
    folder.succeed(&format!("{models} --cells 2 --out-dir out"));
    let expected = "new_Jar.glb old_jar.glb tall_obj.glb tall_stl.glb v1.2.glb v1.3.glb";
    assert_eq!(names_in(&folder, "out"), expected);

    // Their MTL files would have one name.
    folder.write("a b.obj", folder.read("cube.obj"));
    folder.write("a_b.obj", folder.read("cube.obj"));
    let mut command = folder.command("--cells 2 --format obj --out-dir spaced");
    assert!(command.args(["a b.obj", "a_b.obj"]).output().unwrap().status.success());
    assert_eq!(names_in(&folder, "spaced"), "a b.obj a_b.mtl a_b_2.mtl a_b_2.obj");
}

#[test]
fn no_output_replaces_a_file_of_any_model() {
    let folder = pack();
    let paint = "newmtl paint\nKd 1 0 0\n";
    folder.succeed("cube.obj --cells 1 -o paint.stl");
    folder.write("paint.mtl", paint);
    let painted = format!("mtllib paint.mtl\nusemtl paint\n{}", folder.text("cube.obj"));
    folder.write("box.obj", &painted);
    folder.fail("paint.stl box.obj --cells 2 --format obj --out-dir .", 1, "2 of 2 models failed");
    assert_eq!([folder.text("paint.mtl"), folder.text("box.obj")], [paint, &painted]);
}

#[test]
fn models_keep_their_own_copies_of_a_texture() {
    let folder = pack();
    for (model, image) in [("a", "b_c"), ("d", "b_c"), ("a_b", "c")] {
        let png = fs::read(crate::VASE.replace(".obj", ".png")).unwrap();
        folder.write(&format!("{image}.png"), [&png, image.as_bytes()].concat());
        folder.write(&format!("{image}.mtl"), format!("newmtl m\nmap_Kd {image}.png\n"));
        let faces = folder.text("cube.obj");
        folder.write(&format!("{model}.obj"), format!("mtllib {image}.mtl\nusemtl m\n{faces}"));
    }
    // The last one's texture would take the name of the first one's.
    let output = folder.run("fracture a.obj d.obj a_b.obj --cells 2 --format obj --out-dir out");
    assert!(String::from_utf8_lossy(&output.stderr).contains("a_b_c.png twice"));
    assert_eq!(names_in(&folder, "out"), "a.mtl a.obj a_b_c.png d.mtl d.obj d_b_c.png");
    for copy in ["out/a_b_c.png", "out/d_b_c.png"] {
        assert!(folder.read(copy) == folder.read("b_c.png"));
    }
    folder.fail("cube.obj a.obj --cells 2 --out-dir out --preview b_c.png", 1, "is an input");
}

#[test]
fn the_sheet_has_each_picture_over_a_label() {
    let folder = pack();
    let read = |name| {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().line_size;
        pixels.chunks(width).map(<[u8]>::to_vec).collect::<Vec<_>>()
    };
    let flags = "--cells 3 --preview-size 80x60 --preview";
    folder.run(&format!("fracture cube.obj bad.obj tall.obj --out-dir out {flags} out/all.png"));
    folder.succeed(&format!("tall.obj {flags} tall.png"));
    let (sheet, tall) = (read("out/all.png"), read("tall.png"));
    let part = |left: usize, top: usize, height: usize| -> Vec<_> {
        sheet[top..][..height].iter().map(|row| row[3 * left..][..3 * 80].to_vec()).collect()
    };
    assert!(part(4, 94, 60) == tall);
    assert_eq!(part(88, 4, 1)[0][..3], [120, 36, 36]);
    let labels = [part(4, 64, 26), part(88, 64, 26), part(4, 154, 26)];
    assert!(labels.iter().all(|label| label.concat().iter().any(|&level| level > 200)));
    assert!(labels[0] != labels[1] && labels[0] != labels[2]);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let folder = pack();
    for (words, cause) in [
        ("fracture cube.obj tall.obj -o a.glb", "--out-dir"),
        ("bake cube.obj tall.obj -o a.brisance", "--out-dir"),
        ("fracture cube.obj --out-dir out -o a.glb", "cannot be used with"),
        ("fracture cube.obj --out-dir out --report a.json", "cannot be used with"),
        ("fracture cube.obj --out-dir out --format obj --engine godot", ".glb or .gltf"),
        ("fracture cube.obj --out-dir out --spokes 5", "--pattern radial"),
        ("fracture cube.obj --preview a.png --reports", "--out-dir"),
        ("bake cube.obj -o a.rs --format c", "cannot be used with"),
    ] {
        folder.refuses(&format!("{words} --cells 2"), 2, cause);
    }
    folder.fail("cube.obj --cells 2 --out-dir tall.obj", 1, "cannot make the folder");
    let words = "cube.obj tall.obj --cells 2 --out-dir out --preview a.png --preview-size 5000x9";
    folder.fail(words, 1, "smaller --preview-size");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interruption_keeps_the_models_that_are_done() {
    use std::process::{Command, Stdio};

    let folder = pack();
    fs::create_dir(folder.path("out")).unwrap();
    // Nothing reads the pipe, so the second model waits with its draft on the disk.
    assert!(Command::new("mkfifo").arg(folder.path("out/tall.json")).status().unwrap().success());
    let mut command = folder.command("cube.obj tall.obj --cells 3 --out-dir out --reports");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !(folder.path("out/cube.json").exists() && names_in(&folder, "out").starts_with('.')) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let kill = format!("kill -s INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(names_in(&folder, "out"), "cube.glb cube.json tall.json");
}
