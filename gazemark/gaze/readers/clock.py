"""Time stamps as trackers really write them: in any unit, with holes, repeats and steps backwards."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.fixations import sampling_interval
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import column_key
from gazemark.studies.coordinates import Floats

PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
UNIT_WORDS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|milliseconds?",
    "us": "[u\u03bc\ufffd]s(ec)?|microseconds?",
    "ns": "ns|nanoseconds?",
}
RATES = (10, 3000)
"""Hertz. The range is under a thousandfold, so at most one unit gives a tracker's rate."""
JUMP = 1.0
"""Seconds backwards that are more than jitter."""
LONGEST_WAIT = 3600.0
"""Seconds. A first stamp of 0 that is followed by a longer pause was written before the clock was set."""


def unit_in_name(column: str) -> str | None:
    key = column_key(column)
    return next((unit for unit, words in UNIT_WORDS.items() if re.search(f"_({words})$", key)), None)


def unit_by_rate(stamps: Floats) -> str | None:
    interval = sampling_interval(np.sort(stamps[~np.isnan(stamps)]))
    slowest, fastest = RATES
    return next((unit for unit, count in PER_SECOND.items() if slowest * interval <= count <= fastest * interval), None)


def to_seconds(path: Path, column: str, stamps: Floats) -> Floats:
    """For a vendor's column whose unit depends on the software's version and settings."""
    stated, likely = unit_in_name(column), unit_by_rate(stamps)
    if stated and likely and PER_SECOND[likely] < PER_SECOND[stated]:
        raise InputError(f'{path}: "{column}" rises too slowly for {stated}. Save it without thousands marks.')
    unit = stated or likely
    if unit is None and len(stamps) > 1:
        raise InputError(
            f'{path}: the unit of "{column}" is not stated, and none gives a tracker\'s rate. '
            'Supply a column mapping with "time_unit".'
        )
    return stamps / PER_SECOND[unit or "s"]


def fill_missing(time: Floats) -> Floats:
    """Missing stamps, and stray ones such as a 0 in the middle, are taken from those around them."""
    known = np.flatnonzero(~np.isnan(time))
    if time[0] == 0 and time[first := (time != 0).argmax()] > LONGEST_WAIT:
        known = known[first:]
    if np.any(time[1:] < time[:-1]):
        known = known[~_strays(time[known])]
    if len(known) == len(time):
        return time
    rows, interval = np.arange(len(time)), sampling_interval(np.sort(time[known]))
    return np.interp(rows, known, time[known]) + (rows - np.clip(rows, known[0], known[-1])) * interval


def join_restarts(time: Floats) -> tuple[Floats, int]:
    """Where the clock starts again over times already used, later rows carry on from the earlier ones."""
    firsts = np.flatnonzero(np.diff(time) < -JUMP) + 1
    if not 0 < len(firsts) <= 1 + len(time) // 20:
        return time, 0
    ordered = np.argsort(time, kind="stable")
    stretch = np.searchsorted(firsts, ordered, "right")
    if np.count_nonzero(np.diff(stretch)) <= 2 * len(firsts):  # Whole stretches out of order: sorting mends that.
        return time, 0
    shifts = np.zeros(len(time))
    shifts[firsts] = time[firsts - 1] - time[firsts] + sampling_interval(time[: firsts[0]])
    return time + np.cumsum(shifts), len(firsts)


def _strays(stamps: Floats) -> NDArray[np.bool_]:
    """Runs of one value that lie far from two neighbours which agree, or that end the file far in its past."""
    is_new = np.diff(stamps, prepend=np.nan) != 0
    steps = np.diff(stamps[is_new])
    is_far = (np.abs(steps[:-1]) > JUMP) & (np.abs(steps[1:]) > JUMP) & (np.abs(steps[:-1] + steps[1:]) < JUMP)
    is_stray = np.concatenate([[False], is_far, [steps[-1] < -JUMP and stamps[-1] <= stamps[0]]])
    if is_stray.sum() > 1 + len(stamps) // 100:  # So many mean that the rows are simply not in order.
        is_stray[:] = False
    return is_stray[np.cumsum(is_new) - 1]
