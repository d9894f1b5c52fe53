//! Plays the game of `examples/gba` in mGBA, and checks what is on the screen.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::c::is_sealed;
use crate::board::play;
use crate::demo::animation;

const WIDTH: usize = 240;
const HEIGHT: usize = 160;

// libretro's bits for the keys.
const NONE: u16 = 0;
const DOWN: u16 = 1 << 5;
const LEFT: u16 = 1 << 6;
const RIGHT: u16 = 1 << 7;
const A: u16 = 1 << 8;

/// The moves of one game: a name for the check, the keys, and the frames that they are held for.
const SCRIPT: [(&str, u16, usize); 12] = [
    ("title", NONE, 100),
    ("start", A, 4),
    ("wait for stones", NONE, 4),
    ("aim left", LEFT, 22),
    ("aim down", DOWN, 6),
    ("wait for the wall", NONE, 276),
    ("fire", A, 4),
    ("first fall", NONE, 130),
    ("aim right", RIGHT, 44),
    ("fire again", A, 4),
    ("second fall", NONE, 170),
    ("banner", NONE, 10),
];

/// RGB565 pixels.
#[derive(Clone, Copy, PartialEq)]
struct Frame<'a>(&'a [u16]);

/// Red, green and blue, from 0 to 31.
fn channels(pixel: u16) -> [u8; 3] {
    [11, 6, 0].map(|shift| (pixel >> shift & 31) as u8)
}

impl<'a> Frame<'a> {
    /// The columns and rows of the pixels of some colours.
    fn find(self, is_wanted: fn([u8; 3]) -> bool) -> impl Iterator<Item = [usize; 2]> + 'a {
        let wanted = self.0.iter().enumerate().filter(move |(_, at)| is_wanted(channels(**at)));
        wanted.map(|(index, _)| [index % WIDTH, index / WIDTH])
    }

    /// Nothing else has a warm colour, but for the sight's pure red.
    fn stone(self) -> impl Iterator<Item = [usize; 2]> + 'a {
        self.find(|[red, green, blue]| red > green && green >= blue && green > 0)
    }

    fn sight(self) -> Result<[usize; 2]> {
        self.find(|colour| colour == [31, 0, 0]).next().context("the sight is not drawn")
    }
}

pub fn run() -> Result<()> {
    let rom = crate::rom::build()?;
    let library = rom.with_file_name("brisance/libbrisance.a");
    is_sealed(&library, &["__aeabi_", "__clzsi2"])?;
    ensure!(is_sealed(&library, &[]).is_err(), "the library takes no routine from the game");

    let keys: Vec<_> = SCRIPT.iter().flat_map(|&(_, keys, frames)| vec![keys; frames]).collect();
    let pixels = play(&rom, &keys)?;
    ensure!(pixels.len() == keys.len() * WIDTH * HEIGHT, "mGBA did not give every frame");
    let frames: Vec<_> = pixels.chunks(WIDTH * HEIGHT).map(Frame).collect();
    let gif = rom.with_extension("gif");
    fs::write(&gif, as_gif(&frames)?)?;
    println!("{} frames in {}", frames.len(), gif.display());

    it_draws_and_aims_while_it_cuts(&frames)?;
    shots_bring_the_wall_down(&frames)
}

/// The index of a move's first frame.
fn start_of(name: &str) -> usize {
    SCRIPT.iter().take_while(|(other, ..)| *other != name).map(|(.., frames)| frames).sum()
}

fn it_draws_and_aims_while_it_cuts(frames: &[Frame<'_>]) -> Result<()> {
    let areas: Vec<_> = frames.iter().map(|frame| frame.stone().count()).collect();
    let wall = areas[start_of("fire")];
    ensure!(wall > 9000, "the wall has only {wall} pixels");
    let first = areas.iter().take_while(|&&area| area == 0).count();
    let last = areas.iter().take_while(|&&area| area < wall - 100).count();
    let spurts = areas[first..last].windows(2).filter(|pair| pair[1] > pair[0] + 100).count();
    println!("the wall grew {spurts} times between frames {first} and {last}");
    ensure!(spurts >= 12, "the cut is not spread over frames");

    let frozen = frames[first..].windows(3).position(|three| three[0] == three[2]);
    ensure!(frozen.is_none(), "a picture stays for over two frames, {frozen:?} after {first}");

    let (before, after) = (start_of("aim left"), start_of("wait for the wall") + 4);
    ensure!(first < before && after < last, "the script does not aim during the cut");
    let (from, to) = (frames[before].sight()?, frames[after].sight()?);
    ensure!(to == [from[0] - 33, from[1] + 9], "the sight went from {from:?} to {to:?}");
    Ok(())
}

fn shots_bring_the_wall_down(frames: &[Frame<'_>]) -> Result<()> {
    let [whole, holed, ruined] = ["fire", "aim right", "banner"].map(|name| frames[start_of(name)]);
    let areas = [whole, holed, ruined].map(|frame| frame.stone().count());
    println!("pixels of wall before, between and after the shots: {areas:?}");
    ensure!(areas[1] < areas[0] * 9 / 10, "the first ball made no hole");
    let on_the_right = |frame: Frame<'_>| frame.stone().filter(|&[x, _]| x > 150).count();
    ensure!(on_the_right(holed) > on_the_right(whole) * 9 / 10, "the hole is not where we aimed");
    ensure!(areas[2] < areas[0] / 2, "the second ball left the wall standing");

    // Falling takes time: the highest stone passes through many rows on its way down.
    let falling = &frames[start_of("second fall")..start_of("banner")];
    let tops: Vec<_> = falling.iter().map(|frame| frame.stone().next().map(|[_, y]| y)).collect();
    let descents = tops.windows(2).filter(|pair| pair[1] > pair[0]).count();
    ensure!(descents >= 8, "the stones come down in only {descents} pictures");

    let white_in_banner = |frame: Frame<'_>| {
        frame.find(|colour| colour == [31; 3]).filter(|[_, y]| (18..33).contains(y)).count()
    };
    ensure!(white_in_banner(ruined) > white_in_banner(holed) + 500, "the game does not end");
    Ok(())
}

/// At the 25 frames a second of [`animation`].
fn as_gif(frames: &[Frame<'_>]) -> Result<Vec<u8>> {
    let mut colours: Vec<_> = frames.iter().flat_map(|frame| frame.0).copied().collect();
    colours.dedup();
    colours.sort_unstable();
    colours.dedup();
    ensure!(colours.len() < 256, "the game has too many colours for a GIF");
    let index = |pixel: &u16| colours.partition_point(|colour| colour < pixel) as u8;
    let chosen = (0..).map_while(|count| frames.get(start_of("start") / 2 + count * 12 / 5));
    let indexed: Vec<Vec<_>> = chosen.map(|frame| frame.0.iter().map(index).collect()).collect();
    let mut palette: Vec<_> =
        colours.iter().flat_map(|&colour| channels(colour)).map(|v| v << 3 | v >> 2).collect();
    palette.resize(3 * 256, 0);
    animation(&palette, &indexed.iter().map(Vec::as_slice).collect::<Vec<_>>(), WIDTH)
}
