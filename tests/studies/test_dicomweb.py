import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from gazemark.platform.models import Job
from gazemark.studies import dicomweb
from gazemark.studies.batch import import_path
from gazemark.studies.models import Series
from gazemark.studies.sources import open_images
from tests.harness.services import free_port
from tests.studies import builders
from tests.studies.orthanc import running_orthanc

STUDY = builders.instance(0).StudyInstanceUID
COMPRESSED = builders.sample("MR_small_jp2klossless.dcm")


@pytest.fixture(scope="module")
def held_by_archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archived")
    builders.series(folder, StudyDescription="CT CHEST")
    return builders.series(folder, [0, 2], series=4, StudyDescription="CT CHEST")


@pytest.fixture(scope="module")
def orthanc(tmp_path_factory, held_by_archive):
    with running_orthanc(tmp_path_factory.mktemp("orthanc"), [*held_by_archive.iterdir(), COMPRESSED]) as entry:
        yield entry


@pytest.fixture
def admin(client_for, settings, orthanc):
    settings.DICOMWEB_ARCHIVES = {"PACS": orthanc}
    return client_for("admin")


@pytest.fixture
def search(admin, api):
    return lambda **query: admin.post(f"{api}/archives/search/", {"archive": "PACS"} | query)


@pytest.mark.parametrize(
    "query",
    [
        {"patient_id": "MRN-4471902"},
        {"patient_name": "quillfeather, marg"},
        {"accession": "ACC88213first"},
        {"modality": "ct"},
        {"description": "chest"},
        {"date_from": "2023-06-01"},
    ],
)
def test_an_archive_is_searched(search, query):
    (study,) = search(**query).json()["results"]
    assert (study["study_uid"], study["patient_name"], study["date"]) == (
        STUDY,
        "Quillfeather Marguerite",
        "2023-06-11",
    )
    assert (study["description"], study["series_count"], study["image_count"], study["study"]) == (
        "CT CHEST",
        2,
        6,
        None,
    )


def test_results_come_in_pages_and_searches_stay_text(search, monkeypatch):
    monkeypatch.setattr(dicomweb, "PAGE", 1)
    first, second = search().json(), search(offset=1).json()
    assert (first["more"], second["more"]) == (True, False)
    assert first["results"] != second["results"]
    assert search(patient_id="MRN-4471902&limit=1").json()["results"] == []


def test_a_pull_is_an_import_like_any_other(project, api, admin, search, run_jobs, held_by_archive, settings, caplog):
    caplog.set_level(logging.DEBUG)
    uids = [STUDY, "1.2.3.4", open_images(COMPRESSED)[0].study_key]
    upload = admin.post(f"{api}/archives/pull/", {"archive": "PACS", "study_uids": uids}).json()
    run_jobs()

    report = admin.get(f"{api}/uploads/{upload['id']}/report/").json()["results"]
    assert sorted((line["position"], line["outcome"]) for line in report) == [(0, "imported")] * 6 + [
        (1, "failed"),
        (2, "imported"),
    ]
    assert np.array_equal(Series.objects.get(modality="MR").frame(0), open_images(COMPRESSED)[0].frame(0))
    assert search(modality="CT").json()["results"][0]["study"] == Series.objects.get(number=3).study_key
    assert import_path(project, held_by_archive).new_series == 0
    assert STUDY not in caplog.text + str(Job.objects.values().get())
    assert list(settings.MEDIA_ROOT.glob("uploads/*")) == []


def test_only_listed_archives_can_be_reached(api, admin, search, client_for, orthanc, settings):
    assert admin.get(f"{api}/archives/").json() == [{"name": "PACS"}]
    assert search(archive=orthanc["url"]).status_code == 400
    assert admin.post(f"{api}/archives/pull/", {"archive": "PACS", "study_uids": ["../../system"]}).status_code == 400
    assert client_for("reviewer").post(f"{api}/archives/search/", {"archive": "PACS"}).status_code == 403
    settings.DICOMWEB_ARCHIVES = {"PACS": orthanc | {"projects": ["another project's id"]}}
    assert (admin.get(f"{api}/archives/").json(), search().status_code) == ([], 400)


def test_a_redirect_is_not_followed(search, settings):
    asked = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        settings.DICOMWEB_ARCHIVES = {"PACS": f"http://127.0.0.1:{server.server_port}"}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        message = search().json()["error"]["message"]
        server.shutdown()
    assert "redirects elsewhere" in message
    assert len(asked) == 1


def test_an_archives_failures_are_put_plainly(search, settings, orthanc):
    for change, cause in [
        ({"password": "wrong"}, "refused the credentials"),
        ({"url": f"http://127.0.0.1:{free_port()}"}, "cannot be reached"),
        ({"url": orthanc["url"] + "/wrong"}, "answered with an error (404)"),
        ({"url": "ftp://127.0.0.1"}, "GAZEMARK_DICOMWEB_ARCHIVES is wrong at PACS.url"),
    ]:
        settings.DICOMWEB_ARCHIVES = {"PACS": orthanc | change}
        message = search(patient_name="Quillfeather").json()["error"]["message"]
        assert cause in message
        assert "Quillfeather" not in message
