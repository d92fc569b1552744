"""XDF files of Lab Streaming Layer. Times are on the recording computer's clock."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.readers.eyes import LEAST_CONFIDENCE, combine_eyes, eye, without_value
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import listed
from gazemark.platform.textfiles import open_unzipped
from gazemark.studies.coordinates import Floats

SIDE = "(l|r|left|right)?(eye)?"
X_LABELS = ("bpogx", "[lr]pogx", "fpogx", f"{SIDE}(gaze|screen|por)?(point|pos|position)?(ondisplay(area)?)?x{SIDE}")
GAZE_STREAM = re.compile(r"gaze|eye|tobii|^et\b", re.IGNORECASE)
"""Searched in a stream's type and name."""
LOST_MARKERS = (0, -1, -32768)


@dataclass(frozen=True)
class Channel:
    label: str
    type: str = ""
    unit: str = ""
    eye: str = ""

    @property
    def key(self) -> str:
        """Letters and digits only. Outlets for the Tobii Pro SDK number the axes."""
        return re.sub("[^a-z0-9]", "", self.label).replace("area0", "areax").replace("area1", "areay")


def read(path: Path, options: ReadOptions) -> GazeFile:
    name, _, picked = (options.part or "").partition(":")
    stream = _load(path, replace(options, part=name or None))
    values, channels = np.asarray(stream["time_series"], float), _channels(stream["info"])
    pairs = _picked_pairs(path, channels, picked) if picked else _gaze_pairs(path, stream["info"], channels)
    eyes = []
    for x, y in pairs:
        points = eye(values[:, x], values[:, y], _validity(values, channels, channels[x]))
        for marker in LOST_MARKERS:
            points = without_value(points, marker)
        eyes.append(points)
    points = _in_pixels(path, combine_eyes(*eyes), channels[pairs[0][0]].unit, options)
    return GazeFile(np.asarray(stream["time_stamps"], float), points)


def _load(path: Path, options: ReadOptions) -> dict[str, Any]:
    import pyxdf

    logging.getLogger("pyxdf").setLevel(logging.CRITICAL)  # It logs a traceback for each damaged chunk that it skips.
    try:
        with open_unzipped(path) as file:
            streams = [stream for stream in pyxdf.resolve_streams(file) if stream["channel_format"] != "string"]
        likely = [stream for stream in streams if GAZE_STREAM.search(f"{stream['type']} {stream['name']}")]
        gaze = [stream for stream in likely if str(stream["type"]).lower() == "gaze"]
        offered = streams if options.part else gaze or likely or streams
        if not offered:
            raise InputError(f"{path}: holds no stream of numbers.")
        names = [_distinct_name(stream, streams) for stream in offered]
        chosen = offered[names.index(options.choose(path, "stream", names))]
        with open_unzipped(path) as file:
            # Trackers drop samples, which evening out the stamps would hide.
            return pyxdf.load_xdf(file, select_streams=chosen["stream_id"], dejitter_timestamps=False)[0][0]
    except InputError:
        raise
    except Exception as error:  # pyxdf lets through whatever a damaged file causes.
        raise InputError(f"{path}: the XDF file is damaged ({error}).") from error


def _distinct_name(stream: dict[str, Any], streams: list[dict[str, Any]]) -> str:
    """Two trackers of one make share a name, and so does an outlet that was started again."""
    is_shared = sum(other["name"] == stream["name"] for other in streams) > 1
    return f"{stream['name']}#{stream['stream_id']}" if is_shared else str(stream["name"])


def _channels(info: dict[str, Any]) -> list[Channel]:
    described = _child(_child(info, "desc"), "channels").get("channel", [])
    if len(described) != (count := int(info["channel_count"][0])):
        described = [None] * count
    channels = []
    for index, channel in enumerate(described):
        label, *rest = (str(_child(channel or {}, field) or "").lower() for field in ("label", "type", "unit", "eye"))
        channels.append(Channel(label or str(index), *rest))
    return channels


def _child(element: dict[str, Any], name: str) -> Any:
    return (element.get(name) or [None])[0] or {}


def _gaze_pairs(path: Path, info: dict[str, Any], channels: list[Channel]) -> list[tuple[int, int]]:
    """The x and y channels of each eye, by the types of the XDF gaze convention or else by their labels."""
    if re.search("pupil.?(capture|labs|invisible|companion)|neon", f"{info['name']} {info['desc']}".lower()):
        raise InputError(
            f"{path}: this is gaze from glasses, in the scene camera's coordinates and not on a screen. "
            "Supply the surface-mapped export of Pupil Player or Pupil Cloud."
        )
    typed = ([index for index, channel in enumerate(channels) if channel.type == f"screen{axis}"] for axis in "xy")
    if pairs := list(zip(*typed, strict=False)):
        single = [pair for pair in pairs if channels[pair[0]].eye in ("left", "right")]
        return (single if len(single) == 2 else pairs)[:2]
    keys = [channel.key for channel in channels]
    for pattern in X_LABELS:
        partners = ((x, "y".join(key.rsplit("x", 1))) for x, key in enumerate(keys) if re.fullmatch(pattern, key))
        if pairs := [(x, keys.index(y_key)) for x, y_key in partners if y_key in keys]:
            return pairs[:2]
    if keys == ["0", "1"] and GAZE_STREAM.search(f"{info['type'][0]} {info['name'][0]}"):
        return [(0, 1)]
    raise InputError(
        f"{path}: cannot tell which channels hold the gaze. Name them with --part STREAM:X,Y. "
        f"The stream {info['name'][0]} has {listed([channel.label for channel in channels], 30)}."
    )


def _picked_pairs(path: Path, channels: list[Channel], picked: str) -> list[tuple[int, int]]:
    labels, wanted = [channel.label for channel in channels], picked.lower().split(",")
    if len(wanted) not in (2, 4) or not set(wanted) <= set(labels):
        raise InputError(f'{path}: "{picked}" must be X,Y of one eye or two, from {listed(labels, 30)}.')
    indices = [labels.index(label) for label in wanted]
    return list(zip(indices[::2], indices[1::2], strict=True))


def _validity(values: Floats, channels: list[Channel], x: Channel) -> NDArray[np.bool_] | bool:
    side = re.search("left|right", f"{x.eye} {x.key}")
    for index, channel in enumerate(channels):
        own_side = re.search("left|right", f"{channel.eye} {channel.key}")
        is_flag = channel.type == "confidence" or re.search("^confidence|(?<!pupil)(?<!origin)valid", channel.key)
        if channel.key == f"{x.key[:-1]}v" or (is_flag and (not own_side or (side and own_side[0] == side[0]))):
            flags = values[:, index]
            # Tobii's older codes run from 0, for certain, to 4, for lost.
            are_codes = np.any(flags == 4) or (channel.key.endswith("validity") and not flags.any())
            return flags <= 1 if are_codes else flags >= LEAST_CONFIDENCE
    return True


def _in_pixels(path: Path, points: Floats, unit: str, options: ReadOptions) -> Floats:
    """Outlets often state a wrong unit (Gazepoint's calls fractions percent), so the values must bear it out."""
    seen = np.abs(points[~np.isnan(points[:, 0])])
    if not len(seen):
        return points
    if np.mean(seen <= 1.5) > 0.8 and not unit.startswith(("deg", "rad", "met")):
        return options.fractions_to_pixels(path, points)
    if unit.startswith(("pix", "px")) or (not unit and np.quantile(seen, 0.9) > 180):
        return points
    raise InputError(
        f'{path}: the gaze\'s unit is "{unit or "not stated"}". Supply gaze in pixels or screen fractions.'
    )


READER = Reader("XDF", lambda path, head: head.startswith("XDF:"), read)
