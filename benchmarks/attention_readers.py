"""Simulated scanners and drillers on the chest and prostate volumes, and whether the drilling index tells them apart.

python -m benchmarks.attention_readers [FOLDER]    With a folder, also writes the readings there, ready to import.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, product
from pathlib import Path

import numpy as np

from benchmarks.measuring import DATA
from gazemark.demo.eyes import Look, Tracker, fixation_seconds, measure
from gazemark.gaze.attention.analysis import Analysis
from gazemark.gaze.attention.graph import build_graph
from gazemark.gaze.attention.path import trace_paths
from gazemark.gaze.attention.search import drilling_index
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import Recording, Screen, Track, View
from gazemark.studies.coordinates import Placement, Rect
from gazemark.studies.sources import open_images
from gazemark.studies.stack import Stack

SECONDS = 90
SCREEN = Screen(1920, 1080, 527, 650)
WHOLE = [Rect(448, 28, 1024, 1024)]
QUARTERS = [Rect(left, top, 520, 520) for top in (10, 550) for left in (430, 970)]
VOLUMES = {"chest": ("chest_ct_LIDC-IDRI-0001.zip", None), "prostate": ("prostate_ProstateX-0218.zip", (5, 9, 10, 27))}


@dataclass(frozen=True)
class Habit:
    scroll_mm_per_second: float
    move_chance: float
    """That a fixation is followed by one somewhere else, and not on the same spot."""
    spread: float
    """Of the places looked at, as a share of the viewport."""


HABITS = {"scanner": Habit(3, 0.85, 0.2), "mixed": Habit(8, 0.45, 0.17), "driller": Habit(16, 0.12, 0.15)}


def simulate(stacks: Sequence[Stack], habit: Habit, seconds: float, seed: int) -> Recording:
    """A reader who scrolls to and fro through linked viewports, and prefers the first ones."""
    rng = np.random.default_rng(seed)
    rects = WHOLE if len(stacks) == 1 else QUARTERS
    count, step = stacks[0].geometry.shape[0], stacks[0].geometry.spacing[0] / habit.scroll_mm_per_second
    views, time, slices = [], 0.0, cycle([*range(count), *range(count - 2, 0, -1)])
    while time < seconds:
        end, depth = time + step * rng.uniform(0.6, 1.4), next(slices) / count
        for index, stack in enumerate(stacks):
            views.append(View(time, end, index, round(depth * stack.geometry.shape[0]), Placement(rects[index])))
        time = end
    samples = measure(list(_looks(rects[: len(stacks)], habit, time, rng)), time, SCREEN, Tracker(), rng)
    return Recording([Track(SCREEN, samples)], views, stacks)


def _looks(rects: Sequence[Rect], habit: Habit, seconds: float, rng: np.random.Generator) -> Iterator[Look]:
    liking = np.array([0.45, 0.3, 0.15, 0.1][: len(rects)])
    time, rect, place = 0.0, rects[0], np.array([0.5, 0.5])
    while time < seconds:
        if rng.random() < habit.move_chance:
            place = rng.normal(0.5, habit.spread, 2).clip(0.05, 0.95)
        if rng.random() < 0.12:
            rect = rects[rng.choice(len(rects), p=liking / liking.sum())]
        yield Look(time, rect.left + place[0] * rect.width, rect.top + place[1] * rect.height)
        time += fixation_seconds(rng)


@cache
def open_volume(volume: str) -> tuple[Path, list[Stack]]:
    name, numbers = VOLUMES[volume]
    path = DATA / "volumes" / name
    return path, [stack for stack in open_images(path) if not numbers or (stack.number in numbers and not stack.phase)]


def write_reading(folder: Path, volume: str, habit: Habit, seconds: float = SECONDS, seed: int = 0) -> None:
    path, stacks = open_volume(volume)
    images = [ImageSource(str(path), path, stack.number) for stack in stacks]
    write_folder(folder, simulate(stacks, habit, seconds, seed), images, simulated=True)


def main(folder: Path | None) -> None:
    print(f"Simulated readers, {SECONDS} s each; the range over 5 seeds")
    print("volume    habit    drilling index  error at 0.9")
    for volume, (style, habit) in product(VOLUMES, HABITS.items()):
        paths = [trace_paths(simulate(open_volume(volume)[1], habit, SECONDS, seed))[0][1] for seed in range(5)]
        indices = [drilling_index(path) or 0 for path in paths]
        errors = [Analysis(build_graph(path)).comparison_error() or 0 for path in paths]
        ranges = f"{min(indices):.2f} to {max(indices):.2f}    {min(errors):.4f} to {max(errors):.4f}"
        print(f"{volume:9} {style:8} {ranges}")
        if folder:
            write_reading(folder / f"simulated-{style}-{volume}", volume, habit)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
