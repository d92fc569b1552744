"""The recordings of Andersson et al. (2017), in which two coders labelled every sample."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat

from gazemark.gaze.fixations import Fixations, detect_fixations
from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import Floats, ScreenPoints

SCREEN = Screen(1024, 768, 380, 670)
CODERS = ("RA", "MN")
TUNING_VIEWERS = ("TH34", "TL28", "UH27", "UH33", "UL23", "UL39")
"""The detector's thresholds were chosen on these people's recordings alone."""


@dataclass(frozen=True)
class Coded:
    is_for_tuning: bool
    samples: Samples
    is_fixation: NDArray[np.bool_]


def load_coded(data: Path, coder: str) -> list[Coded]:
    recordings = []
    for path in sorted((data / "lund2013").glob(f"*_{coder}.mat")):
        rows = loadmat(path, simplify_cells=True)["ETdata"]["pos"]
        rows = rows[rows[:, 0] > 0]  # One file ends in rows of zeros.
        points = np.where((rows[:, 3:5] == 0).all(axis=1, keepdims=True), np.nan, rows[:, 3:5])
        samples = Samples((rows[:, 0] - rows[0, 0]) / 1e6, ScreenPoints(points))
        recordings.append(Coded(path.name.startswith(TUNING_VIEWERS), samples, rows[:, 5] == 1))
    return recordings


def within(fixations: Fixations, time: Floats) -> NDArray[np.bool_]:
    return np.searchsorted(fixations.start, time, "right") > np.searchsorted(fixations.end, time, "left")


def kappa(ours: NDArray[np.bool_], theirs: NDArray[np.bool_]) -> float:
    chance = ours.mean() * theirs.mean() + (1 - ours.mean()) * (1 - theirs.mean())
    return float(((ours == theirs).mean() - chance) / (1 - chance))


def agreement(recordings: list[Coded]) -> float:
    """Kappa between the detector and the coder, over the samples of all these recordings."""
    ours = [within(detect_fixations(each.samples, SCREEN), each.samples.time) for each in recordings]
    return kappa(np.concatenate(ours), np.concatenate([each.is_fixation for each in recordings]))
