"""Real scans with known lesions, for the simulated readers. Brain slices and nodules come from the training splits."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from benchmarks.measuring import DATA
from gazemark.studies.coordinates import Floats, Geometry
from gazemark.studies.sources import open_images


@dataclass(frozen=True, eq=False)
class Case:
    """A stack in memory, with the voxels of each lesion as rows of column, row and slice."""

    volume: NDArray[Any]
    geometry: Geometry
    lesions: list[Floats]
    window: tuple[float, float] | None = None
    finding: tuple[str, ...] = ("mass", "lesion", "tumor")
    study_key: str = ""
    frame_of_reference: str = ""
    number: None = None
    phase: int = 0
    modality: str = "OT"

    def frame(self, index: int) -> NDArray[Any]:
        return self.volume[index]


Cases = Iterator[Case]


def brain_slices(rng: np.random.Generator, split: str = "train") -> Cases:
    with (DATA / "brain/index.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    for index in cycle(rng.permutation(len(rows))):
        image, mask = (
            np.array(Image.open(DATA / "brain" / rows[index][part]).convert("L")) for part in ("file", "mask")
        )
        yield _picture(image, [_voxels(mask[None])])


def several_or_none(rng: np.random.Generator, split: str = "train") -> Cases:
    """A quarter have nothing to report. Half have one or two more tumours, cut from other slices and blended in."""
    donors = brain_slices(rng, split)
    for case in brain_slices(rng, split):
        image, lesions, wanted = (
            case.volume[0].astype(float),
            list(case.lesions),
            rng.choice([0, 1, 2, 3], p=[0.25, 0.25, 0.35, 0.15]),
        )
        brain = np.argwhere(ndimage.binary_erosion(ndimage.binary_fill_holes(image > 25), iterations=24))[:, ::-1]
        for _ in range(30):
            if len(lesions) >= wanted or not len(brain):
                break
            donor = next(donors)
            step = np.append(np.round(rng.choice(brain) - donor.lesions[0].mean(axis=0)[:2]), 0)
            moved = donor.lesions[0] + step
            if np.ptp(moved) < 255 and moved.min() >= 0 and all(_gap(moved, other) > 15 for other in lesions):
                mask = np.zeros_like(image)
                mask[moved[:, 1].astype(int), moved[:, 0].astype(int)] = 1
                share = ndimage.gaussian_filter(ndimage.grey_dilation(mask, 3), 1.2)
                image += share * (np.roll(donor.volume[0], step[1::-1].astype(int), (0, 1)) - image)
                lesions.append(moved)
        yield _picture(image, lesions[:wanted])


def inverted(rng: np.random.Generator, split: str = "train") -> Cases:
    """Mostly dark lesions."""
    return (_picture(255 - case.volume[0], case.lesions) for case in brain_slices(rng, split))


def invisible(rng: np.random.Generator, split: str = "train") -> Cases:
    """The findings of one slice on the pixels of another, so that image content can only mislead."""
    others = brain_slices(rng, split)
    return (_picture(next(others).volume[0], case.lesions) for case in brain_slices(rng, split))


def lung_mosaics(rng: np.random.Generator, split: str = "train") -> Cases:
    """Six slices of 7 x 7 CT patches, mostly vessels, of which one or two hold a nodule."""
    with np.load(DATA / f"nodules/{split}.npz") as file:
        scale, shift = file["hu_slope"][:, :, None, None], file["hu_intercept"][:, :, None, None]
        patches = (file["image_u8"] * scale + shift)[:, 2:8].astype(np.int16)
        masks = file["mask"][:, 2:8]
    has_nodule = masks.any(axis=(1, 2, 3))
    while True:
        tiles = rng.choice(np.flatnonzero(~has_nodule), (7, 7))
        places = [divmod(place, 5) for place in rng.choice(25, rng.integers(1, 3), replace=False)]
        lesions = []
        for row, column in np.add(places, 1):
            tiles[row, column] = rng.choice(np.flatnonzero(has_nodule))
            lesions.append(_voxels(masks[tiles[row, column]]) + np.array([48 * column, 48 * row, 0]))
        volume = patches[tiles].transpose(2, 0, 3, 1, 4).reshape(6, 336, 336)
        yield Case(volume, Geometry((6, 336, 336), np.diag([0.7, 0.7, 2, 1])), lesions, (-600, 1500), ("nodule",))


def volumes(rng: np.random.Generator, split: str = "train") -> Cases:
    """The same glioblastoma and the same lung nodule, over and over."""
    folder = DATA / "volumes"
    (head,), (outline,) = (open_images(folder / f"UPENN-GBM-00003_11_{part}.nii.gz") for part in ("T1GD", "segm"))
    core, _ = ndimage.label(np.isin(outline.volume(), (1, 4)))
    tumour = _voxels(core == np.argmax(np.bincount(core[core > 0])))
    (chest,) = open_images(folder / "chest_ct_LIDC-IDRI-0001.zip")
    ball = np.argwhere(np.ones((27, 27, 7))) - [13, 13, 3]
    nodule = ball[np.linalg.norm(ball / [13, 13, 3.5], axis=1) <= 1] + np.array([316.0, 367, 7])
    head_pixels, chest_pixels = head.volume(), chest.volume()
    for _ in count():
        yield Case(head_pixels, head.geometry, [tumour])
        yield Case(chest_pixels, chest.geometry, [nodule], None, ("nodule",))


def _picture(image: NDArray[Any], lesions: list[Floats]) -> Case:
    return Case(image[None], Geometry((1, len(image), len(image.T)), np.eye(4), in_patient=False), lesions)


def _voxels(mask: NDArray[Any]) -> Floats:
    return np.argwhere(mask)[:, ::-1].astype(float)


def _gap(first: Floats, second: Floats) -> float:
    return float(np.maximum(first.min(axis=0) - second.max(axis=0), second.min(axis=0) - first.max(axis=0)).max())
