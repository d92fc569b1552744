"""Whether a sentence affirms, doubts or denies the finding at one place in it."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from gazemark.speech.mentions.cues import Role
from gazemark.speech.mentions.details import SIZE, location_in, side_in, size_in
from gazemark.speech.mentions.phrases import Phrase, text_of

NEW_STATEMENT = {Role.TURN, Role.OPENER, Role.FALSE_CUE, Role.DENIAL_AFTER, Role.DOUBT_AFTER, Role.RETRACTION}
LIST_ITEM = {Role.FINDING, Role.AND, Role.OR, Role.MODIFIER}
# Readers deny "focal", "acute" or "suspicious" things. These they say of what they see.
DESCRIPTIVE = {"small", "large", "tiny", "big", "round", "rounded", "spiculated", "lobulated", "irregular", "defined"}
WITHIN_NOUN_PHRASE = {Role.MODIFIER, Role.OTHER}
CAUSES = ("due to", "secondary to")
AMENDMENT = re.compile(r"(?:no )?(?:sorry|i mean|correction|or rather)(?: an?)?")
HEDGED_MEANINGS = ("suspicious", "concern", "worrisome", "suggest", "favor", "look", "differential", "versus")


def determiner(phrases: Sequence[Phrase], index: int) -> Phrase | None:
    """What stands before the finding and its adjectives: "a", "the", "another", "no"."""
    for place in range(index - 1, -1, -1):
        phrase, following = phrases[place], phrases[place + 1]
        between_adjectives = phrase.role is Role.COMMA and place and phrases[place - 1].role is Role.MODIFIER
        measure = phrase.role is Role.ARTICLE and phrase.text not in ("a", "an") and _starts_size(phrases[place:index])
        if not (
            phrase.role in WITHIN_NOUN_PHRASE or measure or (between_adjectives and following.role is Role.MODIFIER)
        ):
            return phrase
    return None


def is_denied(phrases: Sequence[Phrase], index: int) -> bool:
    return _denied_before(phrases, index) or _follows(phrases, index, Role.DENIAL_AFTER) or _retracted(phrases, index)


def is_doubted(phrases: Sequence[Phrase], index: int) -> bool:
    for place in range(index - 1, -1, -1):
        phrase = phrases[place]
        if phrase.role is Role.DOUBT or (phrase.role is Role.MEANING and phrase.text.startswith(HEDGED_MEANINGS)):
            return True
        if phrase.role in (Role.TURN, Role.AND, Role.WITH) or (
            phrase.role is Role.FINDING and phrases[place + 1].role is not Role.OR
        ):
            break
        if phrase.role is Role.COMMA and place and phrases[place - 1].role not in (Role.DOUBT, Role.MODIFIER):
            break
    return _follows(phrases, index, Role.DOUBT_AFTER)


def _denied_before(phrases: Sequence[Phrase], index: int) -> bool:
    """Walks back from the finding to a denial, unless something on the way has ended that denial's scope."""
    alternative = False
    for place in range(index - 1, -1, -1):
        phrase, between = phrases[place], phrases[place + 1 : index]
        role = phrase.role
        if role is Role.NOT_ON_IMAGE or (role is Role.DENIAL_AFTER and not between and _is_adjective(phrase)):
            return True
        if role is Role.DENIAL:
            return _reaches(phrase, between)
        if role in NEW_STATEMENT or role is Role.RELATIVE:
            return False
        if role is Role.OR:
            alternative = True
        elif alternative:
            continue  # "No mass in the left lung or nodule": all that leads up to an "or" is in the list.
        elif role in (Role.COMMA, Role.AND):
            if not _hesitation(phrases, place) and not _listed(phrases, place, index):
                return False
        elif role is Role.WITH or (role is Role.PLACE and all(other.role is not Role.MEANING for other in between)):
            return False
    return False


def _reaches(denial: Phrase, between: Sequence[Phrase]) -> bool:
    roles = [phrase.role for phrase in between]
    if any(cause.text in CAUSES and thing.role is Role.DEFINITE for cause, thing in pairwise(between)):
        return False  # "No hydrocephalus due to the mass" has a mass.
    if Role.OR in roles or Role.MEANING in roles:
        return True
    of_a_noun = denial.text in ("no", "without")
    if Role.DEFINITE in roles:
        # "No enhancement of the mass" has a mass. "I do not see the mass" and "resolution of the mass" have none.
        return not of_a_noun and Role.OF not in roles
    # "Without a mass" and "no evidence of a mass" deny it. "No shift a mass is seen" lacks only its full stop.
    fresh_start = Role.DOUBT in roles[1:] or (of_a_noun and Role.ARTICLE in roles[1:] and roles[0] != Role.ARTICLE)
    return not fresh_start or Role.OF in roles


def _hesitation(phrases: Sequence[Phrase], place: int) -> bool:
    """A comma within one noun phrase: "no, uh, mass", "no solid, enhancing mass"."""
    before, after = phrases[place - 1], phrases[place + 1]
    if before.text == "no" and after.role in (Role.ARTICLE, Role.DOUBT):
        return False
    if before.text == "nothing" or (before.role is Role.MODIFIER and phrases[place - 2].text == "not"):
        return False
    unfinished = Role.DENIAL, Role.NOT_ON_IMAGE, Role.MODIFIER, Role.OF, Role.ARTICLE
    return before.role in unfinished or before.text == "see"


def _listed(phrases: Sequence[Phrase], separator: int, index: int) -> bool:
    """Whether the finding is one more item of a list, rather than the subject of a statement of its own."""
    lead = phrases[separator + 1 : index]
    if any(phrase.role in (Role.ARTICLE, Role.DEFINITE, Role.FURTHER, Role.DOUBT) for phrase in lead):
        return False
    rest = list(takewhile(lambda phrase: phrase.role not in NEW_STATEMENT | {Role.DENIAL}, phrases[index + 1 :]))
    turn = next((phrase for phrase in rest if phrase.role in (Role.OR, Role.PLACE, Role.WITH, Role.VERB)), None)
    if turn and turn.role is not Role.VERB:
        return turn.role is Role.OR
    text = text_of([*lead, *rest])
    return not (side_in(text) or location_in(text) or size_in(text) or any(word.text in DESCRIPTIVE for word in lead))


def _follows(phrases: Sequence[Phrase], index: int, cue: Role) -> bool:
    """Whether the finding is the subject of a later cue: "a mass in the left lobe is not seen"."""
    introduced = any(phrase.role is Role.OPENER for phrase in _statement_before(phrases, index))
    for place in range(index + 1, len(phrases)):
        phrase, previous = phrases[place], phrases[place - 1]
        following = phrases[place + 1].role if place + 1 < len(phrases) else None
        if phrase.role is cue:
            if _is_adjective(phrase) and following in (Role.OTHER, Role.MODIFIER, Role.FINDING):
                return False  # An adjective of the next noun: "a mass, absent flow".
            if phrase.text == "no":
                return not introduced and place <= index + 2
            return not introduced or place == index + 1 or previous.role in (Role.RELATIVE, Role.COMMA, Role.TURN)
        if phrase.role in (Role.COMMA, Role.AND, Role.TURN):
            in_list = not introduced and previous.role is Role.FINDING and following in LIST_ITEM
            if not (in_list or following in (cue, Role.RELATIVE)):
                return False
        elif phrase.role in NEW_STATEMENT | {Role.WITH, Role.DENIAL, Role.MEANING} or (
            phrase.text in ("is", "are") and previous.role is not Role.RELATIVE
        ):
            return False
    return False


def _is_adjective(cue: Phrase) -> bool:
    """As in "resolved effusion" and "previously resected tumor"."""
    return " " not in cue.text or cue.text.split()[0].endswith("ly")


def _retracted(phrases: Sequence[Phrase], index: int) -> bool:
    """Taken back, or replaced at once: "a mass, sorry, a cyst"."""
    for place, phrase in enumerate(phrases[index + 1 :], index + 1):
        if phrase.role is Role.RETRACTION:
            return True
        if phrase.role is Role.FINDING:
            between = [other for other in phrases[index + 1 : place] if other.role not in (Role.COMMA, Role.MODIFIER)]
            return bool(AMENDMENT.fullmatch(text_of(between)))
    return False


def _statement_before(phrases: Sequence[Phrase], index: int) -> Sequence[Phrase]:
    start = max((place for place in range(index) if phrases[place].role in (Role.TURN, Role.AND)), default=0)
    return phrases[start:index]


def _starts_size(phrases: Sequence[Phrase]) -> bool:
    return bool(SIZE.match(text_of(phrases[:5]))) and not phrases[1].text[0].isdigit()
