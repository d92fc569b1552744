from gazemark.studies.models.images import (
    SLICE_KEY_BYTES,
    Alias,
    Boxed,
    Patient,
    ProjectKey,
    Reference,
    Series,
    SeriesQuerySet,
    Study,
    StudyQuerySet,
    pseudonyms_of,
)
from gazemark.studies.models.uploads import Outcome, PendingFolder, ReportLine, Upload, UploadChunk

__all__ = [
    "SLICE_KEY_BYTES",
    "Alias",
    "Boxed",
    "Outcome",
    "Patient",
    "PendingFolder",
    "ProjectKey",
    "Reference",
    "ReportLine",
    "Series",
    "SeriesQuerySet",
    "Study",
    "StudyQuerySet",
    "Upload",
    "UploadChunk",
    "pseudonyms_of",
]
