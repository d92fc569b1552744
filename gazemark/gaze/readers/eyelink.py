"""EyeLink ASC files, as edf2asc writes them: milliseconds and pixels, with `.` for a lost eye."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazemark.gaze.readers.eyelink_log import Log
from gazemark.gaze.readers.eyes import combine_eyes, eye
from gazemark.gaze.readers.plugin import GazeFile, Reader, ReadOptions
from gazemark.platform.errors import InputError
from gazemark.platform.tables import MAX_ROWS, MISSING
from gazemark.platform.textfiles import text_blocks
from gazemark.studies.coordinates import Floats

SIGNS = re.compile(
    r"^(\*\* (CONVERTED FROM|TYPE: EDF)|SAMPLES\s+(GAZE|HREF|PUPIL)\s|START\s+[\d.]+\s+(LEFT|RIGHT)"
    r"|\d+(\.\d)?(\t +[-\d.]+){3,}\t[.ICR]{3,5}\s)",
    re.MULTILINE,
)
EYES = (("x", "y", "pupil"), ("right x", "right y", "right pupil"))
COLUMNS = ("time", *EYES[0], *EYES[1])
FLAGS = re.compile(r"\t[.ICR]{3}([.CR]{2})?(?=\s|$)")
"""Three marks follow the numbers of one eye, and five those of two."""
LARGEST = 30_000
"""Some converters write a lost eye as -32768 or 1e8."""


def read(path: Path, options: ReadOptions) -> GazeFile:
    log, times, points, line = Log(path), [], [], 1
    for text in text_blocks(path):
        block = _Block(path, text, line)
        for rows in block.stretches(log):
            time, gaze = block.samples(rows, log)
            times.append(time)
            points.append(gaze)
        line += len(block.starts)
        if line > MAX_ROWS:
            raise InputError(f"{path}: has more than {MAX_ROWS:,} lines. Split it.")
    if not times:
        raise InputError(f"{path}: holds no samples. Convert the EDF file with its samples, not its events alone.")
    time = np.concatenate(times)
    if log.rate > 1000:  # Without -ftime, two samples share each whole millisecond.
        time[1:][time[1:] == time[:-1]] += 0.5
    time /= 1000
    return GazeFile(time, np.concatenate(points), log.screen_size, log.stimuli(float(time[-1])))


class _Block:
    """Many lines at once. Samples, which begin with a digit, are parsed together; the few others one by one."""

    def __init__(self, path: Path, text: str, first_line: int) -> None:
        self.path, self.first_line = path, first_line
        if "\t" not in text:
            text = re.sub(" +", "\t", text)
        self.data = (text if text.endswith("\n") else _without_cut_values(text)).encode()
        codes = np.frombuffer(self.data, np.uint8)
        self.ends = np.flatnonzero(codes == ord("\n"))
        self.starts = np.append(0, self.ends[:-1] + 1)
        self.initials = codes[self.starts]
        self.cells = pl.read_csv(
            "\t".join(COLUMNS).encode() + b"\n" + self.data,
            separator="\t",
            infer_schema=False,
            quote_char=None,
            truncate_ragged_lines=True,
        )

    def stretches(self, log: Log) -> Iterator[NDArray[np.intp]]:
        """The rows of the samples between changes of the set-up, with `log` as it stands for them."""
        is_digit = (self.initials >= ord("0")) & (self.initials <= ord("9"))
        samples = np.flatnonzero(is_digit & self.cells["x"].is_not_null().to_numpy())
        done = 0
        for row in np.flatnonzero(np.isin(self.initials, list(b"MSEP"))).tolist():
            line = self._line(row)
            if log.changes_samples(line) and (before := int(np.searchsorted(samples, row))) > done:
                yield samples[done:before]
                done = before
            log.note(line)
        if done < len(samples):
            yield samples[done:]

    def samples(self, rows: NDArray[np.intp], log: Log) -> tuple[Floats, Floats]:
        log.require_gaze()
        eyes = []
        for x_name, y_name, pupil_name in EYES[: log.eyes or self._count_eyes(int(rows[0]))]:
            x, y = self._numbers(x_name, rows), self._numbers(y_name, rows)
            valid = np.abs(x) / log.prescaler < LARGEST
            # With edf2asc -miss, a lost eye has any one number as both x and y, and no pupil.
            if len(alike := np.flatnonzero(x == y)):
                valid[alike] &= self._numbers(pupil_name, rows[alike]) != 0
            eyes.append(eye(x, y, valid))
        return self._numbers("time", rows), log.to_screen(combine_eyes(*eyes))

    def _count_eyes(self, row: int) -> int:
        """For samples alone (edf2asc -s), where velocities or a head target may stand in the second eye's columns."""
        line = self._line(row)
        if flags := FLAGS.search(line):
            return 2 if flags[1] else 1
        if len(line.split()) > len(COLUMNS):
            raise InputError(f"{self.path}: does not say which eyes it holds. Convert the EDF file with its events.")
        return 2 if len(line.split()) == len(COLUMNS) else 1

    def _line(self, row: int) -> str:
        return self.data[self.starts[row] : self.ends[row]].decode()

    def _numbers(self, name: str, rows: NDArray[np.intp]) -> Floats:
        cells = self.cells[name].gather(rows).str.strip_chars(" ")
        values = cells.cast(pl.Float64, strict=False)
        if values.null_count() > cells.null_count() + (cells == ".").sum():
            values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            if (wrong := (values.is_null() & ~cells.str.to_lowercase().is_in(MISSING)).arg_true()).len():
                line = self.first_line + rows[wrong[0]]
                raise InputError(f'{self.path}, line {line}: {name} "{cells[wrong[0]][:60]}" is not a number.')
        return values.to_numpy(writable=True)


def _without_cut_values(text: str) -> str:
    """A last line with no end may have been cut in the middle of a number."""
    *_, last = text.rpartition("\n")
    return (text.rpartition("\t")[0] if last[0].isdigit() and "\t" in last else text) + "\n"


READER = Reader("EyeLink ASC", lambda path, head: SIGNS.search(head) is not None, read)
