"""A real Fcitx5, with a bus, a home and perhaps a screen of its own."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

from support import output_of, wait_for
from test_ibus import SYSTEM_PYTHON

HERE = Path(__file__).parent
ADDONS = "dbus,dbusfrontend,ibusfrontend,keyboard,pinyin,punctuation,quickphrase,edgecompose"
PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=pinyin
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=pinyin
"""
# Unlike a session's bus, it starts no service by itself.
BUS = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


class Desktop(contextlib.ExitStack):
    """`data` is the folder that the module was installed in."""

    def __init__(self, home, data):
        super().__init__()
        self.home, self.log = home, home / "log"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_DATA_HOME": str(data),
            "LANG": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
        }

    def start(self, *command, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with self.log.open("a") as log:
            process = subprocess.Popen(
                command, env=self.environment | variables, stderr=log, encoding="utf-8", **pipes
            )
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def run(self, *command):
        return output_of(*command, env=self.environment)

    def start_screen(self):
        screen = self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "900x600x24")
        self.environment["DISPLAY"] = ":" + screen.stdout.readline().strip()

    def start_fcitx(self, *more_addons, settings="", **variables):
        folder = self.home / ".config/fcitx5"
        (folder / "conf").mkdir(parents=True)
        (folder / "profile").write_text(PROFILE)
        (folder / "conf/edgecompose.conf").write_text(settings)
        (self.home / "bus.conf").write_text(BUS)
        bus = self.start("dbus-daemon", "--print-address", "--config-file", self.home / "bus.conf")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        addons = ",".join([ADDONS, *more_addons])
        self.fcitx = self.start(
            "fcitx5", "--disable=all", f"--enable={addons}", "--verbose=default=5", **variables
        )
        wait_for(self._is_fcitx_up)
        # Just after that it shows the layout's name, in place of a suggestion. Pinyin loads later.
        wait_for(lambda: "Loaded addon pinyin" in self.log.read_text())

    def _is_fcitx_up(self):
        assert self.fcitx.poll() is None, self.log.read_text()
        bus = "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"
        return "org.fcitx.Fcitx5" in self.run("dbus-send", "--print-reply", *bus)

    def stop_fcitx(self):
        """Gives its exit status."""
        self.fcitx.terminate()
        return self.fcitx.wait(60)

    def windows(self, title):
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, env=self.environment, capture_output=True).stdout.split()

    def focus(self, title):
        wait_for(lambda: self.windows(title))
        self.run("xdotool", "windowfocus", "--sync", self.windows(title)[-1])

    def type(self, text):
        self.run("xdotool", "type", "--delay", "160", text)

    def press(self, *keys):
        self.run("xdotool", "key", "--delay", "100", *keys)

    def click(self, x, y):
        self.run("xdotool", "mousemove", str(x), str(y), "click", "1")

    def shows_popup(self):
        return bool(self.windows("Fcitx5 Input Window"))

    def open_window(self, toolkit, program, frontend="fcitx"):
        """Gives a function that reads its fields."""
        file = self.home / f"{program}.json"
        modules = {"GTK_IM_MODULE": frontend, "QT_IM_MODULE": frontend, "IBUS_USE_PORTAL": "1"}
        self.start(SYSTEM_PYTHON, HERE / "window.py", toolkit, program, file, **modules)
        self.focus(f"^Mail in {program}$")
        return lambda: json.loads(file.read_text())
