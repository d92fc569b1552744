"""The fixation detector against two coders, and on simulated trackers: `python -m benchmarks.fixations`."""

import numpy as np

from benchmarks import lund, scanpaths
from benchmarks.measuring import DATA
from gazemark.gaze.fixations import detect_fixations, sampling_interval
from gazemark.gaze.recording import Samples
from gazemark.studies.coordinates import ScreenPoints

TRACKERS = [(30, 0.0), (30, 0.5), (60, 0.0), (60, 0.5), (60, 1.0), (120, 0.3), (300, 0.3), (1000, 0.02), (2000, 0.1)]


def degraded(recording: lund.Coded, rate: float, noise_degrees: float) -> lund.Coded:
    """As a slower and noisier tracker would have recorded it."""
    step = round(1 / rate / sampling_interval(recording.samples.time))
    points = recording.samples.points[::step]
    noise = np.random.default_rng(0).normal(0, noise_degrees * lund.SCREEN.pixels_per_degree, points.shape)
    samples = Samples(recording.samples.time[::step], ScreenPoints(points + noise))
    return lund.Coded(recording.is_for_tuning, samples, recording.is_fixation[::step])


def main() -> None:
    ra, mn = (lund.load_coded(DATA, coder) for coder in lund.CODERS)
    print("Cohen's kappa for fixations, over pooled samples\nrecordings      RA     MN  RA with MN")
    for name, wanted in (("tuning", {True}), ("held out", {False}), ("all", {True, False})):
        sets = [[recording for recording in coded if recording.is_for_tuning in wanted] for coded in (ra, mn)]
        coders = lund.kappa(*(np.concatenate([recording.is_fixation for recording in coded]) for coded in sets))
        print(f"{name:9}{len(sets[0]):3}  {lund.agreement(sets[0]):.3f}  {lund.agreement(sets[1]):.3f}  {coders:.3f}")
    means = [np.mean([lund.agreement([each]) for each in coded]) for coded in (ra, mn)]
    print(f"all, as the mean of each recording's own kappa: {means[0]:.3f}  {means[1]:.3f}")
    for rate, noise in ((60, 0.0), (60, 0.3), (30, 0.0), (30, 0.3)):
        first, second = (lund.agreement([degraded(each, rate, noise) for each in coded]) for coded in (ra, mn))
        print(f"all, thinned to about {rate} Hz with {noise} degrees of added noise: {first:.3f}  {second:.3f}")
    found = sum(len(detect_fixations(recording.samples, lund.SCREEN)) for recording in ra)
    counts = [sum(np.sum(np.diff(each.is_fixation * 1, prepend=0) == 1) for each in coded) for coded in (ra, mn)]
    print(f"fixations: {found} detected, {counts[0]} by RA, {counts[1]} by MN")

    print("\nSimulated trackers, five minutes each\n  Hz  noise  true found  found true")
    for rate, noise in TRACKERS:
        samples, truth = scanpaths.simulate(300, rate, noise, seed=7)
        recall, precision = scanpaths.matched(detect_fixations(samples, scanpaths.SCREEN), truth)
        print(f"{rate:4}  {noise:5}  {recall:10.1%}  {precision:10.1%}")


if __name__ == "__main__":
    main()
