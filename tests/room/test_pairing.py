import secrets

import numpy as np
import pytest
from django.core.cache import cache

from gazemark.gaze.models import Chunk
from gazemark.gaze.recording import Target
from gazemark.gaze.services import load_recording, store_quality
from gazemark.platform.errors import InputError
from gazemark.room.models import Pairing
from gazemark.room.pairing import greet, paired_with
from gazemark.room.receiving import BridgeReceiver
from gazemark.room.takes import sweep_unseen_gaze
from gazemark.room.wire import Hello, parse_chunk
from tests.room.frames import FIVE, PAGE, SCREEN, frame, looks, resting, skewed, state
from tests.room.test_takes import fall_silent


@pytest.fixture(autouse=True)
def _forget_wrong_codes():
    cache.clear()


def hello(code, token=None, **more):
    return Hello(type="hello", code=code, token=token or secrets.token_hex(16), **{"tracker": "gazepoint"} | more)


def code_for(desk, screen=0):
    return desk.post("pairings", {"screen": screen}, 201)["code"]


def calibrated(desk, tracker=skewed):
    body = {"source": "bridge", "screen": SCREEN, "page": PAGE, "targets": looks(FIVE, tracker)}
    return desk.post("calibrations", body, 201)["id"]


def send(pairing, number, rows):
    BridgeReceiver(pairing).store(parse_chunk(frame("gaze", "g", number, rows)))


@pytest.fixture
def pairing(desk):
    desk.calibration = calibrated(desk)
    return greet(hello(code_for(desk), simulated=True), "here")


def test_a_code_works_once_however_it_is_typed_and_the_token_lasts(desk, clock):
    code = code_for(desk)
    first = hello(f" {code.lower().replace('-', ' ')}")
    pairing = greet(first, "here")
    with pytest.raises(InputError, match="wrong, used or expired"):
        greet(hello(code), "here")
    clock.now += 8 * 3600
    assert greet(first, "elsewhere") == pairing
    assert first.token not in str(Pairing.objects.values())
    clock.now += 40 * 3600
    assert paired_with(first.token) is None


def test_a_code_expires(desk, clock):
    code = code_for(desk)
    clock.now += 301
    with pytest.raises(InputError, match="expired"):
        greet(hello(code), "here")


def test_wrong_codes_are_throttled_by_address_without_cutting_off_paired_bridges(desk):
    paired = hello(code_for(desk))
    greet(paired, "here")
    for _ in range(10):
        with pytest.raises(InputError, match="wrong, used"):
            greet(hello("AAAA-AAAA"), "here")
    right = hello(code_for(desk, screen=1))
    with pytest.raises(InputError, match="too many"):
        greet(right, "here")
    assert [greet(paired, "here").screen, greet(right, "elsewhere").screen] == [0, 1]


def test_a_screen_has_one_bridge_until_a_new_one_has_really_paired(api, desk, pairing, clock):
    code = code_for(desk)
    assert Pairing.objects.current().filter(paired=True).get() == pairing
    greet(hello(code, tracker="tobii"), "here")
    assert [row["tracker"] for row in desk.client.get(f"{api}/pairings/").data["results"]] == ["tobii"]


@pytest.mark.parametrize("end", ["unpair", "withdraw", "remove", "demote"])
def test_a_pairing_ends_with_its_grounds(api, project, desk, end):
    greeting = hello(code_for(desk))
    pairing, membership = greet(greeting, "here"), project.memberships.filter(user=desk.client.user)
    {
        "unpair": lambda: desk.client.delete(f"{api}/pairings/{pairing.pk}/"),
        "withdraw": lambda: desk.client.delete(f"{api}/consent/"),
        "remove": membership.delete,
        "demote": lambda: membership.update(role="reviewer"),
    }[end]()
    assert paired_with(greeting.token) is None


def test_a_backlog_is_dealt_to_the_studies_of_a_sitting_and_the_rest_is_not_kept(desk, pairing, clock):
    zero, readings = clock.now, []
    for index, (start, end) in enumerate([(1.5, 3.5), (3.75, 5)]):
        clock.now = zero + start
        desk.act("start", index), desk.show("v", zero + start, zero + end)
        clock.now = zero + end
        desk.act("finish", index), desk.was_processed()
        readings.append(desk.reading)
    for second in [*range(7), 3]:
        send(pairing, second, resting(zero + second, *skewed(800, 300), rate=100))
    tracks = [load_recording(reading).tracks[0] for reading in readings]
    assert ([len(track.samples) for track in tracks], desk.was_processed()) == ([200, 125], True)
    np.testing.assert_allclose(tracks[1].samples.points, [[800, 300]] * 125, atol=0.03)
    assert Chunk.objects.filter(stream__kind="tracker").count() == 5
    assert (tracks[0].source, desk.reading.gaze_source, desk.reading.simulated) == ("gazepoint", "gazepoint", True)


def test_each_screen_has_its_own_tracker_and_calibration(desk, pairing, clock):
    def mirrored(x, y):
        return 1 - x / 1920, y / 1080

    second = greet(hello(code_for(desk, screen=1), tracker="tobii"), "here")
    desk.act("start")
    desk.show("v0", clock.now, clock.now + 1)
    desk.show("v1", clock.now, clock.now + 1, screen=1, calibration=calibrated(desk, mirrored))
    send(pairing, 0, resting(clock.now, *skewed(800, 300)))
    send(second, 0, resting(clock.now, *mirrored(200, 900)))
    seen = [(track.source, *track.samples.points[0].round()) for track in desk.recording.tracks]
    assert seen == [("gazepoint", 800, 300), ("tobii", 200, 900)]


def test_a_drift_check_becomes_a_target_unless_the_reader_calibrated_again(desk, pairing, clock):
    zero = clock.now
    desk.act("start")
    check = {"page": PAGE, "targets": looks([(400, 200)], lambda x, y: skewed(x + 150, y))}
    assert desk.post(f"calibrations/{desk.calibration}/check", check)["verdict"] == "poor"
    desk.send("views", "failed", 0, [state(zero, target=[400, 200]), state(zero + 1.5)])
    desk.calibration = calibrated(desk)
    desk.send("views", "passed", 0, [state(zero + 20, target=[400, 200]), state(zero + 21.5)])
    desk.show("images", zero + 22, zero + 25)
    send(pairing, 0, resting(zero + 20, *skewed(545, 337), seconds=2))
    [track] = desk.recording.tracks
    assert track.targets == (Target(20.5, 21.5, 540, 337),)
    assert track.samples.points[40].round().tolist() == [545, 337]


def test_without_a_drift_check_the_quality_report_has_the_calibrations_error(desk, pairing, clock):
    bent = looks(FIVE, lambda x, y: skewed(x + 40 * (x < 200 and y < 200), y))
    fit = desk.post("calibrations", {"source": "bridge", "screen": SCREEN, "page": PAGE, "targets": bent}, 201)
    desk.act("start")
    desk.show("v", clock.now, clock.now + 1, calibration=fit["id"])
    store_quality(desk.reading, desk.recording)
    assert desk.reading.quality[0]["error_mm"] == fit["error_mm"] > 1


def test_gaze_from_a_long_outage_is_kept_but_not_that_from_after_the_page_had_gone(desk, pairing, clock):
    desk.act("start")
    fall_silent(clock, minutes=11)
    clock.now += 600
    send(pairing, 0, resting(clock.now - 100, 0.5, 0.5))
    send(pairing, 1, resting(clock.now - 50, 0.5, 0.5))
    sweep_unseen_gaze()
    desk.show("v", clock.now - 100, clock.now - 99)
    clock.now += 7 * 24 * 3600
    sweep_unseen_gaze()
    assert [chunk.number for chunk in Chunk.objects.filter(stream__kind="tracker")] == [0]
    assert len(desk.recording.tracks[0].samples) == 60
