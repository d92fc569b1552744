"""What makers keep in private tags, and reading needs."""

import math
import struct
from dataclasses import dataclass
from typing import Any

from pydicom.dataset import Dataset

from gazemark.studies.sources.dicom.tags import as_text, number, parse_numbers, private_value, text
from gazemark.studies.sources.files import UnreadableError

GE_B_VALUE_FLAG = 1e9
"""Some GE software adds multiples of this to the b-value."""


@dataclass(frozen=True)
class Mosaic:
    """Siemens tiles the slices of one volume over one image."""

    slices: int
    normal: tuple[float, ...]
    """The direction in which the tiles advance, or empty where the file no longer says."""

    @property
    def across(self) -> int:
        return math.ceil(math.sqrt(self.slices))


def b_value(dataset: Dataset) -> float | None:
    """In s/mm², from the standard attribute or from Siemens', GE's or Philips' own."""
    if (standard := number(dataset, "DiffusionBValue")) is not None:
        return standard
    if siemens := parse_numbers(as_text(private_value(dataset, 0x0019, "SIEMENS MR HEADER", 0x0C))):
        return siemens[0]
    # GE and Philips fill theirs in for every sequence.
    ge = parse_numbers(as_text(private_value(dataset, 0x0043, "GEMS_PARM_01", 0x39)))
    if ge and (ge[0] > 0 or "EP" in text(dataset, "ScanningSequence")):
        return ge[0] % GE_B_VALUE_FLAG
    philips = private_value(dataset, 0x2001, "PHILIPS IMAGING DD 001", 0x03)
    if isinstance(philips, bytes):
        philips = struct.unpack("<f", philips)[0] if len(philips) == 4 else None
    if isinstance(philips, float) and (0 < philips < 1e6 or (philips == 0 and _is_philips_diffusion(dataset))):
        return philips
    return None


def mosaic(dataset: Dataset) -> Mosaic | None:
    if "MOSAIC" not in text(dataset, "ImageType").split("\\"):
        return None
    from nibabel.nicom import csareader

    csa = csareader.get_csa_header(dataset)
    count: Any = csareader.get_n_mosaic(csa) if csa else private_value(dataset, 0x0019, "SIEMENS MR HEADER", 0x0A)
    if not count:
        raise UnreadableError("it is a Siemens mosaic without the private tags that give its number of slices")
    normal = csareader.get_slice_normal(csa) if csa else None
    slices = int.from_bytes(count, "little") if isinstance(count, bytes) else int(count)
    return Mosaic(slices, () if normal is None else tuple(normal.tolist()))


def _is_philips_diffusion(dataset: Dataset) -> bool:
    return as_text(private_value(dataset, 0x2001, "PHILIPS IMAGING DD 001", 0x20)).upper().startswith("DWI")
