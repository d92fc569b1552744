"""A simulated reading of a head phantom, for a first look at Gazemark with no scans, tracker or microphone."""

from importlib.resources import files
from pathlib import Path

import numpy as np

from gazemark.demo.dicom import write_series
from gazemark.demo.eyes import Tracker, measure
from gazemark.demo.phantom import head_phantom
from gazemark.demo.story import FINDINGS, SCREEN, read_phantom, voxel_at
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import Recording, Track
from gazemark.studies.sources import open_images

IMAGES, AUDIO = "phantom", "dictation.ogg"


def write_demo(folder: Path) -> None:
    """Write a recording folder, with the lesions' boxes in truth.csv. It is the same at every call."""
    write_series(head_phantom(), folder / IMAGES)
    (folder / AUDIO).write_bytes(files(__name__).joinpath(AUDIO).read_bytes())
    rng = np.random.default_rng(1)
    reader = read_phantom(rng)
    track = Track(SCREEN, measure(reader.looks, reader.time, SCREEN, Tracker(), rng), source="simulated")
    recording = Recording([track], reader.views, open_images(folder / IMAGES))
    write_folder(folder, recording, [ImageSource(IMAGES)], AUDIO, simulated=True)
    (folder / "truth.csv").write_text(_truth())


def _truth() -> str:
    lines = ["image,x_min,y_min,slice_min,x_max,y_max,slice_max,keyword"]
    for finding, lesion in FINDINGS:
        low, high = (voxel_at(tuple(lesion.centre + sign * np.array(lesion.radii)))[0] for sign in (-1, 1))
        lines.append(",".join([IMAGES, *(f"{edge:.0f}" for edge in (*np.ceil(low), *np.floor(high))), finding]))
    return "\n".join(lines) + "\n"
