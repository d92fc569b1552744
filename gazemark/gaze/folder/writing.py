"""A recording as a folder that reads back unchanged."""

import gzip
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from gazemark.gaze.folder.displays import CLIP, RECT, WINDOW
from gazemark.gaze.folder.images import ImageSource
from gazemark.gaze.folder.manifest import AS_WRITTEN, MANIFEST, VERSION, Manifest, TrackEntry
from gazemark.gaze.readers.reading import samples_frame
from gazemark.gaze.recording import Recording, Track, View

DISPLAYS = "displays.csv"


def write_folder(
    path: Path,
    recording: Recording,
    images: Sequence[ImageSource],
    audio: str | None = None,
    audio_start: float = 0.0,
    simulated: bool = False,
) -> None:
    """Write recording.json, the gaze and the displays, with every number exact.

    `images` has an entry for each stack. The caller puts the images and the audio where their names say.
    """
    path.mkdir(parents=True, exist_ok=True)
    first, *further = (_write_track(path, track, index) for index, track in enumerate(recording.tracks))
    rows = [_display(view, images[view.stack]) for view in recording.views]
    displays = pl.DataFrame(rows, infer_schema_length=None)
    displays.select(column for column in displays if column.is_not_null().any()).write_csv(path / DISPLAYS)
    manifest = Manifest(
        **first,
        version=VERSION,
        displays=DISPLAYS,
        audio=audio,
        audio_start=audio_start,
        simulated=simulated,
        further_screens=tuple(TrackEntry(**entry) for entry in further),
    )
    (path / MANIFEST).write_text(manifest.model_dump_json(indent=2, exclude_unset=True) + "\n", encoding="utf-8")


def _write_track(folder: Path, track: Track, index: int) -> dict[str, Any]:
    name = f"gaze-{index}.csv.gz" if index else "gaze.csv.gz"
    (folder / name).write_bytes(gzip.compress(samples_frame(track.samples).write_csv().encode(), 3, mtime=0))
    targets = [asdict(target) for target in track.targets]
    return {
        "gaze": name,
        "screen": asdict(track.screen),
        "mapping": AS_WRITTEN,
        "source": track.source,
        "targets": targets,
    }


def _display(view: View, image: ImageSource) -> dict[str, Any]:
    placement = view.placement
    return {
        "start": float(view.start),
        "end": float(view.end),
        "image": image.name,
        "series": image.series,
        "phase": image.phase or None,
        "slice": int(view.slice),
        **_floats(RECT, placement.rect),
        **_floats(CLIP, placement.clip),
        "flip_x": placement.flip_x or None,
        "flip_y": placement.flip_y or None,
        "rotation": placement.quarter_turns % 4 * 90 or None,
        **_floats(WINDOW, view.window),
        "screen": view.track or None,
        "patient": image.patient or None,
    }


def _floats(names: Sequence[str], values: Sequence[float] | None) -> dict[str, float | None]:
    return {name: float(values[index]) if values else None for index, name in enumerate(names)}
