//! Outputs appear whole and together, or nothing changes.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{BRISANCE, Folder};

/// A folder with the output of an earlier run, and a check that it is still all there is.
fn with_earlier_output() -> (Folder, impl Fn(&Folder)) {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 2 -o out.obj --report out.json");
    let contents = |folder: &Folder| {
        let names = folder.names().into_iter().filter(|name| name != "pipe");
        names.map(|name| (folder.read(&name), name)).collect::<Vec<_>>()
    };
    let before = contents(&folder);
    (folder, move |folder: &Folder| assert!(contents(folder) == before, "{:?}", folder.names()))
}

fn make_pipe(folder: &Folder) {
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
}

fn fail_under_limit(folder: &Folder, limit: &str, cells: impl Display, cause: &str) {
    let words = format!("fracture cube.obj --cells {cells} -o out.obj --report out.json");
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$0" {words}"#), BRISANCE]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
}

#[test]
fn more_cells_than_memory_holds_change_nothing() {
    let (folder, is_untouched) = with_earlier_output();
    fail_under_limit(&folder, "-v 2000000", 1_000_000, "1000000 cells need");
    folder.fail("cube.obj --cells 1000000 -o out.glb", 1, "4 GiB");
    is_untouched(&folder);
}

#[test]
fn memory_that_runs_out_late_leaves_no_draft() {
    let (folder, is_untouched) = with_earlier_output();
    // Its pixels alone pass the limit, and it is drawn after the other outputs are written.
    let flags = "2 --preview out.png --preview-size 8192x8192";
    fail_under_limit(&folder, "-v 190000", flags, "error: there is not enough memory");
    is_untouched(&folder);
}

#[test]
fn a_disk_that_fills_changes_nothing() {
    let (folder, is_untouched) = with_earlier_output();
    // The MTL file fits under this limit on a file's size, and the OBJ file does not.
    fail_under_limit(&folder, "-f 8", 99, "cannot write out.obj");
    is_untouched(&folder);

    folder.fail("cube.obj --cells 9 -o out.obj --report /dev/full", 1, "No space left");
    is_untouched(&folder);
}

#[test]
fn a_closed_pipe_fails_an_output_but_not_the_summary() {
    let (folder, is_untouched) = with_earlier_output();
    let status = |words| {
        let [out, errors] = [(); 2].map(|()| std::io::pipe().unwrap().1);
        folder.command(words).stdout(out).stderr(errors).status().unwrap().code()
    };
    // Larger than a pipe holds, in case another test's child has the other end for a moment.
    assert_eq!(status("cube.obj --cells 300 -o - --report out.json"), Some(1));
    is_untouched(&folder);
    assert_eq!(status("cube.obj --cells 9 -o out.obj --report out.json"), Some(0));
    assert_eq!(crate::list(&folder.json("out.json")["fragments"]).len(), 9);
}

#[test]
fn an_interruption_changes_nothing() {
    let (folder, is_untouched) = with_earlier_output();
    make_pipe(&folder);
    for signal in ["INT", "TERM", "HUP"] {
        // Nothing reads the pipe, so the run waits with its drafts on the disk.
        let mut child =
            folder.command("cube.obj --cells 9 -o out.obj --report pipe").spawn().unwrap();
        while folder.names().iter().filter(|name| name.starts_with('.')).count() < 2 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        is_untouched(&folder);
    }
}

#[test]
fn a_late_failure_puts_back_what_was_replaced() {
    let (folder, is_untouched) = with_earlier_output();
    let mut files = brisance_host::write::Files::new();
    for name in ["out.obj", "new.txt", "last.txt"] {
        files.add(folder.path(name), |out| out.write_all(b"new")).unwrap();
    }
    fs::create_dir(folder.path("last.txt")).unwrap();
    assert!(files.commit().unwrap_err().to_string().contains("last.txt"));
    fs::remove_dir(folder.path("last.txt")).unwrap();
    is_untouched(&folder);
}

#[test]
fn no_input_is_replaced() {
    let folder = Folder::new();
    folder.write("sites.txt", "0 0 0\n");
    folder.write("paint.mtl", "newmtl paint\nKd 1 0 0\n");
    folder.write("box.obj", format!("mtllib paint.mtl\nusemtl paint\n{}", folder.text("cube.obj")));
    fs::create_dir(folder.path("models")).unwrap();
    folder.write("wood.png", "outside the model's folder, and so never read");
    folder.write("models/crate.mtl", "newmtl paint\nmap_Kd ../wood.png\n");
    folder.write("models/crate.obj", folder.text("box.obj").replace("paint.mtl", "crate.mtl"));
    symlink("cube.obj", folder.path("link.obj")).unwrap();
    for words in [
        "cube.obj --cells 2 -o ./cube.obj",
        "cube.obj --cells 2 -o link.obj",
        "cube.obj --sites sites.txt --report sites.txt",
        "box.obj --cells 2 -o paint.obj",
        "models/crate.obj --cells 2 --preview wood.png",
    ] {
        folder.fail(words, 1, "is an input");
    }
}

#[test]
fn an_input_may_be_a_pipe() {
    let folder = Folder::new();
    make_pipe(&folder);
    folder.write("a.stl", "earlier");
    let mut command = folder.command("cube.obj --sites pipe -o a.stl");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    folder.write("pipe", "0 0 0\n");
    assert!(child.wait().unwrap().success());
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = Folder::new();
    symlink("real.stl", folder.path("link.stl")).unwrap();
    let mode = || fs::metadata(folder.path("real.stl")).unwrap().permissions().mode() & 0o777;
    folder.succeed("cube.obj --cells 1 -o link.stl");
    assert_eq!(mode(), fs::metadata(folder.path("cube.obj")).unwrap().permissions().mode() & 0o777);
    fs::set_permissions(folder.path("real.stl"), Permissions::from_mode(0o640)).unwrap();
    folder.succeed("cube.obj --cells 2 -o link.stl");
    assert!(folder.path("link.stl").is_symlink() && folder.read("real.stl").len() > 84 + 12 * 50);
    assert_eq!(mode(), 0o640);
    fs::set_permissions(folder.path("real.stl"), Permissions::from_mode(0o440)).unwrap();
    folder.fail("cube.obj --cells 2 -o link.stl", 1, "read-only");
}

#[test]
fn streams_get_the_bytes_alone() {
    let folder = Folder::new();
    let obj = folder.succeed("cube.obj --cells 2 -o /dev/stdout --report /dev/null");
    assert!(obj.contains("\no cube_001\n") && !obj.contains("mtllib") && !obj.contains("Wrote"));
    assert_eq!(folder.names(), ["cube.obj"]);

    folder.write("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    let mut command = folder.command("cube.obj --cells 2 -o /dev/stdout");
    assert!(command.stdout(log).stderr(Stdio::null()).status().unwrap().success());
    assert_eq!(folder.text("log"), format!("earlier\n{obj}"));

    make_pipe(&folder);
    let mut child =
        folder.command("cube.obj --cells 2 -o pipe").stdout(Stdio::null()).spawn().unwrap();
    assert_eq!(folder.text("pipe"), obj);
    assert!(child.wait().unwrap().success());
}
