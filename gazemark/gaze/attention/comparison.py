"""Readers side by side: figure 13 of Khosravan et al., and more."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median

from gazemark.gaze.attention.analysis import Row
from gazemark.gaze.attention.models import StudyAttentionQuerySet

MEASURES = ("dwell", "coverage", "drilling_index", "comparison_error", "region_count")
SCAN_COLUMNS = ("reader_name", "simulated", "pointer", "study_name", "study", "reading", "id", *MEASURES)
LISTED = 200
"""How many scans of each reader, and how many studies, a comparison lists. Its medians count all."""


def scans(rows: StudyAttentionQuerySet) -> list[Row]:
    """A row for each reading of each study that was looked at, the newest first."""
    reading = [
        f"reading__{name}"
        for name in ("name", "simulated", "gaze_source", "reader", "reader__name", "reader__username")
    ]
    found = (
        rows.filter(dwell__gt=0)
        .order_by("-created_at")
        .values("id", "study", "reading", "study__name", *MEASURES, *reading)
    )
    return [
        {
            **row,
            "reader": row["reading__reader"],
            "reader_name": row["reading__reader__name"] or row["reading__reader__username"] or row["reading__name"],
            "simulated": row["reading__simulated"],
            "pointer": row["reading__gaze_source"] == "pointer",
            "study_name": row["study__name"],
        }
        for row in found
    ]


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
