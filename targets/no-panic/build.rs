//! Lists the functions of the C header, so that none can be left out.

use std::{env, fs, path::Path};

const HEADER: &str = "../../crates/brisance-ffi/include/brisance.h";

fn main() {
    println!("cargo::rerun-if-changed={HEADER}");
    let header = fs::read_to_string(HEADER).expect("the header is committed");
    let declarations = header.lines().filter(|line| !line.trim_start().starts_with("//"));
    let names =
        declarations.filter_map(|line| line.split_once('(')?.0.split([' ', '*']).next_back());
    let names: Vec<_> = names.filter(|name| name.starts_with("brisance_")).collect();
    assert!(names.len() > 50, "the header has changed its form");
    let externs: String = names.iter().map(|name| format!("fn {name}();")).collect();
    let source = format!("{{ unsafe extern \"C\" {{ {externs} }} keep!({}); }}", names.join(","));
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("c_api.rs"), source).expect("OUT_DIR is writable");
}
