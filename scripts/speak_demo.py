"""Make the demo's dictation.ogg again: `pip install piper-tts`, then `python scripts/speak_demo.py`.

Piper is GPL software, so it is no dependency of Gazemark and only its sound is kept.
The voice was trained on LJ Speech, which is in the public domain.
"""

from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from gazemark.demo import story

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def main() -> None:
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json")))
    rate = voice.config.sample_rate
    sound = np.zeros(0, np.float32)
    for start, text in story.DICTATION:
        pause = np.zeros(round(start * rate) - len(sound), np.float32)
        sound = np.concatenate([sound, pause, *(0.7 * chunk.audio_float_array for chunk in voice.synthesize(text))])
        print(f"{start:5.1f} to {len(sound) / rate:5.1f} s  {text}")
    frame = av.AudioFrame.from_ndarray(np.pad(sound, (0, rate // 2))[None], format="flt", layout="mono")
    frame.sample_rate = rate
    with av.open(Path(story.__file__).with_name("dictation.ogg"), "w") as container:
        stream = container.add_stream("libopus", rate=24000, layout="mono", bit_rate=32000)
        container.mux(stream.encode(frame) + stream.encode(None))


if __name__ == "__main__":
    main()
