"""Futures and listeners. The runtime's worker never runs Python, so a thread here does."""

import itertools
import logging
import threading
import weakref
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from ..shared import native
from .suggestion import Suggestion

T = TypeVar("T")

_log = logging.getLogger("edge_compose")


class Request(Future[T]):
    """A `concurrent.futures.Future` that asyncio code may also await."""

    def __await__(self) -> Generator[Any, None, T]:
        import asyncio  # slow to load, and most hosts do without

        return asyncio.wrap_future(self).__await__()


class Listener(Protocol):
    def _view_changed(self) -> None: ...


class Requests:
    def __init__(self, composer: native.Composer) -> None:
        self._composer = composer
        self._tickets = itertools.count(1)
        self._futures: dict[int, tuple[Future[Any], Callable[[list[Suggestion]], Any]]] = {}
        self._listeners = weakref.WeakValueDictionary[int, Listener]()
        self._unstarted = threading.Lock()
        self._thread: threading.Thread | None = None

    def submit(
        self, send: Callable[[int], object], result_of: Callable[[list[Suggestion]], T]
    ) -> Request[T]:
        ticket, future = next(self._tickets), Request[T]()
        self._futures[ticket] = future, result_of
        try:
            send(ticket)
        except BaseException:
            self._futures.pop(ticket, None)
            raise
        self._start()
        return future

    def add_listener(self, listener: Listener) -> int:
        """Returns its ticket. It is not kept alive."""
        ticket = next(self._tickets)
        self._listeners[ticket] = listener
        self._start()
        return ticket

    def finish(self) -> None:
        """Wait for the last answers of a closed composer, unless a callback is closing it."""
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def _start(self) -> None:
        if self._unstarted.acquire(blocking=False):
            thread = threading.Thread(target=self._deliver, name="edge_compose", daemon=True)
            thread.start()
            self._thread = thread

    def _deliver(self) -> None:
        while self._deliver_one():
            pass

    def _deliver_one(self) -> bool:
        """A call of its own, so that no suggestion stays referenced while the thread waits."""
        answer = self._composer.next_answer()
        if answer is None:
            return False
        ticket, result = answer
        future, result_of = self._futures.pop(ticket, (None, list))
        try:
            if listener := self._listeners.get(ticket):
                listener._view_changed()
            elif future is None or not future.set_running_or_notify_cancel():
                pass
            elif isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result_of([Suggestion(*fields) for fields in result]))
        except BaseException as error:  # Future passes on a callback's SystemExit
            _log.error("A callback raised %s.", type(error).__name__)
        return True
