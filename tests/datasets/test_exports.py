import csv
import io
import json
import wave
from datetime import timedelta

import polars as pl
import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from gazemark.annotations.outlines import runs_in
from gazemark.datasets import exports, rows
from gazemark.datasets.models import Export
from gazemark.datasets.omissions import Reason
from gazemark.gaze.folder import read_folder
from gazemark.gaze.services import import_recording
from gazemark.platform import projects
from gazemark.speech.models import Transcript
from gazemark.studies.coordinates import Voxel, voxel_to_patient
from gazemark.studies.sources import open_images
from tests.annotations.builders import stored_reading
from tests.datasets.builders import L_MASK, body_of, millimetres
from tests.studies import builders as images

CONTRACT = ["image", "series", "phase", "slice", "x", "y", "finding", "time", "confidence", "patient"]


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def test_the_three_tables_agree_and_hold_no_words(scene, monkeypatch):
    monkeypatch.setattr(rows, "FRAME_ROWS", 1)
    series = scene.ct()
    point, mask = scene.label(series, (3.25, 4.5, 2), time=7.5), scene.label(series, mask=L_MASK, finding="Ödem")
    scene.normal(scene.picture())

    lines = scene.lines("exports/table/", format="jsonl")
    by_id = {line["id"]: line for line in lines}
    assert pl.read_parquet(scene.export("parquet")["content"]).to_dicts() == lines
    assert by_id[str(mask.pk)]["mask"] == runs_in(L_MASK)
    lps = [by_id[str(point.pk)][f"lps_{axis}"] for axis in "xyz"]
    assert lps == pytest.approx(millimetres([2], [4.5], [3.25])[0], abs=0.002)

    export = scene.export("csv")
    assert export["content"] == scene.get("exports/table/", format="csv")
    assert (export["labels"], export["reasons"]) == (3, {Reason.MASK_AS_BOX: 1})
    table = {row["finding"]: row for row in read_csv(export["content"])}
    assert list(table["mass"])[:10] == CONTRACT
    assert [table["mass"][name] for name in ("x", "y", "slice", "time")] == ["3.25", "4.5", "2", "7.5"]
    assert (table["normal"]["x"], table["Ödem"]["x_max"]) == ("", "13")
    assert b"Doe" not in export["content"] + scene.export("jsonl")["content"]


def test_no_labels_give_an_empty_table(scene):
    assert scene.get("exports/table/", format="csv").count(b"\n") == 1
    assert pl.read_parquet(scene.export("parquet")["content"]).is_empty()


def test_text_that_starts_like_a_formula_stays_text(scene):
    series = scene.ct()
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"]
    for text in formulas:
        scene.label(series, mask=L_MASK, finding=text, location=text)
    export = scene.export("csv")
    expected = {f"'{text}" for text in formulas}
    assert {row[name] for row in read_csv(export["content"]) for name in ("finding", "location")} == expected
    assert {row["finding"] for row in read_csv(scene.get(f"exports/{export['id']}/omitted/"))} == expected
    assert all(float(row["lps_x"]) < 0 for row in read_csv(export["content"]))


def test_a_csv_with_images_points_at_the_same_pixels_and_millimetres(scene):
    volume = [images.values(level) for level in range(3)]
    stacks = [scene.ct(), scene.picture(), scene.imported(images.nifti(scene.folder / "head.nii", volume))]
    labels = {str(scene.label(series, (5, 7, series.slices - 1)).pk): series for series in stacks}
    folder = scene.export("csv", images=True, allow_unknown_patients=True)["folder"]
    table = read_csv((folder / "labels.csv").read_bytes())
    assert len(table) == 3
    for row in table:
        [stack], series, index = open_images(folder / row["image"]), labels[row["id"]], int(row["slice"])
        assert (stack.frame(index) == series.frame(index)).all()
        assert (row["series"], row["phase"]) == (str(stack.number or ""), str(stack.phase))
        lps = voxel_to_patient(Voxel(5, 7, index), stack.geometry) or ()
        assert [float(row[name]) for name in rows.LPS if row[name]] == pytest.approx(lps, abs=0.002)


def test_a_read_only_token_pulls_structured_labels_and_nothing_personal(scene, client_for):
    scene.label(scene.ct())
    version, recordings = scene.freeze(), scene.export("recordings", voice=True)
    secret = scene.client.post(f"{scene.api}/tokens/", {"name": "Notebook"}).json()["secret"]
    token = APIClient(headers={"Authorization": f"Bearer {secret}"})

    for client in (token, client_for("reviewer")):
        assert [row["id"] for row in client.get(f"{scene.api}/datasets/").json()["results"]] == [version["id"]]
        made = client.post(f"{scene.api}/exports/", {"format": "jsonl", "version": version["id"]}).json()
        assert client.get(f"{scene.api}/exports/{made['id']}/download/").status_code == 409
        scene.run_jobs()
        assert b'"mass"' in body_of(client.get(f"{scene.api}/exports/{made['id']}/download/", HTTP_ACCEPT="text/csv"))
        assert client.get(f"{scene.api}/exports/{recordings['id']}/download/").status_code == 404
        for body in ({"format": "recordings"}, {"format": "dicom", "archive": "PACS"}):
            assert client.post(f"{scene.api}/exports/", body).status_code == 403
        assert client.post(f"{scene.api}/datasets/", {"name": "Mine"}).status_code == 403
    assert client_for("read_only").delete(f"{scene.api}/exports/{made['id']}/").status_code == 403
    for path in ("datasets/", "exports/", "exports/table/?format=csv"):
        assert client_for("reader").get(f"{scene.api}/{path}").status_code == 403


def test_another_projects_version_and_senseless_options_are_refused(scene, client_for, monkeypatch):
    scene.label(scene.ct())
    version = scene.freeze()
    other = projects.create_project(projects.owner(), "Other")
    outsider, api = client_for("admin", of=other), f"/api/v1/projects/{other.pk}"
    assert outsider.post(f"{api}/exports/", {"format": "csv", "version": version["id"]}).status_code == 400
    assert outsider.get(f"{api}/exports/table/", {"format": "csv", "version": version["id"]}).status_code == 400
    for body in ({"format": "xlsx"}, {"format": "csv", "voice": True}, {"format": "dicom", "archive": "unlisted"}):
        assert scene.client.post(f"{scene.api}/exports/", body).status_code == 400
    monkeypatch.setattr(exports, "MOST_UNFINISHED", 1)
    assert [scene.client.post(f"{scene.api}/exports/", {"format": "csv"}).status_code for _ in "12"] == [201, 400]


def test_exports_go_after_a_week(scene):
    old, new = scene.export("csv"), scene.export("csv")
    Export.objects.filter(pk=old["id"]).update(created_at=timezone.now() - timedelta(days=8))
    exports.sweep_exports()
    assert [str(export.pk) for export in Export.objects.all()] == [new["id"]]


def test_voice_leaves_only_when_an_admin_asks(scene):
    source = scene.folder / "source"
    stored_reading(projects.create_project(projects.owner(), "Scratch"), source)
    with wave.open(str(source / "voice.wav"), "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))
    manifest = json.loads((source / "recording.json").read_text()) | {"audio": "voice.wav", "audio_start": 2}
    (source / "recording.json").write_text(json.dumps(manifest))
    reading, _ = import_recording(scene.project, source)
    Transcript.objects.create(reading=reading, rows=[["Doe", 2.5, 2.75, 1]], settled=3, complete=True)
    scene.label(reading.series.get(), reading=reading)
    scene.label(reading.series.get(), origin="person")

    silent, voiced = scene.export("recordings"), scene.export("recordings", voice=True)
    assert (silent["labels"], silent["reasons"]) == (1, {Reason.NO_READING: 1})
    silent, voiced = (export["folder"] / "recordings" / str(reading.pk) for export in (silent, voiced))
    added = {path.stem for path in voiced.iterdir()} - {path.stem for path in silent.iterdir()}
    assert added == {"dictation", "words"}
    assert "Doe,0.500,0.750" in (voiced / "words.csv").read_text()
    assert (read_folder(silent).audio, read_folder(voiced).audio.exists()) == (None, True)

    reading.series.update(held=True)
    assert not (scene.export("recordings")["folder"] / "recordings").exists()


@pytest.mark.parametrize(
    ("route", "body", "meant"),
    [("exports", {"format": "csv", "verison": None}, "version"), ("datasets", {"name": "a", "tset": 0.3}, "test")],
)
def test_a_misspelt_field_is_refused_and_not_ignored(client_for, api, route, body, meant):
    assert f"Did you mean {meant}?" in client_for("admin").post(f"{api}/{route}/", body).json()["error"]["message"]
