import logging
import zipfile
from datetime import timedelta

import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from gazemark.platform.errors import InputError
from gazemark.platform.models import Job
from gazemark.studies import upload_import, uploads
from gazemark.studies.models import Series, Upload
from tests.studies import builders
from tests.studies.builders import instance, save


@pytest.fixture
def admin(client_for):
    return client_for("admin")


@pytest.fixture(autouse=True)
def _small_chunks_and_own_scratch(monkeypatch, settings, tmp_path_factory):
    monkeypatch.setattr(uploads, "CHUNK_BYTES", 1000)
    settings.DATA_DIR = tmp_path_factory.mktemp("data")


def staged(settings):
    return [*settings.MEDIA_ROOT.glob("uploads/*"), *settings.DATA_DIR.glob("staging/*")]


def put(client, url, number, content):
    return client.put(f"{url}/chunks/{number}/", content, content_type="application/octet-stream")


def test_an_upload_resumes_in_any_order(api, admin, run_jobs, tmp_path, settings):
    files = save(tmp_path, [instance(0), instance(2)])
    stream = b"".join(file.read_bytes() for file in files)
    listed = [{"path": f"a\\{file.name}", "size": file.stat().st_size} for file in files] + [
        {"path": "empty", "size": 0}
    ]
    url = f"{api}/uploads/{admin.post(f'{api}/uploads/', {'files': listed}).json()['id']}"

    for number in (3, 2, 0, 0):
        assert put(admin, url, number, stream[number * 1000 :][:1000]).status_code == 204
    assert put(admin, url, 1, b"short").status_code == put(admin, url, 9, b"").status_code == 400
    assert admin.post(f"{url}/finish/").status_code == 409
    assert admin.get(f"{url}/").json()["missing"] == [1]
    put(admin, url, 1, stream[1000:2000])
    job = admin.post(f"{url}/finish/").json()["job"]
    assert admin.post(f"{url}/finish/").json()["job"] == job
    run_jobs()

    ended = admin.get(f"{url}/").json()
    assert (ended["state"], ended["counts"]["imported"], ended["counts"]["skipped"]) == ("ended", 2, 1)
    assert np.array_equal(Series.objects.get().frame(1), builders.values(120))
    assert put(admin, url, 1, stream[1000:2000]).status_code == 409
    uploads.sweep_uploads()
    assert staged(settings) == []


def test_the_report_gives_files_by_position(api, admin, run_jobs, tmp_path):
    folder = tmp_path / "sent"
    (builders.series(tmp_path / "ct", [0, 2]) / "z.dcm").write_text("broken")
    builders.picture(folder / "a.png")
    builders.zipped(folder / "b.zip", tmp_path / "ct")
    url = f"{api}/uploads/{builders.upload(admin, api, folder)['id']}/report/"
    run_jobs()

    lines = admin.get(url).json()["results"]

    assert [(line["position"], line["entry"], line["outcome"]) for line in lines] == [
        (0, None, "imported"),
        (1, 0, "imported"),
        (1, 1, "imported"),
        (1, 2, "failed"),
    ]
    assert lines[1]["study"] == Series.objects.get(format="dicom").study_key
    assert admin.get(url, {"outcome": "failed"}).json()["results"] == lines[3:]


def test_one_request_is_enough_for_a_script(api, admin, run_jobs, tmp_path):
    content = builders.zipped(tmp_path / "a.zip", builders.series(tmp_path / "ct")).read_bytes()
    files = [
        SimpleUploadedFile("a.zip", content),
        SimpleUploadedFile("b.png", builders.picture(tmp_path / "b.png").read_bytes()),
    ]
    assert admin.post(f"{api}/uploads/direct/", {"file": files}, format="multipart").status_code == 201
    run_jobs()
    assert sorted(series.slices for series in Series.objects.all()) == [1, 4]


@pytest.mark.parametrize(
    "files",
    [
        [],
        "a.dcm",
        [{"path": "a", "size": -1}],
        [{"path": "a", "size": 2**50}],
        *([{"path": path, "size": 1}] for path in ("../a", "/a", "C:\\a", "a/../../b", "", "a\0", "x" * 300)),
        [{"path": "a", "size": 1}, {"path": "./a", "size": 1}],
        [{"path": "a", "size": 1}, {"path": "a/b", "size": 1}],
    ],
)
def test_a_bad_list_of_files_is_refused_at_once(api, admin, files, settings):
    assert admin.post(f"{api}/uploads/", {"files": files}).status_code == 400
    assert staged(settings) == []


def everything_kept(settings):
    rows = [row for model in apps.get_models() for row in model._base_manager.values_list()]
    kept = repr([[bytes(cell) if isinstance(cell, memoryview) else cell for cell in row] for row in rows]).encode()
    for path in (*settings.MEDIA_ROOT.rglob("*"), *settings.DATA_DIR.rglob("*")):
        kept += path.name.encode() + (path.read_bytes() if path.is_file() else b"")
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                kept += b"".join(map(archive.read, archive.namelist()))
    return kept


def test_identity_survives_nowhere(api, admin, run_jobs, tmp_path, settings, caplog, capfd, recwarn):
    caplog.set_level(logging.DEBUG)
    folder = tmp_path / "sent/Quillfeather_Marguerite"
    described = {"SeriesDescription": "T2 Quillfeather 20230611", "InstitutionName": "Saint Ethelburga"}
    paths = save(folder, [instance(height, StationName="Marguerite" * 9, **described) for height in (0, 2, 4)])
    paths[2].write_bytes(paths[2].read_bytes()[:-30])
    exif = Image.Exif()
    exif[0x013B] = "Marguerite"
    builders.picture(folder / "Quillfeather.jpg", exif=exif)
    builders.nifti(
        folder / "Quillfeather_t1.nii", np.ones((2, 3, 4), np.int16), descrip="Marguerite", db_name="Okonkwo"
    )
    (folder / "ids.csv").write_text(
        "file,patient,description\nQuillfeather.jpg,MRN-4471902,Okonkwo\nMarguerite.png,4471902,\n"
    )
    (folder / "Marguerite.zip").write_bytes(b"PK\x03\x04 cut short")

    builders.upload(admin, api, tmp_path / "sent")
    run_jobs()

    assert sorted(series.description for series in Series.objects.all()) == ["", "T1", "T2"]
    assert staged(settings) == []
    said = caplog.text + "".join(capfd.readouterr()) + "".join(str(warning.message) for warning in recwarn)
    kept = (everything_kept(settings) + said.encode()).lower()
    assert b"gazemark, ps3.15" in kept
    marks = ["quillfeather", "marguerite", "okonkwo", "ethelburga", "4471902", "acc88213", "19570314", "20230611"]
    assert [mark for mark in (*marks, builders.ROOT, paths[0].name.lower()) if mark.encode() in kept] == []


def test_an_upload_without_images_fails_with_the_cause(api, admin, run_jobs, tmp_path, settings):
    (tmp_path / "Quillfeather.dcm").write_text("broken")
    builders.upload(admin, api, tmp_path)
    run_jobs()
    assert Job.objects.get().error == "Nothing was imported. File 1: its content is not what its extension says."
    assert staged(settings) == []


def test_staged_files_go_when_the_job_crashes(api, admin, run_jobs, tmp_path, settings, monkeypatch, caplog):
    def crash(project, folder, progress):
        raise RuntimeError(*folder.iterdir())

    monkeypatch.setattr(upload_import, "import_files", crash)
    builders.picture(tmp_path / "Quillfeather.png")
    builders.upload(admin, api, tmp_path)
    run_jobs()
    assert (Job.objects.get().status, staged(settings)) == ("failed", [])
    assert "Quillfeather" not in caplog.text + Job.objects.get().error


def test_abandoned_and_cancelled_uploads_go_and_others_stay(api, admin, tmp_path, settings):
    ids = [admin.post(f"{api}/uploads/", {"files": [{"path": "a", "size": 5}]}).json()["id"] for _ in range(4)]
    abandoned, cancelled, orphaned, active = ids
    builders.picture(tmp_path / "a.png")
    queued = builders.upload(admin, api, tmp_path)["id"]
    Upload.objects.filter(id__in=[abandoned, queued]).update(touched_at=timezone.now() - timedelta(hours=25))
    Upload.objects.filter(id=orphaned).delete()
    uploads.local_folder(orphaned).mkdir(parents=True)

    assert admin.delete(f"{api}/uploads/{cancelled}/").status_code == 204
    uploads.sweep_uploads()

    assert {path.name for path in staged(settings)} == {active, queued}
    assert admin.post(f"{api}/uploads/{abandoned}/finish/").status_code == 409


@pytest.mark.parametrize(
    ("named", "shown"),
    [
        ("Quill feather/scan, 1.png: damaged", "file 2: damaged"),
        ("Quill feather/displays.csv, line 3: no start", "displays.csv, line 3: no start"),
        ("Quill feather/scan, 1.png/Marguerite/1.dcm: damaged", "an entry of file 2: damaged"),
        ('Quill feather/displays.csv: the image "Marg.png" is gone', 'displays.csv: the image "…" is gone'),
        ("Quill feather/Marguerite.ogg: not found", "a path in the upload: not found"),
    ],
)
def test_errors_about_staged_files_lose_their_names(api, admin, tmp_path, named, shown):
    builders.picture(tmp_path / "Quill feather/scan, 1.png")
    (tmp_path / "Quill feather/displays.csv").write_text("start")
    upload = Upload.objects.get(id=builders.upload(admin, api, tmp_path)["id"])
    with pytest.raises(InputError) as raised, upload_import.staged_folder(upload) as folder:
        raise InputError(f"{folder}/{named}")
    assert str(raised.value) == shown


def test_a_zipped_recording_is_unpacked(api, admin, tmp_path):
    builders.picture(tmp_path / "reading/images/a.png")
    (tmp_path / "reading/recording.json").write_text("{}")
    (tmp_path / "sent").mkdir()
    builders.zipped(tmp_path / "sent/reading.zip", tmp_path / "reading")
    with upload_import.staged_folder(
        Upload.objects.get(id=builders.upload(admin, api, tmp_path / "sent")["id"])
    ) as folder:
        assert {path.name for path in folder.rglob("*.*")} == {"recording.json", "a.png"}
