import signal
import subprocess
import sys

import numpy as np
import pytest
from gazemark_client.clocks import ServerClock
from gazemark_client.command import main
from gazemark_client.outbox import Outbox
from gazemark_client.tracker import Sample

from gazemark.room import wire
from tests.client.gazepoint_server import LiveReplay, gazepoint_control
from tests.client.receiver import BRIDGE, receiving
from tests.harness.services import free_port, wait_until


def test_outages_of_server_and_tracker_lose_nothing_and_clocks_are_corrected(shared_data):
    tracker, sent = LiveReplay(shared_data), []

    def hanging_up_every_second():
        for _, record in zip(range(60), tracker(), strict=False):
            yield record
            sent.append(record)

    with receiving() as (receiver, server), gazepoint_control(hanging_up_every_second) as port:
        command = [*BRIDGE, "gazepoint", server, "--code=GOOD-CODE", f"--port={port}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bridge:
            try:
                wait_until(lambda: len(sent) > 130 and len(receiver.tokens) > 1, "the outages", 60)
            finally:
                bridge.send_signal(signal.SIGINT)
            log = bridge.communicate(timeout=60)[1]
    assert bridge.returncode == 0
    assert all(line in log for line in ("Lost the server", "The server is back", "The tracker is back"))
    assert len(set(receiver.tokens)) == 1
    assert len(receiver.frames[1]) == 2
    assert len(set(receiver.frames[1])) == 1
    samples = receiver.samples
    assert len(samples) > 120
    assert [(x, y) for _, x, y in samples] == list(tracker.true_times)[: len(samples)]
    errors = [stamp - receiver.CLOCK_ERROR - tracker.true_times[x, y] for stamp, x, y in samples]
    assert np.median(np.abs(errors)) < 0.01


@pytest.fixture
def fail(tmp_path):
    (tmp_path / "a.csv").write_text("time,x,y\n0,1,2\n")

    def run(*arguments, file="a.csv"):
        command = [*BRIDGE, "replay", f"--file={file}", "--screen=10x10", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert done.returncode == 1
        assert done.stderr.count("\n") == 1
        return done.stderr

    return run


def test_failures_at_the_start_are_one_line_and_a_bad_tracker_spends_no_code(fail):
    with receiving() as (receiver, server):
        assert "This code is wrong" in fail(server, "--code=OTHER")
        assert "gone.csv" in fail(server, "--code=GOOD-CODE", file="gone.csv")
    assert receiver.tokens == []
    assert "Could not reach" in fail(f"--server=http://127.0.0.1:{free_port()}", "--code=X")
    assert "not a web address" in fail("--server=ftp://", "--code=X")


def test_a_drivers_arguments_become_options(capsys):
    with pytest.raises(SystemExit):
        main(["gazepoint", "--help"])
    assert "default: 4242" in capsys.readouterr().out


def test_the_outbox_keeps_to_the_servers_limits_and_to_its_own():
    clock = ServerClock()
    clock.measure(0, 1e9, 0)
    outbox = Outbox(clock, most_bytes=24 * 40)
    outbox.add([Sample(100.0 * number, 0.5, 0.5) for number in range(50)])
    assert [wire.parse_chunk(frame).header.number for frame in outbox.frames_to_send()] == list(range(10, 42))
    outbox.forget(10)
    assert [wire.parse_chunk(frame).start for frame in outbox.frames_to_send()] == [1e9 + 4200]


def test_the_client_needs_nothing_of_the_server():
    code = "import sys, gazemark_client.command as c; c.installed_trackers(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "gazemark_client.drivers.lsl" in loaded
    assert not {"gazemark", "django", "numpy", "torch", "pylsl", "zmq"} & set(loaded)
