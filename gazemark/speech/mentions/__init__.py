"""Finds the findings in a transcript, with what the reader said of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gazemark.speech.mentions.assertion import NEW_STATEMENT, SEPARATORS, determiner, is_denied, is_doubted
from gazemark.speech.mentions.cues import CUES, Role
from gazemark.speech.mentions.details import NUMBERS, SIZE, location_in, side_in, size_in
from gazemark.speech.mentions.near_misses import forgive
from gazemark.speech.mentions.phrases import Phrase, read_phrases, terms_of
from gazemark.speech.mentions.sentences import split_sentences
from gazemark.speech.vocabulary import DEFAULT, Finding, Vocabulary
from gazemark.speech.words import Mention, Word

VERSION = "1"
# How long "it" and "another one" can still mean the last finding.
FOLLOW_UP_SECONDS = 10.0
MAX_COUNT = 9


def find_mentions(words: Sequence[Word], vocabulary: Vocabulary = DEFAULT, language: str = "en") -> list[Mention]:
    """In order of time. In a language whose denials are not known here, every mention is uncertain."""
    terms = terms_of(vocabulary)
    findings = {finding.name: finding for finding in vocabulary.findings}
    mentions: list[Mention] = []
    for sentence in split_sentences(words, language):
        phrases = read_phrases(sentence, terms, language)
        if language == "en":
            phrases = forgive(phrases, terms)
        last = (
            mentions[-1] if mentions and sentence[0].start - mentions[-1].sentence[-1].end < FOLLOW_UP_SECONDS else None
        )
        phrases = _with_implied(
            _without_compounds(phrases), findings[last.finding] if last and not last.negated else None
        )
        if found := list(_mentions(sentence, phrases, last)):
            mentions += found
        elif last and phrases:
            mentions[-1] = _followed_up(last, phrases)
    return mentions if language in CUES else [replace(mention, uncertain=True) for mention in mentions]


def _without_compounds(phrases: Sequence[Phrase]) -> list[Phrase]:
    """ "Mass lesion" is one finding, named by its first word."""
    kept: list[Phrase] = []
    for phrase in phrases:
        if kept and phrase.finding and kept[-1].finding:
            kept[-1] = replace(kept[-1], plural=phrase.plural)
        else:
            kept.append(phrase)
    return kept


def _with_implied(phrases: Sequence[Phrase], finding: Finding | None) -> list[Phrase]:
    """Supplies the finding that is left out of "and another in the right lobe" or "a second one"."""
    result = list(phrases[:1])
    for phrase, following in pairwise(phrases):
        finding = phrase.finding or finding
        alone = phrase.text in ("another", "a second", "a third", "one more") and following.role is Role.PLACE
        if finding and phrase.role is Role.FURTHER and (alone or following.text == "one"):
            result.append(Phrase(Role.FINDING, "", phrase.last, phrase.last, finding))
        result.append(following)
    return result


def _mentions(sentence: tuple[Word, ...], phrases: Sequence[Phrase], last: Mention | None) -> Iterator[Mention]:
    places = [index for index, phrase in enumerate(phrases) if phrase.finding]
    for index in places:
        phrase = phrases[index]
        assert phrase.finding
        start, end = _own_part(phrases, index)
        before, after = _text(phrases[start:index]), _text(phrases[index + 1 : end])
        lead = determiner(phrases, index)
        further = bool(lead and lead.role is Role.FURTHER)
        # A side or place just before the noun is surest, then one after it, then one that opened the sentence.
        adjectives = _text(phrases[phrases.index(lead) + 1 if lead else 0 : index])
        said = sentence[phrase.first : phrase.last + 1]
        mention = Mention(
            finding=phrase.finding.name,
            keyword=Word(
                " ".join(word.text for word in said),
                said[0].start,
                said[-1].end,
                min(word.probability for word in said),
            ),
            sentence=sentence,
            negated=is_denied(phrases, index),
            uncertain=is_doubted(phrases, index) or sentence[-1].text.endswith("?"),
            refers_back=not further and (bool(lead and lead.role is Role.DEFINITE) or _explains(phrases, index, last)),
            additional=further,
            count=_count(phrase, _text([lead] if lead else []), adjectives),
            side=side_in(adjectives) or side_in(after) or side_in(before),
            location=location_in(adjectives) or location_in(after) or location_in(before),
            size_mm=size_in(before) or size_in(after),
            code=phrase.finding.code,
        )
        last = replace(mention, uncertain=False) if mention.negated else mention
        yield last


def _own_part(phrases: Sequence[Phrase], index: int) -> tuple[int, int]:
    """The stretch that is about this finding: up to a denial, a new statement, or the next finding's introduction."""
    start, end = 0, len(phrases)
    for place in range(index - 1, -1, -1):
        if phrases[place].role in (Role.FINDING, Role.DENIAL, Role.TURN):
            separators = [i for i in range(place, index) if phrases[i].role in SEPARATORS | {Role.WITH, Role.MEANING}]
            start = (separators[0 if phrases[place].role is Role.TURN else -1] if separators else place) + 1
            start = place + 1 if phrases[place].role is Role.TURN else start
            break
    for place in range(index + 1, len(phrases)):
        role = phrases[place].role
        if role is Role.FINDING:
            separators = [i for i in range(index, place) if phrases[i].role in SEPARATORS | {Role.WITH, Role.MEANING}]
            return start, separators[-1] if separators else place
        if role in (Role.DENIAL, Role.WITH) or (role in NEW_STATEMENT and phrases[place].text not in ("it is", "just")):
            return start, place
    return start, end


def _explains(phrases: Sequence[Phrase], index: int, last: Mention | None) -> bool:
    """Whether this names what the finding before it is taken for: "a mass, likely a meningioma"."""
    if last is None or last.negated:
        return False
    previous = max((place for place in range(index) if phrases[place].finding), default=-1)
    between = phrases[previous + 1 : index]
    cues = [phrase for phrase in between if phrase.role not in (Role.ARTICLE, Role.MODIFIER, Role.OTHER, Role.OF)]
    while cues and cues[-1].text in ("is", "are") and len(cues) > 1:
        cues.pop()
    if not cues:
        return False
    if previous >= 0:
        new = any(phrase.role in (Role.AND, Role.TURN) or phrase.text.startswith("there") for phrase in between)
        in_apposition = cues[-1].role in (Role.DOUBT, Role.OR, Role.RELATIVE) or cues[-1].text in (
            "is",
            "it is",
            "this is",
        )
        return cues[-1].role is Role.MEANING or (in_apposition and not new)
    # In a sentence of its own it must point back, and name no place: "This is likely a meningioma."
    points_back = between[0].text.split()[0] in ("this", "it", "that", "findings", "appearance", "appearances", "most")
    explained = any(cue.role in (Role.MEANING, Role.DOUBT) for cue in cues)
    return (points_back or between[0].role is Role.MEANING) and explained and not location_in(_text(phrases))


def _count(finding: Phrase, lead: str, adjectives: str) -> int:
    """A plural without a number counts as two, the fewest it can mean."""
    if not finding.plural or lead in ("a", "an", "one", "another", "this"):
        return 1
    words = f"{lead} {adjectives}".split()
    for index, word in enumerate(words):
        measures = SIZE.match(" ".join(words[index:])) and not words[index + 1][0].isdigit()
        if not measures and 2 <= (number := int(word) if word.isdecimal() else NUMBERS.get(word, 0)) <= MAX_COUNT:
            return number
    return 2


def _followed_up(mention: Mention, phrases: Sequence[Phrase]) -> Mention:
    """What a sentence without a finding adds to the last one: "It measures 12 mm." "Is that a mass? No." """
    text = _text(phrases)
    answered = mention.sentence[-1].text.endswith("?") and phrases[0].text in ("no", "none", "nope", "not")
    if answered or any(phrase.role is Role.RETRACTION for phrase in phrases[:3]):
        return replace(mention, negated=True, uncertain=False)
    if text.startswith(("it ", "this measures", "this is about", "measur", "about ")):
        return replace(
            mention,
            side=mention.side or side_in(text),
            location=mention.location or location_in(text),
            size_mm=mention.size_mm or size_in(text),
        )
    return mention


def _text(phrases: Sequence[Phrase]) -> str:
    return " ".join(phrase.text for phrase in phrases if phrase.text)
