"""What the demo's page does with a draft, and with what it learns, in each browser."""

import itertools
import threading

import pytest

from demo_page import Demo, demo_server
from support import NAME, NAMED, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

DRAFT = "The figures are in the blue folder, qzx"
LEAVE = "() => !dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def test_a_tab_with_nothing_to_take_loses_no_key_and_stores_nothing(demo):
    for tabs, key in itertools.product([1, 2], [" ", "\n", "a"]):
        demo.paste("#body", DRAFT + "7")
        assert not demo.ghost
        demo.press(*["Tab"] * tabs)
        assert demo.focus == ("body" if tabs == 1 else "keys")
        demo.type(key)
        assert (demo.text, demo.focus) == (f"{DRAFT}7{key}", "body")
    demo.press("Escape", "Escape")
    assert demo.text == DRAFT + "7a" and demo.learned == []
    demo.click("#previous")
    for name in "sender", "to", "subject", "body":
        demo.press("Tab")
        assert demo.focus == name


def test_mail_is_learned_and_forgotten_with_the_keyboard_alone(demo, demo_site):
    def use(button):
        for _ in range(9):
            if demo.focus != button:
                demo.page.press("Shift+Tab")
        assert demo.focus == button
        demo.press("Enter")

    for count, text in enumerate(NAMED, 1):
        demo.paste("#body", text)
        use("learn")
        demo.wait_to_say(f"keeps {count} mail")
        assert (demo.text, demo.focus) == (text, "body")
        use("new")
        assert (demo.text, demo.focus) == ("", "body")

    demo = Demo(demo.page, demo_site.address)
    demo.type("Then tell Zbig")
    assert NAME in demo.bar
    for answer in ["Escape"], [" "], ["Tab", "Enter"]:
        assert demo.learned == NAMED
        use("forget")
        wait_for(lambda: demo.read("#question", "open"))
        assert "3 mails" in demo.read("#stored")
        demo.press(*answer)
        assert (demo.text, demo.focus) == ("Then tell Zbig", "body")
    demo.wait_to_say("forgotten")
    demo.settle()
    assert demo.learned == [] and demo.bar and NAME not in demo.bar


def test_typing_goes_on_after_the_question(demo):
    for key, answer in enumerate(["#keep", "#erase"]):
        demo.click("#forget")
        wait_for(lambda: demo.read("#question", "open"))
        demo.click("#stored")
        demo.click(answer)
        demo.type(str(key))
    assert demo.text == "01"


def test_learning_needs_a_mail_and_takes_it_once(demo):
    demo.paste("#body", " \n")
    demo.click("#learn")
    demo.wait_to_say("nothing to learn")
    demo.paste("#body", "Please let me kn")
    demo.run("() => { find('#learn').click(); find('#learn').click(); }")
    demo.wait_to_say("keeps 1 mail")
    demo.click("#body")
    demo.click("#learn")
    demo.wait_to_say("this mail is known")
    assert len(demo.learned) == 1 and demo.text == "Please let me kn"
    assert demo.run("() => document.querySelectorAll('edge-compose-ghost').length") == 1


def test_a_new_mail_can_be_undone_and_loses_neither_draft(demo):
    demo.paste("#body", DRAFT)
    demo.click("#new")
    assert demo.text == ""
    demo.press("Control+z")
    demo.type("7")
    assert demo.text == DRAFT + "7" and demo.read("#back", "hidden")

    demo.click("#new")
    demo.press("End")
    demo.type("Yes")
    demo.press("Control+z", "Control+z")
    assert demo.text == DRAFT + "7"
    demo.click("#back")
    assert demo.text == "Yes"

    demo.paste("#to", "Ines")
    demo.paste("#body", "Another")
    for expected in [DRAFT + "7", "Dana Okafor"], ["Another", "Ines"]:
        demo.click("#back")
        assert [demo.text, demo.read("#to", "value")] == expected
        demo.click("#body")  # or the next would be a double click


def test_leaving_asks_first_since_no_draft_is_stored(demo):
    assert not demo.run(LEAVE)
    demo.type(DRAFT)
    assert demo.run(LEAVE)
    demo.click("#new")
    assert demo.run(LEAVE)
    assert demo.run("() => [localStorage.length, sessionStorage.length]") == [0, 0]
    assert "folder" not in demo.on_profile("export().then((blob) => blob.text())")


def test_a_pasted_mail_is_read_and_fills_the_headers_that_the_writer_has_left(demo):
    def paste(mail, to):
        demo.paste("#previous", mail)
        wait_for(lambda: demo.read("#to", "value") == to)
        return [demo.read(name, "value") for name in ("#sender", "#subject")]

    header = "From: Priya Nair <priya@example.com>\nSent: Monday, 3 May 2027 10:15\nTo: Alex Roy\n"
    mail = "Subject: Projector\n\nHi Alex,\n\nCould you bring it to Vrangelsbro?\n\nPriya"
    assert paste(header + mail, "Priya Nair <priya@example.com>") == ["Alex Roy", "Re: Projector"]
    demo.click("#body")
    assert demo.ghost.startswith("Hi Priya")
    demo.type("Yes, I will bring it to Vra")
    assert "Vrangelsbro" in demo.bar
    demo.paste("#subject", "My own")
    assert paste("Is Friday fine?", "") == ["Alex Roy", "My own"]


def test_a_failed_download_can_be_tried_again_and_keeps_what_was_typed(browser):
    class HeldBack(dict):
        def get(self, path):
            if path == "/bundle.ecb":
                released.wait()
            return super().get(path)

    released = threading.Event()
    with demo_server() as server:
        server.files = HeldBack(server.files)
        bundle = server.files.pop("/bundle.ecb")
        demo = Demo(browser, server.address, "loading")
        demo.run("""() => {
            window.spoken = [];
            const note = () => spoken.push(find("#status").textContent);
            new MutationObserver(note).observe(find("#status").firstChild, { characterData: true });
        }""")
        demo.type("Thanks. Please ")
        released.set()
        demo.wait_until("failed")
        demo.type("let me ")
        server.files["/bundle.ecb"] = bundle
        demo.click("#retry")
        demo.wait_until("ready")
        demo.type("kn")
        assert demo.text == "Thanks. Please let me kn" and demo.ghost.startswith("ow")
        assert demo.read("#retry", "hidden")
        # A screen reader hears each of these once, and nothing of the megabytes or the keys.
        assert [text.partition(".")[0] for text in demo.run("() => spoken")] == [
            *("The model could not be loaded", "Loading the model", "Ready")
        ]


def test_a_browser_that_forbids_storage_still_gets_ghost_text(browser):
    with demo_server() as server:
        server.files["/dist/worker/browser.js"] += b"""
            indexedDB.open = () => { throw new DOMException("forbidden", "SecurityError"); };"""
        demo = Demo(browser, server.address)
        demo.type("Please let me kn")
        assert demo.ghost.startswith("ow") and demo.read("#learn", "disabled")
        assert "cannot learn" in demo.read("#detail")
