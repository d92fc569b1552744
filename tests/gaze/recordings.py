"""A small recording folder with everything that the format can hold."""

import av
import nibabel
import numpy as np
from PIL import Image

from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import Recording, Samples, Screen, Target, Track, View
from gazemark.studies.coordinates import Placement, Rect

AUDIO_START = -0.75
VIEWS = [
    View(1, 4, 0, 0, Placement(Rect(100, 50, 600, 400))),
    View(2, 6.5, 1, 3, Placement(Rect(-20.5, 10, 480, 720), Rect(0, 0, 400, 700), True, False, 3), 1, (40, 400)),
    View(4, 9, 1, 2, Placement(Rect(300, 50, 720, 480), flip_y=True)),
]


def sweep(seconds, rate=16_000):
    """A rising tone, in which no two stretches are alike."""
    time = np.arange(round(seconds * rate)) / rate
    return (9000 * np.sin(2 * np.pi * (200 * time + 600 * time**2 / seconds))).astype(np.int16)


def write_audio(path, sound, rate=16_000, **tags):
    with av.open(path, "w") as container:
        container.metadata.update(tags)
        codec = {".ogg": "libopus", ".wav": "pcm_s16le", ".mp3": "libmp3lame"}[path.suffix]
        stream = container.add_stream(codec, rate=rate, layout="mono", options={"compression_level": "0"})
        frame = av.AudioFrame.from_ndarray(sound[None], format="s16", layout="mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def write_volume(path, seed=0):
    affine = np.array([[0.8, 0.1, 0, -20], [-0.1, 0.8, 0, 7], [0, 0, 3, 11], [0, 0, 0, 1]])
    nibabel.save(nibabel.Nifti1Image(np.random.default_rng(seed).integers(0, 900, (36, 24, 5), np.int16), affine), path)
    return path


def tracks():
    random = np.random.default_rng(0)
    time = (np.arange(600) / 60).round(6)
    points = random.normal((500, 250), 30, (2, 600, 2)).round(2)
    points[0, 100:120] = np.nan
    return [
        Track(Screen(1920, 1080, 527, 650), Samples(time, points[0]), (Target(0.2, 0.9, 510, 240),), "gazepoint"),
        Track(Screen(1200, 1600, 320, 600), Samples(time[::2], (points[1, ::2] - (300, 0)).round(2)), (), "pointer"),
    ]


def write_recording(folder, audio="Jane Doe.wav", seconds=12, **tags):
    folder.mkdir()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (40, 60), np.uint8)).save(folder / "Jane Doe.png")
    write_volume(folder / "head.nii")
    if audio:
        write_audio(folder / audio, sweep(seconds), **tags)
    images = [ImageSource("Jane Doe.png", patient="1234"), ImageSource("head.nii")]
    write_folder(folder, Recording(tracks(), VIEWS, []), images, audio, AUDIO_START, simulated=True)
    return folder


def assert_same_reading(one, other):
    assert one.views == other.views
    for first, second in zip(one.tracks, other.tracks, strict=True):
        assert (first.screen, first.targets, first.source) == (second.screen, second.targets, second.source)
        np.testing.assert_array_equal(first.samples.time, second.samples.time)
        np.testing.assert_array_equal(first.samples.points, second.samples.points)
    for first, second in zip(one.stacks, other.stacks, strict=True):
        np.testing.assert_array_equal(first.frame(0), second.frame(0))
        np.testing.assert_allclose(first.geometry.affine, second.geometry.affine, atol=1e-5)
