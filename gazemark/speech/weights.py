"""Where a speech model's files come from: a folder that the user names, the cache, or the hub on first use."""

import hashlib
import io
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path
from tqdm import tqdm

from gazemark.platform.errors import InputError
from gazemark.platform.progress import Progress, portion

MODELS = (
    "tiny",
    "tiny.en",
    "base",
    "base.en",
    "small",
    "small.en",
    "medium",
    "medium.en",
    "large-v3-turbo",
    "large-v3",
)
FOLDER_VARIABLE = "GAZEMARK_MODELS"
CONVERTED_FILES = ("model.bin", "config.json", "tokenizer.json")
ORIGINAL_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer_config.json",
    "tokenizer.json",
    "model.safetensors",
)


def converted_model(model: str, progress: Progress) -> Path:
    """A folder in CTranslate2's format, for a model's name or folder. Once there is one, no network is used."""
    if local := _local(model, CONVERTED_FILES):
        return local
    original = _local(model, ORIGINAL_FILES)
    target = _cache() / (_fingerprint(original) if original else f"whisper-{_known(model)}")
    if not _holds(target, CONVERTED_FILES):
        original = original or _downloaded(_known(model), portion(progress, 0, 0.8))
        progress(0.8, "Preparing the speech model, which happens only once")
        _convert(original, target)
    return target


def original_model(model: str, progress: Progress) -> Path:
    """A folder in the hub's format, for a model's name or folder."""
    return _local(model, ORIGINAL_FILES) or _downloaded(_known(model), progress)


def _cache() -> Path:
    return user_cache_path("gazemark") / "speech-models-1"


def _holds(folder: Path, files: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in files)


def _short_name(model: str) -> str:
    return model.lower().removeprefix("openai/").removeprefix("whisper-")


def _local(model: str, files: tuple[str, ...]) -> Path | None:
    name = _short_name(model)
    if name not in MODELS:
        candidates = [Path(model).expanduser()]
    elif root := os.environ.get(FOLDER_VARIABLE):
        names = (f"whisper-{name}", name, f"faster-whisper-{name}", f"openai/whisper-{name}")
        candidates = [Path(root).expanduser() / folder for folder in names]
    else:
        return None
    return next((folder.resolve() for folder in candidates if _holds(folder, files)), None)


def _known(model: str) -> str:
    if (name := _short_name(model)) in MODELS:
        return name
    if Path(model).is_dir():
        raise InputError(
            f"{model}: this folder holds no Whisper model for this engine. It needs {', '.join(ORIGINAL_FILES)}; "
            f"faster-whisper also takes {', '.join(CONVERTED_FILES)}."
        )
    raise InputError(f"{model}: no such speech model or folder. The models are {', '.join(MODELS)}.")


def _fingerprint(original: Path) -> str:
    """Changes when the user puts other weights in their folder."""
    status = (original / "model.safetensors").stat()
    digest = hashlib.sha256(f"{original} {status.st_size} {status.st_mtime_ns}".encode()).hexdigest()
    return f"{original.name}-{digest[:12]}"


def _downloaded(name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False, "mininterval": 0.25})

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.total and self.total > 1e7:
                amount = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                progress(min(self.n / self.total, 1), f"Downloading the speech model '{name}': {amount}")

    repository = f"openai/whisper-{name}"
    cached = try_to_load_from_cache(repository, "model.safetensors")
    if isinstance(cached, str) and _holds(Path(cached).parent, ORIGINAL_FILES):
        return Path(cached).parent
    progress(0, f"Downloading the speech model '{name}'")
    try:
        paths = [hf_hub_download(repository, file, tqdm_class=Reporter) for file in ORIGINAL_FILES]
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise InputError(
            f"The speech model {repository} could not be downloaded ({type(error).__name__}). Without a network, "
            f"put a copy in a folder named whisper-{name} and set {FOLDER_VARIABLE} to the folder that holds it."
        ) from error
    return Path(paths[-1]).parent


def _convert(original: Path, target: Path) -> None:
    """In a process of its own, so that torch does not stay in this one. The folder appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".converting-") as scratch:
        draft = Path(scratch) / "model"
        arguments = ["--model", str(original), "--output_dir", str(draft), "--quantization", "float16"]
        arguments += ["--copy_files", "tokenizer.json", "preprocessor_config.json"]
        run = subprocess.run(
            [sys.executable, "-m", "ctranslate2.converters.transformers", *arguments],
            capture_output=True,
            text=True,
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
        )
        if run.returncode:
            cause = run.stderr.strip().rpartition("\n")[2]
            raise InputError(f"{original}: the speech model could not be converted. {cause}")
        try:
            draft.rename(target)
        except OSError:
            if not _holds(target, CONVERTED_FILES):  # Otherwise another process was quicker.
                raise
