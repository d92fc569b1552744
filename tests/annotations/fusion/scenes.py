"""Small readings in which the test says exactly where the eyes go."""

from dataclasses import dataclass, field

import numpy as np

from gazemark.annotations.fusion import fuse
from gazemark.demo.eyes import Look, Tracker, measure
from gazemark.gaze.recording import Recording, Screen, Track, View
from gazemark.speech.mentions import find_mentions
from gazemark.speech.words import Word
from gazemark.studies.coordinates import Geometry, ImagePoints, Placement, Rect, image_to_screen

SCREEN = Screen(1920, 1080, 480, 650)
ROWS, COLUMNS = 200, 240
FITTED = Placement(Rect(300, 40, 1200, 1000))
"""A pixel is 1.25 mm on the screen."""
OBLIQUE = np.array([[0.8, 0, 0, -70], [0, 0.64, -1.8, 20], [0, 0.48, 2.4, 5], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Image:
    volume: np.ndarray
    geometry: Geometry
    study_key: str = "study"
    frame_of_reference: str = ""
    number: int | None = None
    phase: int = 0
    modality: str = "MR"

    def frame(self, index):
        return self.volume[index]


def picture(*discs, radius=9, value=220):
    """Noisy grey, with a disc at each (x, y)."""
    pixels = np.random.default_rng(len(discs)).normal(120, 2, (1, ROWS, COLUMNS))
    pixels[0, 0, :40] = 1
    y, x = np.indices((ROWS, COLUMNS))
    for centre in discs:
        pixels[0, np.hypot(x - centre[0], y - centre[1]) <= radius] = value
    pixels[0, :4] = np.linspace(0, 255, COLUMNS)
    return Image(pixels, Geometry(pixels.shape, np.eye(4), in_patient=False))


def scan(slices=30, affine=OBLIQUE, study="study", frame="frame"):
    shape = slices, ROWS, COLUMNS
    return Image(np.zeros(shape), Geometry(shape, affine), study, frame)


@dataclass
class Scene:
    offset_mm: tuple = (0, 0)
    rate: float = 60
    source: str = "file"
    time: float = 0.0
    stacks: list = field(default_factory=list)
    views: list = field(default_factory=list)
    looks: list = field(default_factory=list)
    words: list = field(default_factory=list)
    targets: list = field(default_factory=list)
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(3))

    def show(self, image, slice_index=0, placement=FITTED, track=0, beside=False):
        if image not in self.stacks:
            self.stacks.append(image)
        if not beside:
            for view in self.views:
                view["end"] = min(view["end"], self.time)
        stack = self.stacks.index(image)
        self.views.append(
            {
                "start": self.time,
                "end": 1e6,
                "stack": stack,
                "slice": slice_index,
                "placement": placement,
                "track": track,
            }
        )
        return self

    def dwell(self, point, seconds=2.1, view=-1):
        shown = self.views[view]
        geometry = self.stacks[shown["stack"]].geometry
        x, y = image_to_screen(ImagePoints(np.array([[*point, 0.0]])), shown["placement"], geometry)[0]
        return self.stare(x, y, seconds, shown["track"])

    def stare(self, x, y, seconds, track=0):
        self.looks += [(track, Look(self.time + step, x, y)) for step in np.arange(0, seconds - 0.01, 0.3)]
        self.time += seconds
        return self

    def search(self, seconds):
        for _ in range(round(seconds / 0.25)):
            self.dwell(self.rng.uniform(10, [COLUMNS - 10, ROWS - 10]), 0.25)
        return self

    def lose(self, seconds):
        return self.stare(np.nan, np.nan, seconds)

    def say(self, sentence, after=-1.0):
        """The sentence begins so many seconds from now, at four words a second."""
        start = self.time + after
        self.words += [Word(text, start + i / 4, start + (i + 1) / 4) for i, text in enumerate(sentence.split())]
        return self

    def recording(self):
        tracker = Tracker(self.rate, self.offset_mm, 0, 1, 0, scatter_mm=2, noise_mm=0.5, blinks_per_minute=0)
        tracks = []
        for index in range(max(view["track"] for view in self.views) + 1):
            looks = [look if track == index else Look(look.start, np.nan, np.nan) for track, look in self.looks]
            samples = measure(looks, self.time, SCREEN, tracker, np.random.default_rng(0))
            tracks.append(Track(SCREEN, samples, tuple(self.targets), self.source))
        views = [View(**view | {"end": min(view["end"], self.time)}) for view in self.views]
        return Recording(tracks, views, self.stacks)

    def labels(self, method="default", corrections=()):
        return fuse(self.recording(), find_mentions(self.words), method, corrections)


def miss(label, point):
    """Pixels between a label and a point."""
    return np.hypot(label.point.x - point[0], label.point.y - point[1])
