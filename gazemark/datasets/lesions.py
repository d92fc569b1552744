"""Which labels on one series are the same lesion, seen in different readings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gazemark.annotations.review.double import AGREEING_MM
from gazemark.annotations.review.readers import SAME_FINDING_MM
from gazemark.datasets.rows import Row

SAME_FINDING_OVERLAP = 0.2
OTHER_FINDING_OVERLAP = 0.6
"""Oedema around a tumour overlaps it too, so outlines under different names must nearly coincide."""
OTHER_FINDING_COSTS_MM = 5.0
UNCALIBRATED_FIELD_MM = 350.0
"""What the longer side of an image without a scale is taken to span."""


def lesions_among(labels: Sequence[Row], millimetres: Sequence[float]) -> list[list[Row]]:
    """Each lesion's labels, the most telling first. `millimetres` is the step in x, y and slice.

    Labels of one reading are never joined: its reader has said that they are different things.
    """
    ranked = sorted(labels, key=_rank)
    members = [[index] for index in range(len(ranked))]
    sources = [label.reading or label.origin for label in ranked]
    for _, one, other in sorted(_close_pairs(ranked, sources, np.array(millimetres))):
        if not {sources[index] for index in members[one]} & {sources[index] for index in members[other]}:
            joined = sorted(members[one] + members[other])
            for index in joined:
                members[index] = joined
    return [[ranked[index] for index in group] for first, group in enumerate(members) if group[0] == first]


def _rank(label: Row) -> tuple[bool, bool, bool, bool, float, str]:
    return not label.included, label.status != "accepted", not label.mask, not label.box, -label.confidence, label.id


def _close_pairs(
    labels: Sequence[Row], sources: Sequence[str], step: NDArray[np.float64]
) -> list[tuple[float, int, int]]:
    """The cost of joining, and the two indices."""
    if len(set(sources)) < 2:
        return []
    source = np.unique(sources, return_inverse=True)[1]
    finding = np.unique([label.finding.casefold() for label in labels], return_inverse=True)[1]
    points = np.array([(label.x, label.y, label.slice) for label in labels], float)
    boxes = np.array([label.box or [np.nan] * 6 for label in labels], float)
    lows, highs, outlined = boxes[:, :3] - 0.5, boxes[:, 3:] + 0.5, ~np.isnan(boxes[:, 0])
    volumes = (highs - lows).prod(axis=1)
    reach = np.array([max(SAME_FINDING_MM, label.size_mm or 0) for label in labels])
    pairs = []
    for one in range(len(labels)):
        others = np.flatnonzero(source > source[one])
        apart = np.linalg.norm((points[others] - points[one]) * step, axis=1)
        shared = (np.minimum(highs[others], highs[one]) - np.maximum(lows[others], lows[one])).clip(0).prod(axis=1)
        overlap = shared / np.minimum(volumes[others], volumes[one])
        dice = 2 * shared / (volumes[others] + volumes[one])
        inside = _within(points[others], lows[one], highs[one]) | _within(points[one], lows[others], highs[others])
        same = finding[others] == finding[one]
        by_points = np.where(same, inside | (apart <= np.maximum(reach[others], reach[one])), apart <= AGREEING_MM)
        by_outlines = np.where(same, overlap >= SAME_FINDING_OVERLAP, dice >= OTHER_FINDING_OVERLAP)
        close = np.where(outlined[others] & outlined[one], by_outlines, by_points)
        costs = apart + np.where(same, 0, OTHER_FINDING_COSTS_MM)
        pairs += [(cost, one, other) for cost, other in zip(costs[close].tolist(), others[close].tolist(), strict=True)]
    return pairs


def _within(points: NDArray[np.float64], lows: NDArray[np.float64], highs: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(((points >= lows) & (points <= highs)).all(axis=-1))
