"""What the benchmarks share: the data, a stopwatch and a measured subprocess."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("GAZEMARK_TEST_DATA", Path(__file__).parents[2] / "shared/data")).resolve()
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[2:], check=True)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=report)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run_python(*arguments: str | Path, python: str | Path = sys.executable) -> Cost:
    """Wall time and peak resident memory of a fresh interpreter, as in `run_python("-m", "gazemark", ...)`."""
    # On Linux a child's peak starts at its parent's size, so a small process stands between.
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run([sys.executable, "-S", "-c", MEASURE, report.name, python, *arguments], check=True)
        seconds, peak = map(float, report.read().split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
