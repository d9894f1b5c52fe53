//! `brisance inspect`.

use anyhow::Context;
use brisance::Solid;
use brisance::math::Aabb;
use brisance_host::job::Subject;
use brisance_host::model::{Model, Palette, Surface};
use brisance_host::preview::Preview;
use brisance_host::repair::{Account, Diagnosis};
use serde_json::{Value, json};

use crate::console::{self, Progress};
use crate::exit::Usage;
use crate::facts::{self, attribute_names};
use crate::options::{ModelOptions, PictureOptions, names};
use crate::{asset, cure, device};

const NAMES_SHOWN: usize = 20;

const EXAMPLES: &str = "\
Examples:
  brisance inspect barrel.glb
  brisance inspect cup.obj --thickness 0.004
  brisance inspect sink.glb --preview repaired.png
  brisance inspect wall.brisance --json

The picture shows the repaired model upright and upside down. Covers over holes are blue, backs of
faces and edges of sheets are yellow, and whatever could be seen and is lost is red.

It also describes prepared solids and assets. It fails if a fracture with the same options would.";

/// Tell what is wrong with a model and what repair would do
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    #[command(flatten)]
    model: ModelOptions,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    picture: PictureOptions,
}

/// The same facts as lines for people and as JSON.
struct Description {
    lines: Vec<(&'static str, String)>,
    json: Value,
}

impl Inspect {
    pub fn run(self) -> anyhow::Result<()> {
        let path = &self.model.path;
        let in_file = || path.display().to_string();

        if asset::is_asset(path) {
            self.check_unused(names::ASSET)?;
            return console::print(asset::describe(path, self.json)?);
        }
        if let Some(bytes) = device::solid_bytes(path).with_context(in_file)? {
            self.check_unused(names::SOLID)?;
            return self.print(describe_solid(&Solid::open(&bytes).with_context(in_file)?));
        }
        self.picture.preview.iter().try_for_each(|path| self.model.files().check(path))?;
        let model = self.model.read()?;
        let mut description = describe_model(&model).with_context(in_file)?;
        let subject = Progress::spinner("Making a solid")
            .during(|_| Subject::new(model, self.model.repair().as_ref()));
        let subject = match subject {
            Ok(subject) => subject,
            Err(error) => return self.print(description).and(Err(error).with_context(in_file)),
        };
        add_outcome(&mut description, &subject);
        let mut files = self.model.files();
        if self.picture.preview.is_some() {
            let untouched = Account::default();
            let upright = subject.repair().unwrap_or(&untouched).coloured(&subject.model().surface);
            let both = [&upright, &upside_down_beside(&upright, subject.solid().bounds())];
            let preview = Preview::new().explode(0.0).view(20.0, 30.0);
            self.picture.add_to(&mut files, preview, &both, &Palette::default())?;
        }
        match self.json {
            true => console::finish_with_json(files, self.text(description)),
            false if files.paths().next().is_none() => self.print(description),
            false => console::finish(files, self.text(description)),
        }
    }

    fn check_unused(&self, contents: &str) -> Result<(), Usage> {
        if self.picture.preview.is_some() {
            let path = self.model.path.display();
            return Err(Usage(format!(
                "--preview is for a model, and {path} is {contents}; leave it out"
            )));
        }
        self.model.check_unused(contents)
    }

    fn print(&self, description: Description) -> anyhow::Result<()> {
        console::print(self.text(description))
    }

    fn text(&self, Description { lines, json }: Description) -> String {
        if self.json {
            return format!("{json:#}");
        }
        let lines = lines.iter().filter(|(_, text)| !text.is_empty());
        lines
            .map(|(label, text)| format!("{label:<12}{}\n", text.replace('\n', "\n            ")))
            .collect()
    }
}

/// A copy that shows the underside and the back, where most covers are.
fn upside_down_beside(surface: &Surface, bounds: Aabb) -> Surface {
    let (sum, size) = (bounds.min + bounds.max, bounds.size());
    let mut copy = surface.clone();
    for [x, y, z] in &mut copy.positions {
        [*x, *y, *z] = [*x + size.x + 0.3 * size.max_abs(), sum.y - *y, sum.z - *z];
    }
    copy
}

fn describe_solid(solid: &Solid) -> Description {
    let has = solid.attributes();
    let attributes =
        attribute_names([has.has_normals(), has.has_tangents(), has.has_colours()], has.uv_sets());
    let bounds = [solid.bounds().min, solid.bounds().max].map(|corner| corner.to_array());
    let lines = vec![
        ("solid", solid_line(solid)),
        ("size", size_line(bounds, [0.0; 3])),
        ("attributes", attributes.join(", ")),
        ("materials", if has.has_materials() { "an id for each triangle" } else { "" }.into()),
    ];
    let mut json = solid_json(solid);
    json["kind"] = "solid".into();
    json["bounds"] = facts::bounds(bounds, [0.0; 3]);
    json["attributes"] = attributes.into();
    json["has_materials"] = has.has_materials().into();
    Description { lines, json }
}

fn describe_model(model: &Model) -> anyhow::Result<Description> {
    let surface = &model.surface;
    let diagnosis = Diagnosis::of_model(model)?;
    let lengths = [surface.normals.len(), surface.tangents.len(), surface.colours.len()];
    let attributes = attribute_names(lengths.map(|length| length > 0), surface.uvs.len());
    let materials: Vec<String> = model.palette.materials.iter().map(|m| m.name.clone()).collect();
    let images: Vec<String> = model.palette.images.iter().map(|image| image.name.clone()).collect();
    let part_names: Vec<String> = model.part_names().into_iter().map(str::to_owned).collect();
    let (triangles, vertices) = (surface.triangles.len(), surface.positions.len());
    let lines = vec![
        ("model", format!("{triangles} triangles, {vertices} vertices")),
        ("size", size_line(diagnosis.bounds(), model.origin)),
        ("attributes", attributes.join(", ")),
        ("materials", name_line(&materials)),
        ("images", name_line(&images)),
        ("nodes", name_line(&model.nodes)),
        ("--made-of", name_line(&part_names)),
        ("state", diagnosis.to_string()),
    ];
    let json = json!({
        "kind": "model",
        "triangles": triangles,
        "vertices": vertices,
        "bounds": facts::bounds(diagnosis.bounds(), model.origin),
        "attributes": attributes,
        "materials": materials,
        "images": images,
        "nodes": model.nodes,
        "made_of_names": part_names,
        "warnings": model.warnings,
        "diagnosis": diagnosis,
        "repair": null,
        "solid": null,
    });
    Ok(Description { lines, json })
}

fn add_outcome(description: &mut Description, subject: &Subject) {
    let repair = subject.repair().map_or_else(|| "none needed".into(), cure::with_account);
    let solid = subject.solid();
    description.lines.extend([("repair", repair), ("solid", solid_line(&solid))]);
    description.json["repair"] = json!(subject.repair());
    description.json["solid"] = solid_json(&solid);
}

fn solid_line(solid: &Solid) -> String {
    let (triangles, bytes) = (solid.triangle_count(), solid.as_bytes().len());
    format!("{triangles} triangles, volume {:?}, {bytes} bytes", solid.volume() as f32)
}

fn solid_json(solid: &Solid) -> Value {
    json!({ "triangles": solid.triangle_count(), "volume": solid.volume(), "bytes": solid.as_bytes().len() })
}

fn size_line([low, high]: [[f32; 3]; 2], origin: [f64; 3]) -> String {
    let [x, y, z] = [0, 1, 2].map(|axis| high[axis] - low[axis]);
    let [low, high] = [low, high].map(|corner| facts::placed(corner, origin));
    format!("{x:?} x {y:?} x {z:?}, from {low:?} to {high:?}")
}

fn name_line(names: &[String]) -> String {
    let mut shown: Vec<String> =
        names.iter().take(NAMES_SHOWN).map(|name| format!("{name:?}")).collect();
    if names.len() > NAMES_SHOWN {
        shown.push(format!("and {} more (see --json)", names.len() - NAMES_SHOWN));
    }
    shown.join(", ")
}
