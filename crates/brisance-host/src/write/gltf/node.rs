//! Nodes, and the `extras` of those that are pieces.

use brisance::Bond;
use serde::Serialize;
use serde_json::Value;

use crate::job::{Part, Piece};
use crate::makeup::Kind;
use crate::model::Model;

#[derive(Default, Serialize)]
pub(super) struct Node<'a> {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Extras<'a>>,
}

impl Node<'_> {
    pub(super) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

#[derive(Serialize)]
pub(super) struct Extras<'a> {
    fragment: u32,
    cells: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    made_of: Option<Kind>,
    volume: f64,
    inertia: [[f64; 3]; 3],
    bonds: Vec<Neighbour>,
}

#[derive(Serialize)]
struct Neighbour {
    fragment: u32,
    area: f64,
    centroid: [f64; 3],
    normal: [f64; 3],
}

/// Finds the bonds of a piece without a list for each.
pub(super) struct Neighbours<'a> {
    bonds: &'a [Bond],
    /// For each end of a bond, the indices of the bonds in the order of the pieces there.
    by_end: [Vec<u32>; 2],
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(bonds: &'a [Bond]) -> Self {
        let by_end = [0, 1].map(|end| {
            let mut order: Vec<_> = (0..bonds.len() as u32).collect();
            order.sort_by_key(|&bond| bonds[bond as usize].fragments()[end]);
            order
        });
        Self { bonds, by_end }
    }

    pub(super) fn extras<'p>(&self, index: u32, piece: &'p Piece, model: &Model) -> Extras<'p> {
        let bonds = self.at_end(1, index).map(|bond| bond.reversed()).chain(self.at_end(0, index));
        let neighbour = |bond: Bond| Neighbour {
            fragment: bond.fragments()[1],
            area: bond.area().into(),
            centroid: model.placed(bond.centroid().map(f64::from)),
            normal: bond.normal().map(f64::from),
        };
        let mass = piece.mass_properties();
        Extras {
            fragment: index,
            cells: piece.cells(),
            part: piece.part().filter(|part| !part.is_whole()).map(Part::index),
            made_of: piece.part().and_then(Part::kind),
            volume: mass.volume(),
            inertia: mass.inertia(),
            bonds: bonds.map(neighbour).collect(),
        }
    }

    fn at_end(&self, end: usize, piece: u32) -> impl Iterator<Item = Bond> {
        let order = &self.by_end[end];
        let first = order.partition_point(|&at| self.bonds[at as usize].fragments()[end] < piece);
        let bonds = order[first..].iter().map(|&at| self.bonds[at as usize]);
        bonds.take_while(move |bond| bond.fragments()[end] == piece)
    }
}
