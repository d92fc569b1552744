"""COCO as pycocotools reads it, and YOLO."""

import numpy as np
import pytest
import yaml
from PIL import Image
from pycocotools.coco import COCO

from gazemark.datasets.omissions import Reason
from gazemark.studies.display import grey_slice
from tests.datasets.builders import L_MASK, L_MILLIMETRES, in_order

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")


def test_pycocotools_finds_the_mask_on_the_same_millimetres(scene):
    series = scene.ct()
    scene.label(series, mask=L_MASK)
    folder = scene.export("coco", scene.freeze())["folder"]
    coco, points = COCO(folder / "annotations/instances_train.json"), []
    assert sorted(image["slice"] for image in coco.imgs.values()) == [1, 2]
    for annotation in coco.anns.values():
        image, mask = coco.imgs[annotation["image_id"]], coco.annToMask(annotation)
        assert (mask == L_MASK[image["slice"]]).all()
        rows, columns = np.nonzero(mask)
        assert annotation["bbox"] == [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
        assert (annotation["area"], coco.cats[annotation["category_id"]]["name"]) == (mask.sum(), "mass")
        picture = np.asarray(Image.open(folder / "images/train" / image["file_name"]))
        assert (picture == grey_slice(series, image["slice"])).all()
        lps = image["lps"]
        points += list(lps["first_pixel"] + np.outer(columns, lps["column_step"]) + np.outer(rows, lps["row_step"]))
    assert in_order(points) == pytest.approx(L_MILLIMETRES, abs=0.001)
    assert not COCO(folder / "annotations/instances_test.json").imgs


def test_coco_holds_points_boxes_negatives_and_a_mask_in_the_first_pixel(scene):
    series, corners = scene.ct(), np.zeros_like(L_MASK)
    corners[3, 0, 0] = corners[3, -1, -1] = True
    scene.label(series, (3.25, 4.5, 0), finding="a point")
    scene.label(series, box=(9, 2, 0, 13, 4, 0), finding="box")
    scene.label(series, mask=corners, finding="corners")
    scene.normal(scene.ct("B"))
    export = scene.export("coco", scene.freeze())
    coco = COCO(export["folder"] / "annotations/instances_train.json")
    point, box, mask = (coco.loadAnns(coco.getAnnIds(catIds=[number]))[0] for number in (1, 2, 3))
    assert (point["keypoints"], box["bbox"]) == ([3.75, 5.0, 2], [9, 2, 5, 3])
    assert (coco.annToMask(mask) == corners[3]).all()
    assert (len(coco.imgs), export["labels"], export["reasons"]) == (2 + 4, 4, {})


def test_yolo_holds_boxes_and_leaves_out_a_series_with_a_point(scene):
    outlined, mixed, normal = scene.ct(), scene.ct("B"), scene.ct("C", heights=[0])
    scene.label(outlined, mask=L_MASK, finding='mass: "L"')
    scene.label(mixed, box=(9, 2, 0, 13, 4, 0), finding="no")
    scene.label(mixed, (1, 10, 3), finding="no")
    scene.normal(normal)
    export = scene.export("yolo", scene.freeze(validation=1))
    data = yaml.safe_load((export["folder"] / "data.yaml").read_text())
    assert data["names"] == ['mass: "L"', "no"]
    files = {path.stem: path.read_text() for path in (export["folder"] / "labels/val").iterdir()}
    assert files.keys() == {path.stem for path in (export["folder"] / data["val"]).iterdir()}
    assert files.keys() == {f"{outlined.pk}_0001", f"{outlined.pk}_0002", f"{normal.pk}_0000"}
    assert files[f"{normal.pk}_0000"] == ""
    numbers = list(map(float, files[f"{outlined.pk}_0001"].split()))
    assert numbers == pytest.approx([0, 12 / 16, 5 / 12, 4 / 16, 6 / 12], abs=1e-6)
    assert export["reasons"] == {Reason.NEEDS_BOX: 1, Reason.BESIDE_UNFIT: 1, Reason.MASK_AS_BOX: 1}
