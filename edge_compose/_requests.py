"""Futures for `Draft.request`. The runtime's worker never runs Python, so a thread here does."""

import itertools
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future

from . import _native
from ._errors import DeviceError
from ._suggestion import Suggestion

_log = logging.getLogger("edge_compose")


class Requests:
    def __init__(self, composer: _native.Composer) -> None:
        self._composer = composer
        self._tickets = itertools.count(1)
        self._futures: dict[int, Future[Suggestion | None]] = {}
        self._unstarted = threading.Lock()
        self._thread: threading.Thread | None = None

    def submit(self, send: Callable[[int], object]) -> Future[Suggestion | None]:
        ticket = next(self._tickets)
        future = self._futures[ticket] = Future()
        try:
            send(ticket)
        except BaseException:
            self._futures.pop(ticket, None)
            raise
        if self._unstarted.acquire(blocking=False):
            thread = threading.Thread(target=self._deliver, name="edge_compose", daemon=True)
            thread.start()
            self._thread = thread
        return future

    def finish(self) -> None:
        """Wait for the last answers of a closed composer, unless a callback is closing it."""
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def _deliver(self) -> None:
        while self._deliver_one():
            pass

    def _deliver_one(self) -> bool:
        """A call of its own, so that no suggestion stays referenced while the thread waits."""
        answer = self._composer.next_answer()
        if answer is None:
            return False
        ticket, result = answer
        future = self._futures.pop(ticket, None)
        if future is None or not future.set_running_or_notify_cancel():
            return True
        try:
            if isinstance(result, str):
                future.set_exception(DeviceError(result))
            else:
                future.set_result(Suggestion(*result[0]) if result else None)
        except BaseException as error:  # Future passes on a callback's SystemExit
            _log.error("A request's callback raised %s.", type(error).__name__)
        return True
