"""Checks what Whisper heard against the voice that was there, and listens again where the two disagree.

Whisper sometimes stops early, skips a sentence, loops on a phrase, or makes words of a noise. Each shows as an
utterance with too few or too many words for its sound, or with words that the model itself does not believe.
"""

import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from statistics import fmean

import numpy as np

from gazemark.speech.engines import Engine, Hearing
from gazemark.speech.timing import without_lead
from gazemark.speech.voice import Utterance
from gazemark.speech.windows import CAPACITY_SECONDS, Window, pack
from gazemark.speech.words import Word

# Misheard utterances are gathered and heard again in emptier windows, and at last each alone.
CAPACITIES = (CAPACITY_SECONDS, 15.0, 0.0)
SLACK_SECONDS = 0.5
SECONDS_PER_LETTER = 0.09
LETTERS_PER_DIGIT = 5
UNIT_LETTERS = {"mm": 11, "cm": 11}
# Nobody says four words this quickly.
SQUEEZED_SECONDS = 0.15
MAX_WORDS_PER_SECOND = 8
NOISE_FROM = 0.4
NOISE_BELIEF = 0.37
DOUBTFUL_BELIEF = 0.15
DOUBT = 0.3
# How Whisper spells a laugh, a cough or a hum. It believes these firmly.
VOCAL_NOISE = re.compile(r"\W*(?:(?!mm\b)[ahmu-]{2,}|ugh|(?:he){2,}|ahem|achoo|cough(?:s|ing)?)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    words: list[Word]
    misfit: float
    """Roughly the seconds of speech that the words leave out or add. 0 when they fit."""


class Listener:
    def __init__(self, engine: Engine, language: str, prompt: str) -> None:
        self._engine, self._language, self._prompt = engine, language, prompt
        self._best: dict[float, Attempt] = {}

    def listen(self, utterances: Iterable[Utterance], reached: Callable[[float], None]) -> tuple[Word, ...]:
        """The words in order, on the audio's clock. `reached` is told how far the work has come."""
        with ThreadPoolExecutor(self._engine.parallel_calls) as pool:
            for capacity in CAPACITIES:
                utterances = self._misheard(pool, pack(utterances, capacity), reached)
            deque(utterances, maxlen=0)
        return tuple(chain.from_iterable(self._best[start].words for start in sorted(self._best)))

    def _misheard(
        self, pool: ThreadPoolExecutor, windows: Iterator[Window], reached: Callable[[float], None]
    ) -> Iterator[Utterance]:
        """Keeps the best attempt at each utterance, and passes on those that are worth another."""
        for window, hearing in self._heard(pool, windows):
            timed = without_lead(hearing.words) if hearing.runs_ahead else hearing.words
            alone = len(window.utterances) == 1
            for utterance, words in zip(window.utterances, window.place(timed), strict=True):
                attempt = _judged(utterance, words, hearing.no_speech, alone=alone)
                best = self._best.get(utterance.start)
                if best is None or attempt.misfit < best.misfit:
                    self._best[utterance.start] = attempt
                if attempt.misfit and not alone:
                    yield utterance
            reached(window.utterances[-1].start)

    def _heard(self, pool: ThreadPoolExecutor, windows: Iterator[Window]) -> Iterator[tuple[Window, Hearing]]:
        """In order, and reading only one batch ahead, which `Executor.map` would not."""
        pending: deque[tuple[list[Window], Future[list[Hearing]]]] = deque()
        while (batch := list(islice(windows, self._engine.batch_size))) or pending:
            if batch:
                samples = [window.samples() for window in batch]
                pending.append((batch, pool.submit(self._engine.hear, samples, self._language, self._prompt)))
            if not batch or len(pending) > self._engine.parallel_calls or pending[0][1].done():
                done, hearings = pending.popleft()
                yield from zip(done, hearings.result(), strict=True)


def _judged(utterance: Utterance, words: list[Word], no_speech: float, *, alone: bool) -> Attempt:
    if len(words) > 2 + MAX_WORDS_PER_SECOND * utterance.seconds:
        words = []
    belief = math.exp(fmean(math.log(max(word.probability, 1e-3)) for word in words)) if words else 0
    # The belief in no speech is the window's, so only when alone does it settle that an utterance is a noise.
    noise = no_speech > NOISE_FROM and belief < NOISE_BELIEF
    if (noise and alone) or (words and all(VOCAL_NOISE.fullmatch(word.text) for word in words)):
        return Attempt([], 0)
    if noise or not words:
        return Attempt([], utterance.seconds)
    doubt = DOUBT * (belief < DOUBTFUL_BELIEF)
    return Attempt(words, _unheard(utterance, words) + _squeezed(words) + doubt)


def _unheard(utterance: Utterance, words: Sequence[Word]) -> float:
    """Seconds of sound beyond what each word could take to say."""
    sounds = utterance.sounds
    starts = np.array([sounds[0, 0], *(word.start for word in words), sounds[-1, 1]])
    sounded = (starts[:, None].clip(sounds[:, 0], sounds[:, 1]) - sounds[:, 0]).sum(axis=1)
    allowed = SLACK_SECONDS + SECONDS_PER_LETTER * np.array([0, *(_letters(word.text) for word in words)])
    return float((np.diff(sounded) - allowed).clip(0).sum())


def _letters(text: str) -> int:
    """As spoken: numbers and units are written short, and a character of some scripts is a syllable."""
    written = text.strip(".,")
    return UNIT_LETTERS.get(written, len(written.encode()) + LETTERS_PER_DIGIT * sum(map(str.isdigit, written)))


def _squeezed(words: Sequence[Word]) -> float:
    return DOUBT * sum(last.end - first.start < SQUEEZED_SECONDS for first, last in zip(words, words[3:], strict=False))
