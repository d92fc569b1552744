"""Any tracker's file becomes samples in order of time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import polars as pl

from gazemark.gaze.readers.clock import fill_missing, join_restarts
from gazemark.gaze.readers.mapping import Mapping, MappingNeededError, plain_mapping, read_mapped
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions, Size, Stimulus
from gazemark.gaze.recording import Samples
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import find_layout, listed
from gazemark.platform.textfiles import head_text
from gazemark.studies.coordinates import ScreenPoints

TABLE = "file"


@dataclass(frozen=True)
class Gaze:
    samples: Samples
    source: str
    """The reader's name."""
    title: str
    screen_size: Size | None
    stimuli: Sequence[Stimulus]
    restarts: int
    """How often the file's clock started again. Samples after a restart carry on from those before it."""

    def notes(self, given_size: Size | None) -> list[str]:
        """What the user should know about a file that was read all the same."""
        notes = []
        if self.restarts:
            notes.append("Its clock starts again part of the way through. Later samples carry on from earlier ones.")
        if self.screen_size and given_size and self.screen_size != given_size:
            notes.append("It states a screen of {}x{} pixels. Positions were not scaled.".format(*self.screen_size))
        return notes


@cache
def installed_readers() -> dict[str, Reader]:
    return {point.name: point.load() for point in sorted(entry_points(group="gazemark.readers"))}


def read_gaze(path: Path, options: ReadOptions | None = None, mapping: Mapping | None = None) -> Gaze:
    options = options or ReadOptions()
    head = head_text(path)
    # A plain header on the first line settles it. Further down, it could be a line of some vendor's file.
    mapping = mapping or plain_mapping(head.partition("\n")[0])
    if not mapping:
        for name, reader in installed_readers().items():
            if reader.recognises(path, head):
                return _in_order(path, reader.read(path, options), name, reader.title)
    if mapping := mapping or plain_mapping(head):
        return _in_order(path, read_mapped(path, mapping, options), TABLE, "Table")
    raise MappingNeededError(
        f"{path}: is neither a time,x,y table nor a tracker format that Gazemark knows. Supply a column mapping that "
        f"says which of its columns hold time, x and y. They are {listed(find_layout(path).names)}."
    )


def samples_frame(samples: Samples) -> pl.DataFrame:
    """The `time,x,y` table, in which a lost sample is empty."""
    return pl.DataFrame({"time": samples.time, "x": samples.points[:, 0], "y": samples.points[:, 1]}, nan_to_null=True)


def _in_order(path: Path, file: GazeFile, source: str, title: str) -> Gaze:
    time, points, restarts = file.time, file.points, 0
    if len(time):
        if np.isnan(time).all():
            raise InputError(f"{path}: none of its samples has a time.")
        time, restarts = join_restarts(fill_missing(time))
    if np.any(time[1:] < time[:-1]):
        order = np.argsort(time, kind="stable")
        time, points = time[order], points[order]
    return Gaze(Samples(time, ScreenPoints(points)), source, title, file.screen_size, file.stimuli, restarts)
