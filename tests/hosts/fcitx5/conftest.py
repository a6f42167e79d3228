import os
import shutil

import pytest

import edge_compose as ec
from fcitx5.using import install
from support import needs
from test_ibus import SYSTEM_PYTHON


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    needs(
        ["fcitx5", "--version"],
        ["dbus-daemon", "--version"],
        ["pkg-config", "Fcitx5Core", "glib-2.0"],
        [SYSTEM_PYTHON, "-c", "import gi; gi.require_version('Gtk', '3.0')"],
    )
    folder = tmp_path_factory.mktemp("fcitx5") / "Zoë & co"
    done = install(folder, "--bundle", ec.prepare())
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@pytest.fixture
def data_copy(data, tmp_path):
    """Of links, so replace a file and do not write into it."""
    copy = shutil.copytree(data, tmp_path / "data", copy_function=os.link)
    addon = copy / "fcitx5/addon/edgecompose.conf"
    text = addon.read_text().replace(str(data), str(copy))
    addon.unlink()
    addon.write_text(text)
    return copy
