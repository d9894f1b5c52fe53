//! `brisance hit`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use brisance::body::{Asset, Body, Bond, Group, Outcome, View};
use brisance_host::job::{Piece, Pieces};
use brisance_host::preview::Preview;
use brisance_host::write::{Export, Files, Format};
use serde_json::json;

use super::blows::Blows;
use super::file;
use super::load::Standing;
use crate::console::{self, counted};
use crate::exit::Usage;
use crate::facts::shortest;
use crate::options::PictureOptions;

/// The most groups that the summary lists.
const LISTED: usize = 10;

/// Strike or shoot an asset and list the groups that result
///
/// The file is not changed. Hits and shots land in the order given.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("blow").required(true).multiple(true),
    after_help = "Examples:
  brisance hit column.brisance --sphere 0,2,0,0.5
  brisance hit wall.brisance --capsule -2,1,0,2,1,0,0.3 --json --preview cut.png
  brisance hit wall.brisance --shot 1,2,0,0.25 --shot 3,1,0,0.4 -o shot.glb
  brisance hit wall.brisance --sphere 0,0.3,0,1 --load --preview stress.png"
)]
pub struct Hit {
    /// An asset made by `brisance bake`
    #[arg(value_name = "FILE.brisance")]
    asset: PathBuf,
    #[command(flatten)]
    blows: Blows,
    /// Then let what cannot bear its weight fall, and colour the picture by stress
    #[arg(long, group = "blow")]
    load: bool,
    /// Write the fragments as they are at the end, as .glb, .gltf, .obj or .stl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the groups as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    picture: PictureOptions,
}

impl Hit {
    pub fn run(self) -> Result<()> {
        let output = self.output.as_deref().map(with_format).transpose()?;
        let mut files = Files::new();
        files.protect([&self.asset]);
        self.output.iter().chain(&self.picture.preview).try_for_each(|path| files.check(path))?;
        let (mut bytes, mut memory) = (Vec::new(), Vec::new());
        let asset = file::open(&self.asset, &mut bytes)?;
        let outcomes = self.blows.land(asset, &mut memory)?;
        let mut body = Body::attach(asset, &mut memory)?;
        let standing = self.load.then(|| Standing::settle(&mut body)).transpose()?;
        let ending = Ending::new(body.view(), outcomes, standing);

        if output.is_some() || self.picture.preview.is_some() {
            let name = self.asset.file_stem().unwrap_or_default().to_string_lossy();
            let (model, pieces) = Pieces::of_body(&name, ending.body)
                .context("a fragment has no area; bake it again without --compact")?;
            if let Some((path, format)) = output {
                Export::new(format).add_to(&mut files, path, &model, &pieces)?;
            }
            let (groups, anchored) = ending.groups_of_pieces();
            let surfaces: Vec<_> = pieces.list().iter().map(Piece::surface).collect();
            let stresses = ending.standing.as_ref().map_or(&[][..], |standing| &standing.stresses);
            let preview = Preview::new().groups(&groups).anchored(&anchored).stresses(stresses);
            self.picture.add_to(&mut files, preview, &surfaces, &model.palette)?;
        }
        if self.json {
            console::finish_with_json(files, ending.json())
        } else {
            console::finish(files, ending.text())
        }
    }
}

fn with_format(path: &Path) -> Result<(&Path, Format), Usage> {
    let unknown = || {
        let name = path.display();
        Usage(format!("cannot tell what to write to {name}: end it in .glb, .gltf, .obj or .stl"))
    };
    Ok((path, Format::of_path(path).ok_or_else(unknown)?))
}

/// The body after all the blows.
struct Ending<'a> {
    body: View<'a>,
    /// The body's indices have gaps after a shot. Outputs number the fragments by their places here.
    indices: Vec<u32>,
    outcomes: Vec<Outcome>,
    standing: Option<Standing>,
}

impl<'a> Ending<'a> {
    fn new(body: View<'a>, outcomes: Vec<Outcome>, standing: Option<Standing>) -> Self {
        Self {
            body,
            indices: body.fragments().map(|fragment| fragment.index()).collect(),
            outcomes,
            standing,
        }
    }

    fn numbers(&self, group: &Group<'_>) -> Vec<usize> {
        group.fragments().filter_map(|index| self.indices.binary_search(&index).ok()).collect()
    }

    /// The group of each fragment, and whether each group is anchored.
    fn groups_of_pieces(&self) -> (Vec<u32>, Vec<bool>) {
        let mut groups = vec![0; self.indices.len()];
        for (group, index) in self.body.groups().zip(0..) {
            self.numbers(&group).into_iter().for_each(|number| groups[number] = index);
        }
        (groups, self.body.groups().map(|group| group.is_anchored()).collect())
    }

    /// The bonds between fragments, and the health of each.
    fn bonds(&self) -> impl Iterator<Item = (Bond<'a>, f32)> {
        let between = self.body.bonds().filter(|bond| bond.fragments()[1] != Bond::GROUND);
        between.map(|bond| (bond, self.body.health(bond.index()).unwrap_or_default()))
    }

    /// How many bonds are broken, how many only weakened, and how many anchors are broken.
    fn harm(&self) -> [usize; 3] {
        let sum =
            |count: fn(&Outcome) -> u32| self.outcomes.iter().map(count).sum::<u32>() as usize;
        let weakened = self.bonds().filter(|(bond, left)| *left > 0.0 && *left < bond.strength());
        let [bonds, anchors] = self.standing.as_ref().map_or([0; 2], Standing::broken);
        [sum(Outcome::broken) + bonds, weakened.count(), sum(Outcome::anchors_broken) + anchors]
    }

    fn json(&self) -> String {
        let describe = |group: Group<'_>| {
            let mass = group.mass();
            json!({
                "fragments": self.numbers(&group),
                "volume": shortest(mass.volume()),
                "anchored": group.is_anchored(),
                "mass": shortest(mass.mass()),
                "centroid": mass.centroid().map(shortest),
                "inertia": mass.inertia().map(|row| row.map(shortest)),
            })
        };
        let landing = |outcome: &Outcome| {
            let (point, normal) = outcome.landing().map(|at| (at.point(), at.normal()))?;
            Some(
                json!({ "point": point.map(shortest), "normal": normal.map(|part| shortest(part + 0.0)) }),
            )
        };
        let [broken, weakened, anchors] = self.harm();
        let mut facts = json!({
            "groups": self.body.groups().map(describe).collect::<Vec<_>>(),
            "fragment_count": self.indices.len(),
            "broken_bonds": broken,
            "weakened_bonds": weakened,
            "broken_anchors": anchors,
            "landings": self.outcomes.iter().map(landing).collect::<Vec<_>>(),
        });
        self.standing.iter().for_each(|standing| standing.add_keys(&mut facts));
        facts.to_string()
    }

    fn text(&self) -> String {
        let [broken, weakened, anchors] = self.harm();
        let mut groups: Vec<_> = self.body.groups().map(|at| (at.mass().volume(), at)).collect();
        groups.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut lines = vec![format!(
            "{broken} of {} broken and {weakened} weakened, leaving {}",
            counted(broken + self.bonds().filter(|(_, left)| *left > 0.0).count(), "bond"),
            counted(groups.len(), "group")
        )];
        lines.extend(groups.iter().take(LISTED).map(|(volume, group)| {
            let hold = if group.is_anchored() { "anchored" } else { "loose" };
            format!(
                "  {hold:8}  {}, volume {volume}",
                counted(group.fragments().count(), "fragment")
            )
        }));
        if groups.len() > LISTED {
            lines.push(format!("  and {} smaller; --json lists all", groups.len() - LISTED));
        }
        if anchors > 0 {
            lines.push(format!("{} broke too.", counted(anchors, "anchor")));
        } else if broken == 0 && weakened == 0 && self.standing.is_none() {
            lines.push(nothing_broke(self.body.asset()));
        }
        lines.extend(self.standing.as_ref().map(Standing::text));
        lines.join("\n")
    }
}

fn nothing_broke(asset: &Asset<'_>) -> String {
    let (min, max) = (asset.bounds().min.to_array(), asset.bounds().max.to_array());
    format!("No bond was harmed. The asset lies between {min:?} and {max:?}.")
}
