"""A person's corrections, kept apart from what the engine heard, so that hearing it again cannot undo them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from gazemark.speech.spelling import pieces
from gazemark.speech.timing import MIN_WORD_SECONDS
from gazemark.speech.words import Word

# Another hearing times the same words a little differently, and must not slip them out from under a correction.
MARGIN_SECONDS = 0.4
SECONDS_PER_LETTER = 0.07


@dataclass(frozen=True)
class Rewording:
    """These words, and no others, were said from `start` to `end`."""

    start: float
    end: float
    words: tuple[Word, ...]


def span(words: Sequence[Word], start: float, end: float) -> slice:
    """The words whose middle lies from `start` to `end`."""
    return slice(bisect_left(words, start, key=_middle), bisect_right(words, end, key=_middle))


def apply(heard: Sequence[Word], rewordings: Iterable[Rewording]) -> list[Word]:
    words = list(heard)
    for rewording in rewordings:
        words[span(words, rewording.start, rewording.end)] = rewording.words
    return words


def reword(words: Sequence[Word], heard: Sequence[Word], start: float, end: float, text: str) -> Rewording:
    """Puts `text` in the place of the words from `start` to `end`. Words that stay keep their times."""
    chosen = span(words, start, end)
    start = min([start, *(word.start for word in words[chosen])])
    end = max([end, *(word.end for word in words[chosen])])
    # The new words may reach into the pauses on either side, and never into a neighbour.
    earliest = max([start - MARGIN_SECONDS, *(word.end for word in words[: chosen.start][-1:])])
    latest = min([end + MARGIN_SECONDS, *(word.start for word in words[chosen.stop :][:1])])
    if earliest >= latest:
        earliest, latest = start, end
    texts = text.split()
    # Words that were deleted and are now restored get back the times that the engine gave them.
    timed = min(
        words[chosen],
        heard[span(heard, earliest, latest)],
        key=lambda old: Levenshtein.distance(_keys(word.text for word in old), _keys(texts)),
    )
    aligned = _aligned(timed, texts, earliest, latest) if timed else _spread(texts, start, end)
    return Rewording(earliest, latest, _apart(aligned, earliest, latest))


def _apart(words: Sequence[Word], start: float, end: float) -> tuple[Word, ...]:
    """Gives every word a time of its own from `start` to `end`, moving its neighbours no more than it must."""
    if not words:
        return ()
    reserved = min(MIN_WORD_SECONDS, (end - start) / len(words)) * ((np.arange(2 * len(words)) + 1) // 2)
    slack = np.ravel([(word.start, word.end) for word in words]) - reserved
    times = (np.maximum.accumulate(slack).clip(start, end - reserved[-1]) + reserved).reshape(-1, 2)
    return tuple(Word(word.text, *edges) for word, edges in zip(words, times.tolist(), strict=True))


def _aligned(old: Sequence[Word], texts: Sequence[str], start: float, end: float) -> list[Word]:
    words: list[Word] = []
    matches = Levenshtein.opcodes(_keys(word.text for word in old), _keys(texts)).as_matching_blocks()
    old_from = new_from = 0
    for match in matches:
        changed, replaced = texts[new_from : match.b], old[old_from : match.a]
        if changed and replaced:
            words += _spread(changed, replaced[0].start, replaced[-1].end)
        elif changed:
            # Added words take the gap before the next word, or follow the last one.
            after, before = words[-1].end if words else start, old[match.a].start if match.size else end
            seconds = SECONDS_PER_LETTER * len(" ".join(changed))
            times = (max(after, before - seconds), before) if match.size else (after, min(before, after + seconds))
            words += _spread(changed, *times)
        kept = zip(old[match.a : match.a + match.size], texts[match.b : match.b + match.size], strict=True)
        words += [Word(text, word.start, word.end) for word, text in kept]
        old_from, new_from = match.a + match.size, match.b + match.size
    return words


def _spread(texts: Sequence[str], start: float, end: float) -> list[Word]:
    letters = list(accumulate(map(len, texts), initial=0))
    times = [start + (end - start) * count / max(letters[-1], 1) for count in letters]
    return [Word(text, *edges) for text, edges in zip(texts, pairwise(times), strict=True)]


def _keys(texts: Iterable[str]) -> list[str]:
    return ["".join(pieces(text)) for text in texts]


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2
