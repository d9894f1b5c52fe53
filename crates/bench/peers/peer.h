// What the peers in C++ share: reading sites, timing, and reporting.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

using Point = std::array<double, 3>;

inline std::vector<Point> read_sites(const std::string &folder) {
    std::ifstream file(folder + "/sites.f64", std::ios::binary);
    std::vector<Point> sites;
    for (Point p; file.read(reinterpret_cast<char *>(p.data()), sizeof p);) sites.push_back(p);
    return sites;
}

// The least processor time of repeats that fill a quarter of a second, or of one run.
template <class Reset, class Work>
double best_seconds(Reset reset, Work work, bool is_once = false) {
    const auto now = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
    double best = 1e300;
    for (const double end = now() + 0.25; best == 1e300 || (!is_once && now() < end);) {
        reset();
        const double start = now();
        work();
        best = std::min(best, now() - start);
    }
    return best;
}

inline void report(double seconds, const std::vector<double> &volumes) {
    std::printf("{\"seconds\": %.9g, \"volumes\": [", seconds);
    for (size_t i = 0; i < volumes.size(); i++) std::printf(i ? ", %.17g" : "%.17g", volumes[i]);
    std::printf("]}\n");
}
