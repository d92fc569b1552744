"""Samples as pictures of single slices, for the formats that know only two dimensions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gazemark.datasets.formats.package import Package
from gazemark.datasets.rows import Row
from gazemark.datasets.samples import Sample
from gazemark.studies.display import grey_slice

FOLDERS = {"train": "train", "validation": "val", "test": "test"}


@dataclass(frozen=True)
class Section:
    """A label's part in one slice. `pixels` fill its box there; a point has none."""

    label: Row
    left: int = 0
    top: int = 0
    pixels: NDArray[np.bool_] | None = None


@dataclass(frozen=True)
class Picture:
    folder: str
    stem: str
    slice: int
    sections: list[Section]


def write_pictures(package: Package, sample: Sample) -> Iterator[Picture]:
    """The slices with a label, or all those of a negative. A slice without a label is not known to be background."""
    by_slice: dict[int, list[Section]] = defaultdict(list)
    for label in sample.labels:
        for index, section in _sections(label):
            by_slice[index].append(section)
    for index in sorted(by_slice) or range(sample.series.slices):
        picture = Picture(FOLDERS[str(sample.first.split)], f"{sample.series.pk}_{index:04}", index, by_slice[index])
        path = package.path(f"images/{picture.folder}/{picture.stem}.png")
        Image.fromarray(grey_slice(sample.series, index)).save(path, compress_level=1)
        yield picture


def _sections(label: Row) -> Iterator[tuple[int, Section]]:
    if (box := label.box) is None:
        yield label.slice, Section(label)
        return
    for index, pixels in enumerate(label.outline.cropped(), box.slice_min):
        rows, columns = np.flatnonzero(pixels.any(axis=1)).tolist(), np.flatnonzero(pixels.any(axis=0)).tolist()
        if rows:
            tight = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield index, Section(label, box.x_min + columns[0], box.y_min + rows[0], tight)
