//! Mistakes in the command line, and help.

use std::process::Command;

use crate::{BRISANCE, Folder, list};

#[test]
fn mistakes_end_with_status_2_and_name_the_cure() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("-o a.obj", "--cells"),
        ("--cells 3", "--output <FILE>|--report <FILE>|--preview"),
        ("--cells 0 -o a.obj", "--cells"),
        ("--cells 4000000000 -o a.obj", "--cells"),
        ("--cells 3 --sites s.txt -o a.obj", "cannot be used with"),
        ("--sites s.txt --pattern even -o a.obj", "cannot be used with"),
        ("--cells 3 -o a.fbx", ".glb, .gltf, .obj or .stl"),
        ("--cells 3 -o a.obj --engine godot", ".glb or .gltf"),
        ("--cells 3 -o a.obj --spokes 5", "--pattern radial"),
        ("--cells 3 -o a.obj --impact 1,2", "3 numbers"),
        ("--cells 3 -o a.obj --impact 1,nan,2", "finite"),
        ("--cells 3 -o a.obj --min-size -1", "0 or more"),
        ("--cells 3 -o a.obj --thickness 0", "above 0"),
        ("--cells 3 -o a.obj --thickness 1 --no-repair", "cannot be used with"),
        ("--cells 3 -o a.obj --interior-colour red", "hexadecimal"),
        ("--cells 3 -o a.obj --min-size 5", "share of the mean fragment volume"),
        ("--cells 3 -o a.obj --interior-uv 300,100", "divide pixels"),
        ("--cells 3 -o a.glb --format obj", "disagree"),
        ("--cells 3 -o a.ply --format obj", "disagree"),
        ("--cells 3 --report a.glb", ".json"),
        ("--cells 3 -o a.glb --engine unreal --density 2", "--engine godot"),
        ("--cells 3 -o a.glb --hull-vertices 8", "--engine"),
        ("--cells 3 -o a.stl --interior-colour 00ff00", "would change nothing"),
        ("--cells 3 -o a.stl --interior-uv 0,0", "would change nothing"),
        ("--cells 3 --preview a.png --interior-scale 2", "would change nothing"),
        ("--cells 3 --preview a.jpg", "end its name in .png"),
        ("--cells 3 --preview a.png --preview-size 99999x1", "800x600"),
    ] {
        folder.fail(&format!("cube.obj {flags}"), 2, cause);
    }
}

#[test]
fn failures_end_with_status_1() {
    let folder = Folder::new();
    folder.write("open.obj", folder.text("cube.obj").replace("f 1 3 4 2\n", ""));
    folder.write("far.txt", "0 0 0\n1e300 0 0\n");
    folder.fail("absent.obj --cells 3 -o a.obj", 1, "absent.obj");
    folder.fail("open.obj --cells 3 --no-repair -o a.obj", 1, "open.obj");
    folder.fail("cube.obj --sites far.txt -o a.obj", 1, "far.txt");
    folder.fail("cube.obj --cells 3 -o no/a.obj", 1, "the folder no does not exist");
    folder.fail("cube.obj --cells 3 -o a.obj --report a.mtl", 1, "twice");
    folder.fail("cube.obj --cells 3 -o a.obj --report .", 1, "is a folder");
}

#[test]
fn sites_that_are_all_outside_are_pointed_out() {
    let folder = Folder::new();
    for (sites, is_warned) in [("50 50 50\n60 20 10\n", true), ("50 50 50\n0 0 0\n", false)] {
        folder.write("sites.txt", sites);
        let notes = folder.notes("cube.obj --sites sites.txt --report r.json");
        assert_eq!(notes.contains("every site is outside"), is_warned, "{notes}");
    }
}

#[test]
fn pieces_means_cells() {
    assert!(
        Folder::new()
            .succeed("cube.obj --pieces 4 --threads 0 --report r.json")
            .contains("4 sites")
    );
}

#[test]
fn every_pattern_runs_without_other_flags() {
    let folder = Folder::new();
    for pattern in ["uniform", "even", "impact", "radial", "planar", "bricks"] {
        folder.succeed(&format!("cube.obj --cells 32 --pattern {pattern} --report r.json"));
        assert_eq!(list(&folder.json("r.json")["fragments"]).len(), 32, "{pattern}");
    }
    folder.succeed("cube.obj --cells 5 --impact -1,-1,-1 --report r.json");
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let print = |words: &[&str]| {
        let output = Command::new(BRISANCE).args(words).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    for command in ["fracture", "inspect", "bake", "hit", "prepare", "plan", "diagram"] {
        assert!(
            print(&[command, "--help"]).contains(&format!("  brisance {command} ")),
            "{command}"
        );
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(print(&["completions", shell]).contains("min-size"), "{shell}");
    }
}
