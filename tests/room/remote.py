"""A reader at a running server, driven from outside as a page and a bridge would."""

import json
import secrets
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from tests.harness.server import Server
from tests.room.frames import FIVE, PAGE, SCREEN, frame, looks, skewed


def project_with(server: Server, images: Path) -> dict[str, Any]:
    """A new project. `series` is the first series of the images, and `study` its study."""
    project = server.new_project()
    server.cli("import", images, "--project", project["name"])
    series = server.admin.everything(f"projects/{project['id']}/series/")[0]
    return project | {"series": series["id"], "study": series["study"]}


class RemoteReader:
    """Has consented, calibrated the pointer and a tracker, and started a study."""

    def __init__(self, server: Server, project: dict[str, Any]) -> None:
        self.person, self.api = server.new_member(project, "reader"), f"projects/{project['id']}/"
        origin = server.url.replace("http", "ws")
        self.page_url, self.bridge_url = f"{origin}/ws/{self.api}capture/", f"{origin}/ws/bridge/"
        worklist = {"name": "Worklist", "studies": [project["study"]], "readers": [self.person.me["id"]]}
        server.admin.post(f"{self.api}worklists/", json=worklist).raise_for_status()
        self.assignment = self.person.everything(f"{self.api}assignments/")[0]["id"]
        self.post("consent/")
        self.pointer = self.post("calibrations/", source="pointer", screen=SCREEN)["id"]
        targets = looks(FIVE, skewed)
        self.tracker = self.post("calibrations/", source="bridge", screen=SCREEN, page=PAGE, targets=targets)["id"]
        self.reading = self.act("start")["reading"]

    def post(self, path: str, **body: Any) -> Any:
        return self.person.post(self.api + path, json=body).raise_for_status().json()

    def act(self, action: str) -> Any:
        return self.post(f"assignments/{self.assignment}/{action}/")

    def frame(self, kind: str, number: int, content: Any, **header: Any) -> bytes:
        header = {"reading": self.reading, "calibration": self.pointer} | header
        return frame(kind, f"{kind}-{header.get('screen', 0)}", number, content, **header)

    def hello(self, screen: int = 0) -> str:
        code = self.post("pairings/", screen=screen)["code"]
        return json.dumps({"type": "hello", "code": code, "token": secrets.token_hex(16), "tracker": "gazepoint"})

    def page(self) -> ClientConnection:
        return connect(self.page_url, additional_headers=self.person.cookie_header, proxy=None, max_queue=None)

    def bridge(self) -> ClientConnection:
        return connect(self.bridge_url, proxy=None, max_queue=None)


def answer(socket: ClientConnection, *, skipping: str = "gaze") -> Any:
    while (message := json.loads(socket.recv(60)))["type"] == skipping:
        pass
    return message


def ask(socket: ClientConnection, message: str | bytes) -> Any:
    socket.send(message)
    return answer(socket)
