"""Packs utterances into Whisper's 30-second windows, and puts the words heard there back on the audio's clock.

Whisper costs the same for a window of silence as for one of speech, and invents words in silence. So it gets none.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gazemark.platform.audio import Samples
from gazemark.speech.voice import Utterance
from gazemark.speech.words import Word

# Whisper drops a sentence that runs up to the very edge of its window.
CAPACITY_SECONDS = 29.5
MIN_WORD_SECONDS = 0.02


@dataclass(frozen=True)
class Window:
    utterances: tuple[Utterance, ...]

    def samples(self) -> Samples:
        return np.concatenate([utterance.samples for utterance in self.utterances])

    def place(self, words: Sequence[Word]) -> list[list[Word]]:
        """Each utterance's words. A word lies within the voice of one utterance, so none reaches into a pause."""
        edges = np.cumsum([0.0, *(utterance.seconds for utterance in self.utterances)])
        shifts = [utterance.start - edge for utterance, edge in zip(self.utterances, edges, strict=False)]
        placed: list[list[Word]] = [[] for _ in self.utterances]
        for word in words:
            index = int(np.searchsorted(edges[1:-1], (word.start + word.end) / 2))
            utterance, shift = self.utterances[index], float(shifts[index])
            start = min(max(word.start + shift, utterance.voice_start), utterance.voice_end - MIN_WORD_SECONDS)
            end = min(max(word.end + shift, start + MIN_WORD_SECONDS), utterance.voice_end)
            placed[index].append(Word(word.text, round(start, 3), round(end, 3), round(word.probability, 3)))
        return placed


def pack(utterances: Iterable[Utterance], capacity: float = CAPACITY_SECONDS) -> Iterator[Window]:
    held: list[Utterance] = []
    for utterance in utterances:
        if held and sum(other.seconds for other in held) + utterance.seconds > capacity:
            yield Window(tuple(held))
            held = []
        held.append(utterance)
    if held:
        yield Window(tuple(held))
