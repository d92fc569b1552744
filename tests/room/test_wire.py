import contextlib
import uuid

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazemark.platform.errors import InputError
from gazemark.room.wire import parse_chunk, parse_text
from tests.room.frames import frame, resting, state, viewport

NOW = 1.8e9
VIEWS = frame("views", "v", 0, [state(NOW, viewport(uuid.UUID(int=1)))])


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (frame("pointer", "p", 0, resting(NOW, 1, 2))[:-5], "whole samples"),
        (frame("pointer", "p", 0, []), "at least one"),
        (frame("pointer", "p", 0, [[np.nan, 1, 2]]), "not Unix seconds"),
        (frame("pointer", "p", 0, resting(NOW * 1000, 1, 2)), "not Unix seconds"),
        (frame("pointer", "p", 0, resting(NOW, 1, 2, seconds=70)), "may span 60"),
        (frame("audio", "a", 0, np.zeros(10)), "needs its `time`"),
        (frame("audio", "a", 0, np.zeros(300_000), time=NOW), "512 KB"),
        (frame("views", "v", 0, []), "at least one state"),
        (VIEWS.replace(b"600", b"0"), "rect.2"),
        (VIEWS.replace(b"1.25", b"NaN"), "ratio"),
        (frame("smell", "s", 0, []), "kind"),
        (frame("pointer", "p", 0, resting(NOW, 1, 2), screen=4), "screen"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_chunk_is_refused_with_its_cause(sent, cause):
    with pytest.raises(InputError, match=cause):
        parse_chunk(sent)


def test_the_digest_follows_the_content_and_not_the_spelling_of_the_header():
    sent = frame("audio", "a", 0, [1, 2], time=NOW)
    digest = parse_chunk(sent).digest
    assert digest == parse_chunk(sent.replace(b": ", b":")).digest
    assert digest != parse_chunk(frame("audio", "a", 0, [1, 3], time=NOW)).digest
    assert digest != parse_chunk(frame("audio", "a", 0, [1, 2], time=NOW + 1)).digest


@given(st.sampled_from([VIEWS, frame("gaze", "g", 0, resting(NOW, 0.5, 0.5, 0.1))]), st.integers(0), st.binary())
def test_a_damaged_chunk_is_refused_or_has_sound_times(sent, at, damage):
    at %= len(sent)
    with contextlib.suppress(InputError):
        chunk = parse_chunk(sent[:at] + damage + sent[at + len(damage) :])
        assert 0 <= chunk.end - chunk.start <= 60


@pytest.mark.parametrize("text", ["", "[" * 500, '{"type": "ping"}', '{"type": "hello", "token": "x"}', " " * 2000])
def test_a_bad_message_is_refused(text):
    with pytest.raises(InputError):
        parse_text(text)
