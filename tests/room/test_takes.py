from datetime import timedelta

import pytest
from django.utils import timezone

from gazemark.gaze.models import Reading
from gazemark.platform.errors import InputError
from gazemark.platform.jobs.kinds import UPKEEP
from gazemark.room.takes import abandon_silent_readings


def fall_silent(clock, **how_long):
    clock.now += timedelta(**how_long).total_seconds()
    Reading.objects.update(active_at=timezone.now() - timedelta(**how_long))
    abandon_silent_readings()


def test_recording_needs_consent_and_stops_when_it_is_withdrawn(api, desk, clock):
    began = clock.now
    desk.act("start")
    assert desk.client.delete(f"{api}/consent/").data["given_at"] is None
    assert desk.show("before", began - 2, began - 1) == "paused"
    with pytest.raises(InputError, match="withdrew"):
        desk.show("after", began + 3000, began + 3001)
    assert "consent" in desk.act("start", 1, status=400)["error"]["message"]
    assert Reading.objects.count() == 1


def test_repeating_a_request_changes_nothing(desk):
    desk.act("finish", status=400)
    assert [desk.act(action)["state"] for action in ("start", "start", "pause", "pause", "start")] == [
        *["recording"] * 2,
        *["paused"] * 2,
        "recording",
    ]
    assert (Reading.objects.count(), desk.reading.takes.count()) == (1, 2)
    assert (desk.act("finish")["state"], desk.was_processed()) == ("ended", True)
    assert (desk.act("finish")["state"], desk.act("pause")["state"], desk.was_processed()) == ("ended", "ended", False)
    desk.act("start", status=409)


def test_starting_another_study_pauses_the_first_but_no_other_readers(new_desk):
    desk, other = new_desk(), new_desk()
    other.act("start")
    first = desk.act("start")["reading"]
    desk.act("start", 1)
    assert Reading.objects.get(pk=first).status == "paused"
    assert (desk.reading.status, other.reading.status) == ("recording", "recording")


def test_a_night_between_two_takes_is_five_seconds_of_the_reading(desk, clock):
    desk.act("start")
    desk.show("evening", clock.now + 1, clock.now + 8)
    clock.now += 9
    desk.act("pause")
    clock.now += 15 * 3600
    desk.act("start")
    desk.show("morning", clock.now + 1, clock.now + 3)
    assert [(view.start, view.end) for view in desk.recording.views] == [(1, 8), (15, 17)]
    assert desk.reading.duration == 17


def test_a_silent_reading_is_closed_processed_and_can_be_reopened(desk, clock):
    assert abandon_silent_readings in UPKEEP
    desk.act("start")
    desk.show("first", clock.now, clock.now + 4)
    fall_silent(clock, minutes=9)
    assert (desk.reading.status, desk.was_processed()) == ("recording", False)
    fall_silent(clock, minutes=11)
    assert (desk.reading.status, desk.reading.has_ended, desk.was_processed()) == ("abandoned", True, True)
    desk.act("start")
    desk.show("second", clock.now, clock.now + 1)
    assert [(view.start, view.end) for view in desk.recording.views] == [(0, 4), (9, 10)]


def test_a_pause_is_abandoned_only_after_a_day(desk, clock):
    desk.act("start"), desk.act("pause")
    fall_silent(clock, hours=23)
    assert desk.reading.status == "paused"
    fall_silent(clock, hours=25)
    assert desk.reading.status == "abandoned"


def test_a_page_that_was_only_cut_off_delivers_its_backlog_and_goes_on(desk, clock):
    desk.act("start")
    fall_silent(clock, minutes=11)
    desk.was_processed()
    assert (desk.show("old", clock.now - 600, clock.now - 595), desk.was_processed()) == ("abandoned", True)
    assert desk.show("second-window", clock.now - 1, clock.now, screen=1) == "abandoned"
    assert desk.show("fresh", clock.now - 1, clock.now) == "recording"
