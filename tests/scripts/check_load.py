"""Holds `brisance hit --load` to real models: none may break under its weight before it is hit.

    check_load.py BRISANCE FOLDER

Each model in the folder's packs is anchored where it touches the ground, however little of it does,
and is baked coarsely and finely. Prints each fault and a summary, and exits with 1 after a fault.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from running import EXTENSIONS

CELLS = (12, 100)


def told(tool: Path, *arguments: object) -> Any:
    command = [str(tool), *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)}: {done.stderr}")
    return json.loads(done.stdout)


def faults_of(tool: Path, model: Path, asset: Path) -> Iterator[str]:
    told(tool, "bake", model, "--cells", 1, "-o", asset)
    ground = told(tool, "inspect", asset)["bounds"]["min"][1]
    for cells in CELLS:
        told(tool, "bake", model, "--cells", cells, "--anchor-below", ground, "-o", asset)
        result = told(tool, "hit", asset, "--load")
        if not result["converged"]:
            yield f"{model.name} in {cells}: a solve did not converge"
        elif result["overloaded_bonds"] or result["broken_bonds"]:
            yield f"{model.name} in {cells}: {result['overloaded_bonds']} bonds broke"
        elif not 0 < result["peak_stress"] < result["strength"]:
            yield f"{model.name} in {cells}: a peak stress of {result['peak_stress']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    found = sorted(arguments.folder.glob("*/*"))
    # The Draco pack is the market's again.
    models = [at for at in found if at.suffix in EXTENSIONS and "draco" not in at.parent.name]
    if not models:
        raise FileNotFoundError(f"no models in {arguments.folder}")
    with tempfile.TemporaryDirectory() as folder:
        asset = Path(folder) / "model.brisance"
        faults = [fault for model in models for fault in faults_of(arguments.tool, model, asset)]
    print(*faults, f"{len(models)} models under their weight: {len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
