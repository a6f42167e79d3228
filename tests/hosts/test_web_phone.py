"""`attach` under a keyboard that composes each word, with Chromium in the part of a phone."""

import pytest

from browsers import chromium
from editor_page import EDITORS, GHOST_PLACE, LOAD, SETTLE, Editor

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

# Several editors take other paths on Android.
SYSTEMS = {"android": "Linux; Android 15; K", "tablet": "Windows NT 10.0; Win64; x64"}


class Phone:
    def __init__(self, page):
        self.page = page
        self.send = page.driver.context.new_cdp_session(page.driver).send

    def compose(self, word):
        for size in range(1, len(word) + 1):
            self.strike()
            place = {"selectionStart": size, "selectionEnd": size}
            self.send("Input.imeSetComposition", {"text": word[:size], **place})
            self.page.run(SETTLE)

    def commit(self, text):
        self.strike()
        self.send("Input.insertText", {"text": text})
        self.rest()

    def strike(self):
        for kind in "rawKeyDown", "keyUp":
            key = {"type": kind, "key": "Unidentified", "windowsVirtualKeyCode": 229}
            self.send("Input.dispatchKeyEvent", key)

    def tap(self, x, y):
        for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
            self.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.rest()

    def rest(self):
        """Editors take a keyboard's text into their models after a timer."""
        self.page.driver.wait_for_timeout(350)
        self.page.run(SETTLE)


@pytest.fixture(scope="module", params=SYSTEMS)
def phone(request, editors_site, tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("phone")) as page:
        phone = Phone(page)
        agent = f"Mozilla/5.0 ({SYSTEMS[request.param]}) AppleWebKit/537.36 Chrome/150.0.0.0"
        phone.send("Emulation.setUserAgentOverride", {"userAgent": f"{agent} Safari/537.36"})
        phone.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        page.goto(editors_site)
        page.run(LOAD)
        yield phone


@pytest.mark.parametrize("name", EDITORS)
def test_a_tap_takes_the_rest_of_a_word_that_is_being_composed(phone, name):
    editor = Editor(phone.page, name)
    phone.commit("Please let me ")
    phone.compose("kn")
    ghost = editor.ghost
    assert ghost.startswith("ow if you")
    phone.tap(*phone.page.run(GHOST_PLACE)[:2])
    phone.commit(" ")
    phone.compose("now")
    phone.commit("now")
    assert editor.value == f"Please let me kn{ghost} now"


def test_another_script_is_not_completed_while_it_is_composed(phone):
    editor = Editor(phone.page, "textarea", candidates=3)
    phone.commit("Please tell ")
    phone.compose("たな")
    assert not editor.ghost and not phone.page.run("() => field.view.candidates")
    phone.commit("田中")
