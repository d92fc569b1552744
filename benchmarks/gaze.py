"""Reading and fixation detection beside pymovements, on simulated binocular ASC: `python -m benchmarks.gaze`."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from platformdirs import user_cache_dir

from benchmarks.measuring import run_python
from benchmarks.scanpaths import simulate

PEER = "pymovements==0.28.0"
SIDES = Path(__file__).with_name("gaze_sides.py")
ROWS = {
    "read": "reading, s",
    "read cpu": "reading, CPU s",
    "read mb": "peak after reading, MB",
    "detect": "detection, s",
    "detect cpu": "detection, CPU s",
    "detect mb": "peak after detection, MB",
}
LOST_EYES = "   .\t   .\t    0.0\t   .\t   .\t    0.0"
FIRST_MS = 1_000_000
HEADER = f"""\
** CONVERTED FROM simulated.edf
MSG\t{FIRST_MS} DISPLAY_COORDS 0 0 1919 1079
MSG\t{FIRST_MS} RECCFG CR 1000 2 1 LR
MSG\t{FIRST_MS} GAZE_COORDS 0.00 0.00 1919.00 1079.00
START\t{FIRST_MS} \tLEFT\tRIGHT\tSAMPLES\tEVENTS
PRESCALER\t1
SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
"""


def write_asc(path: Path, minutes: float) -> int:
    """With the tracker's own event lines among the samples. Returns the number of true fixations."""
    samples, truth = simulate(minutes * 60, 1000, 0.02)
    begins = set(np.round(truth.start * 1000).astype(int).tolist())
    with path.open("w") as file:
        file.write(HEADER)
        for row, (x, y) in enumerate(zip(*samples.points.T.tolist(), strict=True)):
            if row in begins:
                file.write(f"SFIX L   {FIRST_MS + row}\nSFIX R   {FIRST_MS + row}\n")
            eyes = (
                f"{x - 3:7.1f}\t{y:7.1f}\t  912.0\t{x + 3:7.1f}\t{y:7.1f}\t  905.0" if not math.isnan(x) else LOST_EYES
            )
            file.write(f"{FIRST_MS + row}\t{eyes}\t.....\n")
        file.write(f"END\t{FIRST_MS + len(samples)} \tSAMPLES\tEVENTS\tRES\t  41.00\t  41.00\n")
    return len(truth)


def peer_python() -> Path:
    """pymovements is large, so it gets an environment of its own, which later runs use again."""
    folder = Path(user_cache_dir("gazemark")) / PEER.replace("==", "-")
    python = folder / "bin/python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
        (folder / "ready").touch()
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--peer-python", type=Path, help="an interpreter that has pymovements")
    options = parser.parse_args()
    interpreters = {"gazemark": Path(sys.executable), "pymovements": options.peer_python or peer_python()}
    with tempfile.TemporaryDirectory() as scratch:
        asc, report = Path(scratch, "simulated.asc"), Path(scratch, "report.json")
        # A child's peak memory starts at its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as writer:
            true_count = writer.submit(write_asc, asc, options.minutes).result()
        print(f"{options.minutes:g} minutes, {asc.stat().st_size / 1e6:.0f} MB, {true_count:,} true fixations")
        figures = []
        for side, python in interpreters.items():
            run_python(SIDES, side, asc, report, python=python)
            figures.append(json.loads(report.read_text()))
        print(f"{'':28}{'Gazemark':>10}{'pymovements':>13}{'ratio':>8}")
        for key, title in ROWS.items():
            ours, theirs = (side[key] for side in figures)
            print(f"{title:28}{ours:10.2f}{theirs:13.2f}{theirs / ours:8.1f}")
        print(f"{'fixations found':28}{figures[0]['fixations']:10,}{figures[1]['fixations']:13,}")
        for command in (["convert"], ["fixations", "--width-mm=527", "--distance-mm=650"]):
            cost = run_python("-m", "gazemark", "gaze", *command, asc, f"--out={scratch}/out.csv")
            print(f"gazemark gaze {command[0]}, start to end: {cost.seconds:.2f} s, {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
