"""Compact things in an image near where the reader looked, brighter or darker than their surroundings.

Nothing here is trained or depends on the modality. A blob is a place where the gradients on a circle point inwards or
outwards, whatever their strength, and whose inside differs evenly from its outside.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from gazemark.annotations.fusion.frames import Frame, Pixels
from gazemark.gaze.recording import Recording, View
from gazemark.studies.coordinates import Floats, ImagePoints, ScreenPoints, image_to_screen, screen_to_image

RADII_MM = 3 * np.sqrt(2) ** np.arange(9)
"""On the screen. Each has its own patch, sampled so that the radius is three cells."""
SMALLEST_RADIUS_PX = 2
CELLS, MARGIN = 48, 4
DARK_HANDICAP = 0.15
"""Dark blobs are more often normal: ventricles, sinuses, airways."""
MOST_BLOBS = 40
REUSE_WITHIN_MM = 14


@dataclass(frozen=True, eq=False)
class Blobs:
    centre: Floats
    """(N, 2) in millimetres from the screen's corner."""
    radius: Floats
    strength: Floats
    """About 0.3 for chance texture, and 1 or more for a plain disc."""


class BlobFinder:
    """Holds one frame at a time, and what it has found."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._found: dict[View, list[tuple[Floats, Blobs]]] = {}
        self._air: dict[View, Pixels] = {}
        self._loaded: tuple[View, Frame] | None = None

    def near(self, view: View, place_mm: Floats) -> Blobs:
        searched = self._found.setdefault(view, [])
        for centre, blobs in searched:
            if np.hypot(*(centre - place_mm)) < REUSE_WITHIN_MM:
                return blobs
        searched.append((place_mm, self._search(view, place_mm)))
        return searched[-1][1]

    def air_near(self, view: View, places_mm: Floats) -> Floats:
        """The share of each place's surroundings that lies outside the body."""
        if view not in self._air:
            self._air[view] = self._frame(view).air_nearby()
        air, shape = self._air[view], self._recording.stacks[view.stack].geometry.shape
        cells = (self._pixels(view, places_mm) + 0.5) / [shape[2], shape[1]] * len(air)
        columns, rows = np.clip(cells, 0, len(air) - 1).astype(int).T
        return air[rows, columns].astype(float)

    def _frame(self, view: View) -> Frame:
        if self._loaded is None or self._loaded[0] != view:
            self._loaded = view, Frame(self._recording.stacks[view.stack].frame(view.slice), view.window)
        return self._loaded[1]

    def _pixels(self, view: View, places_mm: Floats) -> Floats:
        on_screen = ScreenPoints(places_mm * self._recording.tracks[view.track].screen.pixels_per_mm)
        return screen_to_image(on_screen, view.placement, self._recording.stacks[view.stack].geometry, 0)[:, :2]

    def _search(self, view: View, place_mm: Floats) -> Blobs:
        centre, beside = self._pixels(view, np.array([place_mm, place_mm + 1]))
        pixels_per_mm = np.abs(beside - centre)
        radii = RADII_MM[pixels_per_mm.max() * RADII_MM >= SMALLEST_RADIUS_PX]
        if not len(radii):
            return Blobs(np.empty((0, 2)), radii, radii)
        frame, steps = self._frame(view), radii[:, None] * pixels_per_mm / 3
        level, cells, strength = _peaks(_strength(np.stack([frame.patch(centre, step, CELLS) for step in steps])))
        pixels = ImagePoints(np.column_stack([centre + cells * steps[level], np.zeros(len(level))]))
        on_screen = image_to_screen(pixels, view.placement, self._recording.stacks[view.stack].geometry)
        return Blobs(on_screen / self._recording.tracks[view.track].screen.pixels_per_mm, radii[level], strength)


def _strength(patches: Pixels) -> Pixels:
    """For the cells inside the margin."""
    down, across = np.gradient(patches, axis=(1, 2))
    length = np.sqrt(across * across + down * down) + 0.02
    across, down = across / length, down / length
    circle = [(3, 0), (3, 1), (2, 2), (1, 3)]
    circle += [(-y, x) for x, y in circle]
    inward = np.zeros_like(_shifted(patches, 0, 0))
    for x, y in circle:
        reach = (x * x + y * y) ** 0.5
        inward += (_shifted(across, -x, -y) - _shifted(across, x, y)) * (x / reach)
        inward += (_shifted(down, -x, -y) - _shifted(down, x, y)) * (y / reach)

    inner = _shifted(_blurred(patches, 1.3), 0, 0)
    inner_spread = np.sqrt(np.maximum(_shifted(_blurred(patches * patches, 1.3), 0, 0) - inner * inner, 0))
    smooth = _blurred(patches, 0.7)
    ring = np.stack([_shifted(smooth, x * s, y * s) for x, y in ((4, 0), (3, 3), (0, 4), (-3, 3)) for s in (1, -1)])
    contrast = (inner - ring.mean(axis=0)) / (ring.std(axis=0) + inner_spread + 0.05)

    bright = inward / (2 * len(circle)) + 0.2 * np.clip(contrast, -3, 3)
    return np.maximum(bright, -bright - DARK_HANDICAP)


def _shifted(patches: Pixels, x: int, y: int) -> Pixels:
    return patches[:, MARGIN + y : CELLS - MARGIN + y, MARGIN + x : CELLS - MARGIN + x]


def _blurred(patches: Pixels, sigma: float) -> Pixels:
    return _blur_matrix(sigma) @ patches @ _blur_matrix(sigma).T


@cache
def _blur_matrix(sigma: float) -> Pixels:
    return ndimage.gaussian_filter1d(np.eye(CELLS, dtype=np.float32), sigma, axis=0)


def _peaks(strength: Pixels) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Patch, (x, y) in cells from its centre, and strength of the strongest local maxima."""
    rows = np.maximum(np.maximum(strength[:, :-2], strength[:, 2:]), strength[:, 1:-1])
    highest = np.maximum(np.maximum(rows[:, :, :-2], rows[:, :, 2:]), rows[:, :, 1:-1])
    level, y, x = np.nonzero((strength[:, 1:-1, 1:-1] == highest) & (highest > 0.2))
    values = highest[level, y, x].astype(float)
    kept = np.argsort(-values - 0.07 * level)[:MOST_BLOBS]
    return level[kept], np.column_stack([x, y])[kept] - (highest.shape[1] - 1) / 2, values[kept]
