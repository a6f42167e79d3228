"""A real Thunderbird with the packed extension, which sends to the mock of SMTP."""

import json
import time

from desktop import steady
from gecko import Gecko
from servers import BODY, HEADERS, SMTP_PORT
from support import wait_for

RECEIVED = f"From - Mon Jan 05 09:00:00 2026\n{HEADERS}{BODY}"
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
    "mail.smtpservers": "smtp1",
    "mail.smtp.defaultserver": "smtp1",
    "mail.smtpserver.smtp1.hostname": "127.0.0.1",
    "mail.smtpserver.smtp1.port": SMTP_PORT,
    "mail.smtpserver.smtp1.authMethod": 1,  # none
    "mail.identity.id1.useremail": "sam@example.invalid",
    "mail.identity.id1.fullName": "Sam",
    "mail.identity.id1.valid": True,
    "mail.identity.id1.reply_on_top": 1,
    "mail.identity.id1.fcc": False,
    "mail.identity.id1.draft_folder": "mailbox://nobody@Local%20Folders/Drafts",
    "mail.default_send_format": 2,  # a mail in HTML stays so
    "mail.compose.attachment_reminder": False,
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
const tabs = Services.wm.getMostRecentWindow("mail:3pane").document.getElementById("tabmail");
const ghost = () => {
  const { content } = editor.getComputedStyle(editor.document.documentElement, "::after");
  return content === "none" ? "" : JSON.parse(content.replaceAll("\\\\a ", "\\\\n"));
};
"""
OPEN = """
const [isHtml, answering, to] = arguments;
const make = (name, type) => Cc[`@mozilla.org/messengercompose/${name};1`].createInstance(type);
const params = make("composeparams", Ci.nsIMsgComposeParams);
params.composeFields = make("composefields", Ci.nsIMsgCompFields);
params.identity = MailServices.accounts.allIdentities[0];
params.format = isHtml ? Ci.nsIMsgCompFormat.HTML : Ci.nsIMsgCompFormat.PlainText;
params.type = answering ? Ci.nsIMsgCompType.Reply : Ci.nsIMsgCompType.New;
if (answering) {
  const folder = root.getChildNamed("Trash").QueryInterface(Ci.nsIMsgLocalMailFolder);
  params.originalMsgURI = folder.getUriForMsg(folder.addMessage(answering));
} else {
  params.composeFields.to = to;
  params.composeFields.bcc = "sam@example.invalid";
  params.composeFields.subject = "Report";
}
MailServices.compose.OpenComposeWindowWithParams(null, params);
"""


class Thunderbird(Gecko):
    def __init__(self, home, screen):
        super().__init__("thunderbird", home, screen, PREFERENCES)

    def script(self, body, *arguments):
        return self.privileged(PRELUDE + body, *arguments)

    def has_tab(self, name):
        addresses = self.script("return tabs.tabInfo.map((tab) => tab.browser?.currentURI.spec)")
        return f"{self.origin}/{name}" in addresses

    def press(self, *keys):
        self.screen.press(*keys)

    def type(self, text):
        """Returns once the editor has it."""
        self.screen.type(text)
        wait_for(lambda: text.strip() in self.text())

    def open(self, is_html, is_reply=False, to="Dana <dana@example.invalid>"):
        self.script(OPEN, is_html, is_reply and RECEIVED, to)
        wait_for(lambda: self.script("return compose?.composeEditorReady === true"))
        self.screen.focus("^Write")
        self.focus_editor()
        wait_for(lambda: self.script("return editor.document.adoptedStyleSheets.length > 0"))

    def focus_editor(self):
        wait_for(lambda: self.script("editor.focus(); return editor.document.hasFocus()"))

    def close(self):
        self.script("compose?.close()")
        wait_for(lambda: self.script("return !compose"))

    def send(self):
        self.press("ctrl+Return")
        wait_for(lambda: self.script("return !compose"))

    def make_key(self):
        """For OpenPGP, so that the writer can encrypt mail to themself."""
        self.script(
            """const load = (name) =>
              ChromeUtils.importESModule(`chrome://openpgp/content/modules/${name}.sys.mjs`);
            const { RNP } = load("RNP");
            const password = await load("masterpass").OpenPGPMasterpass.retrieveOpenPGPPassword();
            const id = await RNP.genKey("Sam <sam@example.invalid>", "ECC", 0, 0, password);
            await RNP.saveKeyRings();
            load("keyRing").EnigmailKeyRing.clearCache();
            MailServices.accounts.allIdentities[0].setUnicharAttribute("openpgp_key_id", id);"""
        )

    def text(self):
        return self.script("return editor.document.body.innerText").replace("\xa0", " ").strip()

    def ghost(self):
        return self.script("return ghost()")

    def wait_for_ghost(self):
        return steady(self.ghost)

    def shows_ghost_soon(self):
        time.sleep(2)
        return bool(self.ghost())

    def record_frames(self):
        """From now on, `frames` gives each different ghost text that a frame was painted with."""
        self.script(
            """const seen = compose.seenGhosts = [];
            const note = () => {
              if (seen.at(-1) !== ghost()) seen.push(ghost());
              editor.requestAnimationFrame(() => compose.setTimeout(note));
            };
            note();"""
        )

    def frames(self):
        return self.script("return compose.seenGhosts")

    def folder(self, name):
        path = self.profile / "Mail" / "Local Folders" / name
        return path.read_text() if path.exists() else ""

    def on_options_page(self, body):
        """Runs an async function's body there. The driver cannot enter such a tab."""
        address = f"{self.origin}/options.html"
        self.script('tabs.openTab("contentTab", { url: arguments[0] })', address)
        page = "tabs.currentTabInfo.browser"
        is_loaded = f"{page}.contentTitle && !{page}.webProgress.isLoadingDocument"
        wait_for(lambda: self.script(f"return !!({is_loaded})"))
        time.sleep(1)
        result = self.script(
            f"""const manager = {page}.messageManager;
            const answer = new Promise((done) => manager.addMessageListener("answer", done));
            manager.loadFrameScript(`data:,${{encodeURIComponent(arguments[0])}}`, false);
            return (await answer).data;""",
            f"""const kind = {{ sandboxPrototype: content, wantXrays: false }};
            const page = new Cu.Sandbox(content, kind);
            page.answer = Cu.exportFunction((text) => sendAsyncMessage("answer", text), page);
            Cu.evalInSandbox({json.dumps(ON_PAGE % body)}, page);""",
        )
        self.script("tabs.closeTab()")
        outcome = json.loads(result)
        assert "error" not in outcome, outcome["error"]
        return outcome.get("result")


ON_PAGE = """
const $ = (selector) => document.querySelector(selector);
const until = async (read) => {
  while (!read()) await new Promise((later) => setTimeout(later, 50));
  return read();
};
const outcome = () => until(() => $("#outcome").textContent);
(async () => { await until(() => $("#mails .hint").textContent); %s })()
  .then((result) => ({ result }), (error) => ({ error: String(error) }))
  .then((outcome) => answer(JSON.stringify(outcome)));
"""
