import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from gazemark.cli import main
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.speech.word_files import write_words
from gazemark.speech.words import shifted
from tests.annotations.fusion.scenes import Scene, picture


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def folder(tmp_path):
    image, folder = picture((60, 70)), tmp_path / "reading"
    scene = Scene().show(image).search(1).dwell((60, 70)).say("There is a mass. No hemorrhage.").search(2)
    scene.lose(12).say("There is another lesion.", -4)
    write_folder(folder, scene.recording(), [ImageSource("=sum.png", patient="@ä")], audio_start=1.5)
    Image.fromarray(image.volume[0].astype(np.uint8)).save(tmp_path / "stored.png")
    (folder / "=sum.png").symlink_to(tmp_path / "stored.png")
    write_words(shifted(scene.words, -1.5), folder / "words.csv")
    (folder / "truth.csv").write_text("image,x_min,y_min,x_max,y_max\n=sum.png,51,61,69,79\n")
    return folder


def test_a_row_for_each_asserted_finding_with_text_that_stays_text(folder):
    (folder / "truth.csv").write_bytes(b"\xff labelling must not read this")
    for _ in range(2):
        result = run("label", folder, "--words", folder / "words.csv", "--out", folder / "labels.csv")
    assert "1 placed, 1 unplaced" in result.output
    placed, unplaced = rows_of(folder / "labels.csv")
    assert ",".join(placed).startswith("image,series,phase,slice,x,y,finding,time,confidence,patient,")
    assert [placed[name] for name in ("image", "patient", "time", "lps_x")] == ["./=sum.png", "'@ä", "2.85", ""]
    assert (float(placed["x"]), float(placed["y"])) == pytest.approx((60, 70), abs=3)
    assert [unplaced[name] for name in ("finding", "x", "y")] == ["lesion", "", ""]


def test_an_image_outside_the_csvs_folder_gets_an_absolute_path(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("label", "reading/recording.json", "--words", "reading/words.csv", "--out", "new/labels.csv")
    assert rows_of(tmp_path / "new/labels.csv")[0]["image"] == str(folder / "=sum.png")


def test_the_vocabulary_decides_what_is_a_finding(folder):
    (folder / "terms.csv").write_text("finding,synonyms,code\ngrowth,mass,X:1\n")
    run(
        "label",
        folder,
        "--words",
        folder / "words.csv",
        "--vocabulary",
        folder / "terms.csv",
        "--out",
        folder / "o.csv",
    )
    assert [(row["finding"], row["code"]) for row in rows_of(folder / "o.csv")] == [("growth", "X:1")]


def test_evaluate_prints_both_methods(folder):
    header, default, paper = run("evaluate", folder, "--words", folder / "words.csv").output.splitlines()
    assert header.split() == ["method", "lesions", "labels", "right", "unplaced", "recall", "precision", "auc"]
    assert default.split() == ["default", "1", "1", "1", "1", "100.0%", "100.0%", "-"]
    assert paper.startswith("paper")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["label", ".", "--out", "labels.csv"], "has no audio"),
        (["label", "gone", "--out", "labels.csv"], "gone: does not exist"),
        (["label", ".", "--words", "gone.csv", "--out", "labels.csv"], "gone.csv"),
        (["label", ".", "--words", "words.csv", "--out", "words.csv"], "would overwrite"),
        (["label", ".", "--words", "words.csv", "--out", "displays.csv"], "would overwrite"),
        (["label", ".", "--words", "words.csv", "--out", "../stored.png"], "would overwrite"),
        (["evaluate", ".", "--words", "words.csv", "--truth", "gone.csv"], "gone.csv: does not exist"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(folder, monkeypatch, arguments, cause):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(*arguments)
    assert result.exit_code == 1
    assert cause in result.output
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "least", "by_paper"), [("scripted", 0.95, 0.777), ("free", 0.9, 0.39), ("chest", 1, 1)]
)
def test_the_sample_readings_with_their_true_keyword_times(shared_data, tmp_path, name, least, by_paper):
    folder = shared_data / "recordings" / name
    lag = json.loads((folder / "recording.json").read_text())["audio_start"]
    said = [
        f"{row['keyword']}.,{float(row['start']) - lag},{float(row['end']) - lag}"
        for row in rows_of(folder / "truth.csv")
    ]
    (tmp_path / "words.csv").write_text("\n".join(["word,start,end", *said]))
    scores = json.loads(run("evaluate", folder, "--words", tmp_path / "words.csv", "--json").stdout)
    assert min(scores["default"]["recall"], scores["default"]["precision"]) >= least
    assert scores["paper"]["recall"] == pytest.approx(by_paper, abs=0.001)
