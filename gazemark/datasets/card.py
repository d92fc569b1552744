"""The data card: what a dataset holds, where its labels came from and what it must not be taken for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gazemark.datasets.models import DatasetVersion
from gazemark.datasets.selection import Selection, Standing

LEFT_OUT = {
    Standing.HELD: "on series that are held for an admin to look at",
    Standing.CONTRADICTED: "normal marks on studies that also have a finding",
    Standing.UNREVIEWED: "findings in these studies that nobody had reviewed",
    Standing.FILTERED: "accepted findings in these studies that the filter leaves out",
}
BREAKDOWNS = {
    "shapes": "Shape",
    "modalities": "Modality",
    "origins": "Origin",
    "statuses": "Status",
    "gaze_sources": "Gaze source",
}


def data_card(version: DatasetVersion | None, content_hash: str, summary: dict[str, Any]) -> str:
    """Markdown. Without a version, it describes the labels that were accepted when an export ran."""
    sections = [_heading(version, content_hash), _contents(summary), _origins(summary), _limits(summary)]
    return "\n\n".join(paragraph for section in sections for paragraph in section) + "\n"


def _heading(version: DatasetVersion | None, content_hash: str) -> Iterator[str]:
    yield f"# {_text(version.name)}, version {version.number}" if version else "# Accepted labels, without a version"
    if version and version.description:
        yield _text(version.description)
    yield f"Made with Gazemark. For research; not for clinical use. Content hash (SHA-256): `{content_hash}`"
    if version:
        yield f"Frozen on {version.created_at:%Y-%m-%d}. " + " ".join(_filter(Selection(**version.selection)))
        yield f"Held out: {version.validation:.0%} of patients for validation and {version.test:.0%} for testing."


def _filter(selection: Selection) -> Iterator[str]:
    yield "**Includes proposals that nobody has reviewed.**" if selection.proposed else "Accepted labels only."
    for name in ("findings", "origins", "modalities"):
        if allowed := getattr(selection, name):
            yield f"Only these {name}: {_text(', '.join(allowed))}."
    for name in ("readers", "studies"):
        if allowed := getattr(selection, name):
            yield f"Only chosen {name} ({len(allowed)})."
    if selection.min_confidence:
        yield f"Confidence of at least {selection.min_confidence:g}."
    if not selection.negatives:
        yield "No negatives."
    if not selection.simulated:
        yield "No simulated readings."


def _contents(summary: dict[str, Any]) -> Iterator[str]:
    counts = ("patients", "studies", "negatives", "labels")
    splits = [(split, *(of[count] for count in counts)) for split, of in {**summary["splits"], "all": summary}.items()]
    yield "## Contents"
    yield _table(("Split", *map(str.capitalize, counts)), splits)
    yield "A patient's split follows from a keyed hash of their pseudonym, so it stays the same as data grows."
    if unknown := summary["studies_without_patient"]:
        yield (
            f"**Studies whose patient is unknown: {unknown:,}.** Each was split on its own, so one patient may be in "
            "both the training and the test set."
        )
    classes = [(index, name, summary["findings"][name]) for index, name in enumerate(summary["classes"])]
    yield _table(("Class", "Finding", "Labels"), classes)


def _origins(summary: dict[str, Any]) -> Iterator[str]:
    yield "## Where the labels came from"
    rows = [(title, name, count) for key, title in BREAKDOWNS.items() for name, count in summary[key].items()]
    yield _table(("", "", "Labels"), rows)
    if not (count := summary["simulated_readings"]):
        yield "No reading is marked as simulated."
        return
    named = summary["first_simulated_readings"]
    yield (
        f"**Simulated readings: {count:,}, which gave {summary['simulated_labels']:,} of the labels.** "
        "They do not show how a radiologist reads. Each of their rows has `simulated` set."
    )
    yield _table(("Simulated reading", "Study"), [(reading["id"], reading["study_name"]) for reading in named])
    if count > len(named):
        yield f"And {count - len(named):,} more."


def _limits(summary: dict[str, Any]) -> Iterator[str]:
    yield "## Limits"
    limits = [
        "Only a study that a person marked normal, and that has no finding, is a negative.",
        "A point from gaze shows where a reader looked. It is not the lesion's centre, and gives no extent.",
        "A lesion is labelled on the series where it was seen. A slice or series without a label may still show it.",
        "Tables have a row for each reader's label. Training formats count a lesion once.",
        *(f"Not included: {LEFT_OUT[standing]} ({count:,})." for standing, count in summary["left_out"].items()),
    ]
    yield "\n".join(f"- {limit}" for limit in limits)


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([f"{cell:,}" if isinstance(cell, int) else _text(str(cell)) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in (columns, ["---"] * len(columns), *cells))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&]", r"\\\g<0>", " ".join(text.split()))
