"""A small stored reading of an oblique, non-square volume, and labels for it."""

import json

import nibabel
import numpy as np
from scipy.spatial.transform import Rotation

from gazemark.annotations.label import GAZE_LOST, Label
from gazemark.annotations.proposing import propose_labels
from gazemark.annotations.review import decisions
from gazemark.gaze.services import import_recording, load_recording
from gazemark.platform.access import find_access
from gazemark.platform.projects import owner
from gazemark.speech.words import Mention, Word
from gazemark.studies.coordinates import Voxel

RAS_AFFINE = nibabel.affines.from_matvec(
    Rotation.from_euler("xyz", [17, -9, 31], degrees=True).as_matrix() * [0.8, 1.1, 3], [-31, 12, 48]
)
VERSIONS = {"method": "default", "method_version": "1", "speech_engine": "faster-whisper", "speech_model": "base"}


def stored_reading(project, folder, reader=None, seed=0):
    """Readings with one seed are of one study."""
    folder.mkdir()
    # Without it, two readings of a study would be the same reading imported twice.
    jitter = project.readings.count() / 10
    voxels = np.random.default_rng(seed).integers(0, 900, (90, 70, 6), dtype=np.int16)
    nibabel.Nifti1Image(voxels, RAS_AFFINE).to_filename(folder / "head.nii")
    (folder / "displays.csv").write_text(
        "start,end,image,slice,left,top,width,height\n0,30,head.nii,2,200,50,900,700\n"
    )
    (folder / "gaze.csv").write_text(
        "time,x,y\n" + "".join(f"{step / 30},{410 + step % 3},{330 + jitter}\n" for step in range(900))
    )
    screen = {"width_px": 1920, "height_px": 1080, "width_mm": 527, "distance_mm": 650}
    (folder / "recording.json").write_text(
        json.dumps({"gaze": "gaze.csv", "displays": "displays.csv", "screen": screen})
    )
    reading, _ = import_recording(project, folder)
    reading.reader = reader
    reading.save()
    return reading


def label(time, x=None, y=None, finding="mass", confidence=0.8):
    keyword = Word(finding, time, time + 0.4)
    sentence = (Word("Mrs", time - 0.9, time - 0.6), Word("Doe's", time - 0.6, time), keyword)
    point = None if x is None else Voxel(x, y, 2)
    because = "" if point else GAZE_LOST
    return Label((Mention(finding, keyword, sentence),), 0, 2, point, confidence, (time - 2, time), point, 0, because)


def propose(reading, *labels):
    """The reading's annotations afterwards, in order of time."""
    propose_labels(reading, load_recording(reading), labels, VERSIONS)
    return list(reading.annotations.order_by("time", "x"))


def review(annotation, by=None, **changes):
    """An edit on the present revision, by the project's owner unless someone else is named."""
    annotation.refresh_from_db()
    access = find_access(by or owner(), annotation.project_id)
    return decisions.review(annotation, access, decisions.Edit(annotation.revision, **changes))
