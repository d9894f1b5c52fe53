//! How cut faces look.

use brisance::Interior;
use brisance_host::makeup::Cuts;
use brisance_host::model::Model;
use brisance_host::model::decode_srgb;
use brisance_host::preview::Preview;

use super::numbers;
use crate::console;
use crate::exit::Usage;

#[derive(clap::Args)]
pub struct InteriorOptions {
    /// How many times a texture repeats in one unit of a cut face [default: 1]
    #[arg(long = "interior-scale", value_name = "S", value_parser = scale, help_heading = "Cut faces")]
    scale: Option<f32>,

    /// Colour cut faces from this point of the model's texture; 0,0 is its top left and 1,1 its bottom right
    #[arg(
        long = "interior-uv",
        value_name = "U,V",
        allow_hyphen_values = true,
        help_heading = "Cut faces"
    )]
    #[arg(value_parser = uv, conflicts_with = "scale")]
    pub uv: Option<[f32; 2]>,

    /// The colour of cut faces, such as c8784b; or `surface`, for that of each piece's own surface
    #[arg(long = "interior-colour", alias = "interior-color", value_name = "RRGGBB|surface")]
    #[arg(value_parser = colour, help_heading = "Cut faces")]
    colour: Option<Colour>,
}

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Given([f32; 3]),
    OfSurface,
}

/// What the main output keeps of a cut face's looks.
pub struct Kept {
    pub uvs: bool,
    pub colour: bool,
    pub materials: bool,
    /// Why it keeps no more, and the cure.
    pub reason: &'static str,
}

impl InteriorOptions {
    /// Refuses, before any work, a flag that no output would show.
    pub fn check(&self, kept: &Kept, has_preview: bool) -> Result<(), Usage> {
        if self.colour == Some(Colour::OfSurface) && self.uv.is_some() {
            return Err(Usage(
                "--interior-colour surface and --interior-uv disagree: leave one out".into(),
            ));
        }
        let ignored = [
            ("scale", self.scale.is_some() && !kept.uvs),
            ("uv", self.uv.is_some() && !kept.uvs && !has_preview),
            ("colour", self.colour == Some(Colour::OfSurface) && !kept.materials && !has_preview),
            ("colour", self.colour().is_some() && !kept.colour && !has_preview),
        ];
        match ignored.into_iter().find(|&(_, is_ignored)| is_ignored) {
            Some((flag, _)) => {
                Err(Usage(format!("--interior-{flag} would change nothing: {}", kept.reason)))
            }
            None => Ok(()),
        }
    }

    pub fn warn_about(&self, model: &Model) {
        if self.uv.is_some() && model.palette.images.is_empty() {
            console::note("warning: the model has no texture for --interior-uv to pick a point of");
        }
    }

    /// The one colour that was given.
    pub fn colour(&self) -> Option<[f32; 3]> {
        match self.colour? {
            Colour::Given(colour) => Some(colour),
            Colour::OfSurface => None,
        }
    }

    pub fn cuts(&self) -> Cuts {
        match (self.colour, self.uv) {
            (Some(Colour::OfSurface), _) => Cuts::OfSurface,
            (None, None) => Cuts::OfKind,
            _ => Cuts::Plain,
        }
    }

    pub fn mapping(&self) -> Interior {
        self.uv.map_or(Interior::planar(self.scale.unwrap_or(1.0)), Interior::atlas)
    }

    pub fn preview<'a>(&self, model: &'a Model) -> Preview<'a> {
        let preview = self.uv.into_iter().fold(Preview::new().model(model), Preview::interior_uv);
        self.colour().into_iter().fold(preview, Preview::interior_colour)
    }
}

/// Bounded, so that UVs are finite on a model of any size.
fn scale(text: &str) -> Result<f32, String> {
    let scale = numbers::positive(text)?;
    if scale <= 1e12 { Ok(scale) } else { Err("expected at most 1e12".into()) }
}

fn uv(text: &str) -> Result<[f32; 2], String> {
    let uv: [f32; 2] = numbers::list(text)?;
    if uv.iter().all(|part| (0.0..=1.0).contains(part)) {
        return Ok(uv);
    }
    Err("expected numbers from 0 to 1; divide pixels by the texture's width and height".into())
}

/// Six hexadecimal digits of sRGB, as linear red, green and blue.
fn colour(text: &str) -> Result<Colour, &'static str> {
    if text.eq_ignore_ascii_case("surface") {
        return Ok(Colour::OfSurface);
    }
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour);
    let [_, levels @ ..] =
        value.ok_or("expected six hexadecimal digits, such as c8784b, or `surface`")?.to_be_bytes();
    Ok(Colour::Given(levels.map(|level| decode_srgb(f32::from(level) / 255.0))))
}
