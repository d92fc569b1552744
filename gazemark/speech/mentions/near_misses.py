"""Forgives a misheard finding ("a legion in the left frontal lobe"), but only where nothing else could be meant.

The word must sound like a term, stand where a noun stands, and share its sentence with radiology's language.
"""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA

from gazemark.speech.mentions.cues import Role
from gazemark.speech.mentions.details import ANATOMY
from gazemark.speech.mentions.phrases import Phrase, Terms
from gazemark.speech.spelling import sound
from gazemark.speech.vocabulary import Finding

# Close to a finding's name, and meant as they are when a radiologist says them.
MEANT = frozenset(
    "region regions lesson node nodes nodularity diffusion perfusion infusion fusion confusion occlusion intact impact "
    "absence access process recess capacity fraction structure blood blend bleb breed canal center tuber tremor cast "
    "map maps max mas gas mark margin matter sinus list test cistern condition interaction infection inflammation "
    "hamartoma hepatoma glaucoma lipoma sarcoma edema enema adenoid mesial session version vision incision excision "
    "adhesion erosion lesser tumoral embolization filtrate cancel pass".split()
)
BEFORE_NOUN = {Role.ARTICLE, Role.DENIAL, Role.DOUBT, Role.FURTHER, Role.MODIFIER}
AFTER_NOUN = {Role.PLACE, Role.VERB, Role.COMMA, Role.WITH, Role.RELATIVE, Role.OR, Role.AND, Role.DENIAL_AFTER}
MIN_LETTERS = 4


def forgive(phrases: Sequence[Phrase], terms: Terms) -> list[Phrase]:
    text = " ".join(phrase.text for phrase in phrases)
    if not (ANATOMY.search(text) or any(phrase.role is Role.MODIFIER for phrase in phrases)):
        return list(phrases)
    result = list(phrases)
    for start in range(len(phrases) - 1, 0, -1):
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
    if any(part.text in MEANT for part in parts) or not heard.isalpha() or ANATOMY.search(parts[-1].text):
        return None
    if end < len(phrases) and phrases[end].role not in AFTER_NOUN:
        return None
    before = phrases[start - 1]
    # "There is amass": the article has run into the word.
    swallowed = before.role is Role.OPENER and len(parts) == 1
    if not (swallowed or before.role in BEFORE_NOUN or before.text in ("left", "right")):
        return None
    distances = []
    for term, finding in terms.singular.items():
        written = "a" * swallowed + "".join(term)
        allowed = (len(written) >= MIN_LETTERS) + (len(written) >= 8) - (len(parts) > 1) if not swallowed else 0
        distance = min(OSA.distance(heard, written), OSA.distance(sound(heard), sound(written)))
        if distance <= allowed:
            distances.append((distance, finding))
    return min(distances, key=lambda pair: pair[0])[1] if distances else None
