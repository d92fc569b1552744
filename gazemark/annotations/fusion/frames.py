"""One slice, prepared for a search at many scales."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from gazemark.studies.coordinates import Floats

Pixels = NDArray[np.float32]

AIR = 0.1
"""Darker than this, and open to the image's edge, is outside the body."""
BODY_CELLS = 48


class Frame:
    """From 0 to about 1, as the reader's window showed it if that is known."""

    def __init__(self, pixels: NDArray[np.generic], window: tuple[float, float] | None) -> None:
        grey = np.asarray(pixels.mean(axis=2) if pixels.ndim == 3 else pixels, np.float32)
        if pixels.dtype.kind == "f":
            grey = np.nan_to_num(grey, posinf=0, neginf=0)
        if window:
            grey = np.clip(grey, float(window[0] - window[1] / 2), float(window[0] + window[1] / 2))
        low, high = _range(grey)
        self._halvings = [Image.fromarray(np.maximum(grey - low, 0) / (high - low or 1))]
        while min(self._halvings[-1].size) > 8:
            self._halvings.append(self._halvings[-1].reduce(2))

    def patch(self, centre: Floats, step: Floats, cells: int) -> Pixels:
        """A square of cells about a pixel, each `step` columns wide and rows high."""
        level = min(max(round(np.log2(step.max())), 0), len(self._halvings) - 1)
        box = (np.concatenate([centre + 0.5 - step * cells / 2, centre + 0.5 + step * cells / 2]) / 2**level).tolist()
        image = self._halvings[level]
        return np.asarray(image.transform((cells, cells), Image.Transform.EXTENT, box, Image.Resampling.BILINEAR))

    def air_nearby(self) -> Pixels:
        """A coarse map of the share of each place's surroundings that lies outside the body."""
        small = next((one for one in reversed(self._halvings) if min(one.size) >= BODY_CELLS), self._halvings[0])
        dark = np.asarray(small.resize((BODY_CELLS, BODY_CELLS), Image.Resampling.BILINEAR)) < AIR
        parts, _ = ndimage.label(np.pad(dark, 1, constant_values=True))
        return ndimage.uniform_filter((parts[1:-1, 1:-1] == 1).astype(np.float32), BODY_CELLS // 5)


def _range(grey: Pixels) -> tuple[float, float]:
    """Without the brightest specks, or the padding that CT has outside its field of view."""
    stride = max(min(grey.shape) // 64, 1)
    sample = np.sort(grey[::stride, ::stride], axis=None)
    sample = sample[min(np.searchsorted(sample, sample[0], side="right"), len(sample) - 1) :]
    low, high = float(sample[0]), float(sample[len(sample) * 99 // 100])
    return (low, high) if high > low else (float(grey.min()), float(grey.max()))
