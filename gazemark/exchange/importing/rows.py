"""The rows of an import, from JSON or from the labels CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import pydantic
from pydantic import Field, StringConstraints

from gazemark.annotations.api.serializers import MOST_RUNS, Run
from gazemark.platform.errors import InputError
from gazemark.platform.spreadsheets import FORMULA_STARTS
from gazemark.studies.references.packing import Box

MOST_ROWS = 100_000
MOST_PROBLEMS = 10
STRICT = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
Index = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


@pydantic.dataclasses.dataclass(frozen=True, slots=True, config=STRICT)
class NewBox:
    """Inclusive, in whole pixels. Without slices, it lies on the label's."""

    x_min: Index
    y_min: Index
    x_max: Index
    y_max: Index
    slice_min: Index | None = None
    slice_max: Index | None = None


@pydantic.dataclasses.dataclass(frozen=True, slots=True, config=STRICT)
class NewLabel:
    image: Annotated[Text, Field(max_length=4096)]
    """A series id, a study's name or an original path."""
    series: int | None = None
    """The DICOM series number, where `image` names several."""
    phase: Index | None = None
    slice: Index | None = None
    x: float | None = None
    y: float | None = None
    box: NewBox | None = None
    runs: Annotated[list[Run] | None, Field(max_length=MOST_RUNS)] = None
    finding: Annotated[Text, Field(max_length=120)] = ""
    code: Annotated[Text, Field(max_length=120)] = ""
    uncertain: bool = False
    side: Annotated[Text, Field(max_length=16)] = ""
    location: Annotated[Text, Field(max_length=200)] = ""
    size_mm: Annotated[float | None, Field(ge=0)] = None
    time: float | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] = 1.0
    id: UUID | None = None
    """If the project has a label with this id, the row is not added."""


NEW_LABELS = pydantic.TypeAdapter(list[NewLabel])


@dataclass(frozen=True)
class Batch:
    labels: Sequence[NewLabel]
    where: Callable[[int], str]
    """Names a row as its sender knows it."""


def refusal(problems: Sequence[tuple[int, str]], where: Callable[[int], str]) -> InputError:
    """`problems` are rows with their causes. A cause that many rows share is told once."""
    rows: dict[str, list[int]] = {}
    for row, cause in problems:
        rows.setdefault(cause, []).append(row)
    lines = [
        f"{where(first)}{f' and {len(others):,} more' if others else ''}: {cause}"
        for cause, (first, *others) in list(rows.items())[:MOST_PROBLEMS]
    ]
    more = [f"There are {len(rows) - len(lines):,} other problems."] if len(rows) > len(lines) else []
    return InputError("\n".join(["Nothing was imported.", *lines, *more]))


def from_json(rows: Any, where: Callable[[int], str] = "labels[{}]".format) -> Batch:
    if not isinstance(rows, list) or len(rows) > MOST_ROWS:
        raise InputError(f"Give `labels` as a list of at most {MOST_ROWS:,} rows.")
    labels: list[NewLabel] = []
    # In parts, so that a batch that is wrong throughout is refused quickly.
    for start in range(0, len(rows), 1000):
        try:
            labels += NEW_LABELS.validate_python(rows[start : start + 1000])
        except pydantic.ValidationError as error:
            problems = [(start + int(one["loc"][0]), _cause(one)) for one in error.errors()]
            raise refusal(problems, where) from None
    return Batch(labels, where)


def from_csv(path: Path) -> Batch:
    from gazemark.platform.tables import LINE, read_table

    table = read_table(path, required=("image", "x", "y"), max_rows=MOST_ROWS)

    def numbers(name: str) -> list[Any]:
        return [None if number != number else number for number in table.numbers(name).tolist()]

    def texts(name: str) -> list[Any]:
        return [_unguarded(text) or None for text in table.texts(name)]

    readers: dict[str, Callable[[str], list[Any]]] = {
        **dict.fromkeys(("image", "finding", "code", "side", "location"), texts),
        **dict.fromkeys(("x", "y", "size_mm", "time", "confidence"), numbers),
        **dict.fromkeys(("series", "phase", "slice", *Box._fields), table.integers),
        "uncertain": lambda name: table.flags(name).tolist(),
    }
    # Gazemark's own exports say exactly which label and series they mean. In other files `id` means something else.
    if table.has("series_id") and table.has("id"):
        readers |= {"id": texts, "image": lambda _: texts("series_id")}
    columns = {name: read(name) for name, read in readers.items() if table.has(name)}
    rows = []
    for cells in zip(*columns.values(), strict=True):
        row = {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        box = {name: row.pop(name) for name in Box._fields if name in row}
        rows.append(row | {"box": box or None})
    return from_json(rows, lambda row: f"{path}, line {table.cells[LINE][row]}")


def _unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text


def _cause(error: Any) -> str:
    field = ".".join(str(part)[:60] for part in error["loc"][1:] if isinstance(part, str))
    plainer = {
        "unexpected_keyword_argument": "There is no such field",
        "dataclass_type": "Give an object",
        "string_pattern_mismatch": "Text cannot hold a null character",
    }
    return f"{field}: {plainer.get(error['type'], error['msg'])}.".removeprefix(": ")
