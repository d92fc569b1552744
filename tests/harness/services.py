"""Throw-away PostgreSQL and Redis servers."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import psycopg

Result = TypeVar("Result")

CONDA_BIN = Path(__file__).parents[2] / ".venv/services/bin"
CHROMIUM = (os.environ.get("GAZEMARK_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition: Callable[[], Result | None], what: str, seconds: float = 120) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.05)
    return result


def find_program(*names: str) -> str | None:
    # Debian keeps PostgreSQL's server, and Orthanc, off an ordinary user's PATH.
    elsewhere = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), "/usr/sbin", CONDA_BIN]
    path = os.pathsep.join([os.environ["PATH"], *map(str, elsewhere)])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def program(*names: str) -> str:
    if found := find_program(*names):
        return found
    raise FileNotFoundError(f"{names[0]} is not installed. `make test` installs it, or says how.")


def chromium() -> str:
    return program(*CHROMIUM)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command: list[str], stop: signal.Signals, **options: Any) -> Iterator[None]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.send_signal(stop)


def postgres_url(port: int, database: str = "postgres") -> str:
    return f"postgres://postgres@127.0.0.1:{port}/{database}"


def _connects(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True


@contextmanager
def postgres(port: int | None = None, *, durable: bool = False) -> Iterator[str]:
    """Yields the URL. Benchmarks ask for `durable`, which makes commits wait for the disk."""
    port = port or free_port()
    with tempfile.TemporaryDirectory(prefix="gazemark-postgres-") as folder:
        account: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            account |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        initdb = [program("initdb"), "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **account)
        server = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-N", "200"]
        with _running([*server, "-c", f"fsync={durable}"], signal.SIGINT, **account):
            wait_until(lambda: _connects(postgres_url(port)), "PostgreSQL")
            yield postgres_url(port)


@contextmanager
def redis(port: int | None = None) -> Iterator[str]:
    port = port or free_port()
    command = [program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with _running(command, signal.SIGTERM):
        wait_until(lambda: _listens(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"
