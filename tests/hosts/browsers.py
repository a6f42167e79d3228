"""One way to drive a page with real keys, in Chromium and in Firefox."""

import contextlib
import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

from chromium import browser_profile
from support import needs

PATIENCE_S = 120  # only so that a failure does not hang
# As WebDriver spells them.
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
    "Delete": "\ue017",
}


class ChromiumPage:
    def __init__(self, page):
        self.driver = page

    def goto(self, address):
        self.driver.goto(address)

    def run(self, function, *arguments):
        """Calls a function's source in the page's own world, and awaits its result."""
        return self.driver.evaluate(f"(given) => ({function})(...given)", list(arguments))

    def type(self, text):
        self.driver.keyboard.type(text)

    def press(self, chord):
        self.driver.keyboard.press(chord)

    def click(self, x, y):
        self.driver.mouse.click(x, y)

    def screenshot(self, path):
        self.driver.screenshot(path=path)


class FirefoxPage:
    def __init__(self, marionette):
        self.driver = marionette

    def goto(self, address):
        self.driver.navigate(address)

    def run(self, function, *arguments):
        outcome = self.driver.execute_async_script(
            f"""const given = [...arguments], done = given.pop();
            (async () => ({function})(...given))().then(
                (result) => done({{ result }}), (error) => done({{ error: `${{error}}` }}));""",
            script_args=arguments,
            sandbox=None,
        )
        assert "error" not in outcome, outcome["error"]
        return outcome.get("result")

    def type(self, text):
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.send_keys(text.replace("\n", KEYS["Enter"])).perform()

    def press(self, chord):
        keys = self.driver.actions.sequence("key", "keyboard")
        names = [KEYS.get(name, name) for name in chord.split("+")]
        for name in names:
            keys.key_down(name)
        for name in reversed(names):
            keys.key_up(name)
        keys.perform()

    def click(self, x, y):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y), duration=0).click().perform()

    def screenshot(self, path):
        Path(path).write_bytes(self.driver.screenshot(format="binary", full=False))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def firefox(folder, preferences=None, options=()):
    needs(["firefox-esr", "--version"])
    marionette = pytest.importorskip("marionette_driver.marionette")
    port = free_port()
    settings = {"marionette.port": port, "network.dns.disabled": True} | (preferences or {})
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    (folder / "user.js").write_text("".join(lines))
    with subprocess.Popen(
        ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder, *options],
        env=os.environ | {"HOME": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            driver = marionette.Marionette("127.0.0.1", port=port)
            driver.raise_for_port(timeout=PATIENCE_S)
            driver.start_session()
            driver.timeout.script = PATIENCE_S
            yield FirefoxPage(driver)
        finally:
            process.terminate()


@contextlib.contextmanager
def chromium(folder):
    with browser_profile(folder) as profile:
        yield ChromiumPage(profile.new_page())


BROWSERS = {"chromium": chromium, "firefox": firefox}
