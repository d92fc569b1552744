import uuid

import numpy as np
import pytest

from gazemark.gaze.exporting import export_recording
from gazemark.gaze.models import Chunk
from gazemark.gaze.services import import_recording, load_recording, open_audio
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.errors import InputError
from tests.gaze.recordings import assert_same_reading, sweep
from tests.room.frames import SCREEN, resting, state, viewport


@pytest.fixture
def zero(desk, clock):
    desk.act("start")
    return clock.now


def test_the_pointer_lands_on_its_pixel_wherever_the_window_is(api, desk, zero, client_for):
    shown = viewport(desk.series[0].pk, 3, rect=[100, 50, 720, 480])
    moved = state(zero + 1, shown, page={"left": 500, "top": 0, "ratio": 2})
    desk.send("views", "v", 0, [state(zero, shown), moved, state(zero + 2, shown)])
    desk.send("pointer", "p", 0, resting(zero, 100 + 30.5 * 20, 50 + 4.5 * 20, seconds=2))
    watched = client_for("admin").get(f"{api}/readings/{desk.reading_id}/replay/?last=1.5").json()
    assert (watched["status"], len(watched["gaze"]["x"]), set(watched["gaze"]["view"])) == ("recording", 90, {0, 1})
    assert (set(watched["gaze"]["x"]), set(watched["gaze"]["y"])) == ({30}, {4})
    assert (desk.reading.gaze_source, list(desk.reading.series.all())) == ("pointer", desk.series[:1])


def test_a_resend_is_harmless_and_another_chunk_under_its_number_is_refused(desk, zero):
    for _ in range(2):
        desk.send("pointer", "p", 0, resting(zero, 1, 2))
    with pytest.raises(InputError, match="different chunk"):
        desk.send("pointer", "p", 0, resting(zero, 1, 3))
    desk.show("v", zero, zero + 1)
    assert desk.recording.tracks[0].samples.points.tolist() == [[41.25, 89.5]] * 60


def test_a_chunk_that_does_not_fit_is_refused_and_leaves_nothing(desk, zero, new_desk):
    other, series = new_desk(), desk.series[0].pk
    other.act("start")
    desk.send("pointer", "p", 0, resting(zero, 1, 2))
    refusals = {
        "no reading of yours": lambda: desk.show("v", zero, zero + 1, reading=other.reading_id),
        "names no reading": lambda: desk.show("v", zero, zero + 1, reading=None),
        "one of your calibrations": lambda: desk.show("v", zero, zero + 1, calibration=other.calibration),
        "a series or": lambda: desk.send("views", "v", 0, [state(zero, viewport(uuid.uuid4()))]),
        "a slice": lambda: desk.send("views", "v", 0, [state(zero, viewport(series, 5))]),
        "before the reading": lambda: desk.show("v", zero - 500, zero - 499),
        "12 hours": lambda: desk.show("v", zero + 50_000, zero + 50_001),
        "keeps its kind": lambda: desk.send("audio", "p", 1, [1], time=zero),
        "A page sends": lambda: desk.send("gaze", "g", 0, resting(zero, 1, 2)),
    }
    for cause, send in refusals.items():
        with pytest.raises(InputError, match=cause):
            send()
    assert (Chunk.objects.count(), desk.reading.streams.count(), desk.reading.series.count()) == (1, 1, 0)
    desk.show("v", zero, zero + 1)
    assert len(desk.recording.views) == 1


def test_audio_lies_on_the_readings_clock_across_a_stall_and_a_reload(desk, zero):
    sound = sweep(5).reshape(5, -1)
    for number, late in enumerate([0, 0.5, 0]):
        desk.send("audio", "first", number, sound[number], time=zero + 0.25 + number + late)
    desk.send("audio", "reloaded", 0, sound[4], time=zero + 6)
    before = open_audio(desk.reading).recorded_before(6)
    desk.send("audio", "first", 3, sound[3], time=zero + 3.25)
    audio = open_audio(desk.reading)
    expected = np.concatenate([np.zeros(4000), *sound[:4], np.zeros(28000), sound[4]])
    np.testing.assert_array_equal(to_pcm(np.concatenate(list(audio.blocks()))), expected)
    assert (audio.start, audio.end, desk.reading.has_audio) == (0, 7, True)
    assert audio.recorded_before(6) != before


def test_audio_is_transcribed_as_it_comes(desk, zero):
    asked = []
    for second in range(25):
        desk.send("audio", "a", second, np.zeros(16000), time=zero + 0.1 + second)
        asked += [second] * desk.was_processed()
    assert asked == [9, 19]


def test_a_late_chunk_is_kept_and_processed_once(desk, zero, clock):
    clock.now += 5
    desk.act("finish"), desk.was_processed()
    assert (desk.show("v", zero, zero + 4), desk.was_processed()) == ("ended", True)
    assert (desk.show("v", zero, zero + 4), desk.was_processed()) == ("ended", False)
    assert len(desk.recording.views) == 1


def test_two_screens_are_two_tracks_and_export_as_they_were_loaded(project, desk, zero, tmp_path):
    portrait = SCREEN | {"width_px": 1200, "height_px": 1600}
    second = desk.post("calibrations", {"source": "pointer", "screen": portrait}, 201)["id"]
    turned = viewport(desk.series[1].pk, 4, flip_x=True, quarter_turns=1, window=[40, 400], rect=[0.1, 1 / 3, 400, 600])
    desk.send("views", "v1", 0, [state(zero + 0.5, turned), state(zero + 3)], screen=1, calibration=second)
    desk.send("pointer", "p1", 0, resting(zero + 1, 1 / 3, np.pi), screen=1)
    desk.show("v0", zero, zero + 3)
    desk.send("pointer", "p0", 0, np.vstack([resting(zero, 300, 200), resting(zero + 1, np.nan, np.nan)]))
    desk.send("audio", "a", 0, sweep(2), time=zero + 0.1)
    recording = desk.recording
    assert [(len(track.samples), track.screen.width_px) for track in recording.tracks] == [(120, 1920), (60, 1200)]
    assert [(view.track, view.stack) for view in recording.views] == [(0, 0), (1, 1)]

    export_recording(desk.reading, tmp_path / "out")
    copy, _ = import_recording(project, tmp_path / "out")
    assert_same_reading(load_recording(copy), recording)
    np.testing.assert_array_equal(*(np.concatenate([*open_audio(one).blocks()]) for one in (copy, desk.reading)))
