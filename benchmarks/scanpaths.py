"""Simulated gaze whose true fixations are known."""

import numpy as np

from gazemark.gaze.fixations import Fixations
from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import ScreenPoints

SCREEN = Screen(1920, 1080, 527, 650)


def simulate(seconds: float, rate: float, noise_degrees: float, seed: int = 0) -> tuple[Samples, Fixations]:
    """Fixations of 150 to 600 ms, 2 to 10 degrees apart, with white noise on each axis and a blink every 5 s or so."""
    random, degree = np.random.default_rng(seed), SCREEN.pixels_per_degree
    count = int(seconds / 0.15) + 1
    sizes, spots = random.uniform(2, 10, count), [np.array([900.0, 500.0])]
    for size, turn in zip(sizes[:-1], random.uniform(-1.5, 1.5, count), strict=False):
        inwards = np.arctan2(*((960, 540) - spots[-1])[::-1]) + turn
        spots.append(spots[-1] + size * degree * np.array([np.cos(inwards), np.sin(inwards)]))
    blinks = random.random(count) < 0.08
    stays, moves = random.uniform(0.15, 0.6, count), np.where(blinks, 0.2, 0.021 + 0.0022 * sizes)
    starts = np.append(0, np.cumsum(stays + moves)[:-1])
    begun = np.searchsorted(starts, seconds)
    truth = Fixations(starts[:begun], (starts + stays)[:begun], ScreenPoints(np.array(spots[:begun])))

    time = np.arange(round(seconds * rate)) / rate
    latest = np.searchsorted(starts, time, "right") - 1
    progress = np.clip((time - truth.end[latest]) / moves[latest], 0, 1)
    steps = np.diff(truth.points, axis=0, append=truth.points[-1:])
    points = truth.points[latest] + steps[latest] * ((1 - np.cos(np.pi * progress)) / 2)[:, None]
    points += random.normal(0, noise_degrees * degree, points.shape)
    points[blinks[latest] & (progress > 0)] = np.nan
    return Samples(time, ScreenPoints(points)), truth


def matched(found: Fixations, truth: Fixations) -> tuple[float, float]:
    """The shares of true and of found fixations that have a partner: half their joint time, and within a degree."""
    partner = np.clip(np.searchsorted(truth.start, (found.start + found.end) / 2) - 1, 0, None)
    start, end = truth.start[partner], truth.end[partner]
    both = np.minimum(end, found.end) - np.maximum(start, found.start)
    either = np.maximum(end, found.end) - np.minimum(start, found.start)
    is_near = np.hypot(*(found.points - truth.points[partner]).T) < SCREEN.pixels_per_degree
    hits = np.count_nonzero(is_near & (both > either / 2))
    return hits / len(truth), hits / max(1, len(found))
