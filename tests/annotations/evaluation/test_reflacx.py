"""The layout is REFLACX's; the readings are made up."""

import json

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from PIL import Image

from gazemark.annotations.evaluation.reflacx import EDGES, read_reflacx
from gazemark.cli import main
from gazemark.gaze.projection import project

NODULE = 420, 910
SEARCH = [(100, 200), (900, 300), (500, 100), (800, 1100), (150, 600), (950, 700)]
IMAGE = "physionet.org/files/mimic-cxr/2.0.0/files/p10/s50/chest.dcm"


def write_reading(folder, detailed):
    folder.mkdir(parents=True)
    points = np.array([*SEARCH, *np.add(NODULE, [(0, 0), (20, -9), (-15, 12), (8, 20), (-9, -18), (3, 3)]), *SEARCH])
    starts = 0.4 * np.arange(len(points))
    fixations = {"timestamp_start_fixation": starts, "timestamp_end_fixation": starts + 0.36}
    fixations |= {"x_position": points[:, 0], "y_position": points[:, 1]}
    if detailed:
        shown = np.array([(0, 0, 1000, 1200)] * 8 + [(200, 600, 700, 1200)] * 4 + [(0, 0, 1000, 1200)] * 6)
        fixations |= {f"{edge}_shown_from_image": column for edge, column in zip(EDGES, shown.T, strict=True)}
        fixations |= {f"{e}_in_screen_coordinates": at for e, at in zip(EDGES, (1020, 0, 2820, 2160), strict=True)}
    pl.DataFrame(fixations).write_csv(folder / "fixations.csv")
    words = ["no", "pneumothorax", ".", "left", "lung", "nodule", "."]
    times = np.array([1, 1.3, 2, 5, 5.3, 5.6, 6])
    pl.DataFrame({"word": words, "timestamp_start_word": times, "timestamp_end_word": times + 0.3}).write_csv(
        folder / "timestamps_transcription.csv"
    )
    (folder / "anomaly_location_ellipses.csv").write_text(
        "xmin,ymin,xmax,ymax,certainty,Lung nodule or mass\n370,860,470,960,4,True\n"
    )


@pytest.fixture
def reflacx(tmp_path):
    data = tmp_path / "reflacx/main_data"
    write_reading(data / "P1", detailed=True)
    write_reading(data / "P2", detailed=False)
    rows = [f"{name},{IMAGE},1000,1200,{name == 'P3'}" for name in ("P1", "P2", "P3")]
    header = "id,image,image_size_x,image_size_y,eye_tracking_data_discarded"
    (data / "metadata_phase_3.csv").write_text("\n".join([header, *rows]))
    return data.parent


def evaluate(*arguments):
    result = CliRunner().invoke(main, ["evaluate", *map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_fixations_come_back_to_their_pixels_through_the_zoom(reflacx):
    ((_, readings),) = read_reflacx(reflacx)
    recording = readings.recording
    samples = recording.tracks[0].samples
    assert [view.stack for view in recording.views] == [0, 0, 0, 1]
    points = project(samples, recording).points[np.searchsorted(samples.time, [0.1, 2.5, 4.5]), :2]
    assert points == pytest.approx(np.array([SEARCH[0], NODULE, np.add(NODULE, 3)]))


def test_both_methods_are_scored_without_the_radiographs_and_say_so(reflacx):
    result = evaluate(reflacx)
    assert (result["default"]["lesions"], result["default"]["labels"], result["default"]["recall"]) == (2, 2, 1)
    assert result["paper"]["recall"] == 0
    assert "gaze alone was used: 2" in result["notes"][1]


def test_radiographs_are_found_in_a_download_that_begins_lower_down(reflacx, tmp_path):
    (tmp_path / "mimic/p10/s50").mkdir(parents=True)
    Image.new("L", (1000, 1200), 90).save(tmp_path / "mimic/p10/s50/chest.jpg")
    result = evaluate(reflacx / "main_data", "--images", tmp_path / "mimic")
    assert (result["default"]["recall"], result["notes"]) == (1, ["REFLACX readings: 2."])


def test_a_missing_file_is_named(reflacx):
    (reflacx / "main_data/P2/fixations.csv").unlink()
    result = CliRunner().invoke(main, ["evaluate", str(reflacx)])
    assert result.exit_code == 1
    assert "P2/fixations.csv" in result.output
