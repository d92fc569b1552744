import numpy as np
import pytest

from gazemark.datasets.omissions import Reason
from gazemark.studies.models import Series
from tests.datasets.builders import L_MASK

FAR = (0, 0, 3)
"""More than 10 mm from the L, as (15, 11, 0) is from this."""


def taught(scene, **selection):
    samples = scene.lines(f"datasets/{scene.freeze(selection=selection)['id']}/samples/")
    return {sample["series_id"]: sorted(label["id"] for label in sample["labels"]) for sample in samples}


def test_two_readers_labels_of_one_lesion_count_once_and_the_mask_stands_for_both(scene):
    series = scene.ct()
    one, other = scene.reading(series), scene.reading(series)
    scene.label(series, (11, 6, 1), reading=one, finding="lesion", confidence=1)
    mask = scene.label(series, mask=L_MASK, reading=other)
    second = scene.label(series, FAR, reading=one)
    assert taught(scene) == {str(series.pk): sorted([str(mask.pk), str(second.pk)])}
    assert scene.export("coco")["reasons"] == {Reason.REPEATED: 1}
    assert len(scene.lines("exports/table/", format="jsonl")) == 3


def test_two_neighbours_that_both_readers_saw_stay_two(scene):
    series = scene.ct()
    for shift, reading in enumerate([scene.reading(series), scene.reading(series)]):
        for x in (4, 7):
            scene.label(series, (x + shift / 2, 5, 1), reading=reading)
    assert len(taught(scene)[str(series.pk)]) == 2


def test_a_tumour_within_its_oedema_stays_two(scene):
    series = scene.ct()
    scene.label(series, mask=L_MASK, reading=scene.reading(series))
    scene.label(series, mask=np.ones_like(L_MASK), finding="edema", reading=scene.reading(series))
    assert len(taught(scene)[str(series.pk)]) == 2


@pytest.mark.parametrize(
    ("bystander", "selection", "reason"),
    [
        ({"status": "proposed"}, {}, Reason.BESIDE_UNREVIEWED),
        ({"status": "proposed", "at": None}, {}, Reason.BESIDE_UNREVIEWED),
        ({"status": "proposed", "at": None}, {"proposed": True}, Reason.BESIDE_UNPLACED),
        ({"confidence": 0.1}, {"min_confidence": 0.5}, Reason.BESIDE_FILTERED),
        ({"status": "rejected"}, {}, None),
        ({"status": "proposed", "finding": ""}, {}, None),
        ({"finding": "cyst"}, {"findings": ["mass"]}, None),
    ],
)
def test_a_finding_outside_the_dataset_is_never_taught_as_background(scene, bystander, selection, reason):
    series = scene.ct()
    label = scene.label(series, mask=L_MASK)
    scene.label(scene.ct(series=4), **{"at": FAR} | bystander)
    version = scene.freeze(selection=selection)
    export = scene.export("coco", version)
    assert list(export["reasons"]) == ([reason] if reason else [])
    assert len(list(export["folder"].rglob("*.png"))) == (0 if reason else 2)
    listed = scene.get(f"exports/{export['id']}/omitted/")
    assert (str(label.pk).encode() in listed) == bool(reason)
    assert listed == (export["folder"] / "omitted.csv").read_bytes()


def test_an_unreviewed_label_of_an_accepted_lesion_blocks_nothing(scene):
    series = scene.ct()
    accepted = scene.label(series, (10, 5, 1), reading=scene.reading(series))
    scene.label(series, mask=L_MASK, status="proposed", reading=scene.reading(series))
    assert taught(scene) == {str(series.pk): [str(accepted.pk)]}


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "coco", "yolo", "nifti", "nnunet", "dicom"])
def test_a_held_series_never_leaves(scene, format):
    held, normal, held_but_shown = scene.ct("held"), scene.ct("normal"), scene.ct("normal", series=4)
    scene.label(held, mask=L_MASK)
    scene.normal(normal, reading=scene.reading(normal, held_but_shown))
    Series.objects.exclude(pk=normal.pk).update(held=True)
    export = scene.export(format, images=format in ("csv", "dicom"))
    assert (export["labels"], export["reasons"]) == (1, {Reason.HELD: 1})
    names = " ".join(map(str, export["folder"].rglob("*"))).encode() if "folder" in export else export["content"]
    for series in (held, held_but_shown):
        assert str(series.pk).encode() not in names
        assert series.pk.hex.encode() not in names
