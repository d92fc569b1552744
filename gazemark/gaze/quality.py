"""How good a track's gaze is: loss, precision, calibration error and real rate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazemark.gaze.fixations import detect_fixations, sampling_interval
from gazemark.gaze.recording import Samples, Target, Track, View
from gazemark.studies.coordinates import Floats

SETTLING = 0.5
"""Seconds that the eyes get to reach a target."""
MOST_LOSS, WORST_PRECISION_DEGREES, WORST_ERROR_DEGREES, LOWEST_RATE_HZ = 0.25, 1.0, 1.5, 25.0


@dataclass(frozen=True)
class Quality:
    """A figure is None where the gaze holds nothing to measure it on."""

    samples: int
    rate_hz: float | None
    """From the time stamps, not from what the tracker claims."""
    loss: float
    """The share of the time with no valid sample, whether the tracker marked it as lost or sent nothing."""
    longest_loss: float
    precision_degrees: float | None
    """Root mean square of the steps between samples within a fixation; the median over fixations."""
    error_degrees: float | None
    """Mean distance from a validation target to the median gaze on it."""
    error_mm: float | None
    warnings: tuple[str, ...]
    """Sentences for a reviewer, where a figure is poor enough to misplace labels."""


def quality_report(track: Track, views: Sequence[View] = ()) -> Quality:
    """With the track's `views`, loss counts only the time in which an image was shown."""
    interval = sampling_interval(track.samples.time)
    rate = 1 / interval if interval else None
    loss, longest = _loss(track.samples, interval, views)
    precision = _precision(track)
    errors = [error for target in track.targets if (error := _error(track.samples, target)) is not None]
    error = float(np.mean(errors)) / track.screen.pixels_per_degree if errors else None
    warnings = []
    if loss > MOST_LOSS:
        warnings.append(f"Gaze was lost for {loss:.0%} of the time.")
    if precision and precision > WORST_PRECISION_DEGREES:
        warnings.append(f"The gaze is noisy: it moves {precision:.1f}° between samples while the eyes rest.")
    if error and error > WORST_ERROR_DEGREES:
        warnings.append(f"The gaze lay {error:.1f}° from the validation targets. Calibrate again.")
    if rate and rate < LOWEST_RATE_HZ:
        warnings.append(f"The tracker gave only {rate:.0f} samples a second.")
    error_mm = float(np.mean(errors)) / track.screen.pixels_per_mm if errors else None
    return Quality(len(track.samples), rate, loss, longest, precision, error, error_mm, tuple(warnings))


def _loss(samples: Samples, interval: float, views: Sequence[View]) -> tuple[float, float]:
    valid = samples.time[~np.isnan(samples.points[:, 0])]
    if not interval:
        return float(not len(valid)), 0.0
    spans = [(view.start, view.end) for view in views] or [(samples.time[0], samples.time[-1] + interval)]
    edges, shown = _time_shown(np.array(spans))
    # A sample stands for one interval. Steps up to half as long again are jitter, unless a lost sample lies in them.
    starts, ends = np.append(edges[0], valid + interval), np.append(valid, edges[-1])
    rows = np.flatnonzero(~np.isnan(samples.points[:, 0]))
    is_gap = (ends - starts > interval / 2) | (np.diff(rows, prepend=-1, append=len(samples)) > 1)
    lost = np.maximum(np.interp(ends[is_gap], edges, shown) - np.interp(starts[is_gap], edges, shown), 0)
    return (float(lost.sum() / shown[-1]) if shown[-1] else 0.0), float(lost.max(initial=0))


def _time_shown(spans: Floats) -> tuple[Floats, Floats]:
    """Times, and how many seconds up to each lay in one or more of the spans."""
    order = np.argsort(spans.T.ravel(), kind="stable")
    edges, open_spans = spans.T.ravel()[order], np.cumsum(np.repeat([1, -1], len(spans))[order])
    return edges, np.append(0, np.cumsum(np.diff(edges) * (open_spans[:-1] > 0)))


def _precision(track: Track) -> float | None:
    time, fixations = track.samples.time, detect_fixations(track.samples, track.screen)
    squares = np.square(np.diff(track.samples.points, axis=0)).sum(axis=1)
    sums, counts = np.append(0, np.nancumsum(squares)), np.append(0, np.cumsum(~np.isnan(squares)))
    first, last = np.searchsorted(time, fixations.start), np.searchsorted(time, fixations.end, "right") - 1
    steps = counts[last] - counts[first]
    means = (sums[last] - sums[first])[steps > 0] / steps[steps > 0]
    return float(np.sqrt(np.median(means))) / track.screen.pixels_per_degree if len(means) else None


def _error(samples: Samples, target: Target) -> float | None:
    settled = target.start + min(SETTLING, (target.end - target.start) / 2)
    points = samples.points[slice(*np.searchsorted(samples.time, [settled, target.end]))]
    points = points[~np.isnan(points[:, 0])]
    return float(np.hypot(*(np.median(points, axis=0) - (target.x, target.y)))) if len(points) else None
