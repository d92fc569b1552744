"""Label maps on their images' own grids: plain NIfTI, and nnU-Net's raw layout."""

import json
from pathlib import Path

import numpy as np

from gazemark.datasets.formats.package import Package
from gazemark.datasets.omissions import Reason
from gazemark.datasets.rows import Row
from gazemark.datasets.samples import Sample
from gazemark.platform.spreadsheets import csv_text
from gazemark.studies.exporting import write_nifti, write_on_grid
from gazemark.studies.models import Series

DATASET = "Dataset501_Gazemark"
CASE_COLUMNS = ("series_id", "study_name", "patient", "split", "modality")


def write_label_maps(package: Package) -> int:
    written, cases = 0, []
    for sample in package.samples(_unfit):
        write_nifti(sample.series, package.path(f"images/{sample.series.pk}.nii.gz"))
        written += _write_map(package, sample, package.path(f"labels/{sample.series.pk}.nii.gz"))
        cases.append({name: getattr(sample.first, name) for name in CASE_COLUMNS})
    package.path("cases.csv").write_text(csv_text(CASE_COLUMNS, cases), encoding="utf-8")
    _write_json(package.path("labels.json"), _values(package))
    return written


def write_nnunet(package: Package) -> int:
    written, modalities = 0, set()
    cases: dict[str | None, list[str]] = {"train": [], "validation": [], "test": []}
    for sample in package.samples(lambda series, row: Reason.COLOUR if series.channels > 1 else _unfit(series, row)):
        case, part = f"case_{sample.series.pk.hex}", "Ts" if sample.first.split == "test" else "Tr"
        write_nifti(sample.series, package.path(f"nnUNet_raw/{DATASET}/images{part}/{case}_0000.nii.gz"))
        written += _write_map(package, sample, package.path(f"nnUNet_raw/{DATASET}/labels{part}/{case}.nii.gz"))
        cases[sample.first.split].append(case)
        modalities.add(sample.series.modality)
    dataset = {
        # nnU-Net clips and scales all cases alike if the channel is named CT, and each case by itself otherwise.
        "channel_names": {"0": "CT" if modalities == {"CT"} else "zscore"},
        "labels": _values(package),
        "numTraining": len(cases["train"]) + len(cases["validation"]),
        "file_ending": ".nii.gz",
        # The default reader, SimpleITK, refuses the sheared grid of a tilted gantry.
        "overwrite_image_reader_writer": "NibabelIO",
    }
    _write_json(package.path(f"nnUNet_raw/{DATASET}/dataset.json"), dataset)
    fold = {"train": cases["train"], "val": cases["validation"]}
    _write_json(package.path(f"nnUNet_preprocessed/{DATASET}/splits_final.json"), [fold])
    return written


def _unfit(series: Series, row: Row) -> Reason | None:
    if series.origins is not None:
        return Reason.UNEVEN
    return Reason.NEEDS_MASK if row.x is not None and not row.mask else None


def _values(package: Package) -> dict[str, int]:
    names = ("background (finding)" if name == "background" else name for name in package.classes)
    # nnU-Net gives the name "ignore" a meaning of its own, as it does "background".
    return {"background": 0} | {name.replace("ignore", "Ignore"): value for value, name in enumerate(names, 1)}


def _write_map(package: Package, sample: Sample, path: Path) -> int:
    """The smaller of two masks lies on top, as a tumour does within its oedema."""
    values = np.zeros(sample.series.geometry.shape, np.min_scalar_type(len(package.classes)))
    masks = [(label, label.outline, label.outline.cropped()) for label in sample.labels]
    painted = []
    for label, box, mask in sorted(masks, key=lambda entry: -entry[2].sum()):
        within = values[box.slice_min : box.slice_max + 1, box.y_min : box.y_max + 1, box.x_min : box.x_max + 1]
        within[mask] = package.classes[label.finding] + 1
        painted.append((label, within, mask))
    write_on_grid(values, sample.series, path)
    lost = 0
    for label, within, mask in painted:
        if not (kept := within[mask] == package.classes[label.finding] + 1).all():
            package.omit(label, Reason.PARTLY_COVERED if kept.any() else Reason.COVERED)
            lost += not kept.any()
    return len(sample.rows) - lost


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2))
