//! `cargo xtask rom`: builds the Game Boy Advance game of `examples/gba`.

use std::path::PathBuf;

use anyhow::Result;

use crate::setup::{cmake_for_console, require};
use crate::shell::{Run, root, scratch};

/// Gives the ROM, which lies in CMake's build folder.
pub fn build() -> Result<PathBuf> {
    require(&["cmake", "make", "arm-none-eabi-gcc"])?;
    let folder = scratch("gba")?;
    let mut configure =
        cmake_for_console("-S examples/gba --toolchain gba.cmake --no-warn-unused-cli")?;
    configure.arg(format!("-DBRISANCE_CARGO_DIR={}", root("target/cross").display()));
    configure.env("CFLAGS", "-Wall -Wextra -Werror").arg("-B").arg(&folder).read()?;
    cmake_for_console("--build")?.arg(&folder).read()?;
    Ok(folder.join("siege.gba"))
}
