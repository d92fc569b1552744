"""Progress, acceptance and pace, counted by the database."""

from collections.abc import Callable
from typing import Any, TypedDict

from django.db.models import Count, F, Q, Sum, Value
from django.db.models.functions import Floor, Least

from gazemark.annotations.models import Annotation, Revision
from gazemark.platform.models import Project, User

CONFIDENCE_BANDS = 5
LONGEST_LOOK_SECONDS = 120.0
"""A longer time before one edit is a break, and counts as this much."""


class Totals(TypedDict):
    studies: int
    studies_read: int
    proposed: int
    accepted: int
    rejected: int
    disputed: int


class Acceptance(TypedDict):
    name: str
    accepted: int
    rejected: int
    proposed: int


class Pace(TypedDict):
    name: str
    labels: int
    seconds_per_label: float


def totals(project: Project) -> Totals:
    read = project.studies.filter(series__readings__isnull=False).distinct()
    counts: Any = project.annotations.all().counts()
    return Totals(studies=project.studies.count(), studies_read=read.count(), **counts)  # type: ignore[typeddict-item]


def by_reader(project: Project) -> list[Acceptance]:
    names = {user.pk: str(user) for user in User.objects.filter(readings__project=project).distinct()}
    return _acceptance(project, F("reading__reader"), lambda reader: names.get(reader, "Not named"))


def by_tracker(project: Project) -> list[Acceptance]:
    return _acceptance(project, F("provenance__gaze_source"), str)


def by_confidence(project: Project) -> list[Acceptance]:
    band = Least(Floor(F("confidence") * CONFIDENCE_BANDS), Value(CONFIDENCE_BANDS - 1.0))
    return _acceptance(project, band, lambda low: f"{low / CONFIDENCE_BANDS:.0%} to {(low + 1) / CONFIDENCE_BANDS:.0%}")


def _acceptance(project: Project, group: Any, name: Callable[[Any], str]) -> list[Acceptance]:
    """Of dictated labels only: the others say nothing about a reader or a tracker."""
    counts = {status: Count("status", filter=Q(status=status)) for status in Annotation.Status.values}
    dictated: Any = project.annotations.filter(origin=Annotation.Origin.DICTATION)
    return [
        Acceptance(
            name=name(row["group"]), accepted=row["accepted"], rejected=row["rejected"], proposed=row["proposed"]
        )
        for row in dictated.values(group=group).annotate(**counts).order_by("group")
    ]


def pace(project: Project) -> list[Pace]:
    timed = Revision.objects.filter(annotation__project=project, seconds__isnull=False).values("author")
    rows = timed.annotate(labels=Count("annotation", distinct=True), total=Sum(Least("seconds", LONGEST_LOOK_SECONDS)))
    people = User.objects.in_bulk([row["author"] for row in rows])
    return [
        Pace(name=str(people[row["author"]]), labels=row["labels"], seconds_per_label=row["total"] / row["labels"])
        for row in sorted(rows, key=lambda row: -row["labels"])
    ]
