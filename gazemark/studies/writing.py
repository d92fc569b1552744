"""Writes the pixels of one stack into storage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazemark.platform.progress import Progress
from gazemark.studies import pixels
from gazemark.studies.coordinates import Geometry
from gazemark.studies.models import Series
from gazemark.studies.sources.filestack import FileStack, Slice, in_threads
from gazemark.studies.values import Rescale, fitted_window, rescaled

SAMPLED_SLICES = 8
"""How many slices a window is fitted to."""


@dataclass(frozen=True)
class StoredSlice:
    """A slice of an earlier import, on its way into a fuller series."""

    series: Series
    index: int
    header: tuple[bytes, int]

    @property
    def rescale(self) -> Rescale:
        return self.series.rescale(self.index)

    def read(self) -> NDArray[Any]:
        return self.series.stored(self.index, self.index + 1)[0]


@dataclass(frozen=True)
class Layout:
    """The slices that a new series will have."""

    geometry: Geometry
    slices: Sequence[Slice | StoredSlice]
    keys: Sequence[bytes]


def write_pixels(series: Series, stack: FileStack, layout: Layout, progress: Progress) -> None:
    """Fills in the series' geometry and what it takes to read and show its pixels."""
    count, series.rows, series.columns = layout.geometry.shape
    series.slices, series.slices_per_block = count, pixels.slices_per_block(series.rows, series.columns)
    rescales = [image.rescale for image in layout.slices]
    sampled = set(np.linspace(0, count - 1, SAMPLED_SLICES + 2)[1:-1].round().astype(int).tolist())
    thinning = max(1, max(series.rows, series.columns) // 128)
    extremes, samples = [], []
    for number, start in enumerate(range(0, count, series.slices_per_block)):
        progress(start / count, "Storing images")
        indices = range(start, min(count, start + series.slices_per_block))
        block = np.stack(in_threads(lambda index: layout.slices[index].read(), indices))
        pixels.write_block(series.folder, number, block)
        for index, values in zip(indices, block, strict=True):
            extremes.append(rescaled(_extremes(values), rescales[index]))
            if index in sampled and stack.window is None:
                samples.append(rescaled(values[::thinning, ::thinning].copy(), rescales[index]))

    reach = np.concatenate(extremes)
    series.channels = 3 if block.ndim == 4 else 1
    series.minimum, series.maximum = float(reach.min()), float(reach.max())
    series.dtype = "uint8" if series.channels == 3 else _narrowest(reach)
    series.rescales = rescales if len(set(rescales)) > 1 else rescales[:1]
    as_it_is = series.channels == 3 or (stack.format == "picture" and block.dtype == np.uint8)
    series.window_center, series.window_width = stack.window or (
        (128, 256) if as_it_is else fitted_window(np.stack(samples))
    )
    series.affine, series.in_patient = layout.geometry.affine.tolist(), layout.geometry.in_patient
    series.origins = None if layout.geometry.origins is None else layout.geometry.origins.tolist()


def _extremes(values: NDArray[Any]) -> NDArray[Any]:
    finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    return np.array([finite.min(), finite.max()] if finite.size else [0, 0], values.dtype)


def _narrowest(reach: NDArray[Any]) -> str:
    """The smallest of the viewer's types that holds these values."""
    if reach.dtype.kind != "f":
        for name in ("uint8", "int16", "uint16"):
            if np.iinfo(name).min <= reach.min() and reach.max() <= np.iinfo(name).max:
                return name
    return "float32"
