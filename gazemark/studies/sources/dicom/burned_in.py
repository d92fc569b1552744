"""Which images may have text in their pixels."""

import re

from pydicom.dataset import Dataset

from gazemark.studies.sources.dicom.tags import text

SECONDARY_CAPTURE = re.compile(r"1\.2\.840\.10008\.5\.1\.4\.1\.1\.7(\.\d)?")
ULTRASOUND = re.compile(r"1\.2\.840\.10008\.5\.1\.4\.1\.1\.[36](\.\d)?")
DOSE_SCREEN = re.compile(r"dos(e|is)[ _-]*(report|info|record|summary|screen|sheet|bericht)|patient[ _]protocol", re.I)


def hold_reason(dataset: Dataset) -> str:
    """Why an admin should look at this image before anyone else does; empty if there is no reason."""
    flag = text(dataset, "BurnedInAnnotation").upper()
    if flag == "YES":
        return "It is flagged as having burned-in text."
    if flag == "NO":
        return ""
    sop_class, image_type = text(dataset, "SOPClassUID"), text(dataset, "ImageType").upper()
    if "DOSE" in image_type or DOSE_SCREEN.search(text(dataset, "SeriesDescription")):
        return "Dose screens often show the patient's name."
    if ULTRASOUND.fullmatch(sop_class) or text(dataset, "Modality").upper() in ("US", "IVUS"):
        return "Ultrasound images often show the patient's name."
    if SECONDARY_CAPTURE.fullmatch(sop_class) or "SCREEN" in image_type:
        return "Secondary captures often show the patient's name."
    return ""
