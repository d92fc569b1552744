import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from gazemark.cli import main
from gazemark.gaze.attention.regions import find_regions
from gazemark.gaze.folder import read_folder
from gazemark.gaze.recording import Samples
from tests.gaze.recordings import write_recording


def run(*arguments):
    return CliRunner().invoke(main, ["attention", *map(str, arguments)])


def test_on_the_chest_the_top_region_lies_on_the_nodule(shared_data, tmp_path):
    assert run(shared_data / "recordings/chest", "--out", tmp_path / "graph.json").exit_code == 0
    [graph] = json.loads((tmp_path / "graph.json").read_text())["graphs"]
    top = max(graph["nodes"], key=lambda node: node["attention"])
    assert top["roi"]
    assert (tmp_path / top["image"]).samefile(shared_data / "volumes/chest_ct_LIDC-IDRI-0001.zip")
    assert 3 <= top["slice"] <= 10
    assert np.linalg.norm([top["lps_x"] - 56.2, top["lps_y"] - 86.3, top["lps_z"] + 115.9]) < 23 / 2
    assert len(graph["edges"]) == round(0.2 * graph["edges_before"])


def test_the_same_seed_writes_the_same_file(shared_data, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run(shared_data / "recordings/chest", "--out", tmp_path / name, "--edge-ratio=0.85", "--curves", "--seed", seed)
    a, b, c = ((tmp_path / name).read_text() for name in "abc")
    assert a == b != c
    [graph] = json.loads(a)["graphs"]
    assert graph["metrics"]["components"] == 1
    assert graph["metrics"] in graph["curves"]


@pytest.mark.parametrize("ratio", ["0", "1.5", "nan", "half"])
def test_a_bad_edge_ratio_is_refused(ratio, tmp_path):
    result = run(tmp_path, "--out", tmp_path / "graph.json", "--edge-ratio", ratio)
    assert result.exit_code == 2
    assert "--edge-ratio" in result.stderr


def test_the_recording_is_never_overwritten(tmp_path):
    manifest = write_recording(tmp_path / "reading", seconds=2) / "recording.json"
    before = manifest.read_bytes()
    assert "would overwrite" in run(manifest.parent, "--out", manifest).stderr
    assert manifest.read_bytes() == before


def test_a_folder_that_is_no_recording_is_named(tmp_path):
    result = run(tmp_path, "--out", tmp_path / "graph.json")
    assert result.exit_code == 1
    assert f"{tmp_path}: has no recording.json" in result.stderr
    assert not (tmp_path / "graph.json").exists()


@pytest.mark.parametrize("rate", [30, 250, 1000])
def test_the_chest_gives_the_same_top_region_at_another_rate(shared_data, rate):
    recording = read_folder(shared_data / "recordings/chest").recording
    [track] = recording.tracks
    time = np.arange(0, track.samples.time[-1], 1 / rate)
    points = np.column_stack([np.interp(time, track.samples.time, axis) for axis in track.samples.points.T])
    other = replace(recording, tracks=[replace(track, samples=Samples(time, points))])
    usual, found = find_regions(recording)[0], find_regions(other)[0]
    assert found.point == pytest.approx(usual.point, abs=1)
    assert found.attention == pytest.approx(usual.attention, rel=0.03)
