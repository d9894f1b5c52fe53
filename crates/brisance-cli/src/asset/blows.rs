//! The hits and the shots of `brisance hit`, in the order of the command line.

use anyhow::{Result, ensure};
use brisance::body::{Asset, Body, Hit, Outcome, Scope};
use brisance::shot::{self, Fallback, Shot};
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum};

use crate::console;
use crate::options::numbers;

#[derive(Args)]
struct Flags {
    /// Hit all within R of a point; may be repeated
    #[arg(long, group = "blow", value_name = "X,Y,Z,R", allow_hyphen_values = true, value_parser = shape::<4>)]
    sphere: Vec<[f32; 4]>,
    /// Hit all within R of a segment; may be repeated
    #[arg(long, group = "blow", value_name = "X0,Y0,Z0,X1,Y1,Z1,R", allow_hyphen_values = true, value_parser = shape::<7>)]
    capsule: Vec<[f32; 7]>,
    /// Cut a hole of radius R at a point, however large the fragments are; may be repeated
    #[arg(long, group = "blow", value_name = "X,Y,Z,R", allow_hyphen_values = true, value_parser = shape::<4>)]
    shot: Vec<[f32; 4]>,
    /// Cut along the plane through a point with this normal; may be repeated
    #[arg(long, group = "blow", value_name = "X,Y,Z,NX,NY,NZ", allow_hyphen_values = true, value_parser = plane)]
    slash: Vec<[f32; 6]>,
    /// The number of cells in each shot's hole, from 1 to 256 [default: 5]
    #[arg(long, value_name = "N", requires = "shot")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Shot::MAX_PIECES)))]
    pieces: Option<u32>,
    /// The health to take from each bond, where one of mean area has 1 [default: all of it]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = numbers::not_negative::<f32>)]
    damage: Option<f32>,
    /// What each blow may meet [default: in-place, or all for an asset with levels]
    #[arg(long)]
    scope: Option<Reach>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reach {
    /// What earlier blows have not brought down
    InPlace,
    /// Also the loose pieces, where they were
    All,
}

/// Coordinates, then a radius.
fn shape<const N: usize>(text: &str) -> Result<[f32; N], String> {
    match numbers::list::<f32, N>(text)? {
        numbers if numbers[N - 1] < 0.0 => {
            Err("the radius, which is last, must be 0 or more".into())
        }
        numbers => Ok(numbers),
    }
}

fn plane(text: &str) -> Result<[f32; 6], String> {
    match numbers::list::<f32, 6>(text)? {
        [.., 0.0, 0.0, 0.0] => Err("the normal, which is last, must not be zero".into()),
        numbers => Ok(numbers),
    }
}

#[derive(Clone, Copy)]
enum Blow {
    Hit(Hit),
    Shot(Shot),
}

/// Clap's own lists lose the order between flags.
pub struct Blows {
    list: Vec<Blow>,
    damage: f32,
    reach: Option<Reach>,
}

impl Args for Blows {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl FromArgMatches for Blows {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { sphere, capsule, shot, slash, pieces, damage, scope } =
            Flags::from_arg_matches(matches)?;
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let pieces = pieces.unwrap_or(Shot::DEFAULT_PIECES);
        let sphere =
            sphere.into_iter().map(|[x, y, z, radius]| Blow::Hit(Hit::sphere([x, y, z], radius)));
        let capsule = (capsule.into_iter()).map(|[x0, y0, z0, x1, y1, z1, radius]| {
            Blow::Hit(Hit::capsule([x0, y0, z0], [x1, y1, z1], radius))
        });
        let shot = (shot.into_iter())
            .map(|[x, y, z, radius]| Blow::Shot(Shot::sphere([x, y, z], radius).pieces(pieces)));
        let slash = slash
            .into_iter()
            .map(|[x, y, z, nx, ny, nz]| Blow::Shot(Shot::slash([x, y, z], [nx, ny, nz])));
        let mut placed: Vec<_> =
            places("sphere").zip(sphere).chain(places("capsule").zip(capsule)).collect();
        placed.extend(places("shot").zip(shot).chain(places("slash").zip(slash)));
        placed.sort_by_key(|&(place, _)| place);
        let list = placed.into_iter().map(|(_, blow)| blow).collect();
        Ok(Self { list, damage: damage.unwrap_or(f32::INFINITY), reach: scope })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|blows| *self = blows)
    }
}

impl Blows {
    /// Leaves a body of `asset` in `memory` that has taken them all, and tells what each did. The
    /// pool grows until no shot runs out of it.
    pub fn land(&self, asset: Asset<'_>, memory: &mut Vec<u8>) -> Result<Vec<Outcome>> {
        let mut pool = (64 << 10) + 8 * asset.fragment_count() as usize;
        let mut workspace = vec![0; 1 << 20];
        loop {
            memory.resize(Body::state_bytes(&asset) + pool, 0);
            match self.land_on(&mut Body::with_pool(asset, memory)?, &mut workspace)? {
                Ok(outcomes) => return Ok(outcomes),
                Err(Fallback::WorkspaceTooSmall) => workspace.resize(4 * workspace.len(), 0),
                Err(_) => {
                    ensure!(pool < 1 << 30, "the shots make over 1 GiB of fragments; fire fewer");
                    pool *= 4;
                }
            }
        }
    }

    fn land_on(
        &self,
        body: &mut Body<'_>,
        workspace: &mut [u8],
    ) -> Result<Result<Vec<Outcome>, Fallback>> {
        // Nothing moves here, and a chunk that has fallen could otherwise never be hit again.
        let usual = if body.asset().levels() > 0 { Reach::All } else { Reach::InPlace };
        let scope = match self.reach.unwrap_or(usual) {
            Reach::InPlace => Scope::Anchored,
            Reach::All => Scope::All,
        };
        let (mut outcomes, mut has_slivers) = (Vec::new(), false);
        for &blow in &self.list {
            while body.split().is_some() {}
            outcomes.push(match blow {
                Blow::Hit(hit) => body.hit(&hit.damage(self.damage).scope(scope))?,
                Blow::Shot(shot) => {
                    let report =
                        shot::fire(body, &shot.damage(self.damage).scope(scope), workspace)?;
                    match report.fallback() {
                        Some(Fallback::TooThin) => has_slivers = true,
                        Some(shortage) => return Ok(Err(shortage)),
                        None => {}
                    }
                    report.outcome()
                }
            });
        }
        while body.split().is_some() {}
        if has_slivers {
            console::note("warning: a shot left a fragment whole that is too thin to cut");
        }
        Ok(Ok(outcomes))
    }
}
