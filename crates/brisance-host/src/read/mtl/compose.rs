//! Making the images that glTF needs from those that an MTL file names.
//!
//! MTL has an image for each property, of any kind and with options. glTF wants PNG or JPEG, opacity
//! in the colour's alpha, roughness and metalness in one image, and normals in place of heights.

use std::collections::HashMap;
use std::rc::Rc;

use image::{Rgba, RgbaImage};

use crate::model::pixels::{Budget, MOST_SIDE, is_opaque};
use crate::model::{Channel, Image, MtlStatement, Point};

/// As many as one material reads at a time.
const KEPT_IMAGES: usize = 2;
/// No format says how high a bump is. Here white stands over black by this share of the width.
const BUMP_HEIGHT: f64 = 0.01;
/// How far the channels of a grey may differ, as in a JPEG file.
const GREY_SLACK: u8 = 8;

/// Where a map lies, with `v` running up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub scale: [f64; 2],
    pub offset: [f64; 2],
    pub is_clamped: bool,
}

impl Placement {
    pub(super) fn of(line: &MtlStatement) -> Self {
        let is_clamped =
            line.after("-clamp").next().is_some_and(|on| on.eq_ignore_ascii_case("on"));
        Self { scale: line.option("-s", [1.0; 2]), offset: line.option("-o", [0.0; 2]), is_clamped }
    }

    /// How many times this repeats within one repeat of `frame`.
    fn repeats(self, frame: Self) -> [f64; 2] {
        [0, 1].map(|k| if frame.scale[k] == 0.0 { 1.0 } else { self.scale[k] / frame.scale[k] })
    }

    /// Whether every repeat of `frame` shows the same part of this.
    pub(super) fn fits(self, frame: Self) -> bool {
        let is_whole = |count: f64| (count - count.round()).abs() < 1e-4;
        self == frame
            || (!self.is_clamped
                && !frame.is_clamped
                && self.repeats(frame).into_iter().all(is_whole))
    }
}

/// Where one channel of a new image comes from.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub image: usize,
    pub channel: Channel,
    pub levels: [u8; 256],
    pub placement: Placement,
}

#[derive(Clone, Copy)]
pub(in crate::read) struct Traits {
    pub is_grey: bool,
    pub is_opaque: bool,
}

/// The images of a palette, to which composed ones are added.
#[derive(Default)]
pub(in crate::read) struct Composer {
    pub images: Vec<Image>,
    budget: Budget,
    recent: Vec<(usize, Rc<RgbaImage>)>,
    /// `None` for an image that cannot be decoded.
    traits: HashMap<usize, Option<Traits>>,
    /// By the printed form of how each was made.
    composed: HashMap<String, usize>,
}

impl Composer {
    pub(super) fn pixels(&mut self, image: usize) -> Option<Rc<RgbaImage>> {
        if let Some((_, pixels)) = self.recent.iter().find(|(known, _)| *known == image) {
            return Some(pixels.clone());
        }
        if self.budget.is_spent() || matches!(self.traits.get(&image), Some(None)) {
            return None;
        }
        let Some(pixels) = self.images[image].decode().map(Rc::new) else {
            self.traits.insert(image, None);
            return None;
        };
        self.budget.count_pixels(&pixels);
        self.recent.truncate(KEPT_IMAGES - 1);
        self.recent.insert(0, (image, pixels.clone()));
        Some(pixels)
    }

    pub(in crate::read) fn traits(&mut self, image: usize) -> Option<Traits> {
        if !self.traits.contains_key(&image) {
            let pixels = self.pixels(image)?;
            let is_grey = pixels.pixels().all(|&Rgba([red, green, blue, _])| {
                red.abs_diff(green).max(green.abs_diff(blue)) <= GREY_SLACK
            });
            self.traits.insert(image, Some(Traits { is_grey, is_opaque: is_opaque(&pixels) }));
        }
        self.traits[&image]
    }

    /// An image of these red, green, blue and alpha, to be placed as `frame`. A channel with no
    /// layer is full. With `is_height`, it is the normal map of the red one.
    pub(super) fn compose(
        &mut self,
        layers: &[Option<Layer>; 4],
        frame: Placement,
        is_height: bool,
    ) -> Option<usize> {
        let recipe = format!("{layers:?}{frame:?}{is_height}");
        if let Some(&known) = self.composed.get(&recipe) {
            return Some(known);
        }
        let mut sources = Vec::new();
        for (channel, layer) in layers.iter().enumerate() {
            if let Some(layer) = layer {
                sources.push((channel, layer, self.pixels(layer.image)?));
            }
        }
        let side = |axis: usize| {
            let sides = sources.iter().map(|(_, layer, pixels)| {
                let own = f64::from([pixels.width(), pixels.height()][axis]);
                own * layer.placement.repeats(frame)[axis].abs()
            });
            sides.fold(1.0, f64::max).min(MOST_SIDE.into()) as u32
        };
        if self.budget.is_spent() {
            return None;
        }
        let mut made = RgbaImage::from_pixel(side(0), side(1), Rgba([u8::MAX; 4]));
        for (channel, layer, pixels) in &sources {
            copy_layer(layer, pixels, frame, *channel, &mut made);
        }
        if is_height {
            made = normals_of_heights(&made);
        }
        let mut names: Vec<_> =
            sources.iter().map(|s| self.images[s.1.image].name.as_str()).collect();
        names.dedup();
        self.budget.count_pixels(&made);
        let made = Image::encode(names.join("-"), made);
        self.budget.count_bytes(&made);
        self.images.push(made);
        Some(*self.composed.entry(recipe).or_insert(self.images.len() - 1))
    }
}

fn copy_layer(
    layer: &Layer,
    source: &RgbaImage,
    frame: Placement,
    channel: usize,
    made: &mut RgbaImage,
) {
    let own = layer.placement;
    // Which column of the source is under each of ours, or which row, counted upwards.
    let under = |axis: usize, ours: u32, theirs: u32| -> Vec<u32> {
        let place = |index: u32| {
            let at = (f64::from(index) + 0.5) / f64::from(ours);
            let at = (at - frame.offset[axis]) * own.repeats(frame)[axis] + own.offset[axis];
            let at = if own.is_clamped { at } else { at - at.floor() };
            ((at * f64::from(theirs)) as u32).min(theirs - 1)
        };
        (0..ours).map(place).collect()
    };
    let columns = under(0, made.width(), source.width());
    let rows = under(1, made.height(), source.height());
    for (pixels, row) in made.rows_mut().zip(rows.iter().rev()) {
        for (pixel, &column) in pixels.zip(&columns) {
            let level = layer.channel.of(source[(column, source.height() - 1 - row)].0);
            pixel[channel] = layer.levels[usize::from(level)];
        }
    }
}

/// Tangent-space normals, with green up the image.
fn normals_of_heights(heights: &RgbaImage) -> RgbaImage {
    let (wide, high) = heights.dimensions();
    let at = |x: u32, y: u32| f64::from(heights[(x % wide, y % high)][0]) / 255.0;
    let steepness = BUMP_HEIGHT * f64::from(wide) / 2.0;
    RgbaImage::from_fn(wide, high, |x, y| {
        let right = at(x + wide - 1, y) - at(x + 1, y);
        let up = at(x, y + 1) - at(x, y + high - 1);
        let normal = Point::new(right * steepness, up * steepness, 1.0).normalized();
        let [x, y, z] =
            normal.unwrap_or_default().to_array().map(|part| (128.0 + 127.5 * part) as u8);
        Rgba([x, y, z, u8::MAX])
    })
}
