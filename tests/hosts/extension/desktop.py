"""A screen with a keyboard, for all that a test starts."""

import contextlib
import os
import signal
import subprocess
import time

from support import needs, wait_for

QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextlib.contextmanager
def started(command, **options):
    """It ends with all its children."""
    with subprocess.Popen(command, start_new_session=True, **QUIET | options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


class Screen:
    def __init__(self, display):
        own = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment = own | {
            "DISPLAY": display,
            "GTK_IM_MODULE": "gtk-im-context-simple",
            "NO_AT_BRIDGE": "1",
        }

    def run(self, *command):
        done = subprocess.run(
            ["xdotool", *map(str, command)], env=self.environment, capture_output=True, timeout=90
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def press(self, *keys):
        self.run("key", "--delay", 40, *keys)

    def type(self, text):
        self.run("type", "--delay", 40, "--", text.replace("\n", "\r"))

    def focus(self, title):
        """No window manager does it."""
        self.run("search", "--sync", "--onlyvisible", "--name", title, "windowraise", "windowfocus")


@contextlib.contextmanager
def screen():
    needs(["Xvfb", "-help"], ["xdotool", "--version"])
    # With no socket file, its number need not differ from those in other namespaces.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0"]
    with started([*command, "1200x800x24"], stdout=subprocess.PIPE, text=True) as server:
        yield Screen(f":{server.stdout.readline().strip()}")


def steady(read):
    """What `read` gives, once that is something and has stopped changing."""
    earlier = None
    while True:
        wait_for(read)
        if (now := read()) and now == earlier:
            return now
        earlier = now
        time.sleep(0.8)
