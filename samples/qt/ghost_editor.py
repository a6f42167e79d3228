"""A text editor with ghost text. It is all that a Qt program needs of this sample."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
)
from PySide6.QtWidgets import QPlainTextEdit

import edge_compose as ec

NEAR_CURSOR = 2000  # UTF-16 units: at least the 1,000 characters that the runtime reads
SURE_OPACITY, UNSURE_OPACITY = 0.55, 0.3


class GhostEditor(QPlainTextEdit):
    """Ghost text is laid out as an input method's preedit is, so it is never in the document."""

    _view_changed = Signal()

    def __init__(self, composer: ec.Composer) -> None:
        super().__init__()
        self.ghost: ec.Suggestion | None = None  # as it is drawn
        self._ghost_place = QTextCursor(self.document())
        self._reported = (self.document().revision(), 0)
        self._is_composing = False
        self.session = composer.session(on_change=lambda _: self._view_changed.emit())
        # Queued, and it reads the view anew: the text may change while the signal is on its way.
        self._view_changed.connect(self._draw, Qt.ConnectionType.QueuedConnection)
        for signal in (self.textChanged, self.cursorPositionChanged, self.selectionChanged):
            signal.connect(self._report)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_plain = held == Qt.KeyboardModifier.NoModifier
        by_word = held in (Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier)
        ghost = self.ghost
        self._show(None)
        if ghost and is_plain and key == Qt.Key.Key_Tab:
            self._apply(self.session.take(len(ghost.words)))
        elif ghost and by_word and key == Qt.Key.Key_Right:
            self._apply(self.session.take(1))
        elif ghost and is_plain and key == Qt.Key.Key_Escape:
            self.session.dismiss()
        else:
            super().keyPressEvent(event)
        self._draw()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._show(None)
        self._is_composing = bool(event.preeditString())
        super().inputMethodEvent(event)
        if self._is_composing:
            self.session.pause()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pause()
        super().mousePressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.document().isEmpty():
            self.session.edit("")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pause()
        super().focusOutEvent(event)

    def _pause(self) -> None:
        self.session.pause()
        self._show(None)

    def _apply(self, edit: ec.Edit | None) -> None:
        if edit is None:
            return
        cursor = self.textCursor()
        cursor.beginEditBlock()  # one step to undo
        for _ in range(edit.replaces):
            cursor.deletePreviousChar()
        cursor.insertText(edit.text)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def _report(self) -> None:
        cursor = self.textCursor()
        earlier, self._reported = self._reported, (self.document().revision(), cursor.position())
        has_only_moved = earlier[0] == self._reported[0] and earlier != self._reported
        if has_only_moved or cursor.hasSelection() or self._is_composing:
            self._pause()
        elif earlier != self._reported:
            self.session.edit(self._text_to(-NEAR_CURSOR), self._text_to(NEAR_CURSOR))

    def _text_to(self, distance: int) -> str:
        cursor = self.textCursor()
        end = min(max(cursor.position() + distance, 0), self.document().characterCount() - 1)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selection().toPlainText()

    def _draw(self) -> None:
        self._show(self.session.view.ghost)

    def _show(self, ghost: ec.Suggestion | None) -> None:
        if ghost == self.ghost:
            return
        self.ghost = ghost
        self._lay_out([])
        self._ghost_place = self.textCursor()
        if ghost:
            sure = "".join(ghost.words[: ghost.sure])
            self._lay_out([(sure, SURE_OPACITY), (ghost.text[len(sure) :], UNSURE_OPACITY)])

    def _lay_out(self, parts: list[tuple[str, float]]) -> None:
        block, start = self._ghost_place.block(), self._ghost_place.positionInBlock()
        text = "".join(part for part, _ in parts).replace("\n", "\N{LINE SEPARATOR}")
        block.layout().setPreeditArea(start if text else -1, text)
        ranges = []
        for part, opacity in parts:
            colour, look = self.palette().text().color(), QTextCharFormat()
            colour.setAlphaF(opacity)
            look.setForeground(colour)
            span = QTextLayout.FormatRange()
            span.start, span.length, span.format = start, len(part.encode("utf-16-le")) // 2, look
            ranges.append(span)
            start += span.length
        block.layout().setFormats(ranges)
        self.document().markContentsDirty(block.position(), block.length())
        self.viewport().update()
