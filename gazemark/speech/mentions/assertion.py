"""Whether a sentence affirms, doubts or denies the finding at one place in it."""

from collections.abc import Sequence

from gazemark.speech.mentions.cues import Role
from gazemark.speech.mentions.details import SIZE, location_in, side_in
from gazemark.speech.mentions.phrases import Phrase

NEW_STATEMENT = {Role.TURN, Role.OPENER, Role.FALSE_CUE, Role.DENIAL_AFTER, Role.DOUBT_AFTER, Role.RETRACTION}
SEPARATORS = {Role.COMMA, Role.AND, Role.OR}
WITHIN_NOUN_PHRASE = {Role.MODIFIER, Role.OTHER}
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
        if role is Role.NOT_ON_IMAGE or (role is Role.DENIAL_AFTER and not between and " " not in phrase.text):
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
        elif role is Role.WITH or (role is Role.PLACE and not _leads_to_meaning(between)):
            return False
    return False


def _reaches(denial: Phrase, between: Sequence[Phrase]) -> bool:
    roles = [phrase.role for phrase in between]
    if Role.OR in roles or Role.MEANING in roles:
        return True
    if Role.DEFINITE in roles:
        # "No enhancement of the mass" has a mass. "I do not see the mass" and "resolution of the mass" have none.
        return denial.text != "no" and denial.text != "without" and Role.OF not in roles
    if Role.ARTICLE in roles and denial.text in ("no", "without"):
        # "No evidence of a mass", "without a mass"; but "no shift a mass is seen" lacks only its full stop.
        article = roles.index(Role.ARTICLE)
        return article == 0 or roles[article - 1] is Role.OF
    return Role.DOUBT not in roles[1:] or Role.OF in roles


def _leads_to_meaning(between: Sequence[Phrase]) -> bool:
    """ "No enhancement in the lobe to suggest a tumor"."""
    return any(phrase.role is Role.MEANING for phrase in between)


def _hesitation(phrases: Sequence[Phrase], place: int) -> bool:
    """A comma within one noun phrase: "no, uh, mass", "no solid, enhancing mass"."""
    if not place or phrases[place + 1].role in (Role.ARTICLE, Role.DOUBT) and phrases[place - 1].text == "no":
        return False
    return (
        phrases[place - 1].role in (Role.DENIAL, Role.MODIFIER, Role.OF, Role.ARTICLE)
        or phrases[place - 1].text == "see"
    )


def _listed(phrases: Sequence[Phrase], separator: int, index: int) -> bool:
    """Whether the finding is one more item of a list, rather than the subject of a statement of its own."""
    lead = phrases[separator + 1 : index]
    if any(phrase.role in (Role.ARTICLE, Role.DEFINITE, Role.FURTHER, Role.DOUBT) for phrase in lead):
        return False
    rest = []
    for phrase in phrases[index + 1 :]:
        if phrase.role is Role.OR:
            return True
        if phrase.role in NEW_STATEMENT or phrase.role in (Role.DENIAL, Role.PLACE, Role.WITH, Role.VERB):
            rest.append(phrase)
            break
    text = " ".join(phrase.text for phrase in lead)
    described = (
        side_in(text) or location_in(text) or SIZE.search(text) or any(_is_descriptive(phrase) for phrase in lead)
    )
    return not described and not any(
        phrase.role in (Role.PLACE, Role.WITH) or phrase.text.startswith("measur") for phrase in rest
    )


def _is_descriptive(phrase: Phrase) -> bool:
    """Readers deny "focal", "acute" or "suspicious" things. They say "spiculated" or "small" of what they see."""
    return phrase.text in (
        "small",
        "large",
        "tiny",
        "big",
        "round",
        "rounded",
        "spiculated",
        "lobulated",
        "irregular",
        "defined",
        "stable",
    )


def _follows(phrases: Sequence[Phrase], index: int, cue: Role) -> bool:
    """Whether the finding is the subject of a later cue: "a mass in the left lobe is not seen"."""
    introduced = any(phrase.role is Role.OPENER for phrase in _statement_before(phrases, index))
    for place in range(index + 1, len(phrases)):
        phrase, previous = phrases[place], phrases[place - 1]
        if phrase.role is cue:
            own_subject = introduced and previous.role not in (Role.FINDING, Role.RELATIVE, Role.COMMA, Role.TURN)
            return not own_subject and (previous.role is not Role.FINDING or place == index + 1 or not introduced)
        if phrase.role in (Role.COMMA, Role.AND, Role.TURN):
            following = phrases[place + 1].role if place + 1 < len(phrases) else None
            in_list = (
                not introduced
                and previous.role is Role.FINDING
                and following in (Role.FINDING, Role.AND, Role.OR, Role.MODIFIER)
            )
            if not (in_list or following in (cue, Role.RELATIVE)):
                return False
        elif phrase.role in NEW_STATEMENT or phrase.role in (Role.WITH, Role.DENIAL, Role.MEANING):
            return False
        elif phrase.role is Role.VERB and phrase.text in ("is", "are") and previous.role is not Role.RELATIVE:
            return False
    return False


def _retracted(phrases: Sequence[Phrase], index: int) -> bool:
    later = (phrase.role for phrase in phrases[index + 1 :] if phrase.role in (Role.FINDING, Role.RETRACTION))
    return next(later, None) is Role.RETRACTION


def _statement_before(phrases: Sequence[Phrase], index: int) -> Sequence[Phrase]:
    start = max((place for place in range(index) if phrases[place].role in (Role.TURN, Role.AND)), default=0)
    return phrases[start:index]


def _starts_size(phrases: Sequence[Phrase]) -> bool:
    return bool(SIZE.match(" ".join(phrase.text for phrase in phrases[:5]))) and not phrases[1].text[0].isdigit()
