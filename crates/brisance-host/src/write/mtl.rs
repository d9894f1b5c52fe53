//! The MTL file and the textures that stand beside an OBJ file.

use std::borrow::Cow;
use std::collections::HashMap;

use image::{GrayAlphaImage, GrayImage, Luma, LumaA, RgbaImage};

use super::materials::Materials;
use super::names::{Names, one_line, word};
use super::{Companion, GENERATOR};
use crate::model::pixels::Budget;
use crate::model::{Channel, Image, Model, MtlStatement};

pub(super) fn library_name(stem: &str) -> String {
    format!("{}.mtl", word(stem))
}

/// The images that the MTL file names, and then that file.
pub(super) fn companions<'a>(
    stem: &str,
    model: &'a Model,
    materials: &Materials,
) -> Vec<Companion<'a>> {
    let mut textures = Textures {
        images: &model.palette.images,
        prefix: word(stem),
        names: Names::default(),
        known: HashMap::new(),
        files: Vec::new(),
        budget: Budget::default(),
    };
    let mut library = format!("# {GENERATOR}\n");
    for material in materials.list() {
        library += &format!("newmtl {}\n", material.name);
        for line in &material.mtl {
            let text = match line.image {
                Some(image) => textures.map(line, image),
                None => Some(one_line(&line.text)),
            };
            library.extend(text.map(|text| text + "\n"));
        }
        library.push('\n');
    }
    let mut files = textures.files;
    files.push(Companion { name: library_name(stem), bytes: library.into_bytes().into() });
    files
}

/// One channel of an image, as an image of its own: few programs heed `-imfchan` or `-mm`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Extract {
    channel: Channel,
    levels: [u8; 256],
    /// What it is a map of.
    role: &'static str,
}

impl Extract {
    const OPACITY: &'static str = "opacity";

    fn of(line: &MtlStatement) -> Option<Self> {
        let roles = [("map_d", Self::OPACITY), ("map_Pr", "roughness"), ("map_Pm", "metalness")];
        let (_, role) = roles.into_iter().find(|(keyword, _)| line.is(keyword))?;
        Some(Self { channel: line.channel()?, levels: line.levels(|value| value), role })
    }
}

/// What stands for an image in the MTL file.
#[derive(Clone)]
enum Texture {
    Whole(String),
    Extracted(String),
    /// An opacity map that hides nothing.
    Needless,
}

struct Textures<'a> {
    images: &'a [Image],
    prefix: String,
    names: Names,
    known: HashMap<(usize, Option<Extract>), Texture>,
    files: Vec<Companion<'a>>,
    /// Past it, images are copied and their lines keep their options.
    budget: Budget,
}

impl<'a> Textures<'a> {
    /// The whole line, if it is needed.
    fn map(&mut self, line: &MtlStatement, image: usize) -> Option<String> {
        match self.texture(image, Extract::of(line)) {
            Texture::Whole(file) => Some(format!("{} {file}", line.text)),
            Texture::Extracted(file) => Some(format!("{} {file}", without_levels(&line.text))),
            Texture::Needless => None,
        }
    }

    fn texture(&mut self, index: usize, extract: Option<Extract>) -> Texture {
        if let Some(known) = self.known.get(&(index, extract)) {
            return known.clone();
        }
        let image = &self.images[index];
        let texture = match extract {
            Some(extract) => {
                self.extract(image, extract).unwrap_or_else(|| self.texture(index, None))
            }
            // Few programs that read OBJ read WebP.
            None => match (image.extension == "webp").then(|| self.decode(image)).flatten() {
                Some(pixels) => {
                    Texture::Whole(self.add_made(Image::encode(image.name.clone(), pixels)))
                }
                None => {
                    Texture::Whole(self.add(&image.name, image.extension, (&image.bytes).into()))
                }
            },
        };
        self.known.insert((index, extract), texture.clone());
        texture
    }

    fn extract(&mut self, image: &Image, extract: Extract) -> Option<Texture> {
        let pixels = self.decode(image)?;
        let (width, height) = pixels.dimensions();
        let level = |x, y| extract.levels[usize::from(extract.channel.of(pixels[(x, y)].0))];
        let name = format!("{}_{}", image.name, extract.role).trim_start_matches('_').to_owned();
        let made = if extract.role == Extract::OPACITY {
            // Blender takes its alpha, and most other programs its brightness.
            let both = GrayAlphaImage::from_fn(width, height, |x, y| LumaA([level(x, y); 2]));
            if both.iter().all(|&level| level == u8::MAX) {
                return Some(Texture::Needless);
            }
            Image::encode(name, both)
        } else {
            Image::encode(name, GrayImage::from_fn(width, height, |x, y| Luma([level(x, y)])))
        };
        Some(Texture::Extracted(self.add_made(made)))
    }

    fn decode(&mut self, image: &Image) -> Option<RgbaImage> {
        if self.budget.is_spent() {
            return None;
        }
        image.decode().inspect(|pixels| self.budget.count_pixels(pixels))
    }

    fn add_made(&mut self, image: Image) -> String {
        self.budget.count_bytes(&image);
        self.add(&image.name, image.extension, image.bytes.into())
    }

    /// Returns the file's name.
    fn add(&mut self, name: &str, extension: &str, bytes: Cow<'a, [u8]>) -> String {
        let name =
            format!("{}_{}.{extension}", self.prefix, self.names.take(&word(name), "texture"));
        self.files.push(Companion { name: name.clone(), bytes });
        name
    }
}

/// A map's line without `-imfchan` and `-mm`, and their values.
fn without_levels(text: &str) -> String {
    let mut is_kept = true;
    let kept = text.split(' ').filter(|word| {
        if word.starts_with('-') && word.parse::<f64>().is_err() {
            is_kept = !["-imfchan", "-mm"].contains(word);
        }
        is_kept
    });
    kept.collect::<Vec<_>>().join(" ")
}
