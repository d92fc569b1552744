import io
import tracemalloc

import av
import numpy as np
import pytest

from gazemark.platform.audio import SAMPLE_RATE, decode, duration
from gazemark.platform.errors import InputError
from tests.speech.sounds import hiss, silence, write

BEEP_AT = 11.25


def beep():
    tone = 0.5 * np.sin(2 * np.pi * 700 * np.arange(8000) / SAMPLE_RATE)
    return np.concatenate([silence(BEEP_AT), tone, silence(1.25)])


def whole(source, start=0.0):
    return np.concatenate([silence(0), *decode(source, start)])


def onset(sound):
    return np.argmax(np.abs(sound) > 0.2) / SAMPLE_RATE


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "options"),
    [
        ("a.wav", "pcm_s24le", 96_000, "stereo", {}),
        ("a.wav", "pcm_u8", 8000, "mono", {}),
        ("a.flac", "flac", 44_100, "stereo", {}),
        ("a.mp3", "libmp3lame", 22_050, "stereo", {}),
        ("a.m4a", "aac", 44_100, "mono", {}),
        ("a.ogg", "libopus", 48_000, "stereo", {}),
        ("no duration.webm", "libopus", 48_000, "mono", {"live": "1"}),
    ],
)
def test_each_format_keeps_its_timing(tmp_path, name, codec, rate, layout, options):
    path = write(tmp_path / name, beep(), codec, rate, layout, **options)
    assert onset(whole(path)) == pytest.approx(BEEP_AT, abs=0.005)
    assert onset(whole(io.BytesIO(path.read_bytes()), 10)) == pytest.approx(BEEP_AT - 10, abs=0.005)
    assert duration(path) == pytest.approx(13, abs=0.1)
    assert len(whole(path, 20)) == 0


def test_a_dropout_does_not_move_what_follows(tmp_path):
    complete = write(tmp_path / "complete.webm", beep(), "libopus", 48_000)
    with av.open(complete) as source, av.open(tmp_path / "gap.webm", "w") as target:
        stream = target.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux():
            if packet.pts is not None and not 2 < packet.pts * packet.time_base < 5:
                packet.stream = stream
                target.mux(packet)
    assert onset(whole(tmp_path / "gap.webm")) == pytest.approx(BEEP_AT, abs=0.005)


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.ogg", "libopus")])
def test_a_file_that_was_cut_short_gives_what_it_has(tmp_path, name, codec):
    content = write(tmp_path / name, hiss(10, 0.1), codec).read_bytes()
    assert 3 < len(whole(io.BytesIO(content[: len(content) // 2]))) / SAMPLE_RATE < 6


def test_memory_does_not_grow_with_the_length(tmp_path):
    path = write(tmp_path / "long.wav", silence(600))
    tracemalloc.start()
    samples = sum(map(len, decode(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert samples == 600 * SAMPLE_RATE
    assert peak < samples * 4 / 5


@pytest.mark.parametrize("content", [b"", b"word,start\n" * 50, b"RIFF\0\0\0\0WAVE"])
def test_what_is_not_audio_is_named(tmp_path, content):
    (tmp_path / "notes.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"notes\.wav: this cannot be read as audio"):
        whole(tmp_path / "notes.wav")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.ogg: there is no such audio file"):
        duration(tmp_path / "gone.ogg")


def test_a_playlist_is_not_followed_to_another_file(tmp_path):
    write(tmp_path / "other.wav", beep())
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="cannot be read as audio"):
        whole(tmp_path / "list.wav")
