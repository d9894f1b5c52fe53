//! One fracture or bake on a board, checked against the host's.

use anyhow::{Context, Result, ensure};
use brisance::bake::{Baker, Options};
use brisance::body::Body;
use brisance::{Fracture, Rough, Solid};
use brisance_host::cut::Cutter;
use serde_json::{Value, json};
use suite::patterns;

use super::{Board, Firmware, Log};

/// What a fracture cost on a board.
pub struct Measured {
    pub digest: String,
    pub fragments: u64,
    pub workspace_bytes: u64,
    /// In the board's unit, and of the [`Task`] alone: not of opening the solid or hashing.
    pub work: u64,
    pub steps: u64,
    pub largest_step: u64,
    pub stack_bytes: u64,
    /// The image without the model.
    pub flash_bytes: u64,
    pub solid_bytes: u64,
    pub baked: Option<Baked>,
    pub scattered: Option<Scattered>,
}

/// What scattering cost, beside the cut of its sites.
pub struct Scattered {
    pub work: u64,
    pub steps: u64,
    pub largest_step: u64,
}

/// What a bake takes beside the cut's workspace.
pub struct Baked {
    pub asset_bytes: u64,
    pub workspace_bytes: u64,
    /// Of those from the first `Baker::step` on.
    pub largest_finishing_step: u64,
}

impl Measured {
    pub fn to_json(&self, board: &Board) -> Value {
        let mut json = json!({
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
        });
        if let Some(baked) = &self.baked {
            json["asset_bytes"] = baked.asset_bytes.into();
            json["baker_workspace_bytes"] = baked.workspace_bytes.into();
        }
        if let Some(scattered) = &self.scattered {
            json[format!("scattering_{}", board.unit())] = scattered.work.into();
            json["scattering_steps"] = scattered.steps.into();
            json[format!("largest_scattering_step_{}", board.unit())] =
                scattered.largest_step.into();
        }
        json
    }
}

/// What a board is to do with a solid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Flat,
    /// Cuts of the natural roughness.
    Rough,
    /// Scatter, cut flat, bake with the default options, open, and make a body.
    Baked,
    /// Scatter the pattern that has this name, and cut flat. Each is counted by itself.
    Scattered(&'static str),
}

/// The firmware that does one task and nothing else.
pub struct Fracturer {
    board: Board,
    firmware: Firmware,
    task: Task,
}

/// A firmware's input, and what the host makes of it.
struct Expected {
    input: Vec<u8>,
    /// What the firmware must log.
    figures: Vec<(&'static str, String)>,
    ram_bytes: usize,
}

impl Fracturer {
    pub fn build(board: &Board, task: Task) -> Result<Self> {
        let binary = match task {
            Task::Flat => "fracture",
            Task::Rough => "rough",
            Task::Baked => "bake",
            Task::Scattered(_) => "scatter",
        };
        let firmware = Firmware::build(board, "firmware", binary)?;
        ensure!(!firmware.has_allocator()?, "an allocator is linked into the firmware");
        Ok(Self { board: board.clone(), firmware, task })
    }

    /// Works on uniform sites, unless the task names a pattern.
    /// Fails unless the board's results and byte counts are the host's.
    /// Also gives the log.
    pub fn run(&self, solid: &Solid<'_>, cells: usize, seed: u64) -> Result<(Measured, Log)> {
        let Expected { input, figures, .. } = self.expect(solid, cells, seed)?;
        let log = self.firmware.run_quietly(&input)?;
        for (key, value) in figures {
            let name = &self.board.name;
            ensure!(log.text(key)? == value, "{log}{name} disagrees with the host's {key}={value}");
        }
        let baked = || {
            anyhow::Ok(Baked {
                asset_bytes: log.number("asset_bytes")?,
                workspace_bytes: log.number("baker_workspace_bytes")?,
                largest_finishing_step: log.number("largest_finishing_step")?,
            })
        };
        let scattered = || {
            anyhow::Ok(Scattered {
                work: log.number("scattering")?,
                steps: log.number("scattering_steps")?,
                largest_step: log.number("largest_scattering_step")?,
            })
        };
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
            baked: (self.task == Task::Baked).then(baked).transpose()?,
            scattered: matches!(self.task, Task::Scattered(_)).then(scattered).transpose()?,
        };
        Ok((measured, log))
    }

    pub fn flash_bytes(&self) -> Result<u64> {
        self.firmware.flash_bytes()
    }

    /// Prints where the instructions and the flash go.
    pub fn profile(&self, solid: &Solid<'_>, cells: usize, seed: u64) -> Result<()> {
        super::profile::print(&self.firmware, &self.expect(solid, cells, seed)?.input)
    }

    /// Does the task on the host. Fails if the board has no room for it.
    fn expect(&self, solid: &Solid<'_>, cells: usize, seed: u64) -> Result<Expected> {
        let name = if let Task::Scattered(name) = self.task { name } else { "uniform" };
        let place = patterns::NAMES.iter().position(|&known| known == name);
        let pattern = place.and_then(|place| Some((place, patterns::at(place, solid)?)));
        let (place, pattern) = pattern.with_context(|| format!("no pattern is called {name}"))?;
        let sites = pattern.seed(seed).scatter(solid, &mut vec![[0.0; 3]; cells])?.to_vec();
        let rough = Rough::new(if self.task == Task::Rough { 1.0 } else { 0.0 });
        let cut = Cutter::new().rough(rough).cut(solid, &sites)?;
        let cutting_bytes = cut.workspace_bytes();
        let mut expected = match self.task {
            Task::Baked => bake(solid, (&sites, cells, seed), cutting_bytes)?,
            Task::Scattered(_) => {
                let counts = [cells, place].map(|count| (count as u32).to_le_bytes());
                Expected {
                    input: [counts.as_flattened(), &seed.to_le_bytes()].concat(),
                    figures: vec![("sites", format!("{:016x}", patterns::digest(&sites)))],
                    ram_bytes: cells * size_of::<[f32; 3]>() + cutting_bytes,
                }
            }
            _ => {
                Expected { input: self.stored(&sites)?, figures: vec![], ram_bytes: cutting_bytes }
            }
        };
        expected.input.extend(solid.as_bytes());
        expected.figures.push(("digest", cut.digest().to_string()));
        expected.figures.push(("workspace_bytes", cutting_bytes.to_string()));
        let (needed, free) = (expected.ram_bytes, self.firmware.free_ram_bytes()?);
        ensure!(
            needed as u64 <= free,
            "this needs {needed} bytes of RAM, and {} has {free} beside its stack: take fewer \
             cells, a smaller model or a larger board",
            self.board.name
        );
        Ok(expected)
    }

    fn stored(&self, sites: &[[f32; 3]]) -> Result<Vec<u8>> {
        let is_little_endian = self.firmware.is_little_endian()?;
        let bytes = if is_little_endian { f32::to_le_bytes } else { f32::to_be_bytes };
        let mut input = (sites.len() as u32).to_le_bytes().to_vec();
        input.extend(sites.as_flattened().iter().copied().flat_map(bytes));
        Ok(input)
    }
}

/// Bakes as the firmware does, which is given no byte more than this takes.
fn bake(
    solid: &Solid<'_>,
    (sites, cells, seed): (&[[f32; 3]], usize, u64),
    cutting_bytes: usize,
) -> Result<Expected> {
    // Far more than any board has. Only the pages that are touched take memory.
    let [mut output, mut baking] = [(); 2].map(|()| vec![0; 1 << 29]);
    let mut cutting = vec![0; cutting_bytes];
    let mut fracture = Fracture::new(solid, sites, &mut cutting)?;
    let mut baker = Baker::new(solid, &Options::new(), &mut output, &mut baking)?;
    while let Some(fragment) = fracture.next_fragment()? {
        baker.add(&fragment)?;
    }
    let baked = baker.finish()?;
    let (asset, baking_bytes) = (baked.asset(), baked.workspace_bytes());
    let asset_bytes = asset.as_bytes().len();
    let counts = [cells, asset_bytes, baking_bytes].map(|count| (count as u32).to_le_bytes());
    // The body takes over the cut's workspace.
    let shared = cutting_bytes.max(Body::state_bytes(&asset));
    Ok(Expected {
        input: [counts.as_flattened(), &seed.to_le_bytes()].concat(),
        figures: vec![
            ("asset_bytes", asset_bytes.to_string()),
            ("asset_checksum", asset.checksum().to_string()),
            ("baker_workspace_bytes", baking_bytes.to_string()),
        ],
        ram_bytes: cells * size_of::<[f32; 3]>() + asset_bytes + baking_bytes + shared,
    })
}
