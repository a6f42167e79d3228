"""The packed extension in a real Thunderbird that gets real key presses. Only loopback exists."""

import json
import re
import shutil
import zipfile

import pytest
from selectolax.lexbor import LexborHTMLParser

import edge_compose as ec
from edge_compose._cli import main
from gecko import ADDON_ID
from servers import PAGES
from support import NAME, NAMED, REPOSITORY, wait_for
from thunderbird import Thunderbird

pytestmark = [pytest.mark.real, pytest.mark.extension, pytest.mark.slow]
both_formats = pytest.mark.parametrize("is_html", [True, False], ids=["html", "plain"])

OPENING = "Please let me know if you have any qu"
LONG = "If you have any questions, please do not hes"
# It stands where the add-on that needed Python was installed, and has that one's setting.
EARLIER = {
    "manifest.json": json.dumps(
        {
            "manifest_version": 2,
            "name": "Edge Compose",
            "version": "0.1.0",
            "browser_specific_settings": {"gecko": {"id": ADDON_ID}},
            "permissions": ["compose", "nativeMessaging", "storage"],
            "background": {"scripts": ["background.js"]},
        }
    ),
    "background.js": """browser.storage.local.set({ learns: true })
        .then(() => browser.tabs.create({ url: "background.js" }));""",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory, screen, delivered, served, packed):
    opened = Thunderbird(tmp_path_factory.mktemp("thunderbird") / "Zoë's home", screen)
    (opened.profile / "extensions").mkdir()
    with zipfile.ZipFile(opened.profile / f"extensions/{ADDON_ID}.xpi", "w") as archive:
        for name, text in EARLIER.items():
            archive.writestr(name, text)
    opened.start()
    try:
        wait_for(lambda: opened.has_tab("background.js"))
        opened.install(packed("thunderbird"))
        wait_for(lambda: opened.has_tab("welcome.html"))
        yield opened
    finally:
        opened.stop()


@pytest.fixture
def mail(running):
    yield running
    running.close()


def ghost_after(mail, text):
    """Of the whole text. An earlier key's would stay if it came in time, so that is dropped."""
    mail.type(text)
    whole = mail.text()
    mail.press("shift+Left")
    wait_for(lambda: not mail.ghost())
    mail.screen.type(text[-1])
    ghost = mail.wait_for_ghost()
    assert mail.text() == whole
    return ghost


def words_of(sent):
    body = sent.get_body(("html", "plain"))
    if body.get_content_subtype() == "plain":
        return body.get_content().split()
    return LexborHTMLParser(body.get_content()).body.text(separator=" ").split()


def switch(mail, name, is_on):
    mail.on_options_page(f'if ($("#{name}").checked !== {is_on:d} > 0) $("#{name}").click()')


def stored(mail):
    return mail.on_options_page(
        'return [...document.querySelectorAll("#mails li p")].map((text) => text.textContent)'
    )


def erase(mail):
    mail.on_options_page(
        """$("#erase").click();
        (await until(() => $("#question[open] .grave"))).click();
        await outcome()"""
    )


def test_it_replaces_the_earlier_add_on_with_its_setting_and_its_profile(mail, tmp_path):
    assert mail.manifest_warnings() == []
    assert mail.on_options_page('return [$("#learns").checked, $("#sites")]') == [True, None]
    old = shutil.copytree(REPOSITORY / "tests/fixtures/profile1", tmp_path / "profile")
    export = tmp_path / "old.jsonl"
    assert main(["profile", "export", str(export), "--profile", str(old)]) == 0
    mail.on_options_page(
        f"""const chosen = new DataTransfer();
        chosen.items.add(new File([{json.dumps(export.read_text())}], "old.jsonl"));
        $("#merged").files = chosen.files;
        $("#merged").dispatchEvent(new Event("change"));
        await outcome()"""
    )
    assert stored(mail)[::-1] == [one.text for one in ec.Profile(old).mails()]
    mail.open(True)
    assert ghost_after(mail, f"Please ask {NAME[:4]}").startswith(NAME[4:])
    mail.close()
    erase(mail)
    switch(mail, "learns", False)


@both_formats
def test_a_reply_is_greeted_completed_and_sent_as_it_was_seen(mail, delivered, is_html):
    mail.open(is_html, is_reply=True)
    quote = mail.text()
    assert mail.wait_for_ghost() == "Hi Stephanie,"
    mail.press("Tab", "Return")
    assert ghost_after(mail, "Here is the Quil").startswith("lfeather")
    mail.press("ctrl+Right")
    mail.screen.type(" report. <b>\n")
    assert re.fullmatch("(re)?gards,\n+Sam", ghost_after(mail, "Best re"))
    mail.press("Tab", "Return")
    ghost_after(mail, OPENING)
    mail.press("ctrl+s")
    wait_for(lambda: mail.folder("Drafts").count("Subject:") > (not is_html))
    assert mail.wait_for_ghost()
    mail.send()
    own = f"Hi Stephanie, Here is the Quillfeather report. <b> Best regards, Sam {OPENING}"
    assert words_of(delivered[-1]) == f"{own} {quote}".split()
    assert delivered[-1].get_content_type() == ("text/html" if is_html else "text/plain")
    for text in mail.folder("Drafts"), delivered[-1].as_string():
        assert "estions" not in text and "edge-compose" not in text
    assert stored(mail) == []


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
    assert ghost.startswith("itate to ")
    mail.record_frames()
    mail.type("itate ")
    mail.press("ctrl+Right")
    wait_for(lambda: mail.text() == LONG + "itate to")
    frames = mail.frames()
    rests = [ghost[size:] for size in range(len("itate to") + 1)]
    assert len(frames) > 1 and all(frame.startswith(tuple(rests)) for frame in frames)


def test_escape_rejects_it_for_that_word(mail):
    opening = "I look forward to hea"
    mail.open(True)
    assert ghost_after(mail, opening).startswith("ring")
    mail.press("Escape")
    wait_for(lambda: not mail.ghost())
    mail.record_frames()
    mail.type("r")
    mail.shows_ghost_soon()
    assert not [frame for frame in mail.frames() if frame.startswith("ing")]
    mail.type("ing from you. ")
    assert ghost_after(mail, OPENING).startswith("estions")


def test_moving_the_caret_drops_it(mail):
    mail.open(True)
    ghost_after(mail, OPENING)
    mail.press("Left")
    wait_for(lambda: not mail.ghost())
    mail.press("Tab")
    mail.type("!")
    assert re.fullmatch(rf"{OPENING[:-1]}\s+!u", mail.text())


def test_it_reads_a_changed_subject(mail):
    mail.open(True)
    mail.script(
        """const field = compose.document.getElementById("msgSubject");
        field.focus();
        field.value = "The Thistlewood contract";"""
    )
    mail.focus_editor()
    assert ghost_after(mail, "Attached is the Thistl").startswith("ewood")


def test_typing_goes_on_when_the_background_ends(mail):
    mail.open(True)
    ghost_after(mail, "Thanks for your he")
    mail.end_background()
    mail.type("lp. ")
    assert ghost_after(mail, OPENING).startswith("estions")
    assert mail.text() == f"Thanks for your help. {OPENING}"


def test_it_learns_from_sent_mail_once_asked_to_and_forgets(mail, delivered):
    switch(mail, "learns", True)
    mail.make_key()
    mail.open(True, to="sam@example.invalid")
    mail.script('compose.document.getElementById("button-encryption").click()')
    mail.type("This one is for my eyes only.")
    mail.send()
    assert delivered[-1].get_content_type() == "multipart/encrypted"
    for number, text in enumerate(NAMED):
        mail.open(number != 1, is_reply=number < 2)
        mail.type(text)
        mail.send()
    wait_for(lambda: len(stored(mail)) >= len(NAMED))
    assert stored(mail) == NAMED[::-1]
    assert mail.on_options_page('return $("#mails li .hint").textContent') == "to Dana"
    mail.open(True)
    assert ghost_after(mail, f"Please ask {NAME[:4]}").startswith(NAME[4:])
    erase(mail)
    assert stored(mail) == []
    switch(mail, "learns", False)


@both_formats
def test_tab_replaces_a_shortcut_and_a_slip_is_corrected_once_asked_to(mail, is_html):
    switch(mail, "corrects", True)
    mail.on_options_page(
        """[$("#entry").value, $("#shortcut").value] = ["on my way", "omw"];
        $("#add button").click();
        await outcome()"""
    )
    mail.open(is_html)
    assert ghost_after(mail, "I am omw") == "on my way"
    mail.press("Tab")
    mail.type(" with teh")
    mail.shows_ghost_soon()
    mail.press("space")
    wait_for(lambda: mail.text() == "I am on my way with the")
    switch(mail, "corrects", False)


def test_no_request_has_left_the_extension(mail, served):
    """It comes last, and judges all that the tests above did."""
    fetching = (
        f'return fetch("{PAGES}fetched", {{ mode: "no-cors" }}).then(() => true, () => false)'
    )
    assert mail.on_options_page(fetching) is False and "/fetched" not in served
    # No policy forbids following a link, so this shows that a request would be seen.
    mail.on_options_page(f'await browser.tabs.create({{ url: "{PAGES}led" }})')
    wait_for(lambda: "/led" in served)
    others = {address for origin, address in mail.requests() if origin != "[System Principal]"}
    assert others <= {f"{PAGES}led", f"{PAGES}favicon.ico"} and f"{PAGES}led" in others
