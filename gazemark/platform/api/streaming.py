"""Downloads in bounded memory. Under ASGI, Django would read a plain iterator to its end before sending any of it."""

from collections.abc import AsyncIterator, Generator
from typing import IO

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse

PIECE_BYTES = 2**20


def streamed(pieces: Generator[bytes, None, None], content_type: str, headers: dict[str, str]) -> StreamingHttpResponse:
    """`pieces` runs in the request's thread, so it may query the database."""

    async def each() -> AsyncIterator[bytes]:
        try:
            while (piece := await sync_to_async(lambda: next(pieces, None))()) is not None:
                yield piece
        finally:
            await sync_to_async(pieces.close)()

    return StreamingHttpResponse(each(), content_type=content_type, headers=headers)


def attachment(file: IO[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    """Send all of an open file, and close it. `name` must be plain ASCII."""

    def pieces() -> Generator[bytes, None, None]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(PIECE_BYTES), b"")

    headers = {"Content-Length": str(file.seek(0, 2)), "Content-Disposition": f'attachment; filename="{name}"'}
    return streamed(pieces(), content_type, headers)
