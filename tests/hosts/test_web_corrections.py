"""The corrections and picks of `attach`, on each kind of field in Chromium."""

import pytest

from field_page import FIELDS, REST, Field, blank_page, each_field

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with blank_page(tmp_path_factory.mktemp("chromium")) as page:
        yield page


@pytest.mark.parametrize("word", ["<b>rep</b>r", "rep<img>r", "<a href=#>re</a>pr"])
def test_a_correction_never_costs_a_format_or_a_picture(page, word):
    field = Field(page, f"<div contenteditable>I sent the {word}</div>", correct=True)
    field.press("End")
    before = page.evaluate("element.innerHTML")
    field.type("t ")
    assert page.evaluate("element.innerHTML") == f"{before}t&nbsp;"


@each_field
def test_a_space_corrects_and_backspace_takes_that_back(page, markup):
    field = Field(page, markup, correct=True)
    field.write("👍 I will see you tomorow")
    field.write(" ")
    assert field.value() == "👍 I will see you tomorrow "
    field.press("Backspace")
    field.write(" ")
    assert field.value() == "👍 I will see you tomorow "


@each_field
def test_the_browsers_undo_takes_a_correction_back_for_good(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the reprt ")
    assert field.value() == "I sent the report "
    field.press("Control+z")
    field.type(" now")
    assert field.value() == "I sent the reprt now"


@each_field
def test_ordinary_keys_are_the_browsers_and_are_undone_together(page, markup):
    field = Field(page, markup, correct=True)
    page.evaluate("""() => {
        window.prevented = [];
        element.addEventListener("beforeinput", (event) => prevented.push(event.defaultPrevented));
    }""")
    for key in "Please let me know. ":
        field.write(key)
    field.press("Backspace")
    assert field.value() == "Please let me know." and page.evaluate("prevented") == [False] * 21
    field.press("Control+z")
    field.press("Control+z")
    assert not field.value().strip()


@pytest.mark.parametrize(
    "markup",
    [*FIELDS.values(), "<div contenteditable><p><br></p></div>"],
    ids=[*FIELDS, "paragraphs"],
)
def test_enter_corrects_and_backspace_takes_that_back(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the reprt\n")
    assert field.value().split("\n")[:2] == ["I sent the report", ""]
    field.press("Backspace")
    field.type(".")
    assert field.value() == "I sent the reprt."


def test_enter_after_a_slip_still_starts_an_item_of_a_list(page):
    field = Field(page, "<ul contenteditable><li><br></li></ul>", correct=True)
    field.type("Send the reprt\nCall")
    assert page.locator("li").all_inner_texts() == ["Send the report", "Call"]


@each_field
def test_a_correction_that_comes_late_is_made_by_a_later_key(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the rep")
    # In one task, so that no answer can come between the keys.
    page.evaluate("""() => {
        for (const data of "rt ") {
            const event = { inputType: "insertText", data, cancelable: true };
            if (element.dispatchEvent(new InputEvent("beforeinput", event)))
                document.execCommand("insertText", false, data);
        }
    }""")
    field.ghost()
    assert field.value() == "I sent the reprt "
    field.type("to")
    assert field.value() == "I sent the report to"


@each_field
def test_the_space_after_a_pick_gives_way(page, markup):
    field = Field(page, markup, correct=True, candidates=3)
    field.write("I will see you tomo")
    field.pick("tomorrow")
    assert field.value() == "I will see you tomorrow "
    field.type(". Thanks")
    assert field.value() == "I will see you tomorrow. Thanks"

    field = Field(page, markup, correct=True, candidates=3)
    field.write("I will see you tomo at noon")
    for _ in " at noon":
        field.press("ArrowLeft")
    field.pick("tomorrow")
    assert field.value() == "I will see you tomorrow at noon"


@each_field
def test_a_pick_inside_a_word_replaces_all_of_it(page, markup):
    field = Field(page, markup, correct=True, candidates=3)
    field.write("👍 See you tonihht, then")
    for _ in "hht, then":
        field.press("ArrowLeft")
    field.pick("tonight")
    assert field.value() == "👍 See you tonight, then"


@each_field
def test_one_undo_takes_back_a_pick_and_its_space(page, markup):
    field = Field(page, markup, candidates=3)
    field.write("I will see you tomo")
    field.pick("tomorrow")
    field.press("Control+z")
    assert field.value() == "I will see you tomo"


@pytest.mark.parametrize(
    ("markup", "options", "word"),
    [
        ("<p lang=de><textarea cols=90></textarea>", {}, "reprt"),
        ("<p lang=deutsch><textarea cols=90></textarea>", {}, "reprt"),
        ("<p lang=de><textarea cols=90 lang=en-GB></textarea>", {}, "report"),
        ("<p lang=de><textarea cols=90></textarea>", {"language": "en"}, "report"),
        ("<textarea cols=90 autocorrect=off></textarea>", {}, "reprt"),
        ("<div contenteditable autocorrect=OFF></div>", {}, "reprt"),
        ("<form autocorrect=off><input size=90></form>", {}, "reprt"),
        ("<form autocorrect=off><input size=90 autocorrect=on></form>", {}, "report"),
    ],
)
def test_the_page_may_stop_corrections_but_not_ghost_text(page, markup, options, word):
    field = Field(page, markup, correct=True, **options)
    field.write("I sent the reprt")
    field.write(" ")
    assert field.value() == f"I sent the {word} "
    assert field.write("today. Please let me kn").startswith(REST)


@pytest.mark.parametrize(("name", "value"), [("lang", "fr"), ("autocorrect", "off")])
def test_the_page_may_stop_them_later(page, name, value):
    field = Field(page, "<form><textarea></textarea></form>", correct=True)
    field.write("I sent the reprt")
    page.evaluate("(given) => element.form.setAttribute(...given)", [name, value])
    field.type(" to")
    assert field.value() == "I sent the reprt to"


def test_enter_corrects_nothing_in_a_box_that_it_sends(page):
    send = "if (event.key === 'Enter') { window.sent = textContent; event.preventDefault(); }"
    field = Field(page, f'<div contenteditable onkeydown="{send}"></div>', correct=True)
    field.type("I sent the reprt\n")
    assert page.evaluate("sent") == "I sent the reprt"
