"""Readers side by side: figure 13 of Khosravan et al., and more."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median
from uuid import UUID

from django.db.models import F, Q, Value
from django.db.models.functions import Coalesce, NullIf

from gazemark.gaze.attention.analysis import Row
from gazemark.gaze.attention.models import StudyAttentionQuerySet
from gazemark.gaze.models import Reading
from gazemark.platform.models import Project

MEASURES = ("dwell", "coverage", "drilling_index", "comparison_error", "node_count")
SCAN_COLUMNS = ("reader_name", "simulated", "pointer", "study_name", "study", "reading", "id", *MEASURES)
LISTED = 200
"""How many scans of each reader, and how many studies, a comparison lists. Its medians count all."""


def stand_in_names(project: Project) -> dict[UUID, str]:
    """An imported reading may name no reader. It then counts as one of its own."""
    unnamed = Reading.objects.filter(project=project, reader=None).order_by("created_at").values_list("id", flat=True)
    return {reading: f"Unnamed reader {number}" for number, reading in enumerate(unnamed, 1)}


def scans(rows: StudyAttentionQuerySet, stand_ins: dict[UUID, str]) -> list[Row]:
    """A row for each reading of each study that was looked at, the newest first."""
    found = (
        rows.filter(dwell__gt=0)
        .order_by("-created_at")
        .values(
            *("id", "study", "reading", *MEASURES),
            study_name=F("study__name"),
            reader=F("reading__reader"),
            reader_name=Coalesce(NullIf("reading__reader__name", Value("")), "reading__reader__username"),
            simulated=F("reading__simulated"),
            pointer=Q(reading__gaze_source="pointer"),
        )
    )
    return [{**row, "reader_name": row["reader_name"] or stand_ins.get(row["reading"], "")} for row in found]


def by_reader(rows: Iterable[Row]) -> list[list[Row]]:
    """A pointer's path and simulated gaze say nothing of how the person's eyes move, so each is kept apart."""
    readers: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        readers[row["reader"] or row["reading"], row["simulated"], row["pointer"]].append(row)
    return sorted(readers.values(), key=lambda own: (own[0]["reader_name"].casefold(), own[0]["pointer"]))


def compare(rows: list[Row]) -> Row:
    studies: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        studies[row["study"]].append(row)
    shared = sorted((own for own in studies.values() if len(own) > 1), key=len, reverse=True)
    return {
        "readers": [
            {**own[0], **{name: _median(own, name) for name in MEASURES}, "scan_count": len(own), "scans": own[:LISTED]}
            for own in by_reader(rows)
        ],
        "studies": [
            {"id": own[0]["study"], "name": own[0]["study_name"], "readings": len(own)} for own in shared[:LISTED]
        ],
    }


def errors_by_reader(rows: list[Row]) -> dict[str, list[float]]:
    errors: dict[str, list[float]] = {}
    for own in by_reader(rows):
        name = own[0]["reader_name"] + "".join(f"\n({kind})" for kind in ("simulated", "pointer") if own[0][kind])
        while name in errors:
            name += " "
        errors[name] = _present(own, "comparison_error")
    return errors


def _present(rows: list[Row], name: str) -> list[float]:
    return [row[name] for row in rows if row[name] is not None]


def _median(rows: list[Row], name: str) -> float | None:
    values = _present(rows, name)
    return median(values) if values else None
