//! `brisance hit`.

use std::path::PathBuf;

use anyhow::Result;
use brisance::body::{self, Asset, Body, Group, Mesh};
use brisance_host::job::INTERIOR;
use brisance_host::model::{Palette, Surface};
use brisance_host::preview::Preview;
use brisance_host::write::Files;
use serde_json::json;

use super::file;
use super::load::Standing;
use crate::console::{self, counted};
use crate::facts::shortest;
use crate::options::{PictureOptions, numbers};

/// The most groups that the summary lists.
const LISTED: usize = 10;

/// Strike an asset and list the groups that result
///
/// The file is not changed. Spheres land first, then capsules, each in the order given.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("shape").required(true).multiple(true),
    after_help = "Examples:
  brisance hit column.brisance --sphere 0,2,0,0.5
  brisance hit wall.brisance --capsule -2,1,0,2,1,0,0.3 --json --preview cut.png
  brisance hit wall.brisance --sphere 0,0.3,0,1 --load --preview stress.png"
)]
pub struct Hit {
    /// An asset made by `brisance bake`
    #[arg(value_name = "FILE.brisance")]
    asset: PathBuf,
    /// Hit all within R of a point; may be repeated
    #[arg(long, group = "shape", value_name = "X,Y,Z,R", allow_hyphen_values = true, value_parser = shape::<4>)]
    sphere: Vec<[f32; 4]>,
    /// Hit all within R of a segment; may be repeated
    #[arg(long, group = "shape", value_name = "X0,Y0,Z0,X1,Y1,Z1,R", allow_hyphen_values = true, value_parser = shape::<7>)]
    capsule: Vec<[f32; 7]>,
    /// The health to take from each bond, where one of mean area has 1 [default: all of it]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = numbers::not_negative::<f32>)]
    damage: Option<f32>,
    /// Then let what cannot bear its weight fall, and colour the picture by stress
    #[arg(long, group = "shape")]
    load: bool,
    /// Print the groups as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    picture: PictureOptions,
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

impl Hit {
    pub fn run(self) -> Result<()> {
        let mut files = Files::new();
        files.protect([&self.asset]);
        self.picture.preview.iter().try_for_each(|path| files.check(path))?;
        let mut bytes = Vec::new();
        let asset = file::open(&self.asset, &mut bytes)?;
        let mut state = vec![0; Body::state_bytes(&asset)];
        let mut body = Body::new(asset, &mut state)?;

        let spheres =
            self.sphere.iter().map(|&[x, y, z, radius]| body::Hit::sphere([x, y, z], radius));
        let capsules = (self.capsule.iter()).map(|&[x0, y0, z0, x1, y1, z1, radius]| {
            body::Hit::capsule([x0, y0, z0], [x1, y1, z1], radius)
        });
        for hit in spheres.chain(capsules) {
            body.hit(&hit.damage(self.damage.unwrap_or(f32::INFINITY)))?;
        }
        while body.split().is_some() {}
        let standing = self.load.then(|| Standing::settle(&mut body)).transpose()?;

        if self.picture.preview.is_some() {
            self.draw(&body, standing.as_ref(), &mut files)?;
        }
        if self.json {
            console::finish_with_json(files, as_json(&body, standing.as_ref()))
        } else {
            console::finish(files, as_text(&body, standing.as_ref()))
        }
    }

    fn draw(&self, body: &Body<'_>, standing: Option<&Standing>, files: &mut Files) -> Result<()> {
        let asset = body.asset();
        let mut groups = vec![0; asset.fragment_count() as usize];
        for (group, index) in body.groups().zip(0..) {
            group.fragments().for_each(|fragment| groups[fragment as usize] = index);
        }
        let anchored: Vec<_> = body.groups().map(|group| group.is_anchored()).collect();
        let surfaces: Vec<_> = asset.fragments().map(|fragment| surface(fragment.mesh())).collect();
        let stresses = standing.map(|standing| standing.stresses(body)).unwrap_or_default();
        let preview = Preview::new().groups(&groups).anchored(&anchored).stresses(&stresses);
        self.picture.add_to(
            files,
            preview,
            &surfaces.iter().collect::<Vec<_>>(),
            &Palette::default(),
        )
    }
}

/// An asset has no textures, so this keeps the shape, the vertex colours and which faces are cuts.
fn surface(mesh: Mesh<'_>) -> Surface {
    let vertices = || 0..mesh.vertex_count();
    let positions = vertices().filter_map(|vertex| mesh.position(vertex)).collect();
    let mut surface = Surface::new(positions, mesh.triangles().collect());
    surface.normals = vertices().filter_map(|vertex| mesh.normal(vertex)).collect();
    surface.colours = vertices().filter_map(|vertex| mesh.colour(vertex)).collect();
    surface.material_ids = (mesh.parts())
        .flat_map(|part| part.triangles().map(move |_| part.material().map_or(INTERIOR, |_| 0)))
        .collect();
    surface
}

/// How many bonds are broken, and how many only weakened.
fn harm(body: &Body<'_>) -> (usize, usize) {
    let left = |bond: &body::Bond<'_>| body.health(bond.index()).unwrap_or_default();
    let broken = body.asset().bonds().filter(|bond| left(bond) == 0.0);
    let weakened =
        body.asset().bonds().filter(|bond| left(bond) > 0.0 && left(bond) < bond.strength());
    (broken.count(), weakened.count())
}

fn as_json(body: &Body<'_>, standing: Option<&Standing>) -> String {
    let describe = |group: Group<'_>| {
        let mass = group.mass();
        json!({
            "fragments": group.fragments().collect::<Vec<_>>(),
            "volume": shortest(mass.volume()),
            "anchored": group.is_anchored(),
            "mass": shortest(mass.mass()),
            "centroid": mass.centroid().map(shortest),
            "inertia": mass.inertia().map(|row| row.map(shortest)),
        })
    };
    let (groups, (broken, weakened)): (Vec<_>, _) =
        (body.groups().map(describe).collect(), harm(body));
    let mut all = json!({ "groups": groups, "broken_bonds": broken, "weakened_bonds": weakened });
    standing.inspect(|standing| standing.add_keys(&mut all));
    all.to_string()
}

fn as_text(body: &Body<'_>, standing: Option<&Standing>) -> String {
    let ((broken, weakened), asset) = (harm(body), body.asset());
    let mut groups: Vec<_> = body.groups().map(|group| (group.mass().volume(), group)).collect();
    groups.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lines = vec![format!(
        "{} of {} broken and {weakened} weakened, leaving {}",
        broken,
        counted(asset.bond_count() as usize, "bond"),
        counted(groups.len(), "group")
    )];
    lines.extend(groups.iter().take(LISTED).map(|(volume, group)| {
        let hold = if group.is_anchored() { "anchored" } else { "loose" };
        format!("  {hold:8}  {}, volume {volume}", counted(group.fragments().count(), "fragment"))
    }));
    if groups.len() > LISTED {
        lines.push(format!("  and {} smaller; --json lists all", groups.len() - LISTED));
    }
    if let Some(standing) = standing {
        lines.push(standing.text());
    } else if broken == 0 && weakened == 0 {
        lines.push(nothing_changed(asset));
    }
    lines.join("\n")
}

fn nothing_changed(asset: &Asset<'_>) -> String {
    let (min, max) = (asset.bounds().min.to_array(), asset.bounds().max.to_array());
    format!("Nothing changed. The asset lies between {min:?} and {max:?}.")
}
