"""Measures the processor time and memory of repair, beside another build of the command.

    repair.py BRISANCE [--against BRISANCE] [--models FOLDER...]

It times `inspect`, which reads, repairs and prepares a model. The commands take turns, and the best
of three runs counts. It exits with 1 if ten times the parts cost over 15 times as much, or if the
models in the folders take longer than with the other build.
"""

import argparse
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Point = tuple[float, float, float]
Polygon = list[Point]

MOST_GROWTH = 15
ROUNDS = 3
BOX = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]


def turned(point: Point, angles: Point) -> Point:
    x, y, z = point
    for angle in angles:
        sin, cos = math.sin(angle), math.cos(angle)
        x, y, z = y * cos - z * sin, y * sin + z * cos, x
    return x, y, z


def placed(shape: list[Polygon], dice: random.Random, room: Point) -> Iterator[Polygon]:
    angles = (dice.uniform(0, 7), dice.uniform(0, 7), dice.uniform(0, 7))
    u, v, w = (dice.uniform(0, side) for side in room)
    for polygon in shape:
        yield [(x + u, y + v, z + w) for x, y, z in (turned(p, angles) for p in polygon)]


def leaves(count: int) -> Iterator[Polygon]:
    """Folded leaves in a bush, as dense for any count."""
    dice, side = random.Random(1), 0.2 * count ** (1 / 3)
    stalk, tip = (0.0, 0.0, 0.0), (0.0, 0.0, 0.4)
    leaf = [[stalk, (0.1, 0.03, 0.15), tip], [stalk, tip, (-0.1, 0.03, 0.15)]]
    for _ in range(count):
        yield from placed(leaf, dice, (side, side, side))


def rocks(count: int) -> Iterator[Polygon]:
    """Closed rocks of 168 triangles, pushed into each other in a field."""
    dice, side = random.Random(2), 0.3 * count**0.5

    def corner(ring: int, step: int) -> Point:
        down, round_ = math.pi * ring / 8, math.pi * (step % 12) / 6
        width = math.sin(down) if 0 < ring < 8 else 0.0
        x, z = width * math.sin(round_), width * math.cos(round_)
        return 0.35 * x, 0.25 * math.cos(down), 0.3 * z

    quad = [(0, 0), (1, 0), (1, 1), (0, 1)]
    rock = [[corner(r + i, s + j) for i, j in quad] for r in range(8) for s in range(12)]
    for _ in range(count):
        yield from placed(rock, dice, (side, 0.5, side))


def bricks(count: int) -> Iterator[Polygon]:
    """A wall in running bond, at an angle, so that its bricks touch but for rounding."""
    across = math.isqrt(count)
    for brick in range(count):
        row, column = divmod(brick, across)
        x, y = 0.2 * column + 0.1 * (row % 2), 0.1 * row
        box = [(x + 0.2 * (k & 1), y + 0.1 * (k >> 1 & 1), 0.1 * (k >> 2)) for k in range(8)]
        yield from ([turned(box[k], (0, 0.5, 0)) for k in face] for face in BOX)


def terrain(triangles: int) -> Iterator[Polygon]:
    """Rolling ground with nothing under it."""
    side = math.isqrt(triangles // 2)

    def corner(i: int, j: int) -> Point:
        x, z = i / side, j / side
        hills = 0.03 * math.sin(9 * x + 1) * math.cos(13 * z)
        return x, hills + 0.01 * math.sin(40 * x + 23 * z), z

    for i, j in (divmod(quad, side) for quad in range(side * side)):
        yield [corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)]


GROWTH: list[tuple[Callable[[int], Iterator[Polygon]], int]] = [
    (leaves, 500),
    (rocks, 100),
    (bricks, 1000),
    (terrain, 20_000),
]


def save(path: Path, polygons: Iterator[Polygon]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        for polygon in polygons:
            out.writelines(f"v {x:.7g} {y:.7g} {z:.7g}\n" for x, y, z in polygon)
            print("f", *range(-len(polygon), 0), file=out)
    return path


def run(tool: Path, model: Path) -> tuple[float, float]:
    """Processor seconds, and megabytes at the peak."""
    child = subprocess.Popen([tool, "inspect", model], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise RuntimeError(f"{tool} failed on {model}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def best(jobs: list[tuple[Path, Path]]) -> list[tuple[float, float]]:
    rounds = [[run(*job) for job in jobs] for _ in range(ROUNDS)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def growth(tools: list[Path], folder: Path) -> Iterator[bool]:
    print("| ten times the | seconds | ratio | MB | ratio | the other build, on the smaller |")
    print("| --- | --: | --: | --: | --: | --: |")
    for shape, count in GROWTH:
        small, large = (save(folder / f"{n}.obj", shape(n)) for n in (count, 10 * count))
        (time, memory), (more_time, more_memory), *others = best(
            [(tools[0], small), (tools[0], large), *((tool, small) for tool in tools[1:])]
        )
        other = "".join(f"{seconds / time:.1f} times as long" for seconds, _ in others)
        print(
            f"| {shape.__name__}: {count:,} to {10 * count:,} | {time:.2f} to {more_time:.2f} "
            f"| {more_time / time:.1f} | {memory:.0f} to {more_memory:.0f} "
            f"| {more_memory / memory:.1f} | {other} |"
        )
        yield max(more_time / time, more_memory / memory) <= MOST_GROWTH


def props(tools: list[Path], folders: list[Path]) -> bool:
    models = sorted(model for folder in folders for model in folder.glob("*.gl[bt]*"))
    times = [[seconds for seconds, _ in best([(tool, m) for tool in tools])] for m in models]
    ours, *others = (sum(column) for column in zip(*times, strict=True))
    against = "".join(f"; the other build {s:.2f}, {s / ours:.1f} times as long" for s in others)
    print(f"\n{len(models)} models: {ours:.2f} seconds{against}")
    return all(ours <= seconds for seconds in others)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--models", type=Path, nargs="+", help="folders of glTF and GLB files")
    arguments = parser.parse_args()
    tools = [tool.resolve() for tool in (arguments.tool, arguments.against) if tool]
    with tempfile.TemporaryDirectory() as folder:
        verdicts = list(growth(tools, Path(folder)))
    if arguments.models:
        verdicts.append(props(tools, arguments.models))
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
