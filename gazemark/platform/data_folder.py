"""The folder that holds an installation's database, files and secret."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_data_folder() -> Path:
    folder = Path(os.environ.get("GAZEMARK_DATA_DIR") or user_data_path("gazemark")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Create `path` for its owner alone, in case the folder was made by someone who left it open."""
    # Opening an existing SQLite file, even to touch it, would drop this process's locks on it.
    if not path.exists():
        path.touch(mode=0o600)
    return path


def stored_secret(folder: Path) -> str:
    with FileLock(folder / "secret.lock"):
        file = private_file(folder / "secret")
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(48))
        return file.read_text()
