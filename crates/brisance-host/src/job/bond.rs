//! What holds two pieces together.

use brisance::math::Vec3;

/// The faces that two pieces share, or across which they nearly touch.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Bond {
    /// The two pieces' indices, the lower first.
    pub fragments: [u32; 2],
    /// The area of the faces, above zero.
    pub area: f64,
    /// Their centre, in the coordinates of the pieces.
    pub centroid: [f64; 3],
    /// Their mean direction from the first piece to the second, of length one.
    pub normal: [f64; 3],
}

impl Bond {
    pub(super) fn of_cut(bond: &brisance::Bond) -> Self {
        Self {
            fragments: bond.fragments(),
            area: bond.area().into(),
            centroid: bond.centroid().map(f64::from),
            normal: bond.normal().map(f64::from),
        }
    }

    /// The same bond, seen from its second piece.
    pub(crate) fn reversed(self) -> Self {
        let [first, second] = self.fragments;
        Self { fragments: [second, first], normal: self.normal.map(|part| 0.0 - part), ..self }
    }
}

/// The bonds of fragments as bonds of the pieces that own them: one a pair, and none within one.
pub(super) fn between_owners(bonds: Vec<Bond>, owners: &[u32]) -> Vec<Bond> {
    let mut moved: Vec<Bond> = bonds
        .into_iter()
        .map(|bond| Bond { fragments: bond.fragments.map(|f| owners[f as usize]), ..bond })
        .filter(|bond| bond.fragments[0] != bond.fragments[1] && bond.area > 0.0)
        .map(|bond| if bond.fragments.is_sorted() { bond } else { bond.reversed() })
        .collect();
    moved.sort_by_key(|bond| bond.fragments);
    moved.chunk_by(|a, b| a.fragments == b.fragments).map(combined).collect()
}

fn combined(bonds: &[Bond]) -> Bond {
    let first = bonds[0];
    if bonds.len() == 1 {
        return first;
    }
    let area: f64 = bonds.iter().map(|bond| bond.area).sum();
    let mean = |part: fn(&Bond) -> [f64; 3]| {
        bonds.iter().fold(Vec3::ZERO, |sum, bond| sum + Vec3::from(part(bond)) * (bond.area / area))
    };
    // Faces on opposite sides of a piece can cancel.
    let normal = mean(|bond| bond.normal).normalized().map_or(first.normal, Into::into);
    Bond { area, centroid: mean(|bond| bond.centroid).into(), normal, ..first }
}
