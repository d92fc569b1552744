"""Writes a stored series back out, de-identified, in the format that it came in."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gazemark.studies.models import Series
from gazemark.studies.values import Rescale

SUFFIXES = {"picture": ".png", "nifti": ".nii.gz", "dicom": ""}


def export_series(series: Series, folder: Path) -> Path:
    """A PNG, a NIfTI file or a folder of DICOM in `folder`. Importing it into its own project adds nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{series.id}{SUFFIXES[series.format]}"
    if series.format == "picture":
        Image.fromarray(series.frame(0)).save(path, compress_level=1)
    elif series.format == "nifti":
        write_nifti(series, path)
    else:
        from gazemark.studies.instances import instances

        path.mkdir(exist_ok=True)
        for number, dataset in enumerate(instances(series)):
            dataset.save_as(path / f"{number:05}.dcm", enforce_file_format=True)
    return path


def write_nifti(series: Series, path: Path) -> None:
    if len(series.rescales) > 1:
        write_on_grid(np.stack([series.frame(index) for index in range(series.slices)], dtype=np.float32), series, path)
        return
    values = np.stack(series.stored(0, series.slices))
    if series.channels == 3:
        values = values.view([(channel, "u1") for channel in "RGB"])[..., 0]
    write_on_grid(values, series, path, series.rescale(0))


def write_on_grid(values: NDArray[Any], series: Series, path: Path, rescale: Rescale | None = None) -> None:
    """(slices, rows, columns) as a NIfTI file that lies where the series does."""
    import nibabel

    from gazemark.studies.sources.nifti import RAS_TO_LPS

    image = nibabel.Nifti1Image(values.T, RAS_TO_LPS @ series.geometry.affine, dtype=values.dtype)
    image.header.set_slope_inter(*rescale or Rescale())
    image.header.set_xyzt_units("mm")
    if not series.in_patient:
        image.set_sform(None, code=0)
    nibabel.save(image, path)
