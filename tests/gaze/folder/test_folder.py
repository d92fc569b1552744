import json
import shutil

import numpy as np
import pytest
from PIL import Image

from gazemark.gaze.folder import read_folder, write_folder
from gazemark.gaze.folder.displays import CLIP
from gazemark.gaze.recording import Recording, Samples, Track
from gazemark.platform.errors import InputError
from gazemark.studies.sources import open_images
from tests.gaze.readers.exports import GAZEPOINT_ANALYSIS, PRO_LAB
from tests.gaze.recordings import AUDIO_START, VIEWS, assert_same_reading, tracks, write_recording, write_volume

HEADER = "start,end,image,left,top,width,height"
SCREEN = {"width_px": 2000, "height_px": 1000, "width_mm": 500, "distance_mm": 600}


@pytest.fixture
def make(tmp_path):
    def make_folder(displays=f"{HEADER}\n1,2,a.png,0,0,60,40", gaze="time,x,y\n1,5,6\n2,7,8", **manifest):
        folder = tmp_path / "reading"
        folder.mkdir()
        for name in ("a.png", "b.png"):
            Image.new("L", (60, 40)).save(folder / name)
        write_volume(folder / "head.nii")
        (folder / "gaze.csv").write_text(gaze, encoding="utf-8")
        (folder / "displays.csv").write_text(displays or "")
        entries = {"gaze": "gaze.csv", "displays": displays and "displays.csv", "screen": SCREEN} | manifest
        (folder / "recording.json").write_text(json.dumps(entries))
        return folder

    return make_folder


def test_everything_that_a_reading_holds_reads_back(tmp_path):
    folder = read_folder(write_recording(tmp_path / "reading", seconds=2))
    stacks = [open_images(image.path)[0] for image in folder.images]
    assert_same_reading(folder.recording, Recording(tracks(), VIEWS, stacks))
    assert (folder.audio.name, folder.audio_start, folder.simulated) == ("Jane Doe.wav", AUDIO_START, True)
    assert folder.images[0].patient == "1234"


def test_values_that_a_reader_would_doubt_read_back_too(make, tmp_path):
    folder = read_folder(make())
    screen = folder.recording.tracks[0].screen
    corner = Track(screen, Samples(np.arange(20) * 10 + 1 / 3, np.zeros((20, 2))), source="pointer")
    absent = Track(screen, Samples(np.empty(0), np.empty((0, 2))), source="lsl")
    recording = Recording([corner, absent], folder.recording.views, folder.recording.stacks)
    write_folder(tmp_path / "reading", recording, folder.images)
    assert_same_reading(read_folder(tmp_path / "reading").recording, recording)


def test_the_shared_chest_reading(shared_data):
    recording = read_folder(shared_data / "recordings/chest").recording
    assert [stack.geometry.shape for stack in recording.stacks] == [(16, 512, 512)]
    assert (len(recording.views), recording.views[1].slice) == (82, 1)


def test_series_and_phase_choose_among_dicom(make, shared_data):
    prostate = shared_data / "volumes/prostate_ProstateX-0218.zip"
    stacks = open_images(prostate)
    folder = make(f"{HEADER},series,slice\n1,2,{prostate},0,0,9,9,9,3\n1,2,{prostate},9,0,9,9,5,0")
    assert [stack.number for stack in read_folder(folder, lambda path: stacks).recording.stacks] == [9, 5]
    (folder / "displays.csv").write_text(f"{HEADER},slice\n1,2,{prostate},0,0,9,9,3")
    with pytest.raises(InputError, match="holds the series 5, 9"):
        read_folder(folder, lambda path: stacks)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"audio": "gone.wav"}, 'recording.json: the audio file "gone.wav" does not exist'),
        ({"screen": {"width_px": 5}}, '"screen.height_px" is missing'),
        ({"audiostart": 2}, 'did you mean "audio_start"'),
        ({"version": 2}, "reads version 1"),
        ({"gaze": "time,x,y\n"}, "gaze.csv: holds no gaze samples"),
        ({"gaze": "time,x,y\n50,1,2\n60,1,2"}, "do not overlap. The gaze runs from 50.000 to 60.000 s"),
        ({"gaze": "time,x,y\n" + "0,5,5\n1,5,5\n2,5,5\n3,5,5\n" * 2}, "clock starts again"),
        ({"audio": "a.png", "audio_start": 3}, "do not overlap. The audio runs from 3.000 to 13.000 s"),
        ({"displays": f"{HEADER}\n0,2000,a.png,0,0,9,9"}, "The displays must be in seconds"),
        ({"displays": f"{HEADER}\n0,2000,a.png,0,0,9,9", "source": "Tobii"}, "The displays must be in seconds"),
        ({"displays": f"{HEADER},{','.join(CLIP)}\n1,2,a.png,0,0,9,9,0,0,-4,4"}, 'clip_width "-4" must not be'),
        ({"target": [{"start": 1, "end": 2, "x": 3, "y": 4}]}, 'did you mean "targets"'),
        ({"displays": HEADER}, "displays.csv: has no rows"),
        ({"displays": None}, 'names no "displays"'),
        ({"displays": f"{HEADER}\n1,2,gone.png,0,0,9,9"}, 'displays.csv, line 2: the image "gone.png" does not exist'),
        ({"displays": f"{HEADER}\n1,2,gaze.csv,0,0,9,9"}, "line 2: .*gaze.csv"),
        ({"displays": f"{HEADER}\n2,1,a.png,0,0,9,9"}, 'end "1" is before the start'),
        ({"displays": f"{HEADER}\n1,2,a.png,0,0,0,9"}, 'width "0" must be above 0'),
        ({"displays": f"{HEADER}\n1,2,head.nii,0,0,9,9"}, "has 5 slices. Say which"),
        ({"displays": f"{HEADER},slice\n1,2,head.nii,0,0,9,9,5"}, "has no slice 5. Its slices are 0 to 4"),
        ({"displays": f"{HEADER},series\n1,2,a.png,0,0,9,9,7"}, "has no series 7"),
        ({"displays": f"{HEADER},phase\n1,2,a.png,0,0,9,9,1"}, "has no phase 1"),
        ({"displays": f"{HEADER},screen\n1,2,a.png,0,0,9,9,1"}, 'screen "1" is not among'),
        ({"displays": f"{HEADER},rotation\n1,2,a.png,0,0,9,9,45"}, "multiple of 90"),
        ({"displays": f"{HEADER},clip_left\n1,2,a.png,0,0,9,9,4"}, "no column clip_top"),
        ({"displays": None, "gaze": PRO_LAB.replace("b.png", "c.png")}, "no image was found for the stimuli c.png"),
        ({"displays": None, "gaze": GAZEPOINT_ANALYSIS}, 'does not say where "a.png" lay'),
    ],
)
def test_a_bad_folder_names_the_cause(make, changes, message):
    with pytest.raises(InputError, match=message):
        read_folder(make(**changes), audio_duration=lambda path: 10.0)


def test_a_labs_own_keys_are_left_alone(make):
    folder = make(target="tumour", stimulus="brain MRI", participant=7, tracker={"model": "GP3"})
    assert len(read_folder(folder).recording.views) == 1


def test_a_folder_without_a_manifest(tmp_path):
    with pytest.raises(InputError, match=r"has no recording\.json"):
        read_folder(tmp_path)


def test_gaze_start_and_a_mapping_bring_a_table_onto_the_clock(make):
    mapping = {"time": "t", "time_unit": "ms", "x": "gx", "y": "gy", "unit": "fraction"}
    folder = make(gaze="t;gx;gy\n9000;0,25;0,5\n9500;0,5;0,5", mapping=mapping, gaze_start=1)
    samples = read_folder(folder).recording.tracks[0].samples
    assert (samples.time.tolist(), samples.points[0].tolist()) == ([1, 1.5], [500, 500])


def test_an_exports_stimuli_become_the_view_log(make):
    folder = read_folder(make(None, PRO_LAB.replace("a.png", "C:\\study\\a")))
    assert [image.name for image in folder.images] == ["a.png", "b.png"]
    first = folder.recording.views[0]
    assert (first.start, first.end, first.placement.rect) == (1.01, 1.03, (500, 100, 600, 400))
    assert folder.recording.tracks[0].source == "tobii-pro-lab"


def test_stimuli_can_be_renamed_left_out_and_placed(make):
    folder = make(None, GAZEPOINT_ANALYSIS, stimuli={"a.png": "", "b.png": "a.png"}, stimulus_layout="fit")
    (view,) = read_folder(folder).recording.views
    assert (view.start, view.placement.rect) == (0.032, (250, 0, 1500, 1000))


@pytest.mark.parametrize("image", ["../outside.png", "{outside}", "link.png", "linked", "..\\outside.png"])
def test_an_upload_cannot_name_a_file_outside_it(make, tmp_path, image):
    outside = tmp_path / "outside.png"
    folder = make(f"{HEADER}\n1,2,{image.format(outside=outside)},0,0,9,9")
    shutil.copy(folder / "a.png", outside)
    (folder / "linked").mkdir()
    for link in ("link.png", "linked/inner.png"):
        (folder / link).symlink_to(outside)
    with pytest.raises(InputError, match="lies outside the upload"):
        read_folder(folder, within=folder)


def test_nor_can_its_gaze_lie_outside(make, tmp_path):
    folder = make()
    (folder / "gaze.csv").rename(tmp_path / "other.csv")
    (folder / "gaze.csv").symlink_to(tmp_path / "other.csv")
    assert len(read_folder(folder).recording.tracks[0].samples) == 2
    with pytest.raises(InputError, match="lies outside the upload"):
        read_folder(folder, within=folder)


def test_an_image_may_name_a_study_of_the_project(make):
    folder = make(f"{HEADER}\n1,2,Case 7,0,0,9,9")
    stacks = open_images(folder / "a.png")
    found = read_folder(folder, within=folder, find_study={"Case 7": stacks}.get)
    assert (found.recording.stacks, found.images[0].path) == (stacks, None)
    with pytest.raises(InputError, match="neither a file nor a study"):
        read_folder(folder, find_study=lambda name: [])
