//! One fracture on a board, checked against the host's.

use anyhow::{Result, ensure};
use brisance::Solid;
use brisance_host::cut::Cutter;
use serde::Serialize;

use super::{Board, Firmware, Log};

/// What a fracture cost on a board.
#[derive(Serialize)]
pub struct Measured {
    pub board: String,
    pub digest: String,
    pub fragments: u64,
    pub workspace_bytes: u64,
    /// Of the fracture alone: not of opening the solid, choosing sites or hashing.
    pub instructions: u64,
    pub steps: u64,
    pub largest_step_instructions: u64,
    pub stack_bytes: u64,
    /// The image without the model.
    pub flash_bytes: u64,
    pub solid_bytes: u64,
}

/// The firmware that only fractures.
pub struct Fracturer {
    board: String,
    firmware: Firmware,
}

impl Fracturer {
    pub fn build(board: &Board) -> Result<Self> {
        let firmware = Firmware::build(board, "firmware", "fracture")?;
        ensure!(!firmware.has_allocator()?, "an allocator is linked into the firmware");
        Ok(Self { board: board.name.clone(), firmware })
    }

    /// Fails unless the board's digest and byte count are the host's. Also gives the log.
    pub fn run(&self, solid: &Solid<'_>, sites: &[[f32; 3]]) -> Result<(Measured, Log)> {
        let host = Cutter::new().cut(solid, sites)?;
        let (digest, needed) = (host.digest().to_string(), host.workspace_bytes() as u64);
        let log = self.firmware.run_quietly(&input(solid, sites)).map_err(|error| {
            error.context(format!("this fracture needs a workspace of {needed} bytes"))
        })?;
        let measured = Measured {
            board: self.board.clone(),
            digest: log.text("digest")?.to_owned(),
            fragments: log.number("fragments")?,
            workspace_bytes: log.number("workspace_bytes")?,
            instructions: log.number("instructions")?,
            steps: log.number("steps")?,
            largest_step_instructions: log.number("largest_step")?,
            stack_bytes: log.number("stack_bytes")?,
            flash_bytes: self.firmware.flash_bytes()?,
            solid_bytes: solid.as_bytes().len() as u64,
        };
        ensure!(
            (&measured.digest, measured.workspace_bytes) == (&digest, needed),
            "{log}{} disagrees with the host, which has digest={digest} workspace_bytes={needed}",
            self.board
        );
        Ok((measured, log))
    }

    pub fn flash_bytes(&self) -> Result<u64> {
        self.firmware.flash_bytes()
    }

    /// Prints where the instructions and the flash go.
    pub fn profile(&self, solid: &Solid<'_>, sites: &[[f32; 3]]) -> Result<()> {
        super::profile::print(&self.firmware, &input(solid, sites))
    }
}

fn input(solid: &Solid<'_>, sites: &[[f32; 3]]) -> Vec<u8> {
    let mut input = (sites.len() as u32).to_le_bytes().to_vec();
    input.extend(sites.as_flattened().iter().flat_map(|coordinate| coordinate.to_le_bytes()));
    input.extend(solid.as_bytes());
    input
}
