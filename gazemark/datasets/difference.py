"""What changed from one snapshot to another. Both are in one order, so they are walked side by side."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from gazemark.datasets.rows import LPS, ORDER, Row
from gazemark.datasets.snapshots import Snapshot
from gazemark.studies.references.packing import Box

LISTED = 200
ASPECTS = {
    **dict.fromkeys(("slice", "x", "y", *LPS), "position"),
    **dict.fromkeys(("mask", *Box._fields), "outline"),
    **dict.fromkeys(("finding", "code"), "finding"),
    **{name: name for name in ("status", "patient", "split")},
}


def changes(old: Snapshot, new: Snapshot) -> Iterator[dict[str, Any]]:
    if old.content_hash == new.content_hash:
        return
    key = attrgetter(*ORDER)
    sides = [_sided(old, "removed"), _sided(new, "added")]
    for _, pair in groupby(heapq.merge(*sides, key=lambda side: key(side[1])), lambda side: key(side[1])):
        (change, before), *others = pair
        if not others:
            yield _described(before, change, [])
        elif (after := others[0][1]) != before:
            altered = (name for name, a, b in zip(Row._fields, before, after, strict=True) if a != b)
            yield _described(after, "changed", sorted({ASPECTS.get(name, "details") for name in altered}))


def difference(old: Snapshot, new: Snapshot) -> dict[str, Any]:
    counts = Counter(added=0, removed=0, changed=0, moved_split=0)
    listed: list[dict[str, Any]] = []
    for change in changes(old, new):
        counts[change["change"]] += 1
        counts["moved_split"] += "split" in change["aspects"]
        if len(listed) < LISTED:
            listed.append(change)
    return {**counts, "identical": old.content_hash == new.content_hash, "first_changes": listed}


def _sided(snapshot: Snapshot, side: str) -> Iterator[tuple[str, Row]]:
    return ((side, row) for row in snapshot.rows() if row.included)


def _described(row: Row, change: str, aspects: list[str]) -> dict[str, Any]:
    names = ("id", "study", "study_name", "series_id", "finding", "split")
    return {"change": change, "aspects": aspects, **{name: getattr(row, name) for name in names}}
