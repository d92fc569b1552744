"""Readers of one study, side by side. A finding that another reader did not report is marked as disputed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Any, cast

from django.db.models import Count, Q

from gazemark.annotations.matching import NO_MATCH, cheapest_pairs, millimetres_apart
from gazemark.annotations.models import NORMAL, Annotation
from gazemark.gaze.models import Reading
from gazemark.platform.models import Project, User

SAME_FINDING_MM = 15.0
READERS = Annotation.Dispute.READERS


@dataclass(frozen=True)
class ReaderPair:
    readers: tuple[User, User]
    first: list[Annotation]
    second: list[Annotation]
    matches: list[tuple[Annotation, Annotation]]


def compare_readers(project: Project, studies: Any = None) -> Iterator[ReaderPair]:
    """Every pair of readers on every study, or on a queryset of `studies`. Disputes are updated on the way.

    Only a reader who named a finding or marked the study normal takes part: silence is no opinion.
    """
    opinion = Q(origin=Annotation.Origin.DICTATION) | Q(finding=NORMAL, confirmed=True)
    opinions = project.annotations.filter(opinion, reading__reader__isnull=False)
    if studies is not None:
        opinions = opinions.filter(series__study__in=studies)
    shared = opinions.values("series__study").alias(readers=Count("reading__reader", distinct=True))
    rows = opinions.filter(series__study__in=shared.filter(readers__gt=1).values("series__study"))
    ordered = rows.select_related("series", "reading__reader", "outline").order_by("series__study_id", "created_at")
    for _, group in groupby(ordered.defer("words").iterator(), lambda one: one.series.study_id):
        annotations = list(group)
        pairs = list(_pairs(annotations))
        _mark_disputes(annotations, pairs)
        yield from pairs


def _pairs(annotations: list[Annotation]) -> Iterable[ReaderPair]:
    by_reading: dict[Any, list[Annotation]] = defaultdict(list)
    for annotation in annotations:
        by_reading[annotation.reading].append(annotation)
    # Of someone who read the study twice, the later reading counts.
    latest = {reading.reader: found for reading, found in sorted(by_reading.items(), key=lambda i: i[0].created_at)}
    for readers in combinations(sorted(latest, key=lambda reader: reader.pk), 2):
        first, second = ([one for one in latest[reader] if one.finding != NORMAL] for reader in readers)
        matches = [(first[row], second[column]) for row, column in cheapest_pairs(first, second, _cost)]
        yield ReaderPair(cast(tuple[User, User], readers), first, second, matches)


def _cost(one: Annotation, other: Annotation) -> float:
    """An unplaced mention may be any finding that is left over."""
    distance = millimetres_apart(one, other) if one.point and other.point else SAME_FINDING_MM
    return distance if distance <= SAME_FINDING_MM else NO_MATCH


def _mark_disputes(annotations: list[Annotation], pairs: list[ReaderPair]) -> None:
    disputed: set[Annotation] = set()
    for pair in pairs:
        disputed |= {*pair.first, *pair.second} - {one for match in pair.matches for one in match}
    for was, now in (("", READERS), (READERS, "")):
        if ids := [one.pk for one in annotations if one.dispute == was and (one in disputed) == bool(now)]:
            Annotation.objects.filter(pk__in=ids, dispute=was).update(dispute=now)


def mark_disputes_of(reading: Reading) -> None:
    for _ in compare_readers(reading.project, reading.series.values("study")):
        pass
