"""NIfTI and nnU-Net, as SimpleITK reads them."""

import json

import numpy as np
import pytest
import SimpleITK

from gazemark.datasets.omissions import Reason
from tests.datasets.builders import L_MASK, L_MILLIMETRES, VALID_CT, in_order
from tests.studies import builders as images


def millimetres_of(path, value=1):
    image = SimpleITK.ReadImage(path)
    voxels = np.argwhere(SimpleITK.GetArrayFromImage(image) == value)
    return in_order([image.TransformIndexToPhysicalPoint(voxel[::-1].tolist()) for voxel in voxels])


def test_simpleitk_finds_the_mask_and_the_pixels_on_the_same_millimetres(scene):
    slices = [images.instance(2 * n, **VALID_CT | {"RescaleSlope": n + 1}) for n in range(4)]
    series = scene.imported(images.save(scene.folder / "ct", slices)[0].parent)
    scene.label(series, mask=L_MASK)
    folder = scene.export("nifti")["folder"]
    assert millimetres_of(folder / f"labels/{series.pk}.nii.gz") == pytest.approx(L_MILLIMETRES, abs=0.001)

    image = SimpleITK.ReadImage(folder / f"images/{series.pk}.nii.gz")
    found = [image[image.TransformPhysicalPointToIndex(point.tolist())] for point in L_MILLIMETRES]
    expected = np.stack([dataset.pixel_array * (n + 1) - 1024 for n, dataset in enumerate(slices)])[L_MASK]
    assert sorted(found) == sorted(expected)
    assert json.loads((folder / "labels.json").read_text()) == {"background": 0, "mass": 1}


def test_nnunet_gets_the_patient_splits(scene):
    for patient in "ABCDEFGH":
        scene.label(scene.ct(patient), mask=L_MASK)
    version = scene.freeze(validation=0.35, test=0.3)
    cases = {"train": set(), "validation": set(), "test": set()}
    for sample in scene.lines(f"datasets/{version['id']}/samples/"):
        cases[sample["split"]].add(f"case_{sample['series_id'].replace('-', '')}")
    folder = scene.export("nnunet", version)["folder"]

    raw = folder / "nnUNet_raw/Dataset501_Gazemark"
    [fold] = json.loads((folder / "nnUNet_preprocessed/Dataset501_Gazemark/splits_final.json").read_text())
    assert (set(fold["train"]), set(fold["val"])) == (cases["train"], cases["validation"])
    for part, names in {"Tr": cases["train"] | cases["validation"], "Ts": cases["test"]}.items():
        assert {path.name for path in raw.glob(f"images{part}/*")} == {f"{name}_0000.nii.gz" for name in names}
        for name in names:
            assert millimetres_of(raw / f"labels{part}/{name}.nii.gz") == pytest.approx(L_MILLIMETRES, abs=0.001)
    dataset = json.loads((raw / "dataset.json").read_text())
    assert (dataset["channel_names"], dataset["numTraining"]) == ({"0": "CT"}, 8 - len(cases["test"]))


def test_what_a_label_map_cannot_hold_is_listed(scene):
    nested, boxed, uneven, normal = scene.ct(), scene.ct("B"), scene.ct("C", heights=(0, 2, 4, 9)), scene.ct("D")
    scene.label(nested, mask=np.ones_like(L_MASK), finding="edema")
    scene.label(nested, mask=L_MASK)
    scene.label(boxed, box=(0, 0, 0, 2, 2, 0))
    scene.label(boxed, mask=L_MASK)
    scene.label(uneven, mask=L_MASK)
    scene.normal(normal)
    export = scene.export("nifti")
    reasons = (Reason.PARTLY_COVERED, Reason.NEEDS_MASK, Reason.BESIDE_UNFIT, Reason.UNEVEN)
    assert export["reasons"] == dict.fromkeys(reasons, 1)
    maps = {path.name: SimpleITK.ReadImage(path) for path in (export["folder"] / "labels").iterdir()}
    assert maps.keys() == {f"{nested.pk}.nii.gz", f"{normal.pk}.nii.gz"}
    assert (SimpleITK.GetArrayFromImage(maps[f"{nested.pk}.nii.gz"]) == 1 + L_MASK).all()
    assert not SimpleITK.GetArrayFromImage(maps[f"{normal.pk}.nii.gz"]).any()
