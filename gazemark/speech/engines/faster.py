"""faster-whisper's model on CTranslate2: greedy, without timestamp tokens, each window encoded once."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import faster_whisper
import numpy as np
from faster_whisper.tokenizer import Tokenizer

from gazemark.platform.audio import Samples
from gazemark.platform.errors import InputError
from gazemark.speech.engines import Hearing
from gazemark.speech.engines.tokens import join_punctuation
from gazemark.speech.weights import converted_model
from gazemark.speech.words import Word

locate = converted_model

MAX_PROMPT_TOKENS = 200
# Each worker takes about half a gigabyte with the base model. Further cores become threads of these two.
MAX_WORKERS = 2
MAX_THREADS = 8
# A limit on the batch times the model's size: each window's keys and values take about an eighth of that size.
DECODING_MB = 2400


class WhisperEngine:
    version = f"faster-whisper {faster_whisper.__version__}"

    def __init__(self, weights: Path) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # Whole windows side by side use the cores better than threads within one matrix product.
        workers = 1 if ctranslate2.get_cuda_device_count() else min(cores, MAX_WORKERS)
        try:
            threads = min(cores // workers, MAX_THREADS)
            self._whisper = faster_whisper.WhisperModel(
                str(weights), device="auto", compute_type="auto", cpu_threads=threads, num_workers=workers
            )
        except RuntimeError as error:
            raise InputError(f"{weights}: the speech model cannot be loaded: {error}") from error
        self._steps = ThreadPoolExecutor(workers)
        self.parallel_calls = workers
        self.batch_size = int(np.clip(DECODING_MB * 2**20 // (weights / "model.bin").stat().st_size, 2, 8))

    def hear(self, windows: Sequence[Samples], language: str, prompt: str) -> list[Hearing]:
        model = self._whisper.model
        tokenizer = Tokenizer(self._whisper.hf_tokenizer, model.is_multilingual, "transcribe", language)
        context = [tokenizer.sot_prev, *tokenizer.encode(" " + prompt)[:MAX_PROMPT_TOKENS]] if prompt else []
        # Only decoding gains from a batch. Encoding and aligning one by one is as quick, in a fraction of the memory.
        encoded = np.concatenate(list(self._steps.map(self._encode, windows)))
        results = model.generate(
            ctranslate2.StorageView.from_array(encoded),
            [[*context, *tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(windows),
            beam_size=1,
            return_no_speech_prob=True,
        )
        tokens = [[token for token in result.sequences_ids[0] if token < tokenizer.eot] for result in results]
        words = self._steps.map(partial(self._align, tokenizer), windows, encoded, tokens)
        return [
            Hearing(heard, result.no_speech_prob, encoded.shape[-1])
            for heard, result in zip(words, results, strict=True)
        ]

    def rest(self) -> None:
        ctranslate2.clear_cpu_allocator_cache()

    def _encode(self, window: Samples) -> Any:
        extractor = self._whisper.feature_extractor
        features = extractor(np.pad(window, (0, extractor.n_samples - len(window))), padding=0)
        view = ctranslate2.StorageView.from_array(np.ascontiguousarray(features[None]))
        states = np.array(self._whisper.model.encode(view, to_cpu=True))
        # Each token attends to every state, and neighbours are nearly alike. Merged pairs give the same words sooner.
        return (states[:, ::2] + states[:, 1::2]) / 2

    def _align(self, tokenizer: Tokenizer, window: Samples, encoded: Any, tokens: list[int]) -> list[Word]:
        if not tokens:
            return []
        frames = len(window) // self._whisper.feature_extractor.hop_length // 2
        view = ctranslate2.StorageView.from_array(encoded[None])
        [pieces] = self._whisper.find_alignment(tokenizer, [tokens], view, frames, median_filter_width=3)
        return join_punctuation(
            Word(piece["word"], _unmerged(piece["start"]), _unmerged(piece["end"]), float(piece["probability"]))
            for piece in pieces
        )


def _unmerged(seconds: float) -> float:
    """The aligner counts 20 ms a state. A merged one lasts 40 ms, and its middle is 10 ms later."""
    return 2 * float(seconds) + 0.01
