"""BIDS eye tracking: a table without a header for each eye, described by JSON sidecars."""

import glob
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from gazemark.gaze.fixations import sampling_interval
from gazemark.gaze.readers.clock import PER_SECOND, unit_by_rate, unit_in_name
from gazemark.gaze.readers.documents import parse_json, read_small
from gazemark.gaze.readers.eyes import combine_eyes, eye_in
from gazemark.gaze.readers.mapping import Origin, Unit, to_pixels
from gazemark.gaze.readers.paths import named_path
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions, Size
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import Layout
from gazemark.platform.tables import Table, read_table
from gazemark.platform.textfiles import head_text
from gazemark.studies.coordinates import Floats

ROW = re.compile(r"([-+\d.e]+|n/a|nan)(\t([-+\d.e]+|n/a|nan|))+(\t|$)", re.IGNORECASE)
UNITS: dict[str, Unit] = {
    "pix": "pixels",
    "px": "pixels",
    "deg": "degrees",
    "mm": "mm",
    "norm": "fraction",
    "frac": "fraction",
    "perc": "percent",
}
ORIGINS: dict[str, Origin] = {"top-left": "top-left", "bottom-left": "bottom-left", "center-center": "centre-up"}


class Column(BaseModel):
    Units: str = ""


class Presentation(BaseModel):
    ScreenOrigin: tuple[str, str] | None = None
    ScreenResolution: Size | str | None = None


class Sidecar(BaseModel):
    """The last two fields, and columns named by eye, come from drafts of the standard that datasets still follow."""

    Columns: tuple[str, ...] = Field(min_length=2, max_length=200)
    SamplingFrequency: float | None = Field(None, gt=0)
    StartTime: float = 0
    SampleCoordinateSystem: str = "gaze-on-screen"
    StimulusPresentation: Presentation = Presentation()
    timestamp: Column = Column()
    x_coordinate: Column = Column()
    SampleCoordinateUnits: str = ""
    EnvironmentCoordinates: str = "top-left"


def recognises(path: Path, head: str) -> bool:
    first = head.partition("\n")[0][:1000]
    return bool(ROW.match(first) or ("x_coordinate" in first and path.with_name(f"{_stem(path)}.json").exists()))


def read(path: Path, options: ReadOptions) -> GazeFile:
    first = _read_eye(path, options)
    other_name = re.sub("(?<=recording-eye)[12]", lambda digit: "21"[int(digit[0]) - 1], path.name)
    if other_name == path.name or not named_path(path.parent, other_name, options.within).exists():
        return first
    second = _read_eye(path.with_name(other_name), options)
    if np.array_equal(first.time, second.time):
        return GazeFile(first.time, combine_eyes(first.points, second.points), first.screen_size)
    time = np.union1d(first.time, second.time)
    eyes = np.full((2, len(time), 2), np.nan)
    for points, file in zip(eyes, (first, second), strict=True):
        points[np.searchsorted(time, file.time)] = file.points
    return GazeFile(time, combine_eyes(*eyes), first.screen_size)


def _read_eye(path: Path, options: ReadOptions) -> GazeFile:
    sidecar = _sidecar(path, options.within)
    if sidecar.SampleCoordinateSystem != "gaze-on-screen":
        raise InputError(f"{path}: its gaze is {sidecar.SampleCoordinateSystem}. Supply gaze-on-screen data.")
    x_columns = [name for name in sidecar.Columns if name.endswith("x_coordinate")][:2]
    if not x_columns:
        raise InputError(f"{path}: is not eye tracking: its sidecar lists no x_coordinate column.")
    has_header = "x_coordinate" in head_text(path).partition("\n")[0]
    table = read_table(path, layout=Layout(sidecar.Columns, "\t", int(has_header)))
    points = combine_eyes(*(eye_in(table, x, x.replace("x_coordinate", "y_coordinate")) for x in x_columns))

    stated_unit = (sidecar.x_coordinate.Units or sidecar.SampleCoordinateUnits).lower()
    unit = next((unit for start, unit in UNITS.items() if stated_unit.startswith(start)), None)
    if unit is None:
        raise InputError(f'{path}: the unit of x_coordinate is "{stated_unit}". Set its "Units" to pixel, mm or deg.')
    stated_origin = "-".join(sidecar.StimulusPresentation.ScreenOrigin or [sidecar.EnvironmentCoordinates])
    origin = ORIGINS.get("center-center" if stated_origin == "center" else stated_origin)
    if origin is None:
        raise InputError(f"{path}: its ScreenOrigin is {stated_origin}; only {', '.join(ORIGINS)} are read.")
    resolution = sidecar.StimulusPresentation.ScreenResolution
    size = resolution if isinstance(resolution, tuple) else None
    options = replace(options, screen_size=options.screen_size or size)
    return GazeFile(_seconds(table, sidecar), to_pixels(path, points, unit, origin, options), size)


def _seconds(table: Table, sidecar: Sidecar) -> Floats:
    rate = sidecar.SamplingFrequency
    if column := next((name for name in sidecar.Columns if name.endswith("timestamp")), None):
        stamps = table.numbers(column)
        if unit := unit_in_name(f"time {sidecar.timestamp.Units}"):
            return stamps / PER_SECOND[unit]
        # With no unit stated, the column may just count the samples.
        unit = unit_by_rate(stamps)
        if unit and (not rate or abs(sampling_interval(stamps) / PER_SECOND[unit] * rate - 1) < 0.1):
            return stamps / PER_SECOND[unit]
    if not rate:
        raise InputError(f'{table.path}: its sidecar needs "SamplingFrequency", or "Units" for the timestamp.')
    return sidecar.StartTime + np.arange(len(table)) / rate


def _sidecar(path: Path, within: Path | None) -> Sidecar:
    """BIDS lets a file inherit from each sidecar above it whose name has no entity that the file's lacks."""
    *entities, suffix = _stem(path).split("_")
    folders = [path.absolute().parent]
    while len(folders) < 4 and not (folders[-1] / "dataset_description.json").exists():
        if within and folders[-1].resolve() == within.resolve():
            break
        folders.append(folders[-1].parent)
    merged: dict[str, Any] = {}
    for kind in ("events", suffix):
        for folder in reversed(folders):
            for file in sorted(folder.glob(f"*{glob.escape(kind)}.json"), key=lambda file: len(file.name)):
                *named_entities, named_kind = file.stem.split("_")
                if named_kind == kind and set(named_entities) <= set(entities):
                    content = parse_json(read_small(named_path(folder, file.name, within)), file)
                    merged |= content if isinstance(content, dict) else {}
        if kind == "events":
            merged = {key: merged[key] for key in ("StimulusPresentation", "EnvironmentCoordinates") if key in merged}
    if "Columns" not in merged:
        raise InputError(
            f'{path}: has no header. Add one, or supply the BIDS sidecar {_stem(path)}.json with "Columns".'
        )
    try:
        return Sidecar.model_validate(merged)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'{path}: "{first["loc"][0]}" in its sidecar: {first["msg"]}.') from error


def _stem(path: Path) -> str:
    return path.name.partition(".")[0]


READER = Reader("BIDS eye tracking", recognises, read)
