//! One fracture on a board, checked against the host's.

use anyhow::{Result, ensure};
use brisance::{Rough, Solid};
use brisance_host::cut::Cutter;
use serde_json::{Value, json};

use super::{Board, Firmware, Log};

/// What a fracture cost on a board.
pub struct Measured {
    pub digest: String,
    pub fragments: u64,
    pub workspace_bytes: u64,
    /// In the board's unit, and of the fracture alone: not of opening, scattering or hashing.
    pub work: u64,
    pub steps: u64,
    pub largest_step: u64,
    pub stack_bytes: u64,
    /// The image without the model.
    pub flash_bytes: u64,
    pub solid_bytes: u64,
}

impl Measured {
    pub fn to_json(&self, board: &Board) -> Value {
        json!({
            "board": board.name,
            "digest": self.digest,
            "fragments": self.fragments,
            "workspace_bytes": self.workspace_bytes,
            board.unit(): self.work,
            "steps": self.steps,
            format!("largest_step_{}", board.unit()): self.largest_step,
            "stack_bytes": self.stack_bytes,
            "flash_bytes": self.flash_bytes,
            "solid_bytes": self.solid_bytes,
        })
    }
}

/// The firmware that only fractures.
pub struct Fracturer {
    board: Board,
    firmware: Firmware,
    rough: Rough,
}

impl Fracturer {
    pub fn build(board: &Board) -> Result<Self> {
        Self::build_for(board, false)
    }

    /// The same, or with cuts of the natural roughness.
    pub fn build_for(board: &Board, is_rough: bool) -> Result<Self> {
        let (binary, amount) = if is_rough { ("rough", 1.0) } else { ("fracture", 0.0) };
        let firmware = Firmware::build(board, "firmware", binary)?;
        ensure!(!firmware.has_allocator()?, "an allocator is linked into the firmware");
        Ok(Self { board: board.clone(), firmware, rough: Rough::new(amount) })
    }

    /// Fails unless the board's digest and byte count are the host's. Also gives the log.
    pub fn run(&self, solid: &Solid<'_>, sites: &[[f32; 3]]) -> Result<(Measured, Log)> {
        let host = Cutter::new().rough(self.rough).cut(solid, sites)?;
        let (digest, needed) = (host.digest().to_string(), host.workspace_bytes() as u64);
        let log = self.firmware.run_quietly(&self.input(solid, sites)?).map_err(|error| {
            error.context(format!("this fracture needs a workspace of {needed} bytes"))
        })?;
        let measured = Measured {
            digest: log.text("digest")?.to_owned(),
            fragments: log.number("fragments")?,
            workspace_bytes: log.number("workspace_bytes")?,
            work: log.number(self.board.unit())?,
            steps: log.number("steps")?,
            largest_step: log.number("largest_step")?,
            stack_bytes: log.number("stack_bytes")?,
            flash_bytes: self.firmware.flash_bytes()?,
            solid_bytes: solid.as_bytes().len() as u64,
        };
        ensure!(
            (&measured.digest, measured.workspace_bytes) == (&digest, needed),
            "{log}{} disagrees with the host, which has digest={digest} workspace_bytes={needed}",
            self.board.name
        );
        Ok((measured, log))
    }

    pub fn flash_bytes(&self) -> Result<u64> {
        self.firmware.flash_bytes()
    }

    /// Prints where the instructions and the flash go.
    pub fn profile(&self, solid: &Solid<'_>, sites: &[[f32; 3]]) -> Result<()> {
        super::profile::print(&self.firmware, &self.input(solid, sites)?)
    }

    fn input(&self, solid: &Solid<'_>, sites: &[[f32; 3]]) -> Result<Vec<u8>> {
        let is_little_endian = self.firmware.is_little_endian()?;
        let bytes = if is_little_endian { f32::to_le_bytes } else { f32::to_be_bytes };
        let mut input = (sites.len() as u32).to_le_bytes().to_vec();
        input.extend(sites.as_flattened().iter().copied().flat_map(bytes));
        input.extend(solid.as_bytes());
        Ok(input)
    }
}
