"""Which new proposal is which stored annotation, when a reading is processed again."""

from collections.abc import Sequence

import numpy as np

from gazemark.annotations.models import Annotation

SAME_WORD_SECONDS = 1.0
SAME_PLACE_MM = 10.0
NO_MATCH = 1e6


def pair_up(stored: Sequence[Annotation], proposed: Sequence[Annotation]) -> dict[int, Annotation]:
    """The stored annotation for each index of `proposed` that has one. No annotation is used twice."""
    from scipy.optimize import linear_sum_assignment

    pairs = {}
    new_by_study: dict[object, list[int]] = {}
    for index, new in enumerate(proposed):
        new_by_study.setdefault(new.series.study_id, []).append(index)
    old_by_study: dict[object, list[Annotation]] = {}
    for old in stored:
        old_by_study.setdefault(old.series.study_id, []).append(old)
    for study in new_by_study.keys() & old_by_study.keys():
        indices, olds = new_by_study[study], old_by_study[study]
        costs = np.array([[_cost(old, proposed[index]) for old in olds] for index in indices])
        for row, column in zip(*linear_sum_assignment(costs), strict=True):
            if costs[row, column] < NO_MATCH:
                pairs[indices[row]] = olds[column]
    return pairs


def _cost(old: Annotation, new: Annotation) -> float:
    """The same spoken word makes the same label; so does the same place, should a correction shift the words."""
    seconds = min(abs(a - b) for a in _times(old) for b in _times(new))
    millimetres = millimetres_apart(old, new)
    if seconds > SAME_WORD_SECONDS and millimetres > SAME_PLACE_MM:
        return NO_MATCH
    return min(seconds, 10 * SAME_WORD_SECONDS) + min(millimetres, 100) / 100


def _times(annotation: Annotation) -> list[float]:
    return annotation.provenance["mention_times"] or [annotation.time]


def millimetres_apart(old: Annotation, new: Annotation) -> float:
    """Infinite unless both are placed on the same series."""
    if old.point is None or new.point is None or old.series_id != new.series_id:
        return np.inf
    return float(np.linalg.norm(np.subtract(old.point, new.point) * new.series.geometry.spacing[::-1]))
