"""A text field under its own ibus-daemon, for the system's Python. It reads JSON lines that name a
method and its arguments, and answers each with what the field shows."""

import itertools
import json
import subprocess
import sys
import time

import gi

gi.require_version("IBus", "1.0")
from gi.repository import GLib, IBus  # noqa: E402


def settle(seconds=0.0):
    time.sleep(seconds)
    while GLib.MainContext.default().iteration(False):
        pass


class Field:
    """It `tells` its text "at once", "late" (just before the next key), "masked" or "never", or is
    "unable" to and says so."""

    def __init__(self, bus, purpose="FREE_FORM", hints=0, before="", after="", tells="at once"):
        self.before, self.after, self.tells = before, after, tells
        self.echoes, self.bars, self.attributes = True, [], []
        self.ghost, self.bar, self.taken, self.ghosts = "", [], [], []
        self.context = bus.create_input_context("test")
        self.context.connect("commit-text", lambda _, text: self._insert(text.get_text()))
        self.context.connect("delete-surrounding-text", self._on_delete)
        self.context.connect("update-preedit-text", self._on_preedit)
        self.context.connect("hide-preedit-text", lambda _: self._set_ghost(""))
        self.context.connect("update-lookup-table", self._on_table)
        self.context.connect("hide-lookup-table", lambda _: self.bar.clear())
        self.claim_to_tell(tells != "unable")
        self.purpose(purpose, hints)
        self.context.focus_in()
        assert bus.set_global_engine("edge-compose")
        while tells != "unable" and not self.context.needs_surrounding_text():
            settle(0.01)
        self._insert("")

    def _set_ghost(self, ghost):
        if ghost != self.ghost:
            self.ghosts.append(ghost)
        self.ghost = ghost

    def _on_preedit(self, _, text, cursor, is_visible):
        self._set_ghost(text.get_text() if is_visible else "")
        found = itertools.takewhile(bool, map(text.get_attributes().get, itertools.count()))
        self.attributes = [
            (one.get_attr_type(), one.get_value(), one.get_start_index(), one.get_end_index())
            for one in found
        ]

    def _on_delete(self, _, offset, count):
        assert -len(self.before) <= offset <= 0 <= offset + count <= len(self.after)
        self.before = self.before[: len(self.before) + offset]
        self.after = self.after[offset + count :]
        self._insert("")

    def _on_table(self, _, table, is_visible):
        count = table.get_number_of_candidates() if is_visible else 0
        self.bar = [table.get_candidate(index).get_text() for index in range(count)]
        self.bars += self.bar

    def _insert(self, text):
        self.before += text if self.echoes else ""
        if self.tells in ("at once", "masked"):
            self._tell()

    def _tell(self):
        text, cursor = self.before + self.after, len(self.before)
        shown = "•" * len(text) if self.tells == "masked" else text
        self.context.set_surrounding_text(IBus.Text.new_from_string(shown), cursor, cursor)

    def _key(self, key, state=0):
        if self.tells == "late":
            self._tell()
        is_taken = self.context.process_key_event(key, 0, state)
        self.context.process_key_event(key, 0, state | IBus.ModifierType.RELEASE_MASK)
        settle()
        if is_taken:
            self.taken.append(IBus.keyval_name(key))
        elif key == IBus.KEY_BackSpace:
            self.before = self.before[:-1]
            self._insert("")
        elif not state and (character := IBus.keyval_to_unicode(key)).isprintable():
            self._insert(character)

    def type(self, text):
        for character in text:
            self._key(IBus.unicode_to_keyval(character))

    def type_slowly(self, text, seconds=0.25):
        for character in text:
            settle(seconds)
            self.type(character)

    def press(self, name, modifier=None):
        state = getattr(IBus.ModifierType, f"{modifier}_MASK") if modifier else 0
        self._key(IBus.keyval_from_name(name), state)

    def purpose(self, name, hints=0):
        self.context.set_content_type(getattr(IBus.InputPurpose, name), hints)

    def claim_to_tell(self, does):
        can = IBus.Capabilite
        abilities = can.FOCUS | can.PREEDIT_TEXT | can.LOOKUP_TABLE
        self.context.set_capabilities(abilities | (can.SURROUNDING_TEXT if does else 0))

    def ask_for_password(self):
        """As a terminal does. What was shown until now is no longer reported."""
        self._insert("\nPassword: ")
        settle(0.3)
        self.echoes, self.ghosts, self.bars = False, [], []

    def leave(self):
        self.context.focus_out()

    def wait(self, seconds):
        settle(seconds)

    def state(self):
        names = "ghost", "ghosts", "attributes", "bar", "bars", "taken"
        shown = {name: getattr(self, name) for name in names}
        return shown | {"text": self.before + self.after}


def main():
    options = ["--panel=disable", "--config=disable", "--emoji-extension=disable", "--cache=none"]
    daemon = subprocess.Popen(["ibus-daemon", *options], stdin=subprocess.DEVNULL, stdout=2)
    try:
        IBus.init()
        bus, field = IBus.Bus(), None
        while not bus.is_connected():
            assert daemon.poll() is None
            settle(0.05)
        for line in sys.stdin:
            name, arguments, options = json.loads(line)
            if name != "open":
                getattr(field, name)(*arguments)
            else:
                if field:
                    field.leave()
                field = Field(bus, **options)
            settle()
            print(json.dumps(field.state()), flush=True)
    finally:
        daemon.terminate()


main()
