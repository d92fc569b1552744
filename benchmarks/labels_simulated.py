"""Both fusion methods on simulated readers of real scans: `python -m benchmarks.labels_simulated [train|test]`."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks import label_cases
from benchmarks.label_readers import AS_IF_NEW, Habits, Reading, simulate
from gazemark.annotations.evaluation.report import figures, table
from gazemark.annotations.evaluation.scoring import Score, score_methods
from gazemark.annotations.fusion import VERSIONS
from gazemark.demo.eyes import Tracker
from gazemark.gaze.recording import Screen
from gazemark.speech.mentions import find_mentions
from gazemark.speech.vocabulary import DEFAULT

IMAGES = 200
CONSUMER = Habits(tracker=Tracker(rate=30, drift_mm=4, stretch=0.025, scatter_mm=7, noise_mm=3), offset_mm=15)
"""Its median error is about 18 mm."""
POINTER = Tracker(drift_mm=0, stretch=0, scatter_mm=1, noise_mm=0, blinks_per_minute=0)

SCENARIOS = {
    "eyes with the voice": (Habits(lead_s=(0, 0.5)), 100),
    "eyes 0 to 3 s ahead": (Habits(), 100),
    "eyes 3 s ahead": (Habits(lead_s=(2.6, 3.2)), 100),
    "always distracted, short dwells": (Habits(distractions=1, dwell_s=(1, 2), loyalty=0.7), 100),
    "sentences spill into the next image": (Habits(spills=0.7), 100),
    "none to three lesions an image": (Habits(label_cases.several_or_none), 100),
    "every lesion named again, as if new": (Habits(repeats=1, again=AS_IF_NEW), 100),
    "consumer tracker, 18 mm": (CONSUMER, 100),
    "500 Hz, 30-inch screen": (Habits(screen=Screen(2560, 1600, 641, 650), tracker=Tracker(rate=500)), 100),
    "10 Hz": (Habits(tracker=Tracker(rate=10)), 100),
    "3 samples in 10 lost": (Habits(tracker=Tracker(lost_share=0.3)), 100),
    "14-inch laptop": (Habits(screen=Screen(1920, 1200, 302, 550)), 100),
    "fast drift": (Habits(tracker=Tracker(drift_mm=8, drift_s=200)), 100),
    "pointer": (Habits(tracker=POINTER, offset_mm=0, source="pointer"), 100),
    "gaze lost for 1 finding in 5": (Habits(dropouts=0.2), 100),
    "two screens of two viewports": (Habits(viewports=2, screens=2), 100),
    "inverted grey scale": (Habits(label_cases.inverted), 100),
    "findings that the image does not show": (Habits(label_cases.invisible), 100),
    "MRI and CT volumes, scrolled and zoomed": (Habits(label_cases.volumes, zooms=0.5), 10),
    "small lung nodules, zoomed": (Habits(label_cases.lung_mosaics, zooms=1), 25),
    "20 images a reading": (Habits(), 20),
    "5 images a reading": (Habits(), 5),
    "one image a reading": (Habits(), 1),
    "one image, consumer tracker": (CONSUMER, 1),
    "the same after 5 validation targets": (replace(CONSUMER, has_targets=True), 1),
}
"""Habits, and images in a reading."""


def readings(habits: Habits, length: int, split: str) -> Iterator[Reading]:
    rng = np.random.default_rng(["train", "test"].index(split))
    cases = habits.cases(rng, split)
    return (simulate(habits, cases, length, rng) for _ in range(IMAGES // length))


def main(split: str) -> None:
    rows = []
    for name, (habits, length) in SCENARIOS.items():
        scores = dict.fromkeys(VERSIONS, Score())
        for reading in readings(habits, length, split):
            mentions = find_mentions(reading.words, DEFAULT)
            for method, score in score_methods(reading.recording, mentions, reading.lesions).items():
                scores[method] += score
        paper = {f"paper's {key}": figures(scores["paper"])[key] for key in ("recall", "precision")}
        rows.append({"reader": name, **figures(scores["default"]), **paper})
    print(f"Simulated readers, {IMAGES} images each, {split} split\n{table(rows)}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "test")
