//! The `brisance-body` crate.

use brisance::body::format::Span;
use brisance::body::*;
use no_panic::{any, drain, keep, use_up};

pub fn link() {
    keep!(Asset::open, Asset::as_bytes, Asset::checksum, Asset::bounds, Asset::density);
    keep!(Asset::layout, Asset::fragment_count, Asset::fragment, Asset::bond_count, Asset::bond);
    drain!(Asset::fragments, Asset::bonds, Asset::material_names);
    keep!(Bond::index, Bond::fragments, Bond::area, Bond::centroid, Bond::normal, Bond::strength);
    keep!(Fragment::index, Fragment::cell, Fragment::is_anchored, Fragment::mass, Fragment::radius);
    keep!(Fragment::mesh, Fragment::hull);
    keep!(Hull::may_overlap);
    drain!(Hull::vertices, Hull::triangles);
    keep!(Layout::is_compact, Layout::uv_sets, Layout::stride, Layout::offset, Layout::of);
    drain!(Layout::attributes);
    keep!(Mass::mass, Mass::volume, Mass::centroid, Mass::inertia);
    keep!(Mesh::vertex_count, Mesh::triangle_count, Mesh::triangle, Mesh::corners, Mesh::position);
    keep!(Mesh::normal, Mesh::colour, Mesh::tangent, Mesh::uv, Mesh::layout, Mesh::vertex_bytes);
    keep!(Mesh::index_bytes, Mesh::index_size, Mesh::position_grid, Mesh::uv_grid);
    keep!(Mesh::read, format::checksum, format::index_size, format::load, format::store);
    keep!(format::in_range, Span::new);
    drain!(Mesh::triangles, Mesh::parts);
    keep!(Part::material, Part::triangles);
    keep!(Body::hit, Body::pick, Body::saved_bytes, Body::save, Body::checksum);
    keep!(Body::restore, Body::split, Body::state_bytes_for, Body::state_bytes, Body::new);
    keep!(Body::attach, Body::reset, Body::asset, Body::health, Body::group);
    keep!(Body::saved_bytes_for);
    use_up(Body::hit_with(any(), any(), use_up));
    drain!(Body::groups);
    keep!(Group::id, Group::parent, Group::is_anchored, Group::mass, Group::asset);
    drain!(Group::fragments);
    keep!(Hit::sphere, Hit::capsule, Hit::blade, Hit::plane, Hit::ray, Hit::fragment, Hit::damage);
    keep!(Hit::bond, Hit::falloff, Hit::scope);
    keep!(Outcome::damaged, Outcome::broken);
    keep!(Pick::fragment, Pick::triangle, Pick::distance, Pick::point, Pick::normal);
}
