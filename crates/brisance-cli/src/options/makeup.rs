//! What the model is made of.

use brisance_host::makeup::{Kind, Makeup};
use brisance_host::model::Model;

use crate::console;

#[derive(clap::Args)]
pub struct MakeupOptions {
    /// Break it as stone, wood, glass, brick, ceramic or unbreakable; with NAME=, only the node or
    /// material of that name, as `inspect` lists them; may be repeated
    #[arg(long, value_name = "[NAME=]KIND", value_parser = made_of, help_heading = "Pieces")]
    made_of: Vec<(Option<String>, Kind)>,

    /// Keep the model's own bricks or planks apart: each is one piece, or has its share of --cells
    #[arg(long, help_heading = "Pieces")]
    parts: bool,

    /// These come from the subcommand's own flags.
    #[arg(skip)]
    pub density: Option<f64>,
    #[arg(skip)]
    pub strength: Option<f64>,

    /// Whether a model may lack a name, as one of many may.
    #[arg(skip)]
    pub is_lenient: bool,
}

impl MakeupOptions {
    pub fn kinds(&self) -> Vec<Kind> {
        self.made_of.iter().map(|&(_, kind)| kind).collect()
    }

    pub fn makeup(&self, model: &Model, needs_parts: bool) -> Makeup {
        let (mut makeup, known) =
            (Makeup::new().parts(self.parts || needs_parts), model.part_names());
        for (name, kind) in &self.made_of {
            match name {
                Some(name) if self.is_lenient && !known.contains(&&**name) => {
                    console::note(format_args!("note: it has no node or material {name:?}"));
                }
                Some(name) => makeup = makeup.named(name, *kind),
                None => makeup = makeup.made_of(*kind),
            }
        }
        makeup = self.density.into_iter().fold(makeup, Makeup::density);
        self.strength.into_iter().fold(makeup, Makeup::strength)
    }
}

/// A name may hold `=` itself, and a kind does not.
fn made_of(text: &str) -> Result<(Option<String>, Kind), String> {
    let (name, word) =
        text.rsplit_once('=').map_or((None, text), |(name, word)| (Some(name), word));
    let kind = Kind::from_name(word.trim()).ok_or_else(|| {
        format!("expected one of {}, alone or after NAME=", Kind::ALL.map(Kind::name).join(", "))
    })?;
    Ok((name.map(str::to_owned), kind))
}
