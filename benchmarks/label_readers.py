"""A simulated reader, whose habits, screens and tracker can all be varied. It speaks as timed words, with no audio."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from benchmarks.label_cases import Case, Cases, brain_slices
from gazemark.annotations.evaluation.scoring import Lesion
from gazemark.demo.eyes import Look, Tracker, fixation_seconds, measure
from gazemark.gaze.recording import Recording, Screen, Target, Track, View
from gazemark.speech.words import Word
from gazemark.studies.coordinates import Floats, ImagePoints, Placement, Rect, image_to_screen

FIRST = (
    "There is a * in the @.",
    "In the @ I see a well defined *.",
    "Probable * in the @.",
    "No midline shift, but there is a * in the @.",
    "Okay, so, this shows an enhancing *.",
    "A rounded * is present.",
)
FURTHER = ("There is another * in the @.", "I also see a * in the @.", "A second * is present.", "There is a *.")
AGAIN = ("The * measures two centimeters.", "This * enhances.")
AS_IF_NEW = ("There is a *.", "I see an enhancing *.", "A * of two centimeters.")
ASIDES = ("No hemorrhage.", "There is no mass effect.", "The ventricles are normal.", "Let me check the skull base.")
NORMAL = ("No mass or lesion is seen.", "There is no evidence of tumor.", "This is unremarkable.")
PLACES = [f"{side} {lobe} lobe" for side in ("left", "right") for lobe in ("frontal", "parietal", "temporal")]


@dataclass(frozen=True)
class Habits:
    cases: Callable[[np.random.Generator, str], Cases] = brain_slices
    screen: Screen = field(default_factory=lambda: Screen(1920, 1080, 527, 650))
    viewports: int = 1
    """Side by side, each with another patient."""
    screens: int = 1
    tracker: Tracker = field(default_factory=Tracker)
    offset_mm: float = 10
    """In a random direction."""
    source: str = "file"
    lead_s: tuple[float, float] = (0, 3)
    """How long before the keyword the eyes would have been most surely on the lesion."""
    dwell_s: tuple[float, float] = (1.5, 3.5)
    loyalty: float = 0.8
    """The share of a dwell's fixations that stay on its object."""
    distractions: float = 0.5
    """The chance of a dwell on something normal, before and again after the findings."""
    repeats: float = 0.15
    again: tuple[str, ...] = AGAIN
    """How a lesion is named a second time."""
    spills: float = 0.0
    """The chance of turning to the next image in mid-sentence."""
    dropouts: float = 0.0
    """The chance that the tracker loses the eyes for a whole finding."""
    zooms: float = 0.0
    has_targets: bool = False


@dataclass(frozen=True)
class Reading:
    recording: Recording
    words: list[Word]
    lesions: list[Lesion]


def simulate(habits: Habits, cases: Cases, images: int, rng: np.random.Generator) -> Reading:
    reader = _Reader(habits, rng)
    if habits.has_targets:
        reader.validate()
    for _ in range(-(-images // (habits.viewports * habits.screens))):
        reader.read(list(islice(cases, habits.viewports * habits.screens)))
    return reader.finish()


class _Reader:
    def __init__(self, habits: Habits, rng: np.random.Generator) -> None:
        self.habits, self.rng = habits, rng
        self.time = self.spoken_until = 0.0
        self.looks: list[tuple[int, Look]] = []
        self.views: list[View] = []
        self.shown: dict[int, View] = {}
        self.cases: list[Case] = []
        self.words: list[Word] = []
        self.targets: list[Target] = []
        self.lost: list[tuple[float, float]] = []

    def validate(self) -> None:
        for x, y in np.array([(0.5, 0.5), (0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]).tolist():
            target = Target(
                self.time, self.time + 1.2, x * self.habits.screen.width_px, y * self.habits.screen.height_px
            )
            self.targets.append(target)
            self.looks.append((0, Look(self.time + 0.25, target.x, target.y)))
            self.time = target.end

    def read(self, cases: Sequence[Case]) -> None:
        for slot, case in enumerate(cases):
            self.cases.append(case)
            view = View(self.time, np.inf, len(self.cases) - 1, len(case.volume) // 2, self._fitted(slot, case))
            self.shown[view.stack] = replace(view, track=slot // self.habits.viewports, window=case.window)
        for stack in list(self.shown):
            self._read_one(stack)
        self.views += [replace(view, end=self.time) for view in self.shown.values()]
        self.shown.clear()

    def finish(self) -> Reading:
        habits, tracks = self.habits, []
        for index in range(habits.screens):
            looks = [look if track == index else Look(look.start, np.nan, np.nan) for track, look in self.looks]
            angle = self.rng.uniform(0, 2 * np.pi)
            tracker = replace(
                habits.tracker, offset_mm=tuple(habits.offset_mm * np.array([np.cos(angle), np.sin(angle)]))
            )
            samples = measure(looks, self.time, habits.screen, tracker, self.rng)
            for interval in self.lost:
                samples.points[slice(*np.searchsorted(samples.time, interval))] = np.nan
            tracks.append(Track(habits.screen, samples, () if index else tuple(self.targets), habits.source))
        lesions = [
            Lesion(stack, voxels.min(axis=0), voxels.max(axis=0))
            for stack, case in enumerate(self.cases)
            for voxels in case.lesions
        ]
        return Reading(
            Recording(tracks, sorted(self.views, key=lambda view: view.start), self.cases), self.words, lesions
        )

    def _read_one(self, stack: int) -> None:
        habits, rng, case = self.habits, self.rng, self.cases[stack]
        self._search(stack, self.time + rng.uniform(1, 3))
        self._maybe_distracted(stack)
        if not case.lesions:
            self._say(rng.choice(NORMAL), self.time)
        places, began = rng.permutation(PLACES), self.time
        for number, voxels in enumerate(case.lesions):
            began = self._report(stack, voxels, rng.choice(FURTHER if number else FIRST).replace("@", places[number]))
            if rng.random() < habits.repeats:
                began = self._report(stack, voxels, rng.choice(habits.again))
        if rng.random() < habits.spills:
            self._search(stack, rng.uniform(began + 0.2, max(self.spoken_until, began + 0.2)))
        else:
            self._maybe_distracted(stack)
            self._search(stack, self.spoken_until + rng.uniform(0, 1.5))

    def _report(self, stack: int, voxels: Floats, sentence: str) -> float:
        """Dwell on a lesion and name it. Gives the time at which the sentence begins."""
        habits, rng = self.habits, self.rng
        opening = self._seconds(sentence[: sentence.index("*")].split()).sum()
        dwell, lead = rng.uniform(*habits.dwell_s), rng.uniform(*habits.lead_s)
        self._scroll(stack, round(voxels[:, 2].mean()))
        home = self.shown[stack].placement
        if rng.random() < habits.zooms:
            self._change(stack, placement=self._zoomed(stack, voxels.mean(axis=0)))
        earliest = max(self.spoken_until + 0.3, self.shown[stack].start + 0.3)
        self._search(stack, earliest + opening - lead - dwell + 0.6)
        keyword = self.time + dwell - 0.6 + lead
        if rng.random() < habits.dropouts:
            self.lost.append((self.time - 1, keyword + 1))
        self._dwell(stack, voxels, self.time + dwell)
        self._change(stack, placement=home)
        self._say(sentence.replace("*", rng.choice(self.cases[stack].finding)), keyword - opening)
        return keyword - opening

    def _maybe_distracted(self, stack: int) -> None:
        if self.rng.random() < self.habits.distractions:
            around = self._anywhere(stack) + self.rng.normal(0, 3, (20, 3)) * [1, 1, 0]
            self._dwell(stack, around, self.time + self.rng.uniform(1, 2.5))
            if self.rng.random() < 0.6:
                self._say(self.rng.choice(ASIDES), self.time - 1.5 + self.rng.uniform(*self.habits.lead_s))

    def _dwell(self, stack: int, voxels: Floats, until: float) -> None:
        while self.time < until:
            voxel = self.rng.choice(voxels)
            if np.ptp(voxels[:, 2]) and self.rng.random() < 0.4:
                self._change(stack, slice=int(voxel[2]))
            self._look(stack, voxel if self.rng.random() < self.habits.loyalty else self._anywhere(stack), 0.36)

    def _search(self, stack: int, until: float) -> None:
        while self.time < until:
            self._look(stack, self._anywhere(stack), 0.26)

    def _scroll(self, stack: int, to: int) -> None:
        while gap := to - self.shown[stack].slice:
            self._change(stack, slice=self.shown[stack].slice + int(np.clip(gap, -3, 3)))
            self._look(stack, self._anywhere(stack), 0.2)

    def _anywhere(self, stack: int) -> Floats:
        """Bright structures draw the eye."""
        frame = self.cases[stack].volume[self.shown[stack].slice]
        tried = self.rng.integers(frame.shape, size=(12, 2))
        appeal = np.abs(frame[tried[:, 0], tried[:, 1]] - float(frame[0, 0])) + 1e-3
        row, column = self.rng.choice(tried, p=appeal / appeal.sum())
        return np.array([column, row, 0.0])

    def _look(self, stack: int, voxel: Floats, usual_seconds: float) -> None:
        view = self.shown[stack]
        x, y = image_to_screen(ImagePoints(voxel[None]), view.placement, self.cases[stack].geometry)[0]
        self.looks.append((view.track, Look(self.time, x, y)))
        self.time += fixation_seconds(self.rng, usual_seconds)

    def _change(self, stack: int, slice: int | None = None, placement: Placement | None = None) -> None:
        view = self.shown[stack]
        changed = replace(view, slice=view.slice if slice is None else slice, placement=placement or view.placement)
        if changed != view:
            if self.time > view.start:
                self.views.append(replace(view, end=self.time))
            self.shown[stack] = replace(changed, start=self.time)

    def _fitted(self, slot: int, case: Case) -> Placement:
        width, height = self.habits.screen.width_px / self.habits.viewports, self.habits.screen.height_px
        viewport = Rect(slot % self.habits.viewports * width, 0, width, height)
        side = 0.95 * min(width, height)
        return Placement(Rect(viewport.left + (width - side) / 2, (height - side) / 2, side, side), viewport)

    def _zoomed(self, stack: int, voxel: Floats) -> Placement:
        placement, factor = self.shown[stack].placement, self.rng.uniform(1.5, 3)
        x, y = image_to_screen(ImagePoints(voxel[None]), placement, self.cases[stack].geometry)[0].tolist()
        left, top, width, height = placement.rect
        rect = Rect(x - (x - left) * factor, y - (y - top) * factor, width * factor, height * factor)
        return replace(placement, rect=rect)

    def _say(self, sentence: str, start: float) -> None:
        texts = sentence.split()
        edges = max(start, self.spoken_until + 0.3) + np.append(0, np.cumsum(self._seconds(texts)))
        self.words += [Word(text, *edges[index : index + 2].tolist()) for index, text in enumerate(texts)]
        self.spoken_until = edges[-1]

    @staticmethod
    def _seconds(texts: Sequence[str]) -> Floats:
        return np.array([0.07 + 0.055 * len(text) + 0.2 * text.endswith(",") for text in texts])
