"""`attach` in a field that also holds a quote and a signature, and in a document that is a mail."""

import pytest

from editor_page import SETTLE, Editor

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

START = "Please let me kn"
ASKED = "Hi Sam,\nCould you ask Zbigniewa about the order?"
MARKED, MARKED_UP = ASKED.replace("\n", "\n> "), ASKED.replace("\n", "<br>")
INTRO = "On Mon, 4 Jan 2027 at 09:12, Dana Okafor wrote:"
OLDER = "> > An older mail went on for many lines, about this and that.\n" * 150
REPLIES = {
    "plain": ("textarea", f"\n\n-- \nSam Reed\nHarbour Lane 4\n\n{INTRO}\n> {MARKED}\n"),
    "plain, below": ("textarea", f"{INTRO}\n> {MARKED}\n\n|\n\n-- \nSam Reed\nHarbour Lane 4"),
    "plain, below much": ("textarea", f"{INTRO}\n> {MARKED}\n>\n> {INTRO}\n{OLDER}\n|"),
    "plain, unmarked": (
        "textarea",
        f"\n\n-----Original Message-----\nFrom: Dana\nSent: Monday\nSubject: Order\n\n{ASKED}",
    ),
    "marked up": (
        "editable",
        "<div id=own><br></div><div><br></div><div class=sig>Sam Reed<br>Harbour Lane 4</div>"
        f"<div>{INTRO}</div><blockquote><p>{MARKED_UP}</p><blockquote>Older</blockquote></blockquote>",
    ),
    "marked up, below": (
        "editable",
        f"<p>{INTRO}</p><div class=old>{MARKED_UP}</div>"
        "<p id=own><br></p><p class=sig>Sam Reed</p>",
    ),
}
FILL = """(content) => {
    const { element } = editor;
    element.blur();
    if ("value" in element) {
        element.value = content.replace("|", "");
        const cursor = Math.max(content.indexOf("|"), 0);
        element.setSelectionRange(cursor, cursor);
    } else {
        element.innerHTML = content;
        getSelection().collapse(element.querySelector("#own"), 0);
    }
    element.focus();
}"""
GO_BEHIND = """(words) => {
    const { element } = editor;
    if ("value" in element) {
        const cursor = element.value.lastIndexOf(words) + words.length;
        return element.setSelectionRange(cursor, cursor);
    }
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const at = texts.currentNode.data.indexOf(words);
        if (at >= 0) getSelection().collapse(texts.currentNode, at + words.length);
    }
}"""


def reply(page, name, content):
    editor = Editor(page, name, to="Dana", sender="Sam Reed", quote=".old", signature=".sig")
    page.run(FILL, content)
    page.run(SETTLE)
    return editor


@pytest.mark.parametrize(("name", "content"), REPLIES.values(), ids=REPLIES)
def test_quotes_and_signatures_are_context_and_not_the_draft(editors_page, name, content):
    editor = reply(editors_page, name, content)
    assert editor.ghost == "Hi Dana,"
    editor.press("Tab")
    editor.type("\n\nI will ask Zb")
    assert editor.ghost.startswith("igniewa")
    editor.press("Control+ArrowRight")
    mail = editors_page.run("() => field.mail()")
    assert mail == {"text": "Hi Dana,\n\nI will ask Zbigniewa", "previous": ASKED}

    for words in "the order?", *(["Sam Reed"] if "Sam Reed" in content else []):
        editors_page.run(GO_BEHIND, words)
        editor.type(f" {START}")
        assert not editor.ghost


def test_a_quote_that_comes_after_the_focus_is_read(editors_page):
    editor = Editor(editors_page, "editable", to="Dana")
    editors_page.run(
        "(quote) => editor.element.insertAdjacentHTML('beforeend', quote)",
        f"<br><blockquote>{MARKED_UP}</blockquote>",
    )
    editors_page.run(SETTLE)
    assert editor.ghost == "Hi Dana,"


def test_a_faulty_selector_is_refused(editors_page):
    Editor(editors_page, "editable")
    refusal = editors_page.run("""() => {
        try { composer.attach(editor.element, { quote: "[" }); }
        catch (error) { return error.kind; }
    }""")
    assert refusal == "input"


def test_a_document_that_is_edited_as_a_whole_gets_no_node(editors_page):
    page = editors_page
    editor = Editor(page, "textarea")
    page.run("""async () => {
        const frame = document.querySelector("main").appendChild(document.createElement("iframe"));
        Object.assign(frame, { width: 700, srcdoc: "<!doctype html><body><p><br></p></body>" });
        await new Promise((loaded) => (frame.onload = loaded));
        window.mail = frame.contentDocument;
        mail.designMode = "on";
        field.detach();
        window.field = composer.attach(mail.body);
        frame.contentWindow.focus();
        mail.getSelection().collapse(mail.body.firstChild, 0);
    }""")
    editor.type(START)
    drawn = page.run("() => getComputedStyle(mail.documentElement, '::after').content")
    whole = page.run("() => mail.documentElement.outerHTML").replace("<br>", "")
    assert "ow if you" in drawn
    assert whole == f"<html><head></head><body><p>{START}</p></body></html>"
    editor.press("Tab")
    assert page.run("() => mail.body.textContent") == START + drawn.strip('"')
