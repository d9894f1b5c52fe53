//! Where the sites come from.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use brisance::Solid;
use brisance_host::job::{self, Cracks, Plan, Style, Subject};
use brisance_host::{makeup, read};
use clap::ValueEnum;

use super::{Origin, numbers};
use crate::console::{self, Progress};
use crate::exit::Usage;
use crate::memory::Size;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// Fragments of mixed sizes
    Uniform,
    /// Fragments of similar sizes
    Even,
    /// Fine near --impact, coarse away from it
    Impact,
    /// Rings and spokes about --impact, as in glass
    Radial,
    /// Cuts that go straight through a slab
    Planar,
    /// Blocks in rows and columns; at most --cells of them
    Bricks,
    /// Bricks in running bond; at most --cells of them
    Masonry,
}

impl Kind {
    fn triangles_a_cell(self) -> u64 {
        match self {
            Self::Uniform | Self::Even | Self::Impact => 48,
            Self::Radial | Self::Planar | Self::Bricks => 12,
            Self::Masonry => 20,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Uniform => Style::Uniform,
            Self::Even => Style::Even,
            Self::Impact => Style::Impact,
            Self::Radial => Style::Radial,
            Self::Planar => Style::Planar,
            Self::Bricks => Style::Bricks,
            Self::Masonry => Style::Masonry,
        }
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("count").args(["cells", "file"]))]
pub struct SiteOptions {
    /// Scatter this many sites inside the model; each gives a fragment, or a few if it is concave
    #[arg(long, aliases = ["pieces", "fragments"], value_name = "N", help_heading = "Sites")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=read::MAX_SITES as i64))]
    pub cells: Option<u32>,

    /// Take the sites from a text file, with X Y Z on each line
    #[arg(long = "sites", value_name = "FILE", help_heading = "Sites")]
    #[arg(conflicts_with = "PatternOptions")]
    pub file: Option<PathBuf>,

    #[command(flatten)]
    shape: PatternOptions,

    /// The file may be a pipe, which cannot be read again for the next model.
    #[arg(skip)]
    read: OnceCell<Vec<[f64; 3]>>,
}

#[derive(clap::Args)]
struct PatternOptions {
    /// Pick another arrangement; the same seed always gives the same fragments [default: 0]
    #[arg(long, value_name = "S", help_heading = "Sites")]
    seed: Option<u64>,

    /// How sites are scattered [default: that of --made-of, or uniform, or impact with --impact]
    #[arg(long, help_heading = "Sites")]
    pattern: Option<Kind>,

    /// impact, radial: the point that is struck [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Sites")]
    #[arg(value_parser = numbers::coordinates::<3>)]
    impact: Option<[f64; 3]>,

    /// impact: the radius of the finest zone; radial: that of the outermost ring
    #[arg(long, value_name = "R", value_parser = numbers::positive::<f32>, help_heading = "Sites")]
    radius: Option<f32>,

    /// radial: how many cracks run out from the point
    #[arg(long, value_name = "N", help_heading = "Sites")]
    #[arg(value_parser = clap::value_parser!(u32).range(3..))]
    spokes: Option<u32>,

    /// radial, planar, bricks, masonry: the direction through the slab [default: its thinnest]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Sites")]
    #[arg(value_parser = direction)]
    normal: Option<[f32; 3]>,

    /// bricks, masonry: a brick's length, height and depth, relative to each other [default: 2,1,1]
    #[arg(long, value_name = "L,H,D", value_parser = proportions, help_heading = "Sites")]
    proportions: Option<[f32; 3]>,

    /// radial, bricks: how irregular, from 0 to 1 [default: 0.5 for radial, 0 for bricks]
    #[arg(long, value_name = "F", value_parser = share, help_heading = "Sites")]
    jitter: Option<f32>,
}

impl SiteOptions {
    /// Refuses, before any work, a flag that the pattern would ignore.
    pub fn check(&self, made_of: &[makeup::Kind]) -> anyhow::Result<()> {
        use Kind::{Bricks, Impact, Masonry, Planar, Radial};
        let shape = &self.shape;
        let implied = made_of.iter().filter(|_| shape.pattern.is_none());
        let implied = implied.filter_map(|kind| match kind {
            makeup::Kind::Glass => Some(Radial),
            makeup::Kind::Brick => Some(Masonry),
            _ => None,
        });
        let used: Vec<Kind> = implied.chain([self.kind()]).collect();
        let flags: [(_, _, &[Kind]); _] = [
            ("impact", shape.impact.is_some(), &[Impact, Radial]),
            ("radius", shape.radius.is_some(), &[Impact, Radial]),
            ("spokes", shape.spokes.is_some(), &[Radial]),
            ("normal", shape.normal.is_some(), &[Radial, Planar, Bricks, Masonry]),
            ("proportions", shape.proportions.is_some(), &[Bricks, Masonry]),
            ("jitter", shape.jitter.is_some(), &[Radial, Bricks]),
        ];
        for (flag, is_given, kinds) in flags {
            if is_given && !used.iter().any(|kind| kinds.contains(kind)) {
                let kinds = kinds.iter().filter_map(Kind::to_possible_value);
                let kinds: Vec<_> = kinds.map(|kind| kind.get_name().to_owned()).collect();
                bail!(Usage(format!("--{flag} needs --pattern {}", kinds.join(" or "))));
            }
        }
        Ok(())
    }

    pub fn seed(&self) -> u64 {
        self.shape.seed.unwrap_or_default()
    }

    /// About the least that these sites give in a model that holds them.
    pub fn expected_size(&self) -> anyhow::Result<Size> {
        let (cells, triangles_a_cell) = match (&self.file, self.kind()) {
            // They may be a lattice.
            (Some(file), _) => (self.points(file)?.len() as u64, 12),
            (None, kind) => (self.cells.unwrap_or(1).into(), kind.triangles_a_cell()),
        };
        Ok(Size { pieces: cells, triangles: cells * triangles_a_cell })
    }

    fn kind(&self) -> Kind {
        let implied = if self.shape.impact.is_some() { Kind::Impact } else { Kind::Uniform };
        self.shape.pattern.unwrap_or(implied)
    }

    pub fn cracks(&self, origin: Origin) -> Cracks {
        let (mut cracks, shape) = (Cracks::default(), &self.shape);
        cracks.cells = self.cells;
        cracks.seed = self.seed();
        cracks.style = shape.pattern.map(Kind::style);
        cracks.impact = shape.impact.map(|point| origin.local(point));
        cracks.radius = shape.radius;
        cracks.spokes = shape.spokes;
        cracks.normal = shape.normal;
        cracks.proportions = shape.proportions;
        cracks.jitter = shape.jitter;
        cracks
    }

    /// Reads or scatters the sites for a subject's parts.
    pub fn plan(&self, subject: &Subject, cracks: &Cracks, origin: Origin) -> anyhow::Result<Plan> {
        match &self.file {
            Some(file) => {
                Ok(cracks.plan_at(subject, self.read_sites(file, &subject.solid(), origin)?))
            }
            None => scattered(|| cracks.plan(subject)),
        }
    }

    /// The same for a solid alone.
    pub fn sites(&self, solid: &Solid<'_>, origin: Origin) -> anyhow::Result<Vec<[f32; 3]>> {
        match &self.file {
            Some(file) => self.read_sites(file, solid, origin),
            None => Ok(scattered(|| self.cracks(origin).plan_solid(solid))?.sites().to_vec()),
        }
    }

    fn points(&self, file: &Path) -> anyhow::Result<&[[f64; 3]]> {
        Ok(match self.read.get() {
            Some(read) => read,
            None => read::sites(file).map(|read| self.read.get_or_init(|| read))?,
        })
    }

    fn read_sites(
        &self,
        file: &Path,
        solid: &Solid<'_>,
        origin: Origin,
    ) -> anyhow::Result<Vec<[f32; 3]>> {
        let sites: Vec<_> = self.points(file)?.iter().map(|&site| origin.local(site)).collect();
        if let Some(index) = sites.iter().position(|site| !site.iter().all(|x| x.is_finite())) {
            bail!("{}: site {index} is beyond 3e38; move it nearer", file.display());
        }
        if !sites.iter().any(|&site| solid.bounds().contains(site)) {
            console::note(format_args!(
                "warning: every site is outside the model, which lies {}; check their units and axes",
                origin.between(solid.bounds())
            ));
        }
        Ok(sites)
    }
}

fn scattered(scatter: impl FnOnce() -> Result<Plan, job::Error>) -> anyhow::Result<Plan> {
    let plan = Progress::spinner("Scattering sites")
        .during(|_| scatter())
        .context("cannot scatter sites; give the model a wall with --thickness, or use --sites")?;
    plan.notes().iter().for_each(|note| console::note(format_args!("note: {note}")));
    Ok(plan)
}

fn direction(text: &str) -> Result<[f32; 3], String> {
    let direction = numbers::list(text)?;
    if direction == [0.0; 3] { Err("a direction cannot be zero".into()) } else { Ok(direction) }
}

fn proportions(text: &str) -> Result<[f32; 3], String> {
    let sides: [f32; 3] = numbers::list(text)?;
    if sides.iter().all(|&side| side > 0.0) {
        Ok(sides)
    } else {
        Err("each must be above 0".into())
    }
}

fn share(text: &str) -> Result<f32, String> {
    let share = numbers::not_negative(text)?;
    if share <= 1.0 { Ok(share) } else { Err("expected a number from 0 to 1".into()) }
}
