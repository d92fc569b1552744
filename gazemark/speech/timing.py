"""Makes Whisper's word times, which come from where its attention lay, agree with the sound."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gazemark.speech.words import Word

# Attention leaves a word before the voice does, the more so the longer that word and the next one are.
LEAD_PER_SECOND_BEFORE = 0.18
LEAD_PER_SECOND_AFTER = 0.15
LONGEST_COUNTED = 0.5
MIN_WORD_SECONDS = 0.01
SNAP_SECONDS = 0.25


def without_lead(words: Sequence[Word]) -> list[Word]:
    """Moves each border between two words later."""
    lengths = np.array([0.0, *(min(word.end - word.start, LONGEST_COUNTED) for word in words), 0.0])
    leads = LEAD_PER_SECOND_BEFORE * lengths[:-1] + LEAD_PER_SECOND_AFTER * lengths[1:]
    times = np.array([(word.start, word.end) for word in words]).reshape(-1, 2) + np.c_[leads[:-1], leads[1:]]
    times = np.maximum.accumulate(times.ravel()).reshape(-1, 2)
    return [replace(word, start=start, end=end) for word, (start, end) in zip(words, times.tolist(), strict=True)]


def fit_to_sounds(words: Sequence[Word], sounds: NDArray[np.float64]) -> list[Word]:
    """Trims each word to the sounds (rows of start and end) that it mostly lies on. Words stay in order and apart."""
    fitted: list[Word] = []
    covered = [_covered(word, sounds) for word in words]
    for index, (word, (first, last)) in enumerate(zip(words, covered, strict=True)):
        onset, offset = float(sounds[first, 0]), float(sounds[last, 1])
        opens = index == 0 or covered[index - 1][1] < first
        closes = index + 1 == len(words) or covered[index + 1][0] > last
        start = onset if word.start < onset + SNAP_SECONDS * opens else min(word.start, offset)
        end = offset if word.end > offset - SNAP_SECONDS * closes else word.end
        start = round(max(start, fitted[-1].end) if fitted else start, 3)
        fitted.append(Word(word.text, start, round(max(end, start + MIN_WORD_SECONDS), 3), round(word.probability, 3)))
    return fitted


def _covered(word: Word, sounds: NDArray[np.float64]) -> tuple[int, int]:
    """The first and the last sound that hold a good part of the word; failing that, the nearest."""
    overlaps = np.minimum(sounds[:, 1], word.end) - np.maximum(sounds[:, 0], word.start)
    # A word takes in a whole short sound, as the "s" of "s...top", but not the mere edge of a long one.
    whole = overlaps >= 0.9 * (sounds[:, 1] - sounds[:, 0])
    held = np.flatnonzero((overlaps >= min(overlaps.max(), 0.6 * overlaps.max())) | whole)
    return int(held[0]), int(held[-1])
