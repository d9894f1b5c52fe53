//! Meshes, and the solids that are prepared from them.

use core::ffi::c_void;
use core::ops::Range;
use core::ptr::null;

use brisance::{Mesh, Solid};

use crate::handle::{self, Handle, Packed};
use crate::options::{self, Options};
use crate::pointer::{many, many_mut, one, optional_many, span};
use crate::status::{
    BrisanceError, BrisanceStatus, Failure, explain, found, give, give_or_explain,
};

/// The most sets of texture coordinates.
pub const BRISANCE_MAX_UV_SETS: usize = 8;
const _: () = assert!(BRISANCE_MAX_UV_SETS == Mesh::MAX_UV_SETS);

/// A closed triangle mesh in tightly packed arrays. Vertices may be split at seams. All but
/// `positions` and `triangles` may be null.
#[repr(C)]
pub struct BrisanceMesh {
    pub struct_size: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// Three floats a vertex.
    pub positions: *const f32,
    /// Three indices a triangle, anticlockwise seen from outside.
    pub triangles: *const u32,
    /// Three floats a vertex.
    pub normals: *const f32,
    /// Four floats a vertex, the bitangent's sign last.
    pub tangents: *const f32,
    /// Four floats a vertex: red, green, blue and alpha.
    pub colours: *const f32,
    /// For each set, two floats a vertex. No set may follow a null one.
    pub uvs: [*const f32; BRISANCE_MAX_UV_SETS],
    /// One number a triangle. BRISANCE_NONE marks a face that an earlier fracture cut.
    pub materials: *const u32,
}

impl Options for BrisanceMesh {
    const FIRST_END: usize = core::mem::offset_of!(Self, materials) + size_of::<*const u32>();

    fn defaults() -> Self {
        brisance_mesh_default()
    }
}

/// A prepared mesh, which can be fractured any number of times.
#[repr(C)]
pub struct BrisanceSolid {
    opaque_tag: u64,
    opaque: [usize; 64],
}

impl Handle for BrisanceSolid {
    type Value = Packed<Solid<'static>>;
    const NAME: &'static str = "solid";
    const TAG: [u8; 8] = *b"BrSolid.";
}

/// What a solid is. Each `has_` is 0 or 1.
#[repr(C)]
pub struct BrisanceSolidInfo {
    /// The bytes to store for `brisance_solid_open`, the same on every target.
    pub bytes: *const c_void,
    pub byte_count: usize,
    pub triangle_count: u32,
    pub volume: f64,
    /// The corners of the box around it.
    pub min: [f32; 3],
    pub max: [f32; 3],
    pub has_normals: u32,
    pub has_tangents: u32,
    pub has_colours: u32,
    pub has_materials: u32,
    pub uv_sets: u32,
}

/// An empty mesh.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_mesh_default() -> BrisanceMesh {
    BrisanceMesh {
        struct_size: size_of::<BrisanceMesh>() as u32,
        vertex_count: 0,
        triangle_count: 0,
        positions: null(),
        triangles: null(),
        normals: null(),
        tangents: null(),
        colours: null(),
        uvs: [null(); _],
        materials: null(),
    }
}

/// Gives the mesh, and shows `each` where its arrays lie.
unsafe fn read_mesh(
    mesh: *const BrisanceMesh,
    mut each: impl FnMut(Range<usize>) -> Result<(), Failure>,
) -> Result<Mesh<'static>, Failure> {
    let from = options::read(mesh, "mesh")?;
    let (count, triangle_count) = (from.vertex_count as usize, from.triangle_count as usize);
    let positions = many(from.positions.cast(), count, "positions")?;
    let triangles = many(from.triangles.cast(), triangle_count, "triangles")?;
    let normals = optional_many(from.normals.cast(), count, "normals")?;
    let tangents = optional_many(from.tangents.cast(), count, "tangents")?;
    let colours = optional_many(from.colours.cast(), count, "colours")?;
    let materials = optional_many(from.materials, triangle_count, "materials")?;
    [
        span(positions),
        span(triangles),
        span(normals),
        span(tangents),
        span(colours),
        span(materials),
    ]
    .into_iter()
    .try_for_each(&mut each)?;
    let mut mesh = Mesh::new(positions, triangles).materials(materials);
    let sets = from.uvs.iter().filter(|set| !set.is_null()).count();
    for set in from.uvs.iter().take(sets) {
        let set = many(set.cast(), count, "uvs")?;
        each(span(set))?;
        mesh = mesh.uvs(set);
    }
    Ok(mesh.normals(normals).tangents(tangents).colours(colours))
}

/// The size of the buffer that `brisance_solid_prepare` needs for this mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_mesh_prepare_bytes(
    mesh: *const BrisanceMesh,
    bytes: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    give_or_explain(bytes, error, || Ok(read_mesh(mesh, |_| Ok(()))?.prepare_bytes()))
}

/// Prepares a mesh. Equal positions are welded, and an inside-out mesh is turned; any other fault
/// is an error that names its place. The solid is the first `byte_count` bytes of `buffer`. The
/// rest of it, and the mesh, are free afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solid_prepare(
    solid: *mut BrisanceSolid,
    mesh: *const BrisanceMesh,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let buffer_beside = |other| many_mut(buffer.cast(), buffer_bytes, "buffer", &[other]);
    explain(error, || {
        handle::open(solid, |own| {
            let mesh = read_mesh(mesh, |array| buffer_beside(array).map(drop))?;
            Ok(Packed(Solid::prepare(&mesh, buffer_beside(own)?)?))
        })
    })
}

/// Checks the solid at the start of `bytes`, such as `brisance prepare` writes, and reads it
/// in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solid_open(
    solid: *mut BrisanceSolid,
    bytes: *const c_void,
    byte_count: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let open = |_| Ok(Packed(Solid::open(many(bytes.cast(), byte_count, "bytes")?)?));
    explain(error, || handle::open(solid, open))
}

/// Describes a solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solid_info(
    solid: *const BrisanceSolid,
    info: *mut BrisanceSolidInfo,
) -> BrisanceStatus {
    give(info, || {
        let solid = handle::copy(solid)?;
        let (bounds, attributes) = (solid.bounds(), solid.attributes());
        Ok(BrisanceSolidInfo {
            bytes: solid.as_bytes().as_ptr().cast(),
            byte_count: solid.as_bytes().len(),
            triangle_count: solid.triangle_count() as u32,
            volume: solid.volume(),
            min: bounds.min.into(),
            max: bounds.max.into(),
            has_normals: attributes.has_normals().into(),
            has_tangents: attributes.has_tangents().into(),
            has_colours: attributes.has_colours().into(),
            has_materials: attributes.has_materials().into(),
            uv_sets: attributes.uv_sets() as u32,
        })
    })
}

/// Writes the three corners of a triangle as nine floats, anticlockwise seen from outside.
/// Preparing sorts the triangles, so `index` is not the triangle's index in the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solid_triangle(
    solid: *const BrisanceSolid,
    index: u32,
    corners: *mut f32,
) -> BrisanceStatus {
    give(corners.cast(), || found(handle::copy(solid)?.triangle(index as usize)))
}

/// Sets `inside` to 1 if the point is inside the solid, and otherwise to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solid_contains(
    solid: *const BrisanceSolid,
    point: *const f32,
    inside: *mut u32,
) -> BrisanceStatus {
    give(inside, || Ok(handle::copy(solid)?.contains(*one(point.cast(), "point")?).into()))
}
