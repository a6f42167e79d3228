"""Writes on a thread of its own, so that a client which does not read cannot stop the server."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class Outlet:
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._thread = ThreadPoolExecutor(1)
        self._written = 0
        self.is_broken = False

    def put(self, text: str) -> None:
        self._thread.submit(self._deliver, text)

    async def drain(self, seconds: float) -> bool:
        """Whether all was written. It gives up once nothing has been read for that long."""
        last = asyncio.wrap_future(self._thread.submit(lambda: None))
        written = -1
        while not last.done() and written < self._written:
            written = self._written
            await asyncio.wait([last], timeout=seconds)
        return last.done() and not self.is_broken

    def _deliver(self, text: str) -> None:
        try:
            self._write(text)
            self._written += 1
        except OSError:
            self.is_broken = True
