//! `brisance bake`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use brisance::bake::Options;
use brisance::body::Asset;
use brisance::math::Aabb;
use brisance_host::bake;
use brisance_host::job::{Job, Piece};

use super::describe::Facts;
use crate::console::{self, counted};
use crate::embed;
use crate::options::{CutOptions, Kept, Origin, PictureOptions, SPECK, names, numbers};

/// Fracture a model into an asset that a game can hit
///
/// Specks are merged into their neighbours, as by --min-size 0.02, unless that is given.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  brisance bake column.glb --cells 40 --anchor-below 0 --density 2400 -o column.brisance
  brisance bake wall.obj --cells 24 --compact --positions-only -o wall.rs"
)]
pub struct Bake {
    /// The asset: FILE.brisance, or source code as FILE.rs, FILE.c or FILE.h
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Write sites, volumes, inertia, bonds and the digest as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    cut: CutOptions,
    /// Anchor the fragments that reach down to this height
    #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = numbers::coordinate, help_heading = "Asset")]
    anchor_below: Option<f64>,
    /// Anchor the fragments whose surface touches this box; may be repeated
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = corners, help_heading = "Asset")]
    anchor_box: Vec<[[f64; 3]; 2]>,
    /// The mass of a unit of volume
    #[arg(long, value_name = "D", default_value_t = 1.0, allow_hyphen_values = true, value_parser = numbers::positive::<f32>, help_heading = "Asset")]
    density: f32,
    /// The most vertices in a fragment's convex hull, from 4 to 255
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_HULL_VERTICES, value_parser = clap::value_parser!(u32).range(4..=255), help_heading = "Asset")]
    hull_vertices: u32,
    /// Store vertices in 16 bits a component
    #[arg(long, help_heading = "Asset")]
    compact: bool,
    /// Leave out normals, UVs, colours and tangents
    #[arg(long, help_heading = "Asset")]
    positions_only: bool,
    #[command(flatten)]
    picture: PictureOptions,
}

/// Any two opposite corners of a box.
fn corners(text: &str) -> Result<[[f64; 3]; 2], String> {
    let [x0, y0, z0, x1, y1, z1] = numbers::coordinates(text)?;
    Ok([[x0, y0, z0], [x1, y1, z1]])
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let cure = "end it in .brisance, .rs, .c or .h, or use `brisance fracture`";
        names::check(&self.output, names::ASSET, cure)?;
        names::check_report(self.report.as_deref())?;
        let reason = match self.positions_only {
            true => "--positions-only keeps no UVs or colours; leave one of them out",
            false => "an asset holds no colour for cut faces; add --preview",
        };
        let kept = Kept { uvs: !self.positions_only, colour: false, reason };
        self.cut.interior.check(&kept, self.picture.preview.is_some())?;
        let mut paths =
            [&self.report, &self.picture.preview].into_iter().flatten().chain([&self.output]);
        paths.try_for_each(|path| self.cut.files().check(path))?;
        let subject = self.cut.load()?;
        let in_file = || self.cut.model.path.display().to_string();
        subject.model().check_f32_pieces().with_context(in_file)?;
        let subject = self.cut.model.place(subject)?;
        let job = Job::new().min_size(SPECK).surfaces(self.picture.preview.is_some());
        let pieces = self.cut.run(&subject, job)?;

        let origin = self.cut.model.origin_of(&subject);
        let anchor_boxes: Vec<_> = (self.anchor_box.iter())
            .filter_map(|corners| Aabb::around(corners.map(|corner| origin.local(corner))))
            .collect();
        let anchor_height = self.anchor_below.map(|y| origin.local([0.0, y, 0.0])[1]);
        let materials = subject.model().palette.materials.iter();
        let names: Vec<_> = materials.map(|material| material.name.as_str()).collect();
        let options = Options::new()
            .density(self.density)
            .hull_vertices(self.hull_vertices)
            .compact(self.compact)
            .positions_only(self.positions_only)
            .anchor_boxes(&anchor_boxes)
            .material_names(&names);
        let options = anchor_height.map_or(options, |y| options.anchor_below(y));
        let bytes = bake::asset(&subject.solid(), &pieces, &options)?;
        let asset = Asset::open(&bytes)?;
        let facts = Facts::of(asset)?;
        self.warn(&asset, &facts, origin);

        let mut files = self.cut.files();
        files.add(&self.output, |out| {
            out.write_all(&embed::contents(&self.output, "asset", &bytes))
        })?;
        if let Some(path) = &self.report {
            files.add(path, |out| self.cut.report(out, &subject, &pieces))?;
        }
        let surfaces: Vec<_> = pieces.list().iter().map(Piece::surface).collect();
        let preview = self.cut.interior.preview(subject.model());
        self.picture.add_to(&mut files, preview, &surfaces, &subject.model().palette)?;
        console::finish(files, facts.text(&self.output))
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
