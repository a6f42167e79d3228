"""Corrections spare passes and keep their readings, and no answer shows it."""

import pytest

import edge_compose as ec

pytestmark = pytest.mark.real

TEXT = "We recieved teh signed contrcat, and will foward it to our acountant tomorow mornig "


@pytest.fixture
def composer():
    with ec.Composer(power="saver") as opened:
        yield opened


def corrections(composer, threshold):
    """Those at each key, and the passes that they took."""
    with composer.draft() as draft:
        found = [draft.correction(TEXT[:end], threshold=threshold) for end in range(len(TEXT))]
        return found, draft.stats.passes


def press(session, text, key):
    edit = session.press(key)
    text = text[: len(text) - edit.replaces] + edit.text
    session.edit(text)
    return text, session.wait()


@pytest.mark.parametrize("threshold", [0.3, 0.65, 0.95])
def test_only_a_pass_that_can_give_no_correction_is_left_out(composer, threshold):
    every, all_passes = corrections(composer, 0)
    found, passes = corrections(composer, threshold)
    assert found == [one if one and one.confidence >= threshold else None for one in every]
    assert sum(map(bool, found)) >= 4
    assert passes < all_passes


def test_a_field_s_corrections_do_not_depend_on_those_of_another(composer):
    contexts = [{}, {"previous": "Our acountant, Mr Mornig, will foward the contrcat."}]

    def views(*contexts):
        sessions = [composer.session(correct=True, **context) for context in contexts]
        texts, seen = [""] * len(sessions), [[] for _ in sessions]
        for key in TEXT:
            for at, session in enumerate(sessions):
                texts[at], view = press(session, texts[at], key)
                seen[at].append(view.correction)
        for session in sessions:
            session.close()
        return seen

    alone = [views(context)[0] for context in contexts]
    assert alone[0] != alone[1]
    assert views(*contexts) == alone
