"""Readings of chest radiographs in the layout of REFLACX (Bigolin Lanfredi et al. 2022), as recordings with truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path, PurePosixPath

import numpy as np

from gazemark.annotations.evaluation.scoring import Lesion
from gazemark.gaze.recording import Recording, Samples, Screen, Track, View
from gazemark.platform.errors import InputError
from gazemark.platform.tables import Table, read_table
from gazemark.speech.words import Word
from gazemark.studies.coordinates import Floats, Geometry, Placement, Rect, ScreenPoints
from gazemark.studies.sources import open_images
from gazemark.studies.stack import Stack

METADATA = "metadata_phase_*.csv"
SCREEN = Screen(3840, 2160, 597, 650)
"""The files do not describe the screen. This is a 27-inch 4K monitor, which their coordinates fit."""
RATE = 60
READINGS_AT_ONCE = 300
"""Joined on one clock, so that fusion learns the timing from many, in bounded memory."""
PAUSE_S = 20.0
EDGES = ("xmin", "ymin", "xmax", "ymax")


@dataclass(frozen=True)
class UnseenImage:
    """A radiograph that the user has not downloaded. Fusion then has the gaze alone."""

    geometry: Geometry
    study_key: str = ""
    frame_of_reference: str = ""
    number: None = None
    phase: int = 0
    modality: str = "DX"

    def frame(self, index: int) -> Floats:
        return np.zeros(self.geometry.shape[1:], np.uint8)


@dataclass
class Readings:
    stacks: list[Stack] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    gaze: list[Floats] = field(default_factory=list)
    transcripts: list[list[Word]] = field(default_factory=list)
    lesions: list[Lesion] = field(default_factory=list)

    @property
    def recording(self) -> Recording:
        gaze = np.concatenate(self.gaze)
        return Recording([Track(SCREEN, Samples(gaze[:, 0], ScreenPoints(gaze[:, 1:])))], self.views, self.stacks)


def metadata_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob(METADATA), *folder.glob(f"main_data/{METADATA}")])


def read_reflacx(folder: Path, images: Path | None = None) -> Iterator[tuple[float, Readings]]:
    """Batches of readings, each with the fraction read so far. Those whose gaze was discarded are left out."""
    rows = []
    for table in (read_table(path, ["id", "image"]) for path in metadata_files(folder)):
        discarded = "eye_tracking_data_discarded"
        table = table.where(~table.flags(discarded)) if table.has(discarded) else table
        sizes = _columns(table, ["image_size_x", "image_size_y"])
        for row, (name, image) in enumerate(zip(table.texts("id"), table.texts("image"), strict=True)):
            places = [table.path.parent / name, table.path.parent / "main_data" / name]
            if not (reading := next((place for place in places if name and place.is_dir()), None)):
                raise table.error(row, f'the reading "{name}" has no folder beside this file.')
            roots = [root for root in (images, table.path.parent, folder, folder.parent) if root]
            rows.append((reading, _find_image(image, roots), None if sizes is None else sizes[row]))
    if not rows:
        raise InputError(f"{folder}: its metadata lists no reading with gaze.")
    for first in range(0, len(rows), READINGS_AT_ONCE):
        readings = Readings()
        for reading, path, size in rows[first : first + READINGS_AT_ONCE]:
            _add(readings, reading, path, size)
        yield first / len(rows), readings


def _find_image(name: str, roots: Sequence[Path]) -> Path | None:
    """The metadata gives PhysioNet's whole path, and a download may begin anywhere along it."""
    parts = PurePosixPath(name).parts
    tried = (root.joinpath(*parts[skip:]) for root in roots for skip in range(len(parts)))
    return next((path for base in tried for path in (base, base.with_suffix(".jpg")) if path.is_file()), None)


def _add(readings: Readings, folder: Path, image: Path | None, size: Floats | None) -> None:
    times = ["timestamp_start_fixation", "timestamp_end_fixation"]
    table = read_table(folder / "fixations.csv", [*times, "x_position", "y_position"])
    table = table.where(np.isfinite(table.numbers("x_position") + table.numbers("y_position")))
    origin = readings.views[-1].end + PAUSE_S if readings.views else 0.0
    starts, ends = (origin + table.numbers(name, complete=True) for name in times)
    table.refuse(np.diff(starts, prepend=-np.inf) < 0, times[0], "is earlier than the row before")
    table.refuse(ends - origin > 3600, times[1], "is more than an hour; times must be seconds")
    pixels = np.column_stack([table.numbers("x_position"), table.numbers("y_position")])
    words = _words(folder / "timestamps_transcription.csv", origin)

    index = len(readings.stacks)
    if image:
        # Two readings of one radiograph are not one study: each reader's findings count anew.
        stack: Stack = replace(open_images(image)[0], study_key=folder.name, frame_of_reference="")
    else:
        columns, rows = pixels.max(axis=0, initial=0) + 100 if size is None else size
        stack = UnseenImage(Geometry((1, int(rows), int(columns)), np.eye(4), in_patient=False))
    _, rows, columns = stack.geometry.shape
    placements = _placements(table, rows, columns)

    end = max([origin + 1, *ends, *(word.end for word in words)])
    changes = [next(run) for _, run in groupby(range(len(table)), placements.__getitem__)] or [0]
    edges = [origin, *starts[changes[1:]], end]
    shown = placements or [_whole(rows, columns)]
    readings.views += [View(edges[k], edges[k + 1], index, 0, shown[row]) for k, row in enumerate(changes)]
    rects = np.reshape([placement.rect for placement in placements], (-1, 4))
    readings.gaze.append(
        _samples(starts, ends, rects[:, :2] + (pixels + 0.5) * rects[:, 2:] / [columns, rows], origin, end)
    )
    readings.stacks.append(stack)
    readings.transcripts.append(words)
    ellipses = read_table(folder / "anomaly_location_ellipses.csv", EDGES)
    for x_min, y_min, x_max, y_max in np.column_stack([ellipses.numbers(edge, complete=True) for edge in EDGES]):
        low, high = np.sort([[x_min, y_min, 0], [x_max, y_max, 0]], axis=0)
        readings.lesions.append(Lesion(index, low, high, is_ellipse=True))


def _columns(table: Table, names: Sequence[str]) -> Floats | None:
    if not all(table.has(name) for name in names):
        return None
    return np.column_stack([table.numbers(name, complete=True) for name in names])


def _placements(table: Table, rows: int, columns: int) -> list[Placement]:
    """For each fixation, from the part of the image that was shown and where it lay on the screen."""
    shown = _columns(table, [f"{edge}_shown_from_image" for edge in EDGES])
    drawn = _columns(table, [f"{edge}_in_screen_coordinates" for edge in EDGES])
    if shown is None or drawn is None:
        return [_whole(rows, columns)] * len(table)
    parts, extents = shown[:, 2:] - shown[:, :2], drawn[:, 2:] - drawn[:, :2]
    table.refuse(np.minimum(parts, extents).min(axis=1) <= 0, "xmax_shown_from_image", "leaves nothing shown")
    zoom = extents / parts
    rects = np.column_stack([drawn[:, :2] - shown[:, :2] * zoom, zoom * [columns, rows]]).tolist()
    clips = np.column_stack([drawn[:, :2], extents]).tolist()
    return [Placement(Rect(*rect), Rect(*clip)) for rect, clip in zip(rects, clips, strict=True)]


def _whole(rows: int, columns: int) -> Placement:
    zoom = min(SCREEN.width_px / columns, SCREEN.height_px / rows)
    return Placement(Rect((SCREEN.width_px - columns * zoom) / 2, 0, columns * zoom, rows * zoom))


def _samples(starts: Floats, ends: Floats, points: Floats, origin: float, end: float) -> Floats:
    """Rows of time, x and y that hold each fixation's position and are lost between fixations."""
    time = np.arange(origin, end, 1 / RATE)
    latest = np.searchsorted(starts, time, side="right") - 1
    latest[time >= np.append(ends, -np.inf)[latest]] = -1
    return np.column_stack([time, np.vstack([points, [np.nan, np.nan]])[latest]])


def _words(path: Path, origin: float) -> list[Word]:
    """REFLACX lists punctuation as words of their own."""
    times = ["timestamp_start_word", "timestamp_end_word"]
    table = read_table(path, ["word", *times])
    starts, ends = ((origin + table.numbers(name, complete=True)).tolist() for name in times)
    words: list[Word] = []
    for text, start, end in zip(table.texts("word"), starts, ends, strict=True):
        if any(character.isalnum() for character in text):
            words.append(Word(text, start, end))
        elif words:
            words[-1] = replace(words[-1], text=words[-1].text + text)
    return words
