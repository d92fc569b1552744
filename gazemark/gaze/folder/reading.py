"""A recording folder is read whole and checked before anything is done with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazemark.gaze.folder.displays import read_displays
from gazemark.gaze.folder.images import FindStudy, ImageShelf, ImageSource, OpenImage
from gazemark.gaze.folder.manifest import MANIFEST, Manifest, TrackEntry
from gazemark.gaze.folder.stimuli import stimulus_views
from gazemark.gaze.readers.paths import named_path
from gazemark.gaze.readers.plugin import ReadOptions, Stimulus
from gazemark.gaze.readers.reading import read_gaze
from gazemark.gaze.recording import Recording, Samples, Screen, Target, Track, View
from gazemark.platform.errors import InputError
from gazemark.studies.sources import open_images

MOST_OVERRUN = 200
"""Displays in milliseconds still overlap the gaze a little, but outlast it a thousandfold."""


@dataclass(frozen=True)
class RecordingFolder:
    recording: Recording
    images: Sequence[ImageSource]
    """One for each of the recording's stacks."""
    audio: Path | None
    audio_start: float
    simulated: bool
    files: frozenset[Path] = frozenset()
    """The resolved path of everything that the folder names, and of recording.json."""


def read_folder(
    path: Path,
    open_image: OpenImage = open_images,
    *,
    audio_duration: Callable[[Path], float] | None = None,
    within: Path | None = None,
    find_study: FindStudy | None = None,
) -> RecordingFolder:
    """Read the folder at `path`, which may also be its recording.json.

    With `audio_duration`, the audio is checked against the displays. With `within`, no file outside that folder is
    opened. `find_study` is asked about each `image` that is not a file.
    """
    folder = path.parent if path.name == MANIFEST else path
    if not (folder / MANIFEST).is_file():
        cause = f"has no {MANIFEST}, so it is not a recording folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder}: {cause}.")
    manifest_file = _part(folder, "manifest", MANIFEST, within)
    manifest = Manifest.load(manifest_file)
    shelf = ImageShelf(folder, within, open_image, find_study)
    files = [_part(folder, "gaze", entry.gaze, within) for entry in manifest.tracks]
    audio = _part(folder, "audio", manifest.audio, within) if manifest.audio else None
    displays = _part(folder, "displays", manifest.displays, within) if manifest.displays else None

    tracks, views = [], read_displays(displays, shelf, len(files)) if displays else []
    for index, (file, entry) in enumerate(zip(files, manifest.tracks, strict=True)):
        track, stimuli = _read_track(file, entry, within)
        tracks.append(track)
        if not displays:
            views += stimulus_views(file, stimuli, manifest, shelf, index)
        if len(track.samples) and (shown := [view for view in views if view.track == index]):
            start, end = track.samples.time[[0, -1]]
            _check_overlap(file, "gaze", start, end, shown)
            if displays and not entry.is_exported:
                _check_seconds(displays, start, end, shown)
    if not views:
        cause = "has no rows" if displays else 'names no "displays", and the gaze file names no image that was shown'
        raise InputError(f"{displays or folder / MANIFEST}: {cause}.")
    if audio and audio_duration:
        _check_overlap(audio, "audio", manifest.audio_start, manifest.audio_start + audio_duration(audio), views)
    recording = Recording(tracks, sorted(views, key=lambda view: view.start), shelf.stacks)
    parts = [manifest_file, *files, audio, displays, *(image.path for image in shelf.sources)]
    named = frozenset(part.resolve() for part in parts if part)
    return RecordingFolder(recording, shelf.sources, audio, manifest.audio_start, manifest.simulated, named)


def _part(folder: Path, role: str, name: str, within: Path | None) -> Path:
    try:
        path = named_path(folder, name, within, keep_name=True)
    except InputError as error:
        raise InputError(f"{folder / MANIFEST}: {error}") from error
    if not path.is_file():
        raise InputError(f'{folder / MANIFEST}: the {role} file "{name}" does not exist.')
    return path


def _read_track(path: Path, entry: TrackEntry, within: Path | None) -> tuple[Track, Sequence[Stimulus]]:
    screen = Screen(**entry.screen.model_dump())
    options = ReadOptions((screen.width_px, screen.height_px), screen.width_mm, screen.distance_mm, entry.part, within)
    gaze = read_gaze(path, options, entry.mapping)
    samples, stimuli = gaze.samples, gaze.stimuli
    if not len(samples) and not entry.is_exported:
        raise InputError(f"{path}: holds no gaze samples.")
    if gaze.restarts:
        raise InputError(
            f"{path}: its clock starts again part of the way through, so it cannot be matched with what was shown. "
            "Make a recording folder for each stretch."
        )
    if entry.gaze_start is not None and len(samples):
        shift = entry.gaze_start - float(samples.time[0])
        samples = Samples(samples.time + shift, samples.points)
        stimuli = [replace(shown, start=shown.start + shift, end=shown.end + shift) for shown in stimuli]
    targets = tuple(Target(**target.model_dump()) for target in entry.targets)
    return Track(screen, samples, targets, entry.source or gaze.source), stimuli


def _check_seconds(displays: Path, gaze_start: float, gaze_end: float, views: Sequence[View]) -> None:
    last = max(view.end for view in views)
    if last - gaze_start > MOST_OVERRUN * max(gaze_end - gaze_start, 1):
        raise InputError(
            f"{displays}: its times run to {last:.0f} s, but the gaze ends at {gaze_end:.0f} s. "
            "The displays must be in seconds."
        )


def _check_overlap(path: Path, stream: str, start: float, end: float, views: Sequence[View]) -> None:
    if not any(view.start <= end and start <= view.end for view in views):
        first, last = min(view.start for view in views), max(view.end for view in views)
        raise InputError(
            f"{path}: the clocks do not overlap. The {stream} runs from {start:.3f} to {end:.3f} s, but images were "
            f'shown from {first:.3f} to {last:.3f} s. Set "{stream}_start" in {MANIFEST} to the time of its first '
            "sample on the displays' clock, and check that the displays are in seconds."
        )
