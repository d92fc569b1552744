"""The demo's dictation, and sounds that are not speech."""

from functools import cache
from pathlib import Path

import av
import numpy as np
from scipy import signal

from gazemark.demo import story
from gazemark.platform.audio import SAMPLE_RATE, decode

DICTATION = Path(story.__file__).with_name("dictation.ogg")


@cache
def dictation():
    return np.concatenate(list(decode(DICTATION)))


def sentence(index):
    """One of `story.DICTATION`, with some silence after it."""
    start = round(story.DICTATION[index][0] * SAMPLE_RATE)
    return dictation()[start : start + round(4.4 * SAMPLE_RATE)]


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def hiss(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * SAMPLE_RATE)).astype(np.float32)


def hum(seconds):
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return sum(0.1 / order * np.sin(2 * np.pi * 50 * order * time) for order in range(1, 12)).astype(np.float32)


def typing(seconds):
    knocks = np.random.default_rng(1).random(round(seconds * SAMPLE_RATE)) < 7 / SAMPLE_RATE
    return signal.fftconvolve(knocks, hiss(0.03, 0.3) * np.exp(-np.arange(480) / 60), "same").astype(np.float32)


def cough(seed):
    """Simulated: a burst of breath and then a short grunt, both through a throat's resonances."""
    random = np.random.default_rng(seed)
    time = np.arange(round(random.uniform(0.3, 0.6) * SAMPLE_RATE)) / SAMPLE_RATE
    burst = random.normal(size=len(time)) * np.exp(-time / 0.09)
    pulses = np.diff(np.floor(random.uniform(140, 260) * time * (1 - 0.4 * time)), prepend=0)
    sound = burst + 4 * pulses * np.exp(-(((time - 0.6 * time[-1]) / 0.07) ** 2))
    formants = np.array([600, 1400, 2600]) * random.uniform(0.8, 1.2, 3)
    sound = sum(signal.lfilter(*signal.iirpeak(formant, 5, fs=SAMPLE_RATE), sound) for formant in formants)
    return (0.7 * sound / np.abs(sound).max()).astype(np.float32)


def write(path, sound, codec="pcm_s16le", rate=SAMPLE_RATE, layout="mono", **options):
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound[None], np.float32), format="flt", layout="mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))
    return path
