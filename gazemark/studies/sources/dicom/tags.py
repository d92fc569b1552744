"""Tolerant, quick reading of single attributes."""

import math
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from pydicom.datadict import dictionary_VR, tag_for_keyword
from pydicom.dataelem import RawDataElement
from pydicom.dataset import Dataset
from pydicom.multival import MultiValue
from pydicom.tag import BaseTag

ASCII_VRS = frozenset({"AS", "CS", "DA", "DS", "DT", "IS", "TM", "UI"})
EPOCH = datetime(2000, 1, 1)


@lru_cache(maxsize=256)
def _described(keyword: str) -> tuple[BaseTag, str]:
    tag = BaseTag(tag_for_keyword(keyword) or 0)
    return tag, dictionary_VR(tag)


def text(dataset: Dataset, keyword: str) -> str:
    """The value as written, with backslashes between several; empty where it is absent."""
    tag, vr = _described(keyword)
    element = dataset.get_item(tag)
    if element is None:
        return ""
    # Skipping pydicom's conversion halves the time that a header takes.
    if isinstance(element, RawDataElement) and element.VR in (vr, None):
        if vr in ASCII_VRS:
            return (element.value or b"").decode("latin-1").strip("\0 ")
        if vr == "US" and element.length == 2:
            return str(int.from_bytes(element.value or b"", "little" if element.is_little_endian else "big"))
    return as_text(dataset[tag].value)


def as_text(value: Any) -> str:
    if isinstance(value, MultiValue | list):
        return "\\".join(map(as_text, value))
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    return "" if value is None else str(value).strip("\0 ")


@lru_cache(maxsize=256)
def parse_numbers(written: str) -> tuple[float, ...]:
    """Empty unless all are finite. Some scanners write decimal commas."""
    try:
        values = tuple(float(part) for part in written.replace(",", ".").split("\\"))
    except ValueError:
        return ()
    return values if all(map(math.isfinite, values)) else ()


def numbers(dataset: Dataset, keyword: str) -> tuple[float, ...]:
    return parse_numbers(text(dataset, keyword))


def number(dataset: Dataset, keyword: str) -> float | None:
    return next(iter(numbers(dataset, keyword)), None)


def first_item(dataset: Dataset, keyword: str) -> Dataset | None:
    tag, _ = _described(keyword)
    return dataset[tag].value[0] if tag in dataset and dataset[tag].value else None


def private_value(dataset: Dataset, group: int, creator: str, offset: int) -> Any:
    """The value at `offset` of the private block whose creator starts with `creator`, in any letter case."""
    for slot in range(0x10, 0x18):
        tag = BaseTag(group << 16 | slot << 8 | offset)
        if tag in dataset:
            owner = dataset.get(BaseTag(group << 16 | slot))
            if owner is not None and as_text(owner.value).upper().startswith(creator):
                return dataset[tag].value
    return None


@lru_cache(maxsize=256)
def parse_moment(date: str, time: str) -> float | None:
    """Seconds since the year 2000 of a DICOM date and time. A missing date counts as the first day."""
    clock = re.match(r"(\d\d):?(\d\d)?:?(\d\d(?:\.\d+)?)?", time)
    if clock is None:
        return None
    hours, minutes, seconds = (float(part or 0) for part in clock.groups())
    try:
        day = datetime.strptime(date.replace(".", ""), "%Y%m%d") - EPOCH
    except ValueError:
        day = timedelta()
    return day.total_seconds() + hours * 3600 + minutes * 60 + seconds
