"""The launcher's one kind of failure."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class LocalError(Exception):
    """A private server cannot start. The message gives a person the cause and the fix."""


@contextmanager
def explaining_failures(server: str, data_dir: Path) -> Iterator[None]:
    """Turns what the operating system refuses into a `LocalError`."""
    try:
        yield
    except OSError as error:
        raise LocalError(
            f"Cannot run {server} in {data_dir}: {error}. "
            "Choose a data directory that you can write to, with --data-dir."
        ) from error
