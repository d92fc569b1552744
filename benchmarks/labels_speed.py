"""Time and memory of the default fusion method, by length of reading: `python -m benchmarks.labels_speed`."""

import sys
import time
from itertools import cycle, islice

import numpy as np

from benchmarks.label_cases import brain_slices
from benchmarks.label_readers import Habits, simulate
from benchmarks.measuring import run_python
from gazemark.annotations.fusion import fuse
from gazemark.speech.mentions import find_mentions


def fuse_simulated(images: int) -> None:
    rng = np.random.default_rng(0)
    reading = simulate(Habits(), cycle(islice(brain_slices(rng), 100)), images, rng)
    mentions = find_mentions(reading.words)
    started, used = time.perf_counter(), time.process_time()
    fuse(reading.recording, mentions)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - used
    print(f"{images:5} images  {seconds:6.2f} s  {cpu_seconds:6.2f} CPU s", end="  ")


if __name__ == "__main__":
    if sys.argv[1:]:
        fuse_simulated(int(sys.argv[1]))
    else:
        for length in (1, 700, 7000):
            print(f"{run_python('-m', __spec__.name, str(length)).peak_mb:4.0f} MB, simulator included", flush=True)
