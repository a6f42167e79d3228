"""The extension in real rich editors. Its events come from another world than theirs."""

import time

import pytest

from editor_page import LOOK, lines_with_text, site
from options_page import options

pytestmark = [pytest.mark.real, pytest.mark.extension, pytest.mark.slow]

# One for each editor, since a correction that was taken back is not made again.
# CodeMirror is left out: the extension takes it for a code editor.
SLIPS = {
    "textarea": ("reprt", "report"),
    "editable": ("meetng", "meeting"),
    "react": ("schedle", "schedule"),
    "prosemirror": ("contrct", "contract"),
    "lexical": ("projct", "project"),
    "slate": ("agreemnt", "agreement"),
    "quill": ("documnt", "document"),
    "ckeditor": ("presentaton", "presentation"),
    "tinymce": ("confernce", "conference"),
}
OPEN = """async (name) => {
    await window.editor?.close?.();
    const place = document.createElement("div");
    document.querySelector("main").replaceChildren(place);
    window.editor = await editors[name](place);
}"""


@pytest.fixture(scope="module")
def writer(browser, tmp_path_factory):
    with site(tmp_path_factory.mktemp("editors")) as address:
        browser.goto(address)
        browser.turn_on()
        with options(browser) as page:
            page.switch(corrects=True)
            page.add("Harbour Lane 4\nWickford", "hbl")
        yield browser


@pytest.mark.parametrize("name", SLIPS)
def test_what_is_taken_or_corrected_is_in_the_editors_model(writer, name):
    def holds(text):
        expected = [text.split("\n")] * 2
        for _ in range(50):
            seen = writer.run(LOOK)
            lines = [lines_with_text(seen[part]) for part in ("model", "screen")]
            if lines == expected or seen["faults"]:
                break
            time.sleep(0.1)
        assert lines == expected and not seen["faults"]

    slip, word = SLIPS[name]
    writer.run(OPEN, name)
    writer.click("main iframe" if name == "tinymce" else "main :is(textarea, [contenteditable])")
    writer.screen.type("Please let me kn")
    writer.wait_for_ghost()
    writer.screen.press("ctrl+Right")
    writer.screen.type(f" about the {slip}")
    time.sleep(1)  # no event tells that the correction is ready
    writer.screen.type(" ")
    holds(f"Please let me know about the {word}")
    writer.screen.press("BackSpace")
    holds(f"Please let me know about the {slip}")
    writer.complete(" at hbl")
    writer.screen.type(" soon")
    holds(f"Please let me know about the {slip} at Harbour Lane 4\nWickford soon")
