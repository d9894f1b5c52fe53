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
                rough: fragment.is_rough().then_some(fragment),
            }),
        }
    }

    /// Its lump, if it has just one, which no flat cell clips.
    pub(super) fn plain_lump(&self) -> Option<Lump<'a>> {
        let lump = self.lump(0).filter(|lump| lump.flat_cell().is_empty())?;
        self.lump(1).is_none().then_some(lump)
    }

    /// How many vertices and triangles it has.
    pub(in crate::bake) fn counts(&self) -> [usize; 2] {
        self.lumps().fold([0; 2], |[vertices, triangles], lump| {
            [vertices + lump.positions.len(), triangles + lump.triangles.len()]
        })
    }

    /// `size` is the longest side of its box.
    #[inline(never)]
    pub(super) fn measure(&self, size: f32) -> Measures {
        let (mut solid, mut dents, mut deepest_dent, scale) = (0.0, 0.0, 0.0f32, 1.0 / size);
        if let Kind::Piece(piece) = self.0
            && piece.fragments().all(|fragment| !fragment.is_rough())
        {
            let volume: f32 = piece.fragments().map(|fragment| fragment.volume() as f32).sum();
            // That of a crumb may be too small for an `f32`.
            if volume.is_normal() {
                return Measures { solid: volume * scale * scale * scale, dents, deepest_dent };
            }
        }
        for lump in self.lumps() {
            let apex = Vec3::from(lump.positions.first().copied().unwrap_or_default());
            for (triangle, [a, b, c]) in lump.faces().enumerate() {
                let normal = ((b - a) * scale).cross((c - a) * scale);
                solid += ((a - apex) * scale).dot(normal);
                if let Some(flat) = lump.flat_face(triangle) {
                    let (point, up) = (Vec3::from(flat.centroid()), Vec3::from(flat.normal()));
                    let depth = ((point - a) + (point - b) + (point - c)).dot(up).max(0.0) / 3.0;
                    dents += 3.0 * depth * scale * normal.dot(up);
                    deepest_dent = deepest_dent.max(depth);
                }
            }
        }
        Measures { solid: solid / 6.0, dents: dents / 6.0, deepest_dent }
    }
}

/// Volumes are in cubes of the shape's size.
pub(super) struct Measures {
    pub solid: f32,
    /// The volume between rough cuts and the flat faces that they fall short of.
    pub dents: f32,
    pub deepest_dent: f32,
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
    pub(super) fn faces(&self) -> impl DoubleEndedIterator<Item = [Vec3; 3]> + use<'a> {
        let positions = self.positions;
        self.triangles.iter().map(move |&[a, b, c]| {
            [positions.at(a).into(), positions.at(b).into(), positions.at(c).into()]
        })
    }

    /// Whether its surface comes within `reach` of the point.
    #[inline(never)]
    pub(super) fn is_near(&self, point: Vec3, reach: f32) -> bool {
        let scale = 1.0 / reach;
        let is_within = |&at: &[f32; 3]| ((Vec3::from(at) - point) * scale).length_squared() < 1.0;
        // The vertices settle most cases for far less, and the cuts, which are last, most others.
        self.positions.iter().any(is_within)
            || self.faces().rev().any(|[a, b, c]| {
                let [a, b, c] = [(a - point) * scale, (b - point) * scale, (c - point) * scale];
                let off_box = a.min(b).min(c).max(-a.max(b).max(c)).max(Vec3::ZERO);
                off_box.length_squared() < 1.0 && meets_unit_ball([a, b, c])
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

fn meets_unit_ball([a, b, c]: [Vec3; 3]) -> bool {
    let normal = (b - a).cross(c - a).normalized().unwrap_or_default();
    let edges = [[a, b], [b, c], [c, a]];
    if edges.iter().all(|&[from, to]| from.cross(to).dot(normal) > 0.0) {
        return a.dot(normal).abs() < 1.0;
    }
    edges.iter().any(|&[from, to]| {
        let along = to - from;
        let share = (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        (from + along * share).length_squared() < 1.0
    })
}
