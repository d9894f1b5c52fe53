//! Colours for stresses, and the bar that tells what they mean.

use brisance::math::Vec3;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::model::srgb::decode_srgb;

/// From no stress to the most, in sRGB. They get lighter, so they can be told apart in grey too.
const STOPS: [[f32; 3]; 5] =
    [[0.16, 0.2, 0.5], [0.5, 0.2, 0.62], [0.84, 0.27, 0.4], [0.98, 0.56, 0.16], [0.98, 0.92, 0.3]];
const GREY: Vec3 = Vec3::new(0.42, 0.42, 0.42);
const FONT: RasterHeight = RasterHeight::Size20;
const LINE: usize = FONT.val();
const PAPER: [u8; 3] = [250; 3];
const LABELS: usize = 5;
/// The most characters in a label, as in `1.23e-12 Pa`.
const LABEL_LENGTH: usize = 11;

/// The colours of the stresses from zero to a peak.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    peak: f32,
}

impl Scale {
    pub(super) fn of(stresses: &[Option<f32>]) -> Self {
        let finite = stresses.iter().flatten().filter(|stress| stress.is_finite());
        Self { peak: finite.fold(0.0, |peak, &stress| stress.max(peak)) }
    }

    /// In linear red, green and blue.
    pub(super) fn colour(self, stress: Option<f32>) -> Vec3 {
        let Some(stress) = stress.filter(|stress| !stress.is_nan()) else { return GREY };
        let share = if self.peak > 0.0 { stress / self.peak } else { 0.0 };
        blend(share).to_array().map(decode_srgb).into()
    }

    /// The width of the strip for the bar in a picture of this size. A small one has none.
    pub(super) fn strip_width([width, height]: [u32; 2]) -> u32 {
        let strip = (2 * LINE + LABEL_LENGTH * letter_width()) as u32;
        if width >= 2 * strip && height as usize >= 2 * LABELS * LINE { strip } else { 0 }
    }

    /// The strip, row by row.
    pub(super) fn strip(self, width: usize, height: usize) -> Vec<[u8; 3]> {
        let mut pixels = vec![PAPER; width * height];
        let (top, length) = (height / 5, height * 3 / 5);
        for row in 0..=length {
            let colour = blend(1.0 - row as f32 / length as f32).to_array();
            let bar = &mut pixels[(top + row) * width + LINE / 2..][..LINE];
            bar.fill(colour.map(|part| (part * 255.0) as u8));
        }
        let mut write = |text: &str, left: usize, top: usize| {
            let letters = text.chars().filter_map(|it| get_raster(it, FontWeight::Regular, FONT));
            for (place, letter) in letters.enumerate() {
                for (row, inks) in letter.rows().enumerate() {
                    let start = (top + row) * width + left + place * letter_width();
                    for (pixel, &ink) in pixels[start..].iter_mut().zip(inks) {
                        *pixel = pixel.map(|paper| paper.saturating_sub(ink));
                    }
                }
            }
        };
        write("stress", LINE / 2, top - 2 * LINE);
        for step in 0..LABELS {
            let middle = top + length - length * step / (LABELS - 1);
            let stress = self.peak * (step as f32 / (LABELS - 1) as f32);
            write(&pascals(stress), 2 * LINE - LINE / 4, middle - LINE / 2);
        }
        pixels
    }
}

fn letter_width() -> usize {
    get_raster_width(FontWeight::Regular, FONT)
}

fn blend(share: f32) -> Vec3 {
    let place = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let below = (place as usize).min(STOPS.len() - 2);
    let (low, high) = (Vec3::from(STOPS[below]), Vec3::from(STOPS[below + 1]));
    low + (high - low) * (place - below as f32)
}

/// To three figures, as in `70.6 kPa`.
fn pascals(stress: f32) -> String {
    let units = [(1e9, "GPa"), (1e6, "MPa"), (1e3, "kPa"), (1.0, "Pa"), (1e-3, "mPa")];
    match units.into_iter().find(|&(unit, _)| (unit..1e3 * unit).contains(&stress)) {
        Some((unit, name)) => {
            let number = stress / unit;
            let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
            format!("{number:.decimals$} {name}")
        }
        None if stress == 0.0 => "0".into(),
        None => format!("{stress:.2e} Pa"),
    }
}

#[test]
fn labels_have_three_figures_and_a_unit() {
    let labels = [0.0, 0.25, 70_632.0, 3e6, 1.234e-12].map(pascals);
    assert_eq!(labels, ["0", "250 mPa", "70.6 kPa", "3.00 MPa", "1.23e-12 Pa"]);
}
