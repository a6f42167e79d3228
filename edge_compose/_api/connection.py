"""What a composer shares with its drafts and sessions."""

import weakref

from ..shared import native
from .requests import Requests


class Connection:
    """A native composer and its delivery thread. They close once nothing refers to this."""

    def __init__(self, composer: native.Composer) -> None:
        self.composer = composer
        self.requests = Requests(composer)
        # It also runs at exit, so that no pass outlives the interpreter.
        weakref.finalize(self, _close, self.composer, self.requests)

    def close(self) -> None:
        _close(self.composer, self.requests)


def _close(composer: native.Composer, requests: Requests) -> None:
    composer.close()
    requests.finish()
