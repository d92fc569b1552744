"""The labels CSV."""

import csv
import os
from collections.abc import Sequence
from pathlib import Path

from gazemark.annotations.label import Label
from gazemark.gaze.folder import RecordingFolder
from gazemark.studies.coordinates import voxel_to_patient

COLUMNS = (
    *("image", "series", "phase", "slice", "x", "y", "finding", "time", "confidence", "patient"),
    *("lps_x", "lps_y", "lps_z", "uncertain", "side", "location", "size_mm", "code"),
    *("raw_x", "raw_y", "unplaced_because"),
)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_labels(path: Path, labels: Sequence[Label], folder: RecordingFolder) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for label in labels:
            writer.writerow({name: _cell(value) for name, value in _row(label, folder, path.parent.resolve()).items()})


def _row(label: Label, folder: RecordingFolder, beside: Path) -> dict[str, object]:
    image, first = folder.images[label.stack], label.mentions[0]
    row: dict[str, object] = {
        "image": image_path(image.path, beside) if image.path else image.name,
        "series": image.series,
        "phase": image.phase,
        "slice": label.shown_slice,
        "finding": first.finding,
        "time": first.keyword.start,
        "confidence": label.confidence,
        "patient": image.patient,
        "uncertain": str(first.uncertain).lower(),
        "code": first.code,
        "unplaced_because": label.unplaced_because,
    }
    for name in ("side", "location", "size_mm"):
        row[name] = next(filter(None, (getattr(mention, name) for mention in label.mentions)), None)
    if label.point:
        row |= {"x": label.point.x, "y": label.point.y}
        lps = voxel_to_patient(label.point, folder.recording.stacks[label.stack].geometry)
        row |= dict(zip(("lps_x", "lps_y", "lps_z"), lps or (), strict=False))
    if label.raw_point:
        row |= {"raw_x": label.raw_point.x, "raw_y": label.raw_point.y}
    return row


def image_path(image: Path, beside: Path) -> str:
    """Relative where the image lies in the CSV's folder, so that the two can move together."""
    image = image.parent.resolve() / image.name
    if not image.is_relative_to(beside):
        return os.fspath(image)
    relative = image.relative_to(beside).as_posix()
    return f"./{relative}" if relative.startswith(FORMULA_STARTS) else relative


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return f"'{value}"
    return round(value, 3) if isinstance(value, float) else value
