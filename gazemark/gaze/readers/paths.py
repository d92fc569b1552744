"""Paths that a user's file names."""

from pathlib import Path

from gazemark.platform.errors import InputError


def named_path(folder: Path, name: str, within: Path | None) -> Path:
    """The path that `name` stands for, which need not exist. Links are followed before `within` is checked."""
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        if within is not None and not path.is_relative_to(within.resolve()):
            raise InputError(f'"{name}" lies outside the upload.')
        path.exists()  # Raises for a name that the file system cannot hold.
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f'"{name[:200]}" is not a usable path.') from error
    return path


def refuse_links_out(folder: Path, within: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_symlink():
            named_path(folder, str(path.relative_to(folder)), within)
