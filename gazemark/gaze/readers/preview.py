"""What Gazemark makes of the start of a tracker's file. Nothing is kept."""

import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from gazemark.gaze.fixations import detect_fixations
from gazemark.gaze.quality import quality_report
from gazemark.gaze.readers.mapping import Mapping, MappingNeededError
from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.gaze.readers.reading import Gaze, read_gaze
from gazemark.gaze.readers.suggestion import suggest_mapping
from gazemark.gaze.recording import Screen, Track
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import find_layout
from gazemark.platform.tables import read_first_rows
from gazemark.platform.textfiles import GZIP_MAGIC
from gazemark.studies.coordinates import Rect, ScreenPoints

HEAD_BYTES = 4 * 2**20
SHOWN_ROWS, SHOWN_SAMPLES, SHOWN_FIXATIONS, SHOWN_STIMULI = 6, 1500, 500, 50


@dataclass(frozen=True)
class Summary:
    samples: int
    start: float
    seconds: float
    rate_hz: float | None
    loss: float
    precision_degrees: float | None
    trace: list[tuple[float, float, float] | None]
    """Thinned time, x and y; None where lost."""
    fixations: list[tuple[float, float, float]]
    """Duration, x and y."""
    stimuli: list[dict[str, Any]]


@dataclass
class Preview:
    name: str
    is_partial: bool
    format: str | None = None
    needs_mapping: bool = False
    problem: str | None = None
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    suggested_mapping: dict[str, Any] = field(default_factory=dict)
    gaze: Summary | None = None


def preview(files: Sequence[tuple[str, bytes]], screen: Screen, mapping: str | None, part: str | None) -> Preview:
    """`files` are names with their first HEAD_BYTES: the gaze file, and any sidecars."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        saved = [_save(folder, name, content) for name, content in files]
        path, is_partial = min(saved, key=lambda file: (file[0].suffix.lower() == ".json", file[0].name))
        result = Preview(path.name, is_partial)
        size = (screen.width_px, screen.height_px)
        try:
            columns = Mapping.parse(mapping, "The mapping") if mapping else None
            gaze = read_gaze(path, ReadOptions(size, screen.width_mm, screen.distance_mm, part, folder), columns)
            result.format = gaze.title
            if not len(gaze.samples):
                raise InputError(f"{path}: holds no gaze samples.")
            result.gaze, warnings = _summarise(gaze, screen)
            result.notes = gaze.notes(size) + warnings
        except InputError as error:
            result.needs_mapping = isinstance(error, MappingNeededError)
            result.problem = str(error).replace(f"{folder}/", "").replace(f"{folder}\\", "")
        return _with_table(result, path)


def _save(folder: Path, name: str, content: bytes) -> tuple[Path, bool]:
    is_partial = len(content) >= HEAD_BYTES
    try:
        if content.startswith(GZIP_MAGIC):
            content = zlib.decompressobj(wbits=31).decompress(content, HEAD_BYTES)
            is_partial |= len(content) >= HEAD_BYTES
        if is_partial and not content.startswith(b"XDF:"):
            content = content[: content.rfind(b"\n") + 1]
        path = folder / PureWindowsPath(name).name
        path.write_bytes(content)
    except zlib.error as error:
        raise InputError(f"{name}: the gzip file is damaged.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: this is not a usable file name.") from error
    return path, is_partial


def _with_table(result: Preview, path: Path) -> Preview:
    try:
        table = read_first_rows(path, find_layout(path))
        shown = [index for index, name in enumerate(table.layout.names) if name]
        rows = [[row[index + 1][:80] for index in shown] for row in table.cells.head(SHOWN_ROWS).iter_rows()]
        columns = [table.layout.names[index] for index in shown]
        return replace(result, columns=columns, rows=rows, suggested_mapping=suggest_mapping(table))
    except InputError:
        return result  # Many trackers' files are not tables.


def _summarise(gaze: Gaze, screen: Screen) -> tuple[Summary, list[str]]:
    time, points = gaze.samples.time, gaze.samples.points
    quality, fixations = quality_report(Track(screen, gaze.samples)), detect_fixations(gaze.samples, screen)
    notes = list(quality.warnings)
    seen = ScreenPoints(points[~np.isnan(points[:, 0])])
    if len(seen) and (beside := 1 - Rect(0, 0, screen.width_px, screen.height_px).contains(seen).mean()) > 0.25:
        notes.append(f"{beside:.0%} of the gaze lies off the screen. Check the screen's size, the unit and the origin.")
    thinned = np.column_stack([time - time[0], points])[:: len(time) // SHOWN_SAMPLES + 1].round(3).tolist()
    rests = np.column_stack([fixations.end - fixations.start, fixations.points])[:SHOWN_FIXATIONS].round(3).tolist()
    summary = Summary(
        len(time),
        float(time[0]),
        float(time[-1] - time[0]),
        quality.rate_hz,
        quality.loss,
        quality.precision_degrees,
        [None if np.isnan(x) else (when, x, y) for when, x, y in thinned],
        [(duration, x, y) for duration, x, y in rests],
        [
            {"name": shown.name, "start": shown.start - time[0], "end": shown.end - time[0], "rect": shown.rect}
            for shown in gaze.stimuli[:SHOWN_STIMULI]
        ],
    )
    return summary, notes
