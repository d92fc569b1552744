"""A head that never belonged to anyone, drawn to look like contrast-enhanced T1 MRI. Lengths are millimetres."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from gazemark.demo.shapes import Field, Grid, Point, ellipsoid, inside, ripples, tube, union
from gazemark.studies.coordinates import Geometry

SHAPE = (32, 320, 288)
PIXEL_MM, SLICE_MM = 0.7, 2.5
ORIGIN = (-100.45, -111.65, 0.0)
GEOMETRY = Geometry(SHAPE, np.column_stack([np.diag([PIXEL_MM, PIXEL_MM, SLICE_MM, 0])[:, :3], [*ORIGIN, 1]]))

BONE, FLUID, NECROSIS, OEDEMA, GREY, WHITE, VESSEL, FAT = 45, 120, 205, 300, 335, 480, 800, 830
CORTEX_MM = 3.1


@dataclass(frozen=True)
class Lesion:
    centre: Point
    radii: Point


# In LPS a negative x is the patient's right, and a negative y is the front.
RING_MASS = Lesion((-32, -36, 25), (14, 16, 14))
DURAL_MASS = Lesion((50, 45, 32.5), (14, 16, 13))
SMALL_LESION = Lesion((30, -44, 15), (5.5, 6, 6))
CHOROID_PLEXUS = (-23.0, 31.0, 12.5)


def head_phantom() -> NDArray[np.uint16]:
    """(slices, rows, columns), from the thalami to the vertex. It is the same at every call."""
    rng = np.random.default_rng(7)
    z, y, x = np.ix_(*(np.arange(size, dtype=np.float32) for size in SHAPE))
    grid = Grid(x * PIXEL_MM + ORIGIN[0], y * PIXEL_MM + ORIGIN[1], z * SLICE_MM + ORIGIN[2])
    texture = ripples(grid, 7, rng) * 0.6 + ripples(grid, 17, rng) * 0.8
    vault = _vault(grid) + 0.35 * ripples(grid, 70, rng, waves=6)
    image, white = _brain(_displaced(grid, rng), vault, texture, rng)
    _draw_lesions(image, white, grid, texture, rng)
    _draw_coverings(image, grid, vault, texture)
    return _scanned(image, grid, rng)


def _paint(image: Field, share: Field, value: float | Field) -> None:
    image += share * (value - image)


def _vault(grid: Grid) -> Field:
    """Distance from the inner table of the skull: an egg, narrower at the forehead."""
    x = np.abs(grid.x) / (68 + 5 * np.tanh(grid.y / 50))
    level = (x**2.25 + np.abs(grid.y / 86) ** 2.25 + np.abs((grid.z - 8) / 67) ** 2.25) ** (1 / 2.25)
    return (level - 1) / np.maximum(_slope(level), 1 / 90)


def _slope(field: Field) -> Field:
    return np.sqrt(sum(np.square(change) for change in np.gradient(field, SLICE_MM, PIXEL_MM, PIXEL_MM)))


def _displaced(grid: Grid, rng: np.random.Generator) -> Grid:
    """Where each voxel's tissue lay before the masses pushed it aside, with some natural asymmetry."""
    moved = [axis + 0.55 * ripples(grid, 45, rng, waves=4) for axis in grid]
    for lesion in (RING_MASS, DURAL_MASS):
        away = [axis - middle for axis, middle in zip(grid, lesion.centre, strict=True)]
        push = 0.5 * np.exp(-(away[0] ** 2 + away[1] ** 2 + away[2] ** 2) / (2 * 15**2))
        moved = [axis - push * step for axis, step in zip(moved, away, strict=True)]
    return Grid(*moved)


def _brain(grid: Grid, vault: Field, texture: Field, rng: np.random.Generator) -> tuple[Field, Field]:
    """The image inside the skull, and each voxel's share of white matter."""
    mirrored = Grid(np.abs(grid.x), grid.y, grid.z)
    pia = _pia(grid, vault, rng)
    white = inside(CORTEX_MM + 0.2 * texture - pia, 1.2)
    image = GREY + white * (WHITE - GREY)

    caudate = tube(mirrored, [(13, -19, 4, 6.5), (15, -17, 13, 6), (18, 2, 21, 3)])
    putamen = tube(mirrored, [(23, -13, 3, 5), (27, -3, 3, 6.5), (30, 10, 4, 3)])
    thalamus = ellipsoid(mirrored, (10.5, 12, 6), (10, 15, 11))
    _paint(image, inside(np.minimum(caudate, putamen), 1.3), GREY + 40)
    _paint(image, inside(thalamus, 2.5), GREY + 65)

    _paint(image, inside(pia, 0.9), FLUID)
    _paint(image, inside(pia - 0.3) * np.clip(texture - 1.4, 0, 0.8) / 0.8, VESSEL * 0.85)

    frontal_horn = [(15, -33, 10, 1.8), (8, -25, 12, 4), (5, -14, 15, 4.3)]
    body = [(6.5, -2, 21, 5.2), (10, 12, 23, 5.5), (18, 27, 20, 5.5)]
    atrium = [(24, 34, 11, 6), (26, 42, 6, 4), (22, 57, 4, 1.2)]
    lateral = np.maximum(tube(mirrored, frontal_horn + body + atrium), 0.6 - mirrored.x)
    third = ellipsoid(grid, (0, 6, 1), (2.2, 16, 10))
    _paint(image, inside(np.minimum(lateral, third)), FLUID)
    plexus = tube(mirrored, [(5, 0, 17, 0.8), (15, 22, 19, 1.2), (23, 31, 12, 2.6), (28, 28, 2, 1.2)])
    _paint(image, inside(plexus + 0.6 * texture, 0.9), VESSEL * 0.85)
    _paint(image, inside(tube(mirrored, [(1.6, 4, 13, 0.7), (2, 22, 11, 1), (0, 36, 5, 1.9)])), VESSEL)

    falx = inside(mirrored.x - 0.3, 0.5) * inside(-_corpus_callosum(grid) + 6, 5)
    _paint(image, falx, 560 + 50 * texture)
    return image + 5 * texture, white


def _corpus_callosum(grid: Grid) -> Field:
    return ellipsoid(grid, (0, 0, 9), (1000, 41, 25))


def _pia(grid: Grid, vault: Field, rng: np.random.Generator) -> Field:
    """Depth below the folded surface of the hemispheres."""
    outer = -vault - 2.1
    midline = np.hypot(grid.x, np.minimum(_corpus_callosum(grid), 0) * 1.5) - 1.1
    x, y, z = (axis + 1.05 * ripples(grid, 21, rng, waves=6) for axis in grid)
    insula = ellipsoid(Grid(x, y, z), (0, -3, 3), (1000, 25, 17))
    beyond_insula = np.abs(x) + 0.008 * y**2 - 42
    operculum = np.hypot(y + 12 - 1.2 * z, np.minimum(beyond_insula, 0) + np.maximum(z - 22, 0))
    sylvian = np.minimum(np.hypot(beyond_insula, np.maximum(insula, 0)), operculum) - 0.9

    # Reading the pattern off the surface above each voxel makes the sulci run inwards.
    reach = 1 + 0.7 * np.clip(outer, 0, 30) / (75 - np.clip(outer, 0, 30))
    lateral = _sulci(Grid(x * reach, y * reach, (z - 8) * reach), 22, rng)
    medial = _sulci(Grid(0.35 * x + 40 * np.sign(grid.x), y, z), 23, rng)
    depth = ripples(grid, 38, rng, waves=6)
    lateral = np.hypot(lateral, np.maximum(outer - 19 - 3.5 * depth, 0)) + np.maximum(12 - midline, 0) * 0.4
    medial = np.hypot(medial, np.maximum(midline - 10 - 2.5 * depth, 0) + np.maximum(5 - _corpus_callosum(grid), 0))
    sulci = np.minimum(lateral, medial) - 0.1 - 0.22 * depth
    return union(union(union(outer, midline, 5), sylvian, 2), sulci, 4.5)


def _sulci(grid: Grid, wavelength: float, rng: np.random.Generator) -> Field:
    """Distance from the nearest of a set of winding sheets."""
    pattern = ripples(grid, wavelength, rng, waves=20)
    return np.abs(pattern) / np.sqrt(_slope(pattern) ** 2 + 0.012 * pattern**2 + 1e-4)


def _draw_lesions(image: Field, white: Field, grid: Grid, texture: Field, rng: np.random.Generator) -> None:
    lobes = ripples(grid, 19, rng)
    ring, dural, small = (ellipsoid(grid, one.centre, one.radii) for one in (RING_MASS, DURAL_MASS, SMALL_LESION))
    ring += 0.9 * lobes
    # Vasogenic oedema follows the white matter and spares the cortex.
    swollen = np.minimum(np.minimum(ring - 12, small - 3.5), dural - 3) + 1.5 * lobes
    _paint(image, inside(swollen, 2.5) * white * (image > GREY), OEDEMA + 6 * texture)
    _paint(image, inside(ring, 0.9), 760 + 45 * texture)
    _paint(image, inside(ring + 3.4 + 0.8 * texture, 1.3), NECROSIS + 18 * texture)
    _paint(image, inside(small + 0.3 * lobes, 0.9), 770 + 35 * texture)
    _paint(image, inside(dural - 0.9) * 0.6, FLUID)
    _paint(image, inside(dural + 0.25 * lobes), 745 + 16 * texture)


def _draw_coverings(image: Field, grid: Grid, vault: Field, texture: Field) -> None:
    """From the inside out, each layer over all that lies beyond it."""
    tail = np.exp(-np.maximum(ellipsoid(grid, DURAL_MASS.centre, DURAL_MASS.radii), 0) / 7)
    _paint(image, inside(-vault - 0.5 - 3 * tail), 330 + 430 * tail + 45 * texture)
    sinus = np.hypot(grid.x * 1.3, 1.5) - vault - 5.2 - 2.2 * np.tanh(grid.y / 40)
    _paint(image, inside(sinus), VESSEL - 60 + 30 * texture)

    temporalis = 6 * np.exp(-(((grid.y + 14) / 36) ** 2) - (grid.z / 30) ** 2)
    skull = 6.5 - 0.45 * temporalis
    _paint(image, inside(-vault), BONE)
    _paint(image, inside(np.abs(vault - skull / 2) - 0.5 * (skull - 3.6), 0.9), 430 + 75 * texture)
    _paint(image, inside(skull - vault), 290 + 22 * texture)
    fat = skull + 0.9 + temporalis
    _paint(image, inside(fat - vault), FAT + 55 * texture)
    _paint(image, inside(fat + 2.9 + 0.15 * texture - vault), 400)
    _paint(image, inside(fat + 4.8 - vault), 0)


def _scanned(image: Field, grid: Grid, rng: np.random.Generator) -> NDArray[np.uint16]:
    """With a scanner's blur, uneven coil and Rician noise."""
    image = ndimage.gaussian_filter(image, (0.35, 0.65, 0.65)) * (0.96 + (grid.x**2 + grid.y**2) / 90_000)
    real, imaginary = 11 * rng.standard_normal((2, *SHAPE), np.float32)
    return np.hypot(image + real, imaginary).astype(np.uint16)
