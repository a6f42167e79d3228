"""What Firefox and Thunderbird share: starting one, and asking it as its own code can."""

import contextlib
import json

import pytest

from desktop import started
from support import needs

ADDON_ID = "edge-compose@edge-compose.invalid"
UUID = "6f1c2a54-7b1e-4d0c-9a52-3c8e5d7f0b19"
ORIGIN = f"moz-extension://{UUID}"
PREFERENCES = {
    "xpinstall.signatures.required": False,
    "extensions.webextensions.uuids": json.dumps({ADDON_ID: UUID}),
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.useDownloadDir": True,
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
    "offline.autoDetect": False,
}

WATCH_REQUESTS = """
const seen = Cu.getGlobalForObject(Services).seen = [];
Services.obs.addObserver((channel) => {
  const { URI, loadInfo } = channel.QueryInterface(Ci.nsIChannel);
  seen.push([loadInfo.triggeringPrincipal.originNoSuffix, URI.spec]);
}, "http-on-modify-request");
"""
EXTENSION = f'const {{ extension }} = WebExtensionPolicy.getByID("{ADDON_ID}");'


class Gecko:
    origin = ORIGIN

    def __init__(self, program, home, screen, preferences=None):
        needs([program, "--version"])
        self.screen, self.profile, self.downloads = screen, home / "profile", home / "downloads"
        self._program, self._home = program, home
        self._running = contextlib.ExitStack()
        self._earlier_requests = []
        for folder in self.profile, self.downloads:
            folder.mkdir(parents=True, exist_ok=True)
        settings = PREFERENCES | {"browser.download.dir": str(self.downloads)} | (preferences or {})
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
        (self.profile / "user.js").write_text("".join(lines))

    def start(self):
        marionette = pytest.importorskip("marionette_driver.marionette")
        command = [self._program, "--marionette", "--remote-allow-system-access", "--no-remote"]
        environment = self.screen.environment | {"HOME": str(self._home)}
        self.process = self._running.enter_context(
            started([*command, "--profile", self.profile], env=environment)
        )
        self.driver = marionette.Marionette("127.0.0.1")
        self.driver.raise_for_port(timeout=120)
        self.driver.start_session()
        self.privileged(WATCH_REQUESTS)

    def stop(self):
        with self._running:
            self._earlier_requests = self.requests()
            self.driver._request_in_app_shutdown()
            self.process.wait(60)

    def privileged(self, body, *arguments):
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(
                f"return (async () => {{ {body} }})()", arguments, sandbox="system"
            )

    def install(self, packed):
        """As Install Add-on From File does, once the writer has agreed."""
        self.privileged(
            """const { AddonManager } = ChromeUtils.importESModule(
              "resource://gre/modules/AddonManager.sys.mjs");
            const file = await IOUtils.getFile(arguments[0]);
            await (await AddonManager.getInstallForFile(file)).install();""",
            str(packed),
        )

    def manifest_warnings(self):
        return self.privileged(f"{EXTENSION} return extension.warnings")

    def end_background(self):
        self.privileged(
            f"{EXTENSION} await extension.terminateBackground({{ disableResetIdleForTest: true }})"
        )

    def requests(self):
        """The origin that made each request over HTTP, and its address."""
        seen = self.privileged("return Cu.getGlobalForObject(Services).seen")
        return self._earlier_requests + [tuple(one) for one in seen]
