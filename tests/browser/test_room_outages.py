"""Whatever befalls the server, the network, the page or the sign-in, what is stored is what was recorded."""

import base64
import json
import signal
import sqlite3
from collections import defaultdict
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from gazemark.gaze.streams import codec
from tests.browser import reading_room as room
from tests.browser.spots import spotted_picture
from tests.harness.server import running_server

WAITING_CHUNKS = """() => new Promise((resolve) => {
    indexedDB.open("gazemark-outbox").onsuccess = ({ target: { result: database } }) => {
        database.transaction("chunks").objectStore("chunks").getAll().onsuccess = ({ target }) => {
            database.close();
            resolve(target.result.map((frame) => btoa(String.fromCharCode(...new Uint8Array(frame)))));
        };
    };
})"""


@pytest.fixture(scope="module")
def chromium_flags():
    return room.microphone_flags()


@pytest.fixture(scope="module")
def server():
    """A laptop's server of its own, since it gets killed."""
    with running_server(team=False) as running:
        yield running


@pytest.fixture(scope="module")
def picture(server, tmp_path_factory):
    return room.project_with(server, spotted_picture(tmp_path_factory.mktemp("picture") / "spot.png"))


class Wire:
    """Every chunk that a page has put on a socket or been seen to keep, and who was signed in when one was sent."""

    def __init__(self, page):
        self.page = page
        self.chunks = {}
        self.senders = set()
        self.signed_in = []
        page.on("websocket", lambda socket: socket.url.endswith("/capture/") and self._tap(socket))

    def _tap(self, socket):
        pong = {}

        def received(text):
            if "reader" in (message := json.loads(text)):
                pong.update(message)
                self.signed_in.append(message["reader"])

        def sent(frame):
            if isinstance(frame, bytes):
                self.senders.add(pong.get("reader"))
                self.note(frame)

        socket.on("framereceived", received)
        socket.on("framesent", sent)

    def note(self, frame):
        line, _, payload = frame.partition(b"\n")
        header = json.loads(line)
        assert self.chunks.setdefault((header["stream"], header["number"]), (header, payload)) == (header, payload)

    def waiting(self):
        frames = [base64.b64decode(frame) for frame in self.page.evaluate(WAITING_CHUNKS)]
        for frame in frames:
            self.note(frame)
        return len(frames)

    def record(self, chunks=6):
        """Move the pointer until that many more chunks exist, sent or kept."""
        wanted = len(self.chunks) + chunks

        def enough():
            self.page.mouse.move(400 + len(self.chunks) * 3, 300)
            self.waiting()
            return len(self.chunks) >= wanted

        room.wait_for(self.page, enough, "more chunks")


def stored_chunks(work):
    query = """SELECT stream.name, chunk.number, chunk.data FROM gaze_chunk chunk
               JOIN gaze_stream stream ON stream.id = chunk.stream_id WHERE stream.reading_id = ?"""
    with closing(sqlite3.connect(next(work.server.data_dir.glob("*.sqlite3")))) as database:
        return database.execute(query, [work.reading.replace("-", "")]).fetchall()


def assert_stored_as_recorded(work, wire, takes=1):
    assert wire.waiting() == 0
    rows = stored_chunks(work)
    assert sorted((name, number) for name, number, _ in rows) == sorted(wire.chunks)
    streams = defaultdict(list)
    for name, number, data in sorted(rows):
        header, payload = wire.chunks[name, number]
        assert number == len(streams[header["kind"], name])
        streams[header["kind"], name].append(_same_content(header, payload, data))
    assert sorted(kind for kind, _ in streams) == sorted(["audio", "pointer", "views"] * takes)
    for (kind, _), chunks in streams.items():
        if kind == "pointer":
            assert np.diff(np.concatenate(chunks)) == pytest.approx(1 / 60, abs=0.005)
        if kind == "views":
            assert chunks[-1][-1]["viewports"] == []


def _same_content(header, payload, data):
    if header["kind"] == "views":
        assert codec.decode_rows(data) == json.loads(payload)
        return json.loads(payload)
    if header["kind"] == "audio":
        np.testing.assert_array_equal(codec.to_pcm(codec.decode_sound(data)), np.frombuffer(payload, "<i2"))
        return None
    sent, samples = np.frombuffer(payload, "<f8").reshape(-1, 3), codec.decode_samples(data)
    np.testing.assert_allclose(samples.time, sent[:, 0], rtol=0, atol=1e-6)
    np.testing.assert_allclose(samples.points, sent[:, 1:], rtol=0, atol=0.005)
    return samples.time


@pytest.fixture
def reading(server, open_page, picture):
    work = room.assign(server, picture)
    page = open_page(work.reader)
    wire = Wire(page)
    room.enter(page, work)
    room.start(page)
    wire.record(3)
    return work, page, wire


def test_a_server_killed_mid_reading_and_restarted_stores_what_was_sent(server, reading):
    work, page, wire = reading
    server.stop(signal.SIGKILL)
    expect(room.warnings(page)).to_contain_text("No connection")
    wire.record(3)
    assert wire.waiting() >= 3
    server.start()
    expect(room.warnings(page)).not_to_contain_text("No connection")
    wire.record(3)
    room.finish(page)
    assert_stored_as_recorded(work, wire)


def test_a_reader_pauses_resumes_and_finishes_while_the_network_is_down(reading):
    work, page, wire = reading
    page.context.set_offline(True)
    expect(room.warnings(page)).to_contain_text("No connection")
    page.keyboard.press("Space")
    room.start(page)
    wire.record(3)
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("The study is finished as soon as the server has it")).to_be_visible()
    assert wire.waiting() >= 3
    assert work.assignments()[0]["state"] == "recording"
    page.context.set_offline(False)
    expect(page.get_by_role("complementary", name="Labels")).to_be_visible()
    assert_stored_as_recorded(work, wire, takes=2)


def test_a_reload_keeps_the_last_moment_and_does_not_record_until_asked(reading):
    work, page, wire = reading
    page.mouse.move(777, 333)
    page.wait_for_timeout(60)
    page.reload()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    room.start(page)
    wire.record(3)
    room.finish(page)
    assert_stored_as_recorded(work, wire, takes=2)
    pointer = [np.frombuffer(payload, "<f8") for header, payload in wire.chunks.values() if header["kind"] == "pointer"]
    assert [777, 333] in np.concatenate(pointer).reshape(-1, 3)[:, 1:].tolist()


def sign_in_from_another_tab(page, work, person):
    members = work.server.admin.everything(f"{work.api}members/")
    member = next(member for member in members if member["user"]["id"] == person.me["id"])
    tab = page.context.new_page()
    tab.goto(work.server.admin.post(f"{work.api}members/{member['id']}/link/").json()["url"])
    expect(tab.get_by_role("heading", name="Worklist")).to_be_visible()
    return tab


def test_after_a_sign_in_ends_the_chunks_wait_for_their_own_reader(server, reading):
    work, page, wire = reading
    work.reader.post("sign-out/").raise_for_status()
    expect(room.warnings(page)).to_contain_text("Signed out")
    wire.record(3)

    colleague = room.assign(server, work.project).reader
    their_tab = sign_in_from_another_tab(page, work, colleague)
    their_wire = Wire(their_tab)
    expect(page.get_by_text("Recording stopped because someone else signed in.")).to_be_visible()
    kept = wire.waiting()
    their_tab.get_by_role("link", name="Set-up").click()
    room.wait_for(page, lambda: len(their_wire.signed_in) > 6, "the colleague's page to have been online a while")
    assert colleague.me["id"] in wire.signed_in
    assert (wire.waiting(), their_wire.chunks) == (kept, {})
    assert kept >= 3

    their_tab.close()
    page.close()
    wire.page = sign_in_from_another_tab(their_tab, work, work.reader)
    room.wait_for(wire.page, lambda: wire.waiting() == 0, "the worklist page to send what was kept")
    assert wire.senders == {work.reader.me["id"]}
    assert_stored_as_recorded(work, wire)


def test_a_browser_whose_storage_is_full_sends_from_memory(reading):
    work, page, wire = reading
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') } }")
    wire.record(3)
    room.finish(page)
    assert_stored_as_recorded(work, wire)
