"""What pages and bridges send, as docs/capture.md describes it."""

import json
from typing import Any

import numpy as np

PAGE = {"left": 40, "top": 87, "ratio": 1.25}
SCREEN = {"width_px": 1920, "height_px": 1080, "width_mm": 527, "distance_mm": 650}


def viewport(series: object, slice_index: int = 0, **changes: Any) -> dict[str, Any]:
    placement = {"rect": [100, 50, 600, 400], "clip": [0, 0, 1200, 700], "flip_x": False, "flip_y": False}
    return {"series": str(series), "slice": slice_index, **placement, "quarter_turns": 0, "window": None} | changes


def state(time: float, *viewports: dict[str, Any], page: Any = PAGE, target: Any = None) -> dict[str, Any]:
    return {"time": time, "page": page, "target": target, "viewports": list(viewports)}


def frame(kind: str, stream: str, number: int, content: Any, **header: Any) -> bytes:
    if kind == "views":
        payload = json.dumps(content).encode()
    else:
        payload = np.asarray(content, "<i2" if kind == "audio" else "<f8").tobytes()
    line = json.dumps({"kind": kind, "stream": stream, "number": number, **header}, default=str)
    return line.encode() + b"\n" + payload


def resting(start: float, x: float, y: float, seconds: float = 1, rate: int = 60) -> Any:
    time = start + np.arange(round(seconds * rate)) / rate
    return np.column_stack([time, np.full(len(time), x), np.full(len(time), y)])


def looks(targets: Any, tracker: Any) -> list[dict[str, Any]]:
    """Calibration targets, given in CSS pixels, with what `tracker` reports for their pixels on the monitor."""
    seen = [tracker(PAGE["left"] + PAGE["ratio"] * x, PAGE["top"] + PAGE["ratio"] * y) for x, y in targets]
    return [{"x": x, "y": y, "samples": [list(gaze)] * 20} for (x, y), gaze in zip(targets, seen, strict=True)]


FIVE = [(700, 380), (100, 80), (1300, 80), (100, 680), (1300, 680)]
NINE = [(x, y) for x in (100, 700, 1300) for y in (80, 380, 680)]


def skewed(x: float, y: float) -> tuple[float, float]:
    """A tracker that is shifted, stretched and a little turned."""
    return 0.03 + 0.95 * x / 1920 + 0.02 * y / 1080, -0.04 + 1.06 * y / 1080
