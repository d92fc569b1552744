"""From stored pixel values to real ones, and from those to grey levels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Rescale(NamedTuple):
    slope: float = 1.0
    intercept: float = 0.0

    @property
    def whole(self) -> bool:
        """Whether it takes 16-bit integers to 32-bit integers."""
        return self.slope % 1 == 0 and self.intercept % 1 == 0 and abs(self.slope) * 2**16 + abs(self.intercept) < 2**31


def rescaled(stored: NDArray[Any], rescale: Rescale, out: NDArray[Any] | None = None) -> NDArray[Any]:
    """Real values, such as Hounsfield units. Integers stay integers where the rescale allows it."""
    if rescale == (1, 0):
        return stored if out is None else np.positive(stored, out=out)
    kind = np.int32 if rescale.whole and stored.dtype.kind in "iu" and stored.itemsize <= 2 else np.float32
    scaled = stored if rescale.slope == 1 else np.multiply(stored, kind(rescale.slope), dtype=kind)
    return np.add(scaled, kind(rescale.intercept), dtype=kind, out=out)


def fitted_window(values: NDArray[Any]) -> tuple[float, float]:
    """A centre and width that show all but the outliers, for images that bring none."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return 0.5, 1.0
    low, high = float(finite.min()), float(finite.max())
    # Background at the lowest value often fills most of an image.
    tissue = finite[finite > low]
    if tissue.size:
        high = float(np.percentile(tissue, 99.5))
    return (low + high) / 2, (high - low) or 1.0


def grey_levels(values: NDArray[Any], centre: float, width: float, inverted: bool) -> NDArray[np.uint8]:
    fraction = np.clip((np.nan_to_num(values.astype(np.float32)) - centre) / width + 0.5, 0, 1)
    return np.rint(255 * (1 - fraction if inverted else fraction)).astype(np.uint8)
