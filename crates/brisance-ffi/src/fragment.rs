//! What a fragment is made of.

use core::array::from_fn;

use brisance::{Digest, Fragment, Interior, Source};

use crate::handle::{self, Handle, Packed};
use crate::pointer::options;
use crate::solid::BRISANCE_MAX_UV_SETS;
use crate::status::{BrisanceStatus, Failure, call, found, give};

/// Stands for an index or a material where there is none.
pub const BRISANCE_NONE: u32 = 0xFFFF_FFFF;

/// One closed lump of the solid within one cell. It and its arrays last until the fracture is next
/// advanced. To fracture it again, prepare a mesh of its positions and triangles.
#[repr(C)]
pub struct BrisanceFragment {
    opaque_tag: u64,
    opaque: [usize; 24],
    /// The index of its site. A cell may have several fragments, or none.
    pub cell: u32,
    pub vertex_count: usize,
    pub triangle_count: usize,
    pub contact_count: usize,
    /// Three floats a vertex, in the model's coordinates.
    pub positions: *const f32,
    /// Three indices a triangle, anticlockwise seen from outside: the surface's, then the cuts'.
    pub triangles: *const u32,
    pub volume: f64,
}

impl Handle for BrisanceFragment {
    type Value = Packed<Fragment<'static>>;
    const NAME: &'static str = "fragment";
    const TAG: [u8; 8] = *b"BrFragmt";
}

const _: () = assert!(8 + size_of::<Fragment>() <= core::mem::offset_of!(BrisanceFragment, cell));

pub(crate) unsafe fn write(
    to: *mut BrisanceFragment,
    from: Fragment<'static>,
) -> Result<(), Failure> {
    to.write(BrisanceFragment {
        opaque_tag: 0,
        opaque: [0; _],
        cell: from.cell(),
        vertex_count: from.positions().len(),
        triangle_count: from.triangles().len(),
        contact_count: from.contacts().len(),
        positions: from.positions().as_ptr().cast(),
        triangles: from.triangles().as_ptr().cast(),
        volume: from.volume(),
    });
    handle::open(to, |_| Ok(Packed(from)))
}

/// A fragment's volume, its centre of mass, and its inertia about that centre at a density of one.
#[repr(C)]
pub struct BrisanceMassProperties {
    pub volume: f64,
    pub centroid: [f64; 3],
    pub inertia: [[f64; 3]; 3],
}

/// One patch of a fragment's cut against another cell. The unit normal points out of the fragment.
#[repr(C)]
pub struct BrisanceContact {
    /// The cell on the other side.
    pub neighbour: u32,
    /// Tells it from the other patches between the same two cells.
    pub patch: u32,
    /// Zero if rounding left it none.
    pub area: f32,
    pub centroid: [f32; 3],
    pub normal: [f32; 3],
}

/// How cut faces are textured.
#[repr(C)]
pub struct BrisanceInterior {
    pub struct_size: u32,
    /// How often a texture that is projected onto the cut repeats. Zero takes `atlas_uv` instead.
    pub repeats_per_unit: f32,
    /// One point of a texture atlas.
    pub atlas_uv: [f32; 2],
}

impl BrisanceInterior {
    pub(crate) unsafe fn read(interior: *const Self) -> Result<Interior, Failure> {
        let &Self { repeats_per_unit, atlas_uv: [u, v], .. } = options(interior, "interior")?;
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

/// A triangle to draw.
#[repr(C)]
pub struct BrisanceTriangle {
    /// The triangle of the mesh that it is part of, or BRISANCE_NONE for a cut.
    pub source: u32,
    /// The mesh's material, or BRISANCE_NONE for a cut.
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

/// Weighs a fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_mass_properties(
    fragment: *const BrisanceFragment,
    properties: *mut BrisanceMassProperties,
) -> BrisanceStatus {
    give(properties, || {
        let mass = handle::copy(fragment)?.mass_properties();
        let (volume, centroid, inertia) = (mass.volume(), mass.centroid(), mass.inertia());
        Ok(BrisanceMassProperties { volume, centroid, inertia })
    })
}

/// One of a fragment's contacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_contact(
    fragment: *const BrisanceFragment,
    index: usize,
    contact: *mut BrisanceContact,
) -> BrisanceStatus {
    give(contact, || {
        let contact = found(handle::copy(fragment)?.contacts().get(index))?;
        Ok(BrisanceContact {
            neighbour: contact.neighbour(),
            patch: contact.patch(),
            area: contact.area(),
            centroid: contact.centroid(),
            normal: contact.normal(),
        })
    })
}

/// One of a fragment's triangles, with the mesh's attributes interpolated over it. Without them,
/// and on cuts, the normal is the face's and the colour is white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_triangle(
    fragment: *const BrisanceFragment,
    index: usize,
    interior: *const BrisanceInterior,
    triangle: *mut BrisanceTriangle,
) -> BrisanceStatus {
    give(triangle, || {
        let fragment = handle::copy(fragment)?;
        let vertices = found(fragment.vertices(index, &BrisanceInterior::read(interior)?))?;
        let (source, neighbour) = match fragment.source(index) {
            Some(Source::Surface { triangle, .. }) => (triangle, BRISANCE_NONE),
            Some(Source::Cut { neighbour, .. }) => (BRISANCE_NONE, neighbour),
            _ => (BRISANCE_NONE, BRISANCE_NONE),
        };
        let vertices = vertices.each_ref().map(|vertex| BrisanceVertex {
            position: vertex.position(),
            normal: vertex.normal(),
            tangent: vertex.tangent(),
            colour: vertex.colour(),
            uvs: from_fn(|set| vertex.uv(set)),
        });
        let material = fragment.material(index).unwrap_or(BRISANCE_NONE);
        Ok(BrisanceTriangle { source, material, neighbour, vertices })
    })
}

/// A hash of fragments in order. One release gives the same on every target, and it is the
/// `digest` of the command's report.
#[repr(C)]
pub struct BrisanceDigest {
    opaque_tag: u64,
    opaque: [usize; 8],
}

impl Handle for BrisanceDigest {
    type Value = Digest;
    const NAME: &'static str = "digest";
    const TAG: [u8; 8] = *b"BrDigest";
}

/// Starts a digest of no fragments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_begin(digest: *mut BrisanceDigest) -> BrisanceStatus {
    call(|| handle::open(digest, |_| Ok(Digest::new())))
}

/// Takes in the next fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_add(
    digest: *mut BrisanceDigest,
    fragment: *const BrisanceFragment,
) -> BrisanceStatus {
    call(|| {
        handle::get_mut(digest)?.add(&handle::copy(fragment)?);
        Ok(())
    })
}

/// The hash so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_value(
    digest: *const BrisanceDigest,
    value: *mut u64,
) -> BrisanceStatus {
    give(value, || Ok(handle::get(digest)?.value()))
}
