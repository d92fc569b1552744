"""Cuts words into sentences. Whisper's punctuation alone will not do: it omits stops, and sets them at hesitations."""

from collections.abc import Iterator, Sequence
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
UNFINISHED = {Role.DENIAL, Role.DOUBT, Role.ARTICLE, Role.OR, Role.AND, Role.WITH, Role.OF, Role.MEANING, Role.TURN}


def split_sentences(words: Sequence[Word], language: str = "en") -> Iterator[tuple[Word, ...]]:
    sentence = list(words[:1])
    for index, (word, following) in enumerate(pairwise(words), 1):
        if len(sentence) >= MAX_WORDS or (
            _marked_end(word, following) and not _goes_on(sentence, words[index : index + 2], language)
        ):
            yield tuple(sentence)
            sentence = []
        sentence.append(following)
    if sentence:
        yield tuple(sentence)


def _marked_end(word: Word, following: Word) -> bool:
    pause = following.start - word.end
    if word.text.endswith(","):
        return pause >= PAUSE_AFTER_COMMA
    return word.text.rstrip("\"')").endswith(STOPS) or pause >= (BREATH if following.text.istitle() else PAUSE)


def _goes_on(sentence: Sequence[Word], following: Sequence[Word], language: str) -> bool:
    """Whether the reader only hesitated: "There is no... mass", "No mass. Or nodule." """
    if following[0].start - sentence[-1].end > HESITATION:
        return False
    said, coming = _spoken(sentence[-6:]), _spoken(following)
    if not said or not coming:
        return True
    before = [cue_at(f"{piece} .", 0, language)[0] for piece in said]
    after = cue_at(" ".join([*coming, "."]), 0, language)[0]
    if after in (Role.OR, Role.RETRACTION) or coming[0] in ("nor", "which"):
        return True
    if coming[0] in ("is", "are", "has", "was", "can"):
        return coming[1:2] not in (["there"], ["this"], ["that"], ["it"])
    if after in (Role.OPENER, Role.DENIAL):
        return False
    if said[-1] in ("the", "is", "are", "see", "in"):
        return True
    while len(before) > 1 and before[-1] is Role.MODIFIER:
        before.pop()
        if before[-1] is Role.ARTICLE and said[len(before)].endswith(("m", "meter")):
            return False
    return before[-1] in UNFINISHED and said[-1] not in ("one", "yes") and not _answers(sentence, said, after)


def _answers(sentence: Sequence[Word], said: list[str], after: Role) -> bool:
    """A "no" that is complete: "Nodules, no. A mass..." """
    return said[-1] == "no" and (
        after in (Role.ARTICLE, Role.DOUBT) or (len(sentence) > 1 and sentence[-2].text[-1] in ",:")
    )


def _spoken(words: Sequence[Word]) -> list[str]:
    return [piece for word in words for piece in pieces(word.text) if piece not in FILLERS]
