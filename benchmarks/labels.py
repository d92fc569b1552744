"""Both fusion methods on the sample readings, through Whisper: `python -m benchmarks.labels [FOLDER]`.

FOLDER may hold transcripts to use instead, as scripted.csv, free.csv and chest.csv.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import DATA
from gazemark.annotations.evaluation.report import table
from gazemark.annotations.fusion import VERSIONS


def main(transcripts: Path | None) -> None:
    rows = []
    for name in ("scripted", "free", "chest"):
        command = [sys.executable, "-m", "gazemark", "evaluate", str(DATA / "recordings" / name), "--json"]
        words = ["--words", str(transcripts / f"{name}.csv")] if transcripts else []
        scores = json.loads(subprocess.run([*command, *words], check=True, stdout=subprocess.PIPE).stdout)
        rows += [{"reading": f"{name}, {method}", **scores[method]} for method in VERSIONS]
    print(f"Simulated readers of real scans\n{table(rows)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
