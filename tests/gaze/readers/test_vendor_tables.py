import pytest

from gazemark.platform.errors import InputError
from tests.gaze.readers.exports import GAZEPOINT_ANALYSIS, LOST, PRO_LAB, assert_samples, read

PRO_LAB_POINTS = [(10, 20), (700.5, 300), LOST, (720, 310), (721, 311)]
PRO_LAB_TIMES = [1, 1.01, 1.02, 1.03, 1.04]


@pytest.mark.parametrize(
    "content",
    [
        PRO_LAB,
        PRO_LAB.replace(" [μs]", "").replace(" [DACS px]", ""),
        PRO_LAB.replace("μs", "ms").replace("000\t", "\t"),
        PRO_LAB.replace(" [μs]", "").replace("000\t", "\t").replace("[DACS px]", "(DACSpx)"),
        PRO_LAB.replace("μ", "µ").encode("latin-1"),
        PRO_LAB.replace("Pupil diameter left", "Recording start time UTC").replace("\t", " \t "),
    ],
    ids=[
        "microseconds",
        "microseconds unstated",
        "milliseconds",
        "milliseconds unstated",
        "Latin-1",
        "time, x and y as words",
    ],
)
def test_pro_lab_keeps_the_eye_trackers_rows(tmp_path, content):
    gaze = read(tmp_path, content, screen=None)
    assert_samples(gaze, PRO_LAB_TIMES, PRO_LAB_POINTS)
    assert [(shown.name, shown.start, shown.rect) for shown in gaze.stimuli] == [
        ("a.png", 1.01, (500, 100, 600, 400)),
        ("b.png", 1.03, (40, 60, 300, 200)),
    ]


@pytest.mark.parametrize("column", ["Recording name", "Participant name"])
def test_several_recordings_in_one_export_need_a_choice(tmp_path, column):
    second = PRO_LAB.partition("\n")[2].replace("R1", "R2").replace("721", "999")
    content = PRO_LAB.replace("Recording name", column) + second
    with pytest.raises(InputError, match=r"2 recordings\. Choose one of R1, R2 with --part"):
        read(tmp_path, content)
    assert_samples(read(tmp_path, content, part="R2"), PRO_LAB_TIMES, [*PRO_LAB_POINTS[:-1], (999, 311)])


@pytest.mark.parametrize(
    ("column", "value"), [("Gaze point 3D X", 7), ("Recording media width", 1920), ("Sensor", "Gyroscope")]
)
def test_pro_lab_glasses_are_refused(tmp_path, column, value):
    with pytest.raises(InputError, match="For glasses"):
        read(tmp_path, f"Recording timestamp\tGaze point X\tGaze point Y\t{column}\n0\t5\t6\t{value}\n")


def test_the_all_data_export_of_early_tobii_studio(tmp_path):
    content = """\
Data properties:

Recording name:|Rec 01
Recording resolution:|1280 x 1024

Timestamp|DateTimeStampStartOffset|GazePointXLeft|GazePointYLeft|ValidityLeft|GazePointXRight|GazePointYRight|\
ValidityRight|GazePointX|GazePointY|Event|StimuliName|MediaWidth|MediaHeight|MediaPosX|MediaPosY|
3|00:00:00.003|10|20|0|30|40|0|20|30||No Media|0|0|0|0|
9|00:00:00.009|||||||||ImageStart||||||
20|00:00:00.020|-1280|-1024|4|30|40|0|30|40||a.png|600|400|50|60|
37|00:00:00.037|-1280|-1024|4|-1280|-1024|4|0|0||a.png|600|400|50|60|
""".replace("|", "\t")
    gaze = read(tmp_path, content)
    assert_samples(gaze, [0.003, 0.02, 0.037], [(20, 30), (30, 40), LOST])
    assert [(shown.name, shown.rect) for shown in gaze.stimuli] == [("No Media", None), ("a.png", (50, 60, 600, 400))]


def test_thousands_points_are_not_taken_for_decimals(tmp_path):
    content = PRO_LAB.replace("μs", "ms").replace("000\t", "\t").replace("\n1", "\n1.").replace(",", ".")
    with pytest.raises(InputError, match="rises too slowly for ms"):
        read(tmp_path, content)


def test_gazepoint_analysis_without_its_first_time(tmp_path):
    content = GAZEPOINT_ANALYSIS.replace("0.00000", "", 1)
    assert read(tmp_path, content).samples.time == pytest.approx([0, 0.016, 0.032])


def test_tobii_studio_is_read_eye_by_eye(tmp_path):
    sides = [f"GazePoint{side}{axis} (ADCSpx)" for side in ("Left", "Right") for axis in "XY"]
    header = "\t".join(["RecordingTimestamp", *sides, "ValidityLeft", "ValidityRight"])
    content = f"{header}\n8\t10\t20\t30\t40\t0\t0\n12\t\t\t\t\t\t\n16\t10\t20\t30\t40\t4\t0\n"
    assert_samples(read(tmp_path, content), [0.008, 0.016], [(20, 30), (30, 40)])


@pytest.mark.parametrize("axes", ["xy", "01"])
def test_tobii_sdk_with_a_column_for_each_axis(tmp_path, axes):
    parts = (*(f"on_display_area_{axis}" for axis in axes), "valid")
    header = ",".join(f"{side}_gaze_point_{part}" for side in ("left", "right") for part in parts)
    content = f"system_time_stamp,{header}\n5000000,.1,.2,True,.3,.4,True\n5008333,.1,.2,False,.3,.4,True\n"
    assert_samples(read(tmp_path, content), [5, 5.008333], [(400, 300), (600, 400)])


@pytest.mark.parametrize("time", ["TIME(2022/09/19 13:34:49.156)", "Time (in secs)"])
def test_gazepoint_analysis_runs_on_across_media(tmp_path, time):
    gaze = read(tmp_path, GAZEPOINT_ANALYSIS.replace("TIME(2022/09/19 13:34:49.156)", time))
    assert_samples(gaze, [0, 0.016, 0.032], [(500, 500), LOST, (-200, 1200)])
    assert [(shown.name, shown.start) for shown in gaze.stimuli] == [("a.png", 0), ("b.png", 0.032)]


def test_open_gaze_records_without_the_best_point_use_both_eyes(tmp_path):
    record = '<REC TIME="{}" LPOGX="0.1" LPOGY="0.2" LPOGV="{}" RPOGX="0.3" RPOGY="0.4" RPOGV="1" />'
    content = f'<ACK ID="ENABLE_SEND_DATA" STATE="1" />\r\n{record.format(7, 1)}{record.format(7, 0)}\r\n<REC TI'
    assert_samples(read(tmp_path, content), [7, 7], [(400, 300), (600, 400)])


def test_a_pupil_core_surface_starts_at_the_bottom(tmp_path):
    content = (
        "world_timestamp,world_index,gaze_timestamp,x_norm,y_norm,x_scaled,y_scaled,on_surf,confidence\n"
        "5,0,5.01,0.25,0.1,0.25,0.1,True,0.99\n5,0,5.0,1.1,0.5,1.1,0.5,False,0.9\n5,0,5.02,0.5,0.5,0.5,0.5,True,0.2\n"
    )
    assert_samples(read(tmp_path, content), [5, 5.01, 5.02], [(2200, 500), (500, 900), LOST])


def test_a_pupil_cloud_surface_starts_at_the_top(tmp_path):
    content = (
        "section id,recording id,timestamp [ns],gaze detected on surface,gaze position on surface x [normalized],"
        "gaze position on surface y [normalized]\n"
        "s,r,1685088813175076015,True,0.25,0.1\ns,r,1685088813180076015,False,,\n"
    )
    assert_samples(read(tmp_path, content), [1685088813.175076, 1685088813.180076], [(500, 100), LOST])
