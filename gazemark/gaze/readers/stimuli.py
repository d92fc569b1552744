"""Stimulus columns become the stretches of a view log."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from gazemark.gaze.fixations import sampling_interval
from gazemark.gaze.readers.plugin import Stimulus
from gazemark.platform.tables import Table
from gazemark.studies.coordinates import Floats, Rect


def stimuli_in(table: Table, time: Floats, name: str, rect_columns: Sequence[str] = ()) -> list[Stimulus]:
    """A stimulus for each run of rows with one name and one left, top, width and height."""
    if not len(table):
        return []
    shown = pl.DataFrame({column: table.column(column) for column in (name, *rect_columns)})
    changes = shown.select(pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))).to_series().to_numpy()
    firsts = np.flatnonzero(changes)
    lasts = np.append(firsts[1:], len(table)) - 1
    ends = np.fmin(np.append(time[firsts[1:]], np.inf), time[lasts] + 2 * sampling_interval(time))
    heads = table.where(changes)
    rects = np.column_stack([heads.numbers(column) for column in rect_columns] or [np.full(len(heads), np.nan)])
    return [
        Stimulus(float(start), float(end), text, _placed(rect))
        for start, end, text, rect in zip(time[firsts], ends, heads.texts(name), rects, strict=True)
        if text and end > start
    ]


def _placed(rect: Floats) -> Rect | None:
    """Between pictures, exports leave the rectangle empty or write zeros."""
    return Rect(*rect.tolist()) if not np.isnan(rect).any() and rect[2:].min() > 0 else None
