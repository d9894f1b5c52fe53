// Times Voro++'s cells in the unit box. `../src/main.rs` describes the arguments and the output.
#include <voro++/voro++.hh>

#include <cmath>

#include "peer.h"

int main(int argc, char **argv) {
    const std::vector<Point> sites = read_sites(argv[2]);
    std::vector<double> volumes(sites.size());
    // The grid that Voro++ recommends for itself.
    const int blocks = static_cast<int>(std::cbrt(sites.size() / voro::optimal_particles) + 1);

    const double seconds = best_seconds([] {}, [&] {
        voro::container box(0, 1, 0, 1, 0, 1, blocks, blocks, blocks, false, false, false, 8);
        int id = 0;
        for (const Point &p : sites) box.put(id++, p[0], p[1], p[2]);
        // The plain cell, which is faster than the one that tracks its neighbours.
        voro::voronoicell cell;
        voro::c_loop_all loop(box);
        for (bool more = loop.start(); more; more = loop.inc()) {
            if (box.compute_cell(cell, loop)) volumes[loop.pid()] = cell.volume();
        }
    }, argc > 3 && std::string(argv[3]) == "once");
    report(seconds, volumes);
}
