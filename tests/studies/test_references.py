import highdicom
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from pydicom.sr.codedict import codes

from gazemark.studies.batch import import_path
from gazemark.studies.models import Patient, Reference, Series, Study
from gazemark.studies.references.masks import parts
from gazemark.studies.references.packing import unpack
from tests.studies import builders
from tests.studies.builders import instance, save


def l_shape():
    mask = np.zeros((4, 12, 16), np.uint8)
    mask[1:3, 2:9, 3] = mask[1:3, 8, 3:7] = 1
    return mask


def whole(reference):
    return reference.mask(0, reference.series.slices)


def messages(report):
    return {line.source.name: (line.outcome, line.message) for line in report.lines}


@given(arrays(np.uint8, (3, 5, 7), elements=st.integers(0, 3)))
def test_masks_survive_packing(labels):
    rebuilt = sum(part.value * unpack(part.packed, part.box, (5, 7), 0, 3) for part in parts(enumerate(labels)))
    assert (rebuilt == labels).all()


def test_a_manifest_names_patients_studies_and_boxes(project, tmp_path):
    for seed, name in enumerate(["train/1.png", "test/1.png", "test/2.png", "test/3.png"]):
        builders.picture(tmp_path / name, seed)
    (tmp_path / "List.CSV").write_text(
        "Exported from the ward's spreadsheet\n\n"
        "Image;Patient ID;Study;Finding;XMin;YMin;XMax;YMax\n"
        "train\\1.PNG;007;;mass;1,5;2;30;4\n"
        "test/1.png;7;a;;;;;\n"
        "2.png;7;a;;;;;\n"
        "1.png;9;;;;;;\n"
        "gone.png;9;;;;;;\n"
        "3.png;N/A;;;;;;\n"
    )

    report = import_path(project, tmp_path)

    said = "4 of 6 rows used; line 7: its file name fits several studies; line 8: its image was not found"
    assert messages(report)["List.CSV"] == ("manifest", said)
    assert sorted(patient.studies.get().series.count() for patient in Patient.objects.all()) == [1, 2]
    assert report.studies_without_patient == 1
    reference = Reference.objects.get()
    assert (reference.label, reference.box, whole(reference).sum()) == ("mass", (2, 2, 0, 15, 4, 0), 14 * 3)


def test_a_later_manifest_names_the_patient_but_never_changes_one(project, tmp_path):
    import_path(project, builders.picture(tmp_path / "images/a.png"))
    (manifest := tmp_path / "patients.csv").write_text("file,patient\nimages/a.png,12\n")
    import_path(project, manifest)
    patient = Study.objects.get().patient
    manifest.write_text("file,patient\nimages/a.png,12\na.png,13\n")

    assert "line 3: its image has another patient" in import_path(project, manifest).problems()[0]
    assert Study.objects.get().patient == patient is not None


def test_a_manifests_patient_is_not_kept_in_its_other_cells(project, tmp_path):
    for seed in range(2):
        builders.picture(tmp_path / f"{seed}.png", seed)
    (tmp_path / "m.csv").write_text(
        "file,patient,description,finding,x_min,y_min,x_max,y_max\n"
        "0.png,4471,T2 4471,mass 4471,1,1,2,2\n"
        "1.png,Edwina Head,Head T2,mass Head,1,1,2,2\n"
    )
    import_path(project, tmp_path)
    assert list(Reference.objects.values_list("label", "series__description")) == [("mass", "T2")] * 2


def test_ids_that_a_spreadsheet_took_for_numbers_neither_split_nor_merge_patients(project, tmp_path):
    for seed in range(2):
        builders.picture(tmp_path / f"{seed}.png", seed)
    (tmp_path / "m.csv").write_text("file,patient\n0.png,1.06E+11\n1.png,1.06E+11\n")
    assert "line 2: a spreadsheet has rounded" in import_path(project, tmp_path).problems()[0]
    (tmp_path / "m.csv").write_text("file,patient\n0.png,#REF!\n1.png,#REF!\n")
    assert import_path(project, tmp_path).studies_without_patient == 2
    (tmp_path / "m.csv").write_text("file,patient\n0.png,106494.0\n1.png,106494\n")
    import_path(project, tmp_path)
    assert Patient.objects.get().studies.count() == 2


def test_a_faulty_manifest_is_reported_without_its_cells(project, tmp_path):
    builders.picture(tmp_path / "a.png")
    (tmp_path / "boxes.csv").write_text("file,x_min,y_min,x_max,y_max\na.png,Quillfeather,1,2,3\n")
    (tmp_path / "ward.csv").write_text("name,bed\nQuillfeather,4\n")
    said = messages(import_path(project, tmp_path))
    assert said["boxes.csv"] == ("failed", "line 2: x_min is not a number")
    assert (said["ward.csv"][0], said["a.png"][0]) == ("skipped", "imported")


@pytest.mark.parametrize("axes", ["as stored", "flipped", "permuted", "finer"])
def test_a_nifti_mask_lands_on_the_same_millimetres(project, tmp_path, axes):
    builders.series(tmp_path / "ct")
    mask, affine = l_shape(), builders.lps_affine()
    if axes == "flipped":
        mask, affine = mask[::-1, ::-1], affine @ [[1, 0, 0, 0], [0, -1, 0, 11], [0, 0, -1, 3], [0, 0, 0, 1]]
    elif axes == "permuted":
        mask, affine = mask.transpose(2, 1, 0), affine[:, [2, 1, 0, 3]]
    elif axes == "finer":
        mask, affine = (
            mask.repeat(3, axis=2),
            affine @ [[1 / 3, 0, 0, -1 / 3], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]],
        )
    builders.nifti(tmp_path / "drawn.nii.gz", mask, affine)
    (tmp_path / "manifest.csv").write_text("file,mask,finding\nct,drawn.nii.gz,nodule\n")

    import_path(project, tmp_path)
    import_path(project, tmp_path)

    reference = Reference.objects.get()
    assert Series.objects.count() == 1
    assert (reference.label, reference.box) == ("nodule", (3, 2, 1, 6, 8, 2))
    assert np.array_equal(whole(reference), l_shape())


def test_a_mask_that_does_not_fit_is_refused(project, tmp_path):
    builders.series(tmp_path / "ct")
    far = builders.lps_affine()
    far[:3, 3] += 500
    builders.nifti(tmp_path / "far.nii", l_shape(), far)
    builders.picture(tmp_path / "small.png", pixels=np.ones((5, 5), np.uint8))
    (tmp_path / "manifest.csv").write_text("file,mask\nct,far.nii\nct,small.png\n")

    said = messages(import_path(project, tmp_path))

    assert said["far.nii"] == ("failed", "what it marks lies outside its image")
    assert said["small.png"] == ("failed", "the mask is 1 x 5 x 5 but its image is 4 x 12 x 16 (slices, rows, columns)")


def test_a_png_mask_or_a_box_goes_on_the_slice_of_the_file_that_it_names(project, tmp_path):
    paths = save(tmp_path / "ct", [instance(height) for height in (0, 2, 4)])
    import_path(project, tmp_path / "ct")
    builders.picture(tmp_path / "later/outline.png", pixels=l_shape()[1] * 255)
    rows = f"{paths[2].name},outline.png,,,,\n{instance(2).SOPInstanceUID},,1,2,3,4\n"
    (tmp_path / "later/m.csv").write_text(f"image,mask,x_min,y_min,x_max,y_max\n{rows}")

    import_path(project, tmp_path / "later")

    assert sorted(reference.box for reference in Reference.objects.all()) == [(1, 2, 1, 3, 4, 1), (3, 2, 2, 6, 8, 2)]


def test_masks_are_paired_by_the_usual_names(project, tmp_path):
    for seed, split in enumerate(["train", "test"]):
        builders.picture(tmp_path / split / "images/1.jpg", seed)
        builders.picture(tmp_path / split / "masks/1.png", pixels=np.roll(l_shape()[1], seed, axis=1))
    for level, sequence in enumerate(["t1", "flair"]):
        builders.nifti(tmp_path / f"case_7_{sequence}.nii", np.full((4, 12, 16), level, np.int16))
    builders.nifti(tmp_path / "case_7_seg.nii", l_shape())
    builders.picture(tmp_path / "test/masks/2.png", pixels=l_shape()[1])

    report = import_path(project, tmp_path)

    boxes = {
        line.source.name: [r.x_min for r in line.series.references.all()]
        for line in report.lines
        if line.outcome == "imported"
    }
    assert boxes == {"train/images/1.jpg": [3], "test/images/1.jpg": [4], "case_7_t1.nii": [3], "case_7_flair.nii": [3]}
    assert messages(report)["test/masks/2.png"][0] == "failed"


@pytest.mark.parametrize("kind", ["BINARY", "FRACTIONAL", "LABELMAP"])
def test_a_dicom_seg_finds_its_series_after_de_identification(project, tmp_path, kind):
    images = [instance(height) for height in (0, 2, 4, 6)]
    save(tmp_path / "ct", images)
    import_path(project, tmp_path / "ct")
    labels = l_shape()
    labels[3, 0, 10:] = 2
    segments = [
        highdicom.seg.SegmentDescription(number, label, codes.SCT.Tissue, codes.SCT.Tissue, "MANUAL")
        for number, label in [(1, "Tumour by Okonkwo"), (2, "Vessel")]
    ]
    seg = highdicom.seg.Segmentation(
        images, labels, kind, segments, builders.uid("s"), 9, builders.uid("i"), 1, "a", "b", "1", "2"
    )
    seg.save_as(tmp_path / "seg.dcm")

    assert import_path(project, tmp_path / "seg.dcm").counts["reference"] == 1

    references = Reference.objects.order_by("value")
    assert [reference.label for reference in references] == ["Tumour", "Vessel"]
    assert np.array_equal(sum(reference.value * whole(reference) for reference in references), labels)


def test_a_second_volume_named_after_an_image_is_a_mask_only_if_it_holds_labels(project, tmp_path):
    builders.nifti(tmp_path / "case.nii", np.ones((4, 12, 16), np.int16))
    builders.nifti(tmp_path / "case_drawn.nii", l_shape())
    builders.nifti(tmp_path / "case_map.nii", l_shape() * 0.7)
    said = {name: outcome for name, (outcome, _) in messages(import_path(project, tmp_path)).items()}
    assert said == {"case.nii": "imported", "case_drawn.nii": "reference", "case_map.nii": "imported"}


def test_real_masks_land_on_their_lesions(project, shared_data):
    import_path(project, shared_data / "volumes")

    brain, chest = Series.objects.get(format="nifti"), Series.objects.get(modality="CT")
    assert sorted(reference.value for reference in brain.references.all()) == [1, 2, 4]
    all_four_readers = chest.references.get(value=4).mask(6, 7)[0]
    assert all_four_readers[367, 316]
    assert np.median(chest.frame(6)[all_four_readers]) > -200


def test_a_manifest_finds_a_file_whose_accents_macos_wrote_apart(project, tmp_path):
    builders.picture(tmp_path / "Mu\u0308ller.png")
    (tmp_path / "m.csv").write_text("file,patient\nM\u00fcller.png,7\n", encoding="utf-8")
    assert import_path(project, tmp_path).studies_without_patient == 0


def test_a_palette_mask_keeps_all_of_its_many_labels(project, tmp_path):
    builders.picture(tmp_path / "a.png")
    mask = Image.fromarray((np.arange(12 * 16).reshape(12, 16) // 8).astype(np.uint8))
    mask.putpalette(range(3 * 24))
    mask.save(tmp_path / "a_mask.png")
    import_path(project, tmp_path)
    assert sorted(Reference.objects.values_list("value", flat=True)) == list(range(1, 24))


def test_references_follow_their_pixels_to_the_fuller_series(project, api, client_for, tmp_path):
    mask = l_shape()
    mask[3] = mask[2]
    builders.nifti(tmp_path / "drawn.nii", mask)
    paths = save(tmp_path / "ct", [instance(2), instance(6)])
    rows = f"ct,drawn.nii,,,,,mass\n{paths[1].name},,1,2,3,4,cyst\n"
    (tmp_path / "m.csv").write_text(f"file,mask,x_min,y_min,x_max,y_max,finding\n{rows}")
    import_path(project, tmp_path)

    import_path(project, builders.series(tmp_path / "ct", [0, 4]))

    (series,) = Series.objects.current()
    assert series.references.get(label="cyst").box == (1, 2, 3, 3, 4, 3)
    assert whole(series.references.get(label="mass")).any(axis=(1, 2)).tolist() == [False, True, False, True]
    assert (Reference.objects.count(), len(client_for("admin").get(f"{api}/references/").json()["results"])) == (4, 2)

    import_path(project, tmp_path)

    assert series.references.count() == 2
    assert np.array_equal(whole(series.references.get(label="mass")), mask)
