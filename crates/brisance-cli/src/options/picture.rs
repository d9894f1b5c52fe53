//! Whether and how to draw the result.

use std::path::PathBuf;

use brisance_host::model::{Palette, Surface};
use brisance_host::preview::Preview;
use brisance_host::write::Files;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::numbers;
use crate::console::Progress;

#[derive(clap::Args)]
pub struct PictureOptions {
    /// Draw the result, as a PNG file
    #[arg(long, value_name = "OUT.png", help_heading = "Picture")]
    #[arg(value_parser = PathBufValueParser::new().try_map(png))]
    pub preview: Option<PathBuf>,

    /// The picture's size in pixels [default: 1200x900, or 400x300 for each on a contact sheet]
    #[arg(long, value_name = "WxH", requires = "preview", help_heading = "Picture")]
    #[arg(value_parser = size)]
    pub preview_size: Option<[u32; 2]>,

    /// How far apart the picture moves pieces, as a share of their distance from the middle
    #[arg(long, value_name = "F", requires = "preview", help_heading = "Picture")]
    #[arg(value_parser = numbers::not_negative::<f32>)]
    explode: Option<f32>,

    /// Where the eye is, in degrees: round from +Z towards +X, and up towards +Y
    #[arg(long, value_name = "ROUND,UP", requires = "preview", help_heading = "Picture")]
    #[arg(value_parser = numbers::list::<f32, 2>, allow_hyphen_values = true)]
    view: Option<[f32; 2]>,
}

impl PictureOptions {
    /// Adds the picture to `files`, if one is wanted, with the flags applied to `preview`.
    pub fn add_to(
        &self,
        files: &mut Files,
        preview: Preview<'_>,
        surfaces: &[&Surface],
        palette: &Palette,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.preview else { return Ok(()) };
        let preview = self.apply(preview);
        let picture = Progress::spinner("Drawing").during(|_| preview.render(surfaces, palette));
        Ok(files.add(path, |out| picture.write_png(out))?)
    }

    pub fn apply<'a>(&self, mut preview: Preview<'a>) -> Preview<'a> {
        if let Some([width, height]) = self.preview_size {
            preview = preview.size(width, height);
        }
        if let Some([round, up]) = self.view {
            preview = preview.view(round, up);
        }
        self.explode.into_iter().fold(preview, Preview::explode)
    }
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    let fits = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    if fits { Ok(path) } else { Err("the picture is a PNG file, so end its name in .png") }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let most = Preview::MAX_SIDE;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=most).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or_else(|| format!("expected a size such as 800x600, with sides from 1 to {most}"))
}
