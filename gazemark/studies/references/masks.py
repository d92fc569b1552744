"""Brings a mask onto a series' grid, and splits it into its labelled parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazemark.studies import limits
from gazemark.studies.coordinates import Geometry, ImagePoints, image_to_patient, patient_to_image
from gazemark.studies.references.packing import Box, pack
from gazemark.studies.sources.files import UnreadableError
from gazemark.studies.sources.filestack import FileStack
from gazemark.studies.sources.pictures import Picture

Labels = Iterable[tuple[int, NDArray[Any]]]
"""Slices of a series, each with a whole number for each pixel; 0 is background. A slice may come twice."""

NOT_A_MASK = f"it has more than {limits.MASK_VALUES} different values, so it is not a mask"


@dataclass(frozen=True)
class Part:
    value: int | None
    box: Box
    packed: bytes = b""
    label: str = ""


def labels_on(mask: FileStack, geometry: Geometry, slice_index: int | None = None) -> Labels:
    """By position in the patient where both have one, and otherwise pixel for pixel."""
    ours = mask.geometry
    if ours.in_patient and geometry.in_patient and not _same_grid(ours, geometry):
        if np.prod(ours.shape) > 2 * limits.GIB:
            raise UnreadableError("it is too large to resample; save it on its image's grid")
        volume = np.stack([_whole_numbers(mask, index) for index in range(ours.shape[0])])
        return ((index, sample(volume, ours, geometry, index)) for index in range(geometry.shape[0]))
    if ours.shape == geometry.shape:
        return ((index, _whole_numbers(mask, index)) for index in range(ours.shape[0]))
    if ours.shape != (1, *geometry.shape[1:]):
        sizes = (" x ".join(map(str, shape)) for shape in (ours.shape, geometry.shape))
        raise UnreadableError("the mask is {} but its image is {} (slices, rows, columns)".format(*sizes))
    if slice_index is None or not 0 <= slice_index < geometry.shape[0]:
        raise UnreadableError(f"a mask of one slice needs a column `slice`, from 0 to {geometry.shape[0] - 1}")
    return [(slice_index, _whole_numbers(mask, 0))]


def sample(volume: NDArray[Any], source: Geometry, target: Geometry, index: int) -> NDArray[Any]:
    """The nearest voxels of `volume` at one slice of `target`."""
    from scipy.ndimage import affine_transform

    corners = ImagePoints(np.array([[0, 0, index], [0, 1, index], [1, 0, index]], float))
    origin, next_row, next_column = patient_to_image(image_to_patient(corners, target), source)[:, ::-1]
    steps = np.column_stack([np.zeros(3), next_row - origin, next_column - origin])
    return affine_transform(volume, steps, origin, (1, *target.shape[1:]), order=0, mode="grid-constant")[0]


def parts(labels: Labels) -> list[Part]:
    """One for each value, in order. Only the cropped patches are held in memory."""
    patches: dict[int, list[tuple[int, int, int, NDArray[np.bool_]]]] = defaultdict(list)
    for index, values in labels:
        rows, columns = np.nonzero(values)
        found = values[rows, columns]
        distinct = np.unique(found).tolist()
        if len(patches.keys() | distinct) > limits.MASK_VALUES:
            raise UnreadableError(NOT_A_MASK)
        for value in distinct:
            ys, xs = rows[found == value], columns[found == value]
            top, left = int(ys.min()), int(xs.min())
            patches[value].append((index, top, left, values[top : ys.max() + 1, left : xs.max() + 1] == value))
    return [_joined(value, patches[value]) for value in sorted(patches)]


def _joined(value: int, patches: list[tuple[int, int, int, NDArray[np.bool_]]]) -> Part:
    lows = np.min([(left, top, index) for index, top, left, _ in patches], axis=0)
    highs = np.max([(x + p.shape[1] - 1, y + p.shape[0] - 1, index) for index, y, x, p in patches], axis=0)
    box = Box(*lows.tolist(), *highs.tolist())
    by_slice = defaultdict(list)
    for index, top, left, patch in patches:
        by_slice[index].append((top - box.y_min, left - box.x_min, patch))

    def slices() -> Iterator[NDArray[np.bool_]]:
        for index in range(box.slice_min, box.slice_max + 1):
            cropped = np.zeros(box.shape[1:], bool)
            for top, left, patch in by_slice[index]:
                cropped[top : top + patch.shape[0], left : left + patch.shape[1]] |= patch
            yield cropped

    return Part(value, box, pack(slices()))


def _same_grid(mask: Geometry, image: Geometry) -> bool:
    """Tools that straighten a tilted or uneven series still draw slice for slice."""
    same_plane = np.allclose(mask.affine[:3, [0, 1]], image.affine[:3, [0, 1]], atol=1e-3)
    same_origin = np.allclose(mask.affine[:3, 3], image.affine[:3, 3], atol=0.01)
    ours, theirs = (geometry.affine[:3, 2] @ image.normal for geometry in (mask, image))
    irregular = image.origins is not None or not np.allclose(np.cross(image.affine[:3, 2], image.normal), 0, atol=1e-3)
    same_step = ours * theirs > 0 if irregular else np.allclose(mask.affine[:3, 2], image.affine[:3, 2], atol=1e-3)
    return mask.shape == image.shape and same_plane and same_origin and bool(same_step)


def _whole_numbers(mask: FileStack, index: int) -> NDArray[Any]:
    image = mask.slices[index]
    if isinstance(image, Picture):
        return image.read_labels()
    values = mask.frame(index)
    values = np.rint(np.nan_to_num(values)) if values.dtype.kind == "f" else values
    if values.ndim == 3 or values.max() >= 2**16:
        raise UnreadableError("its values are not the labels of a mask")
    return np.maximum(values, 0).astype(np.uint8 if values.max() < 256 else np.uint16)
