"""Compares what the command makes of one model in two formats.

Each is left whole and written as OBJ. For every colour, the two must agree in the area that it
covers, in the mean and spread of that area, and in its mean normal: these do not depend on how
polygons were cut into triangles.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from running import fracture

Floats = NDArray[np.float64]
Colour = tuple[float, ...]

# The pack, that of its GLB twins, and the factors on x, y and z that lead there. The platformer's
# FBX files say that a block is ten metres wide, and face the other way: Blender shows them so too.
PACKS = [("market-draco", "market", (1, 1, 1)), ("platformer-fbx", "platformer", (-0.1, 0.1, -0.1))]
# For a model whose diagonal is one.
TOLERANCE = 1e-3


def statements(path: Path) -> Iterator[tuple[str, list[str]]]:
    for line in path.read_text().splitlines():
        if words := line.split():
            yield words[0], words[1:]


def triangles_by_colour(tool: Path, model: Path) -> dict[Colour, Floats]:
    with tempfile.TemporaryDirectory() as name:
        if message := fracture(tool, model, Path(name), cells=1):
            raise RuntimeError(message)
        lines = [line for end in ("mtl", "obj") for line in statements(Path(name, f"pieces.{end}"))]
    colours: dict[str, Colour] = {}
    faces: dict[Colour, list[list[int]]] = defaultdict(list)
    material = ""
    for keyword, words in lines:
        if keyword in ("newmtl", "usemtl"):
            material = words[0]
        elif keyword == "Kd":
            colours[material] = tuple(round(float(word), 3) for word in words)
        elif keyword == "f":
            faces[colours[material]].append([int(word.split("/")[0]) - 1 for word in words])
    points = np.array([words[:3] for keyword, words in lines if keyword == "v"], dtype=float)
    return {colour: points[np.array(corners)] for colour, corners in faces.items()}


def moments(triangles: Floats) -> Floats:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    areas = np.linalg.norm(normals, axis=1)
    # The midpoints of the sides integrate a quadratic exactly.
    middles = (triangles + np.roll(triangles, 1, axis=1)) / 2
    first = np.einsum("t,tki->i", areas / 3, middles)
    second = np.einsum("t,tki,tkj->ij", areas / 3, middles, middles)
    return np.concatenate([[areas.sum()], normals.sum(axis=0), first, second.ravel()])


def faults(tool: Path, models: Path) -> Iterator[str]:
    for pack, twins, factors in PACKS:
        gaps = []
        for model in sorted((models / pack).iterdir()):
            found = triangles_by_colour(tool, model)
            expected = triangles_by_colour(tool, models / twins / f"{model.stem}.glb")
            if found.keys() != expected.keys():
                yield f"{model.name}: its colours are {sorted(found)}, not {sorted(expected)}"
                continue
            points = np.concatenate(list(expected.values())).reshape(-1, 3)
            middle, size = points.mean(axis=0), np.linalg.norm(np.ptp(points, axis=0))
            for colour, triangles in expected.items():
                own = moments((found[colour] * factors - middle) / size)
                gaps.append(np.abs(own - moments((triangles - middle) / size)).max())
                if gaps[-1] > TOLERANCE:
                    yield f"{model.name}: the faces of colour {colour} differ by {gaps[-1]:.1e}"
        print(f"{pack}: {len(gaps)} colours within {max(gaps):.1e} of their twins")
