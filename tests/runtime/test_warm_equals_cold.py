"""An answer depends on the context, the text and the options, and on nothing before it."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from support import OPEN, PROSE

CONTEXT = {"subject": "Lunch", "previous": "Shall we meet?", "to": "Ada"}
EDITS = st.lists(
    st.one_of(
        st.tuples(st.just("type"), st.integers(1, 12)),
        st.tuples(st.just("delete"), st.integers(1, 30)),
        st.tuples(st.just("paste"), st.sampled_from([40, 300, 870, 1500])),
        st.tuples(st.just("insert"), st.sampled_from(["\n\n", "’", "é", "好", " 12", "qzx"])),
        st.tuples(
            st.sampled_from(["supersede", "hurry", "rest", "trim", "wander", "list"]), st.none()
        ),
    ),
    min_size=3,
    max_size=10,
)


@pytest.fixture(
    scope="module",
    params=[{}, {"executor": "onnxruntime"}, {"vocabulary": "certified"}, {"vocabulary": "full"}],
    ids=str,
)
def pair(request, tiny_bundle):
    with (
        ec.Composer(tiny_bundle, tuning=request.param, threads=2) as warm,
        ec.Composer(tiny_bundle, tuning=request.param, threads=1, power="saver") as cold,
    ):
        yield warm, cold


def cold_answer(composer, text, **context):
    composer.trim()
    with composer.draft(**CONTEXT | context) as draft:
        return draft.suggest(text, **OPEN)


def apply(edit, value, text, draft, composer):
    following = (PROSE * 20)[len(text) :]
    if edit in ("type", "supersede"):
        for key in following[: value or 5]:
            text += key
            (draft.suggest if edit == "type" else draft.request)(text, **OPEN)
    elif edit == "delete":
        text = text[:-value]
    elif edit in ("paste", "insert"):
        text += following[:value] if edit == "paste" else value
    elif edit == "hurry":
        draft.suggest(text + following[:60], deadline_ms=0, **OPEN)
    elif edit == "rest":
        time.sleep(0.008)
    elif edit == "trim":
        composer.trim()
    elif edit == "wander":
        draft.update(subject="Dinner")
        draft.suggest(text, **OPEN)
        draft.update(**CONTEXT)
    else:
        draft.candidates(text, 5, max_words=2)
    return text


@settings(max_examples=25)
@given(EDITS)
def test_after_any_edits(pair, edits):
    warm, cold = pair
    with warm.draft(**CONTEXT) as draft:
        text = ""
        for edit, value in edits:
            text = apply(edit, value, text, draft, warm)
            assert draft.suggest(text, **OPEN) == cold_answer(cold, text)


def test_across_window_moves_and_in_an_excerpt(pair):
    warm, cold = pair
    text, spoke = PROSE * 2, 0
    with warm.draft(**CONTEXT) as draft:
        for end in range(850, 1500):
            answer = draft.suggest(text[max(end - 1000, 0) : end], **OPEN)
            if end % 13 == 0:
                assert answer == cold_answer(cold, text[:end])
                spoke += answer is not None
    assert spoke > 25


@pytest.mark.real
def test_on_the_real_model(real_composer):
    with ec.Composer(threads=2) as warm, warm.draft(**CONTEXT) as draft:
        for end in range(60):
            answer = draft.suggest(PROSE[:end], **OPEN)
            time.sleep(0.02)
            if end % 10 == 9:
                assert answer == cold_answer(real_composer, PROSE[:end])
