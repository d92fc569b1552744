"""From each mention's possible places to one label for each finding."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gazemark.annotations.fusion.wording import can_rename, differs, refers_to, repeats, same_place_odds
from gazemark.annotations.label import GAZE_AMBIGUOUS, Label
from gazemark.speech.words import Mention
from gazemark.studies.coordinates import Floats

LEAST_CHANCE = 0.4
"""A place less likely than this is not proposed."""
SURE_CHANCE = 0.9
MOST_AT_ONCE = 10
"""Labels from one mention, such as "forty nodules"."""
TAKEN = 0.003
"""Further odds against an old finding's place for a new finding: the old one explains the gaze that lay there."""
LOOK_AHEAD = 4
"""Later mentions whose windows may hold the same dwells."""
REMEMBERED = 60
"""Findings in one scan to which a mention can go back."""


@dataclass(frozen=True, eq=False)
class Option:
    """A place where a mention's finding may be."""

    label: Label
    """Its confidence is that of the point, should this be the right place."""
    chance: float
    space: int
    position: tuple[float, float, float]
    reach: float
    """How far off another option may be and still mean the same thing."""
    is_reviewed: bool = False

    def meets(self, other: "Option", closeness: float = 1.0) -> bool:
        reach = closeness * max(self.reach, other.reach)
        return self.space == other.space and math.dist(self.position, other.position) < reach


@dataclass(frozen=True, eq=False)
class Choice:
    """The options' chances leave some over for a place that the tracker did not see."""

    mention: Mention
    options: Sequence[Option]
    unplaced: Label
    space: int
    """Of the image that was shown."""
    reviewed: Sequence[Option] = ()


@dataclass(eq=False)
class _Finding:
    mentions: list[Mention]
    unplaced: Label
    sightings: list[Option] = field(default_factory=list)

    @property
    def best(self) -> Option:
        return max(self.sightings, key=lambda option: (option.is_reviewed, option.chance * option.label.confidence))

    def label(self) -> Label:
        if not self.sightings:
            return replace(self.unplaced, mentions=tuple(self.mentions))
        best = self.best
        # A second sighting confirms the place, though it shares much of the first one's gaze.
        chance = 1 - (1 - best.chance) / len(self.sightings)
        return replace(best.label, mentions=tuple(self.mentions), confidence=chance * best.label.confidence)


def group(choices: Sequence[Choice]) -> list[Label]:
    """Decide each mention in order of time, in the light of those already decided and of the next few."""
    findings: list[_Finding] = []
    in_space: dict[int, deque[_Finding]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
    for index, choice in enumerate(choices):
        chances = _chances(choice, in_space, choices[index + 1 : index + 1 + LOOK_AHEAD])
        for option, reason in _picks(choice, chances):
            space = option.space if option else choice.space
            if option and _is_taken(choice.mention, option, in_space[space]):
                option, reason = None, GAZE_AMBIGUOUS
            finding = _named_before(choice.mention, option, in_space[space])
            if finding is None:
                finding = _Finding([], replace(choice.unplaced, unplaced_because=reason))
                findings.append(finding)
                in_space[space].append(finding)
            finding.mentions.append(choice.mention)
            if option and (not finding.sightings or option.meets(finding.best)):
                finding.sightings.append(option)
    return [finding.label() for finding in findings]


def _chances(choice: Choice, in_space: dict[int, deque[_Finding]], coming: Sequence[Choice]) -> Floats:
    """For each option and, last, for an unseen place."""
    weights = []
    for option in choice.options:
        weight = option.chance
        for finding in in_space[option.space]:
            if finding.sightings and option.meets(best := finding.best):
                weight *= 1 + best.chance * (same_place_odds(finding.mentions[0], choice.mention) - 1)
                weight *= TAKEN if differs(finding.mentions[0], choice.mention) else 1
        for later in coming:
            if claim := sum(other.chance for other in later.reviewed or later.options if option.meets(other)):
                weight *= 1 + min(claim, 1) * (same_place_odds(choice.mention, later.mention) - 1)
        weights.append(weight)
    return np.array([*weights, max(1 - sum(option.chance for option in choice.options), 1e-12)])


def _picks(choice: Choice, weights: Floats) -> Iterator[tuple[Option | None, str]]:
    """A different place for each thing named, or else why there is none."""
    options = choice.options
    same = np.eye(len(weights))
    same[:-1, :-1] = np.reshape([one.meets(other) for one in options for other in options], (len(options),) * 2)
    for reviewed in choice.reviewed:
        yield reviewed, ""
        weights = weights * [*(not option.meets(reviewed) for option in options), True]
    for to_come in reversed(range(min(choice.mention.count, MOST_AT_ONCE) - len(choice.reviewed))):
        pooled = same @ weights
        best = int(np.argmax(pooled * weights))
        rivals = np.sort(weights * (1 - same[best]))[::-1]
        # The strongest rivals are no rivals while more findings are to be placed.
        chance = pooled[best] / (pooled[best] + rivals[to_come:].sum() + 1e-300)
        if best == len(options):
            yield None, choice.unplaced.unplaced_because
        elif chance < LEAST_CHANCE:
            yield None, GAZE_AMBIGUOUS
        else:
            yield replace(options[best], chance=float(chance)), ""
            weights = weights * (1 - same[best])


def _is_taken(mention: Mention, option: Option, earlier: Sequence[_Finding]) -> bool:
    """The words name a new finding, but the eyes were on an old one."""
    there = [finding for finding in earlier if finding.sightings and option.meets(finding.best, closeness=0.7)]
    return not option.is_reviewed and any(differs(finding.mentions[0], mention) for finding in there)


def _named_before(mention: Mention, option: Option | None, earlier: Sequence[_Finding]) -> _Finding | None:
    """The eyes decide where they rest on a known finding, and otherwise the words."""
    candidates = [finding for finding in reversed(earlier) if finding.mentions[-1] is not mention]
    for finding in candidates:
        first, is_there = finding.mentions[0], option and finding.sightings and option.meets(finding.best)
        if is_there and can_rename(first, mention) and not differs(first, mention):
            return finding
    if option and option.is_reviewed:
        candidates = [finding for finding in candidates if not finding.sightings]
    is_sure = option is not None and option.chance > SURE_CHANCE
    for finding in candidates:
        first = finding.mentions[0]
        is_elsewhere = is_sure and bool(finding.sightings) and first.sentence != mention.sentence
        # "The lesion in the pons" may be new if the eyes say so; "the lesion" alone is not.
        if (refers_to(first, mention) or repeats(first, mention)) and not (is_elsewhere and mention.location):
            return finding
    return None
