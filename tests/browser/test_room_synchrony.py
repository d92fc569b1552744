import numpy as np
import pytest

from tests.browser import reading_room as room
from tests.browser import synchrony
from tests.browser.spots import spotted_picture


@pytest.fixture(scope="module")
def chromium_flags(tmp_path_factory):
    return room.microphone_flags(synchrony.write_beep(tmp_path_factory.mktemp("sound") / "beep.wav"))


def test_stalls_of_the_page_lose_no_sound_and_shift_neither_audio_nor_gaze(server, open_page, tmp_path):
    """Stamping on arrival would be off by most of a stall. `benchmarks.room` measures the milliseconds."""
    work = room.assign(server, room.project_with(server, spotted_picture(tmp_path / "spot.png")))
    errors = synchrony.disagreements(open_page(work.reader), work, jumps=6, stalls=True)
    assert np.median(np.abs(errors)) < synchrony.STALL_MS / 4
