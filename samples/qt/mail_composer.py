"""A small mail composer: python samples/qt/mail_composer.py [--reply MAIL.eml] [--sender NAME]"""

import argparse
import sys
from email.message import EmailMessage

from PySide6.QtCore import QIODevice, QSaveFile
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QWidget,
)

import edge_compose as ec
from ghost_editor import GhostEditor

HELP = "Tab takes the grey text, Ctrl+Right one word of it, and Esc dismisses it."
HEADERS = {"sender": "From", "to": "To", "subject": "Subject"}


class MailComposer(QMainWindow):
    def __init__(self, composer: ec.Composer, previous: str = "", **headers: str) -> None:
        super().__init__()
        self.setWindowTitle("Edge Compose")
        self.resize(680, 440)
        self.body = GhostEditor(composer)
        self.body.setTabChangesFocus(False)
        self.body.session.update(previous=previous)
        self.headers = {name: QLineEdit(headers.get(name, "")) for name in HEADERS}
        self._first_to = headers.get("to", "")
        self.setCentralWidget(QWidget())
        form = QFormLayout(self.centralWidget())
        for name, field in self.headers.items():
            form.addRow(HEADERS[name], field)
            field.editingFinished.connect(self._update_context)
        form.addRow(self.body)
        if previous:
            quote = QPlainTextEdit()
            quote.setPlainText(previous)
            quote.setReadOnly(True)
            quote.setMaximumHeight(6 * quote.fontMetrics().lineSpacing())
            form.addRow("Answering", quote)
        save = self.menuBar().addMenu("&File").addAction("&Save as…")
        save.setShortcut(QKeySequence.StandardKey.Save)
        save.triggered.connect(self._ask_where_to_save)
        self.statusBar().showMessage(HELP)
        self._update_context()

    def save(self, path: str) -> None:
        """As a draft that mail programs open."""
        message = EmailMessage()
        for name, field in self.headers.items():
            message[HEADERS[name]] = " ".join(field.text().split())
        message["X-Unsent"] = "1"
        message.set_content(self.body.toPlainText())
        file = QSaveFile(path)
        file.open(QIODevice.OpenModeFlag.WriteOnly)
        file.write(bytes(message))
        self.statusBar().showMessage(
            "Saved." if file.commit() else f"Not saved: {file.errorString()}"
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.body.clearFocus()
        self.body.session.close()
        super().closeEvent(event)

    def _update_context(self) -> None:
        sender, to, subject = (field.text() for field in self.headers.values())
        # The names of a reply know their addresses, and the text of a field does not.
        to = self._first_to if to == self._first_to else to
        self.body.session.update(sender=sender, to=to, subject=subject)

    def _ask_where_to_save(self) -> None:
        if path := QFileDialog.getSaveFileName(self, "Save", "draft.eml", "Mail (*.eml)")[0]:
            self.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reply", metavar="FILE", help="the mail to answer, as .eml")
    parser.add_argument("--sender", metavar="NAME", help="your name")
    parser.add_argument("--bundle", metavar="DIR", help="default: the default bundle")
    parser.add_argument("--profile", metavar="DIR", help="one that `edge-compose learn` has made")
    arguments = parser.parse_args()
    application = QApplication([])
    try:
        with ec.Composer(arguments.bundle, profile=arguments.profile) as composer:
            context = {"sender": arguments.sender or ""}
            if arguments.reply:
                with composer.draft_reply(arguments.reply, sender=arguments.sender) as reply:
                    context = {name: getattr(reply, name) for name in (*HEADERS, "previous")}
            window = MailComposer(composer, **context)
            window.show()
            (window.body if arguments.reply else window.headers["to"]).setFocus()
            application.exec()
    except ec.EdgeComposeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
