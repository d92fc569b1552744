import io
import signal
import time
import zipfile
from itertools import pairwise

import numpy as np
import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed

from gazemark.gaze.folder import read_folder
from gazemark.gaze.streams.codec import to_pcm
from gazemark.platform.audio import decode
from tests.gaze.recordings import write_volume
from tests.harness.server import running_server
from tests.room.frames import PAGE, skewed, state, viewport
from tests.room.frames import frame as bridge_frame
from tests.room.remote import RemoteReader, answer, ask, project_with

SECONDS = 30


class Script:
    """The pointer on one screen and a tracker on another, with noise for a voice."""

    def __init__(self, reader, series):
        random, zero = np.random.default_rng(0), time.time() + 0.5
        times = zero + np.arange(SECONDS * 100).reshape(SECONDS, 100, 1) / 100
        self.pointer = random.integers(0, 700, (SECONDS, 100, 2)).astype(float)
        self.gaze = random.uniform(0, 1000, (SECONDS, 100, 2))
        self.pointer[:, 50], self.gaze[:, 70] = np.nan, np.nan
        self.sound = random.integers(-300, 300, (SECONDS, 16000), np.int16)
        tracked = np.stack(skewed(self.gaze[..., 0], self.gaze[..., 1]), axis=-1)
        self.from_bridge = [bridge_frame("gaze", "g", n, np.hstack([times[n], tracked[n]])) for n in range(SECONDS)]
        self.from_page = []
        for n in range(SECONDS):
            states = [state(zero + n, viewport(series, n % 5))] + [state(zero + SECONDS)] * (n == SECONDS - 1)
            self.from_page += [
                reader.frame("views", n, states),
                reader.frame("views", n, states, screen=1, calibration=reader.tracker),
                reader.frame("pointer", n, np.hstack([times[n], self.pointer[n]])),
                reader.frame("audio", n, self.sound[n], time=zero + n),
            ]


def acknowledged(socket, most):
    count = 0
    try:
        while count < most:
            assert answer(socket)["type"] == "ack"
            count += 1
    except ConnectionClosed:
        pass
    return count


@pytest.mark.parametrize("team", [True, False], ids=["postgresql", "sqlite"])
def test_a_server_killed_mid_reading_ends_up_with_exactly_what_was_sent(team, tmp_path):
    with running_server(team=team) as server:
        project = project_with(server, write_volume(tmp_path / "head.nii"))
        reader = RemoteReader(server, project)
        script, hello = Script(reader, project["series"]), reader.hello(screen=1)
        with reader.page() as page, reader.bridge() as bridge:
            ask(bridge, hello)
            for socket, chunks in ((page, script.from_page[:80]), (bridge, script.from_bridge[:20])):
                for chunk in chunks:
                    socket.send(chunk)
            early = acknowledged(page, 10), acknowledged(bridge, 1)
            server.stop(signal.SIGKILL)
            # These answers count as lost on their way, so their chunks are sent a second time.
            assert acknowledged(page, 80) + early[0] < len(script.from_page)
        server.start()
        if team:
            # Recording needs only the database.
            Redis.from_url(server.environment["REDIS_URL"], retry=None).shutdown(nosave=True)
        with reader.page() as page, reader.bridge() as bridge:
            assert ask(bridge, hello)["type"] == "welcome"
            for socket, chunks in ((page, script.from_page[early[0] :]), (bridge, script.from_bridge[early[1] :])):
                assert {ask(socket, chunk)["type"] for chunk in chunks} == {"ack"}
        archive = server.admin.get(f"{reader.api}readings/{reader.reading}/download/").raise_for_status()

    zipfile.ZipFile(io.BytesIO(archive.content)).extractall(tmp_path / "out")
    stored = read_folder(tmp_path / "out")
    pointer, tracker = (track.samples for track in stored.recording.tracks)
    np.testing.assert_array_equal(pointer.points, script.pointer.reshape(-1, 2) * 1.25 + (PAGE["left"], PAGE["top"]))
    np.testing.assert_allclose(tracker.points, script.gaze.reshape(-1, 2), atol=0.02)
    for samples in (pointer, tracker):
        np.testing.assert_allclose(samples.time - pointer.time[0], np.arange(SECONDS * 100) / 100, atol=2e-6)
    for track in (0, 1):
        views = [view for view in stored.recording.views if view.track == track]
        assert [view.slice for view in views] == [n % 5 for n in range(SECONDS)]
        assert all(one.end == following.start for one, following in pairwise(views))
    sound = to_pcm(np.concatenate(list(decode(stored.audio))))
    np.testing.assert_array_equal(sound[-script.sound.size :], script.sound.ravel())
    assert (len(sound) - script.sound.size) / 16000 == pytest.approx(pointer.time[0], abs=1e-4)
