//! Many pictures as one, each with its name beneath.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Picture, Preview};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);
const LETTER_WIDTH: u32 = get_raster_width(FONT.0, FONT.1) as u32;
const LABEL_HEIGHT: u32 = 26;
const GAP: u32 = 4;
const USUAL_WIDTH: u32 = 400;

const PAPER: [u8; 3] = [36, 38, 42];
const INK: [u8; 3] = [240, 240, 240];
const FAILED: [u8; 3] = [120, 36, 36];

/// A contact sheet: pictures of one size in rows, about as many across as down.
///
/// ```
/// use brisance_host::model::Palette;
/// use brisance_host::preview::{Preview, Sheet};
///
/// let mut sheet = Sheet::new(2, Some([64, 48]))?;
/// sheet.add("floor", Some(&Preview::new().size(64, 48).render(&[], &Palette::default())));
/// sheet.add("barrel", None);
/// assert!(sheet.picture().size()[0] > 2 * 64);
/// # Ok::<(), brisance_host::preview::SheetTooLarge>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheet {
    whole: Picture,
    picture_size: [u32; 2],
    columns: u32,
    added: u32,
}

/// A side of a [`Sheet`] would be over [`Preview::MAX_SIDE`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{count} pictures of this size do not fit a sheet of {} pixels a side", Preview::MAX_SIDE)]
pub struct SheetTooLarge {
    count: usize,
}

impl Sheet {
    /// Room for `count` pictures of this size. Without one they are 400 × 300, or as large as fits.
    ///
    /// # Errors
    /// If they do not fit.
    pub fn new(count: usize, picture_size: Option<[u32; 2]>) -> Result<Self, SheetTooLarge> {
        let too_large = SheetTooLarge { count };
        let count = u32::try_from(count.max(1)).map_err(|_| too_large)?;
        let columns = (count - 1).isqrt() + 1;
        let rows = count.div_ceil(columns);
        let room = |places: u32| ((Preview::MAX_SIDE - GAP) / places).saturating_sub(GAP);
        let [most_width, most_height] = [room(columns), room(rows).saturating_sub(LABEL_HEIGHT)];
        let usual = USUAL_WIDTH.min(most_width).min(most_height * 4 / 3);
        let [width, height] = picture_size.unwrap_or([usual, usual * 3 / 4]);
        if !((1..=most_width).contains(&width) && (1..=most_height).contains(&height)) {
            return Err(too_large);
        }
        let size = [columns * (width + GAP) + GAP, rows * (height + LABEL_HEIGHT + GAP) + GAP];
        let whole = Picture { size, pixels: vec![PAPER; (size[0] * size[1]) as usize] };
        Ok(Self { whole, picture_size: [width, height], columns, added: 0 })
    }

    /// The size to draw each picture at.
    pub fn picture_size(&self) -> [u32; 2] {
        self.picture_size
    }

    /// Fills the next place, if there is one. With no picture, it is marked as failed. A name that
    /// is too long loses its middle, and letters other than Latin ones show as `?`.
    pub fn add(&mut self, name: &str, picture: Option<&Picture>) {
        let [width, height] = self.picture_size;
        let left = GAP + self.added % self.columns * (width + GAP);
        let top = GAP + self.added / self.columns * (height + LABEL_HEIGHT + GAP);
        if top >= self.whole.size[1] {
            return;
        }
        self.added += 1;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            *self.pixel(left + x, top + y) = picture.map_or(FAILED, |picture| {
                let is_inside = x < picture.size[0] && y < picture.size[1];
                if is_inside { picture.pixels[(y * picture.size[0] + x) as usize] } else { PAPER }
            });
        }
        if picture.is_none() {
            self.print("failed", left, top + height.saturating_sub(LABEL_HEIGHT) / 2);
        }
        self.print(name, left, top + height + GAP);
    }

    /// The sheet so far.
    pub fn picture(&self) -> &Picture {
        &self.whole
    }

    /// Centres a line in the place that starts at `left`.
    fn print(&mut self, text: &str, left: u32, top: u32) {
        let width = self.picture_size[0];
        let letters = shortened(text, (width / LETTER_WIDTH) as usize);
        let start = left + (width - letters.len() as u32 * LETTER_WIDTH) / 2;
        let raster = |letter| get_raster(letter, FONT.0, FONT.1);
        let glyphs = letters.into_iter().filter_map(|letter| raster(letter).or(raster('?')));
        for (glyph, left) in glyphs.zip((start..).step_by(LETTER_WIDTH as usize)) {
            for (row, y) in glyph.rows().zip(top..) {
                for (&cover, x) in row.iter().zip(left..) {
                    let pixel = self.pixel(x, y);
                    *pixel = [0, 1, 2].map(|k| mix(pixel[k], INK[k], cover));
                }
            }
        }
    }

    fn pixel(&mut self, x: u32, y: u32) -> &mut [u8; 3] {
        &mut self.whole.pixels[(y * self.whole.size[0] + x) as usize]
    }
}

/// The names of a pack often differ only at their ends.
fn shortened(text: &str, most: usize) -> Vec<char> {
    let mut letters: Vec<_> = text.chars().collect();
    if letters.len() > most {
        let kept = most.saturating_sub(2);
        let middle = kept / 2..letters.len() - kept.div_ceil(2);
        letters.splice(middle, std::iter::repeat_n('.', most - kept));
    }
    letters
}

fn mix(under: u8, over: u8, cover: u8) -> u8 {
    let cover = u32::from(cover);
    ((u32::from(under) * (255 - cover) + u32::from(over) * cover) / 255) as u8
}
