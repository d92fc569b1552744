"""The phantom as a series of MR Image Storage files."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, MRImageStorage, generate_uid

from gazemark.demo.phantom import GEOMETRY, PIXEL_MM, SLICE_MM
from gazemark.demo.story import WINDOW

ATTRIBUTES: dict[Any, Any] = {
    "SOPClassUID": MRImageStorage,
    "PatientName": "Phantom^Head",
    "PatientID": "PHANTOM",
    "PatientBirthDate": "",
    "PatientSex": "O",
    "StudyDate": "20000101",
    "StudyTime": "120000",
    "StudyID": "DEMO",
    "StudyDescription": "Simulated MRI of the brain",
    "AccessionNumber": "",
    "ReferringPhysicianName": "",
    "Modality": "MR",
    "SeriesNumber": 1,
    "SeriesDescription": "Axial T1 with contrast (simulated)",
    "BodyPartExamined": "BRAIN",
    "PatientPosition": "HFS",
    "PositionReferenceIndicator": "",
    "Manufacturer": "Gazemark",
    "ImageType": ["DERIVED", "SECONDARY", "OTHER"],
    "BurnedInAnnotation": "NO",
    "ScanningSequence": "SE",
    "SequenceVariant": "NONE",
    "ScanOptions": "",
    "MRAcquisitionType": "2D",
    "RepetitionTime": 550,
    "EchoTime": 10,
    "EchoTrainLength": 1,
    "ContrastBolusAgent": "Simulated gadolinium",
    "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
    "PixelSpacing": [PIXEL_MM, PIXEL_MM],
    "SliceThickness": SLICE_MM,
    "WindowCenter": WINDOW[0],
    "WindowWidth": WINDOW[1],
}


def write_series(volume: NDArray[np.uint16], folder: Path) -> None:
    """The identifiers are the same at every call, so that a second import finds the first."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, (pixels, origin) in enumerate(zip(volume, GEOMETRY.slice_origins, strict=True)):
        dataset = Dataset()
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
        dataset.update(ATTRIBUTES)
        for keyword in ("StudyInstanceUID", "SeriesInstanceUID", "FrameOfReferenceUID"):
            setattr(dataset, keyword, _uid(keyword))
        dataset.SOPInstanceUID = _uid(f"slice {index}")
        dataset.InstanceNumber = index + 1
        dataset.ImagePositionPatient = origin.round(3).tolist()
        dataset.set_pixel_data(pixels, "MONOCHROME2", 12, generate_instance_uid=False)
        dataset.save_as(folder / f"{index + 1:03}.dcm", enforce_file_format=True)


def _uid(name: str) -> str:
    return generate_uid(entropy_srcs=["Gazemark head phantom 1", name])
