"""For each series, DICOM SEG with its masks and one SR (TID 1500) with all of its labels."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pydicom import dcmread
from pydicom.dataset import Dataset

from gazemark.annotations.models import NORMAL
from gazemark.datasets.formats.dicom.report import report
from gazemark.datasets.formats.dicom.segmentations import segmentations
from gazemark.datasets.formats.dicom.sources import Sources
from gazemark.datasets.formats.package import Package
from gazemark.datasets.omissions import Reason
from gazemark.datasets.rows import Row
from gazemark.datasets.samples import studies_in
from gazemark.platform.progress import Progress
from gazemark.studies import dicomweb
from gazemark.studies.models import Series

logger = logging.getLogger(__name__)


def write_dicom(package: Package) -> int:
    written = 0
    for study in studies_in(package.snapshot, package.omit, package.progress):
        for sample in study:
            labels = []
            for row in (row for row in sample.rows if row.included):
                if sample.series.format != "dicom":
                    package.omit(row, Reason.NOT_DICOM)
                elif row.x is None and row.finding != NORMAL:
                    package.omit(row, Reason.UNPLACED)
                else:
                    labels.append(row)
            written += _write_series(package, sample.series, labels) if labels else 0
    return written


def _write_series(package: Package, series: Series, labels: list[Row]) -> int:
    sources = Sources(series, labels)
    try:
        masks = list(segmentations(sources, [label for label in labels if label.mask]))
        derived: dict[str, Dataset] = {f"seg-{number}": segmentation for number, segmentation in enumerate(masks, 1)}
        derived["sr"] = report(sources, labels, masks)
    # highdicom's ways to say that the images lack an attribute, or are of a kind that cannot be referred to.
    except (AttributeError, ValueError):
        logger.warning("No SEG or SR can refer to series %s", series.pk, exc_info=True)
        for label in labels:
            package.omit(label, Reason.UNFIT_DICOM)
        return 0
    if package.export.images:
        derived |= {f"images/{number:05}": image for number, image in enumerate(sources.images)}
    for name, dataset in derived.items():
        dataset.save_as(package.path(f"{labels[0].study_name}/{series.pk}/{name}.dcm"), enforce_file_format=True)
    return len(labels)


def send_folder(archive: dicomweb.Archive, folder: Path, progress: Progress) -> None:
    """A series' images go before what refers to them."""
    paths = sorted(folder.rglob("*.dcm"))

    def datasets() -> Iterator[Dataset]:
        for number, path in enumerate(paths):
            progress(number / len(paths), f"Sending file {number + 1:,} of {len(paths):,}")
            yield dcmread(path)

    dicomweb.store(archive, datasets())
