"""A table of reference boxes or masks, matched to the images of a recording."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np
from scipy import ndimage

from gazemark.annotations.evaluation.scoring import Lesion
from gazemark.gaze.folder import ImageSource, RecordingFolder
from gazemark.gaze.readers.paths import named_path
from gazemark.platform.errors import InputError
from gazemark.platform.tables import Table, read_table
from gazemark.studies.coordinates import Floats, Geometry
from gazemark.studies.sources import open_images

AXES = ("x", "y", "slice")


@dataclass(frozen=True)
class Truth:
    lesions: list[Lesion]
    left_out: list[str]
    """The image of each row that is about one that the recording never showed."""


def read_truth(path: Path, folder: RecordingFolder) -> Truth:
    """Each row has an `image` and a `mask` or a box. A row with neither is an image with no lesion."""
    table = read_table(path, ["image"])
    if not table.has("mask") and not table.has("x_min"):
        raise InputError(f"{path}: needs a mask column, or x_min, y_min, x_max and y_max.")
    masks = table.texts("mask") if table.has("mask") else [""] * len(table)
    lows, highs = _corners(table, "min"), _corners(table, "max")
    stacks = _shown_stacks(table, folder.images)
    if stacks and all(stack is None for stack in stacks):
        raise InputError(f"{path}: names none of the images that the recording showed.")

    lesions: list[Lesion] = []
    for row, (stack, mask, low, high) in enumerate(zip(stacks, masks, lows, highs, strict=True)):
        if stack is None:
            continue
        geometry = folder.recording.stacks[stack].geometry
        try:
            if mask:
                lesions += _masked(named_path(path.parent, mask, None), stack, geometry)
            elif not np.isnan([low[:2], high[:2]]).all():
                lesions.append(_boxed(low, high, stack, geometry))
        except InputError as error:
            raise table.error(row, str(error)) from error
    return Truth(lesions, [name for name, stack in zip(table.texts("image"), stacks, strict=True) if stack is None])


def _corners(table: Table, end: str) -> Floats:
    names = [f"{axis}_{end}" for axis in AXES]
    names[2] = names[2] if table.has(names[2]) else "slice"
    return np.column_stack([table.numbers(name) if table.has(name) else np.full(len(table), np.nan) for name in names])


def _shown_stacks(table: Table, images: Sequence[ImageSource]) -> list[int | None]:
    """By path, or by file name where the path leads nowhere, since truth is often kept apart from the images."""
    by_path, by_name = defaultdict(list), defaultdict(list)
    for index, image in enumerate(images):
        by_path[(image.path or Path(image.name)).resolve()].append(index)
        by_name[PureWindowsPath(image.name).name.casefold()].append(index)
    series, phases = (table.integers(name) if table.has(name) else [None] * len(table) for name in ("series", "phase"))
    stacks = []
    for row, (name, number, phase) in enumerate(zip(table.texts("image"), series, phases, strict=True)):
        path = named_path(table.path.parent, name, None).resolve()
        found = by_path.get(path) or ([] if path.exists() else by_name[path.name.casefold()])
        found = [index for index in found if number in (None, images[index].series)]
        if len({(images[index].path, images[index].series) for index in found}) > 1:
            raise table.error(row, f'"{name}" fits several images of the recording. Give its path and its series.')
        stacks.append(next((index for index in found if images[index].phase == phase), next(iter(found), None)))
    return stacks


def _boxed(low: Floats, high: Floats, stack: int, geometry: Geometry) -> Lesion:
    if geometry.shape[0] == 1:
        low[2], high[2] = np.nan_to_num([low[2], high[2]])
    for axis, first, last in zip(AXES, low, high, strict=True):
        if not first <= last:
            raise InputError(f"the box needs {axis}_min and {axis}_max, with the smaller one first.")
    return Lesion(stack, low, high)


def _masked(path: Path, stack: int, geometry: Geometry) -> Iterator[Lesion]:
    """Each connected part of the mask is a lesion."""
    if not path.exists():
        raise InputError(f'the mask "{path}" does not exist.')
    mask, *others = open_images(path)
    is_placed = mask.geometry.in_patient and geometry.in_patient
    if others or not (is_placed or mask.geometry.shape == geometry.shape):
        raise InputError(
            f'the mask "{path}" must be one image of the same size as the image, or placed in the patient.'
        )
    volume = mask.volume()
    parts, _ = ndimage.label(volume.any(axis=3) if volume.ndim == 4 else volume > 0, np.ones((3, 3, 3)))
    for number, box in enumerate(ndimage.find_objects(parts), start=1):
        low, high = np.array([(side.start, side.stop - 1) for side in reversed(box)], float).T
        yield Lesion(stack, low, high, parts[box] == number, grid=mask.geometry if is_placed else None)
