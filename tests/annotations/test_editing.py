import io
import uuid

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from PIL import Image

from gazemark.annotations import outlines
from gazemark.studies.models import Series
from tests.annotations.builders import label, propose, stored_reading

L_SHAPE = [[1, 10, 60, 3], [1, 11, 60, 3], [1, 12, 60, 9], [2, 12, 61, 2]]
GRID = Series(slices=6, rows=70, columns=90)


@pytest.fixture
def reading(project, tmp_path):
    return stored_reading(project, tmp_path / "reading")


@pytest.fixture
def reviewer(client_for):
    return client_for("reviewer")


def mask_of(client, api, annotation_id):
    return client.get(f"{api}/annotations/{annotation_id}/mask/").json()["runs"]


@given(arrays(bool, (3, 5, 11)).filter(np.any), arrays(bool, (3, 5, 11)).filter(np.any))
def test_masks_survive_runs_and_overlap_as_their_voxels_do(first, second):
    one, other = (outlines.from_runs(GRID, outlines.runs_in(mask, (2, 40, 7))) for mask in (first, second))
    assert outlines.runs_of(one) == outlines.runs_in(first, (2, 40, 7))
    assert outlines.dice(one, other) == pytest.approx(2 * (first & second).sum() / (first.sum() + second.sum()))
    x, y, index = outlines.point_in(one, None)
    assert first[index - 2, int(y) - 40, int(x) - 7]


def test_a_mask_is_stored_with_its_box_and_draws_the_point_into_it(reading, reviewer, api, act):
    [annotation] = propose(reading, label(5, 20, 50))
    saved = act(reviewer, annotation, runs=L_SHAPE).json()
    box = [saved["outline"][name] for name in ("x_min", "y_min", "slice_min", "x_max", "y_max", "slice_max", "voxels")]
    assert box == [60, 10, 1, 68, 12, 2, 17]
    assert (saved["slice"], 60 <= saved["x"] <= 68, 10 <= saved["y"] <= 12) == (1, True, True)
    assert mask_of(reviewer, api, annotation.id) == L_SHAPE
    assert "inside the label's outline" in act(reviewer, annotation, point={"x": 5, "y": 5, "slice": 1}).text


@pytest.mark.parametrize(
    "runs", [[[1, 10, 88, 3]], [[6, 0, 0, 1]], [[1, 1, 1, 0]], [[1, 1, 1]], [[0, 0, 0, 2**70]], "x"]
)
def test_a_mask_off_the_image_or_malformed_is_refused(reading, reviewer, act, runs):
    [annotation] = propose(reading, label(5, 20, 50))
    assert act(reviewer, annotation, runs=runs).status_code == 400


def test_edits_are_undone_one_by_one_and_history_keeps_them_all(reading, reviewer, api, act):
    [annotation] = propose(reading, label(5, 61, 12))
    painted, renamed = uuid.uuid4(), uuid.uuid4()
    act(reviewer, annotation, id=painted, runs=L_SHAPE)
    assert (
        act(reviewer, annotation, id=renamed, finding=" NODULE", runs=[], status="accepted").json()["finding"]
        == "nodule"
    )
    act(reviewer, annotation, comment="=Is this a vessel?")
    undone = act(reviewer, annotation, undo=renamed).json()
    assert (undone["finding"], undone["status"], undone["decided_by"]) == ("mass", "proposed", None)
    assert mask_of(reviewer, api, annotation.id) == L_SHAPE
    assert act(reviewer, annotation, undo=painted).json()["outline"] is None
    history = reviewer.get(f"{api}/annotations/{annotation.id}/revisions/").json()
    assert [revision["comment"] for revision in history] == ["", "", "=Is this a vessel?", "", ""]


def test_an_edit_that_is_sent_twice_counts_once(reading, reviewer, act):
    [annotation] = propose(reading, label(5, 61, 12))
    edit = {"id": uuid.uuid4(), "revision": 1, "status": "accepted"}
    assert [act(reviewer, annotation, **edit).json()["revision"] for _ in range(2)] == [2, 2]


def test_a_reviewer_adds_a_box_once_and_undo_retracts_it(reading, reviewer, api):
    box = {"x_min": 70, "y_min": 3, "slice_min": 1, "x_max": 85, "y_max": 9, "slice_max": 3}
    new = {"id": uuid.uuid4(), "annotation": uuid.uuid4(), "series": reading.series.get().id, "finding": "cyst"}
    assert "Place the point" in reviewer.post(f"{api}/annotations/", new).text
    for _ in range(2):
        reviewer.post(f"{api}/annotations/", new | {"box": box})
    [added] = reviewer.get(f"{api}/labels/").json()["results"]
    assert (added["origin"], added["x"], added["y"], added["slice"]) == ("person", 77.5, 6, 2)
    reviewer.post(f"{api}/annotations/{added['id']}/review/", {"revision": 1, "undo": new["id"]})
    assert reviewer.get(f"{api}/labels/").json()["results"] == []


def test_a_crop_has_the_point_in_its_middle(reading, reviewer, api):
    pixels = reading.series.get().frame(2)[5:-5, 5:-5]
    (dark_y, dark_x), (bright_y, bright_x) = (
        np.unravel_index(pick(pixels), pixels.shape) for pick in (np.argmin, np.argmax)
    )
    middles = [
        Image.open(io.BytesIO(reviewer.get(f"{api}/annotations/{one.id}/crop/").content)).getpixel((128, 128))
        for one in propose(reading, label(5, dark_x + 5, dark_y + 5), label(9, bright_x + 5, bright_y + 5))
    ]
    assert middles[0] < 50 < 205 < middles[1]
