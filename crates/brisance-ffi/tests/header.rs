//! The committed header is what the source gives. `cargo xtask pin` writes it again.

use std::path::Path;

/// cbindgen writes bare decimals, which C takes as `long` if they are large and as a subtraction
/// if they are negative.
fn typed(line: &str) -> String {
    let definition = line.rsplit_once(' ').filter(|_| line.starts_with("#define "));
    match definition.and_then(|(start, value)| Some((start, value.parse::<i64>().ok()?))) {
        Some((start, value @ ..0)) => format!("{start} ({value})\n"),
        Some((start, value @ 0x8000_0000..)) => format!("{start} 0x{value:X}u\n"),
        _ => format!("{line}\n"),
    }
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let (mut generated, header) = (Vec::new(), folder.join("include/brisance.h"));
    builder.generate().unwrap().write(&mut generated);
    let generated: String = String::from_utf8(generated).unwrap().lines().map(typed).collect();
    if std::env::var_os("BRISANCE_WRITE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(header).unwrap() == generated, "run `cargo xtask pin`");
}

#[test]
fn the_version_is_the_crates() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    let version = parts.fold(0, |version, part| version * 1000 + part);
    assert_eq!(brisance_ffi::status::brisance_version(), version);
}
