import functools

import pytest

import desktop
import edge_compose as ec
import servers
from chromium import PACKAGE
from edge_compose._cli import main
from in_chromium import Chromium
from in_firefox import Firefox
from loopback import only_loopback
from support import needs


@pytest.fixture(scope="session")
def packed(tmp_path_factory):
    """Gives the zip file of a host."""
    needs(["test", "-d", str(PACKAGE / "dist/extension")])
    ec.prepare(preset="mobile")  # while there is a network
    folder = tmp_path_factory.mktemp("packed")

    @functools.cache
    def pack(host):
        output = folder / f"{host}.zip"
        command = ["pack", "--extension", host, "--package", str(PACKAGE), "-o", str(output)]
        assert main(command) == 0
        return output

    return pack


@pytest.fixture(scope="module")
def screen(packed):
    with only_loopback(), desktop.screen() as opened:
        yield opened


@pytest.fixture(scope="module")
def delivered(screen):
    with servers.smtp() as mails:
        yield mails


@pytest.fixture(scope="module")
def served(screen):
    """The paths that the server of the tests' own pages was asked for."""
    with servers.pages() as paths:
        yield paths


@pytest.fixture(scope="module", params=[Chromium, Firefox], ids=["chromium", "firefox"])
def browser(request, screen, served, packed, tmp_path_factory):
    name = request.param.__name__.lower()
    opened = request.param(tmp_path_factory.mktemp(name), screen, packed(name))
    try:
        opened.wait_for_welcome()
        yield opened
    finally:
        opened.stop()


@pytest.fixture(scope="module")
def on_pages(browser):
    browser.goto(f"{servers.PAGES}fields.html")
    browser.turn_on()
    return browser
