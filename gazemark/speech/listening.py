"""Checks what Whisper heard against the voice that was there, and listens again where the two disagree.

Whisper sometimes stops early, skips a sentence, loops on a phrase, or makes words of a noise. Each shows as an
utterance with too few or too many letters for its length, or with words that the model itself does not believe.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from gazemark.platform.audio import Samples
from gazemark.speech.engines import Hearing
from gazemark.speech.voice import Utterance
from gazemark.speech.windows import Window, pack
from gazemark.speech.words import Word

Hear = Callable[[Sequence[Samples]], list[Hearing]]

# Doubtful utterances are heard again in half-full windows, and then each alone.
RETRY_CAPACITIES = (15.0, 0.0)
MAX_WORDS_PER_SECOND = 7
SLACK_SECONDS = 0.55
SECONDS_PER_LETTER = 0.09
LETTERS_PER_DIGIT = 5
SQUEEZED_SECONDS = 0.1


def listen(hear: Hear, windows: Sequence[Window], retries: Sequence[float] = RETRY_CAPACITIES) -> list[Word]:
    """The words of the windows, in order, on the audio's clock."""
    words: list[Word] = []
    doubtful: list[Utterance] = []
    for window, hearing in zip(windows, hear([window.samples() for window in windows]), strict=True):
        placed = window.place(hearing.words)
        faults = [_misheard(*pair) for pair in zip(window.utterances, placed, strict=True)]
        for index, (utterance, heard) in enumerate(zip(window.utterances, placed, strict=True)):
            # A skipped or doubled sentence also spoils the alignment of its neighbours.
            if retries and len(placed) > 1 and any(faults[max(index - 1, 0) : index + 2]):
                doubtful.append(utterance)
            elif not _invented(utterance, heard, hearing.no_speech):
                words += heard
    if doubtful:
        words += listen(hear, list(pack(doubtful, retries[0])), retries[1:])
    return sorted(words, key=lambda word: word.start)


def _misheard(utterance: Utterance, words: Sequence[Word]) -> bool:
    starts = [utterance.voice_start, *(word.start for word in words), utterance.voice_end]
    lengths = [0, *(len(word.text) + LETTERS_PER_DIGIT * sum(map(str.isdigit, word.text)) for word in words)]
    stretched = any(
        later - earlier > SLACK_SECONDS + SECONDS_PER_LETTER * letters
        for (earlier, later), letters in zip(pairwise(starts), lengths, strict=True)
    )
    squeezed = any(third.start - first.start < SQUEEZED_SECONDS for first, third in zip(words, words[3:], strict=False))
    return stretched or squeezed or _crowded(utterance, words)


def _crowded(utterance: Utterance, words: Sequence[Word]) -> bool:
    return len(words) > 1 + MAX_WORDS_PER_SECOND * (utterance.voice_end - utterance.voice_start)


def _invented(utterance: Utterance, words: Sequence[Word], no_speech: float) -> bool:
    if not words:
        return False
    belief = math.exp(sum(math.log(max(word.probability, 1e-3)) for word in words) / len(words))
    return _crowded(utterance, words) or (no_speech > 0.6 and belief < 0.37)
