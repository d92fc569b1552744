"""The view log, from the stimuli that a tracker's export names."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from gazemark.gaze.folder.displays import existing_slice
from gazemark.gaze.folder.images import ImageShelf
from gazemark.gaze.folder.manifest import Manifest, ScreenEntry
from gazemark.gaze.readers.plugin import Stimulus
from gazemark.gaze.recording import View
from gazemark.platform.errors import InputError
from gazemark.platform.table_layout import listed
from gazemark.studies.coordinates import Placement, Rect
from gazemark.studies.stack import Stack

ENDINGS = ("", ".png", ".jpg", ".jpeg", ".dcm")
FOLDERS = ("", "images/", "stimuli/")


def stimulus_views(
    path: Path, stimuli: Sequence[Stimulus], manifest: Manifest, shelf: ImageShelf, track: int
) -> list[View]:
    images = {name: _image_of(name, manifest, shelf) for name in dict.fromkeys(shown.name for shown in stimuli)}
    # Calibrations and instructions have neither a place nor a file's ending. Anything else should have been found.
    missing = [
        shown.name
        for shown in stimuli
        if images[shown.name] is None and (shown.rect or PureWindowsPath(shown.name).suffix)
    ]
    if missing:
        raise InputError(
            f"{path}: no image was found for the stimuli {listed(list(dict.fromkeys(missing)))}. Give each a file "
            'under "stimuli" in recording.json, or "" if it is not an image to label.'
        )
    views = []
    for shown in stimuli:
        if image := images[shown.name]:
            try:
                stack = shelf.index(image)
                index = existing_slice(image, shelf.stacks[stack], None)
                rect = _rect(shown, shelf.stacks[stack], manifest.stimulus_layout, manifest.tracks[track].screen)
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
            views.append(View(shown.start, shown.end, stack, index, Placement(rect), track))
    return views


def _image_of(name: str, manifest: Manifest, shelf: ImageShelf) -> str | None:
    """Exports name a picture by its path on the stimulus computer, or without its ending."""
    if name in manifest.stimuli:
        return manifest.stimuli[name]
    parts = [part for part in PureWindowsPath(name).parts if part.strip("./\\") and ":" not in part]
    tails = ("/".join(parts[first:]) for first in range(max(0, len(parts) - 4), len(parts)))
    guesses = (f"{folder}{tail}{ending}" for tail in tails for folder in FOLDERS for ending in ENDINGS)
    return next(filter(shelf.is_file, guesses), None)


def _rect(stimulus: Stimulus, stack: Stack, layout: str | None, screen: ScreenEntry) -> Rect:
    _, height, width = stack.geometry.shape
    if stimulus.rect and stimulus.rect.width > 0 and stimulus.rect.height > 0:
        return stimulus.rect
    if stimulus.corner:
        return Rect(*stimulus.corner, width, height)
    if stimulus.centre:
        return _around(*stimulus.centre, width, height)
    if layout == "fill":
        return Rect(0, 0, screen.width_px, screen.height_px)
    if layout:
        scale = min(screen.width_px / width, screen.height_px / height) if layout == "fit" else 1
        return _around(screen.width_px / 2, screen.height_px / 2, width * scale, height * scale)
    raise InputError(
        f'does not say where "{stimulus.name}" lay on the screen. '
        'Set "stimulus_layout" in recording.json to fit, fill or centre, or supply "displays".'
    )


def _around(x: float, y: float, width: float, height: float) -> Rect:
    return Rect(x - width / 2, y - height / 2, width, height)
