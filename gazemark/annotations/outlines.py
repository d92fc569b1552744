"""Boxes and masks. Over the API a mask is a list of runs: slice, row, first column and length."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.models import Outline
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Voxel
from gazemark.studies.models import Reference, Series
from gazemark.studies.references.packing import Box, pack

LARGEST_BOX_VOXELS = 2**28


def from_box(series: Series, box: Box) -> Outline:
    """Not yet saved, as with the others here."""
    lows, highs = np.array(box[:3]), np.array(box[3:])
    if (lows > highs).any():
        raise InputError("A box's minimum must not exceed its maximum.")
    if (lows < 0).any() or (highs >= (series.columns, series.rows, series.slices)).any():
        raise InputError(f"The outline lies outside the image: {describe_grid(series)}.")
    if (voxels := int(np.prod(box.shape))) > LARGEST_BOX_VOXELS:
        raise InputError(f"An outline may span at most {LARGEST_BOX_VOXELS:,} voxels.")
    return Outline(series=series, has_mask=False, voxels=voxels, **box._asdict())


def from_runs(series: Series, runs: Sequence[Sequence[int]]) -> Outline:
    slices, rows, columns, lengths = np.array(runs, np.int64).T
    if (lengths < 1).any():
        raise InputError("A run has a length of at least 1.")
    corners = (columns.min(), rows.min(), slices.min(), (columns + lengths).max() - 1, rows.max(), slices.max())
    outline = from_box(series, Box(*map(int, corners)))
    mask = np.zeros(outline.box.shape, bool)
    for index, row, column, length in runs:
        first = column - outline.x_min
        mask[index - outline.slice_min, row - outline.y_min, first : first + length] = True
    outline.has_mask, outline.voxels, outline.packed_mask = True, int(mask.sum()), pack(mask)
    return outline


def from_reference(reference: Reference) -> Outline:
    outline = Outline(has_mask=reference.has_mask, packed_mask=reference.packed_mask, **reference.box._asdict())
    outline.voxels = int(outline.cropped().sum())
    return outline


def runs_in(mask: NDArray[np.bool_], corner: Sequence[int] = (0, 0, 0)) -> list[list[int]]:
    """The runs of a (slices, rows, columns) mask whose first voxel is at slice, row and column `corner`."""
    edges = np.argwhere(np.diff(mask, axis=2, prepend=False, append=False))
    starts, ends = edges[0::2], edges[1::2]
    return np.column_stack([starts + corner, ends[:, 2] - starts[:, 2]]).tolist()


def runs_of(outline: Outline) -> list[list[int]]:
    return runs_in(outline.cropped(), (outline.slice_min, outline.y_min, outline.x_min)) if outline.has_mask else []


def holds(outline: Outline, point: Voxel) -> bool:
    index = np.floor(np.add(point[::-1], 0.5)).astype(int) - outline.box[2::-1]
    in_box = (index >= 0).all() and (index < outline.box.shape).all()
    return bool(in_box and (not outline.has_mask or outline.cropped()[tuple(index)]))


def point_in(outline: Outline, preferred: Voxel | None) -> Voxel:
    """`preferred` if the outline holds it. Otherwise the outline's voxel nearest its middle."""
    if preferred and holds(outline, preferred):
        return preferred
    corner = np.array(outline.box[2::-1])
    mask = outline.cropped() if outline.has_mask else None
    if mask is None:
        middle = corner + (np.array(outline.box.shape) - 1) / 2
        return Voxel(float(middle[2]), float(middle[1]), int(middle[0]))
    fullest = int(mask.sum(axis=(1, 2)).argmax())
    pixels = np.argwhere(mask[fullest])
    row, column = pixels[np.square(pixels - pixels.mean(axis=0)).sum(axis=1).argmin()] + corner[1:]
    return Voxel(float(column), float(row), fullest + outline.slice_min)


def dice(one: Outline, other: Outline) -> float:
    """Of two outlines on the same series. A box counts as filled."""
    lows, highs = np.maximum(one.box[:3], other.box[:3]), np.minimum(one.box[3:], other.box[3:])
    if (lows > highs).any():
        return 0.0

    def overlapping(outline: Outline) -> NDArray[np.bool_]:
        starts, stops = (lows - outline.box[:3])[::-1], (highs - outline.box[:3] + 1)[::-1]
        return outline.cropped()[tuple(map(slice, starts, stops))]

    return 2 * int((overlapping(one) & overlapping(other)).sum()) / (one.voxels + other.voxels)


def describe_grid(series: Series) -> str:
    return f"{series.columns} columns, {series.rows} rows and {series.slices} slices"
