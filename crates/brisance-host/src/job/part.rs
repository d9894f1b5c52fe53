//! One of the closed solids that a subject is made of.

use std::ops::Range;

use brisance::Solid;

use super::prepared::Prepared;
use crate::makeup::Kind;

/// A brick, a plank or a pane; or all that is of one kind; or the whole model. No piece spans two.
#[derive(Clone, Debug)]
pub struct Part {
    pub(super) index: usize,
    pub(super) name: Option<String>,
    pub(super) kind: Option<Kind>,
    pub(super) density: Option<f64>,
    pub(super) strength: Option<f64>,
    /// Whether it is one thing as modelled, and so one piece unless it is cut.
    pub(super) is_apart: bool,
    pub(super) is_whole: bool,
    pub(super) cut_material: CutMaterial,
    /// Its place in the subject's surface.
    pub(super) triangles: Range<usize>,
    pub(super) prepared: Prepared,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CutMaterial {
    /// One of the palette's, or [`INTERIOR`](super::INTERIOR).
    Id(u32),
    /// The swatch that most of each piece's surface has.
    OfSurface,
}

impl Part {
    /// Its place among the [`Subject::parts`](super::Subject::parts).
    pub fn index(&self) -> usize {
        self.index
    }

    /// That of the node of its largest face, or else of that face's material.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What it is made of, if the makeup says.
    pub fn kind(&self) -> Option<Kind> {
        self.kind
    }

    /// In kilograms a cubic metre, if the makeup says.
    pub fn density(&self) -> Option<f64> {
        self.density
    }

    /// The tension that breaks it, in pascals, if the makeup says.
    pub fn strength(&self) -> Option<f64> {
        self.strength
    }

    /// Whether it is its subject's only part.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// It alone.
    pub fn solid(&self) -> Solid<'_> {
        *self.prepared.solid()
    }
}
