"""Finds the files under a path, inside zips too, without unpacking anything to a named place on disk."""

import os
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PureWindowsPath
from typing import IO

from gazemark.platform.errors import InputError
from gazemark.studies import limits

DAMAGED_ZIP = "the zip is damaged or cut short"

Opener = Callable[[], IO[bytes]]
Unpacker = Callable[[IO[bytes]], IO[bytes]]


class UnreadableError(Exception):
    """Why a file cannot be used, in words that quote nothing from the file."""


class NotAnImageError(UnreadableError):
    """A file that is sound but holds nothing to import."""


class FileError(InputError):
    def __init__(self, source: "SourceFile", cause: str) -> None:
        super().__init__(f"{source.location}: {cause}")
        self.source, self.cause = source, cause


@dataclass(frozen=True, eq=False, slots=True)
class SourceFile:
    """A file on disk or in a zip."""

    name: str
    """From the root of the import, with forward slashes. A zip counts as a folder."""
    location: str
    """The same from the working directory, for messages."""
    size: int
    open: Opener
    shelf: "Shelf"
    archive: "SourceFile | None" = None
    """The outermost zip that holds it."""
    entry: int | None = None
    """Its position among that zip's files."""

    @contextmanager
    def reading(self, failure: str) -> Iterator[None]:
        """Blames this file for whatever a parser raises. Parsers' own messages are dropped: they quote the file."""
        try:
            yield
        except FileError:
            raise
        except UnreadableError as error:
            raise FileError(self, str(error)) from None
        except PermissionError:
            raise FileError(self, "permission to read it was denied") from None
        except Exception:
            raise FileError(self, failure) from None

    @contextmanager
    def seekable(self, unpack: Unpacker | None = None, limit: int = limits.FILE_PIXEL_BYTES) -> Iterator[IO[bytes]]:
        """The first `limit` bytes, for reading in any order. A compressed stream is unpacked once and kept a while."""
        if unpack is None and self.archive is None:
            with self.open() as file:
                yield file
        else:
            with self.shelf.lock:
                yield self.shelf.unpacked(self.open, unpack, limit)


class Shelf:
    """The few zips and unpacked files in use. Dropping one closes it; unpacked ones have no name on disk."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.zip = lru_cache(maxsize=8)(_open_zip)
        self.unpacked = lru_cache(maxsize=4)(_unpack)

    def close(self) -> None:
        self.zip.cache_clear()
        self.unpacked.cache_clear()


def files_under(path: Path, shelf: Shelf) -> list[SourceFile]:
    """The file itself, or those in the folder and below it, in order of name."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    found = []
    for file in _walk(path) if path.is_dir() else [path]:
        name = file.relative_to(path).as_posix() if file != path else path.name
        found.append(SourceFile(name, str(file), file.stat().st_size, partial(_open_file, file), shelf))
        if len(found) > limits.FILES:
            raise InputError(f"{path}: it holds more than {limits.FILES:,} files. Import it in parts.")
    return found


def is_clutter(name: str) -> bool:
    """What operating systems and version control leave in folders."""
    parts = name.split("/")
    return parts[-1].startswith("._") or not {"__MACOSX", ".git"}.isdisjoint(parts)


def escapes(name: str) -> bool:
    """Whether a relative path could lead outside its folder, on any operating system."""
    path = PureWindowsPath(name)
    return bool(path.anchor) or ".." in path.parts or "\0" in name


def zip_members(archive: SourceFile, nested: bool = True) -> list[SourceFile]:
    """The files of a zip and of the zips in it. One that breaks a limit is refused whole, before it is unpacked."""
    members: list[SourceFile] = []
    unpacked = 0

    def add(container: SourceFile, depth: int) -> None:
        nonlocal unpacked
        if depth > limits.ZIP_DEPTH:
            raise UnreadableError(f"it holds zips within zips more than {limits.ZIP_DEPTH} deep")
        entries = [entry for entry in archive.shelf.zip(container).infolist() if not entry.is_dir()]
        unpacked += sum(entry.file_size for entry in entries)
        _check_zip(entries, len(members), unpacked, archive.size)
        for entry in entries:
            inner = entry.filename.replace("\\", "/")
            name, location = f"{container.name}/{inner}", f"{container.location}/{inner}"
            opener = partial(_open_member, container, entry)
            member = SourceFile(name, location, entry.file_size, opener, archive.shelf, archive, len(members))
            if nested and inner.lower().endswith(".zip") and not is_clutter(inner) and _opens(member):
                add(member, depth + 1)
            else:
                members.append(member)

    with archive.reading(DAMAGED_ZIP):
        add(archive, 1)
    return members


def _opens(inner: SourceFile) -> bool:
    """A damaged zip within a zip is one bad file."""
    try:
        inner.shelf.zip(inner)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return False
    return True


def _check_zip(entries: list[zipfile.ZipInfo], files_before: int, unpacked: int, packed: int) -> None:
    if files_before + len(entries) > limits.FILES:
        raise UnreadableError(f"it holds more than {limits.FILES:,} files")
    if unpacked > limits.UPLOAD_BYTES:
        raise UnreadableError(f"it unpacks to more than {limits.UPLOAD_BYTES // limits.GIB} GiB")
    if unpacked > max(limits.ZIP_RATIO_FREE_BYTES, limits.ZIP_RATIO * packed):
        raise UnreadableError(f"it unpacks to more than {limits.ZIP_RATIO} times its size, as a zip bomb does")
    if any(escapes(entry.filename) for entry in entries):
        raise UnreadableError("a path in it leads outside the zip")
    if any(entry.flag_bits & 1 for entry in entries):
        raise UnreadableError("it is protected by a password; unpack it first")
    # Python puts no bound on what one read of a bzip2 or LZMA entry unpacks to.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise UnreadableError("it is compressed by a method other than Deflate; unpack it first")


def _walk(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed is given as a file, to fail alone when it is opened."""
    visited = set()
    refusals: list[OSError] = []
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=refusals.append):
        real = os.path.realpath(parent)
        folders[:] = [] if real in visited else sorted(folders)
        if real not in visited:
            yield from (file for name in sorted(names) if (file := Path(parent, name)).is_file())
        visited.add(real)
    yield from (Path(refusal.filename) for refusal in refusals)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_zip(source: SourceFile) -> zipfile.ZipFile:
    if source.archive is None:
        return zipfile.ZipFile(source.location)
    return zipfile.ZipFile(_unpack(source.open, None, source.size))


def _open_member(container: SourceFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    with container.shelf.lock:
        return container.shelf.zip(container).open(entry)


def _unpack(opener: Opener, unpack: Unpacker | None, limit: int) -> IO[bytes]:
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the shelf holds it)
    with opener() as packed:
        stream = unpack(packed) if unpack else packed
        while piece := stream.read(min(limits.MIB, limit - spool.tell())):
            spool.write(piece)
    return spool
