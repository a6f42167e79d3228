"""`attach` in real editors, in Chromium and Firefox."""

import re
import time

import pytest

from editor_page import EDITORS, GHOST_PLACE, SETTLE, Editor

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

START, REST = "Please let me kn", "ow if you have any questions"
each_editor = pytest.mark.parametrize("name", EDITORS)


@pytest.fixture
def page(editors_page):
    return editors_page


def end_step_of_undo():
    """Some editors undo together all that was written without a pause."""
    time.sleep(1.1)


@each_editor
def test_ghost_text_is_taken_and_undone(page, name):
    editor = Editor(page, name)
    editor.type(START)
    ghost = editor.ghost
    assert ghost.startswith(REST) and editor.value == START
    editor.press("Control+ArrowRight")
    assert editor.value == f"{START}ow" and editor.ghost == ghost[2:]
    editor.type(" i")
    end_step_of_undo()
    editor.press("Tab")
    assert editor.value == START + ghost
    editor.press("Control+z")
    assert editor.value == f"{START}ow i"
    editor.type("t now")
    assert editor.value == f"{START}ow it now"


@each_editor
def test_candidates_are_picked(page, name):
    editor = Editor(page, name, candidates=3, correct=True)
    editor.type("I will see you tomo")
    editor.pick("tomorrow")
    assert editor.value == "I will see you tomorrow "
    editor.type(". Or tonihht")
    editor.pick("tonight")
    editor.type("at ten")
    assert editor.value == "I will see you tomorrow. Or tonight at ten"


@each_editor
def test_a_slip_is_corrected_and_backspace_or_undo_takes_that_back(page, name):
    editor = Editor(page, name, correct=True)
    editor.type("I sent the reprt ")
    assert editor.value == "I sent the report "
    editor.press("Backspace")
    assert editor.value == "I sent the reprt"
    editor.type(" and will see you tomorow")
    end_step_of_undo()
    editor.type(" ")
    assert editor.value == "I sent the reprt and will see you tomorrow "
    editor.press("Control+z")
    editor.type(" too")
    assert editor.value == "I sent the reprt and will see you tomorow too"


@each_editor
def test_enter_corrects_and_backspace_takes_that_back(page, name):
    editor = Editor(page, name, correct=True)
    editor.type("I sent the reprt\n")
    editor.type("I will see you tomorow\n")
    assert editor.value.rstrip() == "I sent the report\nI will see you tomorrow"
    editor.press("Backspace")
    editor.type(".")
    assert editor.value == "I sent the report\nI will see you tomorow."


@each_editor
def test_a_greeting_and_an_entry_of_several_lines_are_taken(page, name):
    editor = Editor(page, name, [("Harbour Lane 4\nWickford <b>", "hbl")], to="Dana")
    editor.type("Hi D")
    editor.press("Control+ArrowRight")
    editor.type(",\nSend it to hbl")
    editor.press("Tab")
    editor.type(" soon")
    assert editor.value == "Hi Dana,\nSend it to Harbour Lane 4\nWickford <b> soon"


@each_editor
def test_a_click_takes_ghost_text_which_stands_at_the_cursor(page, name):
    editor = Editor(page, name)
    editor.type(f"Thanks.\n{START}")
    ghost = editor.ghost
    x, y, cursor = page.run(GHOST_PLACE)
    assert cursor is True or cursor == pytest.approx([0, 0], abs=1)
    page.click(x, y)
    page.run(SETTLE)
    editor.type(" x")
    assert editor.value == f"Thanks.\n{START}{ghost} x"


@pytest.mark.parametrize("font", ["16px/24px sans-serif", "italic 14.5px serif", "13px monospace"])
def test_ghost_text_in_a_textarea_stays_in_place_as_it_is_typed_along(page, font):
    editor = Editor(page, "textarea")
    page.run("(font) => (editor.element.style.font = font)", font)
    editor.type(START)
    end = """() => document.querySelector("edge-compose-ghost").shadowRoot
        .querySelector("[part=ghost]").getBoundingClientRect().right"""
    ghost, first = editor.ghost, page.run(end)
    editor.type(REST[:20], waits=3)
    assert editor.ghost == ghost[20:] and page.run(end) == pytest.approx(first, abs=1.5)


@each_editor
def test_a_pick_inside_a_word_replaces_all_of_it(page, name):
    editor = Editor(page, name, candidates=3, correct=True)
    editor.type("Good.\nSee you tonihht")
    for _ in "hht":
        page.press("ArrowLeft")
    page.run(SETTLE)
    editor.pick("tonight")
    editor.type("then")
    assert editor.value == "Good.\nSee you tonight then"


@each_editor
def test_no_key_is_lost_or_doubled_when_none_waits(page, name):
    editor = Editor(page, name, correct=True)
    editor.type(START)
    ghost = editor.ghost
    page.press("Tab")
    page.type(". I sent teh reprt becuase you asked.\nSee you tomorow adn thanks for teh help ")
    page.run(SETTLE)
    assert re.fullmatch(
        rf"{START}{re.escape(ghost)}\. I sent t(eh|he) repo?rt bec(ua|au)se you asked\.\n"
        r"See you tomorr?ow a(dn|nd) thanks for t(eh|he) help ",
        editor.value,
    )


@each_editor
def test_a_correction_that_comes_late_is_made_by_a_later_key(page, name):
    editor = Editor(page, name, correct=True)
    editor.type("I sent the rep")
    page.run("() => holdMessages(true)")
    page.type("rt to")
    page.run("() => holdMessages(false)")
    editor.type(" you", waits=4)
    assert editor.value == "I sent the report to you"
