"""The fit from a tracker's coordinates to the pixels of its monitor, and the error that is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gazemark.gaze.recording import Screen
from gazemark.gaze.streams.states import Page, transformed
from gazemark.platform.errors import InputError
from gazemark.studies.coordinates import Floats

FEWEST_SAMPLES = 5
GOOD_DEGREES = 1.0
FAIR_DEGREES = 2.0
LEAST_SPREAD = 0.02
"""Gaze that spreads over less of the screen than this, along its narrowest direction, did not follow the targets."""


@dataclass(frozen=True)
class Look:
    """A target in CSS pixels of the page, and the tracker's valid samples while it was shown."""

    x: float
    y: float
    samples: Sequence[Sequence[float]]


@dataclass(frozen=True)
class TargetError:
    x: float
    y: float
    gaze: tuple[float, float] | None
    error_degrees: float | None


@dataclass(frozen=True)
class Accuracy:
    error_degrees: float
    error_mm: float
    verdict: Literal["good", "fair", "poor"]
    targets: list[TargetError]


EXACT = Accuracy(0, 0, "good", [])


def calibrate(looks: Sequence[Look], page: Page, screen: Screen) -> tuple[Floats, Accuracy]:
    """An affine fit, as a 2x3 matrix. Trackers remove their own distortion, so more terms would fit only noise."""
    if len(looks) not in (5, 9):
        raise InputError(f"A calibration needs 5 or 9 targets, not {len(looks)}.")
    gaze, targets = _measured(looks, page, fewest=max(5, len(looks) - 2))
    if _narrowest_spread(targets) < LEAST_SPREAD * screen.height_px:
        raise InputError("The targets lie too close together. Enlarge the window and calibrate again.")
    if _narrowest_spread(gaze) < LEAST_SPREAD:
        raise InputError("The tracker's gaze did not follow the targets. Check that it sees your eyes on this screen.")
    design = np.column_stack([gaze, np.ones(len(gaze))])
    inverse = np.linalg.pinv(design)
    matrix = (inverse @ targets).T
    # A fit flatters the targets that it was fitted to. Dividing by this undoes that (studentised residuals).
    flattery = np.sqrt(np.clip(1 - np.diag(design @ inverse), 0.01, 1))
    return matrix, _accuracy(looks, transformed(gaze, matrix), targets, flattery, page, screen)


def check_drift(matrix: Floats, looks: Sequence[Look], page: Page, screen: Screen) -> Accuracy:
    gaze, targets = _measured(looks, page, fewest=1)
    return _accuracy(looks, transformed(gaze, matrix), targets, np.ones(len(gaze)), page, screen)


def _was_seen(look: Look) -> bool:
    return len(look.samples) >= FEWEST_SAMPLES


def _measured(looks: Sequence[Look], page: Page, fewest: int) -> tuple[Floats, Floats]:
    """The median gaze at each target that the tracker saw, and those targets on the monitor."""
    seen = [look for look in looks if _was_seen(look)]
    if len(seen) < fewest:
        raise InputError(
            f"The tracker saw your eyes at only {len(seen)} of {len(looks)} targets. Check your position and try again."
        )
    gaze = np.array([np.median(look.samples, axis=0) for look in seen])
    return gaze, transformed(np.array([(look.x, look.y) for look in seen], float), page.to_screen)


def _narrowest_spread(points: Floats) -> float:
    return float(np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[-1] / np.sqrt(len(points)))


def _accuracy(
    looks: Sequence[Look], gaze: Floats, targets: Floats, flattery: Floats, page: Page, screen: Screen
) -> Accuracy:
    millimetres = np.linalg.norm(gaze - targets, axis=1) / screen.pixels_per_mm / flattery
    degrees = np.degrees(_angles(gaze, targets, screen)) / flattery
    seen = zip(((gaze - (page.left, page.top)) / page.ratio).tolist(), degrees.tolist(), strict=True)
    errors = []
    for look in looks:
        point, error = next(seen) if _was_seen(look) else (None, None)
        errors.append(TargetError(look.x, look.y, (point[0], point[1]) if point else None, error))
    # One bad corner spoils the labels there, however good the mean.
    worst = max(degrees.mean(), degrees.max() / 2)
    verdict: Literal["good", "fair", "poor"] = (
        "good" if worst <= GOOD_DEGREES else "fair" if worst <= FAIR_DEGREES else "poor"
    )
    return Accuracy(float(degrees.mean()), float(millimetres.mean()), verdict, errors)


def _angles(gaze: Floats, targets: Floats, screen: Screen) -> Floats:
    """Between the lines of sight of an eye in front of the screen's centre."""
    centre, depth = (screen.width_px / 2, screen.height_px / 2), screen.distance_mm * screen.pixels_per_mm
    first, second = (np.column_stack([points - centre, np.full(len(points), depth)]) for points in (gaze, targets))
    return np.arctan2(np.linalg.norm(np.cross(first, second), axis=1), (first * second).sum(axis=1))
