//! A wall of one fragment is cut where each shell lands, and comes down when its base is shot away:
//! all in 128 KiB of RAM.
//!
//! The host receives the palette, then each frame as a byte a pixel.
#![no_std]
#![no_main]

mod debris;
mod scene;
mod screen;
mod view;

use brisance::bake::Options;
use brisance::body::load::{Load, Solver};
use brisance::body::{self, Body};
use brisance::math::Vec3;
use brisance::shot::{Fallback, Shooting, Shot};

use debris::Debris;
use screen::{HEIGHT, Screen, WIDTH};

const WALL: [f32; 3] = [4.0, 2.6, 0.3];

const ASSET_BYTES: usize = 2 * 1024;
const WORKSPACE_BYTES: usize = 18 * 1024;

const STEPS_A_FRAME: u32 = 8;
const FRAMES_BETWEEN_SHELLS: u32 = 20;

/// Where a shell lands on the wall's front, and the hole that it makes.
struct Shell {
    target: Vec3,
    radius: f32,
    pieces: u32,
}

impl Shell {
    const fn new(x: f32, y: f32, radius: f32, pieces: u32) -> Self {
        Self { target: Vec3::new(x, y, 0.5 * WALL[2]), radius, pieces }
    }
}

const SHELLS: [Shell; 9] = [
    Shell::new(-0.95, 1.65, 0.45, 8),
    Shell::new(1.2, 0.95, 0.36, 6),
    Shell::new(1.85, 2.45, 0.55, 8),
    Shell::new(-1.4, 0.7, 0.3, 5),
    Shell::new(0.45, 2.05, 0.3, 5),
    Shell::new(0.0, 0.95, 0.55, 10),
    Shell::new(-1.55, 0.15, 0.62, 4),
    Shell::new(-0.4, 0.15, 0.66, 4),
    Shell::new(0.75, 0.15, 0.6, 4),
];

#[derive(defmt::Format)]
enum Failure {
    Bake(brisance::Error),
    Body(body::Error),
    Uncut(Fallback),
    TooMuchDebris,
    TheHostTookNoFrame,
}

impl From<body::Error> for Failure {
    fn from(error: body::Error) -> Self {
        Self::Body(error)
    }
}

board::entry!(main);

fn main(board: board::Board) -> Result<(), Failure> {
    let (pixels, memory) = board.memory.split_at_mut(WIDTH * HEIGHT);
    let (output, memory) = memory.split_at_mut(ASSET_BYTES);
    let options = Options::new().hull_vertices(8).positions_only(true);
    let asset = fight::bake::<1>(WALL, options, output, memory).map_err(Failure::Bake)?.asset();
    let (workspace, pool) = memory.split_at_mut(WORKSPACE_BYTES);
    defmt::info!("width={=usize} height={=usize} body_bytes={=usize}", WIDTH, HEIGHT, pool.len());
    send(screen::PALETTE.as_flattened())?;
    play(Body::with_pool(asset, pool)?, Screen::new(pixels), workspace)
}

/// Out of line, so that the game is off the stack while the wall is baked.
#[inline(never)]
fn play(body: Body<'_>, screen: Screen<'_>, workspace: &mut [u8]) -> Result<(), Failure> {
    // A shot needs most of the stack.
    static mut DEBRIS: Debris = Debris::new();
    let debris = &raw mut DEBRIS;
    // SAFETY: this runs once, and nothing else names the static.
    let debris = unsafe { &mut *debris };
    let mut game = Game { body, screen, debris, blast: None, busiest: 0 };
    for shell in &SHELLS {
        for frames_left in (1..=FRAMES_BETWEEN_SHELLS).rev() {
            game.frame(|screen| scene::shell(screen, shell.target, frames_left))?;
        }
        game.shoot(shell, workspace)?;
    }
    while !game.debris.pieces().is_empty() {
        game.frame(|_| {})?;
    }
    let left: f32 = game.body.groups().map(|group| group.mass().volume()).sum();
    defmt::info!(
        "grounded={=u32} released={=u32} per_cent_left={=u32} busiest_drawing={=u64}",
        game.debris.grounded,
        game.debris.released,
        (100.0 * left / WALL.iter().product::<f32>()) as u32,
        game.busiest
    );
    Ok(())
}

struct Game<'a> {
    body: Body<'a>,
    screen: Screen<'a>,
    debris: &'a mut Debris,
    /// Where the last shell burst, and how many frames ago.
    blast: Option<(Vec3, u32)>,
    /// The most instructions that moving and drawing a frame has taken.
    busiest: u64,
}

impl Game<'_> {
    /// Cuts the wall where a shell has landed, a few steps a frame, and throws what comes loose.
    fn shoot(&mut self, shell: &Shell, workspace: &mut [u8]) -> Result<(), Failure> {
        let shot = Shot::sphere(shell.target.into(), shell.radius).pieces(shell.pieces);
        let (shooting, mut instructions) =
            board::count(|| Shooting::new(&mut self.body, &shot, workspace));
        let mut shooting = shooting?;
        let (mut frames, mut busiest) = (1u32, 0);
        let report = loop {
            let (report, count) =
                board::count(|| (0..STEPS_A_FRAME).find_map(|_| shooting.step(&mut self.body)));
            instructions += count;
            busiest = count.max(busiest);
            if let Some(report) = report {
                break report;
            }
            self.frame(|screen| scene::glow(screen, shell.target, frames))?;
            frames += 1;
        };
        defmt::info!(
            "shot: frames={=u32} instructions={=u64} busiest={=u64} workspace_bytes={=usize}",
            frames,
            instructions,
            busiest,
            report.workspace_bytes()
        );
        if let Some(reason) = report.fallback() {
            return Err(Failure::Uncut(reason));
        }
        self.settle()?;
        while let Some(group) = self.body.split() {
            if !group.is_anchored() {
                self.debris.throw(&group, shell.target).ok_or(Failure::TooMuchDebris)?;
            }
        }
        self.blast = Some((shell.target, 0));
        Ok(())
    }

    /// Breaks what can no longer bear its weight. Between frames, the screen is free to work in.
    #[inline(never)]
    fn settle(&mut self) -> Result<(), Failure> {
        let mut solver = Solver::new(&self.body, &Load::new(), self.screen.pixels())?;
        let (settled, instructions) = board::count(|| solver.settle(&mut self.body));
        defmt::info!("overloaded={=u32} load_instructions={=u64}", settled?.broken(), instructions);
        Ok(())
    }

    /// Moves the debris, draws all with `overlay` on top, and hands the picture to the host.
    fn frame(&mut self, overlay: impl FnOnce(&mut Screen<'_>)) -> Result<(), Failure> {
        let (moved, instructions) = board::count(|| {
            let moved = self.debris.advance(&mut self.body);
            scene::world(&mut self.screen, self.body.view(), self.debris);
            if let Some((target, age)) = &mut self.blast {
                scene::blast(&mut self.screen, *target, *age);
                *age += 1;
            }
            overlay(&mut self.screen);
            scene::caption(&mut self.screen, self.body.view());
            moved
        });
        moved?;
        self.busiest = self.busiest.max(instructions);
        send(self.screen.pixels())
    }
}

fn send(bytes: &[u8]) -> Result<(), Failure> {
    if board::send(bytes) { Ok(()) } else { Err(Failure::TheHostTookNoFrame) }
}
