//! Arguments that several subcommands share.

mod cut;
mod interior;
mod makeup;
mod model;
pub mod names;
pub mod numbers;
mod origin;
mod picture;
mod rough;
mod sites;

pub use cut::{CutOptions, SPECK};
pub use interior::Kept;
pub use model::ModelOptions;
pub use origin::Origin;
pub use picture::PictureOptions;
pub use rough::RoughOptions;
pub use sites::SiteOptions;
