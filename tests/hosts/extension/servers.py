"""Real Roundcube on mocks of IMAP and SMTP, and a server for the tests' own pages."""

import contextlib
import email
import email.policy
import functools
import os
import re
import shutil
import socket
import socketserver
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from desktop import started
from support import needs, wait_for

ROUNDCUBE_PORT, IMAP_PORT, SMTP_PORT, PAGES_PORT = 8080, 1143, 1025, 8081
ROUNDCUBE = f"http://127.0.0.1:{ROUNDCUBE_PORT}/"
# The extension is turned on for the first, and never for the second.
PAGES, OTHER_PAGES = (f"http://127.0.0.{last}:{PAGES_PORT}/" for last in (2, 3))

HEADERS = (
    "From: Stephanie Okonkwo <m@example.invalid>\r\nTo: Sam Reed <sam@example.invalid>\r\n"
    "Subject: Site visit\r\nMessage-ID: <1@example.invalid>\r\n"
    "Date: Mon, 5 Jan 2026 09:00:00 +0000\r\n\r\n"
)
BODY = (
    "Hi Sam,\r\n\r\nCould you send me the Quillfeather report?\r\n"
    "I need the Quillfeather report today.\r\n"
)

CONFIGURATION = """<?php $config = [
  'db_dsnw' => 'sqlite:///' . __DIR__ . '/mail.db?mode=0600',
  'log_dir' => __DIR__, 'temp_dir' => __DIR__, 'des_key' => 'twenty-four test letters',
  'imap_host' => '127.0.0.1:%d', 'smtp_host' => '127.0.0.1:%d', 'smtp_user' => '',
  'plugins' => [], 'skin' => 'elastic', 'enable_spellcheck' => false,
  'no_save_sent_messages' => true, 'line_length' => 900,
  'htmleditor' => (int) ($_COOKIE['html'] ?? 0), 'reply_mode' => (int) ($_COOKIE['above'] ?? 0),
];"""


class Lines(socketserver.StreamRequestHandler):
    def say(self, *lines):
        self.wfile.write("".join(f"{line}\r\n" for line in lines).encode())

    def handle(self):
        self.say(self.greeting)
        with contextlib.suppress(ConnectionError):
            for line in self.rfile:
                self.answer(line.decode().rstrip("\r\n"))


class Imap(Lines):
    """It has one mail, and drops what it is given."""

    greeting = "* OK ready"

    def answer(self, line):
        tag, verb = line.replace(" UID ", " ", 1).split(" ")[:2]
        if size := re.search(r"\{(\d+)\}$", line):
            self.say("+ go on")
            self.rfile.read(int(size[1]) + 2)
        lines = {
            "CAPABILITY": ["* CAPABILITY IMAP4rev1"],
            "LIST": ['* LIST () "/" INBOX', '* LIST () "/" Drafts'],
            "LSUB": ['* LSUB () "/" INBOX', '* LSUB () "/" Drafts'],
            "SELECT": ["* 1 EXISTS"],
            "SEARCH": ["* SEARCH 1"],
            "STATUS": ["* STATUS INBOX (MESSAGES 1 UNSEEN 0)"],
            "FETCH": [f"* 1 FETCH (UID 1 {self.fetched(line)})"],
        }
        self.say(*lines.get(verb, []), f"{tag} OK done")

    def fetched(self, line):
        section = re.search(r"BODY\.PEEK(\[.*\])", line)
        if not section:
            return r"FLAGS (\Seen)"
        if "HEADER" not in line:
            return f"BODY{section[1]} {{{len(BODY)}}}\r\n{BODY}"
        structure = f'("text" "plain" ("charset" "utf-8") NIL NIL "7bit" {len(BODY)} 4)'
        return (
            rf"RFC822.SIZE {len(HEADERS + BODY)} FLAGS (\Seen) BODYSTRUCTURE {structure} "
            f"BODY{section[1]} {{{len(HEADERS)}}}\r\n{HEADERS}"
        )


class Smtp(Lines):
    """It refuses a mail that has the word `undeliverable`."""

    greeting = "220 ready"

    def answer(self, line):
        if line.upper() != "DATA":
            return self.say("221 bye" if line.upper() == "QUIT" else "250 fine")
        self.say("354 go on")
        data = b"".join(part.removeprefix(b".") for part in iter(self.rfile.readline, b".\r\n"))
        if b"undeliverable" in data:
            return self.say("554 refused")
        self.server.received.append(email.message_from_bytes(data, policy=email.policy.default))
        return self.say("250 taken")


class Pages(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.received.append(self.path)

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True


@contextlib.contextmanager
def serving(server):
    """Gives the list of what it has received."""
    server.received = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        try:
            yield server.received
        finally:
            server.shutdown()


def smtp():
    return serving(Server(("127.0.0.1", SMTP_PORT), Smtp))


def pages():
    """On each address of loopback, which is all that the namespace has."""
    handler = functools.partial(Pages, directory=Path(__file__).with_name("pages"))
    return serving(ThreadingHTTPServer(("", PAGES_PORT), handler))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def roundcube(folder):
    public = "/var/lib/roundcube/public_html"
    needs(["php", "--version"], ["test", "-d", public])
    for name in "defaults.inc.php", "mimetypes.php":
        shutil.copy(Path("/etc/roundcube", name), folder)
    (folder / "config.inc.php").write_text(CONFIGURATION % (IMAP_PORT, SMTP_PORT))
    command = ["php", "-S", f"127.0.0.1:{ROUNDCUBE_PORT}", "-t", public]
    with (
        serving(Server(("127.0.0.1", IMAP_PORT), Imap)),
        started(command, env=os.environ | {"ROUNDCUBE_CONFIG_DIR": str(folder)}),
    ):
        wait_for(lambda: is_listening(ROUNDCUBE_PORT))
        yield
