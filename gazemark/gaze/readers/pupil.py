"""Pupil Labs gaze that was mapped onto a surface. The surface is taken to be the whole screen."""

from pathlib import Path

from gazemark.gaze.readers.columns import header_with, one_recording
from gazemark.gaze.readers.eyes import LEAST_CONFIDENCE, eye_in
from gazemark.gaze.readers.mapping import to_pixels
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import layout_with
from gazemark.platform.tables import read_table
from gazemark.platform.textfiles import head_text

CORE = ("gaze_timestamp", "x_norm", "y_norm")
CLOUD = ("timestamp [ns]", "gaze position on surface x [normalized]", "gaze position on surface y [normalized]")
UNMAPPED = (
    ("norm_pos_x", "confidence"),
    ("timestamp [ns]", "gaze x [px]"),
    ("timestamp [ns]", "gaze position in reference image x [px]"),
)


def recognises(path: Path, head: str) -> bool:
    is_likely = header_with(head, r"xnorm|normposx|timestampns")
    return bool(is_likely) and any(layout_with(head, columns) for columns in (CORE, CLOUD, *UNMAPPED))


def read(path: Path, options: ReadOptions) -> GazeFile:
    head = head_text(path)
    if layout_with(head, CORE):
        table = read_table(path, CORE, only=["confidence"])
        is_sure = table.numbers("confidence") >= LEAST_CONFIDENCE if table.has("confidence") else True
        points = to_pixels(path, eye_in(table, *CORE[1:], is_sure), "fraction", "bottom-left", options)
        return GazeFile(table.numbers(CORE[0]), points)
    if layout_with(head, CLOUD):
        table = read_table(path, CLOUD, only=["recording id"])
        table = one_recording(path, table, "recording id" if table.has("recording id") else None, options)
        return GazeFile(table.numbers(CLOUD[0]) / 1e9, options.fractions_to_pixels(path, eye_in(table, *CLOUD[1:])))
    raise InputError(
        f"{path}: this is gaze from glasses, in the scene camera's coordinates and not on a screen. Supply the "
        "surface-mapped export, with the screen as the surface: gaze_positions_on_surface_NAME.csv from the Surface "
        "Tracker of Pupil Player, or gaze.csv from the Marker Mapper of Pupil Cloud."
    )


READER = Reader("Pupil Labs surface export", recognises, read)
