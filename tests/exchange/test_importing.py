import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gazemark.annotations.models import LabellingSettings
from gazemark.annotations.outlines import runs_of
from gazemark.platform import projects
from gazemark.studies.batch import import_path
from tests.annotations.builders import review
from tests.exchange.builders import L_SHAPE, point, stored_volume
from tests.studies import builders

BOX = {"x_min": 9, "y_min": 2, "x_max": 13, "y_max": 4}


@pytest.fixture
def send(api, admin):
    def post(labels, client=admin, **options):
        if isinstance(labels, str):
            form = {"file": SimpleUploadedFile("mine.csv", labels.encode()), **options}
            answer = client.post(f"{api}/labels/import/", form, format="multipart").json()
        else:
            answer = client.post(f"{api}/labels/import/", {"labels": labels, **options}).json()
        return answer["error"]["message"] if "error" in answer else (answer["added"], answer["already_present"])

    return post


def test_points_boxes_and_masks_land_where_they_were_put(series, send, api, admin):
    rows = [
        point(series, finding=" Nodule", location="a\\b\t'c'\n"),
        {"image": "scans/head.nii.gz", "slice": 3, "box": BOX, "finding": "cyst"},
        {"image": series.study.name, "runs": L_SHAPE, "finding": "edema"},
    ]
    assert send(rows, accept=True) == (3, 0)
    dot, box, mask = labels = list(series.annotations.order_by("sequence"))
    assert (dot.point, dot.location, dot.origin, dot.decided_by) == ((1, 7.25, 2), "a\\b\t'c'", "import", admin.user)
    assert dot.finding == "nodule"
    assert (box.outline.box, box.point) == ((9, 2, 3, 13, 4, 3), (11, 3, 3))
    assert runs_of(mask.outline) == L_SHAPE
    for label in labels:
        assert label.lps == pytest.approx((builders.lps_affine() @ [*label.point, 1])[:3], abs=0.002)
    assert len(admin.get(f"{api}/labels/").json()["results"]) == 3


def test_labels_wait_for_review_and_a_second_import_undoes_no_decision(series, send, api, admin):
    rows = [point(series), point(series, 1), point(series, 1), {"image": str(series.id), "runs": L_SHAPE}]
    assert send(rows) == (3, 1)
    assert admin.get(f"{api}/changes/").json()["results"] == []
    assert len(admin.post(f"{api}/queue/", {"count": 9}).json()) == 3
    review(series.annotations.get(x=1), status="rejected", finding="cyst")
    assert send(rows) == (0, 4)
    assert send([point(series), point(series, 2)], accept=True) == (1, 1)
    assert series.annotations.get(x=1).status == "rejected"
    exported = series.annotations.get(x=1)
    assert send(f"image,x,y,slice,finding,id,series_id\nany,1,7.25,2,cyst,{exported.id},{series.id}\n") == (0, 1)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"x": 15.6}, "The point lies outside the image: 16 columns, 12 rows and 4 slices."),
        ({"slice": 4}, "The slice lies outside the image"),
        ({"slice": None}, "The image has several slices."),
        ({"y": None}, "Give both x and y"),
        ({"x": "left"}, "x: Input should be a valid number"),
        ({"x": "nan"}, "x: Input should be a finite number"),
        ({"findng": "mass"}, "findng: There is no such field."),
        ({"finding": "a\0b"}, "finding: Text cannot hold a null character."),
        ({"confidence": 80}, "confidence: Input should be less than or equal to 1."),
        ({"image": "other/head.nii.gz"}, '"other/head.nii.gz" is no image of this project.'),
        ({"phase": 1}, "has no series with this row's"),
        ({"box": BOX}, "The point lies outside the label's own box or mask."),
        ({"box": BOX, "runs": L_SHAPE}, "Give a box or a mask, not both."),
        ({"runs": [[0, 0, 14, 3]]}, "The outline lies outside the image"),
        ({"finding": "Normal"}, "A study marked normal has no place"),
        ({"finding": ""}, "A label without a finding cannot be accepted."),
        ({"x": None, "y": None}, "A label without a place cannot be accepted."),
    ],
)
def test_one_wrong_row_is_named_and_nothing_is_imported(series, send, change, told):
    message = send([point(series), point(series, 1) | change], accept=True)
    assert message.startswith("Nothing was imported.\nlabels[1]: ")
    assert told in message
    assert not series.annotations.exists()


def test_a_csv_as_a_spreadsheet_saves_it_equals_a_clean_one(series, send):
    clean = "image,slice,x,y,finding\nhead.nii.gz,2,3.5,7.25,'=mass\nhead.nii.gz,,,,normal\nhead.nii.gz,1,,,cyst\n"
    saved = (
        "\ufeffMy labels\r\n\r\nImage; Slice; X; Y; Finding; ID\r\n"
        "scans\\HEAD.nii.gz;2;3,5;7,25;=mass;1\r\n;;;;;\r\n"
        "head.nii.gz;;;;Normal;2\r\nhead.nii.gz;1;;;cyst;3\r\n"
    )
    assert (send(clean), send(saved)) == ((3, 0), (0, 3))
    assert {one.finding: one.point for one in series.annotations.all()} == {
        "=mass": (3.5, 7.25, 2),
        "normal": None,
        "cyst": None,
    }


def test_errors_in_a_csv_name_the_file_and_line(series, send):
    assert send("image,x,y,slice\n\nhead.nii.gz,1,1,0\nhead.nii.gz,a,1,0\n").startswith('mine.csv, line 4: x "a"')
    assert "mine.csv, line 3 and 1 more: The point" in send("image,x,y,slice\n" + "\nhead.nii.gz,99,1,0\n" * 2)
    assert send("file,column\na,1\n").startswith("mine.csv")
    assert "Did you mean accept?" in send("image,x,y\n", acept=True)


def test_images_are_found_by_their_original_names(project, send, tmp_path):
    [*_, third, _] = builders.save(tmp_path / "in/exam", [builders.instance(height) for height in (0, 2, 4, 6)])
    builders.series(tmp_path / "in/exam", series=7)
    for seed, folder in enumerate("ab"):
        builders.picture(tmp_path / f"in/{folder}/1.png", seed)
    builders.nifti(tmp_path / "in/dynamic.nii", np.arange(2 * 3 * 12 * 16, dtype=np.int16).reshape(2, 3, 12, 16))
    import_path(project, tmp_path / "in")
    rows = f"exam/{third.name},1,1,,,\nexam,2,1,1,7,\nb/1.png,3,1,,,\ndynamic.nii,4,1,2,,1\n"
    assert send("image,x,y,slice,series,phase\n" + rows, finding="mass") == (4, 0)
    labels = project.annotations.order_by("x")
    assert [(one.series.number, one.slice) for one in labels[:2]] == [(3, 2), (7, 1)]
    assert (labels[2].lps, labels[2].finding, labels[3].series.phase) == (None, "mass", 1)
    assert "fits 2 studies" in send("image,x,y\n1.png,1,1\n")
    assert "holds several series or phases" in send("image,x,y,slice\nexam,1,1,0\n")
    assert "That file is slice 2 of its series" in send(f"image,x,y,slice\n{third.name},1,1,3\n")


def test_who_may_import_what(project, series, send, client_for, tmp_path):
    reviewer = client_for("reviewer")
    for role in ("reader", "read_only"):
        assert "may not do this" in send([point(series)], client_for(role))
    known, unknown = (send([point(series, image=name)], reviewer) for name in ("head.nii.gz", "nobody.nii.gz"))
    assert known == unknown
    assert "Only an admin may name images by their original names." in known
    assert send([point(series)], reviewer, accept=True) == (1, 0)
    LabellingSettings.objects.create(project=project, double_review=True)
    assert "double review" in send([point(series, 1)], reviewer, accept=True)
    foreign = stored_volume(projects.create_project(projects.owner(), "Other"), tmp_path)
    assert "is no image of this project" in send([point(foreign)])
    project.series.update(held=True)
    assert "is held" in send([point(series, 2)])


def test_a_body_of_the_wrong_shape_is_refused(api, admin, send):
    assert "at most 100,000 rows" in send([{}] * 100_001) == send({"image": "a"})
    assert "labels[0]: Give an object." in send([[1, 2]])
    assert admin.post(f"{api}/labels/import/", [1]).status_code == 400
    assert send([]) == (0, 0)
