"""The recording folder: a reading made with any tracker and any viewer. docs/formats.md describes it."""

from gazemark.gaze.folder.images import ImageSource
from gazemark.gaze.folder.reading import RecordingFolder, read_folder
from gazemark.gaze.folder.writing import write_folder

__all__ = ["ImageSource", "RecordingFolder", "read_folder", "write_folder"]
