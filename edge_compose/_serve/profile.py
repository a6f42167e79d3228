"""Our own requests that learn and forget."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .._api.composer import Composer
from ..shared import checks
from ..shared.errors import InputError, ProfileError
from .loader import Loader
from .protocol import Params, Requests, arguments

T = TypeVar("T")


class Profile:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        # They may wait for another process. One thread keeps them in order.
        self._thread = ThreadPoolExecutor(1)
        self.requests: Requests = {
            "edgeCompose/learn": self._learn,
            "edgeCompose/forget": self._forget,
        }

    async def _learn(self, params: Params) -> Params:
        given = arguments(params, "text", "subject", "previous", "to", "cc", "onlyNew")
        text = checks.text("text", given.pop("text", None))
        return {"stored": await self._write(lambda composer: composer.learn(text, **given))}

    async def _forget(self, params: Params) -> Params:
        given = arguments(params, "text", "all")
        # A text that was left out by mistake must not empty the profile.
        if checks.flag("all", given.get("all", False)) == ("text" in given):
            raise InputError('Give either a text or "all": true.')
        given.pop("all", None)
        gone = await self._write(lambda composer: composer.forget(**given))
        others = {kind: count for kind, count in vars(gone).items() if count and kind != "mails"}
        return {"changed": gone.mails} | others

    async def _write(self, change: Callable[[Composer], T]) -> T:
        composer = await self._loader.composer()
        if composer.profile is None:
            raise ProfileError("The server uses no profile. Start it with --profile DIR.")
        return await asyncio.wrap_future(self._thread.submit(change, composer))
