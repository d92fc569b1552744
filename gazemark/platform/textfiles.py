"""Text files of any size, gzipped or not, read a block at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gazemark.platform.errors import InputError

MAX_BYTES = 4 * 2**30
BLOCK_CHARACTERS = 4 * 2**20
HEAD_CHARACTERS = 256 * 2**10
GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def open_unzipped(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """The bytes of a file, through gzip where its content says so. A failure to read names the file."""
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def text_blocks(path: Path, size: int = BLOCK_CHARACTERS) -> Iterator[str]:
    """Runs of whole lines, with every line end as a line feed."""
    with open_unzipped(path) as file, io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace") as text:
        total = 0
        while block := text.read(size):
            rest = text.readline(BLOCK_CHARACTERS)
            if len(rest) == BLOCK_CHARACTERS:
                raise InputError(f"{path}: a line is longer than {BLOCK_CHARACTERS // 2**20} MiB.")
            total += len(block) + len(rest)
            if total > MAX_BYTES:
                raise InputError(f"{path}: holds more than {MAX_BYTES // 2**30} GiB of text. Split it.")
            yield block + rest


def head_text(path: Path) -> str:
    """The first lines of a file: enough to tell its format."""
    return next(text_blocks(path, HEAD_CHARACTERS), "")
