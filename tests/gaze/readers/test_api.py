import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gazemark.gaze.readers import preview
from tests.gaze.readers.exports import PRO_LAB, smi, xdf
from tests.gaze.readers.test_bids import LEFT, SIDECAR
from tests.gaze.readers.test_xdf import GAZE

SCREEN = {"width_px": 1920, "height_px": 1080, "width_mm": 527, "distance_mm": 650}


@pytest.fixture
def ask(client_for, api):
    client = client_for("admin")

    def post(files, **fields):
        uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
        return client.post(f"{api}/tracker-files/preview/", {"files": uploads, **SCREEN, **fields}, format="multipart")

    return post


def test_a_known_export_shows_its_gaze_and_stimuli(ask):
    answer = ask({"a.tsv": PRO_LAB.encode()}).json()
    assert (answer["format"], answer["gaze"]["samples"]) == ("Tobii Pro Lab export", 5)
    assert answer["gaze"]["trace"][1:3] == [[0.01, 700.5, 300], None]
    assert answer["gaze"]["stimuli"][0]["rect"] == [500, 100, 600, 400]


def test_the_suggested_mapping_reads_an_unknown_table(ask):
    first = ask({"smi.txt": smi().encode()}).json()
    assert first["needs_mapping"]
    assert first["problem"].startswith("smi.txt: ")
    gaze = ask({"smi.txt": smi().encode()}, mapping=json.dumps(first["suggested_mapping"])).json()["gaze"]
    assert (gaze["samples"], gaze["trace"][0]) == (120, [0, 400, 301])
    assert gaze["rate_hz"] == pytest.approx(250)


def test_sidecars_come_with_their_file(ask):
    answer = ask({"a_physio.json": json.dumps(SIDECAR).encode(), "a_physio.tsv.gz": gzip.compress(LEFT.encode())})
    assert answer.json()["gaze"]["samples"] == 3


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"time,x,y\n" + b"0.5,123.5,456.5\n" * 5000), xdf(GAZE, ("E", "EEG", [{}], [(1, 2)] * 200, 0))],
    ids=["gzip", "XDF"],
)
def test_only_the_start_of_a_large_file_is_read(ask, monkeypatch, content):
    monkeypatch.setattr(preview, "HEAD_BYTES", 2000)
    answer = ask({"large": content}).json()
    assert answer["is_partial"]
    assert 0 < answer["gaze"]["samples"] < 200
    assert answer["gaze"]["trace"][0][1] in (123.5, 384)


@pytest.mark.parametrize("content", [b"", b"\x89PNG\0\0\0", b"just words"])
def test_other_files_get_a_sentence(ask, content):
    answer = ask({"notes": content}).json()
    assert answer["gaze"] is None
    assert answer["problem"].startswith("notes: ")
