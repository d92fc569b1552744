import gzip
import json

import pytest

from gazemark.gaze.readers.paths import named_path
from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.gaze.readers.reading import read_gaze
from gazemark.platform.errors import InputError
from tests.gaze.readers.exports import LOST, assert_samples

SIDECAR = {
    "Columns": ["timestamp", "x_coordinate", "y_coordinate", "pupil_size"],
    "SamplingFrequency": 500,
    "SampleCoordinateSystem": "gaze-on-screen",
    "timestamp": {"Units": "ms"},
    "x_coordinate": {"Units": "pixel"},
}
LEFT = "1000\t100\t200\t9\n1002\tn/a\tn/a\t0\n1004\tn/a\tn/a\t0\n"


def dataset(root, eyes=(LEFT,), origin=("top", "left"), **changes):
    folder = root / "sub-01/beh"
    folder.mkdir(parents=True)
    screen = {"ScreenOrigin": origin, "ScreenResolution": [800, 600]}
    (root / "dataset_description.json").write_text("{}")
    (root / "task-read_events.json").write_text(json.dumps({"Columns": ["onset"], "StimulusPresentation": screen}))
    (root / "task-read_physio.json").write_text(json.dumps(SIDECAR))
    (root / "task-other_physio.json").write_text(json.dumps({"Columns": ["cardiac", "trigger"]}))
    for number, rows in enumerate(eyes, 1):
        stem = f"sub-01_task-read_recording-eye{number}_physio"
        (folder / f"{stem}.tsv.gz").write_bytes(gzip.compress(rows.encode()))
        (folder / f"{stem}.json").write_text(json.dumps({"StartTime": -2, **changes}))
    return folder / "sub-01_task-read_recording-eye1_physio.tsv.gz"


def test_sidecars_are_inherited_and_the_other_eye_is_found(tmp_path):
    gaze = read_gaze(dataset(tmp_path, (LEFT, "1000\t110\t210\t9\n1002\t50\t60\t9\n")))
    assert_samples(gaze, [1, 1.002, 1.004], [(105, 205), (50, 60), LOST])
    assert gaze.screen_size == (800, 600)


def test_files_that_are_links_as_in_a_datalad_dataset(tmp_path):
    path = dataset(tmp_path, (LEFT, "1000\t110\t210\t9\n"))
    for number, file in enumerate(list(path.parent.glob("*.gz"))):
        file.symlink_to(file.rename(tmp_path / f"object-{number}"))
    gaze = read_gaze(named_path(tmp_path, f"sub-01/beh/{path.name}", tmp_path, keep_name=True))
    assert gaze.samples.points[0].tolist() == [105, 205]


def test_the_origin_is_honoured(tmp_path):
    assert read_gaze(dataset(tmp_path, origin=("bottom", "left"))).samples.points[0].tolist() == [100, 400]


def test_stamps_that_only_count_samples_give_way_to_the_rate(tmp_path):
    path = dataset(tmp_path, ("0\t1\t2\t9\n1\t1\t2\t9\n2\t1\t2\t9\n",), timestamp={})
    assert read_gaze(path).samples.time.tolist() == [-2, -1.998, -1.996]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"SampleCoordinateSystem": "eye-in-head"}, "Supply gaze-on-screen"),
        ({"x_coordinate": {"Units": "a.u."}}, 'Set its "Units"'),
        ({"Columns": ["cardiac", "trigger"]}, "not eye tracking"),
        ({"SamplingFrequency": "fast"}, "SamplingFrequency"),
    ],
)
def test_what_cannot_be_placed_on_a_screen_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_gaze(dataset(tmp_path, **changes))


def test_sidecars_outside_an_upload_are_not_read(tmp_path):
    path = dataset(tmp_path)
    with pytest.raises(InputError, match="supply the BIDS sidecar"):
        read_gaze(path, ReadOptions(within=path.parent))
