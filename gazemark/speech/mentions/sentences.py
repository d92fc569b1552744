"""Cuts words into sentences. Whisper's punctuation alone will not do: it omits stops, and sets them at hesitations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gazemark.speech.mentions.cues import Role, cue_at
from gazemark.speech.spelling import pieces
from gazemark.speech.words import Word

BREATH = 0.3
PAUSE = 0.8
PAUSE_AFTER_COMMA = 1.5
HESITATION = 4.0
MAX_WORDS = 120
FILLERS = {"uh", "um", "er", "erm", "ah", "hmm", "eh", "uhm"}
STOPS = tuple(".!?;\u3002")
SPOKEN_MARKS = {"period": ".", "full stop": ".", "new line": ".", "new paragraph": ".", "comma": ","}
BEFORE_A_NOUN = {"a", "the", "this", "that", "time", "year", "month", "week", "postoperative"}
"""After these, "period" is a length of time."""
CONTINUATIONS = {"nor", "which", "effect"}
UNFINISHED = {Role.DENIAL, Role.DOUBT, Role.ARTICLE, Role.OR, Role.AND, Role.WITH, Role.OF, Role.MEANING, Role.TURN}


def split_sentences(words: Sequence[Word], language: str = "en") -> Iterator[tuple[Word, ...]]:
    words = _with_spoken_marks(words) if language == "en" else words
    sentence = list(words[:1])
    for index, (word, following) in enumerate(pairwise(words), 1):
        if len(sentence) >= MAX_WORDS or (
            _marked_end(word, following) and not _goes_on(sentence, words[index : index + 4], language)
        ):
            yield tuple(sentence)
            sentence = []
        sentence.append(following)
    if sentence:
        yield tuple(sentence)


def _with_spoken_marks(words: Sequence[Word]) -> list[Word]:
    """Readers who are used to dictation software say their punctuation."""
    written: list[Word] = []
    for word in words:
        written.append(word)
        for length in (1, 2):
            if len(written) > length and (mark := SPOKEN_MARKS.get(" ".join(_spoken(written[-length:])))):
                before = written[-length - 1]
                if before.text.lower() not in BEFORE_A_NOUN:
                    written[-length - 1 :] = [replace(before, text=before.text.rstrip(",.") + mark)]
                break
    return written


def _marked_end(word: Word, following: Word) -> bool:
    pause = following.start - word.end
    if word.text.endswith(","):
        return pause >= PAUSE_AFTER_COMMA
    return word.text.rstrip("\"')").endswith(STOPS) or pause >= (BREATH if following.text.istitle() else PAUSE)


def _goes_on(sentence: Sequence[Word], following: Sequence[Word], language: str) -> bool:
    """Whether the reader only hesitated, as in "There is no... mass" and "No mass. Or nodule"."""
    pause = following[0].start - sentence[-1].end
    if pause > HESITATION:
        return False
    said, coming = _spoken(sentence[-6:]), _spoken(following)
    if not said or not coming:
        return True
    after = cue_at(" ".join([*coming, "."]), 0, language)[0]
    if after in (Role.OR, Role.RETRACTION) or coming[0] in CONTINUATIONS:
        return True
    if coming[0] in ("is", "are", "has", "was", "can"):
        return not {"there", "this", "that", "it"} & set(coming[1:2])
    if after in (Role.OPENER, Role.DENIAL):
        return False
    roles = [cue_at(f"{piece} .", 0, language)[0] for piece in said]
    if Role.DENIAL in roles and after is Role.OTHER and "or" in coming[:3] and pause < PAUSE_AFTER_COMMA:
        return True
    return _unfinished(said, roles) and not (said[-1] == "no" and after in (Role.ARTICLE, Role.DOUBT))


def _unfinished(said: list[str], roles: list[Role]) -> bool:
    if said[-1] in ("the", "is", "are", "see", "in"):
        return True
    if said[-1] in ("one", "yes", "mm", "cm"):
        return False
    return next((role for role in reversed(roles) if role is not Role.MODIFIER), None) in UNFINISHED


def _spoken(words: Sequence[Word]) -> list[str]:
    return [piece for word in words for piece in pieces(word.text) if piece not in FILLERS]
