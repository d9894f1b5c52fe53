// Times CGAL's Delaunay triangulation. `../src/main.rs` describes the arguments and the output.
#include <CGAL/Delaunay_triangulation_3.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <map>

#include "peer.h"

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Delaunay = CGAL::Delaunay_triangulation_3<Kernel>;

int main(int, char **argv) {
    std::vector<Kernel::Point_3> points;
    for (const Point &p : read_sites(argv[2])) points.emplace_back(p[0], p[1], p[2]);

    // Given a range, CGAL sorts the points in space first: its fastest way.
    Delaunay delaunay;
    const double seconds = best_seconds([&] { delaunay.clear(); },
                                        [&] { delaunay.insert(points.begin(), points.end()); });

    // Each point's share of the tetrahedra around it.
    std::map<Kernel::Point_3, double> shares;
    for (const auto cell : delaunay.finite_cell_handles()) {
        const double quarter = delaunay.tetrahedron(cell).volume() / 4;
        for (int corner = 0; corner < 4; corner++) shares[cell->vertex(corner)->point()] += quarter;
    }
    std::vector<double> volumes;
    for (const auto &point : points) volumes.push_back(shares[point]);
    report(seconds, volumes);
}
