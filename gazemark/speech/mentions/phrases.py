"""Reads a sentence as a row of phrases, each with a role: a finding, a cue, or neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from gazemark.speech.mentions.cues import Role, cue_at
from gazemark.speech.mentions.sentences import BREATH, FILLERS
from gazemark.speech.spelling import pieces, plurals
from gazemark.speech.vocabulary import Finding, Vocabulary
from gazemark.speech.words import Word

# After a finding's name these make an adjective of it, or are how Whisper mishears "mass effect".
NOT_THE_THING = {"like", "free", "affect", "affects", "effect", "effects", "defect"}
NOT_THE_THING |= {"clip", "clips", "coil", "coils", "resection", "conference", "clinic"}


@dataclass(frozen=True)
class Phrase:
    role: Role
    text: str
    first: int
    """Index of its first word in the sentence."""
    last: int
    finding: Finding | None = None
    plural: bool = False


class Terms:
    """Every way to say the vocabulary's findings. An ignored phrase stands for no finding."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        named = [
            (pieces(term), finding) for finding in vocabulary.findings for term in (finding.name, *finding.synonyms)
        ]
        self.singular = {term: finding for term, finding in named if term}
        terms: dict[tuple[str, ...], Finding | None] = {
            pieces(text): None for text in vocabulary.ignored if pieces(text)
        }
        terms |= self.singular
        self.forms = {(*term[:-1], form): found for term, found in terms.items() for form in plurals(term[-1])} | terms
        self._longest = max(map(len, self.forms), default=0)

    def length_at(self, said: Sequence[str], start: int) -> int:
        lengths = range(min(self._longest, len(said) - start), 0, -1)
        return next((length for length in lengths if tuple(said[start : start + length]) in self.forms), 0)


@lru_cache(maxsize=32)
def terms_of(vocabulary: Vocabulary) -> Terms:
    return Terms(vocabulary)


def read_phrases(sentence: Sequence[Word], terms: Terms, language: str) -> list[Phrase]:
    owned = [
        (piece, index) for index, word in enumerate(sentence) for piece in pieces(word.text) if piece not in FILLERS
    ]
    said, owners = [piece for piece, _ in owned], [index for _, index in owned]
    text = " ".join(said)
    offsets = list(accumulate((len(piece) + 1 for piece in said), initial=0))
    phrases = []
    start = 0
    while start < len(said):
        finding = None
        if length := terms.length_at(said, start):
            finding = terms.forms[tuple(said[start : start + length])]
            end = start + length
            if end < len(said) and said[end] in NOT_THE_THING and not _breaks_after(sentence, owners[end - 1]):
                finding, length = None, length + 1
            elif start and said[start - 1] == "non":
                finding = None
            role = Role.FINDING if finding else Role.OTHER
        else:
            role, length = cue_at(text, offsets[start], language)
            # A cue of several words does not reach across a comma: "no edema, increased signal".
            if role is Role.FALSE_CUE and any(
                sentence[i].text[-1] == "," for i in owners[start + 1 : start + length - 1]
            ):
                role, length = cue_at(f"{said[start]} .", 0, language)
        term, last = tuple(said[start : start + length]), owners[start + length - 1]
        phrases.append(Phrase(role, " ".join(term), owners[start], last, finding, term not in terms.singular))
        start += length
        if start < len(said) and owners[start] != last and _breaks_after(sentence, last):
            phrases.append(Phrase(Role.COMMA, ",", last, last))
    return phrases


def text_of(phrases: Sequence[Phrase]) -> str:
    return " ".join(phrase.text for phrase in phrases if phrase.text)


def _breaks_after(sentence: Sequence[Word], index: int) -> bool:
    """A comma, written or only heard."""
    if index + 1 == len(sentence):
        return False
    return sentence[index].text[-1] in ",.:;?!" or sentence[index + 1].start - sentence[index].end >= BREATH
