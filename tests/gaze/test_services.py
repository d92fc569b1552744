import json

import numpy as np
import pytest
from django.db import connection

from gazemark.gaze.exporting import export_recording
from gazemark.gaze.folder import read_folder
from gazemark.gaze.models import Chunk, Reading
from gazemark.gaze.services import import_recording, load_recording, open_audio, store_quality
from gazemark.gaze.streams.packing import Package
from gazemark.platform import projects
from gazemark.platform.errors import InputError
from gazemark.studies.models import Series, Study
from tests.gaze.recordings import AUDIO_START, assert_same_reading, write_recording


@pytest.fixture
def folder(tmp_path):
    return write_recording(tmp_path / "Jane Doe")


def change_manifest(folder, **changes):
    path = folder / "recording.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_loads_as_it_was_read_in_three_queries(project, folder, django_assert_num_queries):
    reading, is_new = import_recording(project, folder)
    with django_assert_num_queries(3):
        recording = load_recording(reading)
        assert len({(stack.study_key, stack.study.name, stack.geometry.shape) for stack in recording.stacks}) == 2
    assert_same_reading(recording, read_folder(folder).recording)
    assert (is_new, reading.name, reading.gaze_source, reading.simulated) == (True, "2 studies", "gazepoint", True)
    assert (reading.start, reading.end, reading.has_ended) == (AUDIO_START, AUDIO_START + 12, True)


def test_importing_twice_adds_nothing_but_another_audio_start_is_another_reading(project, folder):
    reading, _ = import_recording(project, folder)
    chunks = Chunk.objects.count()
    assert import_recording(project, folder) == (reading, False)
    assert (Chunk.objects.count(), Series.objects.count()) == (chunks, 2)
    change_manifest(folder, audio_start=1.5)
    assert import_recording(project, folder)[1]


@pytest.mark.parametrize("audio", ["a.wav", "a.ogg", None])
def test_an_export_imports_as_the_same_reading_here_and_in_another_project(project, tmp_path, audio):
    reading, _ = import_recording(project, write_recording(tmp_path / "in", audio))
    export_recording(reading, tmp_path / "out")
    assert import_recording(project, tmp_path / "out") == (reading, False)

    copy, _ = import_recording(projects.create_project(projects.owner(), "Other"), tmp_path / "out")
    assert_same_reading(load_recording(copy), load_recording(reading))
    assert (copy.start, copy.duration, copy.has_audio) == (reading.start, reading.duration, bool(audio))
    if audio:
        np.testing.assert_array_equal(*(np.concatenate([*open_audio(one).blocks()]) for one in (copy, reading)))


def test_a_name_in_the_audios_tags_is_not_stored(project, tmp_path):
    import_recording(project, write_recording(tmp_path / "in", "a.ogg", title="Jane Doe"))
    assert not any(b"Jane" in bytes(chunk.data) for chunk in Chunk.objects.all())


def test_an_image_may_name_a_study_of_the_project(project, folder):
    reading, _ = import_recording(project, folder)
    (folder / "head.nii").unlink()
    assert import_recording(project, folder) == (reading, False)


def damage_audio(folder):
    (folder / "Jane Doe.wav").write_bytes(b"OggS" + bytes(5000))


def shift_audio(folder):
    change_manifest(folder, audio_start=500)


def remove_image(folder):
    (folder / "head.nii").unlink()


def use_milliseconds(folder):
    (folder / "gaze.csv.gz").unlink()
    (folder / "gaze.csv.gz").write_text("time,x,y\n0,1,1\n5,1,1\n600000,1,1\n")


def point_outside(folder):
    (folder / "head.nii").rename(folder.parent / "head.nii")
    displays = folder / "displays.csv"
    displays.write_text(displays.read_text().replace("head.nii", "../head.nii"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (damage_audio, "Jane Doe.wav.*cannot be read as audio"),
        (shift_audio, "clocks do not overlap"),
        (remove_image, "head.nii.*neither a file nor a study"),
        (use_milliseconds, "in seconds"),
        (point_outside, "outside"),
    ],
)
def test_a_bad_folder_is_refused_with_its_cause_and_leaves_nothing(project, folder, settings, spoil, cause):
    spoil(folder)
    with pytest.raises(InputError, match=cause):
        import_recording(project, folder, confined=folder)
    assert (Reading.objects.count(), Study.objects.count(), list(settings.MEDIA_ROOT.iterdir())) == (0, 0, [])


def test_a_failure_in_the_last_step_takes_the_studies_back_too(project, folder, settings, monkeypatch):
    def disk_full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(Package, "store", disk_full)
    with pytest.raises(OSError, match="No space"):
        import_recording(project, folder)
    assert (Reading.objects.count(), Study.objects.count()) == (0, 0)
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))


def test_the_slow_work_is_done_outside_any_transaction(project, folder):
    depth, seen = len(connection.atomic_blocks), []
    import_recording(project, folder, progress=lambda done, _: seen.append((done, len(connection.atomic_blocks))))
    assert {inside for _, inside in seen} == {depth}
    assert seen == sorted(seen)
    assert len(seen) > 3


def test_a_stretch_holds_only_its_own_views_samples_and_series(project, folder):
    recording = load_recording(import_recording(project, folder)[0], (4.5, 7))
    assert [(view.start, view.end, view.stack, view.track) for view in recording.views] == [
        (4.5, 7, 0, 0),
        (4.5, 6.5, 0, 1),
    ]
    assert recording.tracks[0].samples.time[[0, -1]].round(2).tolist() == [4.5, 6.98]
    assert [stack.geometry.shape for stack in recording.stacks] == [(5, 24, 36)]


def test_quality_is_reported_for_each_screen(project, folder):
    reading, _ = import_recording(project, folder)
    store_quality(reading, load_recording(reading))
    reading.refresh_from_db()
    assert [(round(report["rate_hz"]), report["loss"] > 0.01) for report in reading.quality] == [
        (60, True),
        (30, False),
    ]
