//! `brisance inspect`.

use std::process::Output;

use brisance::{Mesh, Solid};
use serde_json::{Value, json};

use crate::{CUBE_CORNERS, Folder};

const OPEN: &str = "o tent\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";

fn inspect(name: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder.run(&[&["inspect", name], flags].concat().join(" "))
}

fn json_of(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn it_tells_what_is_wrong_and_what_repair_would_do() {
    let output = inspect("a.obj", OPEN, &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert!(
        ["3 open edges", "filled 1 hole", "\"tent\""].iter().all(|words| text.contains(words)),
        "{text}"
    );

    let told = json_of(&inspect("a.obj", OPEN, &["--json"]));
    assert_eq!(
        (&told["diagnosis"]["open_edges"], &told["repair"]["holes_filled"]),
        (&json!(3), &json!(1))
    );
    assert!((told["solid"]["volume"].as_f64().unwrap() - 1.0).abs() < 1e-4);

    let clean = json_of(&inspect("a.obj", format!("{OPEN}f 2 3 4\n"), &["--json"]));
    assert_eq!((&clean["diagnosis"]["clean"], &clean["repair"]), (&json!(true), &Value::Null));
}

#[test]
fn what_was_not_examined_is_null_and_what_is_inside_out_is_counted() {
    let keys = ["clean", "shells_touch", "flat_shells", "buried_shells", "inside_out_shells"];
    let told = |obj: &str| {
        let told = json_of(&inspect("a.obj", obj, &["--json"]));
        json!(keys.map(|key| &told["diagnosis"][key]))
    };
    assert_eq!(told(OPEN), json!([false, null, null, null, null]));
    let closed = format!("{OPEN}f 2 3 4\n");
    assert_eq!(told(&closed), json!([true, false, 0, 0, 0]));
    assert_eq!(told(&closed.replace("v 1 0 0", "v -1 0 0")), json!([true, false, 0, 0, 1]));
}

#[test]
fn it_fails_where_a_fracture_would_but_still_describes() {
    let output = inspect("a.obj", OPEN, &["--json", "--no-repair"]);
    assert_eq!((output.status.code(), &json_of(&output)["solid"]), (Some(1), &Value::Null));
    assert!(String::from_utf8(output.stderr).unwrap().contains("not closed"));
}

#[test]
fn it_describes_a_prepared_solid_and_refuses_a_damaged_one() {
    let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
    let mesh =
        Mesh::new(&positions, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).uvs(&[[0.0; 2]; 4]);
    let mut buffer = vec![0; mesh.prepare_bytes()];
    let bytes = Solid::prepare(&mesh, &mut buffer).unwrap().as_bytes();

    let told = json_of(&inspect("a.bin", bytes, &["--json"]));
    assert_eq!(
        json!([told["kind"], told["triangles"], told["attributes"]]),
        json!(["solid", 4, ["uv0"]])
    );
    let cut = inspect("a.bin", &bytes[..bytes.len() - 1], &[]);
    assert_eq!(cut.status.code(), Some(1));
    assert!(String::from_utf8(cut.stderr).unwrap().contains("cut short"));
}

#[test]
fn a_doubt_names_its_part() {
    let pipe = format!("o pipe\n{CUBE_CORNERS}f 1 2 6 5\nf 2 4 8 6\nf 4 3 7 8\nf 3 1 5 7\n");
    let text = String::from_utf8(inspect("a.obj", &pipe, &[]).stdout).unwrap();
    let doubts: Vec<_> = text.lines().filter(|line| line.contains("--thickness")).collect();
    assert!(matches!(doubts[..], [line] if line.contains("\"pipe\"")), "{text}");
    let told = json_of(&inspect("a.obj", &pipe, &["--json"]));
    assert_eq!(
        (&told["repair"]["in_doubt"]["part"], &told["repair"]["lost"]),
        (&json!("pipe"), &Value::Null)
    );
}
