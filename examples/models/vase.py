"""Makes vase.obj, vase.mtl and vase.png beside this file: python3 examples/models/vase.py

The vase is a hollow, closed solid of revolution, 30 cm tall, in metres with Y up.
"""

import math
import struct
import zlib
from itertools import accumulate, pairwise
from pathlib import Path

Point = tuple[float, float]
Colour = tuple[int, int, int]

SIDES = 32
REPEATS = 8  # of the glaze's pattern round the vase
WIDTH, HEIGHT = 128, 1024  # of the texture
COBALT, PORCELAIN, GOLD = (24, 58, 140), (242, 240, 232), (208, 164, 72)

# Radius and height in centimetres: from the middle of the foot, up the outside, down the inside.
OUTSIDE: list[Point] = [
    (0.0, 0.0), (4.6, 0.0), (5.2, 0.15), (5.3, 0.8), (4.9, 1.5), (5.2, 2.6), (6.4, 4.8),
    (7.8, 7.6), (9.0, 10.6), (9.7, 13.4), (9.8, 15.6), (9.3, 17.7), (8.1, 19.6), (6.4, 21.1),
    (4.8, 22.2), (3.9, 23.4), (3.6, 25.0), (3.8, 26.7), (4.5, 28.2), (5.5, 29.2), (5.7, 29.7),
    (5.3, 30.0),
]  # fmt: skip
INSIDE: list[Point] = [
    (4.6, 29.8), (3.5, 28.7), (2.7, 26.9), (2.5, 25.0), (2.9, 22.9), (4.2, 21.2), (7.2, 18.8),
    (8.6, 15.6), (8.5, 13.4), (6.7, 8.0), (4.2, 3.2), (2.8, 1.8), (0.0, 1.5),
]  # fmt: skip
PROFILE = OUTSIDE + INSIDE
ALONG = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(PROFILE))]


def profile_normal(ring: int) -> Point:
    """The mean of the outward normals of the profile's two edges at a ring."""
    if PROFILE[ring][0] == 0:
        return (0.0, -1.0 if ring == 0 else 1.0)
    edges = list(pairwise(PROFILE[ring - 1 : ring + 2]))
    out = sum((b[1] - a[1]) / math.dist(a, b) for a, b in edges)
    up = sum((a[0] - b[0]) / math.dist(a, b) for a, b in edges)
    return (out / math.hypot(out, up), up / math.hypot(out, up))


def line(key: str, digits: int, *values: float) -> str:
    return " ".join([key, *(f"{round(value, digits) + 0.0:g}" for value in values)])


def model() -> str:
    lines = ["# Made by vase.py", "mtllib vase.mtl", "o vase"]
    rings: list[list[str]] = []
    positions = uvs = 0
    for ring, (radius, height) in enumerate(PROFILE):
        out, up = profile_normal(ring)
        count = SIDES if radius else 1
        for side in range(count):
            x, z = math.sin(math.tau * side / SIDES), math.cos(math.tau * side / SIDES)
            lines.append(line("v", 5, radius * x / 100, height / 100, radius * z / 100))
            lines.append(line("vn", 3, out * x, up, out * z))
        rings.append([])
        for side in range(SIDES + 1):
            lines.append(line("vt", 4, REPEATS * side / SIDES, ALONG[ring] / ALONG[-1]))
            position, uvs = positions + side % count + 1, uvs + 1
            rings[-1].append(f"{position}/{uvs}/{position}")
        positions += count
    lines.append("usemtl glaze")
    for ring, (low, high) in enumerate(pairwise(rings)):
        for side in range(SIDES):
            if PROFILE[ring][0]:
                lines.append(f"f {low[side]} {low[side + 1]} {high[side + 1]}")
            if PROFILE[ring + 1][0]:
                lines.append(f"f {low[side]} {high[side + 1]} {high[side]}")
    return "\n".join(lines) + "\n"


def glaze(across: float, along: float) -> Colour:
    """The colour at a share of one repeat, and so many centimetres along the profile."""
    if any(abs(along - band) < 0.16 for band in (7.3, 16.3, 24.7, 31.2)) or 39.3 < along < 41.3:
        return GOLD
    if along < 7.3 or 31.2 < along < 39.3:
        return PORCELAIN if abs(along - 35 - 0.7 * math.cos(math.tau * across)) < 0.25 else COBALT
    if along < 16.3:  # petals that rise from the foot
        rise, off = (along - 7.3) / 8.3, abs(2 * across % 1 - 0.5)
        width = 0.44 * math.sqrt(max(0.0, 1 - rise**3))
        return COBALT if off < width and not width - 0.16 < off < width - 0.08 else PORCELAIN
    if along < 24.7:  # a flower on a blue band
        x, y = (across - 0.5) * 7.4, along - 20.5
        distance, petal = math.hypot(x, y), 1.7 + 1.4 * abs(math.cos(4 * math.atan2(x, y)))
        if distance < 0.6 or math.hypot(abs(x) - 3.7, abs(y) - 2.6) < 0.45:
            return GOLD
        return PORCELAIN if 0.9 < distance < petal else COBALT
    if along < 31.2:  # scallops that hang from the neck
        edge = 28.4 - 2.6 * abs(math.sin(math.tau * across))
        return COBALT if along > edge + 0.9 or edge < along < edge + 0.4 else PORCELAIN
    return PORCELAIN


def texture() -> bytes:
    def texel(column: int, row: int) -> bytes:
        places = [(column + x, row + y) for x in (0.25, 0.75) for y in (0.25, 0.75)]
        colours = [glaze(x / WIDTH, (1 - y / HEIGHT) * ALONG[-1]) for x, y in places]
        return bytes(sum(channel) // len(places) for channel in zip(*colours, strict=True))

    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = zlib.crc32(kind + body)
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)

    rows = (b"\0" + b"".join(texel(x, y) for x in range(WIDTH)) for y in range(HEIGHT))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(b"".join(rows), 9))
    return b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b"")


def main() -> None:
    folder = Path(__file__).parent
    material = "newmtl glaze\nKd 1 1 1\nKs 0.5 0.5 0.5\nNs 600\nmap_Kd vase.png\n"
    (folder / "vase.obj").write_bytes(model().encode())
    (folder / "vase.mtl").write_bytes(material.encode())
    (folder / "vase.png").write_bytes(texture())


if __name__ == "__main__":
    main()
