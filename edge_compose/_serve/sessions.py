"""Our own requests, which give a program that is no editor the sessions of the Python API."""

import asyncio
from collections.abc import Awaitable, Callable

from .._api.session import Edit, Session, View
from .._api.suggestion import Suggestion
from ..shared import checks
from ..shared.errors import InputError
from .loader import Loader
from .protocol import Params, Protocol, Requests, arguments
from .text import utf16_size

MOST_SESSIONS = 100

_CONTEXT = "subject", "previous", "to", "cc", "sender", "language", "field"
_OPTIONS = "style", "minChars", "maxWords", "threshold", "candidates", "correct"
_REPLACEABLE = 1000  # the runtime reads no more of the text before the cursor


class _Field:
    """A session, as JSON. It counts `replaces` in UTF-16 units, as LSP counts everything."""

    def __init__(self, name: str, session: Session) -> None:
        self._name, self.session = name, session
        self._edits = 0
        self._before = self._after = ""
        self._pressed = ""  # the text before the cursor, with the keys since the last edit
        self._is_closed = False

    def edit(self, before: str, after: str) -> None:
        self.session.edit(before, after)
        self._edits += 1
        self._before = self._pressed = before[-_REPLACEABLE:]
        self._after = after[:_REPLACEABLE]

    def press(self, key: str) -> Params:
        edit = self.session.press(key)
        cut = max(len(self._pressed) - edit.replaces, 0)
        replaced, self._pressed = self._pressed[cut:], self._pressed[:cut] + edit.text
        return {"replaces": max(utf16_size(replaced), edit.replaces), "text": edit.text}

    def view(self) -> Params:
        return self._described(self.session.view)

    async def settled(self) -> Params:
        view = await self.session.settled()
        if self._is_closed:
            raise InputError("The session was closed meanwhile.")
        return self._described(view)

    def _described(self, view: View) -> Params:
        return {
            "session": self._name,
            "edits": self._edits,
            "ghost": view.ghost and self._suggestion(view.ghost),
            "candidates": list(map(self._suggestion, view.candidates)),
            "correction": view.correction and self._suggestion(view.correction),
            "pending": view.pending,
        }

    def spelled(self, edit: Edit | Suggestion) -> Params:
        replaced = self._before[len(self._before) - edit.replaces :]
        rest = utf16_size(self._after[: edit.replaces_after])
        return {"replaces": utf16_size(replaced), "text": edit.text} | (
            {"replacesAfter": rest} if rest else {}
        )

    def close(self) -> None:
        self.session.close()
        self._is_closed = True

    def _suggestion(self, one: Suggestion) -> Params:
        return self.spelled(one) | {
            "words": one.words,
            "confidences": one.confidences,
            "sure": one.sure,
        }


def _named(params: Params, *names: str) -> tuple[str, Params]:
    given = arguments(params, "session", *names)
    return checks.text("session", given.pop("session", None)), given


class Sessions:
    def __init__(self, loader: Loader, protocol: Protocol) -> None:
        self._loader, self._protocol = loader, protocol
        self._fields: dict[str, _Field] = {}
        self.requests: Requests = {
            "edgeCompose/open": self._open,
            "edgeCompose/edit": self._edit,
            "edgeCompose/press": self._press,
            "edgeCompose/view": self._view,
            "edgeCompose/update": self._call(Session.update, *_CONTEXT),
            "edgeCompose/take": self._call(Session.take, "words"),
            "edgeCompose/pick": self._call(lambda one, index=None: one.pick(index), "index"),
            "edgeCompose/correct": self._call(Session.correct),
            "edgeCompose/undo": self._call(Session.undo),
            "edgeCompose/dismiss": self._call(Session.dismiss),
            "edgeCompose/pause": self._call(Session.pause),
            "edgeCompose/close": self._close,
        }

    async def _find(self, params: Params, *names: str) -> tuple[_Field, Params]:
        name, given = _named(params, *names)
        await self._loader.composer()  # or this could overtake the request that opens it
        if name not in self._fields:
            raise InputError("That session is not open. Send edgeCompose/open first.")
        return self._fields[name], given

    async def _open(self, params: Params) -> None:
        name, given = _named(params, *_CONTEXT, *_OPTIONS, "notify")
        composer = await self._loader.composer()
        if name in self._fields or len(self._fields) >= MOST_SESSIONS:
            raise InputError(f"That session is open already, or {MOST_SESSIONS} are. Close one.")
        if checks.flag("notify", given.pop("notify", False)):
            loop = asyncio.get_running_loop()
            given["on_change"] = lambda _: loop.call_soon_threadsafe(self._announce, name)
        self._fields[name] = _Field(name, composer.session(**{**self._loader.defaults, **given}))

    def _announce(self, name: str) -> None:
        # The view is read here, since an edit may have come in after the one that was passed.
        if name in self._fields:
            self._protocol.notify("edgeCompose/viewChanged", self._fields[name].view())

    async def _edit(self, params: Params) -> Params:
        field, given = await self._find(params, "before", "after", "wait")
        waits = checks.flag("wait", given.get("wait", False))
        field.edit(checks.text("before", given.get("before")), given.get("after", ""))
        return await field.settled() if waits else field.view()

    async def _press(self, params: Params) -> Params:
        field, given = await self._find(params, "key")
        return field.press(checks.text("key", given.get("key")))

    async def _view(self, params: Params) -> Params:
        field, given = await self._find(params, "wait")
        waits = checks.flag("wait", given.get("wait", False))
        return await field.settled() if waits else field.view()

    def _call(
        self, method: Callable[..., Edit | None], *names: str
    ) -> Callable[[Params], Awaitable[object]]:
        async def call(params: Params) -> Params | None:
            field, given = await self._find(params, *names)
            edit = method(field.session, **given)
            return None if edit is None else field.spelled(edit)

        return call

    async def _close(self, params: Params) -> None:
        field, _ = await self._find(params)
        del self._fields[params["session"]]
        field.close()
