import json
import time

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.gaze.recordings import write_volume
from tests.harness.services import wait_until
from tests.room.frames import frame, resting
from tests.room.remote import RemoteReader, answer, ask, project_with

PING = json.dumps({"type": "ping", "sent": 12.5})


@pytest.fixture(scope="module")
def remote_project(server, tmp_path_factory):
    return project_with(server, write_volume(tmp_path_factory.mktemp("images") / "head.nii"))


@pytest.fixture
def reader(server, remote_project):
    return RemoteReader(server, remote_project)


def closing_code(socket):
    def drain():
        while True:
            socket.recv(60)

    with pytest.raises(ConnectionClosed) as closed:
        drain()
    return closed.value.rcvd.code


def test_a_pong_has_the_servers_time_and_names_the_reader(reader):
    with reader.page() as page:
        before, pong, after = time.time(), ask(page, PING), time.time()
    assert before <= pong.pop("time") <= after
    assert pong == {"type": "pong", "sent": 12.5, "reader": reader.person.me["id"]}


def test_every_chunk_is_answered_in_order_and_a_refusal_does_not_end_the_socket(reader):
    now = time.time()
    good = reader.frame("pointer", 0, resting(now, 1, 2))
    other, huge = reader.frame("pointer", 0, resting(now, 3, 4)), reader.frame("audio", 7, np.zeros(2**20), time=now)
    with reader.page() as page:
        for chunk in (good, other, huge, good):
            page.send(chunk)
        answers = [answer(page) for _ in range(4)]
        assert ask(page, b"\x00no header")["type"] == "error"
        assert closing_code(page) == 4400
    assert answers[0] == answers[3] == {"type": "ack", "stream": "pointer-0", "number": 0, "state": "recording"}
    assert [(one["type"], one["number"]) for one in answers[1:3]] == [("refused", 0), ("refused", 7)]


def test_a_flood_is_slowed_down_and_not_dropped(reader):
    with reader.page() as page:
        for _ in range(500):
            page.send(PING)
        times = [answer(page)["time"] for _ in range(500)]
    # A lower bound, which a slow machine cannot break.
    assert times[-1] - times[0] > 0.4


def test_only_signed_in_readers_get_a_socket(server, remote_project, reader):
    people = [server.new_member(remote_project, "reviewer"), server.new_member(server.new_project(), "admin")]
    for headers, code in zip([{}, *(person.cookie_header for person in people)], [4401, 4403, 4403], strict=True):
        with connect(reader.page_url, additional_headers=headers, proxy=None) as page:
            assert closing_code(page) == code


def test_a_removed_or_signed_out_reader_is_cut_off_and_can_deliver_later(server, remote_project, reader):
    removed, members = RemoteReader(server, remote_project), f"{reader.api}members/"
    [member] = [one for one in server.admin.everything(members) if one["user"]["id"] == removed.person.me["id"]]
    chunk = removed.frame("pointer", 0, resting(time.time(), 1, 2))
    with reader.page() as signed_out, removed.page() as page, removed.bridge() as bridge:
        assert [ask(signed_out, PING)["type"], ask(page, PING)["type"]] == ["pong", "pong"]
        assert ask(bridge, removed.hello())["type"] == "welcome"
        server.admin.delete(f"{members}{member['id']}/").raise_for_status()
        reader.person.post("sign-out/").raise_for_status()
        assert [closing_code(socket) for socket in (signed_out, page, bridge)] == [4401, 4403, 4401]
    server.admin.post(members, json={"username": member["user"]["username"], "role": "reader"}).raise_for_status()
    with removed.page() as page:
        assert ask(page, chunk)["type"] == "ack"


def test_a_bridge_must_pair_first(reader):
    wrong = json.dumps(json.loads(reader.hello()) | {"code": "AAAA-AAAA"})
    for first in (wrong, frame("gaze", "g", 0, resting(time.time(), 0.5, 0.5))):
        with reader.bridge() as bridge:
            assert ask(bridge, first)["type"] == "error"
            assert closing_code(bridge) == 4401


def test_the_page_hears_of_fresh_gaze_and_of_its_loss(reader):
    numbers = iter(range(10**6))
    with reader.page() as page, reader.bridge() as bridge:
        assert ask(bridge, reader.hello(screen=1))["screen"] == 1

        def relayed(x):
            assert (
                ask(bridge, frame("gaze", "g", next(numbers), resting(time.time(), x, 0.5, rate=600)))["type"] == "ack"
            )
            try:
                message = json.loads(page.recv(1))
            except TimeoutError:
                return None
            return message if message["lost"] == np.isnan(x) else None

        seen = wait_until(lambda: relayed(0.25), "the gaze")
        lost = wait_until(lambda: relayed(np.nan), "its loss")
    assert (seen["screen"], seen["tracker"], lost["samples"]) == (1, "gazepoint", [])
    assert [sample[1:] for sample in seen["samples"]] == [[0.25, 0.5]] * 60


def test_a_replaced_bridge_delivers_its_backlog_and_is_then_sent_away(reader):
    hello, before = reader.hello(), time.time()
    with reader.bridge() as old, reader.bridge() as new:
        assert [ask(old, hello)["type"], ask(new, reader.hello())["type"]] == ["welcome", "welcome"]
    with reader.bridge() as old:
        assert ask(old, hello)["type"] == "welcome"
        assert ask(old, frame("gaze", "g", 0, resting(before - 1, 0.5, 0.5)))["type"] == "ack"
        assert ask(old, frame("gaze", "g", 1, resting(time.time(), 0.5, 0.5)))["type"] == "error"
