"""Which annotation is the same finding as which other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gazemark.annotations.models import Annotation

SAME_WORD_SECONDS = 1.0
SAME_PLACE_MM = 10.0
NO_MATCH = 1e6


def cheapest_pairs(
    first: Sequence[Annotation], second: Sequence[Annotation], cost: Callable[[Annotation, Annotation], float]
) -> list[tuple[int, int]]:
    """Indices into each, none used twice, leaving out pairs that cost NO_MATCH."""
    from scipy.optimize import linear_sum_assignment

    costs = np.array([[cost(one, other) for other in second] for one in first]).reshape(len(first), len(second))
    return [pair for pair in zip(*linear_sum_assignment(costs), strict=True) if costs[pair] < NO_MATCH]


def millimetres_apart(one: Annotation, other: Annotation) -> float:
    """Infinite unless both are placed, in spaces that can be compared."""
    if one.lps and other.lps and one.series.frame_of_reference == other.series.frame_of_reference:
        return float(np.linalg.norm(np.subtract(one.lps, other.lps)))
    if one.point and other.point and one.series_id == other.series_id:
        return float(np.linalg.norm(np.subtract(one.point, other.point) * one.series.geometry.spacing[::-1]))
    return np.inf


def pair_up(stored: Sequence[Annotation], proposed: Sequence[Annotation]) -> dict[Annotation, Annotation]:
    """When a reading is processed again: the stored annotation of each new proposal that has one."""
    by_study: dict[Any, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, annotations in enumerate((stored, proposed)):
        for annotation in annotations:
            by_study[annotation.series.study_id][side].append(annotation)
    return {
        news[new]: olds[old]
        for olds, news in by_study.values()
        if olds
        for old, new in cheapest_pairs(olds, news, _cost_of_succeeding)
    }


def _cost_of_succeeding(old: Annotation, new: Annotation) -> float:
    """The same spoken word makes the same label; so does the same place, should a correction shift the words."""
    seconds = min(abs(a - b) for a in _times(old) for b in _times(new))
    millimetres = millimetres_apart(old, new)
    if seconds > SAME_WORD_SECONDS and millimetres > SAME_PLACE_MM:
        return NO_MATCH
    return min(seconds, 10 * SAME_WORD_SECONDS) + min(millimetres, 100) / 100


def _times(annotation: Annotation) -> list[float]:
    return annotation.provenance["mention_times"] or [annotation.time]
