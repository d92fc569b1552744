"""A real `gazemark up`, used from outside as its users would."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx

from tests.harness.services import free_port, postgres, redis, wait_until

SETTINGS = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "GAZEMARK_DATA_DIR")
GAZEMARK = (sys.executable, "-m", "gazemark")


class Person(httpx.Client):
    """A signed-in session. Paths are relative to `/api/v1/`."""

    def __init__(self, link: str) -> None:
        origin, token = link.split("/sign-in#")
        super().__init__(base_url=f"{origin}/api/v1/", timeout=120, trust_env=False)
        self.me = self.post("sign-in/", json={"token": token}).raise_for_status().json()
        self.headers["X-CSRFToken"] = self.cookies["csrftoken"]

    @property
    def cookie_header(self) -> dict[str, str]:
        """For opening WebSockets."""
        return {"Cookie": f"sessionid={self.cookies['sessionid']}"}

    def everything(self, path: str, **params: Any) -> list[dict[str, Any]]:
        """All pages of a list."""
        page = self.get(path, params=params or None).raise_for_status().json()
        rows = page["results"]
        while page["next"]:
            page = self.get(page["next"]).raise_for_status().json()
            rows += page["results"]
        return rows


class Server:
    def __init__(self, folder: Path, environment: dict[str, str], command: Sequence[str] = GAZEMARK) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir = folder / "data"
        self.log = folder / "up.log"
        self.command = command
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        self.environment = inherited | {"GAZEMARK_DATA_DIR": str(self.data_dir)} | environment

    def start(self, *options: str) -> None:
        with self.log.open("a") as log:
            arguments = [*self.command, "up", "--no-browser", f"--port={self.port}", *options]
            self.process = subprocess.Popen(
                arguments, env=self.environment, cwd=self.log.parent, stdout=log, stderr=log
            )
        wait_until(self._is_healthy, "the server", 240)

    def _is_healthy(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        self.process.send_signal(how)
        return self.process.wait(60)

    def cli(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([*self.command, *arguments], env=self.environment, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(done.stderr)
        return done

    @cached_property
    def admin(self) -> Person:
        """The owner, signed in with the link that `up` printed."""
        return Person(re.findall(r"http\S+/sign-in#\S+", self.log.read_text())[-1])

    def new_project(self, name: str = "") -> dict[str, Any]:
        name = name or f"Project {uuid.uuid4().hex[:6]}"
        return self.admin.post("projects/", json={"name": name}).raise_for_status().json()

    def new_member(self, project: dict[str, Any], role: str, name: str = "") -> Person:
        members = f"projects/{project['id']}/members/"
        person = {"username": f"{role}-{uuid.uuid4().hex[:6]}", "name": name, "role": role}
        member = self.admin.post(members, json=person).raise_for_status().json()
        return Person(self.admin.post(f"{members}{member['id']}/link/").raise_for_status().json()["url"])

    def finished_jobs(self, project: dict[str, Any], seconds: float = 240) -> list[dict[str, Any]]:
        """Wait until the project has jobs and all have ended."""

        def all_ended() -> list[dict[str, Any]] | None:
            jobs = self.admin.everything(f"projects/{project['id']}/jobs/")
            return jobs if all(job["status"] in ("succeeded", "failed") for job in jobs) else None

        return wait_until(all_ended, "the jobs", seconds)


@contextmanager
def running_server(
    *options: str, team: bool = True, durable: bool = False, environment: dict[str, str] | None = None
) -> Iterator[Server]:
    """With `team`, on its own PostgreSQL and Redis; otherwise in laptop mode."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gazemark-server-")))
        environment = dict(environment or {})
        if team:
            environment["DATABASE_URL"] = stack.enter_context(postgres(durable=durable))
            environment["REDIS_URL"] = stack.enter_context(redis())
        server = Server(folder, environment)
        try:
            server.start(*options)
            yield server
        finally:
            server.stop()
