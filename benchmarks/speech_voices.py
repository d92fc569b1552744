"""Simulated dictation in other voices and wordings than the shared recordings, with true keyword times.

Needs piper-tts, which is GPL and so only a development tool. The sound is kept in the cache, as it is slow to make.
"""

import json
import random
import wave
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from platformdirs import user_cache_path

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
SENTENCES = 60
KEYWORDS = ["mass", "lesion", "tumor", "nodule"]
PLACES = [
    "left occipital lobe",
    "right thalamus",
    "posterior fossa",
    "right upper lobe",
    "left lung base",
    "left peripheral zone",
    "right frontal convexity",
    "pons",
]
FINDINGS = [
    "I can see a small {keyword} near the {place}.",
    "Here we have a {keyword} in the {place}, about two centimeters across.",
    "The {place} contains an irregular {keyword}.",
    "Large {keyword} involving the {place}.",
    "No hemorrhage, however a {keyword} is noted in the {place}.",
    "Findings are suspicious for a {keyword} of the {place}.",
    "Looking at the {place}, there's a {keyword} with some surrounding edema.",
    "A twelve millimeter {keyword} sits in the {place}.",
    "I cannot exclude a {keyword} in the {place}.",
    "Heterogeneous {keyword}, {place}.",
]
ASIDES = [
    "No mass, nodule or effusion elsewhere.",
    "There is mild mass effect.",
    "A second lesion is not identified.",
    "The rest of the study is unremarkable.",
    "No evidence of another tumor.",
    "Next case please.",
]


@dataclass(frozen=True)
class Keyword:
    word: str
    start: float
    sentence: str


def dictation(name: str) -> tuple[Path, list[Keyword]]:
    folder = user_cache_path("gazemark", ensure_exists=True)
    sound, truth = folder / f"benchmark-{name}.wav", folder / f"benchmark-{name}.json"
    if not truth.exists():
        truth.write_text(json.dumps([asdict(keyword) for keyword in _speak(name, sound)]))
    return sound, [Keyword(**row) for row in json.loads(truth.read_text())]


def _speak(name: str, path: Path) -> list[Keyword]:
    from piper import PiperVoice, SynthesisConfig

    model, config = (hf_hub_download("rhasspy/piper-voices", VOICES[name] + suffix) for suffix in ("", ".json"))
    voice = PiperVoice.load(model, config, include_alignments=True)
    rate, choose = voice.config.sample_rate, random.Random(name)
    sound, keywords = np.zeros(rate, np.float32), []
    for _ in range(SENTENCES):
        keyword = choose.choice(KEYWORDS)
        finding = choose.choice(FINDINGS).format(keyword=keyword, place=choose.choice(PLACES))
        for text in [finding, *choose.sample(ASIDES, choose.random() < 0.4)]:
            pace = SynthesisConfig(length_scale=choose.uniform(0.85, 1.2), volume=choose.uniform(0.25, 0.6))
            [chunk] = voice.synthesize(text, pace, include_alignments=True)
            if text is finding:
                phonemes = "".join(voice.phonemize(keyword)[0])
                keywords.append(Keyword(keyword, (len(sound) + _onset(chunk, phonemes)) / rate, text))
            sound = np.concatenate([sound, chunk.audio_float_array, np.zeros(round(choose.uniform(0.4, 4) * rate))])
    sound += np.random.default_rng(0).normal(0, 0.003, len(sound))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    return keywords


def _onset(chunk: Any, phonemes: str) -> int:
    spoken = "".join(alignment.phoneme for alignment in chunk.phoneme_alignments)
    return int(sum(alignment.num_samples for alignment in chunk.phoneme_alignments[: spoken.index(phonemes[:4])]))
