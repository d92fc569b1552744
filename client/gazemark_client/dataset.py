"""A dataset version as PyTorch's `DataLoader` takes one: a length, and items by index. This needs numpy."""

import json
from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from gazemark_client.shapes import Split
from gazemark_client.transport import Transport


class Sample(TypedDict):
    """One series with its N labels."""

    image: NDArray[np.float32]
    """Slices, rows and columns, then 3 if it is in colour. Rescaled: Hounsfield units for CT."""
    spacing: NDArray[np.float32]
    points: NDArray[np.float32]
    """(N, 3): x, y and slice."""
    classes: NDArray[np.int64]
    """(N,): indices into the dataset's `classes`."""
    boxes: NDArray[np.float32]
    """(N, 6): x, y and slice of the first corner, then of the last, inclusive. NaN for a point alone."""
    mask: NDArray[np.int16]
    """On the image's grid: n + 1 in the mask of label n, else 0. 0 is known background only in a negative."""
    negative: bool
    series: str
    study: str
    patient: str


class Dataset:
    """Labels are fetched once, and an image whenever its item is asked for. Nothing is written to disk."""

    def __init__(
        self, api: Transport, version: dict[str, Any], split: Split | None, transform: Callable[[Sample], Any] | None
    ) -> None:
        self._api, self._transform = api, transform
        self.version = version
        self.classes: list[str] = version["summary"]["classes"]
        lines = api.content(f"datasets/{version['id']}/samples/", split=split).splitlines()
        self.samples: list[dict[str, Any]] = [json.loads(line) for line in lines]

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> Any:
        """A `Sample`, or what the transform makes of it."""
        described = self.samples[index]
        labels = described["labels"]
        mask = np.zeros(described["shape"], np.int16)
        for number, label in enumerate(labels, 1):
            for level, row, column, length in label["mask"] or ():
                mask[level, row, column : column + length] = number
        sample = Sample(
            image=read_pixels(self._api, described["series_id"]).astype(np.float32),
            spacing=np.array(described["spacing"], np.float32),
            points=np.array([(one["x"], one["y"], one["slice"]) for one in labels], np.float32).reshape(-1, 3),
            classes=np.array([one["class_index"] for one in labels], np.int64),
            boxes=np.array([one["box"] or [np.nan] * 6 for one in labels], np.float32).reshape(-1, 6),
            mask=mask,
            negative=described["negative"],
            series=described["series_id"],
            study=described["study"],
            # A loader cannot put None in a batch.
            patient=described["patient"] or "",
        )
        return self._transform(sample) if self._transform else sample


def read_pixels(api: Transport, series_id: str) -> NDArray[Any]:
    series = api.get(f"series/{series_id}/")
    shape = (*series["shape"], *([series["channels"]] if series["channels"] > 1 else []))
    pixels, start = np.empty(shape, np.dtype(series["dtype"]).newbyteorder("<")), 0
    while start < len(pixels):
        # The server sends as many slices as fit its limit.
        content = api.content(f"series/{series_id}/frames/", start=start, count=len(pixels) - start)
        frames = np.frombuffer(content, pixels.dtype).reshape(-1, *shape[1:])
        pixels[start : start + len(frames)] = frames
        start += len(frames)
    return pixels
