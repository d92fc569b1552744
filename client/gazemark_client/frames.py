"""Labels as a table. This needs pandas."""

from collections.abc import Iterable

import pandas as pd

from gazemark_client.shapes import Box, Label

NESTED = ("lps", "outline", "provenance")
LPS, BOX = ("lps_x", "lps_y", "lps_z"), tuple(Box.__annotations__)
PLAIN = [name for name in Label.__annotations__ if name not in NESTED]
TYPES = {
    **dict.fromkeys(("x", "y", "size_mm", "time", "confidence", *LPS), "float64"),
    **dict.fromkeys(("series_number", *BOX), "Int64"),
    **dict.fromkeys(("phase", "slice", "revision"), "int64"),
    **dict.fromkeys(("uncertain", "has_mask", "simulated"), "bool"),
}


def label_frame(labels: Iterable[Label]) -> pd.DataFrame:
    """With the same columns whatever the labels hold, and when there are none."""
    # A label that changes while the pages are read comes again. The later one counts.
    rows = {label["id"]: _flat(label) for label in labels}
    frame = pd.DataFrame(rows.values(), columns=[*PLAIN, *LPS, *BOX, "has_mask", "gaze_source", "simulated"])
    return frame.astype(TYPES).assign(decided_at=pd.to_datetime(frame["decided_at"], utc=True, format="ISO8601"))


def _flat(label: Label) -> dict[str, object]:
    return {
        **(label["outline"] or {"has_mask": False}),
        **label,
        **dict(zip(LPS, label["lps"] or (), strict=False)),
        "gaze_source": label["provenance"].get("gaze_source"),
        "simulated": label["provenance"].get("simulated", False),
    }
