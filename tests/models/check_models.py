"""Holds the command to real models that are not in this repository.

    check_models.py BRISANCE --shared FOLDER

--shared is a folder with `tools` (the outside checker), `cases` and `models`; run this script with
the Python that has the checker's requirements. Prints each fault and a summary, and exits with 1 if
there was a fault.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import silhouette
from running import EXTENSIONS, fracture

FRAGMENTS = range(18, 65)
MOST_GROWTH = 0.06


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--shared", type=Path, required=True)
    arguments = parser.parse_args()
    tool, shared = arguments.tool.resolve(), arguments.shared
    faults = [*case_faults(tool, shared), *prop_faults(tool, shared)]
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
