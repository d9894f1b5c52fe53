//! Generated source is compiled and run, and must give back its bytes.

use std::fs;
use std::process::Command;

use super::contents;

const AWKWARD: &str = "9 \"caf\u{e9}\"; *\\ #int\n";

#[test]
fn any_name_becomes_an_identifier() {
    for (stem, kind, name) in [
        ("wall", "solid", "wall_solid"),
        ("Old-Wall.v2", "asset", "old_wall_v2_asset"),
        ("static", "", "static_bytes"),
        ("__", "solid", "model_solid"),
        ("\u{58c1}", "solid", "model_solid"),
        (AWKWARD, "*/", "model_9_caf_int_bytes"),
    ] {
        let source = contents(format!("{stem}.h").as_ref(), kind, b"");
        assert!(String::from_utf8_lossy(&source).contains(&format!(" {name}[] = ")), "{name}");
    }
}

#[test]
fn other_extensions_keep_the_bytes() {
    for path in ["wall.solid", "wall", "rs"] {
        assert_eq!(*contents(path.as_ref(), "solid", b"\0bytes"), *b"\0bytes");
    }
}

fn round_trip(extension: &str, compiler: &str, files: &[&str], main: &str) {
    for bytes in [Vec::new(), (0..=255).chain(*b"   \"\n").collect()] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let source = contents(format!("{AWKWARD}.{extension}").as_ref(), "solid", &bytes);
        fs::write(path(&format!("data.{}", extension.to_lowercase())), source).unwrap();
        fs::write(path(files[0]), main).unwrap();
        let mut words = compiler.split(' ');
        let mut compile = Command::new(words.next().unwrap());
        compile.args(words).args(files).args(["-o", "main"]).current_dir(&folder);
        assert!(compile.status().unwrap().success());
        assert_eq!(Command::new(path("main")).output().unwrap().stdout, bytes);
    }
}

#[test]
fn rust_source_holds_the_bytes() {
    let main = "include!(\"data.rs\");
        fn main() { std::io::Write::write_all(&mut std::io::stdout(), MODEL_9_CAF_INT_SOLID).unwrap() }";
    round_trip("RS", "rustc -Dwarnings", &["main.rs"], main);
}

#[cfg(unix)]
#[test]
fn c_source_and_header_hold_the_bytes() {
    let compiler = "cc -std=c99 -pedantic -Wall -Wextra -Werror";
    let main = "#include <stdio.h>
        int main(void) { fwrite(model_9_caf_int_solid, 1, model_9_caf_int_solid_size, stdout); }\n";
    let declared = "#include <stddef.h>
        extern const unsigned char model_9_caf_int_solid[];
        extern const size_t model_9_caf_int_solid_size;\n";
    round_trip("c", compiler, &["main.c", "data.c"], &format!("{declared}{main}"));
    round_trip(
        "h",
        compiler,
        &["main.c"],
        &format!("#include \"data.h\"\n#include \"data.h\"\n{main}"),
    );
}

#[cfg(unix)]
#[test]
fn a_c_array_is_aligned() {
    let main = "#include <stdio.h>
        #include \"data.h\"
        typedef char is_aligned[__alignof__(model_9_caf_int_solid) >= 4 ? 1 : -1];
        int main(void) { fwrite(model_9_caf_int_solid, 1, model_9_caf_int_solid_size, stdout); }\n";
    round_trip("h", "cc -std=c11 -pedantic -Wall -Wextra -Werror", &["main.c"], main);
}
