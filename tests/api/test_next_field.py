"""What one field hands on to the next: dismissed words, and picks from the bar."""

import pytest

import edge_compose as ec
from support import OPEN

TYPED = "Let me "


def first_word(composer, **context):
    with composer.draft(**context) as draft:
        return draft.candidates(TYPED, 1)[0].text


def reject(composer, **context):
    with composer.draft(**context) as draft:
        draft.reject(word := draft.candidates(TYPED, 1)[0])
    return word.text


def dismiss(composer, **context):
    with composer.session(**OPEN, **context) as session:
        session.edit(TYPED)
        word = session.wait().ghost.words[0]
        session.dismiss()
    return word


@pytest.mark.parametrize("refuse", [reject, dismiss])
def test_a_word_stays_away_for_four_fields(composer, refuse):
    word = refuse(composer)
    assert [first_word(composer) == word for _ in range(5)] == [False] * 4 + [True]


@pytest.mark.parametrize("refuse", [reject, dismiss])
def test_a_private_field_leaves_no_trace(composer, refuse):
    assert refuse(composer, field="private") == first_word(composer)
    word = refuse(composer)
    assert word not in [first_word(composer, field="private") for _ in range(6)]
    assert first_word(composer) != word


@pytest.mark.parametrize("given", [[], ["anything"]])
def test_forgetting_brings_it_back_also_in_open_drafts(composer, given):
    word = reject(composer)
    with composer.draft() as draft:
        assert draft.candidates(TYPED, 1)[0].text != word
        composer.forget(*given)
        assert draft.candidates(TYPED, 1)[0].text == first_word(composer) == word


def test_an_open_draft_s_answers_do_not_change(composer):
    with composer.draft() as draft:
        assert dismiss(composer) == draft.candidates(TYPED, 1)[0].text


def pick_in_session(composer, text, index, field):
    with composer.session(candidates=3, correct=True, field=field, to="Wren") as session:
        session.edit(text)
        session.wait()
        return session.pick(index).text


def pick_in_draft(composer, text, index, field):
    with composer.draft(field=field, to="Wren") as draft:
        draft.accept(picked := draft.candidates(text, correct=True)[index])
        return picked.text


@pytest.mark.real
@pytest.mark.parametrize("pick", [pick_in_session, pick_in_draft])
def test_picks_teach_the_profile_unless_the_field_is_private(tmp_path, pick):
    text = "I will send you the "

    def chances():
        with composer.draft(to="Wren") as draft:
            return {one.text: one.confidence for one in draft.candidates(text)}

    with ec.Composer(profile=tmp_path, power="saver") as composer:
        before = chances()
        pick(composer, text, 2, "private")
        assert chances() == before
        word = pick(composer, text, 2, "text")
        assert chances()[word] > before[word]
