"""Installing the module, starting Fcitx5 with it, and typing."""

import contextlib
import os
import subprocess
import sys

from fcitx5.desktop import HERE, Desktop
from support import REPOSITORY
from test_ibus import OPENING, SYSTEM_PYTHON, Application

INLINE, IN_A_POPUP = "gedit", "firefox"


def install(data, *arguments, **variables):
    folders = {"XDG_DATA_HOME": str(data), "XDG_CONFIG_HOME": str(data / "config")}
    command = [sys.executable, REPOSITORY / "samples/fcitx5/install.py", *arguments]
    environment = os.environ | folders | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@contextlib.contextmanager
def running(home, data, *addons, **variables):
    with Desktop(home, data) as desktop:
        desktop.start_fcitx(*addons, **variables)
        desktop.app = Application(desktop.start(SYSTEM_PYTHON, HERE / "bus_application.py"))
        yield desktop
        assert desktop.stop_fcitx() == 0


def suggest(app, text=OPENING, **field):
    """Gives the ghost text once it has stopped growing."""
    app("open", before=text[:-1], **field)
    app("type", text[-1])
    app.shown("ghost")
    return app.settled()["ghost"]


def assert_silent(app):
    """Slowly enough for an answer to each of the last keys."""
    app("type", OPENING[:-2])
    app("type", OPENING[-2:], 0.5)
    state = app("press", "Tab")
    assert (state["text"], state["shown"], state["taken"]) == (OPENING, [], [])
