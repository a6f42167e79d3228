"""The add-on, installed by its command, in a real Thunderbird that gets real key presses."""

import email
import email.policy
import os
import re
import signal
import time

import pytest

import edge_compose as ec
from support import NAME, NAMED, needs, wait_for
from thunderbird_session import make_home, run_installer, thunderbird

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]
both_formats = pytest.mark.parametrize("is_html", [True, False], ids=["html", "plain"])

OPENING = "Please let me know if you have any qu"
LONG = "If you have any questions, please do not hes"
RECEIVED = (
    "From - Mon Jan 05 09:00:00 2026\nFrom: Stephanie Okonkwo <m@example.invalid>\n"
    "To: sam@example.invalid\nSubject: Site visit\nMessage-ID: <1@example.invalid>\n"
    "Date: Mon, 5 Jan 2026 09:00:00 +0000\n\n"
    "Could you send me the Quillfeather report? I need the Quillfeather report today.\n"
)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    needs(
        ["thunderbird", "--version"],
        ["xvfb-run", "--help"],
        ["xdotool", "--version"],
        ["unshare", "-rn", "ip", "link"],
    )
    pytest.importorskip("marionette_driver")
    home = tmp_path_factory.mktemp("thunderbird") / "Zoë's home"
    profile = make_home(home)
    installed = run_installer(home, "--bundle", ec.prepare())
    assert installed.returncode == 0, installed.stderr
    with thunderbird(home, profile) as opened:
        yield opened
    assert run_installer(home, "--remove").returncode == 0
    assert not [*home.rglob("edge*.xpi"), *home.rglob("edge*.json"), *home.rglob("host*")]


@pytest.fixture
def mail(running):
    yield running
    running.close()


def ghost_after(mail, text):
    """Of the whole text. An earlier key's would stay if it came in time, so moving drops it."""
    mail.type(text)
    whole = mail.text()
    mail.press("BackSpace")
    wait_for(lambda: mail.text() != whole)
    end = mail.caret()
    # Two quick moves can be reported as none.
    mail.press("Left")
    wait_for(lambda: mail.caret() != end and not mail.ghost())
    mail.press("Right")
    mail.type(text[-1])
    return mail.wait_for_ghost()


def last_body(folder):
    message = email.message_from_string(
        folder.rpartition("\nFrom ")[2], policy=email.policy.default
    )
    return " ".join(message.get_body().get_content().split())


@both_formats
def test_tab_takes_it_and_undo_takes_it_back(mail, is_html):
    mail.open(is_html)
    ghost = ghost_after(mail, OPENING)
    assert ghost.startswith("estions") and mail.text() == OPENING
    mail.press("Tab")
    wait_for(lambda: mail.text() == OPENING + ghost)
    mail.press("ctrl+z")
    wait_for(lambda: mail.text() == OPENING)


@both_formats
def test_typing_through_never_flickers_and_a_key_takes_one_word(mail, is_html):
    mail.open(is_html)
    ghost = ghost_after(mail, LONG)
    assert ghost.startswith("itate to")
    mail.record_frames()
    mail.type("itate ")
    mail.press("ctrl+Right")
    wait_for(lambda: mail.text() == LONG + "itate to")
    frames = mail.frames()
    rests = [ghost[size:] for size in range(len("itate to") + 1)]
    assert len(frames) > 1 and all(frame.startswith(tuple(rests)) for frame in frames)
    assert all(rests)


def test_escape_rejects_it_for_that_word(mail):
    opening = OPENING.replace(" me ", " us ")  # the next fields inherit the rejection
    mail.open(True)
    ghost_after(mail, opening)
    mail.press("Escape")
    wait_for(lambda: not mail.ghost())
    mail.record_frames()
    mail.type("e")
    mail.wait_for_idle_host()
    mail.type("stions. ")
    assert not [frame for frame in mail.frames() if frame.startswith("stions")]
    assert ghost_after(mail, LONG).startswith("itate")
    assert mail.text() == f"{opening}estions. {LONG}"


def test_moving_the_caret_drops_it(mail):
    mail.open(True)
    ghost_after(mail, OPENING)
    mail.press("Left")
    wait_for(lambda: not mail.ghost())
    mail.press("End", "Tab")
    mail.type("!")
    assert mail.text().removesuffix("!").rstrip() == OPENING


@both_formats
def test_it_reads_the_recipient_and_the_quoted_mail(mail, is_html):
    mail.open(is_html, answering=RECEIVED)
    assert ghost_after(mail, "Hi St").startswith("ephanie")
    mail.type("ephanie,")
    mail.press("Return")
    assert ghost_after(mail, "Here is the Quil").startswith("lfeather")


def test_it_greets_on_an_empty_reply_and_signs_with_the_identity(mail):
    mail.open(True, answering=RECEIVED.replace("\n\nCould", "\n\nHi Sam,\n\nCould"))
    assert mail.wait_for_ghost().endswith(" Stephanie,")
    mail.press("Tab", "Return")
    mail.type("Here it is.")
    mail.press("Return")
    assert ghost_after(mail, "Best re") == "gards, ↵ Sam"
    mail.press("Tab")
    wait_for(lambda: re.search("Best regards,\n+Sam\n", mail.text()))


def test_it_reads_a_changed_subject(mail):
    mail.open(True)
    mail.script(
        """const field = compose.document.getElementById("msgSubject");
        field.focus();
        field.value = "The Thistlewood contract";"""
    )
    mail.focus_editor()
    assert ghost_after(mail, "Attached is the Thistl").startswith("ewood")


@both_formats
def test_ghost_text_is_neither_saved_nor_sent(mail, is_html):
    mail.open(is_html)
    typed = f"<b>{is_html}</b> {OPENING}"
    ghost_after(mail, typed)
    mail.press("ctrl+s")
    wait_for(lambda: str(is_html) in mail.folder("Drafts"))
    assert mail.ghost()
    mail.send_later()
    wait_for(lambda: str(is_html) in mail.folder("Unsent Messages"))
    assert last_body(mail.folder("Unsent Messages")).endswith(typed)
    assert "estions" not in mail.folder("Drafts") + mail.folder("Unsent Messages")
    assert not mail.learned.exists()


def test_typing_goes_on_when_the_host_dies(mail):
    mail.open(True)
    wait_for(mail.hosts)
    os.kill(*mail.hosts(), signal.SIGKILL)
    mail.type("Thanks. ")
    time.sleep(1.5)
    assert ghost_after(mail, OPENING).startswith("estions")
    assert mail.text() == "Thanks. " + OPENING


def test_it_learns_from_sent_mail_once_asked_to_and_forgets(mail):
    def stored():
        return b"".join(path.read_bytes() for path in mail.learned.glob("*.log"))

    mail.click_option("learns")
    for number, text in enumerate(NAMED):
        mail.open(number % 2 == 0)
        mail.type(text)
        mail.send_later()
    wait_for(lambda: stored().count(NAME.encode()) == len(NAMED))
    mail.open(True)
    assert ghost_after(mail, f"Please ask {NAME[:4]}").startswith(NAME[4:])
    mail.close()
    mail.click_option("forget")
    wait_for(lambda: NAME.encode() not in stored())
    mail.click_option("learns")


@both_formats
def test_tab_replaces_a_shortcut(mail, is_html):
    ec.Profile(mail.learned).add("on my way", "omw")
    mail.click_option("learns")
    mail.open(is_html)
    mail.type("I am omw")
    wait_for(lambda: mail.ghost() == "on my way")
    mail.press("Tab")
    wait_for(lambda: mail.text() == "I am on my way")
    mail.click_option("learns")
