"""The de-identified images that a SEG or an SR refers to, and what the two have in common."""

import hashlib
from importlib.metadata import version
from typing import Any

from pydicom.sr.coding import Code

from gazemark.datasets.rows import Row
from gazemark.studies.instances import instances_with_slices
from gazemark.studies.models import Series

LOCAL_SCHEME = "99GAZEMARK"
MUST_BE_PRESENT = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex"),
    *("AccessionNumber", "StudyID", "StudyDate", "StudyTime"),
)
EQUIPMENT = {
    "manufacturer": "Gazemark",
    "manufacturer_model_name": "Gazemark",
    "software_versions": version("gazemark"),
    "device_serial_number": "1",
    "specific_character_set": "ISO_IR 192",
}


class Sources:
    def __init__(self, series: Series, labels: list[Row]) -> None:
        self.series = series
        self.placed = list(instances_with_slices(series))
        self.images = [image for image, _ in self.placed]
        for image in self.images:
            for keyword in MUST_BE_PRESENT:
                image.setdefault(keyword, "")
        self.of_slice = {
            index: (image, [frame] if len(indices) > 1 else None)
            for image, indices in self.placed
            for frame, index in enumerate(indices, 1)
        }
        """Each slice's image and, in one that has several, its frame number."""
        self._content = repr([label._replace(split=None) for label in labels])

    def identity(self, kind: str, series_number: int, instance: int = 1) -> dict[str, Any]:
        """The same labels get the same UIDs, so sending them twice adds nothing to an archive."""
        return EQUIPMENT | {
            "series_instance_uid": uid_of(self._content, kind),
            "sop_instance_uid": uid_of(self._content, kind, str(instance)),
            "series_number": series_number,
            "instance_number": instance,
            "series_description": f"Gazemark {kind}, for research",
        }


def uid_of(*parts: str) -> str:
    return f"2.25.{int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:16])}"


def tracking_of(label: Row) -> tuple[str, str]:
    """An identifier and a UID, by which the SEG and the SR speak of the same thing."""
    return label.id, uid_of(label.id)


def short_text(text: str) -> str:
    """At most 64 bytes, without the backslash that would part it into two values."""
    return " ".join(text.replace("\\", "/").split()).encode()[:64].decode(errors="ignore")


def concept(meaning: str, code: str = "") -> Code:
    """A code such as SCT:4147007, or else one of our own that is made from the name."""
    scheme, _, value = code.partition(":")
    if not (value and code.isascii() and "\\" not in code and 0 < len(scheme) <= 16):
        scheme, value = LOCAL_SCHEME, hashlib.sha256(meaning.casefold().encode()).hexdigest()[:12]
    return Code(value, scheme, short_text(meaning))
