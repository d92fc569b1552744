"""One point from one or two eyes."""

import numpy as np
from numpy.typing import NDArray

from gazemark.platform.tables import Table
from gazemark.studies.coordinates import Floats

LEAST_CONFIDENCE = 0.6
"""For trackers that give a confidence from 0 to 1 and no flag. It is Pupil Player's own default."""


def eye(x: Floats, y: Floats, valid: NDArray[np.bool_] | bool = True) -> Floats:
    """(N, 2), NaN in both where the eye is not valid or either is missing."""
    points = np.column_stack([x, y]).astype(np.float64, copy=False)
    points[~(np.isfinite(x) & np.isfinite(y) & valid)] = np.nan
    return points


def eye_in(table: Table, x: str, y: str, valid: NDArray[np.bool_] | bool = True) -> Floats:
    return eye(table.numbers(x), table.numbers(y), valid)


def combine_eyes(first: Floats, second: Floats | None = None) -> Floats:
    """The mean of two valid eyes, one valid eye alone, and lost where neither is valid."""
    if second is None:
        return first
    return (np.fmin(first, second) + np.fmax(first, second)) / 2


def without_value(points: Floats, marker: float) -> Floats:
    """For trackers that write one number into both x and y when they lose the eye."""
    return eye(points[:, 0], points[:, 1], (points[:, 0] != marker) | (points[:, 1] != marker))
