import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
import SimpleITK
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gazemark.cli import main
from gazemark.studies.coordinates import ImagePoints, Voxel, image_to_patient, voxel_to_patient
from gazemark.studies.placing import irregularities, plane
from gazemark.studies.sources import open_images
from tests.harness.services import program
from tests.studies import builders
from tests.studies.builders import OBLIQUE, ORIGIN, SAGITTAL, instance, item, save


def levels(stack):
    return [int(stack.frame(index)[0, 0]) for index in range(len(stack.slices))]


def corners(geometry):
    slices, rows, columns = geometry.shape
    return np.array([(x, y, z) for x in (0, columns - 1) for y in (0, rows - 1) for z in range(slices)], float)


def stacks_of(folder, datasets):
    save(folder, datasets)
    return open_images(folder)


@settings(max_examples=15)
@given(
    angles=st.tuples(*[st.floats(-180, 180)] * 3),
    tenths=st.lists(st.integers(-400, 400), min_size=1, max_size=6, unique=True),
)
def test_every_pixel_lies_where_its_own_header_puts_it(tmp_path_factory, angles, tenths):
    axes = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
    datasets = [instance(tenth / 10, axes=axes, InstanceNumber=order) for order, tenth in enumerate(tenths)]

    (stack,) = stacks_of(tmp_path_factory.mktemp("series"), datasets)

    assert levels(stack) == [tenth + 100 for tenth in sorted(tenths)]
    for index, tenth in enumerate(sorted(tenths)):
        expected = ORIGIN + axes @ (5 * 1.3, 9 * 0.8, tenth / 10)
        assert voxel_to_patient(Voxel(5, 9, index), stack.geometry) == pytest.approx(expected, abs=0.002)


def assert_agrees_with_simpleitk(stack):
    reader = SimpleITK.ImageSeriesReader()
    reader.SetFileNames(reader.GetGDCMSeriesFileNames(str(Path(stack.sources[0].location).parent)))
    image = reader.Execute()
    points = corners(stack.geometry)
    theirs = [image.TransformContinuousIndexToPhysicalPoint(point.tolist()) for point in points]
    assert np.abs(image_to_patient(ImagePoints(points), stack.geometry) - theirs).max() < 0.01
    assert np.array_equal(stack.volume(), SimpleITK.GetArrayFromImage(image))


@pytest.mark.parametrize("name", ["chest_ct_LIDC-IDRI-0001.zip", "prostate_ProstateX-0218.zip"])
def test_real_series_agree_with_simpleitk(shared_data, tmp_path, name):
    zipfile.ZipFile(shared_data / "volumes" / name).extractall(tmp_path)
    stacks = open_images(tmp_path)
    assert [stack.number for stack in stacks] in ([3000566], [5, 9, 10, 27, 40, 96])
    for stack in stacks:
        assert_agrees_with_simpleitk(stack)


def test_a_sagittal_series_agrees_with_simpleitk(tmp_path):
    (stack,) = open_images(builders.series(tmp_path, axes=SAGITTAL))
    assert plane(stack.geometry) == "sagittal"
    assert_agrees_with_simpleitk(stack)


def test_the_chest_nodule_lies_at_its_published_position(shared_data):
    (chest,) = open_images(shared_data / "volumes/chest_ct_LIDC-IDRI-0001.zip")
    assert voxel_to_patient(Voxel(316, 367, 6.5), chest.geometry) == pytest.approx((56.2, 86.3, -115.9), abs=0.4)
    assert chest.frame(6)[367, 316] > -100 > chest.frame(15)[367, 316]


@pytest.mark.filterwarnings("ignore:The DICOM readers")
@pytest.mark.parametrize("kind", ["enhanced", "mosaic"])
def test_multi_frame_files_agree_with_dcm2niix(tmp_path, kind):
    file = (
        builders.mosaic(tmp_path)
        if kind == "mosaic"
        else Path(shutil.copy(builders.sample("eCT_Supplemental.dcm"), tmp_path))
    )
    subprocess.run([program("dcm2niix"), "-f", "out", "-o", tmp_path, tmp_path], check=True, capture_output=True)
    (ours,), (theirs,) = open_images(file), open_images(tmp_path / "out.nii")

    points = corners(ours.geometry)
    positions = image_to_patient(ImagePoints(points), ours.geometry)
    voxels = (np.column_stack([positions, np.ones(len(points))]) @ np.linalg.inv(theirs.geometry.affine).T)[:, :3]
    assert np.abs((voxels - voxels.round()) * theirs.geometry.spacing[::-1]).max() < 0.01
    assert ours.geometry.shape == theirs.geometry.shape
    flips = [axis for axis in range(3) if voxels[0, 2 - axis] > 0.5]
    assert np.array_equal(ours.volume(), np.flip(theirs.volume(), flips))


def test_a_tilted_gantry_shears_the_affine_and_is_reported(tmp_path):
    tilted = Rotation.from_euler("x", 20, degrees=True).as_matrix()
    positions = [[0, 0, 5 * step] for step in range(4)]
    (stack,) = stacks_of(tmp_path, [instance(p[2], axes=tilted, ImagePositionPatient=p) for p in positions])

    assert stack.geometry.affine[:3, 2] == pytest.approx([0, 0, 5])
    assert stack.geometry.spacing == pytest.approx((5 * np.cos(np.radians(20)), 0.8, 1.3))
    assert "tilted by 20.0°" in irregularities(stack.geometry)[0]


@pytest.mark.parametrize(
    ("heights", "notes"),
    [
        ([0, 2, 4, 6], []),
        ([0, 2, 4, 10, 12], ["2 slices seem to be missing."]),
        ([0, 2, 4, 9, 14], ["The slices are unevenly spaced, from 2.00 to 5.00 mm apart."]),
    ],
)
def test_gaps_are_kept_and_reported(tmp_path, heights, notes):
    (stack,) = open_images(builders.series(tmp_path, heights))
    assert (stack.geometry.slice_origins - ORIGIN) @ OBLIQUE[:, 2] == pytest.approx(heights, abs=1e-4)
    assert irregularities(stack.geometry) == notes


def phase_slice(height, phase, **attributes):
    pixels = builders.values(1000 * phase + height)
    return instance(height, tag=phase, pixels=pixels, **{"Modality": "MR"} | attributes)


@pytest.mark.parametrize(
    "told_apart_by",
    [
        lambda height, phase: {"EchoTime": 10 + 40 * phase, "InstanceNumber": 50 - phase},
        lambda height, phase: {"DiffusionBValue": 400.0 * phase, "InstanceNumber": 50 - phase},
        lambda height, phase: {"TemporalPositionIdentifier": phase + 1},
        lambda height, phase: {"AcquisitionNumber": phase + 7},
        lambda height, phase: {"TriggerTime": 100 * phase + height},
        lambda height, phase: {"AcquisitionTime": f"10{phase + 20}{height:02}"},
        lambda height, phase: {"InstanceNumber": 10 * phase + height},
    ],
    ids=["echo", "b-value", "temporal position", "acquisition", "trigger time", "clock", "instance number alone"],
)
def test_phases_of_one_series_become_stacks(tmp_path, told_apart_by):
    datasets = [phase_slice(h, phase, **told_apart_by(h, phase)) for h in (4, 0, 2) for phase in (2, 0, 1)]
    stacks = stacks_of(tmp_path, datasets)
    assert [stack.phase for stack in stacks] == [0, 1, 2]
    assert [levels(stack) for stack in stacks] == [[0, 2, 4], [1000, 1002, 1004], [2000, 2002, 2004]]


@pytest.mark.parametrize("numbering", [lambda h, phase: 4 * phase + h, lambda h, phase: 3 * h + phase])
def test_a_slice_missing_from_one_phase_is_not_filled_from_the_next(tmp_path, numbering):
    cells = [(h, phase) for h in range(4) for phase in range(3) if (h, phase) != (2, 0)]
    stacks = stacks_of(tmp_path, [phase_slice(h, phase, InstanceNumber=numbering(h, phase)) for h, phase in cells])
    assert [levels(stack) for stack in stacks] == [[0, 1, 3], [1000, 1001, 1002, 1003], [2000, 2001, 2002, 2003]]


def test_two_passes_at_offset_heights_are_not_shuffled_together(tmp_path):
    passes = [phase_slice(h + phase, phase, AcquisitionNumber=phase + 1) for h in (0, 5, 10) for phase in (0, 1)]
    assert [levels(stack) for stack in stacks_of(tmp_path, passes)] == [[0, 5, 10], [1001, 1006, 1011]]


def test_interleaved_packages_of_one_volume_stay_together(tmp_path):
    (stack,) = stacks_of(tmp_path, [phase_slice(h, 0, AcquisitionNumber=h % 2) for h in range(6)])
    assert levels(stack) == [0, 1, 2, 3, 4, 5]


def test_a_scout_inside_a_series_is_a_stack_of_its_own(tmp_path):
    scout = instance(0, axes=SAGITTAL, tag="scout", InstanceNumber=0)
    stacks = stacks_of(tmp_path, [scout, *(instance(height) for height in (0, 2, 4))])
    assert [stack.geometry.shape[0] for stack in stacks] == [3, 1]


def test_an_enhanced_file_is_split_by_its_functional_groups(tmp_path):
    cells = [(4, 1), (0, 0), (2, 1), (4, 0), (0, 1), (2, 0)]
    dataset = instance(0, pixels=np.stack([builders.values(1000 * t + h) for h, t in cells]), NumberOfFrames=6)
    dataset.SharedFunctionalGroupsSequence = [
        item(
            PlaneOrientationSequence=[item(ImageOrientationPatient=dataset.ImageOrientationPatient)],
            PixelMeasuresSequence=[item(PixelSpacing=dataset.PixelSpacing)],
        )
    ]
    dataset.PerFrameFunctionalGroupsSequence = [
        item(
            PlanePositionSequence=[item(ImagePositionPatient=instance(h).ImagePositionPatient)],
            FrameContentSequence=[item(TemporalPositionIndex=t + 1)],
            PixelValueTransformationSequence=[item(RescaleSlope=1 + t, RescaleIntercept=0)],
        )
        for h, t in cells
    ]
    del dataset.ImagePositionPatient, dataset.ImageOrientationPatient, dataset.PixelSpacing

    stacks = stacks_of(tmp_path, [dataset])

    assert [levels(stack) for stack in stacks] == [[0, 2, 4], [2000, 2004, 2008]]
    assert stacks[1].geometry.affine == pytest.approx(builders.lps_affine(), abs=1e-5)


def test_dose_grids_and_spect_volumes_are_placed_frame_by_frame(tmp_path):
    frames = np.stack([builders.values(level) for level in (1, 2, 3)])
    dose = instance(0, series=1, pixels=frames, NumberOfFrames=3, GridFrameOffsetVector=[0, 2, 5], DoseGridScaling=0.5)
    spect = instance(0, series=2, pixels=frames, NumberOfFrames=3, SliceVector=[1, 2, 3], SpacingBetweenSlices=-4)
    placed = {keyword: spect.pop(keyword).value for keyword in ("ImagePositionPatient", "ImageOrientationPatient")}
    spect.DetectorInformationSequence = [item(**placed)]

    stacks = stacks_of(tmp_path, [dose, spect])

    heights = np.array([(stack.geometry.slice_origins - ORIGIN) @ OBLIQUE[:, 2] for stack in stacks])
    assert heights == pytest.approx(np.array([[0, 2, 5], [-8, -4, 0]]), abs=1e-4)
    assert [stack.volume()[:, 0, 0].tolist() for stack in stacks] == [[0.5, 1, 1.5], [3, 2, 1]]


def test_radiographs_of_one_series_are_not_stacked(tmp_path):
    views = [instance(n, Modality="DX", InstanceNumber=n, ImagerPixelSpacing=[0.2, 0.1]) for n in (1, 2)]
    for view in views:
        del view.ImagePositionPatient, view.ImageOrientationPatient, view.PixelSpacing
    stacks = stacks_of(tmp_path, views)
    assert [(s.geometry.shape[0], s.geometry.in_patient, s.geometry.spacing[1:]) for s in stacks] == [
        (1, False, (0.2, 0.1))
    ] * 2


def test_decimal_commas_in_a_header_are_understood(tmp_path):
    for path in save(tmp_path, [instance(0), instance(2)]):
        path.write_bytes(path.read_bytes().replace(b"0.8\\1.3", b"0,8\\1,3"))
    assert open_images(tmp_path)[0].geometry.spacing == pytest.approx((2, 0.8, 1.3))


def test_inspect_reports_shape_spacing_and_affine(tmp_path):
    builders.series(tmp_path, [0, 2, 4, 8])
    (series,) = json.loads(CliRunner().invoke(main, ["inspect", str(tmp_path), "--json"]).stdout)
    assert series["shape"] == [4, 12, 16]
    assert series["spacing"] == pytest.approx([8 / 3, 0.8, 1.3])
    assert np.array(series["affine"]) == pytest.approx(builders.lps_affine(8 / 3), abs=1e-5)
    assert "1 slice seems to be missing" in CliRunner().invoke(main, ["inspect", str(tmp_path)]).stdout


def test_inspect_names_a_file_that_it_cannot_read(tmp_path):
    (path := tmp_path / "scan.dcm").write_text("not an image")
    result = CliRunner().invoke(main, ["inspect", str(path), "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"{path}: its content is not what its extension says" in result.stderr


def first_pixels(folder):
    return [stack.volume()[:, 0, 0].tolist() for stack in open_images(folder)]


@pytest.mark.parametrize("height", [-5, 2])
def test_a_localiser_parallel_to_the_slices_is_not_one_of_them(tmp_path, height):
    localiser = instance(height, tag="scout", pixels=builders.values(5), ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"])
    save(tmp_path, [localiser, *(instance(at, InstanceNumber=2 + at) for at in (0, 2, 4))])
    assert first_pixels(tmp_path) == [[100, 120, 140], [5]]


@pytest.mark.parametrize("attribute", ["TemporalPositionIdentifier", "EchoTime", "AcquisitionNumber"])
def test_a_phase_that_is_shifted_against_the_others_is_not_mixed_into_them(tmp_path, attribute):
    for phase, shift in enumerate([0, 0.4, 0], 1):
        for at in (0, 2, 4):
            pixels = builders.values(10 * phase + at)
            save(tmp_path, [instance(at + shift, tag=phase, pixels=pixels, **{attribute: phase})])
    assert first_pixels(tmp_path) == [[10, 12, 14], [20, 22, 24], [30, 32, 34]]


@pytest.mark.parametrize("missing", ["PixelSpacing", "SeriesInstanceUID"])
def test_slices_are_ordered_along_the_normal_even_without(tmp_path, missing):
    save(tmp_path, [instance(at, InstanceNumber=9 - at, **{missing: None}) for at in (0, 2, 4)])
    assert first_pixels(tmp_path) == [[100, 120, 140]]
    assert open_images(tmp_path)[0].geometry.in_patient == (missing != "PixelSpacing")
