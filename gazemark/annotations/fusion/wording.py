"""What the words alone say about two mentions being one finding."""

import re

from gazemark.speech.words import Mention

GENERAL = frozenset({"lesion", "mass", "tumor", "tumour", "nodule"})
"""Readers swap these freely for one thing, whereas oedema or a bleed in the same place is a finding of its own."""
GROWTHS = GENERAL | {"meningioma", "glioma", "glioblastoma", "adenoma", "metastasis", "schwannoma", "carcinoma"}
LOOKS_LIKE = (
    (GENERAL, {"cyst", "abscess", "granuloma"}),
    ({"opacity"}, {"consolidation", "atelectasis", *GENERAL}),
)
"""Words for an appearance, and what it may turn out to be."""
REGIONS = tuple(
    re.compile(pattern)
    for pattern in (
        *("front", "pariet", "tempor", "occipit", "cerebell|vermis", "pons|pontine|stem|medulla|midbrain"),
        *("sella|pituitary", "upper lobe|lingula", "middle lobe", "lower lobe", "peripheral zone", "transition"),
    )
)
"""Places that exclude each other. Others may overlap: a mass in the frontal lobe can lie on the falx."""
SAME_SIZE_RATIO = 1.5
POINTERS = ("this", "the", "a", "an", "is")
"""Of these, the last before the keyword says how it is meant."""


def can_rename(earlier: Mention, later: Mention) -> bool:
    """Whether the later mention could be other words for the earlier one's finding."""
    first, second = earlier.finding.lower(), later.finding.lower()
    if _is_further(earlier, later):
        return False
    names = {first, second}
    if _same_kind(earlier, later) or any(names & looks and names & causes for looks, causes in LOOKS_LIKE):
        return True
    return later.refers_back and (second in GENERAL or (first in GENERAL and earlier.sentence == later.sentence))


def refers_to(earlier: Mention, later: Mention) -> bool:
    return later.refers_back and can_rename(earlier, later) and not _contradicts(earlier, later)


def repeats(earlier: Mention, later: Mention) -> bool:
    """As in a summary: the same finding in the same named place."""
    same_place = _same_location(earlier, later) and not _contradicts(earlier, later)
    return same_place and can_rename(earlier, later)


def says_nothing_new(earlier: Mention, later: Mention) -> bool:
    """A later sentence that names the same kind of thing, and no other side, place or size."""
    if earlier.sentence == later.sentence or not (_same_kind(earlier, later) and can_rename(earlier, later)):
        return False
    sizes = [size for size in (earlier.size_mm, later.size_mm) if size]
    other_size = bool(sizes) and max(sizes) > SAME_SIZE_RATIO * min(sizes)
    other_place = bool(earlier.location and later.location) and not _same_location(earlier, later)
    return not (other_size or other_place or _contradicts(earlier, later))


def differs(earlier: Mention, later: Mention) -> bool:
    """Worded as a second finding of the same kind, which cannot lie where the first does."""
    is_placed_elsewhere = not later.refers_back and _contradicts(earlier, later)
    return _same_kind(earlier, later) and (_is_further(earlier, later) or is_placed_elsewhere)


def same_place_odds(earlier: Mention, later: Mention) -> float:
    """How much likelier the wording makes it that both lie in one place."""
    if differs(earlier, later):
        return 0.02
    if refers_to(earlier, later) or repeats(earlier, later):
        return 5.0
    if says_nothing_new(earlier, later):
        return 0.35  # Still below 1, since the earlier finding explains the gaze that lay on it.
    return 0.15 if _same_kind(earlier, later) else 0.5


def is_pointed_at(mention: Mention) -> bool:
    """Worded as the one that the reader is looking at: "this nodule"."""
    before = [word.text.lower() for word in mention.sentence if word.start < mention.keyword.start]
    return mention.refers_back and next((text for text in reversed(before) if text in POINTERS), "") == "this"


def _same_kind(earlier: Mention, later: Mention) -> bool:
    names = {earlier.finding.lower(), later.finding.lower()}
    return len(names) == 1 or names <= GROWTHS


def _is_further(earlier: Mention, later: Mention) -> bool:
    """Unlike "another mass", "the second mass" may go back to one that was introduced as another."""
    return later.additional and not (later.refers_back and earlier.additional)


def _contradicts(earlier: Mention, later: Mention) -> bool:
    first, second = _regions(earlier), _regions(later)
    return {earlier.side, later.side} == {"left", "right"} or bool(first and second and not first & second)


def _same_location(earlier: Mention, later: Mention) -> bool:
    shorter, longer = sorted((earlier.location, later.location), key=len)
    return bool(shorter) and (shorter in longer or bool(_regions(earlier) & _regions(later)))


def _regions(mention: Mention) -> set[re.Pattern[str]]:
    return {region for region in REGIONS if region.search(mention.location)}
