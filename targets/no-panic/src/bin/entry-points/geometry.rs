//! The math, Delaunay and Voronoi crates.

use brisance::math::distance::{self, Approach, Linear};
use brisance::math::kd::Node;
use brisance::math::*;
use brisance_delaunay::{Delaunay, Tetrahedron, rings, sort_for_insertion};
use brisance_voronoi::{Bisector, Builder, Cell, Diagram, Dual, Face, Polyhedron, SiteGrid};
use no_panic::{any, drain, keep, use_up};

pub fn link() {
    keep!(MassProperties::combined, MassProperties::volume, MassProperties::centroid);
    keep!(MassProperties::inertia, Grid::step, Grid::position, Grid::position_at);
    use_up(MassProperties::of_triangles(any::<&[_]>().iter().copied()));
    keep!(Grid::from_parts, Grid::to_parts, Grid::as_stored);
    keep!(exact::insphere, exact::orientation, exact::difference, exact::wide, exact::dot);
    keep!(exact::cross, exact::normal, exact::triple, random::below, kd::sort);
    keep!(ratio::to_f64, ratio::to_f32, ratio::times, ratio::round, ratio::between);
    keep!(Node::count, Node::root, Node::bottom_up, Node::slot, Node::leaves, Node::first_child);
    keep!(Node::children, Node::next, Node::parent_level, Node::level);
    keep!(Tetrahedron::face, Tetrahedron::infinite_corner);
    {
        use brisance_delaunay::Builder;
        keep!(sort_for_insertion, Builder::new, Builder::len, Builder::peak_words, Builder::insert);
    }
    keep!(Builder::advance, Builder::kept_words, Builder::peak_words, Builder::site_grid);
    keep!(Builder::dual, Dual::site_count, Dual::tetrahedron_count, Dual::site, Dual::corners);
    keep!(Dual::centre, Bisector::value, Polyhedron::new, Polyhedron::face, Polyhedron::twin);
    keep!(Polyhedron::next, Polyhedron::corner_count, Node::part, Node::is_full);
    keep!(rings::connect, rings::ring_count, rings::turn, exact::plainly_in_sphere);
    keep!(multiply::times, multiply::wide);
    keep!(multiply::product, multiply::mixed, multiply::wrapping, multiply::words);
    keep!(meet::direction, meet::long_direction);
    use_up(meet::rounded(any(), any(), |_| any()));
    keep!(Polyhedron::tetrahedron);
    drain!(Polyhedron::tetrahedra);
    keep!(Dual::neighbour_count, Dual::shift);
    drain!(Dual::spatial_order);
    Polyhedron::ring(any(), any()).for_each(use_up);
    keep!(Delaunay::new, Delaunay::workspace_bytes);
    drain!(Delaunay::tetrahedra, Delaunay::hull);
    keep!(Diagram::grid_sites, Diagram::workspace_bytes, Cell::volume, Face::neighbour, Face::area);
    drain!(Diagram::spatial_order, Cell::faces, Cell::neighbours, Cell::vertices, Face::vertices);
    keep!(Polygon::push, Polygon::corners, Polygon::keep_behind, Polygon::keep_over);
    keep!(Area::add, Area::size, Area::centroid, Area::normal);
    drain!(Polygon::triangles);
    let points = || any::<&[Vec3]>().iter().copied();
    use_up((Polygon::new(points()), Polygon::around(any(), any(), any())));
    use_up(Area::of(any::<&[_]>().iter().copied()));
    link_for::<f32>();
    link_for::<f64>();
}

fn link_for<T: Scalar + 'static>() {
    keep!(Vec3::<T>::new, Vec3::<T>::to_array, Vec3::<T>::cast::<f32>, Vec3::<T>::cast::<f64>);
    keep!(Vec3::<T>::dot, Vec3::<T>::cross, Vec3::<T>::length_squared, Vec3::<T>::length);
    keep!(Vec3::<T>::max_abs, Vec3::<T>::normalized, Vec3::<T>::min, Vec3::<T>::max);
    keep!(Vec3::<T>::is_finite, Aabb::<T>::centre, Aabb::<T>::size, Aabb::<T>::overlaps);
    keep!(Plane::<T>::normal, Plane::<T>::offset, distance::closest::<T>);
    keep!(Approach::<T>::parameters, Approach::<T>::points, Approach::<T>::distance);
    keep!(Grid::around::<T>, Grid::steps_to::<T>, Grid::round::<T>);
    keep!(Diagram::new::<T>, Diagram::rounded::<T>, Diagram::cell::<T>);
    keep!(Grid::units_to::<T>, Builder::new::<T>, SiteGrid::rounded::<T>);

    let point = any::<Vec3<T>>;
    use_up((point() + point() - point() * any::<T>(), -point() / any::<T>()));
    use_up((Aabb::new(point(), point()), Aabb::around(any::<&[Vec3<T>]>().iter().copied())));
    use_up((Aabb::including(any(), point()), Aabb::contains(any(), point())));
    use_up((Plane::new(point(), point()), Plane::signed_distance(any(), point())));
    use_up((Linear::point(point()), Linear::segment(point(), point())));
    use_up((Linear::ray(point(), point()), Linear::line(point(), point())));
}
