//! How rough the cuts are.

use brisance::Rough;
use brisance_host::job::{Cracks, Grain};
use brisance_host::makeup::Kind;

use super::numbers;
use crate::exit::Usage;

#[derive(clap::Args)]
pub struct RoughOptions {
    /// How rough cuts and cracks are, from 0 to 2; 1 is natural [default: that of --made-of, or 0]
    #[arg(long, value_name = "R", value_parser = amount, help_heading = "Pieces")]
    rough: Option<f32>,

    /// How many facets lie across a rough cell, from 2 to 40; triangles grow as its square [default: 5]
    #[arg(long, value_name = "N", value_parser = detail, help_heading = "Pieces")]
    rough_detail: Option<f32>,

    /// Stretch cells and splinter their ends: along each part's longest direction, which keeps the
    /// parts apart, or along x, y, z or X,Y,Z; `none` turns off that of wood
    #[arg(long, value_name = "DIRECTION", num_args = 0..=1, default_missing_value = "longest")]
    #[arg(value_parser = grain, help_heading = "Pieces")]
    grain: Option<Grain>,
}

impl RoughOptions {
    /// Refuses, before any work, a detail that no cut would have.
    pub fn check(&self, made_of: &[Kind]) -> Result<(), Usage> {
        let by_kind = made_of.iter().any(|kind| matches!(kind, Kind::Stone | Kind::Wood));
        let is_rough = self.rough.map_or(by_kind, |amount| amount > 0.0);
        let has_grain =
            self.grain.map_or(made_of.contains(&Kind::Wood), |grain| grain != Grain::Off);
        if self.rough_detail.is_some() && !is_rough && !has_grain {
            return Err(Usage("--rough-detail needs --rough, --grain, stone or wood".into()));
        }
        Ok(())
    }

    pub fn follows_parts(&self) -> bool {
        self.grain == Some(Grain::Longest)
    }

    pub fn apply(&self, mut cracks: Cracks) -> Cracks {
        cracks.rough = self.rough;
        cracks.rough_detail = self.rough_detail;
        cracks.grain = self.grain;
        cracks
    }
}

fn amount(text: &str) -> Result<f32, String> {
    let amount = numbers::finite(text)?;
    Rough::new(amount).check().map(|()| amount).or(Err("expected a number from 0 to 2".into()))
}

fn detail(text: &str) -> Result<f32, String> {
    let detail = numbers::finite(text)?;
    Rough::DETAILS
        .contains(&detail)
        .then_some(detail)
        .ok_or("expected a number from 2 to 40".into())
}

fn grain(text: &str) -> Result<Grain, String> {
    let direction = match text.to_ascii_lowercase().as_str() {
        "longest" => return Ok(Grain::Longest),
        "none" => return Ok(Grain::Off),
        "x" => Some([1.0, 0.0, 0.0]),
        "y" => Some([0.0, 1.0, 0.0]),
        "z" => Some([0.0, 0.0, 1.0]),
        _ => numbers::list(text).ok().filter(|&way| Rough::new(0.0).grain(way).check().is_ok()),
    };
    let expected = "expected longest, none, x, y, z or a direction such as 1,1,0; name the model before --grain";
    direction.map(Grain::Along).ok_or(expected.into())
}
