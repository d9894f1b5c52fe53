//! What hulls are fitted to.

use brisance_arena::Slots;
use brisance_math::Vec3;

use crate::{Contact, Fragment, Piece};

/// What gets hulls from [`hulls`](super::hulls): a [`Piece`], or any closed mesh.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a>(Kind<'a>);

#[derive(Clone, Copy, Debug)]
enum Kind<'a> {
    Piece(Piece<'a>),
    Mesh(Lump<'a>),
}

impl<'a> From<Piece<'a>> for Shape<'a> {
    fn from(piece: Piece<'a>) -> Self {
        Self(Kind::Piece(piece))
    }
}

impl<'a> Shape<'a> {
    /// A closed mesh, anticlockwise seen from outside. Points without triangles get one hull.
    pub fn new(positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        Self(Kind::Mesh(Lump { positions, triangles, rough: None }))
    }

    /// The closed meshes that it is the sum of.
    pub(in crate::bake) fn lumps(&self) -> impl Iterator<Item = Lump<'a>> + Clone {
        (0..).map_while(|index| self.lump(index))
    }

    #[inline(never)]
    fn lump(&self, index: u32) -> Option<Lump<'a>> {
        match &self.0 {
            Kind::Mesh(lump) => (index == 0).then_some(*lump),
            Kind::Piece(piece) => piece.fragment(index).map(|fragment| Lump {
                positions: fragment.positions(),
                triangles: fragment.triangles(),
                rough: is_rough(fragment).then_some(fragment),
            }),
        }
    }

    /// How many vertices and triangles it has.
    pub(in crate::bake) fn counts(&self) -> [usize; 2] {
        self.lumps().fold([0; 2], |[vertices, triangles], lump| {
            [vertices + lump.positions.len(), triangles + lump.triangles.len()]
        })
    }
}

fn is_rough(_: &Fragment<'_>) -> bool {
    false
}

/// One closed mesh of a shape.
#[derive(Clone, Copy, Debug)]
pub(in crate::bake) struct Lump<'a> {
    pub positions: &'a [[f32; 3]],
    pub triangles: &'a [[u32; 3]],
    /// The fragment that it is, if its cuts are rough.
    rough: Option<&'a Fragment<'a>>,
}

impl<'a> Lump<'a> {
    pub(super) fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> + use<'a> {
        let positions = self.positions;
        self.triangles.iter().map(move |&[a, b, c]| {
            [positions.at(a).into(), positions.at(b).into(), positions.at(c).into()]
        })
    }

    /// The planes of the flat cell that a rough fragment strays from. Others need none.
    pub(super) fn flat_cell(&self) -> &'a [Contact] {
        self.rough.map_or(&[], Fragment::contacts)
    }

    /// The plane that a triangle strays from, if it is part of a rough cut.
    pub(super) fn flat_face(&self, triangle: usize) -> Option<&'a Contact> {
        self.rough?.contact(triangle)
    }
}
