//! The words for what more than one format holds, and pieces cannot.

pub(in crate::read) const ANIMATIONS: &str = "animations";
pub(in crate::read) const CAMERAS: &str = "cameras";
pub(in crate::read) const COLOUR_SETS: &str = "vertex colours after the first set";
pub(in crate::read) const MORPHS: &str = "morph targets (the default shape is taken)";
pub(in crate::read) const PROPERTIES: &str = "custom properties of nodes and meshes";
pub(in crate::read) const SKINS: &str = "skins (the default pose is taken)";
pub(in crate::read) const UV_SETS: &str = "UV sets after the eighth";

const _: () = assert!(crate::model::Surface::MAX_UV_SETS == 8);
