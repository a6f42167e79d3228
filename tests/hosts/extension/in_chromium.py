import contextlib
import hashlib
import json
import shutil
import time

import pytest

from browsers import ChromiumPage
from chromium import OFFLINE
from support import needs
from writer import PIXELS, Browser

# No bar or bubble takes the keys.
UNDISTURBED = (
    "--enable-automation",
    "--test-type",
    "--window-position=0,0",
    "--window-size=1200,800",
)


class Chromium(Browser):
    def __init__(self, home, screen, packed):
        needs(["chromium", "--version"])
        self.screen, self._home, self.downloads = screen, home, home / "downloads"
        self._unpacked = home / "extension"
        self._logs = []
        shutil.unpack_archive(packed, self._unpacked)
        digest = hashlib.sha256(bytes(self._unpacked)).hexdigest()[:32]
        self.origin = "chrome-extension://" + "".join(chr(97 + int(d, 16)) for d in digest)
        self.start()

    def start(self):
        playwright = pytest.importorskip("playwright.sync_api")
        self._running = contextlib.ExitStack()
        driver = self._running.enter_context(playwright.sync_playwright())
        self._logs.append(self._home / f"network{len(self._logs)}.json")
        options = f"--load-extension={self._unpacked}", f"--log-net-log={self._logs[-1]}"
        self.context = self._running.enter_context(
            driver.chromium.launch_persistent_context(
                self._home / "profile",
                executable_path=shutil.which("chromium"),
                headless=False,
                no_viewport=True,
                color_scheme="null",
                env=self.screen.environment | {"HOME": str(self._home)},
                ignore_default_args=["--disable-extensions"],
                args=[*OFFLINE, *UNDISTURBED, *options],
            )
        )
        self.context.on("download", self._keep)
        self.context.on("dialog", lambda dialog: dialog.accept())
        self.page = ChromiumPage(self.context.pages[0])
        self.screen.focus("Chromium")

    def stop(self):
        self._running.close()

    def _keep(self, download):
        self.downloads.mkdir(exist_ok=True)
        download.path().rename(self.downloads / download.suggested_filename)

    def downloaded(self):
        self.page.driver.wait_for_timeout(50)  # the driver hears events only during its calls
        return super().downloaded()

    @contextlib.contextmanager
    def private_window(self):
        with self.tab("chrome://extensions"):
            self.page.driver.click("#devMode")  # or it is disabled as it reloads
            allow = "(given) => chrome.developerPrivate.updateExtensionConfiguration(given)"
            self.run(
                allow, {"extensionId": self.origin.rpartition("/")[2], "incognitoAccess": True}
            )
        time.sleep(2)
        earlier = self.page
        with self.context.expect_page() as opened:
            self.screen.press("ctrl+shift+n")
        self.page = ChromiumPage(opened.value)
        try:
            self.screen.focus("Incognito")
            yield
        finally:
            self.return_to(earlier)
            self.screen.focus("Chromium")

    def addresses(self):
        self.page.driver.wait_for_timeout(50)
        return [page.url for page in self.context.pages]

    def open_tab(self, address):
        earlier, self.page = self.page, ChromiumPage(self.context.new_page())
        self.goto(address)
        return earlier

    def return_to(self, earlier):
        self.page.driver.close()
        self.page = earlier
        earlier.driver.bring_to_front()

    def goto(self, address):
        self.page.driver.bring_to_front()
        self.page.goto(address)

    def press_switch(self):
        self.open_panel()
        self.screen.press("Return")

    def turn_on(self):
        self.press_switch()
        time.sleep(2)  # the question takes no key in its first moments
        self.screen.press("Tab", "Return")  # it starts on Deny
        time.sleep(1)

    def choose_file(self, selector, path):
        self.page.driver.set_input_files(selector, path)

    def ghost(self):
        """The pixels of the ghost text, read through the debugger."""
        debugger = self.context.new_cdp_session(self.page.driver)
        nodes, found = [debugger.send("DOM.getDocument", {"depth": -1, "pierce": True})["root"]], ""
        for node in nodes:
            nodes += node.get("children", []) + node.get("shadowRoots", [])
            nodes += [node["contentDocument"]] if "contentDocument" in node else []
            if node["localName"] == "canvas":
                canvas = debugger.send("DOM.resolveNode", {"nodeId": node["nodeId"]})["object"]
                call = f"function () {{ return ({PIXELS})(this) }}"
                given = {"objectId": canvas["objectId"], "functionDeclaration": call}
                found += debugger.send("Runtime.callFunctionOn", given)["result"]["value"]
        debugger.detach()
        return found

    def end_background(self):
        debugger = self.context.new_cdp_session(self.page.driver)
        debugger.send("ServiceWorker.enable")
        debugger.send("ServiceWorker.stopAllWorkers")
        debugger.detach()

    def requests(self):
        """The origin that made each request, and its address. The log is whole only at the end."""
        self.stop()
        events = [event for log in self._logs for event in json.loads(log.read_text())["events"]]
        self.start()
        given = (event.get("params", {}) for event in events)
        return [(one["initiator"], one["url"]) for one in given if {"initiator", "url"} <= set(one)]
