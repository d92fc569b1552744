"""Gazepoint Analysis exports, and Open Gaze records saved as a table or as they came over the socket."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from gazemark.gaze.readers.columns import header_with, named
from gazemark.gaze.readers.eyes import combine_eyes, eye_in
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions
from gazemark.gaze.readers.stimuli import stimuli_in
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import Layout
from gazemark.platform.tables import Table, read_table
from gazemark.platform.textfiles import head_text, text_blocks
from gazemark.studies.coordinates import Floats

POSITION = "[blrf]pogx"
TIME = r"time(\d*|(in)?secs?|s)"
"""Analysis writes the date into the name, and published data sets the unit."""
TICKS = r"timetickf\d+"
FIELDS = ("TIME", *(f"{point}POG{part}" for point in "BLRF" for part in "XYV"))
RECORD = r"<REC [^<>]*>"
PREFERRED = ("B", "LR", "L", "R", "F")
"""The tracker's own mean of the valid eyes, then single eyes, and last its fixation filter's output."""


def recognises(path: Path, head: str) -> bool:
    return bool(re.search("<REC [^<>]*POGX=", head) or header_with(head, POSITION))


def read(path: Path, options: ReadOptions) -> GazeFile:
    head = head_text(path)
    if layout := header_with(head, POSITION):
        further = (named(layout, pattern) for pattern in (TIME, TICKS, "medianame"))
        table = read_table(path, only=[*FIELDS, *filter(None, further)], layout=layout)
    else:
        table = _records(path, echoed=" Raw instring: " in head)
    points = next((points for points in PREFERRED if all(table.has(f"{point}POGX") for point in points)), "B")
    gaze = combine_eyes(*(_point_of_gaze(table, f"{point}POG") for point in points))
    time = _seconds(table)
    stimuli = stimuli_in(table, time, "MEDIA_NAME") if table.has("MEDIA_NAME") else []
    return GazeFile(time, options.fractions_to_pixels(path, gaze), stimuli=stimuli)


def _point_of_gaze(table: Table, name: str) -> Floats:
    return eye_in(table, f"{name}X", f"{name}Y", table.flags(f"{name}V") if table.has(f"{name}V") else True)


def _seconds(table: Table) -> Floats:
    column = named(table.layout, TIME)
    if column is None:
        raise InputError(f"{table.path}: has no TIME. Record with ENABLE_SEND_TIME on.")
    time = table.numbers(column)
    # Analysis starts TIME again with each medium, while the computer's tick count runs on.
    if (ticks := named(table.layout, TICKS)) and np.any(np.diff(time) < 0):
        counts = table.numbers(ticks)
        first = np.isnan(time + counts).argmin()
        return time[first] + (counts - counts[first]) / max(1, int(re.sub(r"\D", "", ticks)))
    return time


def _records(path: Path, echoed: bool) -> Table:
    """PyOpenGaze's debug log is `echoed`: it has each record once as raw bytes and once whole."""
    frames, first_line = [], 1
    for block in text_blocks(path):
        lines = pl.DataFrame({"text": block.split("\n")}).with_row_index("line", first_line)
        if echoed:
            lines = lines.filter(pl.col("text").str.contains(" Incoming: ", literal=True))
        records = lines.with_columns(pl.col("text").str.extract_all(RECORD)).explode("text").drop_nulls()
        fields = (pl.col("text").str.extract(f' {field}="([^"]*)"').alias(field) for field in FIELDS)
        frames.append(records.select("line", *fields))
        first_line += block.count("\n")
    found = pl.concat(frames)
    names = tuple(field for field in FIELDS if found[field].is_not_null().any())
    cells = (pl.col(name).fill_null("").alias(str(position)) for position, name in enumerate(names))
    return Table(path, Layout(names, " ", 0), found.select("line", *cells))


READER = Reader("Gazepoint data", recognises, read)
