//! What a caller can do about an error or a warning of reading.

/// Another way to ask for a model. Messages name only the cause, so that each program can offer the
/// remedy in its own words: as a flag, say, or as a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Turn on [`allow_outside_files`](crate::read::Reader::allow_outside_files), if the model is
    /// trusted.
    AllowOutsideFiles,
    /// Give [`node`](crate::read::Reader::node) one of the names that the message lists.
    NameListedNode,
    /// Name no node, since the model's parts have no names.
    NameNoNode,
    /// Name a collision mesh, or another that is not drawn, as a node, to have it taken.
    NameCollisionNode,
    /// Open the file as a [`Solid`](brisance::Solid).
    OpenAsSolid,
    /// Open the file as an [`Asset`](brisance::body::Asset).
    OpenAsAsset,
}
