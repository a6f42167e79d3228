"""Writes on a thread of its own, so that a client which does not read cannot stop the server."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue


class Outlet:
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._waiting = SimpleQueue[str | Future[None]]()
        self._written = 0
        self.is_broken = False
        threading.Thread(target=self._deliver, daemon=True).start()

    def put(self, text: str) -> None:
        self._waiting.put(text)

    async def drain(self, seconds: float) -> bool:
        """Whether all was written. It gives up once nothing has been read for that long."""
        self._waiting.put(end := Future[None]())
        last, written = asyncio.wrap_future(end), -1
        while not last.done() and written < self._written:
            written = self._written
            await asyncio.wait([last], timeout=seconds)
        return last.done() and not self.is_broken

    def _deliver(self) -> None:
        while isinstance(item := self._waiting.get(), str):
            try:
                self._write(item)
                self._written += 1
            except OSError:
                self.is_broken = True
        item.set_result(None)
