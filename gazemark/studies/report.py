"""What became of each file of an import."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gazemark.studies.models import Outcome, Series
from gazemark.studies.sources.files import SourceFile, is_clutter
from gazemark.studies.sources.kinds import TABLE_SUFFIXES, advice_on

WORDS = {
    Outcome.IMPORTED: "imported",
    Outcome.HELD: "held until an admin has looked",
    Outcome.DUPLICATE: "already there",
    Outcome.REFERENCE: "attached as masks",
    Outcome.MANIFEST: "read as manifests",
    Outcome.SKIPPED: "skipped",
    Outcome.FAILED: "failed",
}


class Line(NamedTuple):
    source: SourceFile
    """Its name is for the terminal alone."""
    outcome: Outcome
    message: str = ""
    series: Series | None = None


@dataclass
class Report:
    by_file: dict[SourceFile, Line] = field(default_factory=dict)
    new_studies: int = 0
    new_series: int = 0
    studies_without_patient: int = 0
    """Among the studies of this import."""
    faulty_manifests: set[SourceFile] = field(default_factory=set)

    def record(self, source: SourceFile, outcome: Outcome, message: str = "", series: Series | None = None) -> None:
        """A failure is never overwritten by what the file's other frames came to."""
        if source not in self.by_file or self.by_file[source].outcome != Outcome.FAILED:
            self.by_file[source] = Line(source, outcome, message, series)

    @property
    def lines(self) -> list[Line]:
        return list(self.by_file.values())

    @property
    def counts(self) -> dict[str, int]:
        files = Counter(line.outcome for line in self.by_file.values())
        totals = {name: getattr(self, name) for name in ("new_studies", "new_series", "studies_without_patient")}
        return {outcome.value: files[outcome] for outcome in Outcome} | totals

    @property
    def brought_nothing(self) -> bool:
        return all(line.outcome in (Outcome.SKIPPED, Outcome.FAILED) for line in self.by_file.values())

    def problems(self) -> list[str]:
        """For the terminal, by name: the files that failed, then those that were not used as the sender may expect."""
        failed = [line for line in self.lines if line.outcome == Outcome.FAILED]
        return [f"{line.source.location}: {line.message}" for line in (*failed, *filter(self._surprises, self.lines))]

    def _surprises(self, line: Line) -> bool:
        if line.outcome != Outcome.SKIPPED:
            return line.source in self.faulty_manifests and line.outcome == Outcome.MANIFEST
        is_table = line.source.name.lower().endswith(TABLE_SUFFIXES) and not is_clutter(line.source.name)
        return len(self.by_file) == 1 or is_table or bool(advice_on(line.source))

    def summary(self) -> str:
        counts = self.counts
        files = ", ".join(f"{counts[outcome]:,} {words}" for outcome, words in WORDS.items() if counts[outcome])
        studies = f"{self.new_studies:,} new {'study' if self.new_studies == 1 else 'studies'}"
        sentences = [f"{studies} and {self.new_series:,} new series. Files: {files}."]
        if unknown := self.studies_without_patient:
            sentences.append(f"The patient of {unknown:,} is unknown; import a manifest before splitting the data.")
        return " ".join(sentences)
