"""What the demo's simulated reader says, shows and looks at. Times are seconds from the start of the audio."""

from dataclasses import dataclass, field

import numpy as np

from gazemark.demo.eyes import Look, fixation_seconds
from gazemark.demo.phantom import CHOROID_PLEXUS, DURAL_MASS, GEOMETRY, RING_MASS, SMALL_LESION, Lesion
from gazemark.demo.shapes import Point
from gazemark.gaze.recording import Screen, View
from gazemark.studies.coordinates import (
    ImagePoints,
    PatientPoints,
    Placement,
    Rect,
    image_to_screen,
    patient_to_image,
)

SCREEN = Screen(1920, 1080, 527, 650)
VIEWPORT = Rect(420, 28, 1080, 1024)
WINDOW = (450.0, 900.0)

DICTATION = (
    (1.0, "Contrast enhanced MRI of the brain."),
    (11.5, "There is a ring enhancing mass in the right frontal lobe."),
    (16.0, "The mass measures three centimeters."),
    (23.5, "There is another mass along the dura of the left parietal lobe."),
    (33.5, "I also see a small lesion in the left frontal lobe."),
    (41.5, "There is no hemorrhage."),
)
"""After a change, run scripts/speak_demo.py."""

FINDINGS = (("mass", RING_MASS), ("mass", DURAL_MASS), ("lesion", SMALL_LESION))


@dataclass
class Reader:
    rng: np.random.Generator
    views: list[View] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    time: float = 0.0
    slice: int = 0
    placement: Placement = field(default_factory=lambda: _zoomed((0, 0, 0), 1))

    def scroll(self, to: int, until: float) -> None:
        """Page through the slices while the eyes search the brain."""
        slices = np.linspace(self.slice, to, abs(to - self.slice) + 1).round().astype(int).tolist()
        pace = np.cumsum(self.rng.uniform(0.6, 1.4, len(slices)))
        ends = self.time + (until - self.time) * pace / pace[-1]
        self._look_around((0, 0, 0), (27, 36), until)
        for self.slice, end in zip(slices, ends.tolist(), strict=True):
            self._show(end)

    def search(self, until: float) -> None:
        self.scroll(self.slice, until)

    def study(self, lesion: Lesion, until: float) -> None:
        self._look_around(lesion.centre, (lesion.radii[0] / 2.5, lesion.radii[1] / 2.5), until)
        self._show(until)

    def zoom(self, centre: Point = (0, 0, 0), factor: float = 1) -> None:
        self.placement = _zoomed(centre, factor)

    def _show(self, until: float) -> None:
        self.views.append(View(self.time, until, 0, self.slice, self.placement, window=WINDOW))
        self.time = until

    def _look_around(self, centre: Point, spread_mm: tuple[float, float], until: float) -> None:
        time = self.time
        while time < until - 0.1:
            place = np.add(centre, [*(np.clip(self.rng.normal(size=2), -1.7, 1.7) * spread_mm), 0])
            x, y = image_to_screen(voxel_at(tuple(place)), self.placement, GEOMETRY)[0]
            self.looks.append(Look(time, x, y))
            time += fixation_seconds(self.rng)


def read_phantom(rng: np.random.Generator) -> Reader:
    """The eyes reach each lesion about two seconds before the voice, and have often left it by the keyword."""
    reader = Reader(rng)
    reader.scroll(27, until=6.0)
    reader.scroll(_slice_of(RING_MASS.centre), until=9.3)
    reader.study(RING_MASS, until=10.3)
    reader.zoom((-16, -18, 0), 1.6)
    reader.study(RING_MASS, until=13.6)
    reader.search(until=14.6)
    reader.study(RING_MASS, until=18.0)
    reader.zoom()
    reader.scroll(20, until=19.8)
    reader.scroll(_slice_of(DURAL_MASS.centre), until=21.3)
    reader.study(DURAL_MASS, until=24.1)
    reader.search(until=27.4)
    reader.scroll(_slice_of(SMALL_LESION.centre), until=30.6)
    reader.study(SMALL_LESION, until=31.4)
    reader.zoom((20, -28, 0), 2)
    reader.study(SMALL_LESION, until=35.6)
    reader.zoom()
    reader.scroll(_slice_of(CHOROID_PLEXUS), until=37.4)
    reader.study(Lesion(CHOROID_PLEXUS, (4, 4, 4)), until=40.2)
    reader.scroll(0, until=44.0)
    return reader


def voxel_at(point: Point) -> ImagePoints:
    return patient_to_image(PatientPoints(np.array([point], float)), GEOMETRY)


def _slice_of(point: Point) -> int:
    return round(voxel_at(point)[0, 2])


def _zoomed(centre: Point, factor: float) -> Placement:
    _, rows, columns = GEOMETRY.shape
    scale = factor * VIEWPORT.height / rows
    x, y, _ = (voxel_at(centre)[0] + 0.5).tolist()
    left, top = VIEWPORT.left + VIEWPORT.width / 2 - x * scale, VIEWPORT.top + VIEWPORT.height / 2 - y * scale
    return Placement(Rect(left, top, columns * scale, rows * scale), VIEWPORT)
