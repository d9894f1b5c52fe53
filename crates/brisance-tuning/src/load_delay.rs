//! A guard against a fault in LLVM's code for MIPS I, the PlayStation's processor.
//!
//! There a loaded value arrives one instruction late. LLVM moves loads into the delay slots of
//! branches and uses the value at once, so the program computes with stale registers and does not
//! crash. One flag leaves the slots empty.

const FLAG: &str = "disable-mips-delay-filler";

/// Rust's own bare-metal MIPS targets, which are all MIPS32. Any other is described by a file
/// that a build script cannot see, and may be for MIPS I.
const MIPS32: [&str; 3] = ["mipsel-unknown-none", "mips-mti-none-elf", "mipsel-mti-none-elf"];

/// Fails the build, with the cure, if its code would give wrong results.
pub fn refuse_miscompilation() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let target = variable("TARGET");
    let os = variable("CARGO_CFG_TARGET_OS");
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    if variable("CARGO_CFG_TARGET_ARCH") == "mips" && is_miscompiled(&target, &os, &flags) {
        println!(
            "cargo::error=LLVM miscompiles for MIPS I, as in the PlayStation, and Brisance would \
             give wrong results. Build with `-Cllvm-args=-{FLAG}` and without \
             `-Clinker-plugin-lto`: add the flag to RUSTFLAGS if you set that, or else to \
             `rustflags` under `[target.{target}]` in .cargo/config.toml. For a later processor, \
             name it there with `-Ctarget-cpu`."
        );
    }
}

/// Of flags that contradict each other, the last counts.
fn is_miscompiled(target: &str, os: &str, flags: &str) -> bool {
    let flags = flags.replace("llvm_args", "llvm-args").replace("target_cpu", "target-cpu");
    let values = |option| flags.split('\x1f').filter_map(move |flag| flag.split_once(option));
    let is_mips_1 = match values("target-cpu=").next_back() {
        Some((_, cpu)) => cpu == "mips1",
        None => os == "psx" || os == "none" && !MIPS32.contains(&target),
    };
    let llvm_arguments = values("llvm-args=").flat_map(|(_, words)| words.split_whitespace());
    let mut settings =
        llvm_arguments.filter_map(|word| word.trim_start_matches('-').strip_prefix(FLAG));
    let has_flag = matches!(settings.next_back(), Some("" | "=true" | "=1"));
    // The linker then makes the machine code, and never sees the flag.
    let linker_compiles = flags.contains("linker-plugin-lto");
    is_mips_1 && (!has_flag || linker_compiles)
}

#[cfg(test)]
mod tests {
    use super::is_miscompiled;

    const CURE: &str = "-Cllvm-args=-disable-mips-delay-filler";

    fn playstation_is_refused(flags: &[&str]) -> bool {
        is_miscompiled("mipsel-sony-psx", "psx", &flags.join("\x1f"))
    }

    #[test]
    fn the_flag_is_known_however_it_is_spelled() {
        assert!(!playstation_is_refused(&[CURE]));
        assert!(!playstation_is_refused(&["-C", "llvm-args=--disable-mips-delay-filler=true"]));
        assert!(!playstation_is_refused(&["-Cllvm_args=-x -disable-mips-delay-filler", "-g"]));
    }

    #[test]
    fn a_flag_that_is_absent_undone_or_bypassed_is_refused() {
        assert!(playstation_is_refused(&[]));
        assert!(playstation_is_refused(&["-Clink-arg=-disable-mips-delay-filler"]));
        assert!(playstation_is_refused(&[CURE, &format!("{CURE}=false")]));
        assert!(playstation_is_refused(&[CURE, "-Clinker-plugin-lto"]));
    }

    #[test]
    fn only_what_may_be_mips_1_needs_it() {
        assert!(is_miscompiled("my-console", "none", ""));
        assert!(is_miscompiled("mipsel-unknown-none", "none", "-Ctarget-cpu=mips1"));
        assert!(!is_miscompiled("my-console", "none", "-Ctarget-cpu=mips3"));
        assert!(!is_miscompiled("mipsel-unknown-none", "none", ""));
        assert!(!is_miscompiled("mipsel-sony-psp", "psp", ""));
    }
}
