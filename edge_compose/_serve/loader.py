"""The composer, loaded in the background: a first bundle takes minutes to build."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from .._api.composer import Composer
from ..shared.errors import EdgeComposeError
from .faults import explained


class Loader:
    def __init__(self, load: Callable[[], Composer], defaults: Mapping[str, Any]) -> None:
        self._load = load
        self._composer: Composer | None = None
        self.defaults = defaults
        """The arguments of a session, unless the client or a mail gives others."""
        self.failure = ""
        # A lock lets its waiters go in order, so early requests are not overtaken.
        self._gate = asyncio.Lock()

    async def load(self) -> None:
        async with self._gate:
            try:
                composer = await asyncio.to_thread(self._load)
                composer.session(**self.defaults).close()  # a bad option fails now, and once
                self._composer = composer
            except Exception as error:
                self.failure = explained(error).message

    async def composer(self) -> Composer:
        async with self._gate:
            if self._composer is None:
                raise EdgeComposeError(self.failure)
            return self._composer

    def close(self) -> None:
        if self._composer:
            self._composer.close()
