"""Typing into the real Fcitx5, over its bus."""

import os

import pytest

from fcitx5.using import IN_A_POPUP, INLINE, assert_silent, running, suggest
from support import wait_for
from test_ibus import LONG, OPENING, standing_still

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]

either_way = pytest.mark.parametrize("program", [INLINE, IN_A_POPUP])


@pytest.fixture(scope="module")
def desktop(tmp_path_factory, data):
    with running(tmp_path_factory.mktemp("home"), data) as started:
        yield started


@pytest.fixture
def app(desktop):
    yield desktop.app
    desktop.app("switch_to", "keyboard-us")


@pytest.fixture
def own_app(tmp_path, data):
    """For a test that changes the settings, or that later fields would remember."""
    with running(tmp_path, data) as started:
        started.app("open")
        yield started.app


@pytest.mark.parametrize("tells", ["at once", "late", "like Firefox"])
@pytest.mark.parametrize(("program", "where"), [(INLINE, "preedit"), (IN_A_POPUP, "line")])
def test_tab_takes_the_suggestion(app, program, where, tells):
    app("open", program=program, tells=tells)
    app("type", OPENING + "x")
    app("press", "BackSpace")
    app("type", "e")
    app.shown(where)
    ghost = app.settled()[where].removeprefix("que")
    assert ghost.startswith("stions")
    state = app("press", "Tab")
    assert (state["text"], state["taken"]) == (OPENING + "e" + ghost, ["Tab"])


def test_typing_through_a_suggestion_only_shortens_it(app):
    ghost = suggest(app, "👍 " + LONG, program=INLINE)
    growing = app("wait", 0)["shown"]
    assert ghost.startswith("itate to")
    app("type", "ita")
    assert app.settled()["shown"] == [*growing, ghost[1:], ghost[2:], ghost[3:]]


@pytest.mark.parametrize("field", [{"program": INLINE}, {"tells": "like Firefox"}], ids=str)
def test_a_word_is_taken_at_a_time(app, field):
    suggest(app, LONG, **field)
    assert app("press", "Right", "Control")["text"] == LONG + "itate"
    assert app("press", "Right", "Control")["text"] == LONG + "itate to"


def test_escape_dismisses_it(own_app):
    assert suggest(own_app).startswith("questions")
    own_app("press", "Escape")
    assert not own_app.settled()["ghost"]
    own_app("type", "e")
    state = own_app.settled()
    assert (state["text"], state["taken"]) == (OPENING + "e", ["Escape"])
    assert "stions" not in state["ghost"]


@either_way
def test_other_keys_and_idle_ones_pass(app, program):
    suggest(app, program=program)
    for key in "Left", "Tab", "Escape":
        state = app("press", key)
    assert (state["text"], state["ghost"], state["taken"]) == (OPENING, "", [])


@either_way
@pytest.mark.parametrize(
    "event",
    [
        ("send", "FocusOut"),
        ("send", "Reset"),
        ("send", "InvokeAction", "ui", 0, 3),
        ("switch_to", "pinyin"),
        ("press", "space", "Control"),
        ("tell", 2),
        ("flags", "Password"),
        ("flags", "Sensitive"),
        ("flags", "SurroundingText"),
    ],
    ids=lambda event: "-".join(map(str, event)),
)
def test_it_goes_and_commits_nothing(app, program, event):
    app("open", program=program, before=OPENING[:-1])
    app("type", "u")
    app.shown("ghost")
    assert app("wait", 0)["committable"] == ""
    app(*event)
    assert "estions" not in app("wait", 0.3)["ghost"]
    assert app("press", "Tab")["text"] == OPENING


def test_only_a_listed_program_gets_a_preedit(app):
    for field in {"program": IN_A_POPUP}, {"program": INLINE, "flags": ["Preedit"]}:
        assert suggest(app, **field).startswith("questions")
        assert not any(shown.startswith("estions") for shown in app("wait", 0)["shown"])


SECRET = "Password Sensitive Terminal Digit Number Dialable Url Email Name Date Time"


@pytest.mark.parametrize("flag", [*SECRET.split(), "SurroundingText"])
def test_it_is_silent_in_a_field_that_is_not_for_prose(app, flag):
    app("open", flags=[flag])
    assert_silent(app)
    app("flags")
    app("type", "e")
    assert app.shown("ghost").startswith("questions")


@pytest.mark.parametrize(
    "field", [{"tells": "never"}, {"tells": "masked"}, {"program": "konsole"}], ids=str
)
def test_it_is_silent_at_a_prompt(app, field):
    suggest(app)
    app("open", **field)
    assert_silent(app)


def copies_in_memory(process, text):
    count = 0
    with open(f"/proc/{process}/maps") as maps, open(f"/proc/{process}/mem", "rb", 0) as memory:  # noqa: PTH123
        for span, rights, *_ in map(str.split, maps):
            start, end = (int(address, 16) for address in span.split("-"))
            if rights.startswith("rw"):
                count += os.pread(memory.fileno(), end - start, start).count(text.encode())
    return count


def test_it_holds_no_password(app, desktop):
    """The field tells none of it, so any copy would be the module's. Its twin tells only its start,
    and so the copy that has the last key is the module's too."""
    app("open", flags=["Password"], tells="never")
    app("type", "Vixen jumps quartz")
    assert copies_in_memory(desktop.fcitx.pid, "Vixen jumps") == 0
    app("open", tells="late")
    app("type", "Vixen jumps quartz")
    assert copies_in_memory(desktop.fcitx.pid, "Vixen jumps quartz") > 0


def test_it_logs_nothing_that_is_typed(app, desktop):
    suggest(app)
    app("press", "Tab")
    log = desktop.log.read_text()
    assert "edgecompose" in log
    assert "let me know" not in log and "estions" not in log


@either_way
def test_it_gives_way_to_pinyin(app, program):
    suggest(app, program=program)
    app("switch_to", "pinyin")
    app("type", "nihao")
    state = app.settled()
    assert (state["preedit"].replace(" ", ""), state["bar"][0]) == ("nihao", "你好")
    assert app("type", " ")["text"] == OPENING + "你好"
    # Enter makes Pinyin write the letters as they are.
    app("open", program=program, before=OPENING[:-2])
    app("switch_to", "pinyin")
    app("type", "qu")
    assert not any("estions" in shown for shown in app.settled()["shown"])
    app("press", "Return")
    wait_for(lambda: "estions" in app("wait", 0.02)["ghost"])
    app("type", "e")
    state = app.settled()
    assert (state["text"], state["preedit"], state["line"]) == (OPENING, "e", "")
    state = app("press", "Escape")
    assert (state["text"], state["preedit"], state["bar"]) == (OPENING, "", [])


@either_way
def test_it_gives_way_to_a_dead_key(app, program):
    suggest(app, program=program)
    app("press", "dead_acute")
    assert "estions" not in app.settled()["ghost"]
    assert app("type", "e")["text"] == OPENING + "é"


def test_it_is_back_with_the_next_key_after_the_layout_s_name(app):
    suggest(app)
    app("switch_to", "pinyin")
    app("switch_to", "keyboard-us")
    assert not app("wait", 0.1)["ghost"]
    app("type", "e")
    assert app.shown("ghost").startswith("questions")


def test_it_gives_way_to_another_module(app):
    suggest(app, program=INLINE)
    app("send", "ProcessKeyEvent", "uuubu", ord("`"), 0, 64, False, 0)  # Quick Phrase's Super+`
    state = app.settled()
    assert state["line"].startswith("Quick Phrase") and "estions" not in state["preedit"]
    state = app("press", "Escape")
    assert (state["text"], state["ghost"]) == (OPENING, "")


def end_a_slip(app, slip, **field):
    app("open", before=f"👍 We can talk {slip[:-2]}", **field)
    app("type", slip[-2:], 1)
    return app("type", " ")["text"].removeprefix("👍 We can talk ")


@pytest.mark.parametrize("tells", ["at once", "late", "like Firefox"])
def test_a_space_corrects_only_if_asked_and_backspace_undoes(own_app, tells):
    assert end_a_slip(own_app, "tomorow", tells=tells) == "tomorow "
    own_app("configure", {"Correct": True})
    assert end_a_slip(own_app, "tomorow", flags=["NoSpellCheck"]) == "tomorow "
    assert end_a_slip(own_app, "tomorow", flags=["Password"]) == "tomorow "
    assert end_a_slip(own_app, "tomorow", tells=tells) == "tomorrow "
    assert own_app("press", "BackSpace")["text"] == "👍 We can talk tomorow"
    own_app("wait", 1)
    state = own_app("type", " ")
    assert (state["text"], state["taken"]) == ("👍 We can talk tomorow ", ["space", "BackSpace"])


def test_nothing_is_deleted_on_the_word_of_an_application_that_lags(own_app):
    """It tells of one "w" when two were typed. Its twin was typed only one."""
    own_app("configure", {"Correct": True})
    for keys, result in ("ww", "tomoroww "), ("w", "tomorrow "):
        own_app("open", before="We can talk tomoro", tells="never")
        own_app("type", keys)
        own_app("send", "SetSurroundingText", "suu", "We can talk tomorow", 19, 19)
        own_app("wait", 1)
        assert own_app("type", " ")["text"] == "We can talk " + result


def test_a_candidate_is_taken_by_its_key_or_a_click(own_app):
    suggest(own_app)
    assert own_app("press", "1", "Alt")["taken"] == []
    own_app("configure", {"Candidates": True})
    own_app("open", before="See you next")
    own_app("type", " ")
    bar = own_app.shown("bar")
    assert len(set(bar)) == 3 and "week" in bar
    assert own_app("press", "2", "Alt")["text"] == "See you next " + bar[1]
    own_app("open", before="👍 See you at the party ton", after="hht, Zoë")
    own_app("type", "i")
    wait_for(lambda: "tonight" in own_app.settled()["bar"])
    own_app("send", "SelectCandidate", "i", own_app("wait", 0)["bar"].index("tonight"))
    assert own_app("wait", 0.1)["text"] == "👍 See you at the party tonight, Zoë"


def test_keys_and_programs_are_settings(own_app, tmp_path):
    own_app("configure", {"Take": ["Right"], "InlinePrograms": ["mail"]})
    assert "0=Right" in (tmp_path / ".config/fcitx5/conf/edgecompose.conf").read_text()
    suggest(own_app)
    assert own_app("press", "Tab")["taken"] == []
    ghost = suggest(own_app)
    assert own_app("press", "Right")["text"] == OPENING + ghost


def test_keys_pass_while_the_model_stands_still(app, desktop):
    suggest(app, LONG)
    app("open")
    with standing_still(desktop.fcitx.pid):
        assert_silent(app)
        app("type", "e")
    assert app.shown("ghost").startswith("questions")
