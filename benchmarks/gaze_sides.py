"""One side of benchmarks.gaze, run in a fresh interpreter: `python gaze_sides.py SIDE FILE REPORT`.

It imports nothing of the project at the top, since the peer's environment does not have it.
"""

import json
import resource
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

Step = Callable[[Any], Any]
PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def gazemark() -> tuple[Step, Step]:
    from gazemark.gaze.fixations import detect_fixations
    from gazemark.gaze.readers.reading import read_gaze
    from gazemark.gaze.recording import Screen

    return read_gaze, lambda gaze: len(detect_fixations(gaze.samples, Screen(1920, 1080, 527, 650)))


def pymovements() -> tuple[Step, Step]:
    import pymovements as peer

    warnings.filterwarnings("ignore", module="pymovements")  # About the header lines that a simulated file lacks.

    def read(path: Path) -> Any:
        experiment = peer.Experiment(1920, 1080, 52.7, 29.6, 65, origin="upper left", sampling_rate=1000)
        return peer.gaze.from_asc(path, experiment=experiment)

    def detect(gaze: Any) -> int:
        gaze.pix2deg()
        gaze.pos2vel()
        gaze.detect("ivt", velocity_threshold=30, minimum_duration=60)
        return len(gaze.events)

    return read, detect


def main(side: str, path: str, report: str) -> None:
    steps = {"gazemark": gazemark, "pymovements": pymovements}[side]()
    value: Any = Path(path)
    figures: dict[str, float] = {}
    for name, step in zip(("read", "detect"), steps, strict=True):
        wall, cpu = time.perf_counter(), time.process_time()
        value = step(value)
        figures |= {name: time.perf_counter() - wall, f"{name} cpu": time.process_time() - cpu}
        figures[f"{name} mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / PER_MB
    Path(report).write_text(json.dumps(figures | {"fixations": value}))


if __name__ == "__main__":
    main(*sys.argv[1:])
