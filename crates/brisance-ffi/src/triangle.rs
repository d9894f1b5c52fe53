//! A fragment's triangles, with what it takes to draw them.

use core::array::from_fn;
use core::mem::MaybeUninit;

use brisance::{Fragment, Interior, Source, Vertex};

use crate::fragment::{self, BRISANCE_NONE, BrisanceFragment};
use crate::options::{self, Options};
use crate::pointer::many_mut;
use crate::solid::BRISANCE_MAX_UV_SETS;
use crate::status::{BrisanceError, BrisanceStatus, Failure, explain, found};

/// How cut faces are textured.
#[repr(C)]
pub struct BrisanceInterior {
    pub struct_size: u32,
    /// How often a texture that is projected onto the cut repeats. Zero takes `atlas_uv` instead.
    pub repeats_per_unit: f32,
    /// One point of a texture atlas.
    pub atlas_uv: [f32; 2],
}

impl Options for BrisanceInterior {
    const FIRST_END: usize = core::mem::offset_of!(Self, atlas_uv) + size_of::<[f32; 2]>();

    fn defaults() -> Self {
        brisance_interior_default()
    }
}

impl BrisanceInterior {
    pub(crate) unsafe fn read(interior: *const Self) -> Result<Interior, Failure> {
        let Self { repeats_per_unit, atlas_uv: [u, v], .. } =
            options::read_optional(interior, "interior")?;
        match repeats_per_unit {
            _ if !(repeats_per_unit.is_finite() && u.is_finite() && v.is_finite()) => {
                Err(Failure::invalid("interior", "finite"))
            }
            0.0 => Ok(Interior::atlas([u, v])),
            _ => Ok(Interior::planar(repeats_per_unit)),
        }
    }
}

/// A vertex to draw. The tangent's last float is the bitangent's sign.
#[repr(C)]
pub struct BrisanceVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub tangent: [f32; 4],
    pub colour: [f32; 4],
    pub uvs: [[f32; 2]; BRISANCE_MAX_UV_SETS],
}

impl From<&Vertex> for BrisanceVertex {
    fn from(vertex: &Vertex) -> Self {
        Self {
            position: vertex.position(),
            normal: vertex.normal(),
            tangent: vertex.tangent(),
            colour: vertex.colour(),
            uvs: from_fn(|set| vertex.uv(set)),
        }
    }
}

/// A triangle to draw.
#[repr(C)]
pub struct BrisanceTriangle {
    /// The triangle of the mesh that it is part of, or BRISANCE_NONE for a cut.
    pub source: u32,
    /// The mesh's material, or BRISANCE_NONE for a cut, whether of this fracture or an earlier one.
    pub material: u32,
    /// For a cut, the cell on the other side. Otherwise BRISANCE_NONE.
    pub neighbour: u32,
    pub vertices: [BrisanceVertex; 3],
}

/// Planar, with one repeat a unit.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_interior_default() -> BrisanceInterior {
    let struct_size = size_of::<BrisanceInterior>() as u32;
    BrisanceInterior { struct_size, repeats_per_unit: 1.0, atlas_uv: [0.0; 2] }
}

/// One of a fragment's triangles, with the mesh's attributes interpolated over it. Without them,
/// and on cuts, the normal is the face's and the colour is white. A null `interior` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_triangle(
    fragment: *const BrisanceFragment,
    index: u32,
    interior: *const BrisanceInterior,
    triangle: *mut BrisanceTriangle,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    brisance_fragment_triangles(fragment, index, 1, interior, triangle, error)
}

/// As `brisance_fragment_triangle`, for the `count` triangles from `first` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_triangles(
    fragment: *const BrisanceFragment,
    first: u32,
    count: u32,
    interior: *const BrisanceInterior,
    triangles: *mut BrisanceTriangle,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (first, count) = (first as usize, count as usize);
        let ((from, in_use), interior) =
            (fragment::read(fragment)?, BrisanceInterior::read(interior)?);
        found(from.triangles().get(first..).and_then(|rest| rest.get(..count)))?;
        let room: &mut [MaybeUninit<_>] = many_mut(triangles.cast(), count, "triangles", &in_use)?;
        for (offset, slot) in room.iter_mut().enumerate() {
            slot.write(found(describe(&from, first + offset, &interior))?);
        }
        Ok(())
    })
}

fn describe(
    fragment: &Fragment<'_>,
    index: usize,
    interior: &Interior,
) -> Option<BrisanceTriangle> {
    let (source, neighbour) = match fragment.source(index)? {
        Source::Surface { triangle, .. } => (triangle, BRISANCE_NONE),
        Source::Cut { neighbour, .. } => (BRISANCE_NONE, neighbour),
        _ => (BRISANCE_NONE, BRISANCE_NONE),
    };
    let vertices = fragment.triangle_vertices(index, interior)?;
    let vertices = vertices.each_ref().map(BrisanceVertex::from);
    let material = fragment.material(index).unwrap_or(BRISANCE_NONE);
    Some(BrisanceTriangle { source, material, neighbour, vertices })
}
