//! What to draw of an asset's fragment, and what to collide with.

use core::array::from_fn;
use core::ffi::c_void;

use brisance::body::{Fragment, Hull, Mesh};

use crate::asset::{BrisanceAsset, BrisanceLayout};
use crate::fragment::BRISANCE_NONE;
use crate::handle;
use crate::solid::BRISANCE_MAX_UV_SETS;
use crate::status::{BrisanceStatus, Failure, found, give};
use crate::triangle::BrisanceVertex;

/// In place of a fragment, this names the model's own triangles: see the asset's `has_whole_mesh`.
pub const BRISANCE_WHOLE_MESH: u32 = 0xFFFF_FFFE;

/// A fragment's triangles, anticlockwise seen from outside and sorted by material. Give the buffers
/// to a GPU, or read them through `brisance_asset_vertex` and `brisance_asset_triangle`.
#[repr(C)]
pub struct BrisanceAssetMesh {
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub part_count: u32,
    /// The bytes of an index: 2 or 4, or 1 in a small fragment that a shot made.
    pub index_size: u32,
    /// As `layout` describes. This and `indices` are aligned to four bytes only if the
    /// asset's bytes are.
    pub vertices: *const c_void,
    /// Three little-endian indices a triangle.
    pub indices: *const c_void,
    /// In a compact asset, a position is `grid[0] + code * grid[1]` on each axis. Otherwise zero.
    pub position_grid: [[f32; 3]; 2],
    /// The same for each set of UVs.
    pub uv_grids: [[[f32; 2]; 2]; BRISANCE_MAX_UV_SETS],
    /// The asset's, but a fragment that a shot made has only positions: see `brisance_asset_corners`.
    pub layout: BrisanceLayout,
}

/// Consecutive triangles of one material: one draw call.
#[repr(C)]
pub struct BrisancePart {
    /// The model's material, or BRISANCE_NONE for cut faces.
    pub material: u32,
    pub first_triangle: u32,
    pub triangle_count: u32,
}

/// A convex shape that stands for a fragment, or a part of one, in a physics engine.
#[repr(C)]
pub struct BrisanceHull {
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// 1 if it is too small for floats to keep it out of another fragment's, or a shot made it concave.
    pub may_overlap: u32,
}

unsafe fn fragment_of(
    asset: *const BrisanceAsset,
    index: u32,
) -> Result<Fragment<'static>, Failure> {
    handle::get(asset)?.fragment(index)
}

unsafe fn mesh_of(asset: *const BrisanceAsset, index: u32) -> Result<Mesh<'static>, Failure> {
    match index {
        BRISANCE_WHOLE_MESH => found(handle::get(asset)?.asset.whole_mesh()),
        _ => Ok(fragment_of(asset, index)?.mesh()),
    }
}

/// A fragment's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_mesh(
    asset: *const BrisanceAsset,
    fragment: u32,
    mesh: *mut BrisanceAssetMesh,
) -> BrisanceStatus {
    give(mesh, || {
        let mesh = mesh_of(asset, fragment)?;
        Ok(BrisanceAssetMesh {
            vertex_count: mesh.vertex_count(),
            triangle_count: mesh.triangle_count(),
            part_count: mesh.parts().count() as u32,
            index_size: mesh.index_size() as u32,
            vertices: mesh.vertex_bytes().as_ptr().cast(),
            indices: mesh.index_bytes().as_ptr().cast(),
            position_grid: mesh.position_grid().unwrap_or_default(),
            uv_grids: from_fn(|set| mesh.uv_grid(set as u32).unwrap_or_default()),
            layout: mesh.layout().into(),
        })
    })
}

/// Decodes a vertex of a fragment's mesh. What the asset does not hold is zero, or white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_vertex(
    asset: *const BrisanceAsset,
    fragment: u32,
    index: u32,
    vertex: *mut BrisanceVertex,
) -> BrisanceStatus {
    give(vertex, || {
        let mesh = mesh_of(asset, fragment)?;
        Ok(BrisanceVertex {
            position: found(mesh.position(index))?,
            normal: mesh.normal(index).unwrap_or_default(),
            tangent: mesh.tangent(index).unwrap_or_default(),
            colour: mesh.colour(index).unwrap_or([1.0; 4]),
            uvs: from_fn(|set| mesh.uv(index, set as u32).unwrap_or_default()),
        })
    })
}

/// Writes the three vertex indices of a triangle of a fragment's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_triangle(
    asset: *const BrisanceAsset,
    fragment: u32,
    index: u32,
    vertices: *mut u32,
) -> BrisanceStatus {
    give(vertices.cast(), || found(mesh_of(asset, fragment)?.triangle(index)))
}

/// Writes the three vertices of a fragment's triangle, with all that the asset's vertices hold, even
/// if a shot made it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_corners(
    asset: *const BrisanceAsset,
    fragment: u32,
    triangle: u32,
    vertices: *mut BrisanceVertex,
) -> BrisanceStatus {
    give(vertices.cast(), || {
        let corners = found(fragment_of(asset, fragment)?.triangle_vertices(triangle))?;
        Ok(corners.each_ref().map(BrisanceVertex::from))
    })
}

/// One of the parts of a fragment's mesh. Cut faces come last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_part(
    asset: *const BrisanceAsset,
    fragment: u32,
    index: u32,
    part: *mut BrisancePart,
) -> BrisanceStatus {
    give(part, || {
        let part = found(mesh_of(asset, fragment)?.parts().nth(index as usize))?;
        Ok(BrisancePart {
            material: part.material().unwrap_or(BRISANCE_NONE),
            first_triangle: part.triangles().start,
            triangle_count: part.triangles().len() as u32,
        })
    })
}

impl From<Hull<'_>> for BrisanceHull {
    fn from(hull: Hull<'_>) -> Self {
        Self {
            vertex_count: hull.vertices().len() as u32,
            triangle_count: hull.triangles().len() as u32,
            may_overlap: hull.may_overlap().into(),
        }
    }
}

unsafe fn nth_hull(
    asset: *const BrisanceAsset,
    fragment: u32,
    nth: u32,
) -> Result<Hull<'static>, Failure> {
    found(fragment_of(asset, fragment)?.hulls().nth(nth as usize))
}

/// How many hulls a fragment collides with: one, or for a concave one several that follow its
/// shape. They are clear of those of any other fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_hull_count(
    asset: *const BrisanceAsset,
    fragment: u32,
    count: *mut u32,
) -> BrisanceStatus {
    give(count, || Ok(fragment_of(asset, fragment)?.hulls().count() as u32))
}

/// One of those hulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_nth_hull(
    asset: *const BrisanceAsset,
    fragment: u32,
    nth: u32,
    hull: *mut BrisanceHull,
) -> BrisanceStatus {
    give(hull, || Ok(nth_hull(asset, fragment, nth)?.into()))
}

/// Writes a corner of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_nth_hull_vertex(
    asset: *const BrisanceAsset,
    fragment: u32,
    nth: u32,
    index: u32,
    point: *mut f32,
) -> BrisanceStatus {
    give(point.cast(), || found(nth_hull(asset, fragment, nth)?.vertices().nth(index as usize)))
}

/// Writes the three corner indices of a face of it, anticlockwise seen from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_nth_hull_triangle(
    asset: *const BrisanceAsset,
    fragment: u32,
    nth: u32,
    index: u32,
    vertices: *mut u32,
) -> BrisanceStatus {
    give(vertices.cast(), || found(nth_hull(asset, fragment, nth)?.triangles().nth(index as usize)))
}

/// One hull for the whole of a fragment, where several would cost too much. It spans any hollow,
/// and is cut back to be clear of that which this gives for any other fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_hull(
    asset: *const BrisanceAsset,
    fragment: u32,
    hull: *mut BrisanceHull,
) -> BrisanceStatus {
    give(hull, || Ok(fragment_of(asset, fragment)?.hull().into()))
}

/// Writes a corner of that hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_hull_vertex(
    asset: *const BrisanceAsset,
    fragment: u32,
    index: u32,
    point: *mut f32,
) -> BrisanceStatus {
    let corner = || found(fragment_of(asset, fragment)?.hull().vertices().nth(index as usize));
    give(point.cast(), corner)
}

/// Writes the three corner indices of a face of that hull, anticlockwise seen from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_hull_triangle(
    asset: *const BrisanceAsset,
    fragment: u32,
    index: u32,
    vertices: *mut u32,
) -> BrisanceStatus {
    let face = || found(fragment_of(asset, fragment)?.hull().triangles().nth(index as usize));
    give(vertices.cast(), face)
}
