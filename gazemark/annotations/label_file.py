"""The labels CSV."""

import os
from collections.abc import Sequence
from pathlib import Path

from gazemark.annotations.label import Label
from gazemark.gaze.folder import RecordingFolder
from gazemark.platform.spreadsheets import FORMULA_STARTS, csv_text
from gazemark.studies.coordinates import voxel_to_patient

COLUMNS = (
    *("image", "series", "phase", "slice", "x", "y", "finding", "time", "confidence", "patient"),
    *("lps_x", "lps_y", "lps_z", "uncertain", "side", "location", "size_mm", "code"),
    *("raw_x", "raw_y", "unplaced_because"),
)


def write_labels(path: Path, labels: Sequence[Label], folder: RecordingFolder, root: Path) -> None:
    """`root` is where the recording folder lies."""
    rows = ({name: _plain(value) for name, value in _row(label, folder, root, path).items()} for label in labels)
    path.write_text(csv_text(COLUMNS, rows), encoding="utf-8")


def holds_labels(path: Path) -> bool:
    """Whether the file is empty or was written as labels."""
    with path.open("rb") as file:
        return ",".join(COLUMNS).encode().startswith(file.read(40))


def _row(label: Label, folder: RecordingFolder, root: Path, path: Path) -> dict[str, object]:
    image = folder.images[label.stack]
    row: dict[str, object] = {
        **label.description,
        # By the name that the recording gives it, which for a link is not its target's.
        "image": image_path(root / image.name.replace("\\", "/"), path.parent.resolve()),
        "series": image.series,
        "phase": image.phase,
        "slice": label.shown_slice,
        "time": label.mentions[0].keyword.start,
        "confidence": label.confidence,
        "patient": image.patient,
        "unplaced_because": label.unplaced_because,
    }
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


def _plain(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return round(value, 3) if isinstance(value, float) else value
