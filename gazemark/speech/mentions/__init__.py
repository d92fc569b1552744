"""Finds the findings in a transcript, with what the reader said of each."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gazemark.speech.mentions.assertion import NEW_STATEMENT, determiner, is_denied, is_doubted
from gazemark.speech.mentions.cues import CUES, Role
from gazemark.speech.mentions.details import NUMBERS, SIZE, location_in, side_in, size_in
from gazemark.speech.mentions.near_misses import forgive
from gazemark.speech.mentions.phrases import Phrase, read_phrases, terms_of, text_of
from gazemark.speech.mentions.sentences import split_sentences
from gazemark.speech.vocabulary import DEFAULT, Finding, Vocabulary
from gazemark.speech.words import Mention, Word, joined

VERSION = "1"
# How long "it" and "another one" can still mean the last finding.
FOLLOW_UP_SECONDS = 10.0
MAX_COUNT = 9
DIVIDERS = {Role.COMMA, Role.AND, Role.OR, Role.WITH, Role.MEANING}
POINTERS_BACK = ("this", "it", "that", "findings", "appearance", "most")
SUMMARY = re.compile(r"(?:so |my |the |final )*(?:impression|conclusion|in (?:summary|conclusion)|summary|to sum)")
ANSWER_NO = re.compile(r"(?:no|none|nope|not|i do not think so)\b")
SUMMARY_PAUSE_SECONDS = 3.0


def find_mentions(words: Sequence[Word], vocabulary: Vocabulary = DEFAULT, language: str = "en") -> list[Mention]:
    """In order of time. In a language whose denials are not known here, every mention is uncertain."""
    terms = terms_of(vocabulary)
    findings = {finding.name: finding for finding in vocabulary.findings}
    mentions: list[Mention] = []
    summary_until = -math.inf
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
        goes_on = sentence[0].start < summary_until and all(phrase.role is not Role.OPENER for phrase in phrases)
        sums_up = goes_on or bool(SUMMARY.match(text_of(phrases)))
        summary_until = sentence[-1].end + SUMMARY_PAUSE_SECONDS if sums_up else -math.inf
        if found := list(_mentions(sentence, phrases, last)):
            if sums_up and not found[0].additional:
                found[0] = replace(found[0], refers_back=True)
            mentions += found
        elif last and phrases:
            mentions[-1] = _followed_up(last, phrases)
    return mentions if language in CUES else [replace(mention, uncertain=True) for mention in mentions]


def _without_compounds(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A "mass lesion" is one finding, named by its first word."""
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
        if (
            finding
            and phrase.role is Role.FURTHER
            and (alone or following.text == "one")
            and not phrase.text.startswith("the")
        ):
            result.append(Phrase(Role.FINDING, "", phrase.last, phrase.last, finding))
        result.append(following)
    return result


def _mentions(sentence: tuple[Word, ...], phrases: Sequence[Phrase], last: Mention | None) -> Iterator[Mention]:
    for index, phrase in enumerate(phrases):
        if not phrase.finding:
            continue
        start, end = _own_part(phrases, index)
        before, after = text_of(phrases[start:index]), text_of(phrases[index + 1 : end])
        lead = determiner(phrases, index)
        further = bool(lead and lead.role is Role.FURTHER)
        # A side or place just before the noun is surest, then one after it, then one that opened the sentence.
        adjectives = text_of(phrases[phrases.index(lead) + 1 if lead else 0 : index])
        location = location_in(adjectives) or location_in(after) or location_in(before)
        explains = last and not last.negated and location in ("", last.location) and _explains(phrases, index)
        is_known = bool(lead and (lead.role is Role.DEFINITE or lead.text.startswith("the ")))
        mention = Mention(
            finding=phrase.finding.name,
            keyword=joined(sentence[phrase.first : phrase.last + 1]),
            sentence=sentence,
            negated=is_denied(phrases, index),
            uncertain=is_doubted(phrases, index) or sentence[-1].text.endswith("?"),
            refers_back=is_known or bool(explains and not further),
            additional=further,
            count=1
            if _in_differential(phrases, index)
            else _count(phrase, text_of([lead] if lead else []), adjectives),
            side=side_in(adjectives) or side_in(after) or side_in(before),
            location=location,
            size_mm=size_in(before) or size_in(after),
            code=phrase.finding.code,
        )
        last = replace(mention, uncertain=False) if mention.negated else mention
        yield last


def _own_part(phrases: Sequence[Phrase], index: int) -> tuple[int, int]:
    """The stretch that is about this finding: up to a denial, a new statement, or another finding's introduction."""

    def last_divider(first: int, end: int, default: int) -> int:
        return max((place for place in range(first, end) if phrases[place].role in DIVIDERS), default=default)

    start = max((i for i in range(index) if phrases[i].role in (Role.FINDING, Role.DENIAL, Role.TURN)), default=-1)
    if start >= 0 and phrases[start].role is not Role.TURN:
        start = last_divider(start, index, start)
    for place, phrase in enumerate(phrases[index + 1 :], index + 1):
        if phrase.finding:
            return start + 1, last_divider(index, place, place)
        if phrase.role in NEW_STATEMENT | {Role.DENIAL, Role.WITH} and phrase.text not in ("it is", "just"):
            return start + 1, place
    return start + 1, len(phrases)


def _explains(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether this names what the finding before it is taken for: "a mass, likely a meningioma"."""
    if _in_differential(phrases, index):
        return True
    previous = max((place for place in range(index) if phrases[place].finding), default=-1)
    between = phrases[previous + 1 : index]
    cues = [phrase for phrase in between if phrase.role not in (Role.ARTICLE, Role.MODIFIER, Role.OTHER, Role.OF)]
    if not cues:
        return False
    if previous < 0:  # In a sentence of its own it must point back: "This is likely a meningioma."
        points_back = between[0].text.startswith(POINTERS_BACK) or between[0].role is Role.MEANING
        return points_back and any(cue.role in (Role.MEANING, Role.DOUBT) for cue in cues)
    if cues[-1].role is Role.MEANING:
        return True
    in_apposition = cues[-1].role in (Role.DOUBT, Role.OR) or cues[-1].text in ("is", "it is", "this is")
    return in_apposition and not any(cue.role in (Role.AND, Role.TURN) or cue.text.startswith("there") for cue in cues)


def _in_differential(phrases: Sequence[Phrase], index: int) -> bool:
    """One of the names in "the differential includes glioma, metastases and abscess"."""
    starts = (phrase for phrase in reversed(phrases[:index]) if phrase.role in {*NEW_STATEMENT, Role.MEANING})
    return next((phrase.text.startswith("differential") for phrase in starts), False)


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
    text = text_of(phrases)
    answered = mention.sentence[-1].text.endswith("?") and bool(ANSWER_NO.match(text))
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
