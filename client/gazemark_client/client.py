"""One project of a Gazemark server, as a token reaches it."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from gazemark_client import transfers
from gazemark_client.errors import GazemarkError
from gazemark_client.shapes import Change, Imported, Label, Runs, Split
from gazemark_client.transport import PAGE_ROWS, Transport

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from gazemark_client.dataset import Dataset, Sample


class Client:
    """`url` and `token` default to GAZEMARK_URL and GAZEMARK_TOKEN. `progress` defaults to bars on a terminal only."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        retries: int = 6,
        timeout: float = 120,
        progress: bool | None = None,
    ) -> None:
        url, token = url or os.environ.get("GAZEMARK_URL", ""), token or os.environ.get("GAZEMARK_TOKEN", "")
        if not url.startswith(("http://", "https://")):
            raise GazemarkError("Give the server's address, with http:// or https://, as `url` or in GAZEMARK_URL.")
        if not token:
            raise GazemarkError("Give a token from the project's API tokens page, as `token` or in GAZEMARK_TOKEN.")
        server = Transport(f"{url.rstrip('/')}/api/v1/", token.strip(), retries, timeout)
        self.project: dict[str, Any] = server.get("projects/")["results"][0]
        self.api = replace(server, base=f"{server.base}projects/{self.project['id']}/")
        """For the routes that have no method here: `client.api.pages("studies/", modality="CT")`."""
        self._hidden = None if progress is None else not progress

    def labels(self, **filters: str | float) -> Iterator[Label]:
        """The accepted labels. One that changes while you read may come twice."""
        yield from self._bar(self.api.pages("labels/", **filters), desc="Labels", unit=" labels")

    def dataframe(self, **filters: str | float) -> "pd.DataFrame":
        """The accepted labels, a row each."""
        from gazemark_client.frames import label_frame

        return label_frame(self.labels(**filters))

    def mask(self, label_id: str) -> Runs:
        return self.api.get(f"labels/{label_id}/mask/")["runs"]

    def pixels(self, series_id: str) -> "NDArray[Any]":
        """Slices, rows and columns, rescaled."""
        from gazemark_client.dataset import read_pixels

        return read_pixels(self.api, series_id)

    def changes(self, cursor: int = 0, *, follow: bool = False, interval: float = 2) -> Iterator[Change]:
        """What was accepted, changed or retracted. Keep the last `sequence` as the cursor for next time.

        With `follow` it never ends, and asks again every `interval` seconds.
        """
        while True:
            page = self.api.get("changes/", cursor=cursor, limit=PAGE_ROWS)
            yield from page["results"]
            cursor = page["cursor"]
            if not page["more"]:
                if not follow:
                    return
                time.sleep(interval)

    def import_labels(
        self, labels: Iterable[Mapping[str, Any]] | str | os.PathLike[str], *, accept: bool = False, finding: str = ""
    ) -> Imported:
        """Rows, or the path of a labels CSV: all or none. `finding` is for rows that name none."""
        if isinstance(labels, str | os.PathLike):
            file = (Path(labels).name, Path(labels).read_bytes())
            form = {"file": file, "accept": str(accept).lower(), "finding": finding}
            return self.api.post("labels/import/", repeatable=True, fields=form)
        body = {"labels": [_plain(row) for row in labels], "accept": accept, "finding": finding}
        return self.api.post("labels/import/", repeatable=True, json=body)

    def upload(self, path: str | os.PathLike[str]) -> dict[str, Any]:
        """Import a file or a folder, of images or of recordings, and wait for that.

        The result has counts or `readings`, and `failures`: each file that could not be read, with the cause.
        """
        return transfers.upload(self.api, Path(os.path.abspath(path)), self._bar)  # noqa: PTH100  A link keeps its name.

    def version(self, version: int | str) -> dict[str, Any]:
        """A dataset version by its number, or the newest of a name, once it is built."""
        asked = {"number" if isinstance(version, int) else "name": version}
        if not (found := self.api.get("datasets/", limit=1, **asked)["results"]):
            raise GazemarkError(f"{self.project['name']} has no dataset version {version!r}.", 404, "not_found")
        return transfers.wait_for(self.api, f"datasets/{found[0]['id']}/", "Dataset version", self._bar)

    def dataset(
        self, version: int | str, split: Split | None = None, transform: "Callable[[Sample], Any] | None" = None
    ) -> "Dataset":
        """A map-style dataset with an item for each series."""
        from gazemark_client.dataset import Dataset

        return Dataset(self.api, self.version(version), split, transform)

    def export(
        self, format: str, path: str | os.PathLike[str], version: int | str | None = None, **options: Any
    ) -> dict[str, Any]:
        """Export a version, or today's accepted labels, to a file. The result's `omitted` says what it cannot hold."""
        body = {"format": format, "version": None if version is None else self.version(version)["id"], **options}
        route = f"exports/{self.api.post('exports/', repeatable=False, json=body)['id']}/"
        export = transfers.wait_for(self.api, route, "Exporting", self._bar)
        target = Path(path, export["file_name"]) if Path(path).is_dir() else Path(path)
        transfers.download(self.api, f"{route}download/", target, self._bar)
        return {**export, "path": target}

    def _bar(self, *rows: Iterable[Any], **options: Any) -> Any:
        return tqdm(*rows, disable=self._hidden, delay=0.5, **options)


def _plain(row: Mapping[str, Any]) -> dict[str, Any]:
    """Rows often come from numpy or pandas, with numbers of their own kinds and NaN for what is missing."""
    values = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in row.items()}
    given = {name: value for name, value in values.items() if value is not None and value == value}
    return {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in given.items()}
