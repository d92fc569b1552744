import csv
import json
import subprocess

import numpy as np
import pytest

from gazemark.annotations.evaluation.truth import read_truth
from gazemark.demo import write_demo
from gazemark.gaze.folder import read_folder
from tests.cli.test_label import run
from tests.harness.services import program


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder)
    return folder


def test_it_is_marked_as_simulated_and_has_scrolling_and_zoom(demo):
    folder = read_folder(demo)
    assert folder.simulated
    assert len({view.slice for view in folder.recording.views}) > 20
    assert len({view.placement.rect.width for view in folder.recording.views}) == 3


def test_the_truth_lies_on_what_enhances(demo):
    folder = read_folder(demo)
    (stack,) = folder.recording.stacks
    for lesion in read_truth(demo / "truth.csv", folder).lesions:
        (left, top, first), (right, bottom, last) = lesion.low.astype(int), lesion.high.astype(int)
        frame = stack.frame((first + last) // 2)
        own, mirrored = (np.mean(side[top:bottom, left:right] > 620) for side in (frame, frame[:, ::-1]))
        assert own > mirrored + 0.15


def test_the_files_are_valid_dicom(demo):
    checked = subprocess.run([program("dciodvfy"), demo / "phantom/011.dcm"], capture_output=True, text=True)
    assert checked.stderr.split() == ["MRImage"]


def test_whisper_and_fusion_find_each_lesion_once_on_the_side_that_was_spoken(demo):
    assert run("label", demo, "--out", demo / "labels.csv").exit_code == 0
    rows = list(csv.DictReader((demo / "labels.csv").read_text().splitlines()))
    assert [(row["image"], row["finding"], row["side"]) for row in rows] == [
        ("phantom", "mass", "right"),
        ("phantom", "mass", "left"),
        ("phantom", "lesion", "left"),
    ]
    assert [float(row["lps_x"]) > 0 for row in rows] == [False, True, True]

    scores = json.loads(run("evaluate", demo, "--json").stdout)
    assert scores["default"]["recall"] == scores["default"]["precision"] == 1 > scores["paper"]["precision"]
    assert scores["notes"] == ["The reading is simulated."]
