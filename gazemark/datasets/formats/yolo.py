"""YOLO detection, in the layout of Ultralytics."""

import json

from gazemark.datasets.formats.package import Package
from gazemark.datasets.formats.slices import FOLDERS, Section, write_pictures
from gazemark.datasets.omissions import Reason
from gazemark.datasets.rows import Row
from gazemark.studies.models import Series


def write_yolo(package: Package) -> int:
    written = 0
    for sample in package.samples(_unfit):
        written += len(sample.rows)
        for label in sample.labels:
            if label.mask:
                package.omit(label, Reason.MASK_AS_BOX)
        for picture in write_pictures(package, sample):
            lines = (_line(package.classes[part.label.finding], part, sample.series) for part in picture.sections)
            package.path(f"labels/{picture.folder}/{picture.stem}.txt").write_text("".join(lines))
    folders = "".join(f"{folder}: images/{folder}\n" for folder in FOLDERS.values())
    names = json.dumps(list(package.classes), ensure_ascii=False)
    package.path("data.yaml").write_text(f"{folders}names: {names}\n", encoding="utf-8")
    for folder in FOLDERS.values():
        package.path(f"images/{folder}").mkdir(exist_ok=True)
    return written


def _unfit(series: Series, row: Row) -> Reason | None:
    return Reason.NEEDS_BOX if row.x is not None and not row.box else None


def _line(number: int, section: Section, series: Series) -> str:
    assert section.pixels is not None
    height, width = section.pixels.shape
    middle = (section.left + width / 2) / series.columns, (section.top + height / 2) / series.rows
    fractions = (*middle, width / series.columns, height / series.rows)
    return f"{number} {' '.join(f'{fraction:.7f}' for fraction in fractions)}\n"
