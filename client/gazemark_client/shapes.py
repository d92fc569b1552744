"""The JSON that the API sends and takes, as types."""

from typing import Any, Literal, TypedDict

Split = Literal["train", "validation", "test"]
Runs = list[list[int]]
"""A mask, as runs of slice, row, first column and length."""


class Box(TypedDict):
    """Inclusive, in whole pixels and slices."""

    x_min: int
    y_min: int
    slice_min: int
    x_max: int
    y_max: int
    slice_max: int


class Outline(Box):
    id: str
    has_mask: bool
    voxels: int


class Label(TypedDict):
    id: str
    patient: str | None
    study: str
    study_name: str
    series: str
    series_number: int | None
    phase: int
    slice: int
    x: float | None
    y: float | None
    lps: list[float] | None
    outline: Outline | None
    finding: str
    code: str
    uncertain: bool
    side: str
    location: str
    size_mm: float | None
    status: str
    origin: str
    reading: str | None
    time: float | None
    confidence: float
    provenance: dict[str, Any]
    revision: int
    decided_at: str | None


class Change(TypedDict):
    sequence: int
    type: Literal["accepted", "retracted"]
    id: str
    label: Label | None


class Imported(TypedDict):
    added: int
    already_present: int


class MessageData(TypedDict):
    project: str
    cursor: int
    changes: list[Change]


class Message(TypedDict):
    type: Literal["labels.changed", "ping"]
    timestamp: str
    data: MessageData
