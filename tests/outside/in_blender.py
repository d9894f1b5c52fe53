"""Imports files into Blender, and weighs what it gets against the report beside each.

python in_blender.py FILE...    # with the packages of requirements.txt
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

# `mathutils` exists only once `bpy` is loaded, and neither ships types.
bpy: Any = importlib.import_module("bpy")
mathutils: Any = importlib.import_module("mathutils")


def expect(holds: bool, fault: str) -> None:
    if not holds:
        raise RuntimeError(fault)


def load(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix == ".obj":
        bpy.ops.wm.obj_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    bpy.context.view_layer.update()


def weigh(body: Any, about: Any) -> tuple[float, float]:
    """The volume of a mesh object, and how far its centre of mass is from a point."""
    volume, moment = 0.0, mathutils.Vector()
    for face in body.data.polygons:
        a, b, c = (body.matrix_world @ body.data.vertices[v].co - about for v in face.vertices)
        share = a.dot(b.cross(c)) / 6
        volume += share
        moment += (a + b + c) * share / 4
    return volume, moment.length / volume


def check(path: Path) -> None:
    load(path)
    fragments = json.loads(path.with_suffix(".json").read_text())["fragments"]
    size = max(body.dimensions.length for body in bpy.data.objects)
    materials = set()
    for fragment in fragments:
        where, node = f"{path.name}: {fragment['name']}", bpy.data.objects[fragment["name"]]
        body = next(each for each in (node, *node.children) if each.type == "MESH")
        x, y, z = fragment["centroid"]
        centroid = mathutils.Vector((x, -z, y))  # Blender has Z up
        volume, off_centre = weigh(body, centroid)
        expect(abs(volume - fragment["volume"]) < 1e-5 * size**3, f"{where} has volume {volume}")
        expect(off_centre < 1e-3 * size, f"{where} is {off_centre} out of place")
        if path.suffix != ".obj":
            pivot = body.matrix_world.translation
            expect((pivot - centroid).length < 1e-4 * size, f"{where} has its pivot at {pivot}")
            expect(node["volume"] == fragment["volume"], f"{where} has lost its extras")
        materials |= {body.data.materials[face.material_index].name for face in body.data.polygons}
    expect("interior" in materials and len(materials) > 1, f"{path.name} uses only {materials}")
    for image in bpy.data.images:
        expect(min(image.size) > 0, f"{path.name}: {image.name} does not load")


def main() -> None:
    for name in sys.argv[1:]:
        check(Path(name))


main()
