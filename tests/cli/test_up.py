import signal
import socket
import subprocess
import sys

import psutil
import pytest

from tests.harness.server import running_server
from tests.harness.services import wait_until


@pytest.fixture(scope="module")
def laptop():
    with running_server(team=False) as server:
        yield server


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def are_gone(processes):
    return not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in processes)


def test_help_imports_nothing_heavy():
    probe = "import sys; from gazemark.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert "transcribe" in loaded
    assert {"django", "numpy", "torch"}.isdisjoint(loaded)


def test_the_secret_is_made_here_and_kept_from_other_users(laptop):
    assert len((laptop.data_dir / "secret").read_text()) > 50
    for name in (".", "secret", "gazemark.sqlite3"):
        assert (laptop.data_dir / name).stat().st_mode & 0o077 == 0


def test_a_second_up_on_the_same_folder_says_where_the_first_is(laptop):
    second = laptop.cli("up", "--no-browser", check=False)
    assert second.returncode == 1
    assert second.stderr.strip().endswith(f"already running on this folder, at {laptop.url}.")


def test_a_port_in_use_is_named(laptop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        laptop.stop()
        refused = laptop.cli("up", f"--port={taken.getsockname()[1]}", check=False)
    laptop.start()
    assert "is in use" in refused.stderr


def test_a_dead_worker_is_replaced(laptop):
    first, *others = workers_of(laptop)
    first.kill()
    wait_until(lambda: len(set(workers_of(laptop)) - {first}) == len(others) + 1, "a new worker")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_server_and_its_data_stays(laptop, how):
    project, workers = laptop.new_project(), workers_of(laptop)
    assert workers
    assert laptop.stop(how) == (0 if how == signal.SIGINT else -how)
    wait_until(lambda: are_gone(workers), "the workers to exit")
    laptop.start()
    assert laptop.admin.get(f"projects/{project['id']}/").json()["name"] == project["name"]
    assert "Traceback" not in laptop.log.read_text()
