"""Finds the image of a mask by the names that data sets commonly give them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from gazemark.studies.names import Name, names_of
from gazemark.studies.sources import FileStack
from gazemark.studies.sources.files import FileError

FEW_LABELS = 16
MASK_FOLDER = re.compile(r"masks?|labels?(tr|ts)?|seg(s|mentations?)?|ground_?truth")
MASK_SUFFIX = re.compile(r"(^|[-_. ])(masks?|labels?|seg|segm|segmentation)([-_ ]?\d{1,2})?$")


def mask_name(stack: FileStack) -> Name | None:
    """The name of a file that says it is a mask, less the part that says so."""
    name = Name.parse(stack.slices[0].source.location)
    if stack.format == "dicom" or not (MASK_SUFFIX.search(name.stem) or in_mask_folder(stack)):
        return None
    return name._replace(stem=MASK_SUFFIX.sub("", name.stem), extension="")


def in_mask_folder(stack: FileStack) -> bool:
    return any(map(MASK_FOLDER.fullmatch, Name.parse(stack.slices[0].source.location).folders[:1]))


class Pairing:
    """`case1_seg` goes with `case1`, or else `case1_t1` and `case1_t2`; a bare `mask` with the images beside it."""

    def __init__(self, images: Iterable[FileStack]) -> None:
        self._exact: dict[str, list[FileStack]] = defaultdict(list)
        self._by_prefix: dict[str, list[FileStack]] = defaultdict(list)
        self._by_folder: dict[str, list[FileStack]] = defaultdict(list)
        for stack in (stack for stack in images if stack.phase == 0):
            for stem in {name.stem for name, _ in names_of(stack)}:
                self._exact[stem].append(stack)
                if stack.format == "nifti" and (prefix := re.sub(r"[-_. ][^-_. ]*$", "", stem)) != stem:
                    self._by_prefix[prefix].append(stack)
            self._by_folder[_folder(stack)].append(stack)

    def images_of(self, mask: FileStack, name: Name) -> list[FileStack]:
        namesakes = self._exact[name.stem] or self._by_prefix[name.stem]
        named = namesakes if name.stem else self._by_folder[_folder(mask)]
        fitting = [stack for stack in named if sorted(stack.geometry.shape) == sorted(mask.geometry.shape)]
        closeness = [_closeness(stack, mask) for stack in fitting]
        best = max(closeness, default=None)
        closest = [stack for stack, close in zip(fitting, closeness, strict=True) if close == best]
        # Several images of one case lie side by side. Namesakes in different folders are different cases.
        is_one_case = len({_folder(stack) for stack in closest}) == 1 and (mask.format == "nifti" or len(closest) == 1)
        return closest if is_one_case else []

    def images_labelled_by(self, volume: FileStack) -> list[FileStack]:
        """For a NIfTI file that holds a few labels, and whose name is an image's with something added."""
        name = Name.parse(volume.slices[0].source.location)
        for gap in reversed(list(re.finditer(r"(?<=.)[-_. ]", name.stem)) if volume.format == "nifti" else []):
            stem = name.stem[: gap.start()]
            if self._exact[stem] and (images := self.images_of(volume, name._replace(stem=stem))):
                return images if _holds_labels(volume) else []
        return []


def _holds_labels(volume: FileStack) -> bool:
    marked = 0
    try:
        for index in range(len(volume.slices)):
            values = volume.frame(index)
            if not (values.min() >= 0 and values.max() <= FEW_LABELS and (values % 1 == 0).all()):
                return False
            marked += int(np.count_nonzero(values))
    except FileError:
        return False
    return 0 < marked < math.prod(volume.geometry.shape) / 2


def _folder(stack: FileStack) -> str:
    return stack.slices[0].source.name.rpartition("/")[0]


def _closeness(image: FileStack, mask: FileStack) -> tuple[int, int]:
    ours, theirs = _folder(image).split("/"), _folder(mask).split("/")
    return sum(takewhile(bool, map(str.__eq__, ours, theirs))), len(set(ours) & set(theirs))
