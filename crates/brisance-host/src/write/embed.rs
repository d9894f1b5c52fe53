//! Stored bytes as Rust or C source, for firmware to keep in flash.

use std::borrow::Cow;
use std::fmt::Write;

const BYTES_A_LINE: usize = 20;

/// Goes before a C array, so that an asset's vertices and indices can be read as floats and words.
/// C99 has no way of its own to say it.
const C_ALIGNMENT: &str = "\
#if defined(_MSC_VER)
__declspec(align(4))
#elif defined(__GNUC__)
__attribute__((aligned(4)))
#elif defined(__cplusplus) && __cplusplus >= 201103L
alignas(4)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
_Alignas(4)
#endif
";

/// What to write to a file of this stem so that it holds `bytes`. The extension decides, in either
/// case:
///
/// | extension | for `wall` and the kind `solid` |
/// | --- | --- |
/// | `rs` | `pub static WALL_SOLID: &[u8]` |
/// | `c`, `cc`, `cpp` | `const unsigned char wall_solid[]` and `const size_t wall_solid_size`, with C linkage |
/// | `h`, `hpp` | the same two, `static` |
/// | any other | the bytes themselves |
///
/// A C array is aligned to four bytes.
///
/// The name is made of the ASCII letters and digits of the file's stem and of `kind`, with
/// `model_` in front unless the stem gives it a letter to start with. No other text of the
/// caller's reaches the source, so any name gives a file that compiles.
pub fn embedded<'a>(stem: &str, extension: &str, kind: &str, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    let name = identifier(stem, kind);
    let source = match extension.to_ascii_lowercase().as_str() {
        "rs" => rust(&name, bytes),
        "c" | "cc" | "cpp" => c_source(&name, bytes),
        "h" | "hpp" => c_header(&name, bytes),
        _ => return Cow::Borrowed(bytes),
    };
    Cow::Owned(source.into_bytes())
}

/// Always of two words or more, which keeps it from being a keyword.
fn identifier(stem: &str, kind: &str) -> String {
    fn words(text: &str) -> Vec<&str> {
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect()
    }
    let (mut name, kind) = (words(stem), words(kind));
    if !name.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        name.insert(0, "model");
    }
    name.extend(if kind.is_empty() { vec!["bytes"] } else { kind });
    name.join("_").to_ascii_lowercase()
}

fn lines(bytes: &[u8], before: &str, after: &str, line_end: &str) -> String {
    let mut text = String::with_capacity(bytes.len() * 6);
    for line in bytes.chunks(BYTES_A_LINE) {
        text.push_str("    ");
        for byte in line {
            // Writing to a string cannot fail.
            let _ = write!(text, "{before}{byte:02x}{after}");
        }
        text.push_str(line_end);
    }
    text
}

/// A byte string, which rustc reads far faster than an array.
fn rust(name: &str, bytes: &[u8]) -> String {
    format!(
        "/// {} bytes written by Brisance.\npub static {}: &[u8] = b\"\\\n{}\";\n",
        bytes.len(),
        name.to_ascii_uppercase(),
        lines(bytes, "\\x", "", "\\\n"),
    )
}

fn c_definitions(storage: &str, name: &str, bytes: &[u8]) -> String {
    // C has no empty arrays.
    let items = lines(if bytes.is_empty() { &[0] } else { bytes }, "0x", ",", "\n");
    format!(
        "{storage}const size_t {name}_size = {};\n\
         {C_ALIGNMENT}{storage}const unsigned char {name}[] = {{\n{items}}};\n",
        bytes.len()
    )
}

fn c_source(name: &str, bytes: &[u8]) -> String {
    format!(
        "/* Written by Brisance. */\n#include <stddef.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         extern const size_t {name}_size;\nextern const unsigned char {name}[];\n\
         #ifdef __cplusplus\n}}\n#endif\n\n{}",
        c_definitions("", name, bytes)
    )
}

fn c_header(name: &str, bytes: &[u8]) -> String {
    let guard = format!("BRISANCE_DATA_{}", name.to_ascii_uppercase());
    format!(
        "/* Written by Brisance. */\n#ifndef {guard}\n#define {guard}\n#include <stddef.h>\n\n\
         {}\n#endif\n",
        c_definitions("static ", name, bytes)
    )
}
