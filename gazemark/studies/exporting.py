"""Writes a stored series back out, de-identified, in the format that it came in."""

from pathlib import Path

import numpy as np
from PIL import Image

from gazemark.studies.models import Series


def export_series(series: Series, folder: Path) -> Path:
    """A PNG, a NIfTI file or a folder of DICOM in `folder`. Importing it into its own project adds nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    if series.format == "picture":
        Image.fromarray(series.frame(0)).save(path := folder / f"{series.id}.png", compress_level=1)
    elif series.format == "nifti":
        _write_nifti(series, path := folder / f"{series.id}.nii.gz")
    else:
        from gazemark.studies.instances import instances

        (path := folder / str(series.id)).mkdir(exist_ok=True)
        for number, dataset in enumerate(instances(series)):
            dataset.save_as(path / f"{number:05}.dcm", enforce_file_format=True)
    return path


def _write_nifti(series: Series, path: Path) -> None:
    import nibabel

    from gazemark.studies.sources.nifti import RAS_TO_LPS

    values = np.stack(series.stored(0, series.slices))
    if series.channels == 3:
        values = values.view([(channel, "u1") for channel in "RGB"])[..., 0]
    image = nibabel.Nifti1Image(values.T, RAS_TO_LPS @ series.geometry.affine, dtype=values.dtype)
    image.header.set_slope_inter(*series.rescale(0))
    image.header.set_xyzt_units("mm")
    if not series.in_patient:
        image.set_sform(None, code=0)
    nibabel.save(image, path)
