import itertools

import numpy as np
import pytest

from gazemark.annotations import outlines
from gazemark.annotations.dashboard import figures_of
from gazemark.annotations.models import LabellingSettings
from gazemark.annotations.review import confirming, double
from gazemark.platform.progress import no_progress
from gazemark.studies.coordinates import Voxel
from tests.annotations.builders import label, propose, review, stored_reading


@pytest.fixture
def read(project, tmp_path):
    folders = (tmp_path / str(number) for number in itertools.count())
    return lambda reader=None, study=0: stored_reading(project, next(folders), reader, study)


def figures(project):
    return figures_of(project, no_progress)


def square(x, y, side):
    return [[2, row, x, side] for row in range(y, y + side)]


def test_acceptance_and_pace_come_through_the_api(read, client_for, api, run_jobs):
    admin, reader = client_for("admin"), client_for("reader").user
    sure, unsure, _ = propose(
        read(reader), *(label(5 * n, 20 * n, 9, confidence=c) for n, c in enumerate([1, 0.3, 0.85]))
    )
    review(sure, point=Voxel(3, 9, 2), seconds=900)
    review(sure, status="accepted", seconds=4)
    review(unsure, status="rejected", seconds=2)
    assert admin.get(f"{api}/dashboard/").json() == {"figures": None}
    admin.post(f"{api}/dashboard/")
    run_jobs()
    shown = admin.get(f"{api}/dashboard/").json()["figures"]
    one_each = {"accepted": 1, "rejected": 1, "proposed": 1}
    assert shown["progress"] == one_each | {"studies": 1, "studies_read": 1, "disputed": 0}
    assert (shown["by_reader"], shown["by_tracker"][0]["accepted"]) == ([one_each | {"name": str(reader)}], 1)
    assert [(band["name"], band["accepted"]) for band in shown["by_confidence"]] == [
        ("20% to 40%", 0),
        ("80% to 100%", 1),
    ]
    assert shown["pace"] == [{"name": "admin", "labels": 2, "seconds_per_label": 63}]


def test_accuracy_is_given_before_and_after_review(project, read):
    reading = read()
    series = reading.series.get()
    for name, runs in {"left": square(10, 30, 6), "right": square(70, 8, 4)}.items():
        true = outlines.from_runs(series, runs)
        fields = {"has_mask": True, "packed_mask": true.packed_mask, **true.box._asdict()}
        project.references.create(series=series, fingerprint=name, **fields)
    hit, miss = propose(reading, label(5, 12, 31), label(10, 60, 9))
    review(hit, status="accepted", runs=square(10, 30, 3))
    review(miss, status="accepted", point=Voxel(73.4, 9, 2))
    shown = figures(project)
    assert shown["proposed_accuracy"] == {
        "references": 2,
        "found": 1,
        "labels": 2,
        "right": 1,
        "masks": 0,
        "dice": None,
    }
    assert shown["accepted_accuracy"] == {"references": 2, "found": 2, "labels": 2, "right": 2, "masks": 1, "dice": 0.4}


def test_readers_are_matched_and_a_finding_that_one_missed_is_disputed(project, read, client_for, api):
    blind = client_for("reader")
    first, second = blind.user, client_for("reader").user
    _, extra = propose(read(first), label(5, 61, 12), label(10, 9, 60))
    propose(read(second), label(7, 66, 12, "lesion"))
    [denied] = propose(read(first, 1), label(5, 30, 30))
    for reader, study in ((second, 1), (first, 2), (second, 2)):
        confirming.mark_normal(read(reader, study), reader)
    propose(read(first, 3), label(5, 30, 30))
    read(second, 3)

    [pair] = figures(project)["readers"]
    assert (pair["cases"], pair["findings"], pair["matched"]) == (3, 3, 1)
    assert (pair["median_mm"], pair["kappa"]) == pytest.approx((5 * 0.8, 0.4), abs=0.01)
    queue = client_for("reviewer").post(f"{api}/queue/", {"count": 9, "disputed": True}).json()
    assert {item["id"] for item in queue} == {str(extra.id), str(denied.id)}
    assert blind.get(f"{api}/annotations/{extra.id}/").json()["dispute"] == ""


def test_reviewers_are_compared_on_their_own_verdicts(project, read, client_for):
    LabellingSettings.objects.create(project=project, double_review=True)
    people = [client_for("reviewer").user for _ in range(2)]
    verdicts = np.array([[1, 1], [1, 1], [1, 0], [0, 0]])
    originals = propose(read(), *(label(5 * n, 20, 30) for n in range(4)))
    for original, answers in zip(originals, verdicts, strict=True):
        for person, yes, side in zip(people, answers, (4, 2), strict=True):
            status = "accepted" if yes else "rejected"
            review(double.copy_for(original, person), person, status=status, runs=square(20, 30, side))
    [pair] = figures(project)["reviewers"]
    assert (pair["cases"], pair["findings"], pair["matched"], pair["median_mm"]) == (4, 3, 2, 0)
    assert (pair["kappa"], pair["dice"]) == pytest.approx((0.5, 0.4))
