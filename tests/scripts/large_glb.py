"""Checks a GLB file of pieces that is too large for Khronos's validator."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

TYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
# Of the pieces, one in so many is weighed from its triangles.
SAMPLE = 101


def fault(path: Path, pieces: int, volume: float) -> str | None:
    """What is wrong with it, if it is not so many pieces of that volume in all."""
    with path.open("rb") as file:
        magic, version, length, text_length, kind = struct.unpack("<4sIII4s", file.read(20))
        if (magic, version, length, kind) != (b"glTF", 2, path.stat().st_size, b"JSON"):
            return "its header is wrong"
        # Bonds would take gigabytes as objects.
        gltf = json.loads(file.read(text_length), object_hook=lambda o: 0 if "area" in o else o)
        data_length, kind = struct.unpack("<I4s", file.read(8))
    if text_length % 4 or (28 + text_length + data_length, kind) != (length, b"BIN\0"):
        return "its chunks are wrong"
    data, views = np.memmap(path, mode="r", offset=28 + text_length), gltf["bufferViews"]
    if any(view["byteOffset"] + view["byteLength"] > data_length for view in views):
        return "a view is outside the buffer"

    def size(accessor: dict[str, Any]) -> int:
        item = np.dtype(TYPES[accessor["componentType"]]).itemsize
        return int(item * WIDTHS[accessor["type"]] * accessor["count"])

    def read(index: int) -> Any:
        accessor = gltf["accessors"][index]
        start = views[accessor["bufferView"]]["byteOffset"] + accessor["byteOffset"]
        return data[start : start + size(accessor)].view(TYPES[accessor["componentType"]])

    if any(
        a["byteOffset"] + size(a) > views[a["bufferView"]]["byteLength"] for a in gltf["accessors"]
    ):
        return "an accessor is outside its view"
    nodes = [node for node in gltf["nodes"] if "extras" in node]
    total = sum(node["extras"]["volume"] for node in nodes)
    if len(nodes) != pieces or abs(total / volume - 1) > 1e-5:
        return f"it has {len(nodes)} pieces of volume {total}"
    for node in [*nodes[::SAMPLE], nodes[-1]]:
        shown = gltf["nodes"][node["children"][0]] if "children" in node else node
        found = 0.0
        for primitive in gltf["meshes"][shown["mesh"]]["primitives"]:
            points = read(primitive["attributes"]["POSITION"]).reshape(-1, 3).astype(float)
            found += np.linalg.det(points[read(primitive["indices"]).reshape(-1, 3)]).sum() / 6
        if abs(found / node["extras"]["volume"] - 1) > 1e-3:
            return f"{node['name']} has volume {found}"
    return None
