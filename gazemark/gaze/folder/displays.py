"""The view log of displays.csv."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazemark.gaze.folder.images import ImageShelf
from gazemark.gaze.recording import View
from gazemark.platform.errors import InputError
from gazemark.platform.tables import Table, read_table
from gazemark.studies.coordinates import Placement, Rect
from gazemark.studies.stack import Stack

RECT = ("left", "top", "width", "height")
CLIP = ("clip_left", "clip_top", "clip_width", "clip_height")
WINDOW = ("window_center", "window_width")
MAX_DISPLAYS = 2_000_000


def read_displays(path: Path, shelf: ImageShelf, screens: int) -> list[View]:
    table = read_table(path, ("start", "end", "image", *RECT), max_rows=MAX_DISPLAYS)
    starts, ends = table.numbers("start", complete=True), table.numbers("end", complete=True)
    table.refuse(ends < starts, "end", "is before the start")
    tracks = [screen or 0 for screen in _integers(table, "screen")]
    table.refuse(~np.isin(tracks, range(screens)), "screen", f"is not among recording.json's {screens}, counted from 0")
    names = table.texts("image")
    table.refuse(np.array(names) == "", "image", "must name what was shown")
    patients = [""] * len(table)
    if table.has("patient"):  # One patient must stay one, however the accents were typed.
        patients = [unicodedata.normalize("NFC", patient) for patient in table.texts("patient")]
    series, phases, slices = (_integers(table, name) for name in ("series", "phase", "slice"))
    placements, windows = _placements(table), _group(table, WINDOW)

    views = []
    for row, (start, end, window) in enumerate(zip(starts.tolist(), ends.tolist(), windows, strict=True)):
        try:
            stack = shelf.index(names[row], series[row], phases[row], patients[row])
            shown = existing_slice(names[row], shelf.stacks[stack], slices[row])
        except InputError as error:
            raise table.error(row, str(error)) from error
        levels = (window[0], window[1]) if window else None
        views.append(View(start, end, stack, shown, placements[row], tracks[row], levels))
    return views


def existing_slice(name: str, stack: Stack, shown: int | None) -> int:
    count = stack.geometry.shape[0]
    if shown is None and count > 1:
        raise InputError(f'"{name}" has {count} slices. Say which was shown, in the slice column of the displays.')
    if not 0 <= (shown or 0) < count:
        raise InputError(f'"{name}" has no slice {shown}. Its slices are 0 to {count - 1}.')
    return shown or 0


def _placements(table: Table) -> list[Placement]:
    rects = np.column_stack([table.numbers(name, complete=True) for name in RECT])
    for name, sizes in zip(RECT[2:], rects.T[2:], strict=True):
        table.refuse(sizes <= 0, name, "must be above 0")
    for name in filter(table.has, CLIP[2:]):
        table.refuse(table.numbers(name) < 0, name, "must not be negative")
    rotations = np.array([angle or 0 for angle in _integers(table, "rotation")], float)
    table.refuse(rotations % 90 != 0, "rotation", "is not a multiple of 90 degrees")
    flips = [table.flags(name).tolist() if table.has(name) else [False] * len(table) for name in ("flip_x", "flip_y")]
    return [
        Placement(Rect(*rect), Rect(*clip) if clip else None, flip_x, flip_y, int(rotation // 90 % 4))
        for rect, clip, flip_x, flip_y, rotation in zip(
            rects.tolist(), _group(table, CLIP), flips[0], flips[1], rotations, strict=True
        )
    ]


def _group(table: Table, names: Sequence[str]) -> list[tuple[float, ...] | None]:
    """Optional columns that a row fills all together or not at all."""
    if not any(map(table.has, names)):
        return [None] * len(table)
    values = np.column_stack([table.numbers(name) for name in names])
    is_empty = np.isnan(values).sum(axis=1) == len(names)
    for name, column in zip(names, values.T, strict=True):
        table.refuse(np.isnan(column) & ~is_empty, name, f"is needed with the rest of {', '.join(names)}")
    return [None if empty else tuple(row) for row, empty in zip(values.tolist(), is_empty, strict=True)]


def _integers(table: Table, name: str) -> list[int | None]:
    return table.integers(name) if table.has(name) else [None] * len(table)
