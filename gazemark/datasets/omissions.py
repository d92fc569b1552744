"""The labels that an export does not hold in full, and why."""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import IO

from gazemark.datasets.rows import Row
from gazemark.datasets.selection import Standing
from gazemark.platform.spreadsheets import csv_text

COLUMNS = ("id", "study_name", "series_id", "finding", "reason")


class Reason(StrEnum):
    HELD = "Its series is held until an admin has looked for text in it."
    CONTRADICTED = "The study was marked normal but also has a finding, so it is no negative."
    REPEATED = "Another reading's label of the same lesion or normal study stands for it."
    BESIDE_UNREVIEWED = "Its study has a finding that nobody has reviewed, which would be taught as background."
    BESIDE_FILTERED = "Its study has a finding that the filter leaves out, which would be taught as background."
    BESIDE_HELD = "Its study has a finding on a held series."
    BESIDE_UNPLACED = "Its study has a finding without a position, which would be taught as background."
    BESIDE_UNFIT = "Its series has a label that this format cannot hold, which would be taught as background."
    NEEDS_BOX = "This format needs a box or a mask, and the label is a point."
    NEEDS_MASK = "This format needs a mask, and the label has none."
    UNEVEN = "Its slices are unevenly spaced, which NIfTI cannot express."
    COLOUR = "Its series is in colour, and this dataset has one channel."
    COVERED = "Another mask covers all of it, and a label map has one value for each voxel."
    PARTLY_COVERED = "Written in part: a smaller mask of another finding overlaps it."
    MASK_AS_BOX = "Written in part: the format holds the box around its mask, but not the mask."
    NOT_DICOM = "Its images did not come as DICOM, so there is nothing to refer to."
    UNFIT_DICOM = "Its images lack what a DICOM SEG or SR must refer to."
    UNPLACED = "It has no position."
    NO_READING = "It belongs to no finished reading."
    READING_HELD = "Its reading shows a held series."


IN_PART = (Reason.PARTLY_COVERED, Reason.MASK_AS_BOX)
WITHHELD = {Standing.HELD.value: Reason.HELD, Standing.CONTRADICTED.value: Reason.CONTRADICTED}
Omit = Callable[[Row, Reason], None]


def omit_withheld(rows: Iterable[Row], omit: Omit) -> None:
    """Those that were selected, but that no export may hold."""
    for row in rows:
        if reason := WITHHELD.get(row.standing):
            omit(row, reason)


def unlisted(row: Row, reason: Reason) -> None:
    """For streams, which have no place for a list."""


class Omissions:
    """An Omit that writes CSV."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._header = file, csv_text(COLUMNS, [])
        self._counts: Counter[Reason] = Counter()
        file.write(self._header.encode())

    def __call__(self, row: Row, reason: Reason) -> None:
        self._counts[reason] += 1
        self._file.write(csv_text(COLUMNS, [row._asdict() | {"reason": reason}]).removeprefix(self._header).encode())

    def summary(self) -> list[dict[str, object]]:
        return [
            {"reason": reason.value, "labels": count, "in_part": reason in IN_PART}
            for reason, count in self._counts.most_common()
        ]
