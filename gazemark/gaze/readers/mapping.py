"""Any table of gaze, through a column mapping. With no mapping, the table is `time,x,y` in seconds and pixels."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from gazemark.gaze.readers.clock import PER_SECOND, UNIT_WORDS, unit_by_rate, unit_in_name
from gazemark.gaze.readers.columns import named
from gazemark.gaze.readers.documents import Document
from gazemark.gaze.readers.eyes import combine_eyes, eye_in, without_value
from gazemark.gaze.readers.plugin import GazeFile, ReadOptions
from gazemark.gaze.readers.stimuli import stimuli_in
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import layouts, listed
from gazemark.platform.tables import Table, read_table
from gazemark.studies.coordinates import Floats

TimeUnit = Literal["s", "ms", "us", "ns"]
Unit = Literal["pixels", "fraction", "percent", "mm", "degrees"]
Origin = Literal["top-left", "bottom-left", "centre-up", "centre-down"]

USUAL_LOST_VALUES = (0.0, -1.0, -32768.0, 1e8)
ENOUGH_TO_DOUBT = 10
"""Rows below which a table's values say too little about its units."""


class MappingNeededError(InputError):
    """A table whose columns or units cannot be told without the user."""


class Mapping(Document):
    version: Literal[1] = 1
    time: str = "time"
    time_unit: TimeUnit | None = None
    x: str = "x"
    y: str = "y"
    valid: str | None = None
    right_x: str | None = None
    right_y: str | None = None
    right_valid: str | None = None
    valid_values: tuple[str, ...] = Field(default=("1", "true", "yes", "valid"), max_length=50)
    lost_values: tuple[float, ...] | None = Field(default=None, max_length=10)
    unit: Unit | None = None
    origin: Origin = "top-left"
    row_type: str | None = None
    sample_type: str | None = None
    stimulus: str | None = None
    stimulus_left: str | None = None
    stimulus_top: str | None = None
    stimulus_width: str | None = None
    stimulus_height: str | None = None

    @model_validator(mode="after")
    def _whole_groups(self) -> Self:
        rect = ("stimulus_left", "stimulus_top", "stimulus_width", "stimulus_height")
        for group in (("right_x", "right_y"), ("row_type", "sample_type"), rect):
            if len({bool(getattr(self, key)) for key in group}) > 1:
                raise ValueError(f"{', '.join(group)} must be given together")
        return self

    @property
    def rect_columns(self) -> list[str]:
        return list(filter(None, (self.stimulus_left, self.stimulus_top, self.stimulus_width, self.stimulus_height)))

    @property
    def columns(self) -> list[str]:
        optional = (self.valid, self.right_x, self.right_y, self.right_valid, self.row_type, self.stimulus)
        return [self.time, self.x, self.y, *filter(None, optional), *self.rect_columns]


def plain_mapping(head: str) -> Mapping | None:
    """The mapping of a `time,x,y` table, whose header may add units and a `valid` column."""
    for layout in layouts(head):
        if layout.could_be_header and (time := named(layout, f"time(stamp)?({'|'.join(UNIT_WORDS.values())})?")):
            x, y = (named(layout, f"{axis}(px|pixels?)?") for axis in "xy")
            if x and y:
                return Mapping(time=time, x=x, y=y, valid=named(layout, "valid"))
    return None


def read_mapped(path: Path, mapping: Mapping, options: ReadOptions) -> GazeFile:
    table = read_table(path, mapping.columns, only=())
    if mapping.row_type and mapping.sample_type:
        table = table.where(_holds(table, mapping.row_type, [mapping.sample_type]))
    time = _seconds(table, mapping)
    first = _eye(table, mapping, mapping.x, mapping.y, mapping.valid)
    second = None
    if mapping.right_x and mapping.right_y:
        second = _eye(table, mapping, mapping.right_x, mapping.right_y, mapping.right_valid)
    points = combine_eyes(first, second)
    if mapping.unit is None:
        _refuse_doubtful_pixels(path, points)
    stimuli = stimuli_in(table, time, mapping.stimulus, mapping.rect_columns) if mapping.stimulus else []
    return GazeFile(time, to_pixels(path, points, mapping.unit or "pixels", mapping.origin, options), stimuli=stimuli)


def to_pixels(path: Path, points: Floats, unit: Unit, origin: Origin, options: ReadOptions) -> Floats:
    """Pixels from the top-left corner. Degrees are angles from straight ahead, which is the screen's centre."""
    if unit in ("fraction", "percent"):
        points = options.fractions_to_pixels(path, points / (100 if unit == "percent" else 1))
    elif unit != "pixels":
        if not options.width_mm or (unit == "degrees" and not options.distance_mm):
            needs = "--width-mm and --distance-mm" if unit == "degrees" else "--width-mm"
            raise InputError(f"{path}: positions are in {unit}. Supply the screen's measures with {needs}.")
        if unit == "degrees":
            if not origin.startswith("centre"):
                raise InputError(f'{path}: degrees need the "origin" centre-up or centre-down.')
            points = np.tan(np.radians(points)) * (options.distance_mm or 0)
        points = points * options.size(path, f"positions are in {unit}")[0] / options.width_mm
    if origin == "top-left":
        return points
    width, height = options.size(path, "positions do not start at the top-left corner")
    corner = (0, height) if origin == "bottom-left" else (width / 2, height / 2)
    return points * (1, 1 if origin == "centre-down" else -1) + corner


def _seconds(table: Table, mapping: Mapping) -> Floats:
    stamps = table.numbers(mapping.time)
    unit = mapping.time_unit or unit_in_name(mapping.time)
    if unit is None and len(stamps) >= ENOUGH_TO_DOUBT and (likely := unit_by_rate(stamps)) not in ("s", None):
        raise MappingNeededError(
            f'{table.path}: "{mapping.time}" rises too fast to be seconds. If it is in {likely}, '
            f'supply the column mapping {{"time_unit": "{likely}"}}.'
        )
    return stamps / PER_SECOND[unit or "s"]


def _eye(table: Table, mapping: Mapping, x: str, y: str, valid: str | None) -> Floats:
    points = eye_in(table, x, y, _holds(table, valid, list(mapping.valid_values), is_flag=True) if valid else True)
    usual = () if mapping.origin.startswith("centre") else USUAL_LOST_VALUES
    for marker in usual if mapping.lost_values is None else mapping.lost_values:
        points = without_value(points, marker)
    return points


def _holds(table: Table, column: str, values: list[str], is_flag: bool = False) -> NDArray[np.bool_]:
    cells = table.column(column).str.to_lowercase().str.replace(r"^(\d+)[.,]0+$", "${1}")
    matches = cells.is_in([value.lower() for value in values]).to_numpy()
    if len(table) and not matches.any():
        key = "valid_values" if is_flag else "sample_type"
        found = listed(table.column(column).unique(maintain_order=True).head(13).to_list())
        raise InputError(f'{table.path}: "{column}" never holds {listed(values)}, only {found}. Check "{key}".')
    return matches


def _refuse_doubtful_pixels(path: Path, points: Floats) -> None:
    seen = points[~np.isnan(points[:, 0])]
    if len(seen) >= ENOUGH_TO_DOUBT and np.mean(np.abs(seen) <= 1.5) > 0.9:
        raise MappingNeededError(
            f"{path}: positions lie around 0 to 1, so they may be fractions of the screen. "
            'Supply a column mapping with "unit": "fraction" or "pixels".'
        )
