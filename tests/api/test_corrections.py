"""Corrections as a host meets them: what to delete, the session, and taking one back."""

import random
import unicodedata

import pytest

import edge_compose as ec

pytestmark = pytest.mark.real

LEAD = "See you at the party "
SLIP, MENDED = LEAD + "tonihgt", LEAD + "tonight"


@pytest.fixture
def composer(real_composer):
    yield real_composer
    real_composer.forget()


@pytest.fixture
def session(composer):
    with composer.session(candidates=3, correct=True) as opened:
        yield opened


def settle(session, before):
    session.edit(before)
    return session.wait()


def applied(text, edit):
    return text[: len(text) - edit.replaces] + edit.text


def corrects(composer, text=SLIP, **context):
    with composer.draft(**context) as draft:
        return draft.correction(text) is not None


def correct_and_undo(session):
    settle(session, SLIP)
    session.edit(applied(SLIP, session.correct()) + " ")
    session.edit(applied(MENDED + " ", session.undo()))


@pytest.mark.parametrize(
    "word", ["tonihgt", "toni\u200bhgt", "tonihgt\ufeff\u200b", "tonïhgt", "toni\u0308hgt"]
)
def test_replaces_counts_the_host_s_own_text(composer, session, word):
    lead = "👍 Zoe\u0308,\r\n" + LEAD + "\u200b"
    with composer.draft() as draft:
        found = draft.candidates(lead + word, 1, correct=True)
        correction = draft.correction(lead + word, threshold=0)
    has_accent = "\u0308" in unicodedata.normalize("NFD", word)  # which no slip gives
    assert (correction is None) == has_accent
    found += [] if has_accent else [correction]
    found += settle(session, lead + word).candidates[0], session.pick(0)
    assert {(one.replaces, one.text) for one in found} == {(len(word), "tonight")}


def test_another_spelling_of_the_same_text_is_counted_anew(session):
    assert settle(session, SLIP).correction.replaces == 7
    session.edit(SLIP + "\u200b")
    assert session.correct() in (None, ec.Edit(8, "tonight"))
    assert session.wait().correction.replaces == 8


def test_nothing_is_replaced_unless_the_host_asks(composer):
    with composer.session(candidates=3) as session:
        view = settle(session, SLIP)
        assert view.correction is session.correct() is session.undo() is None
        assert not any(one.replaces for one in view.candidates)


def test_a_replacement_cannot_be_typed_along(session):
    mended = settle(session, SLIP).candidates[0]
    assert mended.text == "tonight" and mended.remainder("t") is None
    session.edit(SLIP + "t")
    assert "onight" not in [one.text for one in session.view.candidates]


def test_backspace_takes_back_a_correction_and_its_key(session):
    typed = LEAD + "toni\u200bhgt"
    settle(session, typed)
    assert session.undo() is None
    session.edit(applied(typed, session.correct()) + "\r\n")
    assert applied(MENDED + "\r\n", session.undo()) == typed
    session.edit(MENDED + "\r\nI")
    session.edit(MENDED + "\r\n")
    assert session.undo() is None


@pytest.mark.parametrize(
    "texts",
    [[SLIP], [SLIP + " "], [MENDED + " and", MENDED, LEAD + "toni", LEAD + "tonihg", SLIP]],
    ids=["at once", "with its space", "retyped"],
)
def test_an_undone_correction_is_not_made_again(composer, session, texts):
    settle(session, SLIP)
    for text in applied(SLIP, session.correct()) + " ", *texts:
        session.edit(text)
    assert settle(session, SLIP).correction is session.correct() is None
    assert settle(session, "We could meet tonihgt").correction is None
    assert settle(session, "We could meet tomorow").correction.text == "tomorrow"
    assert not any(corrects(composer) for _ in range(10))
    composer.forget()
    assert corrects(composer)


def test_the_same_slip_elsewhere_or_not_yet_corrected_is_no_undoing(session):
    settle(session, SLIP)
    session.correct()
    session.edit(SLIP + " ")
    session.edit(MENDED + " ")
    assert settle(session, MENDED + " or dinner tonihgt").correction.text == "tonight"


def test_a_draft_s_rejected_correction_lasts_too(composer):
    with composer.draft() as draft:
        draft.reject(draft.correction(SLIP))
        assert not any(corrects(composer) for _ in range(10))


def test_a_private_field_keeps_an_undoing_to_itself(composer):
    with composer.session(correct=True, field="private") as session:
        correct_and_undo(session)
        assert session.wait().correction is None
    assert corrects(composer)


def test_the_keyboard_s_layout_tells_which_slips_are_likely(composer):
    def chance(opened):
        with opened.draft() as draft:
            found = draft.candidates("I will call you zhen", 12, correct=True)
        return sum(one.confidence for one in found if one.text == "then")

    with ec.Composer(keyboard="qwertzuiop/asdfghjkl/yxcvbnm", power="saver") as qwertz:
        assert chance(qwertz) > chance(composer)
    with pytest.raises(ec.InputError, match="keyboard"):
        ec.Composer(keyboard="123")


def test_a_correction_is_never_stale(composer, session):
    """A seeded writer who seldom waits. A private draft gives the right answers, and no trace."""
    chance, text, made, undone = random.Random(0), LEAD, 0, 0
    words = ["tonihgt", "and", "tomorow", "becuase", "we", "recieve", "thier", "fre\u0301inds"]
    words += ["definately", "probablly", "togehter", "somehting", "wiht", "peolpe"]
    draft = composer.draft(field="private")

    def write(new):
        session.edit(new)
        for view in [session.view, *([session.wait()] if chance.random() < 0.5 else [])]:
            if view.correction or not view.pending:
                assert view.correction == draft.correction(new)
            replacing = [one for one in view.candidates if one.replaces]
            assert all(one in draft.candidates(new, correct=True) for one in replacing)
        return new

    for _ in range(30):
        word = unicodedata.normalize(chance.choice(["NFC", "NFD"]), chance.choice(words))
        text += "and so "  # or the slips that are left would look like another language
        write(text + word[:-1])
        typed = write(text + word)
        shown = session.wait().correction if chance.random() < 0.7 else draft.correction(typed)
        edit = session.correct()
        assert edit is None or edit == ec.Edit(shown.replaces, shown.text)
        text = write((applied(typed, edit) if edit else typed) + " ")
        made += edit is not None
        if edit and chance.random() < 0.25:
            draft.reject(shown)
            assert write(applied(text, session.undo())) == typed
            text, undone = write(typed + " "), undone + 1
    assert made > 5 and undone > 0
