"""Times Manifold. `../src/main.rs` describes the arguments and the output.

Manifold is handed the corners of every Voronoi cell and, for `grouped`, the groups. Finding
those is not timed, and nor is loading the mesh or reading the pieces out.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

# Manifold sizes its thread pool when it is imported, and every row against it is on one thread.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np
from manifold3d import Error, Manifold, Mesh64
from numpy.typing import NDArray
from scipy.spatial import HalfspaceIntersection, KDTree, Voronoi

Points = NDArray[np.float64]
T = TypeVar("T")


def best_seconds(work: Callable[[], T]) -> tuple[float, T]:
    """The least processor time of repeats that fill a quarter of a second, or of one run."""
    best, end = float("inf"), time.process_time() + 0.25
    while True:
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
        if time.process_time() > end or "once" in sys.argv[3:]:
            return best, result
        del result


def evaluated(solid: Manifold) -> Manifold:
    """Manifold is lazy: asking for the status makes it do the work."""
    if solid.status() != Error.NoError:
        sys.exit(f"Manifold failed: {solid.status()}")
    return solid


def cells_in_box(sites: Points, low: Points, high: Points) -> tuple[list[Points], list[set[int]]]:
    """Each cell's corners within a box, and the cells with which it shares a face."""
    reach = 100 * np.linalg.norm(high - low)
    far = (low + high) / 2 + reach * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    neighbours: list[set[int]] = [set() for _ in sites]
    for a, b in Voronoi(np.vstack([sites, far])).ridge_points.tolist():
        if max(a, b) < len(sites):
            neighbours[a].add(b)
            neighbours[b].add(a)
    walls = np.vstack([np.c_[np.eye(3), -high], np.c_[-np.eye(3), low]])
    corners = []
    for cell, site in enumerate(sites):
        others = np.array(sorted(neighbours[cell]))
        normals, middles = sites[others] - site, (sites[others] + site) / 2
        planes = np.vstack([np.c_[normals, -(normals * middles).sum(1)], walls])
        found = HalfspaceIntersection(planes, site)
        corners.append(np.ascontiguousarray(found.intersections))
        # Cells that meet only outside the box can share a group.
        touched = {plane for facet in found.dual_facets for plane in facet}
        neighbours[cell] = {int(others[plane]) for plane in touched if plane < len(others)}
    return corners, neighbours


def apart(neighbours: list[set[int]]) -> list[list[int]]:
    """Few groups of cells that do not touch. Random cells that share a corner share a face."""
    groups: list[set[int]] = []
    for cell in sorted(range(len(neighbours)), key=lambda cell: -len(neighbours[cell])):
        group = next((group for group in groups if group.isdisjoint(neighbours[cell])), None)
        if group is None:
            groups.append({cell})
        else:
            group.add(cell)
    return [sorted(group) for group in groups]


def joined(parts: list[Manifold]) -> Manifold:
    """Parts that do not touch, as one mesh. This is a little faster than their union."""
    meshes = [part.to_mesh64() for part in parts]
    firsts = np.cumsum([0] + [len(mesh.vert_properties) for mesh in meshes]).astype(np.uint64)
    triangles = [mesh.tri_verts + first for mesh, first in zip(meshes, firsts, strict=False)]
    positions = [mesh.vert_properties for mesh in meshes]
    return Manifold(Mesh64(np.vstack(positions), np.vstack(triangles)))


def fracture(method: str, solid: Manifold, sites: Points) -> tuple[float, list[float]]:
    low, high = np.reshape(solid.bounding_box(), (2, 3))
    margin = 0.01 * np.linalg.norm(high - low)
    corners, neighbours = cells_in_box(sites, low - margin, high + margin)
    groups = apart(neighbours)

    def each() -> list[Manifold]:
        return [evaluated(solid ^ Manifold.hull_points(cell)) for cell in corners]

    def grouped() -> list[Manifold]:
        hulls = [Manifold.hull_points(cell) for cell in corners]
        cutters = (joined([hulls[cell] for cell in group]) for group in groups)
        return [piece for cutter in cutters for piece in (solid ^ cutter).decompose()]

    seconds, pieces = best_seconds({"each": each, "grouped": grouped}[method])
    volumes, nearest = [0.0] * len(sites), KDTree(sites)
    for piece in pieces:
        if not piece.is_empty():
            # A cell is convex, so it holds the mean of a piece's vertices.
            cell = int(nearest.query(piece.to_mesh64().vert_properties[:, :3].mean(0))[1])
            volumes[cell] += piece.volume()
    return seconds, volumes


def main() -> None:
    task, folder = sys.argv[1], Path(sys.argv[2])
    positions = np.fromfile(folder / "positions.f32", "<f4").reshape(-1, 3).astype(np.float64)
    triangles = np.fromfile(folder / "triangles.u32", "<u4").reshape(-1, 3).astype(np.uint64)
    mesh = Mesh64(positions, triangles)
    if task == "load":
        seconds, solid = best_seconds(lambda: evaluated(Manifold(mesh)))
        volumes = [solid.volume()]
    else:
        sites = np.fromfile(folder / "sites.f64", "<f8").reshape(-1, 3)
        seconds, volumes = fracture(task, evaluated(Manifold(mesh)), sites)
    print(json.dumps({"seconds": seconds, "volumes": volumes}))


if __name__ == "__main__":
    main()
