from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from gazemark.platform.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, drawn only where that is a terminal."""
    with tqdm(total=1.0, bar_format="{percentage:3.0f}% {bar:24} {desc}", disable=None, leave=False) as bar:

        def show(fraction: float, message: str) -> None:
            bar.n = fraction
            bar.set_description_str(message)

        yield show
