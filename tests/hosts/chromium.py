"""The demo's server, and Chromium to open it in."""

import contextlib
import re
import shutil
import subprocess
import sys

import pytest

from support import REPOSITORY, needs

PACKAGE = REPOSITORY / "web"
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*",
]


def needs_package():
    needs(["node", "--version"], ["test", "-f", str(PACKAGE / "dist/core.wasm")])


@contextlib.contextmanager
def demo(*options):
    command = [sys.executable, "-m", "edge_compose", "demo", "--port", "0", "--package", PACKAGE]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextlib.contextmanager
def browser_profile(folder):
    """One on disk, since a private one has too little storage for a bundle."""
    needs(["chromium", "--version"])
    pytest.importorskip("playwright")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as driver,
        driver.chromium.launch_persistent_context(
            folder,
            executable_path=shutil.which("chromium"),
            args=OFFLINE,
            viewport={"width": 1080, "height": 640},
        ) as profile,
    ):
        profile.set_default_timeout(180_000)  # only so that a failure does not hang
        yield profile
