"""The memory of a whole browser with one tab and with ten, each typed into, with the extension and
without. It needs Linux, and a file from `edge-compose pack --extension`."""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from marionette_driver.addons import Addons
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import BrowserContext, sync_playwright

from browser import OFFLINE

TABS = 10
TEXT = "Thanks for the report. Please let me know if you have any qu"
PAGE = "<!doctype html><textarea rows=12 cols=70 spellcheck=false></textarea>"
ANSWER_S, SETTLING_S = 2, 8


class Browser(NamedTuple):
    # Opens a tab at the address, types the text and then Tab, and gives what the field holds.
    write: Callable[[str], str]
    # Has every page collect its garbage, as the browser does by itself when memory is short.
    collect: Callable[[], object]


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    """Gives the address of a page with one field."""
    (folder / "index.html").write_text(PAGE)
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextlib.contextmanager
def launch_chromium(home: Path, extension: Path | None) -> Iterator[BrowserContext]:
    with (
        sync_playwright() as driver,
        driver.chromium.launch_persistent_context(
            home,
            executable_path=shutil.which("chromium"),
            ignore_default_args=["--disable-extensions"],
            args=[*OFFLINE, *([f"--load-extension={extension}"] if extension else [])],
        ) as context,
    ):
        yield context


@contextlib.contextmanager
def chromium(home: Path, extension: Path | None) -> Iterator[Browser]:
    with launch_chromium(home, extension) as context:

        def write(address: str) -> str:
            page = context.new_page() if context.pages[0].url == address else context.pages[0]
            page.goto(address)
            page.focus("textarea")
            page.keyboard.type(TEXT, delay=50)
            time.sleep(ANSWER_S)
            page.keyboard.press("Tab")
            return page.input_value("textarea")

        def collect() -> None:
            for page in context.pages:
                context.new_cdp_session(page).send("HeapProfiler.collectGarbage")

        yield Browser(write, collect)


@contextlib.contextmanager
def firefox(home: Path, extension: Path | None) -> Iterator[Browser]:
    home.mkdir()
    (home / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [
        "firefox-esr",
        "--headless",
        "--marionette",
        "--no-remote",
        "--remote-allow-system-access",
        "--profile",
        str(home),
    ]
    environment = os.environ | {"HOME": str(home)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            driver = Marionette("127.0.0.1")
            driver.start_session(timeout=120)
            if extension:
                Addons(driver).install(str(extension), temp=True)

            def write(address: str) -> str:
                is_used = driver.get_url() == address
                tab = driver.open("tab")["handle"] if is_used else driver.current_window_handle
                driver.switch_to_window(tab)
                driver.navigate(address)
                field = driver.find_element("css selector", "textarea")
                for key in TEXT:
                    field.send_keys(key)
                    time.sleep(0.04)
                time.sleep(ANSWER_S)
                field.send_keys(Keys.TAB)
                return str(field.get_property("value"))

            def collect() -> None:
                with driver.using_context("chrome"):
                    driver.execute_script('Services.obs.notifyObservers(null, "child-mmu-request")')

            yield Browser(write, collect)
        finally:
            process.terminate()


def megabytes(home: Path) -> float:
    """The PSS of the process that has this profile, and of all below it."""
    time.sleep(SETTLING_S)
    table = subprocess.check_output(["ps", "-e", "-ww", "-o", "pid=,ppid=,args="], text=True)
    rows = [line.split(maxsplit=2) for line in table.splitlines()]
    found = {pid for pid, _, command in rows if str(home) in command}
    while more := {pid for pid, parent, _ in rows if parent in found} - found:
        found |= more
    kibibytes = 0
    for pid in found:
        with contextlib.suppress(OSError, IndexError):  # it has ended
            kibibytes += int(
                Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
            )
    return kibibytes * 1024 / 1e6


def unpack(packed: Path, folder: Path) -> Path:
    """This copy turns the site on and closes the first-run page, as a writer would."""
    shutil.unpack_archive(packed, folder, "zip")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["host_permissions"] = ["http://127.0.0.1/*"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "welcome.js").write_text("chrome.tabs.getCurrent(({ id }) => chrome.tabs.remove(id))")
    return folder


def measure(name: str, home: Path, extension: Path | None, address: str) -> list[float]:
    sizes = []
    with {"chromium": chromium, "firefox": firefox}[name](home, extension) as browser:
        time.sleep(3)
        for tab in range(1, TABS + 1):
            if browser.write(address).startswith(f"{TEXT}estions") != bool(extension):
                raise SystemExit(f"Tab {tab} got no suggestion, so this would measure nothing.")
            if tab in (1, TABS):
                sizes.append(megabytes(home))
                browser.collect()
                sizes.append(megabytes(home))
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browser", choices=["chromium", "firefox"])
    parser.add_argument("packed", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, served(folder := Path(name)) as address:
        extension = unpack(arguments.packed, folder / "extension")
        bare = measure(arguments.browser, folder / "bare", None, address)
        whole = measure(arguments.browser, folder / "whole", extension, address)
    added = [ours - theirs for ours, theirs in zip(whole, bare, strict=True)]
    for at, moment in enumerate(["Just after typing", "With the pages' garbage collected"]):
        print(f"{moment}:")
        for title, sizes in {"Without it": bare, "With it": whole, "It adds": added}.items():
            one, ten = sizes[at::2]
            print(f"  {title}: {one:.0f} MB with one tab, {ten:.0f} with {TABS}, {ten / one:.2f}x")


if __name__ == "__main__":
    main()
