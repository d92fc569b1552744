import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gazemark.studies.sources.files import SourceFile


@dataclass(frozen=True, eq=False)
class WholeFile:
    """A picture or NIfTI file, which has no UIDs: it is a study of its own, known again by its content."""

    source: SourceFile

    @cached_property
    def key(self) -> str:
        return str(Path(self.source.location).absolute())

    @cached_property
    def digest(self) -> str:
        with self.source.reading("it could not be read to its end"), self.source.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
