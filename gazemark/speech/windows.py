"""Packs utterances into Whisper's 30-second windows, and puts the words heard there back on the audio's clock.

Whisper costs the same for a window of silence as for one of speech, and invents words in silence. So it gets none.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gazemark.platform.audio import Samples
from gazemark.speech.timing import fit_to_sounds
from gazemark.speech.voice import Utterance
from gazemark.speech.words import Word, shifted

# Whisper drops a sentence that runs up to the very edge of its window.
CAPACITY_SECONDS = 29.5
# Whisper hears a quiet microphone worse, and a reader who leans back between sentences worse still.
PEAK = 0.5
MAX_GAIN = 100
# Whisper starts a word where the one before ended, even across an "um" or a cough. So its end tells where it belongs.
LAST_SECONDS = 0.2


@dataclass(frozen=True)
class Window:
    utterances: tuple[Utterance, ...]

    def samples(self) -> Samples:
        parts = (utterance.samples for utterance in self.utterances)
        return np.concatenate([part * (PEAK / max(float(np.abs(part).max()), PEAK / MAX_GAIN)) for part in parts])

    def place(self, words: Sequence[Word]) -> list[list[Word]]:
        """Each utterance's words. A word lies within one utterance, so none reaches into a pause."""
        edges = np.cumsum([0.0, *(utterance.seconds for utterance in self.utterances)])
        shifts = [utterance.start - float(edge) for utterance, edge in zip(self.utterances, edges, strict=False)]
        voices = [utterance.sounds - shift for utterance, shift in zip(self.utterances, shifts, strict=True)]
        # Words between two voices go to the nearer one.
        borders = [(earlier[-1, 1] + later[0, 0]) / 2 for earlier, later in pairwise(voices)]
        placed: list[list[Word]] = [[] for _ in self.utterances]
        for word in words:
            placed[int(np.searchsorted(borders, max((word.start + word.end) / 2, word.end - LAST_SECONDS)))].append(
                word
            )
        return [
            fit_to_sounds(shifted(heard, shift), utterance.sounds)
            for heard, shift, utterance in zip(placed, shifts, self.utterances, strict=True)
        ]


def pack(utterances: Iterable[Utterance], capacity: float = CAPACITY_SECONDS) -> Iterator[Window]:
    held: list[Utterance] = []
    for utterance in utterances:
        if held and sum(other.seconds for other in held) + utterance.seconds > capacity:
            yield Window(tuple(held))
            held = []
        held.append(utterance)
    if held:
        yield Window(tuple(held))
