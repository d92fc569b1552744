"""A simulated reading of a head phantom, for a first look at Gazemark with no scans, tracker or microphone."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np

from gazemark.demo.dicom import write_series
from gazemark.demo.eyes import Tracker, measure
from gazemark.demo.phantom import head_phantom
from gazemark.demo.story import FINDINGS, SCREEN, VIEWPORT, WINDOW, read_phantom, voxel_at

IMAGES = "phantom"


def write_demo(folder: Path) -> None:
    """Write a recording folder, with the lesions' boxes in truth.csv. It is the same at every call."""
    write_series(head_phantom(), folder / IMAGES)
    (folder / "dictation.ogg").write_bytes(files(__name__).joinpath("dictation.ogg").read_bytes())

    rng = np.random.default_rng(1)
    reader = read_phantom(rng)
    samples = measure(reader.looks, reader.time, SCREEN, Tracker(), rng)
    _write_csv(folder / "gaze.csv", "time,x,y", np.column_stack([samples.time, samples.points]).tolist())
    _write_csv(
        folder / "displays.csv",
        "start,end,image,slice,left,top,width,height,clip_left,clip_top,clip_width,clip_height,"
        "window_center,window_width",
        ([v.start, v.end, IMAGES, v.slice, *v.placement.rect, *VIEWPORT, *WINDOW] for v in reader.views),
    )
    truth = []
    for finding, lesion in FINDINGS:
        low, high = (voxel_at(tuple(lesion.centre + sign * np.array(lesion.radii)))[0] for sign in (-1, 1))
        truth.append([IMAGES, *np.ceil(low).astype(int), *np.floor(high).astype(int), finding])
    _write_csv(folder / "truth.csv", "image,x_min,y_min,slice_min,x_max,y_max,slice_max,keyword", truth)

    parts = {"gaze": "gaze.csv", "audio": "dictation.ogg", "displays": "displays.csv", "audio_start": 0.0}
    (folder / "recording.json").write_text(json.dumps({**parts, "screen": asdict(SCREEN), "simulated": True}, indent=2))


def _write_csv(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *([_cell(value) for value in row] for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if np.isnan(value) else round(value, 3)
    return value
