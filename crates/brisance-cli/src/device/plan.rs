//! `brisance plan`.

use anyhow::Context;
use brisance::{Rough, Solid, estimate};
use brisance_host::cut::Cutter;

use super::solid_bytes;
use crate::console::{self, Progress};
use crate::options::{ModelOptions, Origin, RoughOptions, SiteOptions, names};

const EXAMPLES: &str = "\
Examples:
  brisance plan wall.glb --cells 32 --seed 7
  brisance plan pane.obj --cells 40 --pattern radial --trials 1000 --json
  brisance plan wall.solid --cells 32    a solid from `brisance prepare`, in place of a model";

/// Print the RAM and flash that a fracture needs on a device
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("what").args(["cells", "file"]).required(true))]
pub struct Plan {
    /// Also find the largest workspace that the pattern needs with seeds 0 to N - 1
    #[arg(long, value_name = "N", conflicts_with = "file")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    trials: Option<u32>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelOptions,

    #[command(flatten)]
    sites: SiteOptions,

    #[command(flatten)]
    rough: RoughOptions,
}

/// A line of the plan.
struct Need {
    key: &'static str,
    bytes: usize,
    purpose: String,
}

impl Plan {
    pub fn run(self) -> anyhow::Result<()> {
        self.sites.check(&[])?;
        self.rough.check(&[])?;
        let in_file = || self.model.path.display().to_string();
        let Some(bytes) = solid_bytes(&self.model.path).with_context(in_file)? else {
            let subject = self.model.place(self.model.load()?)?;
            return self.print(&subject.solid(), self.model.origin_of(&subject));
        };
        self.model.check_unused(names::SOLID)?;
        self.print(&Solid::open(&bytes).with_context(in_file)?, Origin::default())
    }

    fn print(&self, solid: &Solid<'_>, origin: Origin) -> anyhow::Result<()> {
        let sites = self.sites.sites(solid, origin)?;
        let rough = self.rough.apply(self.sites.cracks(origin)).roughness(solid);
        let (code, stack) = match rough.is_flat() {
            true => (estimate::CORTEX_M4_CODE_BYTES, estimate::STACK_BYTES),
            false => (estimate::ROUGH_CORTEX_M4_CODE_BYTES, estimate::ROUGH_STACK_BYTES),
        };
        let exact =
            Progress::spinner("Cutting").during(|_| workspace_bytes(solid, &sites, rough))?;

        let need = |key, bytes, purpose| Need { key, bytes, purpose };
        let (count, triangles) = (sites.len(), solid.triangle_count());
        let flash = [
            need(
                "solid_bytes",
                solid.as_bytes().len(),
                format!("the solid, of {triangles} triangles"),
            ),
            need(
                "code_bytes",
                code,
                "code to fracture on a Cortex-M4 with opt-level \"s\" and LTO, at most".into(),
            ),
        ];
        let ram = [
            need("workspace_bytes", exact, "the workspace for these sites, on every target".into()),
            need("sites_bytes", size_of_val(&*sites), format!("the {count} sites")),
            need("stack_bytes", stack, "stack, at most".into()),
        ];
        let mut other_sites = Vec::new();
        if rough.is_flat() {
            let purpose = format!("estimated for {count} uniform sites");
            other_sites.push(need(
                "estimate_bytes",
                estimate::workspace_bytes(solid, count),
                purpose,
            ));
        }
        if let Some(trials) = self.trials {
            let purpose = format!("the most that this pattern took with {trials} seeds");
            other_sites.push(need("trials_bytes", self.most_over(trials, solid, origin)?, purpose));
        }

        if self.json {
            let needs = flash.iter().chain(&ram).chain(&other_sites);
            let fields = needs.map(|need| (need.key.to_owned(), need.bytes.into()));
            return console::print(format_args!(
                "{:#}",
                serde_json::Value::Object(fields.collect())
            ));
        }
        let total = |needs: &[Need]| needs.iter().map(|need| need.bytes).sum::<usize>();
        let sections = [
            (format!("Flash: {} bytes", total(&flash)), &flash[..]),
            (format!("RAM: {} bytes", total(&ram)), &ram),
            ("The workspace for sites chosen at run time, in bytes:".into(), &other_sites),
        ];
        let line = |need: &Need| format!("\n{:>11}  {}", need.bytes, need.purpose);
        let text: Vec<_> = (sections.into_iter().filter(|(_, needs)| !needs.is_empty()))
            .map(|(title, needs)| title + &needs.iter().map(line).collect::<String>())
            .collect();
        console::print(text.join("\n"))
    }

    fn most_over(&self, trials: u32, solid: &Solid<'_>, origin: Origin) -> anyhow::Result<usize> {
        let mut cracks = self.rough.apply(self.sites.cracks(origin));
        Progress::bar("Trying seeds").during(|progress| {
            (0..trials).try_fold(0, |most, seed| {
                progress.set(seed as usize, trials as usize);
                cracks.seed = seed.into();
                let plan = cracks.plan_solid(solid)?;
                Ok(workspace_bytes(solid, plan.sites(), cracks.roughness(solid))?.max(most))
            })
        })
    }
}

fn workspace_bytes(solid: &Solid<'_>, sites: &[[f32; 3]], rough: Rough) -> anyhow::Result<usize> {
    Ok(Cutter::new().rough(rough).cut(solid, sites)?.workspace_bytes())
}
