//! The options that all the modules take. They are the command's flags, with its defaults.

use brisance::math::{Aabb, Vec3};
use brisance::{Interior, Pattern, Solid, bake};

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

/// All that decides the pieces.
pub struct Cut {
    /// Those that were given, or that the pattern scattered.
    pub sites: Vec<[f32; 3]>,
    /// The share of the mean volume under which a fragment is merged.
    pub min_size: Option<f64>,
    /// How cut faces get their UVs.
    pub interior: Interior,
}

impl Cut {
    /// Reads the options, and scatters the sites.
    pub fn take(request: &mut Request<'_>, solid: &Solid<'_>, origin: Origin) -> Result<Self> {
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
        let sites = match request.floats("sites")? {
            Some(sites) => sites.iter().map(|site| origin.local(site.map(f64::from))).collect(),
            None => scatter(request, solid, origin)?,
        };
        Ok(Self { sites, min_size, interior })
    }
}

fn scatter(request: &mut Request<'_>, solid: &Solid<'_>, origin: Origin) -> Result<Vec<[f32; 3]>> {
    let cells = request.count("cells")?.filter(|cells| (1..=MAX_CELLS).contains(cells));
    let cells = cells.ok_or("give `cells`, from 1 to 4,000,000, or `sites`")?;
    let pattern = pattern(request, solid, origin)?;
    Ok(pattern.scatter(solid, &mut vec![[0.0; 3]; cells as usize])?.to_vec())
}

/// A pattern takes only the options that it follows, so that the rest are refused.
fn pattern(request: &mut Request<'_>, solid: &Solid<'_>, origin: Origin) -> Result<Pattern> {
    let name = request.text("pattern")?;
    let is_aimed = matches!(name, None | Some("impact" | "radial"));
    let impact = if is_aimed { request.numbers("impact")? } else { None };
    let point = impact.map_or(solid.bounds().centre().into(), |point| origin.local(point));
    let implied = if impact.is_some() { "impact" } else { "uniform" };
    let (mut pattern, options): (_, &[_]) = match name.unwrap_or(implied) {
        "uniform" => (Pattern::uniform(), &[]),
        "even" => (Pattern::even(), &[]),
        "impact" => (Pattern::impact(point), &["radius"]),
        "radial" => (Pattern::radial(point), &["radius", "spokes", "normal", "jitter"]),
        "planar" => (Pattern::planar(), &["normal"]),
        "bricks" => (Pattern::bricks(), &["normal", "proportions", "jitter"]),
        _ => Err("invalid pattern: expected uniform, even, impact, radial, planar or bricks")?,
    };
    for &name in options {
        let changed = match name {
            "radius" => request.float(name)?.map(|radius| pattern.radius(radius)),
            "spokes" => request.count(name)?.map(|spokes| pattern.spokes(spokes)),
            "normal" => request.vector(name)?.map(|normal| pattern.normal(normal)),
            "proportions" => request.vector(name)?.map(|sides| pattern.proportions(sides)),
            _ => request.float(name)?.map(|jitter| pattern.jitter(jitter)),
        };
        pattern = changed.unwrap_or(pattern);
    }
    Ok(pattern.seed(request.seed("seed")?.unwrap_or_default()))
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
