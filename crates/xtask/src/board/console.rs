//! Linking for a console, and running its image in an emulator that has no network.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Endianness, elf};
use serde::Deserialize;

use super::{Board, Log, Region, TIME_LIMIT_SECONDS};
use crate::setup::{require, shared_library};
use crate::shell::{Run, command, read_text, root, scratch};

const DOLPHIN: &str = "/usr/games/dolphin-emu-nogui";

const DOLPHIN_SETTINGS: &str = "\
[Analytics]\nEnabled=False\nPermissionAsked=True\n\
[AutoUpdate]\nUpdateTrack=\n\
[NetPlay]\nUseUPNP=False\nUseIndex=False\nTraversalChoice=direct\n\
[General]\nUseDiscordPresence=False\n\
[Interface]\nUsePanicHandlers=False\n\
[Core]\nEmulationSpeed=0\n\
[DSP]\nBackend=No Audio Output\n";

const DOLPHIN_LOGGER: &str = "[Options]\nWriteToConsole=True\nVerbosity=3\n[Logs]\nOSREPORT=True\n";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Console {
    emulator: String,
    extension: String,
    cycles_per_tick: u64,
}

impl Console {
    /// What follows the memory map.
    pub fn linker_script(&self, board: &Board) -> Result<String> {
        let part = |name| read_text(&root(format!("targets/consoles/{name}.x")));
        let clock = format!("_cycles_per_tick = {};\n", self.cycles_per_tick);
        Ok([part(board.name.as_str())?, part("sections")?, clock].concat())
    }

    /// Runs firmware with `stored` at the end of flash. Gives the log, and whether it passed.
    pub fn run(
        &self,
        flash: Region,
        elf: &[u8],
        stored: &[u8],
        folder: &Path,
    ) -> Result<(Log, Result<()>)> {
        let image = folder.join("image").with_extension(&self.extension);
        fs::write(&image, flatten(flash, elf, stored)?)?;
        let mut emulator = match self.emulator.as_str() {
            "dolphin" => dolphin(&image, folder)?,
            core => libretro(core, &image, "log", folder)?,
        };
        let text = output_until_exit(&mut emulator, folder)?;
        let frames = values(&text, "defmt:").map(unhex).collect::<Result<Vec<_>>>()?;
        let verdict = match values(&text, "exit:").next() {
            Some("00") => Ok(()),
            Some(status) => Err(anyhow!("exit status 0x{status}")),
            None => Err(anyhow!("it crashed, or ran for {TIME_LIMIT_SECONDS} s\n{text}")),
        };
        Ok((Log::decode(elf, &frames.concat(), Vec::new())?, verdict))
    }
}

pub fn link_arguments(board: &Board) -> Result<Vec<String>> {
    let mut arguments = vec!["-Clink-arg=-Tmemory.x".to_owned()];
    if board.fast_ram.is_some() {
        arguments.extend(["-lgcc".to_owned(), format!("-L{}", libgcc_folder()?.display())]);
    }
    Ok(arguments)
}

/// GCC's routines for floats and long products are Arm code, and much faster than Rust's. This is
/// a copy of them without the sum of doubles, which rounds some results wrongly.
fn libgcc_folder() -> Result<PathBuf> {
    require(&["arm-none-eabi-gcc"])?;
    let folder = scratch("cross/libgcc")?;
    let copy = tempfile::NamedTempFile::new_in(&folder)?;
    fs::copy(command("arm-none-eabi-gcc -print-libgcc-file-name").read()?.trim(), &copy)?;
    command("arm-none-eabi-ar d").arg(copy.path()).arg("_arm_addsubdf3.o").run()?;
    copy.persist(folder.join("libgcc.a"))?;
    Ok(folder)
}

/// Plays a Game Boy Advance ROM in mGBA, with one word of libretro's keys for each frame.
/// Gives the frames' RGB565 pixels.
pub fn play(rom: &Path, keys: &[u16]) -> Result<Vec<u16>> {
    let folder = tempfile::tempdir()?;
    let file = |name| folder.path().join(name);
    fs::write(file("keys"), keys.iter().flat_map(|keys| keys.to_ne_bytes()).collect::<Vec<_>>())?;
    let mut mgba = libretro("mgba", rom, "play", folder.path())?;
    mgba.stdin(File::open(file("keys"))?).read_within(TIME_LIMIT_SECONDS)?;
    Ok(fs::read(file("frames"))?.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect())
}

/// All of flash. The firmware's first section is the header that the console asks for.
fn flatten(flash: Region, elf: &[u8], stored: &[u8]) -> Result<Vec<u8>> {
    let file = ElfFile32::<Endianness>::parse(elf)?;
    let endian = file.endian();
    let mut image = vec![0; flash.kib as usize * 1024 - stored.len()];
    for segment in file.elf_program_headers() {
        let bytes = segment.data(endian, elf).ok().context("a segment is cut short")?;
        // A linker may map the file's own header, at offset zero.
        if segment.p_type(endian) != elf::PT_LOAD
            || segment.p_offset(endian) == 0
            || bytes.is_empty()
        {
            continue;
        }
        let start = u64::from(segment.p_paddr(endian)).checked_sub(flash.origin);
        let place = start.and_then(|start| image.get_mut(start as usize..)?.get_mut(..bytes.len()));
        place.context("a segment lies outside the flash")?.copy_from_slice(bytes);
    }
    image.extend(stored);
    Ok(image)
}

/// A program in a network namespace of its own, whose home is `folder`.
fn offline(program: &Path, folder: &Path) -> Result<Command> {
    require(&["unshare"])?;
    let mut unshare = command("unshare --user --net");
    unshare.arg(program).current_dir(folder).env("HOME", folder);
    Ok(unshare)
}

fn libretro(core: &str, image: &Path, mode: &str, folder: &Path) -> Result<Command> {
    let library = format!("libretro/{core}_libretro.so");
    require(&["cc"])?;
    require(&["/usr/include/libretro-common", &library])?;
    let frontend = folder.join("frontend");
    let mut compile = command("cc -Wall -Werror targets/consoles/frontend.c -o");
    let library = shared_library(&library)?;
    compile.arg(&frontend).arg(&library).run()?;
    // The PlayStation's core patches a jump to its loader into the BIOS. Zeros do nothing, and so
    // lead there.
    for region in 0..3 {
        File::create(folder.join(format!("scph550{region}.bin")))?.set_len(512 * 1024)?;
    }
    let mut emulator = offline(&frontend, folder)?;
    emulator.arg(image).arg(mode).env("LD_LIBRARY_PATH", library.with_file_name(""));
    Ok(emulator)
}

fn dolphin(image: &Path, folder: &Path) -> Result<Command> {
    require(&[DOLPHIN])?;
    let settings = folder.join("Config");
    fs::create_dir(&settings)?;
    fs::write(settings.join("Dolphin.ini"), DOLPHIN_SETTINGS)?;
    fs::write(settings.join("Logger.ini"), DOLPHIN_LOGGER)?;
    let mut emulator = offline(DOLPHIN.as_ref(), folder)?;
    emulator.args(["-p", "headless", "-v", "Null", "-u"]).arg(folder).arg("-e").arg(image);
    Ok(emulator)
}

/// What an emulator prints until the firmware has exited, it has itself, or time is up.
fn output_until_exit(emulator: &mut Command, folder: &Path) -> Result<String> {
    let path = folder.join("log");
    let log = File::create(&path)?;
    let mut child = emulator.stdout(log.try_clone()?).stderr(log).start()?;
    let deadline = Instant::now() + Duration::from_secs(TIME_LIMIT_SECONDS);
    loop {
        std::thread::sleep(Duration::from_millis(20));
        let is_over = child.try_wait()?.is_some() || Instant::now() > deadline;
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        if is_over || values(&text, "exit:").next().is_some() {
            child.kill()?;
            child.wait()?;
            return Ok(text);
        }
    }
}

/// The hexadecimal digits after `key` in each whole line. An emulator may add to either end.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    lines.filter_map(move |line| {
        line.split_once(key)?.1.split(|c: char| !c.is_ascii_hexdigit()).next()
    })
}

fn unhex(digits: &str) -> Result<Vec<u8>> {
    ensure!(digits.len().is_multiple_of(2), "a line of the log is cut short");
    (0..digits.len())
        .step_by(2)
        .map(|at| Ok(u8::from_str_radix(&digits[at..at + 2], 16)?))
        .collect()
}
