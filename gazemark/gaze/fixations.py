"""Where the eyes rested. One detector for 30 to 2,000 Hz, with thresholds in degrees and seconds.

Saccades are cut out by speed, with thresholds that rise with the recording's own noise. What remains is split where its
mean position changes, which finds small saccades that noise hides and ends slow drifts. Pieces on one spot are joined.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import Floats, ScreenPoints

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Thresholds:
    speed_window: float = 0.0075
    """Seconds on either side of a step whose mean positions give its speed."""
    peak_speed: float = 30.0
    """Degrees a second that a saccade must reach."""
    edge_speed: float = 18.0
    """A saccade and its wobble last while they are faster than this."""
    peak_noise: float = 2.5
    edge_noise: float = 1.25
    """The same two, as multiples of the median speed. The higher of each pair applies."""
    wobble: float = 0.008
    """A fast stretch that begins within so many seconds of a saccade's end is still that saccade."""
    drift_speed: float = 6.0
    """Degrees a second at which a piece is a glide: pursuit, an opening eyelid or a moving pointer."""
    least_drift: float = 0.4
    """Degrees between the halves of a piece below which it is never a glide."""
    same_spot: float = 0.3
    """Degrees within which neighbouring pieces are one fixation."""
    hidden_step: float = 0.55
    """Degrees between the two parts of a piece at which it is split."""
    longest_break: float = 0.075
    """Seconds of lost or noisy samples that a fixation may span."""
    shortest: float = 0.04


@dataclass(frozen=True, eq=False)
class Fixations:
    """In order of time, without overlap. Each sample counts for half a sampling interval on either side of it."""

    start: Floats
    end: Floats
    points: ScreenPoints

    def __len__(self) -> int:
        return len(self.start)


DEFAULT_THRESHOLDS = Thresholds()
NOISE_SAMPLES = 200_000
NOISE_SECONDS = 0.3


def detect_fixations(samples: Samples, screen: Screen, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> Fixations:
    interval = sampling_interval(samples.time)
    valid = ~(np.isnan(samples.points[:, 0]) | np.isnan(samples.points[:, 1]))
    if interval == 0 or valid.sum() < 2:
        return Fixations(np.empty(0), np.empty(0), ScreenPoints(np.empty((0, 2))))
    trace = _Trace(samples, valid, screen.pixels_per_degree, interval)
    longest_break = max(thresholds.longest_break, 2.5 * interval)

    first, stop = _still_runs(trace, thresholds, longest_break)
    first, stop = _split_at_steps(trace, first, stop, thresholds)
    first, stop = _without_glides(trace, first, stop, thresholds)
    first, stop = _join_neighbours(trace, first, stop, thresholds, longest_break)

    start = np.maximum(trace.time[first] - interval / 2, samples.time[0])
    end = np.minimum(trace.time[stop - 1] + interval / 2, samples.time[-1])
    end[:-1] = np.minimum(end[:-1], start[1:])
    kept = end - start >= thresholds.shortest
    points = trace.mean(first[kept], stop[kept]).T * screen.pixels_per_degree
    return Fixations(start[kept], end[kept], ScreenPoints(points))


def sampling_interval(time: Floats) -> float:
    """The usual seconds between samples, or 0. Pauses do not count, and coarse or repeated stamps average out."""
    span = min(20, len(time) - 1)
    if span < 1:
        return 0.0
    stride = len(time) // NOISE_SAMPLES + 1
    spans = time[span::stride] - time[:-span:stride]
    return float(np.median(spans[spans > 0]) / span) if spans.any() else 0.0


class _Trace:
    """The valid samples in degrees, as running sums, so that any stretch's mean costs two look-ups."""

    def __init__(self, samples: Samples, valid: Mask, pixels_per_degree: float, interval: float) -> None:
        self.time, self.interval = samples.time[valid], interval
        self.sums = np.zeros((2, len(self.time) + 1))
        for axis in range(2):
            np.cumsum(samples.points[:, axis][valid] / pixels_per_degree, out=self.sums[axis, 1:])

    def mean(self, first: Indices, stop: Indices) -> Floats:
        return (self.sums[:, stop] - self.sums[:, first]) / (stop - first)

    def shifts(self, window: int) -> NDArray[np.float32]:
        """For each step, degrees between the means of the `window` samples before and after it."""
        squares = np.zeros(len(self.time) - 1, np.float32)
        for sums in self.sums:
            shift = sums[2 * window :] - sums[window:-window]
            shift -= sums[window:-window]
            shift += sums[: -2 * window]
            squares[window - 1 : len(squares) - window + 1] += np.square(shift, out=shift)
        return np.sqrt(squares, out=squares) / window

    def standard_error(self, before: Indices, after: Indices) -> Floats:
        """Of the difference between the means of so many samples, along one axis."""
        steps = np.diff(self.sums[:, :NOISE_SAMPLES], n=2)
        noise = np.median(np.hypot(*steps)) / 1.665  # The median step of white noise, in standard deviations.
        return noise * np.sqrt(1 / before + 1 / after)


def _still_runs(trace: _Trace, thresholds: Thresholds, longest_break: float) -> tuple[Indices, Indices]:
    window = int(np.clip(round(thresholds.speed_window / trace.interval), 1, len(trace.time) // 2))
    speed = trace.shifts(window) / (window * trace.interval)
    usual = _usual_speed(speed, trace.interval)
    broken = np.diff(trace.time) > longest_break
    peaks = np.flatnonzero(broken | (speed > np.maximum(thresholds.peak_speed, thresholds.peak_noise * usual)))
    first, stop = _runs(broken | (speed > np.maximum(thresholds.edge_speed, thresholds.edge_noise * usual)))
    is_saccade = np.searchsorted(peaks, stop) > np.searchsorted(peaks, first)
    is_saccade[1:] |= is_saccade[:-1] & ((first[1:] - stop[:-1]) * trace.interval <= thresholds.wobble)
    # Steps first..stop-1 move; sample `first` is the last before them and sample `stop` the first after.
    first, stop = np.append(0, stop[is_saccade]), np.append(first[is_saccade] + 1, len(trace.time))
    return first, stop


def _usual_speed(speed: NDArray[np.float32], interval: float) -> NDArray[np.float32]:
    """The median speed around each step, and at least that of the whole recording: noise comes and goes."""
    size = min(max(round(NOISE_SECONDS / interval), 30), len(speed))
    stride = max(1, size // 30)
    whole = len(speed) // size * size
    medians = np.median(speed[:whole].reshape(-1, size)[:, ::stride], axis=1)
    medians = np.maximum(medians, np.median(medians))
    return np.repeat(np.append(medians, medians[-1]), size)[: len(speed)]


def _split_at_steps(trace: _Trace, first: Indices, stop: Indices, thresholds: Thresholds) -> tuple[Indices, Indices]:
    """Binary segmentation of all runs at once, tried about every 15 ms."""
    stride = max(1, round(0.015 / trace.interval))
    firsts, stops = [first], [stop]
    while (has_room := stop - first > stride).any():
        first, stop = first[has_room], stop[has_room]
        counts = (stop - first - 1) // stride
        offsets = np.cumsum(counts) - counts
        run = np.repeat(np.arange(len(first)), counts)
        cuts = first[run] + (np.arange(len(run)) - offsets[run] + 1) * stride
        before, after = cuts - first[run], stop[run] - cuts
        step = np.hypot(*(trace.mean(first[run], cuts) - trace.mean(cuts, stop[run])))
        evidence = step / np.sqrt(1 / before + 1 / after)
        tops = np.flatnonzero(evidence == np.maximum.reduceat(evidence, offsets)[run])
        best = tops[np.searchsorted(tops, offsets)]
        is_real = step[best] > np.maximum(thresholds.hidden_step, 4.5 * trace.standard_error(before[best], after[best]))
        cut = cuts[best][is_real]
        firsts.append(cut)
        stops.append(cut)
        first, stop = np.append(first[is_real], cut), np.append(cut, stop[is_real])
    return np.sort(np.concatenate(firsts)), np.sort(np.concatenate(stops))


def _without_glides(trace: _Trace, first: Indices, stop: Indices, thresholds: Thresholds) -> tuple[Indices, Indices]:
    # Slivers, which a spike or a wobble leaves, go too: they would keep the pieces on either side apart.
    is_piece = stop - first >= max(2, 0.02 / trace.interval)
    first, stop = first[is_piece], stop[is_piece]
    middle = (first + stop) // 2
    drift = np.hypot(*(trace.mean(first, middle) - trace.mean(middle, stop)))
    allowed = np.maximum(thresholds.least_drift, thresholds.drift_speed * (stop - first) * trace.interval / 2)
    is_still = drift <= np.maximum(allowed, 4 * trace.standard_error(middle - first, stop - middle))
    return first[is_still], stop[is_still]


def _join_neighbours(
    trace: _Trace, first: Indices, stop: Indices, thresholds: Thresholds, longest_break: float
) -> tuple[Indices, Indices]:
    if len(first) < 2:
        return first, stop
    counts = stop - first
    distance = np.hypot(*np.diff(trace.mean(first, stop)))
    is_near = distance < np.maximum(thresholds.same_spot, 3 * trace.standard_error(counts[:-1], counts[1:]))
    apart = ~is_near | (trace.time[first[1:]] - trace.time[stop[:-1] - 1] > longest_break)
    return first[np.append(True, apart)], stop[np.append(apart, True)]


def _runs(mask: Mask) -> tuple[Indices, Indices]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]
