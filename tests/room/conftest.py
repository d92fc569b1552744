import time
from dataclasses import dataclass
from typing import Any

import pytest

from gazemark.gaze.models import Reading
from gazemark.gaze.services import load_recording
from gazemark.platform.access import find_access
from gazemark.platform.models import Job
from gazemark.room.receiving import PageReceiver
from gazemark.room.wire import parse_chunk
from gazemark.studies.importing import stage_stacks
from gazemark.studies.sources import open_images
from tests.gaze.recordings import write_volume
from tests.room.frames import SCREEN, frame, state, viewport


class Clock:
    def __init__(self):
        self.now = float(round(time.time()))

    def time(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    """The room's idea of the time, which a test moves on by hand."""
    clock = Clock()
    for module in ("takes", "receiving", "pairing", "models"):
        monkeypatch.setattr(f"gazemark.room.{module}.time", clock)
    return clock


@pytest.fixture
def series(project, tmp_path):
    """Four studies of one series each."""
    stacks = [open_images(write_volume(tmp_path / f"{seed}.nii", seed))[0] for seed in range(4)]
    with stage_stacks(project, stacks) as staged:
        return staged.commit()


@dataclass
class Desk:
    """A reader who has consented and has a worklist, and the server's end of their page's socket."""

    client: Any
    api: str
    assignments: list[str]
    series: list[Any]
    receiver: PageReceiver
    calibration: str
    reading_id: str = ""

    def post(self, path, body=None, status=200):
        response = self.client.post(f"{self.api}/{path}/", body)
        assert response.status_code == status, response.data
        return response.data

    def act(self, action, index=0, status=200):
        answer = self.post(f"assignments/{self.assignments[index]}/{action}", status=status)
        self.reading_id = answer.get("reading", self.reading_id)
        return answer

    def send(self, kind, stream, number, content, **header):
        header = {"reading": self.reading_id, "calibration": self.calibration} | header
        return self.receiver.store(parse_chunk(frame(kind, stream, number, content, **header)))

    def show(self, stream, start, end, **header):
        return self.send("views", stream, 0, [state(start, viewport(self.series[0].pk, 2)), state(end)], **header)

    @property
    def reading(self):
        return Reading.objects.get(pk=self.reading_id)

    @property
    def recording(self):
        return load_recording(self.reading)

    def was_processed(self):
        """Whether processing has been asked for since the last time that this was asked."""
        return bool(Job.objects.filter(kind="transcribe", subject=self.reading_id, queue="live").delete()[0])


@pytest.fixture
def new_desk(project, api, client_for, series, clock):
    def make():
        client = client_for("reader")
        worklist = {"name": "Heads", "studies": [one.study_id for one in series], "readers": [client.user.pk]}
        client_for("admin").post(f"{api}/worklists/", worklist)
        assignments = [row["id"] for row in client.get(f"{api}/assignments/").data["results"]]
        desk = Desk(client, api, assignments, series, PageReceiver(find_access(client.user, project.pk)), "")
        desk.post("consent")
        desk.calibration = desk.post("calibrations", {"source": "pointer", "screen": SCREEN}, 201)["id"]
        return desk

    return make


@pytest.fixture
def desk(new_desk):
    return new_desk()
