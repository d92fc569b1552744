import pytest

from gazemark.gaze.readers import eyelink
from gazemark.gaze.readers.plugin import Stimulus
from gazemark.platform.errors import InputError
from gazemark.platform.textfiles import text_blocks
from gazemark.studies.coordinates import Rect
from tests.gaze.readers.exports import LOST, assert_samples, read

ASC = """\
** CONVERTED FROM x.edf
MSG\t900 DISPLAY_COORDS 0 0 1279 1023
>>>>>>> CALIBRATION (HV9,P-CR) FOR LEFT: <<<<<<<<<
  16815  266.37  426.48  1.4366  5.7502

MSG\t990 !V IMGLOAD CENTER ..\\scans\\case 1.png 640 500 600 400
START\t1000 \tLEFT\tRIGHT\tSAMPLES\tEVENTS
SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR
1000\t  100.0\t  200.0\t  900.0\t  110.0\t  220.0\t  900.0\t.....
SFIX L   1001
1001\t   .\t   .\t    0.0\t  -11.5\t  221.0\t  900.0\t.....
1002\t   .\t   .\t    0.0\t   .\t   .\t    0.0\t.....
END\t1003 \tSAMPLES\tEVENTS
START\t2000 \tRIGHT\tSAMPLES\tEVENTS
SAMPLES\tGAZE\tRIGHT\tVEL\tRATE\t1000.00\tTRACKING\tCR
MSG\t2005 5 !V IMGLOAD TOP_LEFT b.png 10 20
2000\t  300.0\t  400.0\t  900.0\t  7.0\t  8.0\t...
2001\t  301.0\t  401.0\t  900.0\t  7.0\t  8.0\t...
"""
TIMES = [1, 1.001, 1.002, 2, 2.001]
POINTS = [(105, 210), (-11.5, 221), LOST, (300, 400), (301, 401)]


@pytest.mark.parametrize(
    "content",
    [ASC, ASC.replace("\n", "\r\n"), ASC.expandtabs(), ASC.replace(".0", ",0").replace(".5", ",5"), ASC.strip()],
    ids=["clean", "Windows", "spaces", "decimal commas", "no last line end"],
)
def test_the_eyes_are_those_of_each_recording_block(tmp_path, content):
    assert_samples(read(tmp_path, content), TIMES, POINTS)


def test_the_result_does_not_depend_on_where_blocks_end(tmp_path, monkeypatch):
    monkeypatch.setattr(eyelink, "text_blocks", lambda path: text_blocks(path, 30))
    assert_samples(read(tmp_path, ASC), TIMES, POINTS)


def test_data_viewer_messages_are_the_stimuli(tmp_path):
    gaze = read(tmp_path, ASC)
    assert gaze.screen_size == (1280, 1024)
    assert gaze.stimuli == [
        Stimulus(0.99, 1.003, "..\\scans\\case 1.png", Rect(340, 300, 600, 400)),
        Stimulus(2, 2.001, "b.png", corner=(10, 20)),
    ]


def test_a_number_cut_short_is_lost_not_misread(tmp_path):
    assert_samples(read(tmp_path, ASC + "2002\t  302.0\t  4"), [*TIMES, 2.002], [*POINTS, LOST])


def test_whole_milliseconds_at_2000_hz_are_spread(tmp_path):
    content = "SAMPLES\tGAZE\tLEFT\tRATE\t2000.00\n" + "".join(
        f"{time}\t 1.0\t 2.0\t 9\t...\n" for time in (7, 7, 8, 8)
    )
    assert_samples(read(tmp_path, content), [0.007, 0.0075, 0.008, 0.0085], [(1, 2)] * 4)


def test_samples_alone_show_how_many_eyes_there_are(tmp_path):
    assert_samples(read(tmp_path, ASC.splitlines(keepends=True)[8]), [1], [(105, 210)])


def test_an_origin_at_the_centre_and_a_prescaler_are_undone(tmp_path):
    content = "MSG\t1 GAZE_COORDS -640 512 640 -512\nSTART\t1 \tLEFT\nPRESCALER\t10\n5\t 1000\t 120\t 9\t...\n"
    assert_samples(read(tmp_path, content), [0.005], [(740, 500)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ASC.replace("GAZE\t", "HREF\t"), "HREF, not screen positions"),
        (ASC.replace("301.0", "3o1"), 'line 18: x "3o1" is not a number'),
        (ASC.partition("1000\t")[0], "holds no samples"),
    ],
)
def test_what_is_not_gaze_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "rest",
    ["\t 3.0\t 4.0\t 35.2\t 35.1\t...", "\t... \t 5100.0\t 3000.0\t 600.0 .............", "\t 127.0"],
    ids=["velocity and resolution", "a head target", "an input port"],
)
def test_further_columns_are_not_taken_for_a_second_eye(tmp_path, rest):
    content = f"** CONVERTED FROM x.edf\n1000\t 500.0\t 400.0\t 900.0{rest}\n"
    assert_samples(read(tmp_path, content), [1], [(500, 400)])


def test_many_columns_with_no_sign_of_the_eyes_are_refused(tmp_path):
    with pytest.raises(InputError, match="which eyes"):
        read(tmp_path, "** CONVERTED FROM x.edf\n1000" + "\t 5.0" * 7 + "\n")


@pytest.mark.parametrize("marker", ["-1.0", "0.0001", "9999", "NaN"])
def test_any_marker_for_a_lost_eye_is_lost(tmp_path, marker):
    content = ASC.replace("   .\t", f" {marker}\t").replace("401.0", "301.0")
    assert_samples(read(tmp_path, content), TIMES, [*POINTS[:-1], (301, 301)])


def test_pictures_loaded_together_are_shown_together(tmp_path):
    loads = [(800, "cross.png"), (990, "prior.png"), (991, "current.png")]
    messages = "".join(f"MSG\t{time} !V IMGLOAD TOP_LEFT {name} 0 0\n" for time, name in loads)
    stimuli = read(tmp_path, messages + ASC[ASC.index("START") :]).stimuli
    assert [(shown.name, shown.end) for shown in stimuli[:3]] == [
        ("cross.png", 0.99),
        ("prior.png", 1.003),
        ("current.png", 1.003),
    ]
