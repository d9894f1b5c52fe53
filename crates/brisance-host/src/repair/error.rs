//! Why a surface could not be repaired.

use super::Diagnosis;

/// Why a surface could not be repaired, or was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A triangle has an index out of range, or a corner that is not finite.
    #[error("triangle {triangle} has a corner that is missing or not finite; correct the mesh")]
    #[non_exhaustive]
    BadTriangle {
        /// Its index.
        triangle: usize,
    },
    /// An attribute list has the wrong length.
    #[error("the mesh has {found} {name} where it needs {expected} or none; correct the mesh")]
    #[non_exhaustive]
    BadAttribute {
        /// Which list.
        name: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        expected: usize,
    },
    /// Nothing in the surface has an area, or nothing is left of it at the precision of `f32`.
    #[error(
        "the model has no volume to break: its triangles are degenerate, or too small for where \
         they stand; check its scale"
    )]
    NoVolume,
    /// The parts are so far apart that each is a speck beside the whole.
    #[error(
        "the model's parts are too far apart for their size, as at {:?} and {:?}; delete what has \
         strayed", places[0], places[1]
    )]
    #[non_exhaustive]
    Scattered {
        /// The middle of the largest part, and of the one farthest from it.
        places: [[f32; 3]; 2],
    },
    /// The thickness is too small for the model's precision, larger than the model, or NaN.
    #[error(
        "a thickness of {given} does not suit this model; it must be from {least:.1e} to {most:.1e}"
    )]
    #[non_exhaustive]
    Thickness {
        /// What was asked for.
        given: f64,
        /// The least that would do.
        least: f64,
        /// The most that would do.
        most: f64,
    },
    /// Too many triangles cross or touch others.
    #[error(
        "the model is too tangled to repair: its triangles cross or touch each other in over \
         {limit} places; delete hidden and repeated parts, or simplify it"
    )]
    #[non_exhaustive]
    TooTangled {
        /// How many places there may be.
        limit: u64,
    },
    /// Too many triangles lie in one place, so that searching among them takes too long.
    #[error(
        "the model is too crowded to repair: so many of its triangles lie in one place that \
         searching them takes over {limit} steps; delete hidden and repeated parts, or simplify it"
    )]
    #[non_exhaustive]
    TooCrowded {
        /// How many steps there may be for a model of its size.
        limit: u64,
    },
    /// The surface needs repair, which was not allowed.
    #[error("the model is {0}")]
    NotClean(Box<Diagnosis>),
}
