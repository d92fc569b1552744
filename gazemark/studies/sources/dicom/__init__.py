"""DICOM files: their headers, their pixels, and the stacks that they form."""

import logging
import warnings

from pydicom import config

# pydicom's warnings and log lines quote values from the file, which may be a patient's name.
config.settings.reading_validation_mode = config.IGNORE
config.settings.writing_validation_mode = config.IGNORE
logging.getLogger("pydicom").setLevel(logging.CRITICAL + 1)
warnings.filterwarnings("ignore", module="pydicom")
warnings.filterwarnings("ignore", "The DICOM readers are highly experimental")  # Of nibabel, for mosaics.
