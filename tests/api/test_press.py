"""Keys, a word that the cursor stands in, and the arguments of a keyboard's calls.

tests/native/press_test.cpp has the rules of keys, with corrections whose moment it chooses.
"""

import itertools
import json
import math

import pytest

import edge_compose as ec
from edge_compose._cli import main

RECTANGLES = {
    key: (column + row / 2, 1.5 * row, 1, 1.5)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}


def applied(text, edit):
    return text[: len(text) - edit.replaces] + edit.text


def typed(session, keys, text="", waits=True):
    for key in keys:
        if waits:
            session.wait()
        text = applied(text, session.press(key))
        session.edit(text)
    return text


@pytest.fixture
def session(real_composer):
    with real_composer.session(candidates=3, correct=True) as opened:
        yield opened
    real_composer.forget()


@pytest.mark.real
@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("We meet tonihgt. Bring it", "We meet tonight. Bring it"),
        ("We meet tonihgt.", "We meet tonight."),
        ("Open the reprt.pdf now", "Open the reprt.pdf now"),
        ("We meet tonihgt \b or tonihgt ", "We meet tonihgt or tonihgt "),
    ],
)
def test_keys_correct_take_back_and_undo(session, keys, text):
    assert typed(session, keys) == text


@pytest.mark.real
def test_a_writer_who_never_waits_ends_with_the_same_text(session):
    text = typed(session, "We meet tonihgt becuase we ca", waits=False)
    assert typed(session, "n", text) == "We meet tonight because we can"


@pytest.mark.real
@pytest.mark.parametrize("space", [" ", ""])
def test_a_mark_takes_the_place_of_the_space_after_a_pick(session, space):
    text = typed(session, "We meet tomor")
    session.wait()
    text = applied(text, session.pick(0)) + space
    session.edit(text)
    assert typed(session, " . So"[len(space) :], text) == "We meet tomorrow. So"


@pytest.mark.real
@pytest.mark.parametrize("slip", ["tonihgt", "ton8ght"])
def test_an_undone_correction_stays_so_after_a_restart(tmp_path, slip):
    def text_after(keys):
        with ec.Composer(profile=tmp_path, power="saver") as composer:
            return typed(composer.session(correct=True), keys)

    assert text_after(f"We meet {slip} ") == "We meet tonight "
    assert text_after(f"We meet {slip} \b") == f"We meet {slip}"
    assert text_after(f"See you {slip} ") == f"See you {slip} "


@pytest.mark.real
def test_a_session_without_correct_only_writes_and_deletes(real_composer):
    with real_composer.session() as session:
        assert typed(session, "\bWe meet tonihgt  \b") == "We meet tonihgt "


@pytest.mark.parametrize("field", ["text", "secret"])
@pytest.mark.parametrize("key", ["a", "e\u0301", "👩🏽‍🚀", "🇳🇴", "\r\n"])
def test_a_key_of_several_code_points_is_written_and_deleted_whole(composer, field, key):
    with composer.session(correct=True, field=field) as session:
        assert session.press("\b") == ec.Edit(0, "")
        assert typed(session, ["x", key, key, "\b"]) == "x" + key


def test_backspace_still_works_after_the_profile_has_changed(tiny_bundle, tmp_path):
    with ec.Composer(tiny_bundle, profile=tmp_path) as composer, composer.session() as session:
        session.edit("Fine 👍🏽")
        composer.forget()
        assert session.press("\b") == ec.Edit(2, "")


@pytest.mark.parametrize(
    "key", ["", "secret", "\0", "\x1b", "\ud83d", "e" + "\u0301" * 99, 5, None]
)
def test_a_bad_key_is_refused(composer, key):
    with composer.session() as session:
        with pytest.raises(ec.InputError, match=r"^key") as refusal:
            session.press(key)
        assert "secret" not in str(refusal.value)
        assert session.press("क्ष") == ec.Edit(0, "क्ष")


@pytest.mark.parametrize(
    "touch",
    [(1,), (1, 2, 3), "12", 3, (1, None), {1, 2}, (math.nan, 0), (0, math.inf), (9**999, 0)],
)
def test_a_bad_touch_is_refused(composer, touch):
    with composer.session() as session:
        with pytest.raises(ec.InputError, match=r"^touch"):
            session.press("a", touch)
        assert session.press("a", [1, 2.5]) == ec.Edit(0, "a")


@pytest.mark.parametrize(
    "keyboard", [{}, {"a": (0, 0, 1)}, {"a": (0, 0, 0, 1)}, {1: (0, 0, 1, 1)}, ["abc"], "123"]
)
def test_a_bad_keyboard_leaves_the_last_one(composer, keyboard):
    composer.keyboard = RECTANGLES
    with pytest.raises(ec.InputError, match="keyboard"):
        composer.keyboard = keyboard
    assert composer.keyboard == RECTANGLES


def test_a_field_takes_a_language(composer):
    with composer.draft_reply(b"Subject: Hallo\n\nWie geht es?", language="de-AT") as draft:
        with pytest.raises(ec.InputError, match="language"):
            draft.update(language="not a tag")
        draft.update(subject="Tag")
        assert draft.language == "de-AT"


@pytest.mark.real
@pytest.mark.parametrize(
    ("start", "rest", "meant"),
    [("toni", "hht", "tonight"), ("t", "oni\u0308h\u00adgt", "tonight"), ("to", "nigh", "tonight")],
)
def test_a_bar_inside_a_word_replaces_both_halves(real_composer, session, start, rest, meant):
    before, after = "We meet " + start, rest + " at eight"
    session.edit(before, after)
    view = session.wait()
    with real_composer.draft() as draft:
        found = draft.candidates(before, after=after, correct=True)
        assert draft.correction(before, after=after) is view.correction is None
        assert draft.candidates(before, after=after) == []
    assert list(view.candidates) == found and len(found) <= 3
    assert {(one.replaces, one.replaces_after) for one in found} == {(len(start), len(rest))}
    assert session.pick(0) == ec.Edit(len(start), meant, len(rest))


@pytest.mark.real
def test_the_command_line_says_what_goes_behind_the_cursor(capsys):
    command = ["suggest", "We meet toni", "--after=hht", "--candidates=1", "--correct", "--private"]
    main([*command, "--language=en-GB"])
    assert capsys.readouterr().out == "toni\ttonight\thht\n"
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)[0]["replaces_after"] == 3


def test_rank_counts_what_it_replaces_in_the_host_s_text(composer, draft):
    options = ["one", "two"]
    found = draft.rank("We saw e\u0301👍", options, 3)
    assert [one.replaces for one in found] == [3, 3]
    assert [one.confidence for one in found] == [
        one.confidence for one in draft.rank("We saw ", iter(options))
    ]
    assert draft.request_rank("We saw e\u0301👍", options, 3).result() == found
    assert draft.rank("We saw ", []) == composer.draft(field="secret").rank("We", options) == []
    assert draft.stats.shown == 0


@pytest.mark.parametrize(
    ("options", "replaces"),
    [
        ("one", 0),
        (None, 0),
        ([1], 0),
        ([""], 0),
        (["\ud83d"], 0),
        (["é" * 129], 0),
        (itertools.repeat("one"), 0),
        (["one"], 4),
        (["one"], -1),
    ],
)
def test_rank_refuses_what_it_cannot_rank(draft, options, replaces):
    with pytest.raises(ec.InputError, match=r"option|replaces"):
        draft.rank("We ", options, replaces)
