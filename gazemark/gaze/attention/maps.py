"""Heat map, scan path and coverage (figures 3 and 4 of Khosravan et al.), as transparent layers for a slice."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gazemark.gaze.attention.path import BLINK_SECONDS, RATE, GazePath, groups, pixel_mm
from gazemark.gaze.attention.search import series_of, stops
from gazemark.studies.coordinates import Floats, Geometry

LAYER_PIXELS = 1024
"""Along the longer side. A layer has square pixels, and covers the image from edge to edge."""
FIELD_DEGREES = 2.5
"""The radius of what one look takes in."""
COVERAGE_PIXELS = 64
HEAT_PIXELS = 256
HEAT_DEGREES = 1.0
HEAT_SECONDS = 1.0
"""Less dwell than this never gets the hottest colour, so a slice that was only passed stays cool."""
NUMBERED_STOPS = 60
TEAL = (56, 217, 169)


def heat_map(path: GazePath, geometry: Geometry) -> Image.Image:
    from matplotlib import colormaps
    from scipy.ndimage import gaussian_filter

    size, scale = layer_size(geometry, HEAT_PIXELS)
    x, y = _on_layer(path.voxels, geometry, size).T
    seconds = np.histogram2d(y, x, size[::-1], ((0, size[1]), (0, size[0])))[0] / RATE
    sigma = float(np.clip(np.median(path.mm_per_degree) * HEAT_DEGREES * scale, 1, HEAT_PIXELS / 4))
    heat = gaussian_filter(seconds, sigma, mode="constant") * 2 * np.pi * sigma**2
    level = heat / max(heat.max(), HEAT_SECONDS)
    colours = colormaps["plasma"](0.15 + 0.85 * level, bytes=True)
    colours[..., 3] = np.minimum(1, 4 * level) * 170
    return Image.fromarray(colours).resize(layer_size(geometry)[0], Image.Resampling.BILINEAR)


def scan_path(path: GazePath, geometry: Geometry) -> Image.Image:
    """A circle for each fixation, its area by duration and its colour from early (blue) to late (yellow)."""
    from matplotlib import colormaps

    size = layer_size(geometry, 2 * LAYER_PIXELS)[0]
    layer = Image.new("RGBA", size)
    pen = ImageDraw.Draw(layer)
    found = stops(path)
    points = _on_layer(found.voxels, geometry, size).tolist()
    colours = colormaps["viridis"](np.linspace(0.3, 1, len(points)), bytes=True)[:, :3].tolist()
    for stop in np.flatnonzero(np.diff(found.start) - found.seconds[:-1] <= BLINK_SECONDS):
        pen.line([*points[stop], *points[stop + 1]], (*colours[stop], 220), 4)
    for number, (point, seconds, colour) in enumerate(zip(points, found.seconds, colours, strict=True), 1):
        pen.circle(point, min(120, 12 + 36 * seconds**0.5), (*colour, 110), (*colour, 255), 4)
        if len(points) <= NUMBERED_STOPS:
            pen.text(point, str(number), "white", anchor="mm", font_size=34, stroke_width=2, stroke_fill="black")
    return layer.reduce(2)


def coverage_map(path: GazePath, geometry: Geometry) -> Image.Image:
    layer = Image.new("RGBA", layer_size(geometry)[0], TEAL)
    layer.putalpha(_covered(path.voxels, path.mm_per_degree, geometry, LAYER_PIXELS).point(lambda seen: seen // 3))
    return layer


LAYERS: dict[str, Callable[[GazePath, Geometry], Image.Image]] = {
    "heat": heat_map,
    "path": scan_path,
    "coverage": coverage_map,
}


def draw_layer(name: str, path: GazePath, stack: int, slice_index: int | None) -> Image.Image:
    """The gaze on one slice of a stack's series or, without a slice, on all of them."""
    series, geometry = series_of(path), path.stacks[stack].geometry
    rows = series[path.stack] == series[stack]
    if slice_index is not None:
        rows &= path.voxels[:, 2] == slice_index
    return LAYERS[name](path.where(rows), geometry) if rows.any() else Image.new("RGBA", layer_size(geometry)[0])


def lay_over(layer: Image.Image, grey: NDArray[Any]) -> Image.Image:
    """The layer on a slice that is windowed to bytes."""
    picture = Image.fromarray(grey).resize(layer.size, Image.Resampling.BICUBIC).convert("RGBA")
    return Image.alpha_composite(picture, layer).convert("RGB")


def coverage(path: GazePath, geometry: Geometry) -> float:
    """The share of a series' pixels, over all its slices, that came within the field of a look."""
    seen = sum(
        _covered(path.voxels[rows], path.mm_per_degree[rows], geometry, COVERAGE_PIXELS).histogram()[255]
        for _, rows in groups(path.voxels[:, 2].astype(np.intp))
    )
    width, height = layer_size(geometry, COVERAGE_PIXELS)[0]
    return seen / (width * height * geometry.shape[0])


def layer_size(geometry: Geometry, longer_side: int = LAYER_PIXELS) -> tuple[tuple[int, int], float]:
    """Width and height, and the layer's pixels per millimetre."""
    column, row = pixel_mm(geometry)
    width, height = geometry.shape[2] * column, geometry.shape[1] * row
    scale = longer_side / max(width, height)
    return (max(1, round(width * scale)), max(1, round(height * scale))), scale


def _on_layer(voxels: Floats, geometry: Geometry, size: tuple[int, int]) -> Floats:
    return (voxels[:, :2] + 0.5) * (size[0] / geometry.shape[2], size[1] / geometry.shape[1])


def _covered(voxels: Floats, mm_per_degree: Floats, geometry: Geometry, longer_side: int) -> Image.Image:
    size, scale = layer_size(geometry, longer_side)
    radii = np.minimum(mm_per_degree * FIELD_DEGREES * scale, 2 * longer_side)
    discs = np.column_stack([_on_layer(voxels, geometry, size) - 0.5, radii])
    cells = (discs * (COVERAGE_PIXELS / longer_side) + 0.5).astype(np.intp)
    mask = Image.new("L", size)
    pen = ImageDraw.Draw(mask)
    for x, y, radius in discs[np.unique(cells @ (1, 1 << 8, 1 << 16), return_index=True)[1]].tolist():
        # Pillow cuts off fractions, and counts both end pixels.
        pen.ellipse((x - radius + 1, y - radius + 1, x + max(radius, 1), y + max(radius, 1)), 255)
    return mask
