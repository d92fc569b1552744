import io

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from gazemark.platform import projects
from gazemark.studies import display
from gazemark.studies.batch import import_path
from gazemark.studies.lookup import named_series
from gazemark.studies.models import Series, Study
from tests.studies import builders
from tests.studies.builders import instance, save


@pytest.fixture
def admin(client_for):
    return client_for("admin")


def imported(project, path):
    return import_path(project, path).lines[0].series


def test_a_series_gives_its_geometry_and_a_range_of_real_values(project, api, client_for, tmp_path):
    options = {"RescaleSlope": 1, "RescaleIntercept": -1024, "WindowCenter": [40, 300], "WindowWidth": [400, 1500]}
    stored = imported(project, builders.series(tmp_path, [0, 2, 4, 8], AcquisitionTime="101630", **options))
    client = client_for("read_only")

    series = client.get(f"{api}/series/{stored.id}/").json()
    frames = client.get(series["frames"], {"start": 2, "count": 99}, HTTP_ACCEPT="application/octet-stream")

    assert (series["shape"], series["dtype"], series["unit"], series["seconds"]) == ([4, 12, 16], "int16", "HU", 90)
    assert series["window"] == {"center": 40, "width": 400}
    assert series["origins"][3] == pytest.approx(builders.ORIGIN + 8 * builders.OBLIQUE[:, 2], abs=1e-4)
    assert frames["Cache-Control"].startswith("private")
    assert frames.content == (np.stack([builders.values(140), builders.values(180)]) - 1024).astype("<i2").tobytes()
    assert client.get(series["frames"], {"start": 4}).status_code == 404
    assert client.get(series["frames"], {"start": "x"}).status_code == 400


@pytest.mark.parametrize(
    ("volume", "dtype"),
    [
        ([0, 255], "uint8"),
        ([-5, 300], "int16"),
        ([0, 65535], "uint16"),
        ([-1, 65535], "float32"),
        ([0.25, 7.0], "float32"),
    ],
)
def test_frames_come_in_the_narrowest_type_that_loses_nothing(project, tmp_path, volume, dtype):
    values = np.array([[volume]], np.float32 if isinstance(volume[0], float) else np.int32)
    series = imported(project, builders.nifti(tmp_path / "a.nii", values))
    assert series.dtype == dtype
    assert np.frombuffer(display.raw_frames(series, range(1)), dtype).tolist() == volume


def test_a_response_is_cut_at_its_limit(project, tmp_path, monkeypatch):
    monkeypatch.setattr(display, "RESPONSE_BYTES", 1000)
    assert display.slice_range(imported(project, builders.series(tmp_path)), 1, 99) == range(1, 3)


def test_a_thumbnail_has_true_proportions_and_is_upright(project, api, admin, tmp_path):
    front_is_bright = np.zeros((3, 10, 40), np.int16)
    front_is_bright[:, 5:] = 100
    imported(project, builders.nifti(tmp_path / "ras.nii", front_is_bright, np.diag([-1.0, -2, 3, 1])))
    url = admin.get(f"{api}/studies/").json()["results"][0]["thumbnail"]

    picture = np.asarray(Image.open(io.BytesIO(admin.get(url, HTTP_ACCEPT="image/*").content)))

    assert picture.shape == (96, 192)
    assert picture[10, 90] > 200 > 50 > picture[85, 90]


def test_studies_are_searched_and_paged_in_constant_queries(project, api, admin, tmp_path):
    def listed(**query):
        with CaptureQueriesContext(connection) as queries:
            page = admin.get(f"{api}/studies/", query).json()
        return page, len(queries)

    brain = imported(project, builders.series(tmp_path / "a", Modality="MR", SeriesDescription="T2 FLAIR"))
    _, few = listed()
    for number in range(5):
        imported(project, builders.series(tmp_path / str(number), patient=f"p{number}", StudyDescription="CHEST"))
    imported(projects.create_project(projects.owner(), "Other"), tmp_path / "a")

    first, many = listed(limit=4)
    assert many == few
    assert len({study["id"] for study in first["results"] + admin.get(first["next"]).json()["results"]}) == 6
    for query in ({"search": "flair t2"}, {"modality": "mr"}, {"search": brain.study.patient.pseudonym[2:8].lower()}):
        assert [study["name"] for study in listed(**query)[0]["results"]] == [brain.study.name]
    assert listed(search="chest %")[0]["results"] == []


def test_the_project_says_where_patients_are_unknown(project, api, admin, tmp_path):
    imported(project, builders.series(tmp_path / "ct"))
    assert admin.get(f"{api}/studies/summary/").json()["warning"] == ""
    picture = imported(project, builders.picture(tmp_path / "a.png"))

    summary = admin.get(f"{api}/studies/summary/").json()

    assert (summary["studies"], summary["patients"], summary["studies_without_patient"]) == (2, 1, 1)
    assert "manifest" in summary["warning"]
    assert [s["id"] for s in admin.get(f"{api}/studies/?patient_known=false").json()["results"]] == [picture.study_key]


def test_held_images_are_for_admins_until_one_releases_them(project, api, admin, client_for, tmp_path):
    series = imported(project, builders.series(tmp_path, BurnedInAnnotation="YES"))
    url, reader = f"{api}/series/{series.id}", client_for("reader")

    assert [reader.get(f"{url}/{part}/").status_code for part in ("frames", "thumbnail")] == [403, 403]
    assert reader.post(f"{url}/release/").status_code == 403
    assert not Study.objects.readable().exists()
    assert admin.get(f"{url}/frames/")["Cache-Control"] == "no-store"
    assert len(admin.get(f"{api}/series/?held=true").json()["results"]) == 1

    assert admin.post(f"{url}/release/").json()["held"] is False
    assert reader.get(f"{url}/frames/").status_code == 200
    assert Series.objects.get().released_by == admin.user


def test_completing_a_held_series_does_not_release_it(project, tmp_path):
    imported(project, builders.series(tmp_path / "a", [0, 2], BurnedInAnnotation="YES"))
    assert imported(project, builders.series(tmp_path / "b", [4, 6])).held


def test_rejecting_a_held_series_deletes_its_pixels(
    project, api, admin, tmp_path, settings, django_capture_on_commit_callbacks
):
    series = imported(project, builders.series(tmp_path, Modality="US"))
    with django_capture_on_commit_callbacks(execute=True):
        assert admin.delete(f"{api}/series/{series.id}/").status_code == 204
    assert not (settings.MEDIA_ROOT / series.folder).exists()
    assert (project.studies.count(), project.patients.count()) == (0, 0)


def test_only_an_admin_of_the_project_can_join_back(project, api, admin, client_for, tmp_path):
    paths = save(tmp_path / "Quillfeather/ct", [instance(0), instance(2)])
    builders.picture(tmp_path / "train/0730.jpg")
    import_path(project, tmp_path)
    ct, picture = (str(Series.objects.get(format=kind).id) for kind in ("dicom", "picture"))
    expected = {
        " mrn-4471902": [(ct, None)],
        "ACC88213first": [(ct, None)],
        instance(0).SeriesInstanceUID: [(ct, None)],
        instance(2).SOPInstanceUID: [(ct, 1)],
        f"ct\\{paths[1].name}": [(ct, 1)],
        "quillfeather": [(ct, None)],
        "../../train/0730.JPG": [(picture, None)],
        "0730": [(picture, None)],
        "test/0730.jpg": [],
        "0730.png": [],
        "": [],
    }

    def look_up(client, api):
        results = client.post(f"{api}/lookup/", {"values": list(expected)}).json()["results"]
        return {row["value"]: [(match["series"], match["slice"]) for match in row["matches"]] for row in results}

    assert look_up(admin, api) == expected
    assert client_for("reviewer").post(f"{api}/lookup/", {"values": []}).status_code == 403
    other = projects.create_project(projects.owner(), "Other")
    assert not any(look_up(client_for("admin", other), f"/api/v1/projects/{other.id}").values())


def test_a_recording_can_name_a_study_of_its_own_project(project, tmp_path):
    series = imported(project, builders.zipped(tmp_path / "scan.zip", builders.series(tmp_path / "ct")))
    other = projects.create_project(projects.owner(), "Other")
    for name in ("../scan.zip", series.study.name, str(series.study_id), str(series.id), instance(0).StudyInstanceUID):
        assert (named_series(project, name), named_series(other, name)) == ([series], [])


def test_references_are_served_but_not_to_readers(project, api, admin, client_for, tmp_path):
    mask = np.zeros((12, 16), np.uint8)
    mask[2:5, 7] = 1
    builders.picture(tmp_path / "a.png")
    builders.picture(tmp_path / "a_mask.png", pixels=mask)
    series = imported(project, tmp_path)

    (reference,) = admin.get(f"{api}/references/", {"study": series.study_id}).json()["results"]

    assert admin.get(reference["mask"]).content == mask.tobytes()
    assert client_for("reader").get(f"{api}/references/").status_code == 403
