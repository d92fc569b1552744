"""openai-whisper, the reference implementation, on the same weights as the default engine."""

import json
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from gazemark.platform.audio import Samples
from gazemark.platform.errors import InputError
from gazemark.speech.engines import Hearing
from gazemark.speech.engines.tokens import join_punctuation
from gazemark.speech.weights import original_model
from gazemark.speech.words import Word

try:
    import torch
    import whisper
    from safetensors.torch import load_file
    from whisper.timing import find_alignment
    from whisper.tokenizer import get_tokenizer
except ModuleNotFoundError as error:
    raise InputError("The openai-whisper engine is not installed: pip install openai-whisper") from error

locate = original_model

# The hub's names for the weights, and openai-whisper's. The order matters.
RENAMES = {
    "model.": "",
    "layers.": "blocks.",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
}


class WhisperEngine:
    version = f"openai-whisper {whisper.__version__}"
    batch_size = 4
    parallel_calls = 1

    def __init__(self, weights: Path) -> None:
        self.model = load_model(weights).to("cuda" if torch.cuda.is_available() else "cpu")
        self._turn = Lock()

    def hear(self, windows: Sequence[Samples], language: str, prompt: str) -> list[Hearing]:
        with self._turn:  # Decoding hangs hooks on the model, so a worker's threads cannot share it.
            return self._hear(windows, language, prompt)

    def rest(self) -> None:
        torch.cuda.empty_cache()

    def _hear(self, windows: Sequence[Samples], language: str, prompt: str) -> list[Hearing]:
        model = self.model
        tokenizer = get_tokenizer(
            model.is_multilingual, num_languages=model.num_languages, language=language, task="transcribe"
        )
        mels = [whisper.log_mel_spectrogram(whisper.pad_or_trim(window), model.dims.n_mels) for window in windows]
        batch = torch.stack(mels).to(model.device)
        options = whisper.DecodingOptions(
            language=language, prompt=prompt or None, without_timestamps=True, fp16=model.device.type == "cuda"
        )
        hearings = []
        for window, mel, result in zip(windows, batch, whisper.decode(model, batch, options), strict=True):
            tokens = [token for token in result.tokens if token < tokenizer.eot]
            pieces = find_alignment(model, tokenizer, tokens, mel, len(window) // whisper.audio.HOP_LENGTH)
            words = (Word(p.word, float(p.start), float(p.end), float(p.probability)) for p in pieces)
            hearings.append(Hearing(join_punctuation(words), result.no_speech_prob, model.dims.n_audio_state))
        return hearings


def load_model(folder: Path) -> Any:
    """An openai-whisper model from a folder in the hub's format."""
    config = json.loads((folder / "config.json").read_bytes())
    model = whisper.Whisper(
        whisper.ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_vocab=config["vocab_size"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    weights = load_file(folder / "model.safetensors")
    weights.pop("proj_out.weight", None)  # Tied to the token embedding.
    model.load_state_dict({_renamed(name): tensor for name, tensor in weights.items()})
    if chosen := json.loads((folder / "generation_config.json").read_bytes()).get("alignment_heads"):
        heads = torch.zeros(model.dims.n_text_layer, model.dims.n_text_head, dtype=torch.bool)
        heads[tuple(zip(*chosen, strict=True))] = True
        model.alignment_heads = heads.to_sparse()
    return model.eval()


def _renamed(name: str) -> str:
    for old, new in RENAMES.items():
        name = name.replace(old, new)
    return name
