"""What the benchmarks share: the data, a stopwatch and a measured subprocess."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("GAZEMARK_TEST_DATA", Path(__file__).parents[2] / "shared/data")).resolve()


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
    started = time.perf_counter()
    process = subprocess.Popen([python, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
