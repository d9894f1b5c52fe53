//! The options that all the modules take. They are the command's flags, with its defaults.

use brisance::math::{Aabb, Vec3};
use brisance::{Interior, bake};
use brisance_host::job::{Cracks, Grain, Style};

use crate::{Request, Result};

/// The share of the mean volume under which baking merges a fragment by default.
pub const SPECK: f64 = 0.02;

const MAX_CELLS: u32 = 4_000_000;

/// Takes points of the model to where its solid has them.
#[derive(Clone, Copy, Default)]
pub struct Origin(pub [f64; 3]);

impl Origin {
    fn local(self, point: [f64; 3]) -> [f32; 3] {
        (Vec3::from(point) - Vec3::from(self.0)).cast().to_array()
    }
}

/// Each pattern with the options that it follows, so that the rest are refused.
const PATTERNS: [(&str, Style, &[&str]); 7] = [
    ("uniform", Style::Uniform, &[]),
    ("even", Style::Even, &[]),
    ("impact", Style::Impact, &["impact", "radius"]),
    ("radial", Style::Radial, &["impact", "radius", "spokes", "normal", "jitter"]),
    ("planar", Style::Planar, &["normal"]),
    ("bricks", Style::Bricks, &["normal", "proportions", "jitter"]),
    ("masonry", Style::Masonry, &["normal", "proportions"]),
];

/// All that decides the pieces.
pub struct Cut {
    /// The pattern and the roughness.
    pub cracks: Cracks,
    /// Those that were given in place of a pattern.
    pub sites: Option<Vec<[f32; 3]>>,
    /// The share of the mean volume under which a fragment is merged.
    pub min_size: Option<f64>,
    /// How cut faces get their UVs.
    pub interior: Interior,
}

impl Cut {
    /// Reads the options. A model that `is_made_up` of parts or kinds has a count and patterns of
    /// its own.
    pub fn take(request: &mut Request<'_>, origin: Origin, is_made_up: bool) -> Result<Self> {
        let min_size = request.number("minSize")?;
        if min_size.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            Err("invalid minSize: expected a share of the mean volume, from 0 to 1")?;
        }
        let interior = match request.numbers("interiorUv")? {
            Some(uv) => Interior::atlas(uv.map(|part| part as f32)),
            None => Interior::planar(request.float("interiorScale")?.unwrap_or(1.0)),
        };
        if !interior.is_finite() {
            Err("invalid interiorScale or interiorUv: expected finite numbers")?;
        }
        let mut cracks = Cracks::default();
        cracks.seed = request.seed("seed")?.unwrap_or_default();
        cracks.rough = request.float("rough")?;
        cracks.rough_detail = request.float("roughDetail")?;
        cracks.grain = request.vector("grain")?.map(Grain::Along);
        let mut sites = request.floats("sites")?;
        match &mut sites {
            Some(sites) => sites.iter_mut().for_each(|at| *at = origin.local(at.map(f64::from))),
            None => take_pattern(request, &mut cracks, origin, is_made_up)?,
        }
        Ok(Self { cracks, sites, min_size, interior })
    }
}

fn take_pattern(
    request: &mut Request<'_>,
    cracks: &mut Cracks,
    origin: Origin,
    is_made_up: bool,
) -> Result<()> {
    cracks.cells = request.count("cells")?;
    if !cracks.cells.map_or(is_made_up, |cells| (1..=MAX_CELLS).contains(&cells)) {
        Err("give `cells`, from 1 to 4,000,000, or `sites`")?;
    }
    let options: &[_] = match request.text("pattern")? {
        Some(name) => {
            let (_, style, options) = PATTERNS.iter().find(|pattern| pattern.0 == name).ok_or(
                "invalid pattern: expected uniform, even, impact, radial, planar, bricks or masonry",
            )?;
            cracks.style = Some(*style);
            options
        }
        None if is_made_up => &["impact", "radius", "spokes", "normal", "proportions", "jitter"],
        None => &["impact", "radius"],
    };
    for &name in options {
        match name {
            "impact" => cracks.impact = request.numbers(name)?.map(|point| origin.local(point)),
            "radius" if cracks.style.is_none() && cracks.impact.is_none() && !is_made_up => {}
            "radius" => cracks.radius = request.float(name)?,
            "spokes" => cracks.spokes = request.count(name)?,
            "normal" => cracks.normal = request.vector(name)?,
            "proportions" => cracks.proportions = request.vector(name)?,
            _ => cracks.jitter = request.float(name)?,
        }
    }
    Ok(())
}

/// All that an asset has beyond its pieces.
pub struct Baking {
    options: bake::Options<'static>,
    anchor_boxes: Vec<Aabb>,
}

impl Baking {
    /// Reads the options.
    pub fn take(request: &mut Request<'_>) -> Result<Self> {
        use bake::Options;
        let mut options = Options::new();
        options = request.float("density")?.into_iter().fold(options, Options::density);
        options = request.float("strength")?.into_iter().fold(options, Options::strength);
        options = request.float("anchorBelow")?.into_iter().fold(options, Options::anchor_below);
        options = request.count("hullVertices")?.into_iter().fold(options, Options::hull_vertices);
        options = request.count("maxHulls")?.into_iter().fold(options, Options::max_hulls);
        options = request.flag("compact")?.into_iter().fold(options, Options::compact);
        let boxes = request.all("anchorBoxes", Request::floats::<3>)?;
        let around = |corners: Vec<_>| Aabb::around(<[_; 2]>::try_from(corners).ok()?);
        let anchor_boxes = boxes.into_iter().map(around).collect::<Option<_>>();
        let anchor_boxes = anchor_boxes.ok_or("invalid anchorBoxes: expected six numbers each")?;
        Ok(Self { options, anchor_boxes })
    }

    /// The baker's options.
    pub fn options(&self) -> bake::Options<'_> {
        self.options.anchor_boxes(&self.anchor_boxes)
    }
}
