"""Writes the de-identified headers of one DICOM stack into storage."""

from dataclasses import dataclass, field
from functools import lru_cache

from gazemark.studies import pixels
from gazemark.studies.privacy.descriptions import clean_description
from gazemark.studies.privacy.profile import HeaderCleaner, identity_in
from gazemark.studies.privacy.pseudonyms import DAY, Pseudonyms
from gazemark.studies.sources.dicom.header import DAMAGED, read_header
from gazemark.studies.sources.dicom.tags import parse_moment, text
from gazemark.studies.sources.files import SourceFile
from gazemark.studies.sources.filestack import FileStack
from gazemark.studies.writing import Layout, StoredSlice


@dataclass(frozen=True)
class Particulars:
    """What a DICOM header adds to a stack, already cleaned. The accession number is the original."""

    description: str = ""
    study_description: str = ""
    shifted_day: int | None = None
    accession: str = field(default="", repr=False)


class HeaderWriter:
    """For the phases of one series, which may share a multi-frame file. `patient` is the original id."""

    def __init__(self, pseudonyms: Pseudonyms, patient: str, study_uid: str) -> None:
        self._shift = pseudonyms.time_shift(patient)
        self._cleaner = HeaderCleaner(pseudonyms, patient, study_uid)
        self._cleaned = lru_cache(maxsize=1)(self._clean)
        self._particulars = lru_cache(maxsize=1)(self._read_particulars)

    def write(self, folder: str, stack: FileStack, layout: Layout) -> Particulars:
        headers = (
            image.header if isinstance(image, StoredSlice) else (self._cleaned(image.source), image.index)
            for image in layout.slices
        )
        pixels.write_headers(folder, headers)
        return self._particulars(stack.slices[len(stack.slices) // 2].source, stack.description)

    def _clean(self, source: SourceFile) -> bytes:
        with source.reading(DAMAGED):
            return self._cleaner.clean(read_header(source).dataset)

    def _read_particulars(self, source: SourceFile, description: str) -> Particulars:
        with source.reading(DAMAGED):
            dataset = read_header(source).dataset
            identity, date = identity_in(dataset), text(dataset, "StudyDate")
            moment = parse_moment(date, "00") if date else None
            return Particulars(
                clean_description(description, identity),
                clean_description(text(dataset, "StudyDescription") or text(dataset, "BodyPartExamined"), identity),
                None if moment is None else int((moment + self._shift) // DAY),
                text(dataset, "AccessionNumber"),
            )
