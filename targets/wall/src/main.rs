//! A wall is shot, is fractured where the shell lands, and falls apart: all in 128 KiB of RAM.
//!
//! The host receives the palette, then each frame as a byte a pixel.
#![no_std]
#![no_main]

mod debris;
mod order;
mod scene;
mod screen;
mod view;

use brisance::bake::{Baker, Options};
use brisance::body::{self, Asset, Body, Hit, Scope};
use brisance::math::Vec3;

use brisance::{Fracture, Pattern, Solid};

use debris::Debris;
use screen::{HEIGHT, Screen, WIDTH};

const WALL: [f32; 3] = [4.0, 2.6, 0.3];
const CELLS: usize = 40;
const CELLS_A_FRAME: u32 = 4;

const ASSET_BYTES: usize = 33 * 1024;
const CUTTER_BYTES: usize = 20 * 1024;

/// A shell: where it lands, how far its blast reaches, and for how many frames we then watch.
struct Shot {
    target: Vec3,
    radius: f32,
    frames: u32,
}

const SHOTS: [Shot; 3] = [
    Shot { target: Vec3::new(-0.35, 1.25, 0.15), radius: 0.55, frames: 30 },
    Shot { target: Vec3::new(1.05, 1.1, 0.15), radius: 0.8, frames: 28 },
    Shot { target: Vec3::new(-1.45, 1.15, 0.15), radius: 0.7, frames: 56 },
];

#[derive(defmt::Format)]
enum Failure {
    Cutter(brisance::Error),
    Body(body::Error),
    TheHostTookNoFrame,
}

impl From<brisance::Error> for Failure {
    fn from(error: brisance::Error) -> Self {
        Self::Cutter(error)
    }
}

impl From<body::Error> for Failure {
    fn from(error: body::Error) -> Self {
        Self::Body(error)
    }
}

board::entry!(main);

fn main(board: board::Board) -> Result<(), Failure> {
    let (pixels, memory) = board.memory.split_at_mut(WIDTH * HEIGHT);
    let mut film = Film { screen: Screen::new(pixels), busiest: 0 };
    send(screen::PALETTE.as_flattened())?;
    let (output, memory) = memory.split_at_mut(ASSET_BYTES);
    let (solid, memory) = fight::block(WALL, memory)?;

    for frame in 0..8 + scene::FLIGHT_FRAMES {
        film.frame(|screen| {
            scene::whole_wall(screen, &solid);
            scene::shell(screen, SHOTS[0].target, 8 + scene::FLIGHT_FRAMES - frame);
            scene::caption(screen, format_args!("one solid, 12 triangles"));
            Ok(())
        })?;
    }
    let asset = fracture(&mut film, &solid, output, memory)?;
    // The workspaces are free again, and the body's state takes a little of them.
    play(&mut film, &mut Body::new(asset, memory)?)?;
    defmt::info!("width={=usize} height={=usize}", WIDTH, HEIGHT);
    Ok(())
}

/// Lands each shell on the baked wall, and lets the pieces fall.
#[inline(never)]
fn play(film: &mut Film<'_>, body: &mut Body<'_>) -> Result<(), Failure> {
    let mut debris = Debris::new();
    for (index, shot) in SHOTS.iter().enumerate() {
        for frame in 0..shot.frames {
            film.frame(|screen| {
                if frame == 0 {
                    body.hit(&Hit::sphere(shot.target.into(), shot.radius).scope(Scope::Anchored))?;
                    while let Some(group) = body.split() {
                        debris.release(&group, shot.target);
                    }
                }
                debris.advance(body);
                scene::broken_wall(screen, body, &debris);
                scene::blast(screen, shot.target, frame);
                if let Some(next) = SHOTS.get(index + 1) {
                    scene::shell(screen, next.target, shot.frames - frame);
                }
                let (all, loose) = (body.asset().fragment_count(), debris.pieces().len());
                scene::caption(screen, format_args!("{all} fragments, {loose} loose groups"));
                Ok(())
            })?;
        }
    }

    defmt::info!(
        "loose_groups={=usize} grounded={=usize}",
        debris.pieces().len(),
        debris.grounded()
    );
    defmt::info!("busiest_playing_frame={=u64}", film.busiest);
    Ok(())
}

/// Cuts the wall round the first shell's target, a few cells a frame, and draws each crack.
#[inline(never)]
fn fracture<'a>(
    film: &mut Film<'_>,
    solid: &Solid<'_>,
    output: &'a mut [u8],
    memory: &mut [u8],
) -> Result<Asset<'a>, Failure> {
    let target = SHOTS[0].target;
    let mut sites = [[0.0; 3]; CELLS];
    Pattern::impact(target.into()).seed(4).scatter(solid, &mut sites)?;
    // Cells come in the order of their sites, so this makes the cracks spread outwards.
    order::descending(&mut sites, |&site| -(Vec3::from(site) - target).length_squared());

    let (cutting, baking) = memory.split_at_mut(CUTTER_BYTES);
    let options =
        Options::new().anchor_below(0.0).hull_vertices(8).positions_only(true).compact(true);
    let mut fracture = Fracture::new(solid, &sites, cutting)?;
    let mut baker = Baker::new(solid, &options, output, baking)?;
    scene::whole_wall(&mut film.screen, solid);
    let (mut count, mut frames, mut is_done) = (0, 0u32, false);
    while !is_done {
        frames += 1;
        film.frame(|screen| {
            for _ in 0..CELLS_A_FRAME {
                let Some(fragment) = fracture.next_fragment()? else {
                    is_done = true;
                    break;
                };
                count = baker.add(&fragment)? + 1;
                scene::fresh_cracks(screen, &fragment);
            }
            scene::glow(screen, target, frames);
            scene::caption(screen, format_args!("fracturing: {count} of {CELLS}"));
            Ok(())
        })?;
    }
    let baked = film.frame(|_| Ok(baker.finish()?))?;
    defmt::info!(
        "fracture_frames={=u32} asset_bytes={=usize} cutter_bytes={=usize} baker_bytes={=usize}",
        frames + 1,
        baked.asset().as_bytes().len(),
        fracture.workspace_bytes(),
        baked.workspace_bytes()
    );
    defmt::info!("busiest_fracturing_frame={=u64}", core::mem::take(&mut film.busiest));
    Ok(baked.asset())
}

struct Film<'a> {
    screen: Screen<'a>,
    /// The most instructions that a frame has taken, since it was last logged.
    busiest: u64,
}

impl Film<'_> {
    /// Does a frame's work, and hands the picture to the host.
    fn frame<T>(
        &mut self,
        work: impl FnOnce(&mut Screen<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (result, instructions) = board::count(|| work(&mut self.screen));
        self.busiest = self.busiest.max(instructions);
        send(self.screen.pixels())?;
        result
    }
}

fn send(bytes: &[u8]) -> Result<(), Failure> {
    if board::send(bytes) { Ok(()) } else { Err(Failure::TheHostTookNoFrame) }
}
