"""Finds the utterances in a stream of samples, with the Silero voice detector that ships in faster-whisper."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.platform.audio import SAMPLE_RATE, Samples

FRAME = 512
CONTEXT = 64
FRAME_SECONDS = FRAME / SAMPLE_RATE
VOICE_STARTS = 0.5
VOICE_GOES_ON = 0.3
RISE = 2
# The rest count frames.
NEAR = 12
PAUSE = 9
LEAD = 4
TAIL = 2
MIN_VOICED = 4
MAX_LENGTH = 750
# Within an utterance, loudness is measured in steps of 10 ms. A stop consonant is silent for less than a gap.
STEP = 160
GAP_STEPS = 12


@dataclass(frozen=True, eq=False)
class Utterance:
    """Voice between two pauses, with a little margin. Times are seconds on the audio's clock."""

    start: float
    samples: Samples
    sounds: NDArray[np.float64]
    """Start and end of each stretch that stands out from the room's noise. There is at least one."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


class UtteranceFinder:
    """Gives each utterance once the pause after it has been heard, and keeps only the samples that are still open."""

    def __init__(self, start: float = 0.0) -> None:
        self._detector = _Detector()
        self._origin = start
        self._dropped = 0
        self._samples: Samples = np.zeros(0, np.float32)
        self._beliefs: Samples = np.zeros(0, np.float32)

    @property
    def settled(self) -> float:
        """Every utterance before this time has been given. A new finder can go on from here."""
        return self._time(0)

    def find(self, blocks: Iterable[Samples], *, ended: bool = True) -> Iterator[Utterance]:
        for block in blocks:
            self._samples = np.concatenate([self._samples, block])
            fresh = self._samples[len(self._beliefs) * FRAME : len(self._samples) // FRAME * FRAME]
            self._beliefs = np.concatenate([self._beliefs, self._detector.beliefs(fresh)])
            yield from self._finished(ended=False)
        if ended:
            yield from self._finished(ended=True)

    def _finished(self, *, ended: bool) -> Iterator[Utterance]:
        while len(voiced := np.flatnonzero(self._beliefs >= VOICE_GOES_ON)):
            pauses = np.flatnonzero(np.diff(voiced) > PAUSE)
            first, end = int(voiced[0]), int(voiced[pauses[0] if len(pauses) else -1]) + 1
            cut = min(end + TAIL, len(self._beliefs))
            if end - first > MAX_LENGTH:
                end = cut = self._quietest(first + MAX_LENGTH // 2, first + MAX_LENGTH)
            elif not ended and len(self._beliefs) - end < PAUSE:
                self._drop(first - LEAD)
                return
            if np.count_nonzero(self._beliefs[first:end] >= VOICE_STARTS) >= MIN_VOICED:
                begin = max(first - LEAD, 0)
                samples = self._samples[begin * FRAME : cut * FRAME].copy()
                yield Utterance(self._time(begin), samples, self._time(begin) + _sounds(samples))
            self._drop(cut)
        self._drop(len(self._beliefs) - LEAD)

    def _quietest(self, first: int, end: int) -> int:
        """Where to cut speech that goes on for longer than Whisper can take in."""
        power = np.square(self._samples[first * FRAME : end * FRAME]).reshape(-1, FRAME).mean(axis=1)
        return first + 2 + int(np.convolve(power, np.ones(4), "valid").argmin())

    def _drop(self, frames: int) -> None:
        if frames > 0:
            self._samples, self._beliefs = self._samples[frames * FRAME :], self._beliefs[frames:]
            self._dropped += frames

    def _time(self, frame: int) -> float:
        return self._origin + (self._dropped + frame) * FRAME_SECONDS


def _sounds(samples: Samples) -> NDArray[np.float64]:
    """The detector is tens of milliseconds late and rides over short pauses. Loudness is exact in both."""
    power = np.square(samples[: len(samples) // STEP * STEP]).reshape(-1, STEP).mean(axis=1)
    noise, speech = np.percentile(power, [5, 95])
    loud = np.flatnonzero(power >= np.clip(4 * noise, speech / 3000, speech / 10))
    gaps = np.flatnonzero(np.diff(loud) > GAP_STEPS)
    steps = np.c_[loud[np.r_[0, gaps + 1]], loud[np.r_[gaps, -1]] + 1]
    lengths = steps[:, 1] - steps[:, 0]
    return steps[lengths >= min(3, lengths.max())] * (STEP / SAMPLE_RATE)


class _Detector:
    """Silero with its state carried from block to block, which faster-whisper's own wrapper does not do."""

    def __init__(self) -> None:
        from faster_whisper.vad import get_vad_model

        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._context: Samples = np.zeros(CONTEXT, np.float32)

    def beliefs(self, samples: Samples) -> Samples:
        if not len(samples):
            return samples
        joined = np.concatenate([self._context, samples])
        self._context = joined[-CONTEXT:]
        frames = np.lib.stride_tricks.sliding_window_view(joined, CONTEXT + FRAME)[::FRAME]
        asked = _eventful(frames)
        answers, self._state["h"], self._state["c"] = self._session.run(None, {"input": frames[asked], **self._state})
        beliefs = np.zeros(len(frames), np.float32)
        beliefs[asked] = answers.ravel()
        return beliefs


def _eventful(frames: Samples) -> NDArray[np.bool_]:
    """Most of a reading is the room's steady noise. The detector needs only what rises above it, and what lies near."""
    power = np.einsum("ij,ij->i", frames, frames)
    rises = power > RISE * np.percentile(power, 10)
    rises[[0, -1]] = True  # What lies beyond the block is unknown.
    return np.convolve(rises, np.ones(2 * NEAR + 1))[NEAR:-NEAR] > 0
