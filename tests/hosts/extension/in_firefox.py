import contextlib
import time

from browsers import FirefoxPage
from gecko import ADDON_ID, Gecko
from support import wait_for
from writer import PIXELS, Browser


class Firefox(Gecko, Browser):
    def __init__(self, home, screen, packed):
        super().__init__("firefox-esr", home, screen, {"security.notification_enable_delay": 0})
        self.start()
        self.install(packed)

    def start(self):
        super().start()
        self.page = FirefoxPage(self.driver)
        self.driver.set_window_rect(0, 0, width=1200, height=800)
        self.screen.focus("Firefox")

    def addresses(self):
        return self.privileged("return gBrowser.browsers.map((one) => one.currentURI.spec)")

    def open_tab(self, address, **kind):
        earlier = self.driver.current_window_handle
        self.driver.switch_to_window(self.driver.open(**{"type": "tab"} | kind)["handle"])
        self.goto(address)
        return earlier

    def return_to(self, earlier):
        self.driver.close()
        self.driver.switch_to_window(earlier)

    def goto(self, address):
        self.driver.switch_to_window(self.driver.current_window_handle)
        self.page.goto(address)
        self.privileged("gBrowser.selectedBrowser.focus()")

    def press_switch(self):
        """The first button of the toolbar's panel, which is in its lower left corner."""
        self.open_panel()
        left, bottom = self.privileged(
            """const panel = document.querySelector(".webextension-popup-browser");
            return [panel.screenX, panel.screenY + panel.clientHeight];"""
        )
        self.screen.run("mousemove", left + 50, bottom - 36, "click", 1)

    def turn_on(self):
        self.press_switch()
        question = 'document.getElementById("addon-webext-permissions-notification")'
        wait_for(lambda: self.privileged('return PopupNotifications.panel.state === "open"'))
        self.privileged(f"{question}.button.click()")
        time.sleep(1)

    @contextlib.contextmanager
    def private_window(self):
        self.privileged(
            """const load = (name) => ChromeUtils.importESModule(
              `resource://gre/modules/${name}.sys.mjs`)[name];
            const given = { permissions: ["internal:privateBrowsingAllowed"], origins: [] };
            await load("ExtensionPermissions").add(arguments[0], given);
            await (await load("AddonManager").getAddonByID(arguments[0])).reload();""",
            ADDON_ID,
        )
        earlier = self.open_tab("about:blank", type="window", private=True)
        self.screen.focus("Private Browsing")
        try:
            yield
        finally:
            self.return_to(earlier)
            self.screen.focus("Firefox")

    def choose_file(self, selector, path):
        # The driver takes only what a key can reach.
        self.run("(selector) => void (document.querySelector(selector).hidden = false)", selector)
        self.driver.find_element("css selector", selector).send_keys(str(path))

    def ghost(self):
        """The pixels of the ghost text, read with the browser's own rights."""
        return self.driver.execute_script(
            f"""const read = ({{ document }}) => {{
              const layer = document.querySelector("edge-compose-ghost")?.openOrClosedShadowRoot;
              const trees = [document, document.getElementById("place")?.shadowRoot];
              const frames = trees.flatMap((tree) => [...(tree?.querySelectorAll("iframe") ?? [])]);
              return (layer ? ({PIXELS})(layer.querySelector("canvas")) : "") +
                frames.map((frame) => read(frame.contentWindow)).join("");
            }};
            return read(window);""",
            sandbox="system",
        )
