"""Reads on a thread of its own, which sleeps until the client writes."""

import asyncio
import threading
from typing import BinaryIO

from .faults import RpcError
from .framing import read_messages


class Inlet:
    def __init__(self, source: BinaryIO) -> None:
        self._loop = asyncio.get_running_loop()
        self._read = asyncio.Queue[bytes | RpcError | None]()
        self._room = threading.Semaphore()  # or a flood of messages could fill the memory
        threading.Thread(target=self._fetch, args=[source], daemon=True).start()

    async def get(self) -> bytes | RpcError | None:
        """None once the input has ended."""
        message = await self._read.get()
        self._room.release()
        return message

    def _fetch(self, source: BinaryIO) -> None:
        try:
            for message in read_messages(source):
                self._room.acquire()
                self._loop.call_soon_threadsafe(self._read.put_nowait, message)
        finally:
            self._loop.call_soon_threadsafe(self._read.put_nowait, None)
