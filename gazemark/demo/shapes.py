"""Solids as signed distances in millimetres, negative inside, and smooth random fields."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]
Point = tuple[float, float, float]


class Grid(NamedTuple):
    """LPS millimetres of each voxel, as arrays that broadcast to (slices, rows, columns)."""

    x: Field
    y: Field
    z: Field


def ellipsoid(grid: Grid, centre: Point, radii: Point) -> Field:
    x, y, z = (np.square((axis - middle) / radius) for axis, middle, radius in zip(grid, centre, radii, strict=True))
    return (np.sqrt(x + y + z) - 1) * min(radii)


def tube(grid: Grid, path: Sequence[tuple[float, float, float, float]]) -> Field:
    """A chain of rounded cones through (x, y, z, radius) knots."""
    distance = None
    for (*start, first), (*end, last) in pairwise(path):
        dx, dy, dz = (b - a for a, b in zip(start, end, strict=True))
        x, y, z = (axis - a for axis, a in zip(grid, start, strict=True))
        along = np.clip((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz), 0, 1)
        cone = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2 + (z - along * dz) ** 2)
        cone -= first + along * (last - first)
        distance = cone if distance is None else np.minimum(distance, cone)
    return np.asarray(distance)


def union(first: Field, second: Field, rounding: float) -> Field:
    """Both solids, with the crease between them filled to about `rounding` millimetres."""
    overlap = np.maximum(rounding - np.abs(first - second), 0)
    return np.minimum(first, second) - overlap * overlap / (4 * rounding)


def inside(distance: Field, softness: float = 0.7) -> Field:
    """The share of each voxel that a solid fills."""
    return np.clip(0.5 - distance / (2 * softness), 0, 1)


def ripples(grid: Grid, wavelength: float, rng: np.random.Generator, waves: int = 12) -> Field:
    """Noise of unit variance with one wavelength. Its zero crossings wind like sulci."""
    directions = rng.normal(size=(waves, 3))
    directions *= 2 * np.pi / wavelength / np.linalg.norm(directions, axis=1, keepdims=True)
    total = np.zeros(np.broadcast_shapes(*(axis.shape for axis in grid)), np.float32)
    for (kx, ky, kz), phase in zip(directions.tolist(), rng.uniform(0, 2 * np.pi, waves).tolist(), strict=True):
        total += np.sin(kx * grid.x + phase + ky * grid.y + kz * grid.z)
    return total * (2 / waves) ** 0.5
