"""Holds `brisance diagram` to Qhull: the same tetrahedra, and cells of the same volume.

check_diagram.py BRISANCE
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, Delaunay, HalfspaceIntersection

Floats = NDArray[np.float64]

# The box from -1 to 1, as rows (n, d) for n·x + d <= 0.
WALLS = np.hstack([np.vstack([np.eye(3), -np.eye(3)]), -np.ones((6, 1))])


def cases() -> Iterator[tuple[str, Floats, bool]]:
    """A name, points inside the box, and whether they have only one tetrahedralization."""
    chance = np.random.default_rng(1)
    yield "random", chance.uniform(-0.99, 0.99, (1000, 3)), True
    centres = chance.uniform(-0.8, 0.8, (6, 3))
    yield "clustered", np.repeat(centres, 80, axis=0) + chance.normal(0, 0.01, (480, 3)), True
    lattice = np.indices((7, 6, 5), dtype=np.float64).reshape(3, -1).T / 4 - 0.75
    yield "lattice", chance.permutation(lattice), False


def cell_volume(sites: Floats, index: int) -> float:
    site, others = sites[index], np.delete(sites, index, axis=0)
    normals = others - site
    # Measured from the site, so that a small cell loses no digits.
    bisectors = np.column_stack([normals, -(normals**2).sum(axis=1) / 2])
    walls = np.column_stack([WALLS[:, :3], WALLS[:, 3] + WALLS[:, :3] @ site])
    cell = HalfspaceIntersection(np.vstack([bisectors, walls]), np.zeros(3))
    return float(ConvexHull(cell.intersections).volume)


def faults(brisance: str, points: Floats, is_unique: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.txt"
        np.savetxt(path, points)
        command = [brisance, "diagram", str(path), "--box", "-1,-1,-1,1,1,1", "--json"]
        diagram = json.loads(subprocess.check_output(command))
    sites, tetrahedra = np.array(diagram["sites"]), np.array(diagram["tetrahedra"])
    if np.abs(sites - points).max() > 2**-22:
        yield "a site moved by over half a unit of the grid"
    volumes = np.linalg.det(sites[tetrahedra[:, 1:]] - sites[tetrahedra[:, :1]]) / 6
    if volumes.min() <= 0 or abs(volumes.sum() / ConvexHull(sites).volume - 1) > 1e-9:
        yield "the tetrahedra do not fill the hull once"
    if is_unique:
        differing = set(map(frozenset, tetrahedra)) ^ set(map(frozenset, Delaunay(sites).simplices))
        if differing:
            yield f"{len(differing)} tetrahedra differ"
    for index in range(len(sites)):
        found, expected = diagram["cells"][index]["volume"], cell_volume(sites, index)
        if abs(found / expected - 1) > 1e-9:
            yield f"cell {index} has volume {found}, not {expected}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brisance")
    brisance = parser.parse_args().brisance
    failed = False
    for name, points, is_unique in cases():
        found = list(faults(brisance, points, is_unique))
        print(f"{name}, {len(points)} points: {'; '.join(found[:5]) or 'agrees with Qhull'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
