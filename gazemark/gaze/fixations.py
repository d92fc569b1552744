"""Where the eyes rested. One detector for 30 to 2,000 Hz, with thresholds in degrees and seconds.

Saccades are cut out by speed. What remains is split where its mean position changes, which finds the saccades that
noise hides. Pieces that glide are dropped, and pieces on one spot are joined. Every threshold rises with the
recording's own noise.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazemark.gaze.recording import Samples, Screen
from gazemark.studies.coordinates import Floats, ScreenPoints

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Speeds = NDArray[np.float32]
Pieces = tuple[Indices, Indices]
"""The first valid sample of each piece, and the one after its last."""

# Seconds.
SMOOTHING = 0.003
WOBBLE = 0.012
"""A fast stretch that begins this soon after a saccade is still that saccade."""
SETTLING = 0.004
LONGEST_BREAK = 0.075
"""Lost or noisy samples that a fixation may span."""
SHORTEST_PIECE, SHORTEST_FIXATION = 0.02, 0.06
NOISE_WINDOW = 0.3
LONGEST_TRIM = 0.013

# Degrees a second. A saccade begins at the onset speed, must reach the peak speed, and ends below the end speed.
ONSET_SPEED, PEAK_SPEED, END_SPEED = 26.0, 34.0, 18.0
PEAK_NOISE, END_NOISE = 3.0, 2.3
"""The last two as multiples of the median speed, where that is higher."""
GLIDE_SPEED = 4.3

# Degrees, between mean positions.
HIDDEN_STEP = 1.0
LEAST_GLIDE = 0.53
SAME_SPOT = 0.2
STRAY, STRAY_NOISE = 0.45, 1.2
"""From a piece's mean to a sample at its edge; the second in standard deviations of the noise."""

FARTHEST = 1e7
"""Pixels. A larger number is some logger's mark for lost gaze, and would swamp the running sums."""
ENOUGH_FOR_A_MEDIAN = 200_000


@dataclass(frozen=True, eq=False)
class Fixations:
    """In order of time, without overlap. Each sample counts for half a sampling interval on either side of it."""

    start: Floats
    end: Floats
    points: ScreenPoints

    def __len__(self) -> int:
        return len(self.start)


NO_FIXATIONS = Fixations(np.empty(0), np.empty(0), ScreenPoints(np.empty((0, 2))))


def detect_fixations(samples: Samples, screen: Screen) -> Fixations:
    interval = sampling_interval(samples.time)
    valid = np.abs(samples.points[:, 0] + samples.points[:, 1]) < FARTHEST
    if interval == 0 or np.count_nonzero(valid) < 2:
        return NO_FIXATIONS
    trace = _Trace(samples, valid, screen.pixels_per_degree, interval)
    first, stop = _between_saccades(trace)
    first, stop = _without_glides(trace, *_split_at_steps(trace, first, stop))
    if not len(first):
        return NO_FIXATIONS
    heads = _heads_of_runs(trace, first, stop)
    centres = _centres(trace, *_trimmed(trace, first, stop), heads)
    first, stop = _trimmed(trace, first[heads], stop[np.append(heads[1:], len(stop)) - 1])

    start = np.maximum(trace.time[first] - interval / 2, samples.time[0])
    end = np.minimum(trace.time[stop - 1] + interval / 2, samples.time[-1])
    end[:-1] = np.minimum(end[:-1], start[1:])
    kept = end - start >= SHORTEST_FIXATION
    return Fixations(start[kept], end[kept], ScreenPoints(centres[kept] * screen.pixels_per_degree))


def sampling_interval(time: Floats) -> float:
    """The usual seconds between samples, or 0. Pauses do not count, and coarse or repeated stamps average out."""
    if len(time) < 2:
        return 0.0
    span = min(20, len(time) // 10 + 1)
    stride = len(time) // ENOUGH_FOR_A_MEDIAN + 1
    spans = time[span::stride] - time[:-span:stride]
    return float(np.median(spans[spans > 0]) / span) if np.any(spans > 0) else 0.0


class _Trace:
    """The valid samples in degrees: the speed of each step, and running sums, which make any stretch's mean cheap."""

    def __init__(self, samples: Samples, valid: Mask, pixels_per_degree: float, interval: float) -> None:
        self.time, self.interval = samples.time[valid], interval
        self.longest_break = max(LONGEST_BREAK, 2.5 * interval)
        self.sums = np.zeros((2, len(self.time) + 1))
        squares = np.zeros(len(self.time) - 1, np.float32)
        for axis in range(2):
            degrees = samples.points[:, axis][valid]
            degrees /= pixels_per_degree
            np.cumsum(degrees, out=self.sums[axis, 1:])
            squares += np.square(_smoothed(np.diff(degrees.astype(np.float32)), SMOOTHING / interval))
        self.speed: Speeds = np.sqrt(squares, out=squares)
        self.speed /= interval
        # White noise takes a median step of 1.665 of its standard deviations.
        self.noise = float(np.median(np.hypot(*np.diff(self.sums[:, :ENOUGH_FOR_A_MEDIAN], n=2)))) / 1.665

    def mean(self, first: Indices, stop: Indices) -> Floats:
        return (self.sums.take(stop, axis=1) - self.sums.take(first, axis=1)) / (stop - first)

    def step(self, first: Indices, cut: Indices, stop: Indices) -> Floats:
        """Degrees between the means before and after each cut."""
        return np.linalg.norm(self.mean(first, cut) - self.mean(cut, stop), axis=0)

    def standard_error(self, before: Indices, after: Indices) -> Floats:
        """Of the difference between the means of so many samples, along one axis."""
        return self.noise * np.sqrt(1 / before + 1 / after)


def _smoothed(values: Speeds, sigma: float) -> Speeds:
    reach = min(round(3 * sigma), 50)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.convolve(values, (weights / weights.sum()).astype(np.float32))[reach : reach + len(values)]


def _between_saccades(trace: _Trace) -> Pieces:
    speed, usual = trace.speed, _usual_speed(trace)
    broken = np.diff(trace.time) > trace.longest_break
    first, stop = _runs(broken | (speed > np.maximum(END_SPEED, END_NOISE * usual)))
    peaks = np.flatnonzero(broken | (speed > np.maximum(PEAK_SPEED, PEAK_NOISE * usual)))
    has_peak = np.searchsorted(peaks, stop) > np.searchsorted(peaks, first)
    is_wobble = np.zeros_like(has_peak)
    is_wobble[1:] = has_peak[:-1] & ((first[1:] - stop[:-1]) * trace.interval <= WOBBLE)
    onsets = np.append(np.flatnonzero(broken | (speed > ONSET_SPEED)), len(speed))
    first = np.where(is_wobble, first, onsets[np.searchsorted(onsets, first)])

    first, stop = first[has_peak | is_wobble], stop[has_peak | is_wobble]
    stop = np.minimum(stop + round(SETTLING / trace.interval), np.append(first[1:], len(speed)))
    # Step i leads from sample i to sample i + 1.
    return np.append(0, stop), np.append(first + 1, len(trace.time))


def _usual_speed(trace: _Trace) -> Speeds:
    """The median speed around each step, and at least that of the whole recording: noise comes and goes."""
    count = len(trace.speed)
    size = min(max(round(NOISE_WINDOW / trace.interval), 30), count)
    medians = np.median(trace.speed[: count // size * size].reshape(-1, size)[:, :: max(1, size // 30)], axis=1)
    medians = np.maximum(medians, np.median(medians))
    return np.repeat(np.append(medians, medians[-1]), size)[:count]


def _split_at_steps(trace: _Trace, first: Indices, stop: Indices) -> Pieces:
    """Binary segmentation of all pieces at once, with a cut tried about every 15 ms."""
    stride = max(1, round(0.015 / trace.interval))
    firsts, stops = [first], [stop]
    while (has_room := stop - first > stride).any():
        first, stop = first[has_room], stop[has_room]
        counts = (stop - first - 1) // stride
        offsets, piece = np.cumsum(counts) - counts, np.repeat(np.arange(len(first)), counts)
        cuts = first[piece] + (np.arange(len(piece)) - offsets[piece] + 1) * stride
        before, after, step = cuts - first[piece], stop[piece] - cuts, trace.step(first[piece], cuts, stop[piece])
        evidence = step / np.sqrt(1 / before + 1 / after)
        tops = np.flatnonzero(evidence == np.maximum.reduceat(evidence, offsets)[piece])
        best = tops[np.searchsorted(tops, offsets)]
        is_real = step[best] > np.maximum(HIDDEN_STEP, 4.5 * trace.standard_error(before[best], after[best]))
        cut = cuts[best][is_real]
        firsts.append(cut)
        stops.append(cut)
        first, stop = np.append(first[is_real], cut), np.append(cut, stop[is_real])
    return np.sort(np.concatenate(firsts)), np.sort(np.concatenate(stops))


def _without_glides(trace: _Trace, first: Indices, stop: Indices) -> Pieces:
    """Pursuit, an opening eyelid or a moving pointer. Slivers go too: they would keep their neighbours apart."""
    is_piece = stop - first >= max(2, SHORTEST_PIECE / trace.interval)
    first, stop = first[is_piece], stop[is_piece]
    middle = (first + stop) // 2
    allowed = np.maximum(LEAST_GLIDE, GLIDE_SPEED * (stop - first) * trace.interval / 2)
    allowed = np.maximum(allowed, 4 * trace.standard_error(middle - first, stop - middle))
    is_still = trace.step(first, middle, stop) <= allowed
    return first[is_still], stop[is_still]


def _heads_of_runs(trace: _Trace, first: Indices, stop: Indices) -> Indices:
    """The first piece of each run that stays on one spot, and so is one fixation."""
    counts, distance = stop - first, np.hypot(*np.diff(trace.mean(first, stop)))
    is_near = distance < np.maximum(SAME_SPOT, 3 * trace.standard_error(counts[:-1], counts[1:]))
    apart = ~is_near | (trace.time[first[1:]] - trace.time[stop[:-1] - 1] > trace.longest_break)
    return np.flatnonzero(np.append(True, apart))


def _centres(trace: _Trace, first: Indices, stop: Indices, heads: Indices) -> Floats:
    """The mean of each run's pieces, which the stray samples between them do not move."""
    counts = stop - first
    return (np.add.reduceat(trace.mean(first, stop) * counts, heads, axis=1) / np.add.reduceat(counts, heads)).T


def _trimmed(trace: _Trace, first: Indices, stop: Indices) -> Pieces:
    """Where noise hid a saccade's slow ends, its samples lie at the edge of a piece and away from the rest."""
    first, stop = first.copy(), stop.copy()
    far = max(STRAY, STRAY_NOISE * trace.noise)
    for _ in range(int(np.ceil(LONGEST_TRIM / trace.interval))):
        long = np.flatnonzero(stop - first > 3)
        first[long] += trace.step(first[long], first[long] + 1, stop[long]) > far
        stop[long] -= trace.step(first[long], stop[long] - 1, stop[long]) > far
    return first, stop


def _runs(mask: Mask) -> Pieces:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]
