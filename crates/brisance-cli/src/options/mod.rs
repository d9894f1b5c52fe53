//! Arguments that several subcommands share.

mod cut;
mod model;
pub mod numbers;
mod picture;
mod sites;

pub use cut::CutOptions;
pub use model::ModelOptions;
pub use picture::PictureOptions;
pub use sites::SiteOptions;
