"""A terminal editor with ghost text, built on the public API as any host would be."""

import asyncio
import time
from typing import Any

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.utils import explode_text_fragments

from .._draft import Draft
from .._suggestion import Suggestion

_HELP = "Tab: all   Right: one word   Esc: dismiss   Ctrl-D: quit"


class Editor(Processor):
    def __init__(self, draft: Draft, limits: dict[str, Any]) -> None:
        self._draft = draft
        self._limits = limits
        self._seen = Document()
        self._latency = ""
        self.ghost: Suggestion | None = None
        self.buffer = Buffer(
            on_text_changed=self._changed, on_cursor_position_changed=self._changed
        )

    def application(self) -> Application[None]:
        text = Window(
            BufferControl(self.buffer, input_processors=[self]),
            wrap_lines=True,
            dont_extend_height=True,
        )
        status = FormattedTextControl(lambda: f" {_HELP}   {self._latency}")
        bar = Window(status, height=1, style="reverse")
        application = Application[None](Layout(HSplit([bar, text])), key_bindings=self._keys())
        application.ttimeoutlen = 0.05  # or Esc waits half a second for an escape sequence
        return application

    def apply_transformation(self, line: TransformationInput) -> Transformation:
        document = line.document
        if self.ghost is None or line.lineno != document.cursor_position_row:
            return Transformation(line.fragments)
        column, size = document.cursor_position_col, len(self.ghost.text)
        cells = list(explode_text_fragments(line.fragments))
        return Transformation(
            [*cells[:column], ("fg:ansibrightblack", self.ghost.text), *cells[column:]],
            source_to_display=lambda at: at + size if at > column else at,
            display_to_source=lambda at: max(at - size, min(at, column)),
        )

    def _keys(self) -> KeyBindings:
        keys, shown = KeyBindings(), Condition(lambda: self.ghost is not None)
        keys.add("tab")(lambda _: self._accept(None))
        keys.add("right", filter=shown)(lambda _: self._accept(1))
        keys.add("escape", filter=shown, eager=True)(lambda _: self._reject())
        keys.add("enter")(lambda _: self.buffer.insert_text("\n"))
        for key in ("c-d", "c-c"):
            keys.add(key)(lambda event: event.app.exit())
        return keys

    def _accept(self, words: int | None) -> None:
        if ghost := self.ghost:
            self._draft.accept(ghost, words)
            self.buffer.insert_text("".join(ghost.words[:words]))

    def _reject(self) -> None:
        if self.ghost:
            self._draft.reject(self.ghost)
        self.ghost = None

    def _changed(self, buffer: Buffer) -> None:
        old, new = self._seen, buffer.document
        if new == old:
            return
        self._seen = new
        before = old.text_before_cursor
        typed_on = new.text_before_cursor.startswith(before) and (
            new.text_after_cursor == old.text_after_cursor
        )
        # Typing through ghost text only shortens it, so it never flickers.
        added = new.text_before_cursor[len(before) :]
        self.ghost = self.ghost.remainder(added) if self.ghost and typed_on else None
        get_app().create_background_task(self._ask(new))

    async def _ask(self, document: Document) -> None:
        start = time.perf_counter()
        request = self._draft.request(
            document.text_before_cursor, after=document.text_after_cursor, **self._limits
        )
        done: list[float] = []  # timed there, since this loop may be busy drawing
        request.add_done_callback(lambda _: done.append(time.perf_counter()))
        suggestion = await asyncio.wrap_future(request)
        if document is self._seen:
            self.ghost = self.ghost or suggestion
            self._latency = f"{(done[0] - start) * 1e3:.1f} ms"
            get_app().invalidate()
