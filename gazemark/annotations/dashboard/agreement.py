"""How far two readers, or the two of a double review, agree."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations, groupby
from statistics import fmean, median
from typing import TypedDict, cast

from gazemark.annotations.matching import millimetres_apart
from gazemark.annotations.models import Annotation
from gazemark.annotations.outlines import dice
from gazemark.annotations.review.readers import compare_readers
from gazemark.platform.models import Project, User


class Agreement(TypedDict):
    people: list[str]
    cases: int
    findings: int
    matched: int
    median_mm: float | None
    dice: float | None
    kappa: float | None


@dataclass
class Tally:
    says_yes: list[tuple[bool, bool]] = field(default_factory=list)
    findings: int = 0
    matched: int = 0
    distances: list[float] = field(default_factory=list)
    overlaps: list[float] = field(default_factory=list)

    def add(self, first: int, second: int, matches: list[tuple[Annotation, Annotation]]) -> None:
        """One case, in which the two had `first` and `second` findings."""
        self.says_yes.append((first > 0, second > 0))
        self.findings += first + second - len(matches)
        self.matched += len(matches)
        for one, other in matches:
            if one.point and other.point:
                self.distances.append(millimetres_apart(one, other))
            if one.outline and other.outline and one.series_id == other.series_id:
                self.overlaps.append(dice(one.outline, other.outline))


def between_readers(project: Project) -> list[Agreement]:
    """A case is a study. Kappa is on whether it has a finding."""
    tallies: dict[tuple[User, User], Tally] = defaultdict(Tally)
    for pair in compare_readers(project):
        tallies[pair.readers].add(len(pair.first), len(pair.second), pair.matches)
    return _results(tallies)


def between_reviewers(project: Project) -> list[Agreement]:
    """A case is a label. Kappa is on whether it was accepted."""
    copies = Annotation.with_copies.filter(project=project, original__isnull=False)
    verdicts = copies.exclude(status=Annotation.Status.PROPOSED).select_related("reviewer", "series", "outline")
    tallies: dict[tuple[User, User], Tally] = defaultdict(Tally)
    for _, group in groupby(verdicts.order_by("original_id", "reviewer_id").iterator(), lambda one: one.original_id):
        for one, other in combinations(group, 2):
            first, second = (verdict.status == Annotation.Status.ACCEPTED for verdict in (one, other))
            people = cast(tuple[User, User], (one.reviewer, other.reviewer))
            tallies[people].add(first, second, [(one, other)] if first and second else [])
    return _results(tallies)


def _results(tallies: dict[tuple[User, User], Tally]) -> list[Agreement]:
    return [
        Agreement(
            people=sorted(map(str, people)),
            cases=len(tally.says_yes),
            findings=tally.findings,
            matched=tally.matched,
            median_mm=median(tally.distances) if tally.distances else None,
            dice=fmean(tally.overlaps) if tally.overlaps else None,
            kappa=_kappa(tally.says_yes),
        )
        for people, tally in sorted(tallies.items(), key=lambda item: -len(item[1].says_yes))
    ]


def _kappa(answers: list[tuple[bool, bool]]) -> float | None:
    """Undefined where both always gave one and the same answer."""
    from sklearn.metrics import cohen_kappa_score

    if len({answer for pair in answers for answer in pair}) < 2:
        return None
    return float(cohen_kappa_score(*zip(*answers, strict=True)))
