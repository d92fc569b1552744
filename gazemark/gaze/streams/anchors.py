"""Where the chunks of a microphone's audio lie on the reading's clock."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazemark.platform.audio import SAMPLE_RATE

LOOK_AHEAD_CHUNKS = 5
SLACK_FRAMES = SAMPLE_RATE * 8 // 1000
"""Chunks are joined seamlessly until the audio clock has drifted this far, since a join off by a sample clicks."""


class Stamp(NamedTuple):
    """A chunk as its sender timed it, in seconds."""

    stream: int
    number: int
    start: float
    end: float

    @property
    def frames(self) -> int:
        return round((self.end - self.start) * SAMPLE_RATE)


def first_frames(stamps: Sequence[Stamp]) -> list[int]:
    """The frame of the reading's clock at which each chunk starts. `stamps` are in order of stream and number."""
    runs = groupby(enumerate(stamps), key=lambda item: (item[1].stream, item[1].number - item[0]))
    return [frame for _, run in runs for frame in _place_run([stamp for _, stamp in run])]


def _place_run(stamps: list[Stamp]) -> list[int]:
    """A stamp can only be late, by a stall, so the earliest of the next few is the best.

    Earlier stamps are no guide, because the microphone may have dropped audio since.
    """
    before = np.cumsum([0] + [stamp.frames for stamp in stamps[:-1]])
    anchors = np.rint(np.array([stamp.start for stamp in stamps]) * SAMPLE_RATE).astype(np.int64) - before
    padded = np.pad(anchors, (0, LOOK_AHEAD_CHUNKS), mode="edge")
    earliest = sliding_window_view(padded, LOOK_AHEAD_CHUNKS + 1).min(axis=1).tolist()
    anchor, frames = earliest[0], []
    for measured, offset in zip(earliest, before.tolist(), strict=True):
        if abs(measured - anchor) > SLACK_FRAMES:
            anchor = measured
        frames.append(anchor + offset)
    return frames
