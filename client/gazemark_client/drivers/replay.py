"""A `time,x,y` file, played at its own pace. Readings made with it are marked as simulated."""

import csv
import gzip
import time
import zlib
from collections.abc import Iterator

from gazemark_client.tracker import BridgeError, Sample, Tracker, now, pixel_size

COLUMNS = ("time", "x", "y")
ADVICE = "`gazemark gaze convert` writes such a file from any other."


def samples(file: str, screen: str, loop: bool = False) -> Iterator[Sample]:
    """--file has seconds and pixels, as `gazemark gaze convert` writes them, on a --screen of WxH pixels."""
    width, height = pixel_size(screen)
    rows = _read(file)
    first, length = rows[0].time, rows[-1].time - rows[0].time
    started = now()
    while True:
        for row in rows:
            due = started + row.time - first
            time.sleep(max(0, due - now()))
            yield Sample(due, row.x / width, row.y / height)
        if not (loop and length):
            return
        started += length * len(rows) / (len(rows) - 1)


def _read(file: str) -> list[Sample]:
    opener = gzip.open if file.lower().endswith(".gz") else open
    with opener(file, "rt", encoding="utf-8-sig", errors="replace", newline="") as text:
        lines = csv.reader(text)
        try:
            header = [name.strip().lower() for name in next(lines, [])]
            if not set(COLUMNS) <= set(header):
                raise BridgeError(f"{file}: its first line must be time,x,y. {ADVICE}")
            when, x, y = map(header.index, COLUMNS)
            rows = [
                Sample(float(row[when]), float(row[x] or "nan"), float(row[y] or "nan")) for row in lines if any(row)
            ]
        except (ValueError, IndexError, EOFError, csv.Error, zlib.error) as error:
            raise BridgeError(f"{file}, line {lines.line_num}: is not three numbers. {ADVICE}") from error
    if not rows:
        raise BridgeError(f"{file}: holds no samples.")
    return sorted(rows, key=lambda row: row.time)


TRACKER = Tracker("Replay of a file", samples, synchronised=True, simulated=True)
