import io
import uuid
import wave
import zipfile

import numpy as np
import pytest
from asgiref.sync import async_to_sync

from gazemark.gaze.services import import_recording
from gazemark.platform import projects
from tests.gaze.recordings import AUDIO_START, sweep, tracks, write_recording


@pytest.fixture
def reading(project, tmp_path):
    return import_recording(project, write_recording(tmp_path / "in"))[0]


@pytest.fixture
def url(api, reading):
    return f"{api}/readings/{reading.pk}/"


@async_to_sync
async def body(response):
    return b"".join([piece async for piece in response.streaming_content])


def test_voice_and_gaze_go_only_to_admins_reviewers_and_the_reader(api, reading, url, client_for):
    own, outsider = client_for("reader"), client_for("admin", of=projects.create_project(projects.owner(), "Other"))
    reading.reader = own.user
    reading.save()
    other = client_for("reader")
    clients = [client_for("admin"), client_for("reviewer"), own, other, client_for("read_only"), outsider]
    for path in ("", "replay/", "audio/"):
        assert [client.get(url + path).status_code for client in clients] == [200, 200, 200, 404, 403, 404]
    assert [client.get(url + "download/").status_code for client in clients[1:]] == [403, 403, 403, 403, 404]
    assert [len(client.get(f"{api}/readings/").data["results"]) for client in (own, other)] == [1, 0]


def test_a_reading_lists_its_series_and_no_file_name(api, reading, url, client_for):
    client = client_for("reviewer")
    detail = client.get(url)
    assert len(detail.data["series"]) == 2
    assert b"Jane" not in detail.content
    assert len(client.get(f"{api}/readings/", {"study": detail.data["series"][0]["study"]}).data["results"]) == 1
    assert client.get(f"{api}/readings/", {"study": reading.pk}).data["results"] == []


def test_an_admin_names_the_reader_of_an_import(url, client_for):
    admin, reader = client_for("admin"), client_for("reader")
    assert reader.patch(url, {"reader": reader.user.pk}).status_code == 403
    assert admin.patch(url, {"reader": uuid.uuid4()}).status_code == 400
    assert admin.patch(url, {"reader": reader.user.pk}).data["reader"]["id"] == str(reader.user.pk)
    assert reader.get(url).status_code == 200


def test_replay_gives_the_gaze_in_pixels_of_the_image_under_it(url, client_for):
    replay = client_for("reviewer").get(url + "replay/", {"start": 1.2, "end": 1.5}).json()
    samples = tracks()[0].samples
    assert [(view["start"], view["end"], view["rect"]) for view in replay["views"]] == [(1.2, 1.5, [100, 50, 600, 400])]
    np.testing.assert_allclose(replay["gaze"]["time"], samples.time[72:90], atol=1e-4)
    expected = (samples.points[72:90] - (100, 50)) / 10 - 0.5
    np.testing.assert_allclose(np.column_stack([replay["gaze"]["x"], replay["gaze"]["y"]]), expected, atol=0.006)


def test_replay_merges_the_screens_in_order_of_time(url, client_for):
    replay = client_for("reviewer").get(url + "replay/").json()
    assert set(replay["gaze"]["view"]) == {0, 1, 2}
    assert replay["gaze"]["time"] == sorted(replay["gaze"]["time"])
    assert [screen["width_px"] for screen in replay["screens"]] == [1920, 1200]


def test_a_clip_is_a_wav_of_just_that_stretch(url, client_for):
    response = client_for("reviewer").get(url + "audio/", {"start": 9, "end": 10.5}, headers={"Accept": "audio/wav"})
    with wave.open(io.BytesIO(body(response))) as clip:
        assert (clip.getframerate(), clip.getnchannels()) == (16000, 1)
        sound = np.frombuffer(clip.readframes(10**6), "<i2")
    first = round((9 - AUDIO_START) * 16000)
    np.testing.assert_array_equal(sound, sweep(12)[first : first + 24000])


def test_byte_ranges_are_those_bytes_of_the_whole_clip(url, client_for):
    client = client_for("reviewer")
    whole = body(client.get(url + "audio/"))
    wanted = {"0-1": (0, 2), "41-50": (41, 51), "320001-320100": (320001, 320101), "-7": (-7, None), "9-": (9, None)}
    for asked, (first, stop) in wanted.items():
        response = client.get(url + "audio/", headers={"Range": f"bytes={asked}"})
        assert (response.status_code, response.content) == (206, whole[first:stop])
        assert response["Content-Range"].endswith(f"/{len(whole)}")
    assert client.get(url + "audio/", headers={"Range": f"bytes={len(whole)}-"}).status_code == 416


@pytest.mark.parametrize("path", ["audio/", "replay/"])
def test_odd_stretches_get_an_answer_or_a_cause(url, client_for, path):
    client = client_for("reviewer")
    asked = ["start=5&end=4", "start=x", "start=nan", "end=inf", "start=1e300", "start=-1e300", "end=-1e300"]
    assert [client.get(f"{url}{path}?{query}").status_code for query in asked] == [400] * 4 + [200] * 3


def test_a_reading_without_audio_says_so(api, project, tmp_path, client_for):
    reading, _ = import_recording(project, write_recording(tmp_path / "in", audio=None))
    assert "no audio" in client_for("admin").get(f"{api}/readings/{reading.pk}/audio/").data["error"]["message"]


def test_the_download_is_a_recording_folder(project, reading, url, client_for, tmp_path):
    archive = body(client_for("admin").get(url + "download/"))
    assert b"Jane" not in archive
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "out")
    assert import_recording(project, tmp_path / "out", confined=tmp_path / "out") == (reading, False)
