"""What a composer shares with its drafts and sessions."""

import weakref

from . import _native
from ._requests import Requests


class Connection:
    """A native composer and its delivery thread. They close once nothing refers to this."""

    def __init__(self, native: _native.Composer) -> None:
        self.native = native
        self.requests = Requests(native)
        # It also runs at exit, so that no pass outlives the interpreter.
        weakref.finalize(self, _close, self.native, self.requests)

    def close(self) -> None:
        _close(self.native, self.requests)


def _close(native: _native.Composer, requests: Requests) -> None:
    native.close()
    requests.finish()
