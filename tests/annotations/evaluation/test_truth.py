import nibabel
import numpy as np
import pytest
from PIL import Image

from gazemark.annotations.evaluation.scoring import score
from gazemark.annotations.evaluation.truth import read_truth
from gazemark.gaze.folder import ImageSource, RecordingFolder
from gazemark.gaze.recording import Recording
from gazemark.platform.errors import InputError
from tests.annotations.evaluation.test_scoring import label
from tests.annotations.fusion.scenes import COLUMNS, OBLIQUE, ROWS, picture, scan

STACKS = [picture(), picture(), scan(6)]
NAMES = ["a/1.png", "b/1.png", "scan.nii"]
BOX = "image,x_min,y_min,x_max,y_max\n"


@pytest.fixture
def truth(tmp_path):
    def read(text):
        (tmp_path / "truth.csv").write_text(text)
        images = [ImageSource(name, tmp_path / name) for name in NAMES]
        return read_truth(tmp_path / "truth.csv", RecordingFolder(Recording([], [], STACKS), images, None, 0, False))

    return read


def found(truth, stack, *points):
    return [score([label(point, stack)], truth.lesions, STACKS).precision == 1 for point in points]


def test_rows_are_matched_by_path_and_those_of_other_images_are_counted(truth):
    read = truth(BOX + "b/1.png,5,6,20,30\na/1.png,,,,\nc/2.png,1,1,2,2\n")
    assert (len(read.lesions), read.left_out) == (1, ["c/2.png"])
    assert found(read, 1, (20, 30, 0), (21, 30, 0)) == [True, False]


def test_a_path_from_another_machine_is_matched_by_file_name(truth):
    read = truth("image,slice,x_min,y_min,x_max,y_max\nD:\\scans\\Scan.NII,2,5,6,20,30\n")
    assert found(read, 2, (9, 9, 2), (9, 9, 3)) == [True, False]


def test_each_part_of_a_picture_mask_is_a_lesion_of_its_own_shape(truth, tmp_path):
    mask = np.zeros((ROWS, COLUMNS), np.uint8)
    mask[10:50, 100:110] = mask[40:50, 100:160] = mask[150:155, 20:25] = 255
    Image.fromarray(mask).save(tmp_path / "mask.png")
    read = truth("image,mask\na/1.png,mask.png\n")
    assert len(read.lesions) == 2
    assert found(read, 0, (155, 45, 0), (155, 15, 0), (22, 152, 0)) == [True, False, True]


def test_a_mask_stored_another_way_round_is_met_in_the_patient(truth, tmp_path):
    mask = np.zeros((ROWS, COLUMNS, 6), np.uint8)
    mask[30:40, 200:210, 1] = 1
    turned = [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, -1, 5], [0, 0, 0, 1]]
    nibabel.save(nibabel.Nifti1Image(mask, np.diag([-1, -1, 1, 1]) @ OBLIQUE @ turned), tmp_path / "mask.nii.gz")
    assert found(truth("image,mask\nscan.nii,mask.nii.gz\n"), 2, (205, 35, 4), (205, 35, 1)) == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,x,y\na/1.png,1,2\n", "needs a mask column"),
        (BOX + "9.png,1,1,2,2\n", "none of the images"),
        (BOX + "1.png,1,1,2,2\n", "line 2.*several images"),
        (BOX + "a/1.png,9,1,2,2\n", "line 2.*x_min and x_max"),
        (BOX + "scan.nii,1,1,2,2\n", "slice_min and slice_max"),
        ("image,mask\na/1.png,gone.png\n", "gone.png.* does not exist"),
        ("image,mask\na/1.png,small.png\n", "same size"),
    ],
)
def test_unusable_truth_is_refused_with_the_cause(truth, tmp_path, text, cause):
    Image.new("L", (20, 20)).save(tmp_path / "small.png")
    with pytest.raises(InputError, match=f"truth.csv.*{cause}"):
        truth(text)
