import json

import pytest
from click.testing import CliRunner

from gazemark.cli import main
from tests.gaze.readers.exports import GAZEPOINT_ANALYSIS

MEASURES = ["--width-mm", "380", "--distance-mm", "670"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def gaze(content, command, *options):
        (tmp_path / "export.txt").write_text(content)
        return CliRunner().invoke(main, ["gaze", command, "export.txt", *options], catch_exceptions=False)

    return gaze


def test_convert_writes_a_row_a_sample_with_lost_ones_empty(run, tmp_path):
    result = run(GAZEPOINT_ANALYSIS, "convert", "--out", "new/out.csv", "--screen", "2000x1000")
    assert result.output == "Gazepoint data: 3 samples over 0.0 s, 33.3% lost.\n"
    assert (tmp_path / "new/out.csv").read_text() == "time,x,y\n0.0,500.0,500.0\n0.016,,\n0.032,-200.0,1200.0\n"


@pytest.mark.parametrize("mapping", ["mapping.json", '{"time": "t", "time_unit": "ms"}'])
def test_a_mapping_is_a_file_or_written_out(run, tmp_path, mapping):
    (tmp_path / "mapping.json").write_text('{"time": "t", "time_unit": "ms"}')
    run("t,x,y\n500,1,2\n520,3,4\n", "convert", "--out", "out.csv", "--mapping", mapping)
    assert (tmp_path / "out.csv").read_text() == "time,x,y\n0.0,1.0,2.0\n0.02,3.0,4.0\n"


def test_fixations_and_quality(run, tmp_path):
    content = "time,x,y\n" + "".join(f"{7 + row / 50},{100 if row < 25 else 400},200\n" for row in range(50))
    run(content, "fixations", "--out", "out.csv", "--screen", "1024x768", *MEASURES)
    assert (tmp_path / "out.csv").read_text() == "start,end,x,y\n0.0,0.49,100.0,200.0\n0.49,0.98,400.0,200.0\n"
    assert json.loads(run(content, "quality", "--screen", "1024x768", *MEASURES).output)["rate_hz"] == pytest.approx(50)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (GAZEPOINT_ANALYSIS, ["--out", "out.csv"], "export.txt: positions are fractions"),
        ("time,x,y\n", ["--out", "out.csv"], "export.txt: holds no gaze samples"),
        ("time,x,y\n0,1,2", ["--out", "export.txt"], "would overwrite"),
        ("time,x,y\n0,1,2", ["--out", "out.csv", "--width-mm", "nan"], "nan is not a number"),
        ("time,x,y\n0,1,2", ["--out", "out.csv", "--screen", "wide"], "as in 1920x1080"),
    ],
)
def test_a_failure_is_one_message_and_writes_nothing(run, tmp_path, content, options, message):
    result = run(content, "convert", *options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]
