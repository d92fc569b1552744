import time

import numpy as np

from tests.gaze.recordings import write_volume
from tests.room.remote import RemoteReader, ask, project_with

PLAY = """async ([url, from, until]) => {
  const audio = new Audio(url);
  const event = (name) => new Promise((done, failed) => { audio["on" + name] = done; audio.onerror = failed; });
  audio.muted = true;
  await event("loadedmetadata");
  audio.currentTime = from;
  await event("seeked");
  audio.playbackRate = 16;
  await audio.play();
  while (audio.currentTime < until) await event("timeupdate");
  return [audio.duration, audio.played.start(0)];
}"""


def test_an_eighty_minute_dictation_seeks_and_plays_on_through_several_byte_ranges(server, open_page, tmp_path):
    reader = RemoteReader(server, project_with(server, write_volume(tmp_path / "head.nii")))
    with reader.page() as socket:
        assert ask(socket, reader.frame("audio", 0, np.ones(160), time=time.time() + 80 * 60))["type"] == "ack"
    path = f"{reader.api}readings/{reader.reading}/"
    page = open_page(server.admin)
    page.goto(f"{server.url}/healthz")
    page.mouse.click(5, 5)
    duration, played_from = page.evaluate(PLAY, [f"/api/v1/{path}audio/", 79 * 60, 79 * 60 + 40])
    assert (round(duration), played_from) == (round(server.admin.get(path).json()["duration"]), 79 * 60)
