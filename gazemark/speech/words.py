"""What was said. Times are seconds: on the audio's clock from an engine, on the recording's once shifted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    text: str
    """With its punctuation, without surrounding spaces."""
    start: float
    end: float
    probability: float = 1.0


@dataclass(frozen=True)
class Mention:
    """One naming of a finding."""

    finding: str
    """The vocabulary's name for it."""
    keyword: Word
    sentence: tuple[Word, ...]
    negated: bool = False
    uncertain: bool = False
    refers_back: bool = False
    """Worded as a finding that was named before: "the mass", "this lesion"."""
    additional: bool = False
    """Worded as a further finding: "another mass", "a second lesion"."""
    count: int = 1
    """How many were named at once: "two nodules"."""
    side: str = ""
    location: str = ""
    size_mm: float | None = None
    code: str = ""


def shifted(words: Iterable[Word], seconds: float) -> tuple[Word, ...]:
    """The words on another clock, on which the audio starts at `seconds`."""
    return tuple(Word(word.text, word.start + seconds, word.end + seconds, word.probability) for word in words)


def joined(words: Sequence[Word]) -> Word:
    return Word(text_of(words), words[0].start, words[-1].end, min(word.probability for word in words))


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
