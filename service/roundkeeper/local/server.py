"""What the private Postgres and Redis have in common."""

import signal
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, Self

from roundkeeper.local.errors import LocalError, explaining_failures
from roundkeeper.local.folders import make_data_dir
from roundkeeper.local.keeper import Keeper


class LocalServer(ABC):
    """A child of this process that keeps its files under `data_dir`. It can be stopped and started again."""

    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.expanduser().resolve()
        self._keeper: Keeper | None = None

    @property
    def pid(self) -> int:
        if self._keeper is None:
            raise LocalError(f"{self.name} is not running. Start it first.")
        return self._keeper.pid

    def start(self) -> None:
        """Returns once the server takes connections. A server that this object already runs is restarted."""
        self.stop()
        with explaining_failures(self.name, self.data_dir):
            make_data_dir(self.data_dir)
            self._keeper = Keeper(self.data_dir, self.name, self.stop_signal)
            try:
                self._launch(self._keeper)
            except BaseException:
                self.stop()
                raise

    def stop(self) -> None:
        """Returns once the server has ended. Does nothing if it is not running."""
        keeper, self._keeper = self._keeper, None
        if keeper:
            keeper.close()

    @abstractmethod
    def _launch(self, keeper: Keeper) -> None: ...

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
