import gzip

import pytest

from gazemark.platform.errors import InputError
from tests.gaze.readers.exports import LOST, assert_samples, read, xdf

TYPED = [
    {"label": f"{eye}{kind}", "eye": eye, "type": kind, "unit": "normalized"}
    for eye in ("left", "right")
    for kind in ("ScreenX", "ScreenY", "Confidence")
]
ROWS = [(10, 0.1, 0.2, 1, 0.3, 0.4, 1), (10.01, 0.1, 0.2, 0, 0.3, 0.4, 1), (10.05, 0.1, 0.2, 0, 0.3, 0.4, 0)]
GAZE = ("Tracker", "Gaze", TYPED, ROWS, 2.5)
EEG = ("Amplifier", "EEG", [{"label": "Cz"}], [(1, 5)], 0)


def labelled(*labels, unit=""):
    return [{"label": label, "unit": unit} for label in labels]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_gaze_stream_is_put_on_the_recorders_clock(tmp_path, pack):
    assert_samples(read(tmp_path, pack(xdf(EEG, GAZE))), [12.5, 12.51, 12.55], [(400, 300), (600, 400), LOST])


@pytest.mark.parametrize(
    ("channels", "values", "expected"),
    [
        (labelled("FPOGX", "FPOGY", "FPOGV", unit="percent"), [(0.5, 0.2, 1), (0.5, 0.2, 0)], [(1000, 200), LOST]),
        (labelled("leftEyeX", "leftEyeY", "rightEyeX", "rightEyeY"), [(-32768, -32768, 700, 30)], [(700, 30)]),
        (labelled("left_on_display_x", "left_on_display_y", unit="mm"), [(0.5, 0.2)], [(1000, 200)]),
        (labelled("left_x", "left_y", "left_validity"), [(0.5, 0.2, 0)], [(1000, 200)]),
        ([{}, {}], [(0.5, 0.2)], [(1000, 200)]),
    ],
    ids=["Gazepoint", "EyeLink", "Tobii", "codes that are never lost", "no labels"],
)
def test_vendors_outlets_are_known_by_their_labels(tmp_path, channels, values, expected):
    rows = [(1 + index / 100, *row) for index, row in enumerate(values)]
    assert_samples(read(tmp_path, xdf(("T", "gaze", channels, rows, 0))), [row[0] for row in rows], expected)


def test_the_usual_outlet_for_the_tobii_pro_sdk(tmp_path):
    parts = ("origin_validity", "point_validity", "point_on_display_area_0", "point_on_display_area_1")
    channels = labelled(*(f"{side}_gaze_{part}" for part in parts for side in ("left", "right")), unit="device")
    rows = [(1, 1, 1, 1, 1, 0.1, 0.3, 0.2, 0.4), (1.01, 1, 1, 0, 1, 0.1, 0.3, 0.2, 0.4)]
    assert_samples(read(tmp_path, xdf(EEG, ("Tobii", "ET", channels, rows, 0))), [1, 1.01], [(400, 300), (600, 400)])


def test_streams_of_one_name_are_told_apart(tmp_path):
    content = xdf(GAZE, (*GAZE[:4], 100))
    with pytest.raises(InputError, match="Choose one of Tracker#1, Tracker#2"):
        read(tmp_path, content, part="Tracker")
    assert read(tmp_path, content, part="Tracker#2").samples.time[0] == pytest.approx(110)


def test_unknown_channels_can_be_named(tmp_path):
    content = xdf(("T", "Gaze", labelled("a", "b", "c", unit="pixels"), [(1, 5, 6, 7)], 0))
    with pytest.raises(InputError, match=r"--part STREAM:X,Y.* a, b, c"):
        read(tmp_path, content)
    assert_samples(read(tmp_path, content, part="T:c,a"), [1], [(7, 5)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xdf(GAZE, ("Other", *GAZE[1:])), "Choose one of Tracker, Other"),
        (xdf(("pupil_capture", *GAZE[1:])), "surface-mapped"),
        (xdf(("T", "Gaze", labelled("x", "y", unit="degrees"), [(1, 5, 6)], 0)), 'unit is "degrees"'),
        (xdf(("Microphone", "Audio", [{}, {}], [(1, 0.1, 0.2)], 0)), "cannot tell which channels"),
        (xdf(GAZE)[:90], "export.txt"),
    ],
    ids=["two trackers", "glasses", "degrees", "stereo sound", "damaged"],
)
def test_doubt_gets_a_message(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
