"""Requests with a token, sent again where that is safe."""

import json
import os
import random
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import urllib3
from urllib3 import BaseHTTPResponse

from gazemark_client.errors import GazemarkError

Result = TypeVar("Result")

PASSING_STATUSES = (429, 502, 503, 504)
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.5, 30.0
PAGE_ROWS = 1000


@cache
def _pool(process: int) -> urllib3.PoolManager:
    """One for each process: a data loader's forked workers must not share their parent's sockets."""
    return urllib3.PoolManager(maxsize=8, retries=False)


@dataclass(frozen=True, repr=False)
class Transport:
    """Paths are relative to `base`."""

    base: str
    token: str
    retries: int
    timeout: float

    def request(
        self,
        method: str,
        path: str,
        read: Callable[[BaseHTTPResponse], Result],
        *,
        repeatable: bool = True,
        **options: Any,
    ) -> Result:
        """`read` takes the answer's body, so that one which breaks off is asked for again too."""
        for attempt in count():
            wait = min(FIRST_WAIT_SECONDS * 2**attempt, LONGEST_WAIT_SECONDS) * random.uniform(0.5, 1)
            try:
                answer = self._open(method, path, options)
                try:
                    if 200 <= answer.status < 300:
                        return read(answer)
                    failure = _refusal(answer)
                finally:
                    # A connection that was read to its end has gone back to the pool by now.
                    answer.close()
                again = answer.status in PASSING_STATUSES and (repeatable or answer.status == 429)
                if (asked := answer.headers.get("Retry-After", "")).isdecimal():
                    wait = min(float(asked), LONGEST_WAIT_SECONDS)
            except urllib3.exceptions.HTTPError as error:
                failure = GazemarkError(f"{urlsplit(self.base).netloc} cannot be reached: {error}", code="offline")
                unsent = isinstance(error, urllib3.exceptions.ConnectTimeoutError)
                again = (repeatable or unsent) and not isinstance(error, urllib3.exceptions.SSLError)
            if not again or attempt >= self.retries:
                break
            time.sleep(wait)
        raise failure

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", with_query(path, query), _json)

    def post(self, path: str, *, repeatable: bool, **options: Any) -> Any:
        return self.request("POST", path, _json, repeatable=repeatable, **options)

    def content(self, path: str, **query: Any) -> bytes:
        return self.request("GET", with_query(path, query), lambda answer: answer.read())

    def pages(self, path: str, **query: Any) -> Iterator[Any]:
        """Every row of a list."""
        page = self.get(path, **{"limit": PAGE_ROWS, **query})
        yield from page["results"]
        while page["next"]:
            # Behind a proxy the link may name another host, which must not get the token.
            page = self.get(f"{path}?{urlsplit(page['next']).query}")
            yield from page["results"]

    def _open(self, method: str, path: str, options: Mapping[str, Any]) -> BaseHTTPResponse:
        headers = {"Authorization": f"Bearer {self.token}", "User-Agent": "gazemark-client"}
        return _pool(os.getpid()).request(
            method,
            self.base + path,
            **{**options, "headers": headers | options.get("headers", {})},
            timeout=urllib3.Timeout(connect=10, read=self.timeout),
            redirect=False,
            preload_content=False,
        )


def with_query(path: str, query: Mapping[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _json(answer: BaseHTTPResponse) -> Any:
    try:
        return json.loads(answer.read() or "null")
    except ValueError:
        raise GazemarkError("The answer is not JSON. Check that this is a Gazemark server.", answer.status) from None


def _refusal(answer: BaseHTTPResponse) -> GazemarkError:
    try:
        error = json.loads(answer.read())["error"]
        return GazemarkError(error["message"], answer.status, error["code"])
    except (ValueError, KeyError, TypeError):
        moved = f" It points to {answer.headers['Location']}." if "Location" in answer.headers else ""
        return GazemarkError(f"The server answered {answer.status}.{moved}", answer.status)
