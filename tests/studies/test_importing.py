import tracemalloc
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pydicom import uid
from pydicom.encaps import encapsulate

from gazemark.platform import projects
from gazemark.platform.errors import InputError
from gazemark.platform.progress import no_progress
from gazemark.studies import pixels
from gazemark.studies.batch import import_path
from gazemark.studies.exporting import export_series
from gazemark.studies.importing import Hints, Staging, stage_stacks
from gazemark.studies.lookup import find_images
from gazemark.studies.models import Alias, Patient, PendingFolder, Series, Study
from gazemark.studies.sources import open_images
from gazemark.studies.uploads import sweep_uploads
from tests.studies import builders
from tests.studies.builders import instance, save


def levels(series):
    return [int(series.frame(index)[0, 0]) for index in range(series.slices)]


def stored_files(settings):
    return sorted(path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file())


def store(project, path, patients=None):
    with stage_stacks(project, open_images(path), patients) as staged:
        return staged.commit()


@pytest.fixture
def mixed(tmp_path):
    folder = tmp_path / "mixed"
    builders.series(folder / "ct", [0, 2, 4, 9], RescaleSlope=1, RescaleIntercept=-1024)
    builders.nifti(folder / "volume.nii.gz", np.random.default_rng(0).random((2, 3, 12, 16), np.float32))
    builders.picture(folder / "picture.png")
    return folder


def test_a_stored_series_is_the_stack_that_it_came_from(project, mixed, monkeypatch):
    monkeypatch.setattr(pixels, "BLOCK_PIXELS", 3 * 12 * 16)
    for path in mixed.iterdir():
        for stack, stored in zip(open_images(path), store(project, path), strict=True):
            series = Series.objects.get(id=stored.id)
            assert np.array_equal([series.frame(index) for index in range(series.slices)], stack.volume())
            assert np.array_equal(series.geometry.slice_origins, stack.geometry.slice_origins)
            assert (series.number, series.phase, series.modality) == (stack.number, stack.phase, stack.modality)


def test_importing_twice_adds_nothing(project, mixed, tmp_path, settings):
    import_path(project, mixed)
    before = Series.objects.count(), Study.objects.count(), Alias.objects.count(), stored_files(settings)

    assert import_path(project, mixed).counts["duplicate"] == 6
    assert (Series.objects.count(), Study.objects.count(), Alias.objects.count(), stored_files(settings)) == before
    assert import_path(project, builders.zipped(tmp_path / "renamed.zip", mixed)).new_series == 0


def test_one_patient_stays_one_patient_within_a_project_alone(project, tmp_path):
    other = projects.create_project(projects.owner(), "Other")
    import_path(project, builders.series(tmp_path / "a"))
    import_path(project, builders.series(tmp_path / "b", study="later", StudyDate="20230711"))
    store(project, builders.picture(tmp_path / "c.png"), ["mrn-4471902 "])
    import_path(other, tmp_path / "a")

    (patient,) = Patient.objects.filter(project=project)
    assert [study.day for study in patient.studies.with_series().order_by("created_at")] == [0, 30, None]
    assert patient.pseudonym != Patient.objects.get(project=other).pseudonym


def test_an_anonymisers_placeholder_is_not_a_patient(project, tmp_path):
    report = import_path(project, builders.series(tmp_path, patient="Anonymous"))
    assert report.studies_without_patient == 1
    assert "The patient of 1 study is unknown" in project.studies.patient_warning()


def test_a_bad_file_costs_only_itself(project, mixed):
    undecodable = instance(6, RescaleSlope=1, RescaleIntercept=-1024)
    undecodable.file_meta.TransferSyntaxUID = uid.JPEG2000Lossless
    undecodable.add_new("PixelData", "OB", encapsulate([b"no stream at all"]))
    (bad,) = save(mixed / "ct", [undecodable])
    (mixed / "cut.png").write_bytes(builders.picture(mixed / "cut.png", seed=1).read_bytes()[:-90])
    (mixed / "notes.txt").write_text("hello")

    report = import_path(project, mixed)

    assert {name: count for name, count in report.counts.items() if count and "_" not in name} == {
        "imported": 6,
        "failed": 2,
        "skipped": 1,
    }
    assert f"{bad}: its pixels are damaged or cut short" in report.problems()
    assert levels(Series.objects.get(format="dicom")) == [-924, -904, -884, -834]
    assert import_path(project, mixed).new_series == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.dcm", "", "the file is empty"),
        ("scans.tar", "ustar", "unpack it first"),
        ("scan.nrrd", "NRRD0004", "convert it to .nii"),
        ("patients.csv", "picture,person\na.png,7\n", "a table without a column `file`"),
    ],
)
def test_a_batch_with_nothing_usable_is_an_error(project, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    (tmp_path / "README").write_text("hello")
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        import_path(project, tmp_path)


@pytest.mark.django_db(transaction=True)
def test_a_failure_in_the_callers_transaction_leaves_nothing(project, mixed, settings):
    def import_and_fail():
        with stage_stacks(project, open_images(mixed / "ct")) as staged, transaction.atomic():
            assert staged.commit()[0].frame(0).shape == (12, 16)
            raise InputError("The clocks do not overlap.")

    with pytest.raises(InputError):
        import_and_fail()
    assert (Study.objects.count(), stored_files(settings)) == (0, [])


def test_the_pixels_of_a_killed_import_are_swept_up_after_a_day(project, mixed, settings):
    import_path(project, mixed / "picture.png")
    before = stored_files(settings)
    killed = Staging(project)
    killed.add(open_images(mixed / "ct")[0], Hints(), no_progress)
    sweep_uploads()
    assert stored_files(settings) != before

    PendingFolder.objects.update(created_at=timezone.now() - timedelta(hours=25))
    sweep_uploads()

    assert stored_files(settings) == before
    with pytest.raises(InputError, match="given up"):
        killed.commit()


def test_of_two_imports_at_once_only_one_is_kept(project, mixed, settings):
    stacks = open_images(mixed / "ct")
    with stage_stacks(project, stacks) as first, stage_stacks(project, stacks) as second:
        assert first.commit() == second.commit()
    assert {path.parent.name for path in stored_files(settings)} == {str(Series.objects.get().id)}


@pytest.mark.parametrize("later", [[0, 2, 4, 6, 8], [0, 2, 8], [0, 2, 4, 8]], ids=["whole", "the rest", "overlapping"])
def test_the_rest_of_a_series_completes_it_without_moving_stored_slices(project, tmp_path, later):
    paths = save(tmp_path / "first", [instance(4), instance(6)])
    part = import_path(project, tmp_path / "first").lines[0].series

    import_path(project, builders.series(tmp_path / "later", later))

    (whole,) = Series.objects.current()
    assert levels(whole) == [100, 120, 140, 160, 180]
    assert (whole.phase, whole.study_id, whole.origins) == (0, part.study_id, None)
    assert levels(Series.objects.get(id=part.id)) == [140, 160]
    assert find_images(project, [paths[1].name]) == [[(whole, 3)]]
    assert open_images(export_series(whole, tmp_path / "out"))[0].volume()[:, 0, 0].tolist() == levels(whole)


def test_the_halves_of_a_dynamic_series_join_phase_by_phase(project, tmp_path):
    for heights in ([0, 2], [4, 6]):
        cells = [(height, phase) for height in heights for phase in (1, 2)]
        half = [instance(h, tag=t, AcquisitionNumber=t, pixels=builders.values(100 * t + h)) for h, t in cells]
        import_path(project, save(tmp_path / str(heights), half)[0].parent)
    assert [levels(series) for series in Series.objects.current()] == [[100, 102, 104, 106], [200, 202, 204, 206]]


def test_part_of_a_stored_series_adds_nothing_unless_a_recording_showed_just_that(project, tmp_path):
    import_path(project, builders.series(tmp_path / "whole"))
    part = builders.series(tmp_path / "part", [2, 4])

    assert import_path(project, part).new_series == 0
    assert levels(store(project, part)[0]) == [120, 140]
    assert [series.slices for series in Series.objects.current()] == [4]


def test_a_later_phase_gets_a_number_of_its_own(project, tmp_path):
    for echo in (10, 80):
        import_path(project, builders.series(tmp_path / str(echo), tag=echo, EchoTime=echo))
    assert [(series.phase, series.echo_time) for series in Series.objects.current()] == [(0, 10), (1, 80)]


@pytest.mark.filterwarnings("ignore:The DICOM readers")
def test_an_export_is_the_same_image_and_known_again(project, mixed, tmp_path):
    import_path(project, mixed)
    for file in (builders.sample("OT-PAL-8-face.dcm"), builders.mosaic(tmp_path)):
        import_path(project, file)
    for series in Series.objects.all():
        path = export_series(series, tmp_path / "out")
        (stack,) = open_images(path)
        assert stack.geometry.slice_origins == pytest.approx(series.geometry.slice_origins, abs=1e-4)
        assert store(project, path) == [series]


def test_queries_do_not_grow_with_the_batch_or_the_project(project, tmp_path):
    def queries(name, seeds):
        for seed in seeds:
            builders.picture(tmp_path / name / f"{seed}.png", seed)
        with CaptureQueriesContext(connection) as captured:
            import_path(project, tmp_path / name)
        return len(captured)

    queries("first", [0])
    assert queries("few", range(1, 3)) == queries("many", range(3, 60))


def test_memory_does_not_grow_with_the_pixels(project, tmp_path, monkeypatch):
    monkeypatch.setattr(pixels, "BLOCK_PIXELS", 2**18)
    import_path(project, builders.series(tmp_path / "warm-up", study="small"))
    builders.series(tmp_path / "long", range(60), pixels=np.zeros((512, 512), np.int16))
    tracemalloc.start()
    import_path(project, tmp_path / "long")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60 * 512 * 512 * 2 / 4
