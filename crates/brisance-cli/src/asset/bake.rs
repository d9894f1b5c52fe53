//! `brisance bake`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use brisance::bake::Options;
use brisance::body::Asset;
use brisance::body::format::MAX_LEVELS;
use brisance::math::Aabb;
use brisance_host::bake;
use brisance_host::job::{Job, Subject};

use super::describe::Facts;
use crate::console::{self, counted};
use crate::embed;
use crate::memory::{Needs, Rate};
use crate::options::{Kept, Origin, SPECK, names, numbers};
use crate::run::{Made, Order, Recipe, Run};

/// Fracture a model, or each of many, into an asset that a game can hit
///
/// Specks are merged into their neighbours, as by --min-size 0.02, unless that or --made-of is given.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  brisance bake column.glb --cells 40 --anchor-below 0 --density 2400 -o column.brisance
  brisance bake wall.obj --cells 24 --compact --positions-only -o wall.rs
  brisance bake props/*.glb --cells 24 --out-dir assets --preview sheet.png"
)]
pub struct Bake {
    #[command(flatten)]
    asset: AssetOptions,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
struct AssetOptions {
    /// The asset: FILE.brisance, or source code as FILE.rs, FILE.c or FILE.h
    #[arg(long, short, value_name = "FILE", required_unless_present = "out_dir")]
    output: Option<PathBuf>,
    /// The extension of the files in --out-dir [default: brisance]
    #[arg(long, conflicts_with = "output", value_parser = ["brisance", "rs", "c", "h"])]
    format: Option<String>,
    /// Anchor the fragments that reach down to this height
    #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = numbers::coordinate, help_heading = "Asset")]
    anchor_below: Option<f64>,
    /// Anchor the fragments whose surface touches this box; may be repeated
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = corners, help_heading = "Asset")]
    anchor_box: Vec<[[f64; 3]; 2]>,
    /// The mass of a unit of volume [default: that of --made-of in kg/m³, or 1]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = numbers::positive::<f32>, help_heading = "Asset")]
    density: Option<f32>,
    /// The tension that breaks a bond under load, for metres and a --density in kg/m³ [default:
    /// that of --made-of, or three times what the intact asset needs]
    #[arg(long, value_name = "PA", allow_hyphen_values = true, value_parser = numbers::positive::<f32>, help_heading = "Asset")]
    strength: Option<f32>,
    /// The most vertices in a convex hull, from 4 to 255
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_HULL_VERTICES, value_parser = clap::value_parser!(u32).range(4..=255), help_heading = "Asset")]
    hull_vertices: u32,
    /// The most hulls for a concave fragment, from 1 to 255
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_MAX_HULLS, value_parser = clap::value_parser!(u32).range(1..=255), help_heading = "Asset")]
    max_hulls: u32,
    /// Store vertices in 16 bits a component
    #[arg(long, help_heading = "Asset")]
    compact: bool,
    /// Leave out normals, UVs, colours and tangents
    #[arg(long, help_heading = "Asset")]
    positions_only: bool,
    /// Make each piece a chunk of N parts, and each of those of the next N, that falls whole and breaks when hit again
    #[arg(long, value_name = "N,...", value_parser = levels, help_heading = "Asset")]
    levels: Option<Levels>,
    /// Keep the model's own mesh too, to draw while it is whole [default: yes up to 4,096 triangles]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true, help_heading = "Asset")]
    whole_mesh: Option<bool>,
}

#[derive(Clone)]
struct Levels(Vec<u32>);

fn levels(text: &str) -> Result<Levels, String> {
    let count = |part: &str| part.trim().parse().ok().filter(|count| (2..=256).contains(count));
    let counts: Option<Vec<_>> = text.split(',').map(count).collect();
    let counts = counts.filter(|counts| counts.len() <= MAX_LEVELS as usize);
    counts.map(Levels).ok_or("expected up to 4 whole numbers from 2 to 256, such as 8,6".into())
}

/// Any two opposite corners of a box.
fn corners(text: &str) -> Result<[[f64; 3]; 2], String> {
    let [x0, y0, z0, x1, y1, z1] = numbers::coordinates(text)?;
    Ok([[x0, y0, z0], [x1, y1, z1]])
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let cure = "end it in .brisance, .rs, .c or .h, or use `brisance fracture`";
        self.asset.output.iter().try_for_each(|path| names::check(path, names::ASSET, cure))?;
        let reason = match self.asset.positions_only {
            true => "--positions-only keeps no UVs or colours; leave one of them out",
            false => "an asset holds no colour for cut faces; add --preview",
        };
        self.run.check(&Kept {
            uvs: !self.asset.positions_only,
            colour: false,
            materials: true,
            reason,
        })?;
        self.run.follow(&self.asset)
    }
}

impl Recipe for AssetOptions {
    fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    fn extension(&self) -> &str {
        self.format.as_deref().unwrap_or("brisance")
    }

    fn density_and_strength(&self) -> [Option<f64>; 2] {
        [self.density, self.strength].map(|given| given.map(f64::from))
    }

    fn needs(&self) -> Needs {
        let asset =
            if self.compact || self.positions_only { Rate::LEAN_ASSET } else { Rate::ASSET };
        let each = asset.and(Rate::hulls(self.hull_vertices));
        let parts = self.counts().iter().map(|&count| u64::from(count)).product();
        Needs { memory: if parts > 1 { each.in_parts(parts) } else { each }, ..Needs::default() }
    }

    fn make(&self, subject: Subject, order: Order<'_>) -> Result<Made> {
        let Order { cut, output, is_drawn, files } = order;
        let output = output.context("an asset needs -o or --out-dir")?;
        let in_file = || cut.model.path.display().to_string();
        subject.model().check_f32_pieces().with_context(in_file)?;
        let subject = cut.model.place(subject)?;
        let pieces = cut.run(&subject, Job::new().usual_min_size(SPECK).surfaces(is_drawn))?;

        let origin = cut.model.origin_of(&subject);
        let anchor_boxes: Vec<_> = (self.anchor_box.iter())
            .filter_map(|corners| Aabb::around(corners.map(|corner| origin.local(corner))))
            .collect();
        let anchor_height = self.anchor_below.map(|y| origin.local([0.0, y, 0.0])[1]);
        let materials = subject.model().palette.materials.iter();
        let names: Vec<_> = materials.map(|material| material.name.as_str()).collect();
        let options = Options::new()
            .hull_vertices(self.hull_vertices)
            .max_hulls(self.max_hulls)
            .compact(self.compact)
            .positions_only(self.positions_only)
            .anchor_boxes(&anchor_boxes)
            .material_names(&names);
        let options = anchor_height.map_or(options, |y| options.anchor_below(y));
        let options = self.whole_mesh.into_iter().fold(options, Options::whole_mesh);
        let bytes =
            bake::levels(&subject.solid(), &pieces, &options, self.counts(), cut.sites.seed())?;
        let asset = Asset::open(&bytes)?;
        let facts = Facts::of(asset)?;
        self.warn(&asset, &facts, origin);

        files.add(output, |out| out.write_all(&embed::contents(output, "asset", &bytes)))?;
        Ok(Made { summary: facts.text(output), lists_files: false, subject, pieces })
    }
}

impl AssetOptions {
    fn counts(&self) -> &[u32] {
        self.levels.as_ref().map_or(&[], |levels| &levels.0)
    }

    fn warn(&self, asset: &Asset<'_>, facts: &Facts<'_>, origin: Origin) {
        let wants_anchors = self.anchor_below.is_some() || !self.anchor_box.is_empty();
        if wants_anchors && facts.anchored == 0 {
            let place = origin.between(asset.bounds());
            console::note(format!("warning: nothing is anchored; the model lies {place}"));
        } else if facts.groups > 1 && facts.loose_groups > 0 {
            console::note(format!(
                "warning: the model is {} that do not touch, of which {} will fall before any hit",
                counted(facts.groups, "part"),
                facts.loose_groups
            ));
        }
        if facts.overlapping_hulls > 0 {
            console::note(format!(
                "warning: {} hulls are too small to be kept apart; raise --min-size, or move the \
                 model nearer to the origin with --origin",
                facts.overlapping_hulls
            ));
        }
    }
}
