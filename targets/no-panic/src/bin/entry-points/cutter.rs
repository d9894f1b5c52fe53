//! The `brisance` crate.

use brisance::bake::{Baked, Baker, Options};
use brisance::*;
use no_panic::keep;

pub fn link() {
    keep!(Mesh::new, Mesh::normals, Mesh::tangents, Mesh::colours, Mesh::uvs, Mesh::materials);
    keep!(Mesh::prepare_bytes);
    keep!(Solid::prepare, Solid::open, Solid::as_bytes, Solid::bounds, Solid::volume);
    keep!(Solid::attributes, Solid::triangle_count, Solid::triangle, Solid::contains);
    keep!(Attributes::has_normals, Attributes::has_tangents, Attributes::has_colours);
    keep!(Attributes::uv_sets, Attributes::has_materials);
    keep!(Pattern::uniform, Pattern::even, Pattern::impact, Pattern::radial, Pattern::planar);
    keep!(Pattern::bricks, Pattern::seed, Pattern::radius, Pattern::spokes, Pattern::normal);
    keep!(Pattern::proportions, Pattern::jitter, Pattern::scatter);
    keep!(estimate::workspace_bytes);
    keep!(Fracture::new, Fracture::next_fragment, Fracture::step, Fracture::workspace_bytes);
    keep!(Fracture::site, Fracture::into_workspace);
    keep!(Fragment::cell, Fragment::positions, Fragment::triangles, Fragment::contacts);
    keep!(Fragment::volume, Fragment::mass_properties, Fragment::source, Fragment::material);
    keep!(Fragment::triangle_vertices);
    keep!(Contact::neighbour, Contact::patch, Contact::area, Contact::centroid, Contact::normal);
    keep!(Vertex::position, Vertex::normal, Vertex::tangent, Vertex::colour, Vertex::uv);
    keep!(Interior::planar, Interior::atlas);
    keep!(Digest::new, Digest::add, Digest::value);
    keep!(Bonds::bytes_for, Bonds::new, Bonds::add, Bonds::finish);
    keep!(Bond::fragments, Bond::area, Bond::centroid, Bond::normal);
    keep!(Options::new, Options::density, Options::hull_vertices, Options::compact);
    keep!(Options::positions_only, Options::interior, Options::anchor_below, Options::anchor_boxes);
    keep!(Options::material_names);
    keep!(Baker::new, Baker::add, Baker::finish);
    keep!(Baked::asset, Baked::workspace_bytes);
}
