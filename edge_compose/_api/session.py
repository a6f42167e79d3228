"""One text field that keeps its own ghost text. The state machine is the runtime's."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Unpack

from ..shared import checks, native
from ..shared.errors import InputError
from .connection import Connection
from .field import ContextOptions, TextField, around_cursor
from .suggestion import Suggestion


@dataclass(frozen=True, slots=True)
class View:
    """What to draw for the latest text."""

    ghost: Suggestion | None
    candidates: tuple[Suggestion, ...]
    pending: bool
    """An answer is still to come."""
    correction: Suggestion | None = None
    """What a space would put in place of the word that ends the text."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Delete `replaces` characters before the cursor and `replaces_after` behind, insert `text`."""

    replaces: int
    text: str
    replaces_after: int = 0


class Session(TextField):
    """Made by `Composer.session`. Any thread may call it."""

    def __init__(
        self,
        connection: Connection,
        goal: native.Goal,
        candidates: int,
        corrects: bool,
        on_change: Callable[[View], object] | None,
        **context: Unpack[ContextOptions],
    ) -> None:
        if on_change is not None and not callable(on_change):
            raise InputError("on_change must be a function that takes the view.")
        self._connection = connection
        self._native = native.Session(connection.composer, goal, candidates, corrects)
        self._on_change = on_change
        self._waiters: list[Callable[[], object]] = []
        self._is_listening = False
        super().__init__(self._native, context)
        if on_change is not None:
            self._listen()

    @property
    def view(self) -> View:
        return _view(self._native.view())

    def edit(self, before: str, after: str = "") -> None:
        """Report the text around the cursor, after every change of either. It never blocks.

        If the writer typed along the ghost text, that shrinks before this returns. Otherwise it
        goes at once, and an answer follows.
        """
        self._native.edit(*around_cursor("before", before, after))

    def press(self, key: str, touch: tuple[float, float] | None = None) -> Edit:
        """The edit for one key: a character, or "\\b". Apply it, then call `edit`. It never blocks.

        Usually it only writes the key. It also corrects, undoes, and minds the space after a pick.
        `touch` is where the tap fell, in the units of the composer's `keyboard`.
        """
        point = None if touch is None else checks.coordinates("touch", touch, "x", "y")
        return Edit(*self._native.press(checks.utf8(checks.text("key", key)), point))

    def take(self, words: int | None = None) -> Edit | None:
        """The edit that writes the ghost text, or its first pieces. Apply it, then call `edit`."""
        taken = self._native.take(0 if words is None else checks.count("words", words, 1))
        return taken and Edit(*taken)

    def pick(self, index: int) -> Edit | None:
        """The edit that writes this one of the view's candidates. Apply it, then call `edit`."""
        picked = self._native.pick(checks.count("index", index, 0))
        return picked and Edit(*picked)

    def correct(self) -> Edit | None:
        """The edit that corrects the word before a space or a mark is typed. It never blocks.

        Apply it, add the key, then call `edit`. If the word comes back, it is not corrected again.
        """
        correction = self._native.correct()
        return correction and Edit(*correction)

    def undo(self) -> Edit | None:
        """For Backspace: the edit that takes back a correction and the key just after it."""
        undone = self._native.undo()
        return undone and Edit(*undone)

    def dismiss(self) -> None:
        """Hide the ghost text. Its first word is not offered again in that place."""
        self._native.dismiss()

    def pause(self) -> None:
        """Hide everything until the next `edit`: for lost focus, a selection, or a busy IME."""
        self._native.pause()

    def wait(self, timeout: float | None = None) -> View:
        """The view once nothing is pending, or as it is after `timeout` seconds."""
        seconds = checks.number("timeout", timeout)
        return _view(self._native.wait(None if seconds is None else seconds * 1e3))

    async def settled(self) -> View:
        """`wait` for asyncio."""
        import asyncio  # slow to load, and most hosts do without

        loop, changed = asyncio.get_running_loop(), asyncio.Event()
        while self._native.is_pending():
            self._listen()
            changed.clear()
            self._waiters.append(lambda: loop.call_soon_threadsafe(changed.set))
            if self._native.is_pending():  # or the change came before there was a waiter
                await changed.wait()
        return self.wait(0)

    def close(self) -> None:
        """Wipe the text and its cache. `on_change` is not called again."""
        self._on_change = None
        super().close()

    def _listen(self) -> None:
        with self._updating:
            if not self._is_listening:
                self._native.listen(self._connection.requests.add_listener(self))
                self._is_listening = True

    def _view_changed(self) -> None:
        while self._waiters:
            with contextlib.suppress(RuntimeError):  # its loop has been closed
                self._waiters.pop()()
        if on_change := self._on_change:
            on_change(self.view)


def _view(fields: "native._View") -> View:
    ghost, candidates, pending, correction = fields
    return View(
        ghost and Suggestion(*ghost),
        tuple(Suggestion(*one) for one in candidates),
        pending,
        correction and Suggestion(*correction),
    )
