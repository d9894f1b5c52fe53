"""Compares the outlines of a model and of what was made from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

PIXELS = 400
# Along each axis, then from above and below the corners. Opposite views have one outline.
VIEWS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (-1, 1, 1), (1, 1, -1), (-1, 1, -1)]
# Narrower gaps, such as that between a banner and its wall, are slits that a sheet's thickness may
# fill. This is 2% of the model's diagonal.
NARROWEST_OPENING = 0.02 * PIXELS
# A sheet seen edge on has almost no outline, so any thickness would multiply it. A view with under
# this share of the broadest view's area is measured against the broadest.
EDGE_ON = 0.1


@dataclass
class Comparison:
    growth: float  # the area gained as a share of the model's, in the view where that is most
    openings: int  # places where one can see through the model, over all views
    sealed: int  # those of them that lost over half their area


def draw(triangles: Floats) -> Mask:
    """The pixels whose centres lie in any of these (n, 3, 2) triangles."""
    mask = np.zeros((PIXELS, PIXELS), dtype=bool)
    lows = np.clip(np.ceil(triangles.min(1)), 0, PIXELS).astype(int)
    highs = np.clip(np.floor(triangles.max(1)) + 1, 0, PIXELS).astype(int)
    for corners, low, high in zip(triangles, lows, highs, strict=True):
        if (low < high).all():
            x, y = np.ogrid[low[0] : high[0], low[1] : high[1]]
            edges = zip(corners, np.roll(corners, -1, 0), strict=True)
            sides = np.array(
                [(b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]) for a, b in edges]
            )
            mask[low[0] : high[0], low[1] : high[1]] |= (sides > 0).all(0) | (sides < 0).all(0)
    return mask


def outlines(model: Floats, made: Floats, view: tuple[int, int, int]) -> tuple[Mask, Mask]:
    """Both (n, 3, 3) arrays of triangles, seen along `view` in one frame."""
    across = np.cross(view, (0, 0, 1) if view == (0, 1, 0) else (0, 1, 0))
    axes = np.array([across, np.cross(view, across)], dtype=float)
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    flat = [triangles @ axes.T for triangles in (model, made)]
    points = np.concatenate(flat).reshape(-1, 2)
    # The odd margin keeps pixel centres off the edges of regular shapes.
    scale = (PIXELS - 5.37) / np.linalg.norm(np.ptp(np.vstack([model, made]), axis=(0, 1)))
    before, after = (draw((each - points.min(0)) * scale + 2.123) for each in flat)
    return before, after


def compare(model: Floats, made: Floats) -> Comparison:
    growths, openings, sealed = [], 0, 0
    for view in VIEWS:
        before, after = outlines(model, made, view)
        growths.append((int((after & ~before).sum()), int(before.sum())))
        labels, count = ndimage.label(~before)
        clearance = ndimage.distance_transform_edt(~before)
        for label in set(range(1, count + 1)) - {labels[0, 0]}:
            opening = labels == label
            if 2 * clearance[opening].max() >= NARROWEST_OPENING:
                openings += 1
                sealed += bool(after[opening].mean() > 0.5)
    broadest = max(area for _, area in growths)
    growth = max(
        gain / (area if area >= EDGE_ON * broadest else broadest) for gain, area in growths
    )
    return Comparison(growth, openings, sealed)
