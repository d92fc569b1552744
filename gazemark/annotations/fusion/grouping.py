"""From each mention's possible places to one label for each finding."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gazemark.annotations.fusion.choices import Choice, Option, Plane
from gazemark.annotations.fusion.wording import (
    can_rename,
    differs,
    is_pointed_at,
    refers_to,
    repeats,
    same_place_odds,
    says_nothing_new,
)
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
"""Findings in one study to which a mention can go back."""
UNSEEN_DEPTH_MM = 15.0
"""How far from the slice that was shown an unplaced finding is expected."""


@dataclass(eq=False)
class _Finding:
    mentions: list[Mention]
    unplaced: Label
    shown: Plane
    sightings: list[Option] = field(default_factory=list)

    @property
    def first(self) -> Mention:
        return self.mentions[0]

    @property
    def best(self) -> Option:
        return max(self.sightings, key=lambda option: (option.is_reviewed, option.chance * option.label.confidence))

    def is_at(self, option: Option, closeness: float = 1.0) -> bool:
        return bool(self.sightings) and option.meets(self.best, closeness)

    def covers(self, option: Option) -> bool:
        """Whether the option may be another part of it. A reviewer's point is taken at its word."""
        if option.is_reviewed:
            return self.is_at(option)
        return self.is_at(option) or any(seen.spans(option) or option.spans(seen) for seen in self.sightings)

    def label(self) -> Label:
        if not self.sightings:
            return replace(self.unplaced, mentions=tuple(self.mentions))
        best = self.best
        # A second sighting confirms the place, though it shares much of the first one's gaze.
        chance = 1 - (1 - best.chance) / len(self.sightings)
        return replace(best.label, mentions=tuple(self.mentions), confidence=chance * best.label.confidence)


def group(choices: Sequence[Choice], studies: Sequence[int]) -> list[Label]:
    """Decide each mention in order of time, in the light of those already decided and of the next few.

    `studies` has a number for each stack. Mentions merge only where it is equal.
    """
    findings: list[_Finding] = []
    in_study: dict[int, deque[_Finding]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
    for index, choice in enumerate(choices):
        known = [in_study[studies[option.label.stack]] for option in choice.options]
        chances = _chances(choice, known, choices[index + 1 : index + 1 + LOOK_AHEAD])
        for option, reason in _picks(choice, chances):
            earlier = in_study[studies[option.label.stack if option else choice.unplaced.stack]]
            if option and _is_taken(choice.mention, option, earlier):
                option, reason = None, GAZE_AMBIGUOUS
            finding = _named_before(choice, option, earlier)
            if finding is None:
                finding = _Finding([], replace(choice.unplaced, unplaced_because=reason), choice.shown)
                findings.append(finding)
                earlier.append(finding)
            finding.mentions.append(choice.mention)
            if option and (not finding.sightings or finding.covers(option)):
                finding.sightings.append(option)
    return [finding.label() for finding in findings]


def _chances(choice: Choice, known: Sequence[Sequence[_Finding]], coming: Sequence[Choice]) -> Floats:
    """For each option and, last, for an unseen place. `known` has the findings in each option's study."""
    weights = []
    for option, earlier in zip(choice.options, known, strict=True):
        weight = option.chance
        for finding in earlier:
            if finding.is_at(option):
                weight *= 1 + finding.best.chance * (same_place_odds(finding.first, choice.mention) - 1)
                weight *= TAKEN if differs(finding.first, choice.mention) else 1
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
    there = [finding for finding in earlier if finding.is_at(option, closeness=0.7)]
    return not option.is_reviewed and any(differs(finding.first, mention) for finding in there)


def _named_before(choice: Choice, option: Option | None, earlier: Sequence[_Finding]) -> _Finding | None:
    """The eyes decide where they rest on a known finding, and otherwise the words."""
    mention = choice.mention
    candidates = [finding for finding in reversed(earlier) if finding.mentions[-1] is not mention]
    if option:
        for finding in sorted(candidates, key=lambda finding: not finding.is_at(option)):
            if finding.covers(option) and can_rename(finding.first, mention) and not differs(finding.first, mention):
                return finding
        if option.is_reviewed:
            candidates = [finding for finding in candidates if not finding.sightings]
    meant = [finding for finding in candidates if _is_meant(finding, choice, option)]
    return max(meant, key=lambda finding: repeats(finding.first, mention), default=None)


def _is_meant(finding: _Finding, choice: Choice, option: Option | None) -> bool:
    """Whether the words go back to a finding on which the eyes were not seen."""
    first, mention = finding.first, choice.mention
    is_comparable = bool(finding.sightings) and finding.best.space == (option.space if option else choice.space)
    is_elsewhere = is_comparable and option is not None and option.chance > SURE_CHANCE
    if refers_to(first, mention):
        # "The lesion" is the known one. "This lesion" or "the lesion in the pons" is new if the eyes found one.
        singles_out = is_pointed_at(mention) or (bool(mention.location) and not repeats(first, mention))
        found_one = is_elsewhere and option is not None and option.outline is not None
        return not (singles_out and found_one and first.sentence != mention.sentence)
    if repeats(first, mention):
        return not is_elsewhere or first.sentence == mention.sentence
    if not says_nothing_new(first, mention):
        return False
    if not finding.sightings:
        return choice.shown.cuts(finding.shown.point, UNSEEN_DEPTH_MM)
    return option is None and choice.shown.cuts(finding.best.position, 2 * finding.best.reach)
