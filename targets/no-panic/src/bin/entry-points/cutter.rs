//! The `brisance` and clip crates.

use brisance::bake::{Baked, Baker, Hull, Options, Shape};
use brisance::shot::{Report, Shooting, Shot};
use brisance::*;
use brisance_clip::{Island, Islands, Plan, Planner, SurfaceTriangle};
use no_panic::{any, drain, keep, use_up};

pub fn link() {
    keep!(Mesh::new, Mesh::normals, Mesh::tangents, Mesh::colours, Mesh::uvs, Mesh::materials);
    keep!(Mesh::origins, Mesh::prepare_bytes, Origin::of_face, Origin::triangle, Origin::face);
    keep!(Solid::prepare, Solid::open, Solid::as_bytes, Solid::bounds, Solid::volume);
    keep!(Solid::attributes, Solid::triangle_count, Solid::triangle, Solid::contains);
    keep!(Solid::checksum, SurfaceTriangle::of, Error::buffer_too_small, Error::invalid_argument);
    keep!(Planner::new, Planner::advance, Planner::kept_words, Planner::peak_words, Planner::plan);
    keep!(Plan::memo_bytes, Contact::with_cells_from, Options::substances);
    keep!(Pattern::masonry, Pattern::scatter_with_substitutes);
    keep!(Scatter::new, Scatter::step, Scatter::site_count, Scatter::substitutes, Scatter::finish);
    keep!(Solid::contains_throughout);
    keep!(Graph::of_parts, Graph::merge_pairs, Graph::owners);
    Graph::merge(any(), any::<&[[u32; 2]]>().iter().copied());
    keep!(Planner::rounded, Plan::cut, Islands::count, Islands::get, Island::volume);
    keep!(Attributes::has_normals, Attributes::has_tangents, Attributes::has_colours);
    keep!(Attributes::uv_sets, Attributes::has_materials);
    keep!(Pattern::uniform, Pattern::even, Pattern::impact, Pattern::radial, Pattern::planar);
    keep!(Pattern::bricks, Pattern::seed, Pattern::radius, Pattern::spokes, Pattern::normal);
    keep!(Pattern::proportions, Pattern::jitter, Pattern::scatter);
    keep!(estimate::workspace_bytes, self_test::run);
    keep!(Fracture::new, Fracture::next_fragment, Fracture::step, Fracture::workspace_bytes);
    keep!(Rough::new, Rough::detail, Rough::seed, Rough::grain, Rough::is_flat, Rough::check);
    keep!(
        Fracture::rough,
        Fracture::lost_cells,
        Fragment::is_rough,
        Planner::rough,
        Planner::is_lost
    );
    keep!(Fracture::site, Fracture::into_workspace);
    keep!(Fragment::cell, Fragment::positions, Fragment::triangles, Fragment::contacts);
    keep!(Fragment::volume, Fragment::mass_properties, Fragment::source, Fragment::material);
    keep!(Fragment::triangle_vertices, Fragment::keep, Fragment::from_island);
    keep!(Contact::neighbour, Contact::patch, Contact::area, Contact::centroid, Contact::normal);
    keep!(Vertex::position, Vertex::normal, Vertex::tangent, Vertex::colour, Vertex::uv);
    keep!(Vertex::at, Vertex::values_mut, Interior::planar, Interior::atlas, Interior::stored);
    keep!(Interior::is_finite, Interior::on_cut);
    Vertex::normalize(any(), any);
    Interior::each_vertex(any(), any(), any(), |vertex| use_up(vertex));
    keep!(Digest::new, Digest::add, Digest::value);
    keep!(Bonds::bytes_for, Bonds::new, Bonds::add, Bonds::finish);
    keep!(Bond::fragments, Bond::area, Bond::centroid, Bond::normal, Bond::new, Bond::reversed);
    keep!(Graph::bytes_for, Graph::new, Graph::merge_bytes, Graph::merge_specks, Graph::origin);
    keep!(Graph::face, Graph::face_numbers, Graph::number_faces_from, Piece::mass_properties);
    drain!(Graph::pieces, Graph::bonds, Piece::fragments, Piece::triangles);
    keep!(Options::new, Options::density, Options::hull_vertices, Options::compact);
    keep!(Options::positions_only, Options::interior, Options::anchor_below, Options::anchor_boxes);
    keep!(Options::material_names, Options::whole_mesh, Options::bond_touching, bake::levels);
    keep!(Options::strength, Solid::prepare_fragment, Solid::open_fragment);
    keep!(Solid::prepare_simple, Solid::copy_to, Fragment::surface_normal);
    keep!(Mesh::prepare_bytes_for, shot::fire, shot::divide);
    keep!(Shot::sphere, Shot::slash, Shot::pieces, Shot::seed, Shot::damage, Shot::scope);
    keep!(Shooting::new, Shooting::step, Shooting::finish, Report::outcome, Report::divided);
    keep!(Report::parts, Report::fallback, Report::workspace_bytes);
    keep!(Baker::new, Baker::add, Baker::finish, Baker::finish_named);
    keep!(Baker::step, Baker::step_named, Vertex::move_to);
    keep!(bake::graph, bake::graph_bytes, bake::hulls_bytes, Hull::vertices, Hull::may_overlap);
    bake::hulls(any(), any(), any()).into_iter().flatten().for_each(use_up);
    keep!(Options::max_hulls, Shape::new, <Shape as From<Piece>>::from, Hull::shape);
    drain!(Hull::triangles);
    keep!(Baked::asset, Baked::workspace_bytes);
}
