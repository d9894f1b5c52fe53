//! The `brisance-body` crate.

use brisance::body::format::{BondRecord, Info, Inset, PackedBond, PackedFragment, Span};
use brisance::body::load::{Force, Load, Settled, Solver, Stress};
use brisance::body::pool::{Editor, Origin};
use brisance::body::*;
use no_panic::{any, drain, keep, use_up};

pub fn link() {
    keep!(Asset::open, Asset::as_bytes, Asset::checksum, Asset::bounds, Asset::density);
    keep!(Asset::layout, Asset::fragment_count, Asset::fragment, Asset::bond_count, Asset::bond);
    drain!(Asset::fragments, Asset::bonds, Asset::material_names);
    keep!(Bond::index, Bond::fragments, Bond::area, Bond::centroid, Bond::normal, Bond::strength);
    keep!(Fragment::index, Fragment::cell, Fragment::is_anchored, Fragment::mass, Fragment::radius);
    keep!(Fragment::mesh, Fragment::hull, Fragment::is_unbreakable, Fragment::cut_material);
    keep!(Asset::strength_of, Vertex::move_to);
    keep!(Hull::may_overlap);
    drain!(Fragment::hulls, Hull::vertices, Hull::triangles);
    keep!(Layout::is_compact, Layout::uv_sets, Layout::stride, Layout::offset, Layout::of);
    drain!(Layout::attributes);
    keep!(Mass::mass, Mass::volume, Mass::centroid, Mass::inertia);
    keep!(Mesh::vertex_count, Mesh::triangle_count, Mesh::triangle, Mesh::corners, Mesh::position);
    keep!(Mesh::normal, Mesh::colour, Mesh::tangent, Mesh::uv, Mesh::layout, Mesh::vertex_bytes);
    keep!(Mesh::index_bytes, Mesh::index_size, Mesh::position_grid, Mesh::uv_grid);
    keep!(Asset::open_trusted, format::checksum_on);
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
    keep!(Outcome::damaged, Outcome::broken, Outcome::anchors_broken, Outcome::landed_on);
    keep!(Outcome::landing, Error::invalid_argument);
    keep!(Pick::fragment, Pick::triangle, Pick::distance, Pick::point, Pick::normal);
    keep!(Asset::whole_mesh, Asset::levels, Asset::chunk, Asset::interior, Asset::hull_vertices);
    keep!(Asset::tolerance, Asset::anchor_count, Mesh::material, Fragment::baked_index);
    keep!(Fragment::origin, Fragment::triangle_vertices, Group::body);
    keep!(Body::with_pool, Body::used_bytes, Body::view, Body::release, Change::fragment);
    drain!(Asset::anchors, Body::changes, Group::visible_triangles);
    keep!(View::attach, View::asset, View::fragment_count, View::fragment_capacity, View::fragment);
    keep!(View::is_pinned, View::bond_count, View::bond, View::bond_face, View::bond_polygons);
    keep!(View::health, View::group, View::pool_free_bytes, View::pick, View::is_whole);
    keep!(View::saved_bytes, View::save, View::checksum);
    drain!(View::fragments, View::bonds, View::groups);
    View::visible_triangles(any(), any()).for_each(use_up);
    keep!(Vertex::at, Vertex::values_mut, Vertex::position, Vertex::normal, Vertex::tangent);
    keep!(Vertex::colour, Vertex::uv, Interior::planar, Interior::atlas, Interior::stored);
    keep!(Interior::is_finite, Info::tolerance, BondRecord::health_of, BondRecord::enclose);
    Vertex::normalize(any(), any);
    Interior::each_vertex(any(), any(), any(), |vertex| use_up(vertex));
    keep!(format::area_of, format::mean_area, format::snap, BondRecord::polygons, Span::range);
    keep!(Inset::step_for, Inset::of_picked, Inset::apply, Inset::steps, PackedFragment::of);
    keep!(PackedBond::can_hold, PackedBond::round, PackedBond::of);
    let vertex_at = Interior::on_cut(any(), any());
    use_up(vertex_at(any()));
    drain!(format::polygon_words, format::polygons_in);
    use_up(format::radius_about(any(), any::<&[_]>().iter().copied()));
    keep!(Origin::of_cut, Origin::triangle, Origin::cut_normal);
    keep!(
        Editor::begin,
        Editor::resume,
        Editor::view,
        Editor::take,
        Editor::parent,
        Editor::strike
    );
    keep!(Editor::stage, Editor::staged, Editor::distance, Editor::stage_bond, Editor::commit);
    keep!(Editor::finish);
    drain!(Editor::parents_bonds);
    Editor::touched(any(), any()).for_each(use_up);
    keep!(Asset::strength, Load::new, Load::gravity, Load::forces, Load::strength);
    keep!(Load::contact_time, Load::break_share, Load::tolerance, Load::max_iterations);
    keep!(Force::at, Force::impulse, Force::spin, Solver::workspace_bytes_for);
    keep!(Solver::workspace_bytes, Solver::new, Solver::restart, Solver::step, Solver::settle);
    keep!(Solver::strength, Settled::broken, Settled::has_converged, Settled::peak_stress);
    keep!(Settled::peak_ratio, Settled::solves, Settled::iterations, Stress::tension);
    keep!(Stress::compression, Stress::shear, Stress::normal, Stress::mean, Stress::demand);
    Solver::stresses(any(), any()).for_each(use_up);
}
