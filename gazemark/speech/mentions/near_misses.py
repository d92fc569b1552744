"""Forgives a misheard finding ("a legion in the left frontal lobe"), but only where nothing else could be meant.

The word must sound like a term, stand where a noun stands, and share its sentence with radiology's language.
"""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA

from gazemark.speech.mentions.cues import Role
from gazemark.speech.mentions.details import location_in
from gazemark.speech.mentions.phrases import Phrase, Terms, text_of
from gazemark.speech.spelling import sound
from gazemark.speech.vocabulary import Finding

# Close to a finding's name, and meant as they are when a radiologist says them.
_MEANT = (
    "region regions lesson node nodes nodularity diffusion perfusion infusion fusion confusion occlusion intact impact "
    "absence access process recess capacity fraction structure blood blend bleb breed canal center tuber tremor cast "
    "map maps max mas gas mark margin matter sinus list test cistern condition interaction infection inflammation "
    "hamartoma hepatoma glaucoma lipoma sarcoma edema enema adenoid mesial session version tension incision excision "
    "adhesion erosion lesser tumoral embolization filtrate cancel pass needle"
)
MEANT = frozenset(_MEANT.split())
BEFORE_NOUN = {Role.ARTICLE, Role.DENIAL, Role.DOUBT, Role.FURTHER, Role.MODIFIER}
AFTER_NOUN = {Role.PLACE, Role.VERB, Role.COMMA, Role.WITH, Role.RELATIVE, Role.OR, Role.AND, Role.DENIAL_AFTER}
MIN_LETTERS = 4


def forgive(phrases: Sequence[Phrase], terms: Terms) -> list[Phrase]:
    text = text_of(phrases)
    if not (len(phrases) == 1 or location_in(text) or any(phrase.role is Role.MODIFIER for phrase in phrases)):
        return list(phrases)
    result = list(phrases)
    for start in range(len(phrases) - 1, -1, -1):
        for end in (start + 1, start + 2):  # Whisper may also split a word: "two more".
            if end <= len(result) and (finding := _misheard(result, start, end, terms)):
                result[start:end] = [
                    replace(result[start], role=Role.FINDING, last=result[end - 1].last, finding=finding, plural=False)
                ]
                break
    return result


def _misheard(phrases: Sequence[Phrase], start: int, end: int, terms: Terms) -> Finding | None:
    parts = phrases[start:end]
    heard = "".join(part.text for part in parts)
    if len(heard) < MIN_LETTERS or parts[-1].role is not Role.OTHER or parts[0].role not in (Role.OTHER, Role.ARTICLE):
        return None
    if any(part.text in MEANT for part in parts) or not heard.isalpha() or location_in(parts[-1].text):
        return None
    if end < len(phrases) and phrases[end].role not in AFTER_NOUN:
        return None
    if start == 0:  # "Legion, left frontal lobe", or the one word that a terse reader says.
        return _nearest(_alike(heard, terms, (MIN_LETTERS, 6 if len(phrases) == 1 else 8), penalty=len(parts) - 1))
    before = phrases[start - 1]
    candidates = []
    if before.role in BEFORE_NOUN or before.text in ("left", "right"):
        # "A ... in the left lobe" is so plainly a finding that a rougher likeness will do.
        placed = before.role is Role.ARTICLE and end < len(phrases) and phrases[end].role is Role.PLACE
        candidates += _alike(heard, terms, (MIN_LETTERS, 6 if placed else 8), penalty=len(parts) - 1)
    if before.role in (Role.OPENER, Role.DOUBT) and len(parts) == 1 and heard[0] in "aei":
        # The article has run into the word: "there is amass", "there is illusion".
        candidates = _alike(sound(heard)[1:], terms, (6,)) + candidates
    return _nearest(candidates)


def _nearest(candidates: list[tuple[int, Finding]]) -> Finding | None:
    return min(candidates, key=lambda pair: pair[0])[1] if candidates else None


def _alike(heard: str, terms: Terms, steps: tuple[int, ...], penalty: int = 0) -> list[tuple[int, Finding]]:
    """The findings near `heard`, with their distance. A term may differ by a letter for each step it reaches."""
    alike = []
    for term, finding in terms.singular.items():
        written = "".join(term)
        distance = penalty + min(OSA.distance(heard, written), OSA.distance(sound(heard), sound(written)))
        if distance <= sum(len(written) >= step for step in steps):
            alike.append((distance, finding))
    return alike
