"""Holds the command to Debian's assimp-testmodels: each file is cut, or refused for a cause.

    check_assimp.py BRISANCE FOLDER

Prints each fault and a summary, and exits with 1 if there was a fault.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from running import EXTENSIONS, fracture

NO_FACES = "no triangles"
# The files of assimp-testmodels that must be refused, with words that the message must have.
REFUSED = {
    "AllIndicesOutOfRange.gltf": "out of range",
    "BoxWithInfinites.glb": "not finite",
    "IndexOutOfRange.gltf": "out of range",
    "MissingBin/BoxTextured.gltf": "is missing",
    "NoScene.gltf": NO_FACES,
    "OutOfMemory.off": "limit",
    "RecursiveNodes.gltf": "cycle",
    "SceneWithoutNodes.gltf": NO_FACES,
    "badArray.gltf": "not valid glTF",
    "invalid.off": "claims 4 faces, but it ends after 2",
    "issue623.ply": NO_FACES,
    "malformed.obj": "out of range",
    "number_formats.obj": "not a number",
    "point_cloud.obj": NO_FACES,
    "points.ply": NO_FACES,
    "pond.0.ply": NO_FACES,
    "sceneWrongType.gltf": "not valid glTF",
    "testline.obj": NO_FACES,
    "testpoints.obj": NO_FACES,
    "transparentTest.fbx": "as text",
    **{f"empty.{end}": "empty" for end in ("obj", "off", "ply")},
    **{f"Mesh_PrimitiveMode_{mode:02}.gltf": NO_FACES for mode in (0, 1, 2, 3, 7, 8, 9, 10)},
}


def assimp_faults(tool: Path, root: Path) -> Iterator[str]:
    folders = [root / name for name in ("OBJ", "STL", "PLY", "OFF", "glTF2", "FBX", "invalid")]
    models = sorted(p for f in folders for p in f.rglob("*") if p.suffix.lower() in EXTENSIONS)
    if not models:
        raise FileNotFoundError(f"no models in {root}: install assimp-testmodels")
    refused = 0
    for model in models:
        expected = next((words for name, words in REFUSED.items() if model.match(name)), None)
        with tempfile.TemporaryDirectory() as name:
            message = fracture(tool, model, Path(name))
            if message is None and not json.loads(Path(name, "report.json").read_text())["bonds"]:
                yield f"{model}: nothing was cut"
        refused += message is not None
        if message is None and expected:
            yield f"{model}: not refused"
        elif message and (not expected or expected not in message):
            yield message
    print(f"{len(models)} assimp models: {len(models) - refused} fractured, {refused} refused")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    faults = list(assimp_faults(arguments.tool.resolve(), arguments.folder))
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
