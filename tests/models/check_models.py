"""Holds the command to real models that are not in this repository.

    check_models.py BRISANCE [--shared FOLDER] [--assimp FOLDER]

--shared is a folder with `tools` (the outside checker), `cases` and `models`; run this script with
the Python that has the checker's requirements. --assimp is where Debian's assimp-testmodels keeps
its files. Prints each fault and a summary, and exits with 1 if there was a fault.
"""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import silhouette

CELLS = 20
FRAGMENTS = range(18, 65)
MOST_GROWTH = 0.06
EXTENSIONS = {".obj", ".stl", ".ply", ".off", ".gltf", ".glb"}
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
    "draco/2CylinderEngine.gltf": "Draco",
    "invalid.off": "line 7",
    "issue623.ply": NO_FACES,
    "malformed.obj": "out of range",
    "number_formats.obj": "not a number",
    "point_cloud.obj": NO_FACES,
    "points.ply": NO_FACES,
    "pond.0.ply": NO_FACES,
    "sceneWrongType.gltf": "not valid glTF",
    "testline.obj": NO_FACES,
    "testpoints.obj": NO_FACES,
    **{f"empty.{end}": "empty" for end in ("obj", "off", "ply")},
    **{f"Mesh_PrimitiveMode_{mode:02}.gltf": NO_FACES for mode in (0, 1, 2, 3, 7, 8, 9, 10)},
}


def fracture(tool: Path, model: Path, folder: Path) -> str | None:
    """Leaves pieces.obj and report.json in the folder, or returns the error's message."""
    outputs = ["-o", str(folder / "pieces.obj"), "--report", str(folder / "report.json")]
    command = [str(tool), "fracture", str(model), "--cells", str(CELLS), *outputs]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{model}: exit {done.returncode}: {done.stderr}")
    return done.stderr.strip() if done.returncode else None


def case_faults(tool: Path, shared: Path) -> Iterator[str]:
    command = [sys.executable, "-B", str(shared / "tools" / "run_cases.py"), str(tool)]
    if subprocess.run(command, check=False).returncode:
        yield "the cases do not all pass"


def prop_faults(tool: Path, shared: Path) -> Iterator[str]:
    sys.path.append(str(shared / "tools"))
    checker = importlib.import_module("check_fracture")
    props = sorted(p for p in shared.glob("models/props*/*") if p.suffix in EXTENSIONS)
    if not props:
        raise FileNotFoundError(f"no props in {shared}")
    counts, growths, openings = [], [], 0
    for prop in props:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if message := fracture(tool, prop, folder):
                yield message
                continue
            judge = checker.Judge(prop, folder / "pieces.obj", folder / "report.json", True)
        faults = judge.run()
        outline = silhouette.compare(judge.model, np.vstack([p.corners for p in judge.pieces]))
        if len(judge.pieces) not in FRAGMENTS:
            faults.append(f"{len(judge.pieces)} fragments")
        if outline.growth > MOST_GROWTH:
            faults.append(f"its silhouette grows by {outline.growth:.1%}")
        if outline.sealed:
            faults.append(f"{outline.sealed} of its openings are sealed")
        yield from (f"{prop.name}: {fault}" for fault in faults)
        counts.append(len(judge.pieces))
        growths.append((outline.growth, prop.name))
        openings += outline.openings
    growth, worst = max(growths)
    print(
        f"{len(props)} props: {min(counts)} to {max(counts)} fragments, median "
        f"{np.median(counts):g}; most growth {growth:.1%} ({worst}); {openings} openings"
    )


def assimp_faults(tool: Path, root: Path) -> Iterator[str]:
    folders = [root / name for name in ("OBJ", "STL", "PLY", "OFF", "glTF2", "invalid")]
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
    parser.add_argument("--shared", type=Path)
    parser.add_argument("--assimp", type=Path)
    arguments = parser.parse_args()
    tool, checks = arguments.tool.resolve(), []
    if arguments.shared:
        checks += [case_faults(tool, arguments.shared), prop_faults(tool, arguments.shared)]
    if arguments.assimp:
        checks.append(assimp_faults(tool, arguments.assimp))
    if not checks:
        parser.error("give --shared, --assimp or both")
    faults = [fault for check in checks for fault in check]
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
