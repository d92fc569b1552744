import gzip
import math
import sys
import threading
import uuid
from contextlib import closing, contextmanager
from itertools import islice
from types import SimpleNamespace

import msgpack
import numpy as np
import pytest
import zmq
from gazemark_client.drivers import gazepoint, lsl, pupil, replay, tobii
from gazemark_client.feed import Feed
from gazemark_client.tracker import BridgeError, now

from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.gaze.readers.reading import read_gaze
from tests.client.gazepoint_server import gazepoint_control, real_bytes
from tests.harness.services import wait_until

LOST = (math.nan, math.nan)
LOOPBACK_ONLY = """\
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
AddressesOverride = {{127.0.0.1}}
[lab]
KnownPeers = {{127.0.0.1}}
SessionID = {session}
[log]
level = -2
"""


def first(count, samples):
    with closing(samples):
        return np.array(list(islice(samples, count)))


def assert_live(samples, started, points):
    """Times are on the bridge's clock, whatever the tracker's says."""
    np.testing.assert_allclose(samples[:, 1:], points, atol=1e-6)
    assert ((started - 1 < samples[:, 0]) & (samples[:, 0] < now() + 1)).all()


@contextmanager
def repeating(action):
    def repeat():
        while not stop.wait(0.02):
            action()

    stop, thread = threading.Event(), threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_gazepoint_gives_the_records_of_the_real_exchange(shared_data):
    logged = read_gaze(shared_data / "trackers/gazepoint_opengaze/2017-04-27_17-18-43.tsv", ReadOptions((1, 1))).samples
    lost = '<REC TIME="718.0" BPOGX="0.5" BPOGY="0.5" BPOGV="0" />\r\n'
    with gazepoint_control(lambda: [real_bytes(shared_data), lost]) as port:
        samples = gazepoint.samples(port=port)
        taken = np.array(list(islice(samples, 313)))
        with pytest.raises(BridgeError, match="closed the connection"):
            next(samples)
    np.testing.assert_array_equal(taken, [*np.column_stack([logged.time, logged.points]), (718, *LOST)])


@pytest.fixture(scope="module")
def outlet(tmp_path_factory):
    """A real outlet. liblsl reads its configuration once, so that is set before the library is loaded."""
    assert "pylsl" not in sys.modules
    config = tmp_path_factory.mktemp("lsl") / "lsl_api.cfg"
    config.write_text(LOOPBACK_ONLY.format(session=uuid.uuid4().hex))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LSLAPICFG", str(config))
        import pylsl

        info = pylsl.StreamInfo("Desk tracker", "Gaze", 6, 50, "double64", "test")
        channels = info.desc().append_child("channels")
        for eye in ("left", "right"):
            for kind in ("ScreenX", "ScreenY", "Confidence"):
                channel = channels.append_child("channel")
                for key, value in {"label": f"{eye}{kind}", "eye": eye, "type": kind, "unit": "pixels"}.items():
                    channel.append_child_value(key, value)
        stream = pylsl.StreamOutlet(info)
        rows = [[100, 200, 1, 300, 400, 1], [100, 200, 0, 300, 400, 1], [100, 200, 0, 300, 400, 0]]
        with repeating(lambda: stream.push_chunk(rows)):
            yield


@pytest.mark.usefixtures("outlet")
def test_lsl_finds_the_gaze_stream_and_combines_its_eyes():
    started, samples = now(), first(3, lsl.samples(screen="1000x800"))
    assert_live(samples[np.argsort(samples[:, 1])], started, [(0.2, 0.375), (0.3, 0.5), LOST])


@pytest.mark.usefixtures("outlet")
@pytest.mark.parametrize(
    ("options", "message"),
    [({"stream": "Other"}, r"Streams seen: Desk tracker \(Gaze"), ({"channels": "0,rightScreenY"}, "--screen")],
)
def test_lsl_says_what_to_supply(options, message):
    with pytest.raises(BridgeError, match=message):
        next(lsl.samples(**options))


def test_lsl_finds_gazepoints_flag_by_its_label():
    channels = [{"label": label, "type": "", "eye": ""} for label in ("fpogv", "bpogx", "bpogy", "bpogv")]
    assert lsl._eyes(channels, "BPOGX,BPOGY", "") == [(1, 2, 3)]


@pytest.fixture
def pupil_capture():
    """Pupil Remote and its publisher, on a clock of their own."""
    with zmq.Context() as context, context.socket(zmq.REP) as remote, context.socket(zmq.PUB) as events:
        port, events_port = (each.bind_to_random_port("tcp://127.0.0.1") for each in (remote, events))

        def serve():
            while remote.poll(5):
                remote.send_string({"SUB_PORT": str(events_port), "t": str(now() - 9000)}[remote.recv_string()])
            for name, spot in (("screen 2", (0.9, 0.9)), ("screen", (0.25, 0.1))):
                gaze = [{"norm_pos": spot, "confidence": sure, "timestamp": now() - 9000} for sure in (0.95, 0.3)]
                events.send_multipart(
                    [f"surfaces.{name}".encode(), msgpack.packb({"name": name, "gaze_on_surfaces": gaze})]
                )

        with repeating(serve):
            yield port


def test_pupil_takes_one_surface_and_turns_it_upright(pupil_capture):
    assert_live(first(2, pupil.samples("screen", port=pupil_capture)), now() - 30, [(0.25, 0.9), LOST])


def test_a_second_surface_ends_the_bridge_though_gaze_has_begun(pupil_capture):
    feed = Feed(pupil.TRACKER, {"port": pupil_capture})
    try:
        wait_until(lambda: feed.has_ended, "the feed to end")
    finally:
        feed.stop()
    assert "Name the screen with --surface" in str(feed.failure)


def test_tobii_against_a_stand_in_for_its_sdk(monkeypatch):
    callbacks = []

    def subscribe_to(kind, callback, as_dictionary):
        callbacks.append(callback)
        for valid in ((1, 1), (0, 1), (0, 0)):
            record = {"system_time_stamp": 7_000_000_000}
            for side, flag, point in zip(("left", "right"), valid, ((0.1, 0.2), (0.3, 0.4)), strict=True):
                record |= {f"{side}_gaze_point_validity": flag, f"{side}_gaze_point_on_display_area": point}
            callback(record)

    tracker = SimpleNamespace(
        serial_number="A1",
        subscribe_to=subscribe_to,
        unsubscribe_from=lambda kind, callback: callbacks.remove(callback),
    )
    sdk = SimpleNamespace(
        find_all_eyetrackers=lambda: [tracker],
        get_system_time_stamp=lambda: 7_000_004_000,
        EYETRACKER_GAZE_DATA="gaze_data",
        EyeTrackerConnectionFailedError=ConnectionError,
    )
    monkeypatch.setitem(sys.modules, "tobii_research", sdk)
    started = now()
    assert_live(first(3, tobii.samples()), started, [(0.2, 0.3), (0.3, 0.4), LOST])
    assert callbacks == []


def test_tobii_without_its_sdk_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tobii_research", None)
    with pytest.raises(BridgeError, match=r"gazemark-client\[tobii\]"):
        next(tobii.samples())


def test_replay_keeps_the_files_pace_and_can_loop(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"time,x,y\n7,100,200\n7.01,,\n\n"))
    started, samples = now(), first(3, replay.samples(str(tmp_path / "a.csv.gz"), "1000x800", loop=True))
    assert_live(samples, started, [(0.1, 0.25), LOST, (0.1, 0.25)])
    np.testing.assert_allclose(np.diff(samples[:, 0]), 0.01)


@pytest.mark.parametrize(("content", "message"), [("a;b\n", "must be time,x,y"), ("time,x,y\n1,2,z\n", "line 2")])
def test_replay_names_what_is_wrong(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(BridgeError, match=message):
        next(replay.samples(str(tmp_path / "a.csv"), "10x10"))
