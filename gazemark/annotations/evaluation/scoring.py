"""A label is right when it lies in a lesion that no earlier label has found."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.fusion import VERSIONS, fuse
from gazemark.annotations.fusion.timeline import spaces_of
from gazemark.annotations.label import Label
from gazemark.gaze.recording import Recording
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats, Geometry, ImagePoints, image_to_patient, patient_to_image
from gazemark.studies.stack import Stack


@dataclass(frozen=True, eq=False)
class Lesion:
    stack: int
    low: Floats
    high: Floats
    """The first and last column, row and slice."""
    mask: NDArray[np.bool_] | None = None
    """(slices, rows, columns) within those bounds."""
    is_ellipse: bool = False
    grid: Geometry | None = None
    """Where the bounds are not in the stack's own pixels."""

    def contains(self, point: Floats) -> bool:
        if np.any(point < self.low - 0.5) or np.any(point > self.high + 0.5):
            return False
        if self.mask is not None:
            column, row, index = np.clip(np.round(point), self.low, self.high).astype(int) - self.low.astype(int)
            return bool(self.mask[index, row, column])
        from_centre = (2 * point - self.low - self.high) / (self.high - self.low + 1)
        return not self.is_ellipse or bool(np.hypot(*from_centre[:2]) <= 1)


@dataclass(frozen=True)
class Score:
    lesions: int = 0
    unplaced: int = 0
    right: tuple[float, ...] = ()
    wrong: tuple[float, ...] = ()
    """The confidences of the right and of the wrong labels."""

    def __add__(self, other: "Score") -> "Score":
        lesions, unplaced = self.lesions + other.lesions, self.unplaced + other.unplaced
        return Score(lesions, unplaced, self.right + other.right, self.wrong + other.wrong)

    @property
    def labels(self) -> int:
        return len(self.right) + len(self.wrong)

    @property
    def recall(self) -> float | None:
        return len(self.right) / self.lesions if self.lesions else None

    @property
    def precision(self) -> float | None:
        return len(self.right) / self.labels if self.labels else None

    @property
    def auc(self) -> float | None:
        """The chance that a right label has a higher confidence than a wrong one; a tie counts half."""
        if not self.right or not self.wrong:
            return None
        wrong = np.sort(self.wrong)
        below = np.searchsorted(wrong, self.right, "left") + np.searchsorted(wrong, self.right, "right")
        return float(below.mean() / (2 * len(wrong)))


def score_methods(recording: Recording, mentions: Sequence[Mention], lesions: Sequence[Lesion]) -> dict[str, Score]:
    return {method: score(fuse(recording, mentions, method), lesions, recording.stacks) for method in VERSIONS}


def score(labels: Sequence[Label], lesions: Sequence[Lesion], stacks: Sequence[Stack]) -> Score:
    """A lesion drawn on one series may be found on another of the same scan."""
    spaces = spaces_of(stacks)
    unfound = defaultdict(list)
    for lesion in lesions:
        unfound[spaces[lesion.stack]].append(lesion)
    right, wrong = [], []
    for label in labels:
        if label.point is None:
            continue
        candidates = unfound[spaces[label.stack]]
        if hit := next((lesion for lesion in candidates if _is_in(label, lesion, stacks)), None):
            candidates.remove(hit)
            right.append(label.confidence)
        else:
            wrong.append(label.confidence)
    return Score(len(lesions), len(labels) - len(right) - len(wrong), tuple(right), tuple(wrong))


def _is_in(label: Label, lesion: Lesion, stacks: Sequence[Stack]) -> bool:
    point = ImagePoints(np.array([label.point], float))
    if lesion.grid or label.stack != lesion.stack:
        grid = lesion.grid or stacks[lesion.stack].geometry
        point = patient_to_image(image_to_patient(point, stacks[label.stack].geometry), grid)
    return lesion.contains(point[0])
