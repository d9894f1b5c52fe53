"""Measures how the command ends on hostile files, and on models and site lists at the limits.

    check_limits.py BRISANCE [--large]

Under a 2 GiB cap, 300,000 cells must reach a GLB file in under 4 KB a cell, and each job that is
too large and each hostile file must end with status 1, the expected words and the earlier output
untouched. Times are processor seconds, which are shown and not judged. --large adds the other
formats and larger inputs, which must succeed; they take a few gigabytes of memory and of disk.
"""

import argparse
import base64
import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import large_glb
import numpy as np

MEMORY_CAP = 2 << 30
MAX_TRIANGLES = 16_000_000
MAX_SITES = 4_000_000
TETRAHEDRON = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
CUBE = (
    b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1\n"
    b"f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
)
MANY_CELLS = 300_000
MOST_BYTES_A_CELL = 4000
STREAMED = [
    "-o out.glb",
    "-o out.glb --engine godot --report out.json",
    "-o out.gltf --engine unreal",
    "-o out.obj --min-size 0.3",
    "-o out.stl",
]
TOO_LARGE = [
    ("fracture --cells 1000000 -o out.stl", "cells need"),
    ("fracture --cells 1000000 -o out.glb", "4 GiB"),
    ("fracture --cells 300000 -o out.stl --preview out.png", "cells need"),
    ("fracture --cells 300000 -o out.glb --engine godot --hull-vertices 255", "cells need"),
    ("bake --cells 300000 -o out.brisance", "cells need"),
]


def gltf(**members: object) -> bytes:
    return json.dumps({"asset": {"version": "2.0"}, **members}).encode()


def compressed(stream: bytes, primitive: dict[str, object], view: dict[str, object]) -> bytes:
    """A triangle whose only buffer view is the stream, with these extensions."""
    uri = "data:;base64," + base64.b64encode(stream).decode()
    return gltf(
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "extensions": primitive}]}],
        accessors=[{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        bufferViews=[{"buffer": 0, "byteLength": len(stream), "extensions": view}],
        buffers=[{"uri": uri, "byteLength": len(stream)}],
    )


def fbx_of_zeros(count: int, stored: int) -> bytes:
    """A binary file whose mesh claims `count` coordinates, and packs `stored` of them."""
    packed = zlib.compress(bytes(8 * stored))
    names = b"".join(b"S" + struct.pack("<I", len(s)) + s for s in (b"\0\1Geometry", b"Mesh"))
    nested = [
        (b"Objects", 0, b""),
        (b"Geometry", 3, b"L" + struct.pack("<q", 1) + names),
        (b"Vertices", 1, b"d" + struct.pack("<III", count, 1, len(packed)) + packed),
    ]
    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    end = len(head) + sum(13 + len(name) + len(values) for name, _, values in nested)
    records = (struct.pack("<IIIB", end, n, len(v), len(name)) + name + v for name, n, v in nested)
    return head + b"".join(records) + bytes(200)


def ply_header(vertices: int, faces: int) -> bytes:
    return (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\nproperty float x\n"
        f"property float y\nproperty float z\nelement face {faces}\n"
        "property list uchar int vertex_indices\nend_header\n"
    ).encode()


def torus(around: int, across: int) -> bytes:
    """A binary PLY file of twice `around` times `across` triangles."""
    i, j = np.divmod(np.arange(around * across, dtype=np.int32), across)
    u, v = i * (2 * np.pi / around), j * (2 * np.pi / across)
    radius = 2 + np.cos(v)
    points = np.stack([radius * np.cos(u), radius * np.sin(u), np.sin(v)], 1).astype("<f4")
    a, b, c, d = (
        (i + di) % around * across + (j + dj) % across
        for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    faces = np.zeros(2 * len(a), dtype=[("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, np.stack([a, b, c, a, c, d], 1).reshape(-1, 3)
    return ply_header(len(points), len(faces)) + points.tobytes() + faces.tobytes()


def hostile() -> Iterator[tuple[str, bytes, int, str]]:
    """A name, the bytes, a length to pad them to, and words that the message must have."""
    billions, many = 4_000_000_000, MAX_TRIANGLES + 1
    yield "empty.glb", b"", 0, "empty"
    yield "zeros.obj", b"", 1_900_000_000, "not a valid OBJ"
    yield "too-long.obj", TETRAHEDRON, 3_000_000_000, "limit"
    yield "billions.off", b"OFF\n%d 1 0\n" % billions, 0, "limit"
    yield "billions.ply", ply_header(billions, 1), 0, "limit"
    yield "billions.stl", bytes(80) + struct.pack("<I", billions), 1000, "claims"
    yield "too-many.stl", bytes(80) + struct.pack("<I", many), 84 + 50 * many, "limit"
    yield "too-many.obj", TETRAHEDRON + b"f 1 2 3\n" * MAX_TRIANGLES, 0, "limit"
    yield "one-face.obj", TETRAHEDRON + b"f" + b" 1 2 3" * 3_000_000, 0, "corners"
    yield "truncated.ply", torus(2500, 2000)[:-1000], 0, "truncated"
    yield "cycle.gltf", gltf(nodes=[{"children": [1]}, {"children": [0]}]), 0, "cycle"
    chain = [{"children": [child]} for child in range(1, 500_000)]
    yield "deep.gltf", gltf(nodes=[*chain, {}]), 0, "depth"
    yield "objects.gltf", gltf(nodes=[{}] * 5_000_000), 0, "limit"
    yield "members.gltf", gltf(nodes=[dict.fromkeys("abcdefghijkl", "a")] * 760_000), 0, "limit"
    yield "extras.gltf", gltf(materials=[{"": 0}] * 999_000), 0, "no triangles"
    yield "brackets.gltf", b'{"materials":[{"extras":' + b"[" * 4_000_000, 0, "recursion"
    draco: dict[str, object] = {}
    draco["KHR_draco_mesh_compression"] = {"bufferView": 0, "attributes": {"POSITION": 0}}
    header = b"DRACO\2\2\1\0\0\0" + 2 * b"\xff\xff\xff\xff\3"
    yield "billion-draco.gltf", compressed(header + bytes(100), draco, {}), 0, "declared"
    stream = {"buffer": 0, "byteLength": 4_000_000, "byteStride": 12, "mode": "ATTRIBUTES"}
    meshopt: dict[str, object] = {"EXT_meshopt_compression": {**stream, "count": 300_000_000}}
    yield "bomb-meshopt.gltf", compressed(b"\xa1" + bytes(3_999_999), {}, meshopt), 0, "limit"
    yield "billions.fbx", fbx_of_zeros(billions, 3), 0, "limit"
    yield "bomb.fbx", fbx_of_zeros(30_000_000, 30_000_000), 0, "limit"
    yield "too-many.sites", b"0.25 0.125 0.5\n" * (MAX_SITES + 1), 0, "limit"


def run(command: list[str], cap: int | None, folder: str) -> tuple[int, str, int]:
    """Prints the cost, and returns the exit status, standard error and the peak bytes in use."""

    def limit() -> None:
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit,
        cwd=folder,
        # As on a machine with many cores.
        env={**os.environ, "RAYON_NUM_THREADS": "64"} if cap else None,
    ) as child:
        message = child.stderr.read() if child.stderr else ""
        _, status, usage = os.wait4(child.pid, 0)
    print(f"{usage.ru_utime + usage.ru_stime:6.2f} s", end="  ")
    return os.waitstatus_to_exitcode(status), message, usage.ru_maxrss * 1024


def streams(tool: str, flags: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cube.obj").write_bytes(CUBE)
        command = [tool, "fracture", "cube.obj", "--cells", str(MANY_CELLS), *flags.split()]
        status, message, peak = run(command, MEMORY_CAP, folder)
        fault = f"status {status}: {message}" if status else None
        if peak > MANY_CELLS * MOST_BYTES_A_CELL:
            fault = "too much memory"
        if not fault and "out.glb" in flags:
            # In a process of its own, whose memory no later peak inherits.
            with ProcessPoolExecutor(1) as pool:
                fault = pool.submit(
                    large_glb.fault, Path(folder, "out.glb"), MANY_CELLS, 1
                ).result()
    print(f"{flags}: {peak // MANY_CELLS} bytes a cell", f"FAULT: {fault}" if fault else "")
    return not fault


def is_refused(tool: str, line: str, words: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cube.obj").write_bytes(CUBE)
        status, message, _ = run([tool, *line.split(), "cube.obj"], MEMORY_CAP, folder)
        holds = status == 1 and words in message and os.listdir(folder) == ["cube.obj"]
    print(line if holds else f"{line}: FAULT: status {status}: {message}", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    tool = os.path.abspath(arguments.tool)
    faults = sum(not streams(tool, flags) for flags in STREAMED[: None if arguments.large else 1])
    faults += sum(not is_refused(tool, line, words) for line, words in TOO_LARGE)
    with tempfile.TemporaryDirectory() as folder:
        model, output = Path(folder, "model.obj"), Path(folder, "pieces.stl")
        model.write_bytes(TETRAHEDRON)

        def fracture(name: str, contents: bytes, length: int, cap: int | None) -> tuple[int, str]:
            path = Path(folder, name)
            path.write_bytes(contents)
            os.truncate(path, max(length, len(contents)))
            inputs = [model, "--sites", path] if path.suffix == ".sites" else [path, "--cells", 20]
            result = run([tool, "fracture", *map(str, inputs), "-o", str(output)], cap, folder)
            path.unlink()
            return result[:2]

        for name, contents, length, words in hostile():
            output.write_text("earlier")
            status, message = fracture(name, contents, length, MEMORY_CAP)
            holds = status == 1 and words in message and output.read_bytes() == b"earlier"
            print(name if holds else f"{name}: FAULT: status {status}: {message}", flush=True)
            faults += not holds
        if arguments.large:
            points = np.random.default_rng(0).random((1_000_000, 3))
            sites = "".join(f"{x} {y} {z}\n" for x, y, z in points.tolist()).encode()
            for name, contents in ("ten-million.ply", torus(2500, 2000)), ("million.sites", sites):
                status, message = fracture(name, contents, 0, None)
                print(f"{name}: FAULT: {message}" if status else name, flush=True)
                faults += status != 0
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
