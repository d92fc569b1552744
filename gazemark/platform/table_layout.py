"""Where a table's header is, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gazemark.platform.errors import InputError
from gazemark.platform.textfiles import head_text

SEPARATORS = "\t;,| "
MAX_TITLE_LINES = 300
MAX_COLUMNS = 2000
MAX_HEADER_CHARACTERS = 100_000
NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)


@lru_cache(4096)
def column_key(name: str) -> str:
    """Names are compared without case, spacing or punctuation: `Clip Left` is `clip_left`."""
    return re.sub(r"[^\w\ufffd]+|_+", "_", name.casefold()).strip("_").replace("__", "_")


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    separator: str
    lines_above: int
    """Lines before the first row, the header among them."""

    @property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.names]

    @property
    def could_be_header(self) -> bool:
        return any(self.names) and not any(NUMBER.fullmatch(name) for name in self.names[:2])


def layout_with(text: str, required: Sequence[str]) -> Layout | None:
    """The first line that names all of these columns."""
    wanted = {column_key(name) for name in required}
    return next((line for line in layouts(text) if line.could_be_header and wanted <= set(line.keys)), None)


def likely_layout(text: str) -> Layout | None:
    """The header of a table whose columns are not known: the fullest line of words above the numbers."""
    lines = [line for line in layouts(text) if sum(map(bool, line.names)) > 1]
    for separators in (SEPARATORS.replace(" ", ""), " "):
        if layout := _fullest_header([line for line in lines if line.separator in separators]):
            return layout
    return None


def find_layout(path: Path, required: Sequence[str] = ()) -> Layout:
    text = head_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    if "\0" in text[:200]:
        raise InputError(f"{path}: not a text table. Save it as CSV in UTF-8.")
    if required and (layout := layout_with(text, required)):
        return layout
    likely = likely_layout(text)
    if likely and not required:
        return likely
    if not likely:
        naming = f" with the columns {', '.join(required)}" if required else ""
        raise InputError(f"{path}: found no header row{naming}.")
    missing = [name for name in required if column_key(name) not in likely.keys]
    raise InputError(f"{path}: has no column {', '.join(missing)}. Its columns are {listed(likely.names)}.")


def listed(values: Sequence[object], most: int = 12) -> str:
    """A list that is short enough for a message."""
    shown = ", ".join(str(value)[:60] for value in values[:most] if value != "")
    return shown + (f" and {len(values) - most} more" if len(values) > most else "")


def layouts(text: str) -> Iterator[Layout]:
    """Each line that could be the header, split at each separator that it contains."""
    for number, line in enumerate(text.split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES], 1):
        if len(line) > MAX_HEADER_CHARACTERS:
            continue
        separators = [mark for mark in SEPARATORS if mark in line] or [","]
        if len(separators) > 1 and " " in separators and re.search(r"[^\W\d]{2}", line):
            separators.remove(" ")  # The words of a header or a title that has a real separator are not columns.
        for separator in separators:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "), [])
            if len(cells) <= MAX_COLUMNS:
                yield Layout(tuple(cell.strip() for cell in cells), separator, number)


def _fullest_header(lines: list[Layout]) -> Layout | None:
    # Decimal commas make rows look comma-separated, so the header and the rows must agree on the separator.
    last_rows = Counter(line.separator for line in lines if line.lines_above > lines[-1].lines_above - 20)
    headers = [
        line
        for line in lines
        if last_rows[line.separator] * 2 >= max(last_rows.values()) and not any(map(NUMBER.fullmatch, line.names))
    ]
    return max(headers, key=lambda line: len(set(line.names) - {""}), default=None)
