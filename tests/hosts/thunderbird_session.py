"""A real Thunderbird with the installed add-on, on a screen and in a network of its own."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from support import REPOSITORY, wait_for

INSTALLER = REPOSITORY / "samples/thunderbird/install.py"
ADDON_ID = "edge-compose@edge-compose.invalid"

PREFERENCES = {
    "extensions.autoDisableScopes": 0,  # in place of the user's consent
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.server.server1.type": "none",
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.name": "Local Folders",
    "mail.server.server1.userName": "nobody",
    "mail.identity.id1.useremail": "sam@example.invalid",
    "mail.identity.id1.fullName": "Sam",
    "mail.identity.id1.valid": True,
    "mail.identity.id1.reply_on_top": 1,
    "mail.identity.id1.draft_folder": "mailbox://nobody@Local%20Folders/Drafts",
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mail.spellcheck.inline": False,
    "mail.warn_on_send_accel_key": False,
    "mailnews.start_page.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}

PRELUDE = """
const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const compose = Services.wm.getMostRecentWindow("msgcompose");
const editor = compose?.document.getElementById("messageEditor")?.contentWindow;
const root = MailServices.accounts.localFoldersServer.rootFolder;
"""
GHOST = 'editor.getComputedStyle(editor.document.documentElement, "::after").content'


def make_home(home):
    profile = home / ".thunderbird" / "test profile"
    profile.mkdir(parents=True)
    listing = "[Profile0]\nName=test\nIsRelative=1\nPath=test profile\nDefault=1\n"
    (profile.parent / "profiles.ini").write_text(listing)
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    return profile


def environment(home):
    own = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return own | {"HOME": str(home), "GTK_IM_MODULE": "gtk-im-context-simple", "NO_AT_BRIDGE": "1"}


def run_installer(home, *arguments):
    command = [sys.executable, INSTALLER, *arguments]
    return subprocess.run(command, env=environment(home), capture_output=True, text=True)


@contextmanager
def thunderbird(home, profile):
    command = ["unshare", "-rn", "xvfb-run", "-a", "-s", "-screen 0 900x640x24", sys.executable]
    relay = subprocess.Popen(
        [*command, Path(__file__).with_name("thunderbird_relay.py"), profile],
        env=environment(home),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        yield Thunderbird(relay, home, profile)
    finally:
        relay.stdin.close()
        try:
            relay.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(relay.pid, signal.SIGKILL)


class Thunderbird:
    def __init__(self, relay, home, profile):
        self._relay, self._home, self._profile = relay, home, profile
        self.learned = home / ".local/share/edge_compose/thunderbird/profile"
        wait_for(lambda: self.script(f'return !!WebExtensionPolicy.getByID("{ADDON_ID}")?.active'))

    def _ask(self, **request):
        print(json.dumps(request), file=self._relay.stdin, flush=True)
        answer = json.loads(self._relay.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def script(self, body, *arguments):
        return self._ask(script=PRELUDE + body, arguments=arguments)

    def run(self, *command):
        return self._ask(command=command)

    def press(self, *keys):
        self.run("xdotool", "key", *keys)

    def type(self, text):
        """Returns once the editor has it."""
        self.run("xdotool", "type", "--delay", "25", text)
        wait_for(lambda: text.strip() in self.text())

    def open(self, is_html, answering=None):
        self.script(
            """
            const [isHtml, answering] = arguments;
            const make = (name, type) =>
              Cc[`@mozilla.org/messengercompose/${name};1`].createInstance(type);
            const params = make("composeparams", Ci.nsIMsgComposeParams);
            params.composeFields = make("composefields", Ci.nsIMsgCompFields);
            params.identity = MailServices.accounts.allIdentities[0];
            params.format = isHtml ? Ci.nsIMsgCompFormat.HTML : Ci.nsIMsgCompFormat.PlainText;
            params.type = answering ? Ci.nsIMsgCompType.Reply : Ci.nsIMsgCompType.New;
            if (answering) {
              const folder = root.getChildNamed("Trash").QueryInterface(Ci.nsIMsgLocalMailFolder);
              params.originalMsgURI = folder.getUriForMsg(folder.addMessage(answering));
            } else {
              params.composeFields.to = "Dana <dana@example.invalid>";
              params.composeFields.subject = "Report";
            }
            MailServices.compose.OpenComposeWindowWithParams(null, params);
            """,
            is_html,
            answering,
        )
        wait_for(lambda: self.script("return compose?.composeEditorReady === true"))
        self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Write", "windowfocus")
        self.focus_editor()
        wait_for(lambda: self.script("return editor.document.adoptedStyleSheets.length > 0"))

    def focus_editor(self):
        wait_for(lambda: self.script("editor.focus(); return editor.document.hasFocus()"))

    def close(self):
        self.script("compose?.close()")
        wait_for(lambda: self.script("return !compose"))

    def text(self):
        return self.script("return editor.document.body.innerText").replace("\xa0", " ").strip()

    def caret(self):
        return self.script("return editor.getSelection().focusOffset")

    def ghost(self):
        content = self.script(f"return {GHOST}")
        return "" if content == "none" else json.loads(content)

    def wait_for_ghost(self):
        """Until its tail has stopped growing."""
        wait_for(self.ghost)
        earlier = None
        while earlier != (ghost := self.ghost()):
            earlier = ghost
            time.sleep(1)
        return ghost

    def record_frames(self):
        """From now on, `frames` gives each different ghost text that a frame was painted with."""
        self.script(f"""
            const seen = compose.seenGhosts = [];
            const note = () => {{
              if (seen.at(-1) !== {GHOST}) seen.push({GHOST});
              editor.requestAnimationFrame(note);
            }};
            note();""")

    def frames(self):
        return [content.strip('"') for content in self.script("return compose.seenGhosts")]

    def folder(self, name):
        path = self._profile / "Mail" / "Local Folders" / name
        return path.read_text() if path.exists() else ""

    def send_later(self):
        self.script('compose.goDoCommand("cmd_sendLater")')
        wait_for(lambda: self.script("return !compose"))

    def hosts(self):
        pattern = str(self.learned.with_name("host.py"))
        found = subprocess.run(["pgrep", "-f", pattern], capture_output=True, text=True)
        return [int(number) for number in found.stdout.split()]

    def wait_for_idle_host(self):
        """An answer of silence sends no message, so only its CPU time tells that it is done."""
        (host,) = self.hosts()
        earlier = None
        while earlier != (ticks := Path(f"/proc/{host}/stat").read_text().split()[13:15]):
            earlier = ticks
            time.sleep(1)

    def click_option(self, name):
        """On the add-on's own page, by the keyboard."""
        tabs = 'Services.wm.getMostRecentWindow("mail:3pane").document.getElementById("tabmail")'
        url = f'WebExtensionPolicy.getByID("{ADDON_ID}").getURL("options.html")'
        self.script(f'{tabs}.openTab("contentTab", {{ url: {url} }})')
        page = f"{tabs}.currentTabInfo.browser"
        is_loaded = f"{page}.contentTitle && !{page}.webProgress.isLoadingDocument"
        wait_for(lambda: self.script(f"return {is_loaded}"))
        self.run("xdotool", "search", "--sync", "--name", "^Edge Compose", "windowfocus")
        time.sleep(1)
        self.script(f"{page}.focus()")
        self.press(*["Tab"] * (1 + ["learns", "forget"].index(name)), "space")
        time.sleep(1)
        self.script(f"{tabs}.closeTab()")
