"""The series that are safe to train on: whatever is not labelled on them, nobody has called a finding."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import attrgetter

from gazemark.annotations.models import NORMAL
from gazemark.datasets.lesions import UNCALIBRATED_FIELD_MM, lesions_among
from gazemark.datasets.omissions import Omit, Reason, omit_withheld
from gazemark.datasets.rows import Row
from gazemark.datasets.selection import Standing
from gazemark.datasets.snapshots import Snapshot
from gazemark.platform.progress import Progress
from gazemark.studies.models import Series

STUDIES_AT_ONCE = 50
BLOCKS = {
    Standing.UNREVIEWED: Reason.BESIDE_UNREVIEWED,
    Standing.FILTERED: Reason.BESIDE_FILTERED,
    Standing.HELD: Reason.BESIDE_HELD,
}
Unfit = Callable[[Series, Row], Reason | None]
"""Why a format cannot hold a label, if it cannot."""


@dataclass(frozen=True)
class Sample:
    series: Series
    rows: list[Row]

    @property
    def first(self) -> Row:
        """For the study, the patient and the split."""
        return self.rows[0]

    @property
    def labels(self) -> list[Row]:
        """None, for a negative."""
        return [row for row in self.rows if row.finding != NORMAL]


def studies_in(snapshot: Snapshot, omit: Omit, progress: Progress) -> Iterator[list[Sample]]:
    """Each study's series, with all of their rows."""
    studies = (list(rows) for _, rows in groupby(snapshot.rows(), attrgetter("study")))
    done, total = 0, snapshot.summary["studies"]
    while batch := list(islice(studies, STUDIES_AT_ONCE)):
        wanted = Series.objects.filter(id__in={row.series_id for rows in batch for row in rows}).defer("slice_keys")
        found = {str(series.pk): series for series in wanted}
        for rows in batch:
            progress(done / max(total, 1), f"Writing study {min(done + 1, total):,} of {total:,}")
            done += any(row.included for row in rows)
            omit_withheld(rows, omit)
            by_series = groupby(sorted(rows, key=attrgetter("series_id")), attrgetter("series_id"))
            yield [Sample(found.get(key) or _missing(), list(group)) for key, group in by_series]


def _missing() -> Series:
    """A deleted series had only bystanders, which must still keep their study from being taught."""
    return Series(slices=1, rows=1, columns=1, calibrated=False)


def training_samples(
    snapshot: Snapshot, omit: Omit, progress: Progress, unfit: Unfit | None = None
) -> Iterator[Sample]:
    """With one label for each lesion."""
    for study in studies_in(snapshot, omit, progress):
        lesions = [_lesions(sample) for sample in study]
        block = next(filter(None, (_block(best) for of_series in lesions for best, *_ in of_series)), None)
        for sample, of_series in zip(study, lesions, strict=True):
            included = [row for row in sample.rows if row.included]
            best = [best for best, *_ in of_series] or included[:1]
            own = {row.id: unfit(sample.series, row) for row in best} if unfit and not block else {}
            if reason := block or (Reason.BESIDE_UNFIT if any(own.values()) else None):
                for row in included:
                    omit(row, own.get(row.id) or reason)
            elif included:
                kept = {row.id for row in best}
                for row in included:
                    if row.id not in kept:
                        omit(row, Reason.REPEATED)
                yield Sample(sample.series, sorted(best, key=attrgetter("id")))


def _lesions(sample: Sample) -> list[list[Row]]:
    series = sample.series
    if series.calibrated:
        return lesions_among(sample.labels, series.geometry.spacing[::-1])
    return lesions_among(sample.labels, [UNCALIBRATED_FIELD_MM / max(series.rows, series.columns)] * 3)


def _block(best: Row) -> Reason | None:
    """Why a lesion with this as its most telling label would be taught as background."""
    if not best.included:
        return BLOCKS[Standing(best.standing)]
    return Reason.BESIDE_UNPLACED if best.x is None else None
