"""Data exports of Tobii Pro Lab, and of Tobii Studio before it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.readers.clock import to_seconds
from gazemark.gaze.readers.columns import header_with, named, one_recording
from gazemark.gaze.readers.eyes import combine_eyes, eye_in
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions, Size
from gazemark.gaze.readers.stimuli import stimuli_in
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import Layout
from gazemark.platform.tables import Table, read_table
from gazemark.platform.textfiles import head_text
from gazemark.studies.coordinates import Floats

TIME = r"recordingtimestamp\S*"
SIGN = f"{TIME}|datetimestampstartoffset"
"""The second is of Studio 1 and 2. Their other names are shared by scripts that write other units."""
ON_SCREEN = "(dacspx|adcspx|rcspx|px|pixels)?"
EYES = ("left", "right")
VALID = ["valid", "0", "1", "0.0", "1.0"]
"""Pro Lab writes words. Studio writes 0 to 4, of which 0 and 1 are trusted."""
PATTERNS = {
    "time": [TIME, "timestamp"],
    **{f"{eye}{axis}": [f"gazepoint({eye}{axis}|{axis}{eye}){ON_SCREEN}"] for eye in ("", *EYES) for axis in "xy"},
    **{f"{eye}valid": [f"validity{eye}"] for eye in EYES},
    "sensor": ["sensor"],
    "event": ["event"],
    "recording": ["recordingname", "participantname"],
    "screen_width": ["recordingresolutionwidth(px)?"],
    "screen_height": ["recordingresolutionheight(px)?"],
    "media": ["(presented)?medianame"],
    "stimulus": ["presentedstimulusname", "stimuliname"],
    "left": [f"(presented)?mediapos(ition)?x{ON_SCREEN}"],
    "top": [f"(presented)?mediapos(ition)?y{ON_SCREEN}"],
    "width": [f"(presented)?mediawidth{ON_SCREEN}"],
    "height": [f"(presented)?mediaheight{ON_SCREEN}"],
}
RECT = ("left", "top", "width", "height")


def read(path: Path, options: ReadOptions) -> GazeFile:
    layout = header_with(head_text(path), SIGN)
    assert layout, "recognised by it"
    columns = {role: name for role, patterns in PATTERNS.items() if (name := named(layout, *patterns))}
    has_gaze = any(f"{eye}x" in columns and f"{eye}y" in columns for eye in ("", *EYES))
    if "time" not in columns:
        raise InputError(f"{path}: has no time stamps. Export it with its Timestamp column.")
    table = read_table(path, only=list(columns.values()), layout=layout)
    if not has_gaze or _is_scene_camera(layout) or _has_motion_sensors(table, columns):
        raise InputError(
            f"{path}: has no gaze in screen pixels. Export a screen project with its Gaze point columns. For glasses, "
            "map the gaze onto a snapshot of the whole screen and supply a column mapping for the mapped columns."
        )
    table = one_recording(path, table, columns.get("recording"), options)
    table = table.where(_is_sample(table, columns))
    time = to_seconds(path, columns["time"], table.numbers(columns["time"]))

    name = next((columns[role] for role in ("media", "stimulus") if _is_filled(table, columns, role).any()), None)
    rect = [columns[role] for role in RECT] if all(role in columns for role in RECT) else []
    stimuli = stimuli_in(table, time, name, rect) if name else []
    return GazeFile(time, _points(table, columns), _screen_size(table, columns), stimuli)


def _is_scene_camera(layout: Layout) -> bool:
    """Without units in the header, a scene camera's gaze has the same names as a screen's."""
    if named(layout, r"(gazepoint3d|gaze3dposition|gyro|pupilpositionleft)\S*"):
        return True
    return bool(named(layout, r"recordingmedia\S*")) and not named(layout, r"presented\S*|gazepoint\S*dacspx")


def _has_motion_sensors(table: Table, columns: dict[str, str]) -> bool:
    return "sensor" in columns and table.column(columns["sensor"]).is_in(["Gyroscope", "Accelerometer"]).any()


def _is_sample(table: Table, columns: dict[str, str]) -> NDArray[np.bool_]:
    """Rows of the mouse, the keyboard and events lie among the eye tracker's."""
    if "sensor" in columns:
        return table.column(columns["sensor"]).str.contains("(?i)^eye ?tracker").to_numpy()
    if "leftvalid" in columns or "rightvalid" in columns:
        return _is_filled(table, columns, "leftvalid") | _is_filled(table, columns, "rightvalid")
    return ~_is_filled(table, columns, "event")


def _is_filled(table: Table, columns: dict[str, str], role: str) -> NDArray[np.bool_]:
    return (table.column(columns[role]) != "").to_numpy() if role in columns else np.zeros(len(table), bool)


def _points(table: Table, columns: dict[str, str]) -> Floats:
    valid = {
        eye: table.column(columns[f"{eye}valid"]).str.to_lowercase().is_in(VALID).to_numpy()
        for eye in EYES
        if f"{eye}valid" in columns
    }
    eyes = [
        eye_in(table, columns[f"{eye}x"], columns[f"{eye}y"], valid.get(eye, True))
        for eye in EYES
        if f"{eye}x" in columns and f"{eye}y" in columns
    ]
    if len(eyes) == 2 or not ("x" in columns and "y" in columns):
        return combine_eyes(*eyes)
    return eye_in(table, columns["x"], columns["y"], valid["left"] | valid["right"] if len(valid) == 2 else True)


def _screen_size(table: Table, columns: dict[str, str]) -> Size | None:
    if not (len(table) and "screen_width" in columns and "screen_height" in columns):
        return None
    width, height = (table.numbers(columns[role])[0] for role in ("screen_width", "screen_height"))
    return (int(width), int(height)) if width > 0 and height > 0 else None


READER = Reader("Tobii Pro Lab export", lambda path, head: header_with(head, SIGN) is not None, read)
