"""Holds the command to real models that are not in this repository.

    check_models.py BRISANCE --shared FOLDER [--clean MODEL...]

--shared is a folder with `tools` (the outside checkers), `cases` and `models`; run this script with
the Python that has the checker's requirements. Prints each fault and a summary, and exits with 1 if
there was a fault. The --clean models are closed ones, which are checked with the folder's own at
100 and 1,000 cells, and with rough cuts at 30 and 300.
"""

import argparse
import importlib
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import silhouette
import twins
from running import EXTENSIONS, fracture

FRAGMENTS = range(18, 65)
MOST_GROWTH = 0.06
PACKS = ("market", "platformer", "restaurant", "props")
LEAST_UNCHANGED = 0.98


def case_faults(tool: Path, shared: Path) -> Iterator[str]:
    command = [sys.executable, "-B", str(shared / "tools" / "run_cases.py"), str(tool)]
    if subprocess.run(command, check=False).returncode:
        yield "the cases do not all pass"


def clean_faults(tool: Path, models: list[Path]) -> Iterator[str]:
    checker = importlib.import_module("check_fracture")
    runs = ((100, False), (1000, False), (30, True), (300, True))
    for model, (cells, rough) in itertools.product(models, runs):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if message := fracture(tool, model, folder, cells, "--rough", str(int(rough))):
                yield message
                continue
            judge = checker.Judge(model, folder / "pieces.obj", folder / "report.json", False)
            judge.free = rough
        yield from (f"{model.name} in {cells}: {fault}" for fault in judge.run())
        print(f"{model.name} in {cells} cells: {len(judge.pieces)} fragments")


def prop_faults(tool: Path, shared: Path) -> Iterator[str]:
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


def look_faults(tool: Path, shared: Path) -> Iterator[str]:
    checker = importlib.import_module("check_looks")
    props = [prop for pack in PACKS for prop in sorted(shared.glob(f"models/{pack}/*.gl[bt]*"))]
    changed = [(prop, faults) for prop in props if (faults := checker.judge(str(tool), prop))]
    print(*(f"{prop.name}: {'; '.join(faults)}\n" for prop, faults in changed), sep="", end="")
    summary = f"{len(props) - len(changed)} of {len(props)} props look as they did"
    print(summary)
    if not props or len(props) - len(changed) < LEAST_UNCHANGED * len(props):
        yield f"only {summary}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--clean", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    tool, shared = arguments.tool.resolve(), arguments.shared
    sys.path.append(str(shared / "tools"))
    clean = [shared / "models/spot/spot_triangulated.obj", *arguments.clean]
    faults = [*case_faults(tool, shared), *clean_faults(tool, clean), *prop_faults(tool, shared)]
    faults += look_faults(tool, shared)
    faults += twins.faults(tool, shared / "models")
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
