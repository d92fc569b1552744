"""What the words alone say about two mentions being one finding."""

from dataclasses import replace

from gazemark.speech.words import Mention

GENERAL = frozenset({"lesion", "mass", "tumor", "tumour", "nodule"})
"""Readers swap these freely for one thing, whereas oedema or a bleed in the same place is a finding of its own."""
GROWTHS = GENERAL | {"meningioma", "glioma", "glioblastoma", "adenoma", "metastasis", "schwannoma", "carcinoma"}


def can_rename(earlier: Mention, later: Mention) -> bool:
    """Whether the later mention could be other words for the earlier one's finding."""
    first, second = earlier.finding.lower(), later.finding.lower()
    if later.additional:
        return False
    if first == second or (first in GROWTHS and second in GROWTHS):
        return True
    return later.refers_back and (second in GENERAL or (first in GENERAL and earlier.sentence == later.sentence))


def contradicts(earlier: Mention, later: Mention) -> bool:
    described = (earlier.side, later.side), (earlier.location, later.location)
    return any(first and second and first not in second and second not in first for first, second in described)


def repeats(earlier: Mention, later: Mention) -> bool:
    """As in a summary: the same finding in the same named place."""
    same_place = bool(later.location) and (earlier.side, earlier.location) == (later.side, later.location)
    return same_place and can_rename(earlier, later)


def refers_to(earlier: Mention, later: Mention) -> bool:
    return later.refers_back and can_rename(earlier, later) and not contradicts(earlier, later)


def differs(earlier: Mention, later: Mention) -> bool:
    """Worded as a second finding of the same kind, which cannot lie where the first does."""
    if later.additional:
        return can_rename(earlier, replace(later, additional=False))
    return not later.refers_back and can_rename(earlier, later) and contradicts(earlier, later)


def same_place_odds(earlier: Mention, later: Mention) -> float:
    """How much likelier the wording makes it that both lie in one place."""
    if differs(earlier, later):
        return 0.02
    if refers_to(earlier, later) or repeats(earlier, later):
        return 5.0
    return 0.15 if can_rename(earlier, later) else 0.5
