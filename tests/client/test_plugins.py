"""The plugin of docs/plugins.md, installed by pip as a package of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.client.receiver import BRIDGE, receiving
from tests.harness.services import wait_until

LINES = "1000 250 500 1\n1010 0 0 0\n1020 750 100 1\n"


@pytest.fixture(scope="module")
def with_plugin(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("acme"), tmp_path_factory.mktemp("site")
    page = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
    for name, content in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", page, re.MULTILINE | re.DOTALL):
        (source / name).write_text(content)
    install = ["pip", "install", "--quiet", "--no-index", "--no-build-isolation", f"--target={site}", source]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return os.environ | {"PYTHONPATH": str(site)}


def test_its_reader_converts_a_file(with_plugin, tmp_path):
    (tmp_path / "session.acme").write_text(f"ACME GAZE\n{LINES}")
    convert = ["gazemark", "gaze", "convert", "session.acme", "--screen=2000x1000", "--out=samples.csv"]
    subprocess.run([sys.executable, "-m", *convert], env=with_plugin, cwd=tmp_path, check=True)
    assert (tmp_path / "samples.csv").read_text() == "time,x,y\n0.0,500.0,500.0\n0.01,,\n0.02,1500.0,100.0\n"


def test_its_driver_feeds_the_bridge(with_plugin):
    with receiving() as (receiver, server), socket.create_server(("127.0.0.1", 0)) as tracker:
        tracker.settimeout(60)
        command = [*BRIDGE, "acme", server, "--code=GOOD-CODE", f"--port={tracker.getsockname()[1]}"]
        with subprocess.Popen(command, env=with_plugin) as bridge:
            try:
                with tracker.accept()[0] as connection:
                    connection.sendall(LINES.encode())
                    wait_until(lambda: receiver.frames, "a chunk", 60)
            finally:
                bridge.send_signal(signal.SIGINT)
    np.testing.assert_array_equal(receiver.samples[:, 1:], [(0.25, 0.5), (np.nan, np.nan), (0.75, 0.1)])
