from collections.abc import Generator, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from rest_framework.request import Request

from gazemark.platform.api.base import ProjectViewSet
from gazemark.platform.api.streaming import streamed

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
    "zip": "application/zip",
    "md": "text/markdown; charset=utf-8",
}
PIECE_BYTES = 2**16


class DownloadsViewSet(ProjectViewSet):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may name the type of the file that it wants."""
        return super().perform_content_negotiation(request, force=True)


def media_type(name: str) -> str:
    return MEDIA_TYPES[name.rpartition(".")[2]]


def download(pieces: Iterator[bytes], name: str) -> StreamingHttpResponse:
    def gathered() -> Generator[bytes, None, None]:
        """Each piece sent costs a change of threads."""
        waiting = bytearray()
        for piece in pieces:
            waiting += piece
            if len(waiting) >= PIECE_BYTES:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)

    return streamed(gathered(), media_type(name), {"Content-Disposition": f'attachment; filename="{name}"'})
