"""Paths that a user's file names."""

from pathlib import Path

from gazemark.platform.errors import InputError


def named_path(folder: Path, name: str, within: Path | None, keep_name: bool = False) -> Path:
    """The path that `name` stands for, which need not exist. Links are followed before `within` is checked.

    With `keep_name`, a file that is a link is given by its own name, beside which its sidecars lie.
    """
    try:
        written = folder / name.replace("\\", "/")
        path = written.parent.resolve() / written.name if keep_name else written.resolve()
        if within is not None and not path.resolve().is_relative_to(within.resolve()):
            raise InputError(f'"{name}" lies outside the upload.')
        path.exists()  # Raises for a name that the file system cannot hold.
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f'"{name[:200]}" is not a usable path.') from error
    return path


def refuse_links_out(folder: Path, within: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_symlink():
            named_path(folder, str(path.relative_to(folder)), within)
