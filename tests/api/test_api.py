"""The Python API on the tiny model."""

import dataclasses
import math
import threading
from email.message import EmailMessage

import pytest

import edge_compose as ec
from support import OPEN, PROSE, made_up, wait_for

TEXT = "Thanks for th"


def test_a_suggestion_is_frozen_and_made_of_its_words(draft):
    suggestion = draft.suggest(TEXT, **OPEN)
    assert str(suggestion) == suggestion.text == "".join(suggestion.words)
    assert 0 < suggestion.confidence <= 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        suggestion.text = ""


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("", ("ow if so.", "kn", ("ow", " if", " so", "."))),
        ("o", ("w if so.", "kno", ("w", " if", " so", "."))),
        ("ow", (" if so.", "", (" if", " so", "."))),
        ("ow\u00a0i", ("f so.", "i", ("f", " so", "."))),
        ("ow if so.", None),
        ("ow if so. A", None),
        ("e", None),
    ],
)
def test_remainder(typed, left):
    rest = made_up(["ow", " if", " so", "."], "kn").remainder(typed)
    assert (rest and (rest.text, rest.fragment, rest.words)) == left


def test_the_threshold_gates_on_confidence(draft):
    best = draft.suggest(TEXT, **OPEN)
    assert draft.suggest(TEXT, min_chars=1, threshold=best.confidence * 0.99) == best
    assert draft.suggest(TEXT, min_chars=1, threshold=best.confidence * 1.01) is None
    assert draft.suggest(TEXT, threshold=1) is None


def test_limits_on_length_hold(draft):
    found = [draft.suggest(PROSE[:end], threshold=0, min_chars=6, max_words=1) for end in range(40)]
    texts = [suggestion.text for suggestion in found if suggestion]
    assert texts
    assert all(len(text) >= 6 and len(text.split()) == 1 for text in texts)


def test_candidates_are_distinct_and_best_first(draft):
    found = draft.candidates("Let me ", 5)
    assert len({suggestion.text for suggestion in found}) == 5
    assert found == sorted(found, key=lambda suggestion: -suggestion.confidence)


def test_a_rejected_word_stays_away_while_it_is_typed_but_only_there(composer, draft):
    rejected = draft.candidates("Let me ", 1)[0]
    draft.reject(rejected)
    for size in range(len(rejected.text)):
        others = draft.candidates("Let me " + rejected.text[:size], 5)
        assert rejected.text[size:] not in [other.text for other in others]
    with composer.draft(subject="Lunch", previous="Shall we meet?", to="Ada") as other:
        assert other.candidates("Let me ", 1) == [rejected]


def test_a_blocked_word_is_never_offered(tiny_bundle, composer):
    word = composer.draft().candidates("Let me ", 1)[0].text
    with ec.Composer(tiny_bundle, block=[word.upper()]) as guarded:
        assert word not in [found.text for found in guarded.draft().candidates("Let me ", 5)]


def test_feedback_is_counted(draft):
    suggestion = draft.suggest(TEXT, **OPEN)
    draft.accept(suggestion)
    draft.accept(made_up(["ow", " if"], "kn"), words=1)
    stats = draft.stats
    assert (stats.calls, stats.shown, stats.accepted) == (1, 1, 2)
    assert stats.accepted_chars == len(suggestion.text) + 2


def test_the_context_reads_back_and_matters(draft):
    before = draft.suggest(TEXT, **OPEN)
    draft.update(to=["Bo <bo@example.com>", "Cy"])
    assert (draft.subject, draft.to) == ("Lunch", "Bo <bo@example.com>, Cy")
    after = draft.suggest(TEXT, **OPEN)
    assert after != before
    draft.update(to="Bo, Cy")
    assert draft.suggest(TEXT, **OPEN) == after


def test_a_reply_takes_its_context_from_the_mail(composer):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ada Byron <ada@example.com>", "Lunch"
    message.set_content("Shall we meet?\n\n> An older mail\n")
    for form in (message, bytes(message)):
        with composer.draft_reply(form) as draft:
            assert (draft.subject, draft.previous, draft.to) == (
                "Re: Lunch",
                "Shall we meet?",
                "Ada Byron",
            )


def test_a_secret_field_is_silent_and_keeps_nothing(composer):
    with composer.draft(subject="Bank", field="secret") as draft:
        assert draft.suggest(TEXT, **OPEN) is None
        assert draft.request(TEXT, **OPEN).result() is None
        assert draft.candidates(TEXT) == []
        assert (draft.subject, draft.stats.tokens_computed) == ("", 0)
        draft.update(field="text")
        assert draft.suggest(TEXT, **OPEN)


def test_a_newer_request_supersedes_and_each_completes_once(draft):
    completions, all_done = [], threading.Semaphore(0)
    futures = [draft.request(f"{number} {PROSE[:800]} th", **OPEN) for number in range(30)]
    for future in futures:
        future.add_done_callback(lambda done: (completions.append(done), all_done.release()))
    assert all(all_done.acquire(timeout=60) for _ in futures)
    assert len(set(completions)) == len(completions) == 30
    assert futures[-1].result() == draft.suggest(f"29 {PROSE[:800]} th", **OPEN) is not None
    assert 0 < draft.stats.superseded == sum(future.result() is None for future in futures)


def test_a_callback_may_call_back_and_close(tiny_bundle):
    composer, done = ec.Composer(tiny_bundle), threading.Event()
    draft = composer.draft()

    def callback(_):
        draft.suggest("Let me")
        composer.close()
        done.set()

    draft.request(PROSE, **OPEN).add_done_callback(callback)
    assert done.wait(60)


def test_work_past_a_deadline_goes_on_and_is_kept(composer, draft):
    draft.suggest(PROSE[:800], deadline_ms=0, **OPEN)
    wait_for(lambda: draft.stats.tokens_computed > 100)
    answer = draft.suggest(PROSE[:800], **OPEN)
    with_deadline = draft.stats.tokens_computed
    composer.trim()
    assert draft.suggest(PROSE[:800], **OPEN) == answer
    assert draft.stats.tokens_computed == 2 * with_deadline


def test_closing_is_repeatable_and_then_calls_are_refused(tiny_bundle):
    composer = ec.Composer(tiny_bundle)
    closed, orphan = composer.draft(), composer.draft()
    for _ in range(2):
        closed.close()
    with pytest.raises(ec.EdgeComposeError, match="draft is closed"):
        closed.suggest(TEXT)
    for _ in range(2):
        composer.close()
    for call in (composer.draft, lambda: orphan.suggest(TEXT), lambda: orphan.request(TEXT)):
        with pytest.raises(ec.EdgeComposeError, match="composer is closed"):
            call()
    orphan.close()


@pytest.mark.parametrize(
    "options",
    [
        {"text": None},
        {"text": b"private"},
        {"text": "private " * (3 << 20)},
        {"text": "é" * ((8 << 20) + 1)},
        {"after": 3},
        {"threshold": 1.5},
        {"threshold": math.nan},
        {"threshold": "private"},
        {"min_chars": -1},
        {"max_words": 0},
        {"max_words": 2.5},
        {"deadline_ms": -1},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_input_is_named_and_the_draft_stays_usable(draft, options):
    for call in (draft.suggest, draft.request):
        with pytest.raises(ec.InputError, match=next(iter(options))) as error:
            call(**{"text": TEXT} | options)
        assert isinstance(error.value, ValueError)
        assert "private" not in str(error.value)
    assert draft.suggest(TEXT, **OPEN)


@pytest.mark.parametrize(
    "context", [{"subject": 1}, {"to": [None]}, {"field": "pin"}, {"copy": ""}]
)
def test_a_bad_context_changes_nothing(draft, context):
    with pytest.raises(ec.InputError, match=next(iter(context))):
        draft.update(previous="Something else", **context)
    assert draft.previous == "Shall we meet?"


@pytest.mark.parametrize(
    "options", [{"threads": 0}, {"power": "max"}, {"block": [1]}, {"tuning": 3}, {"bundle": 3}]
)
def test_a_bad_composer_option_is_named(tiny_bundle, options):
    with pytest.raises(ec.InputError, match=next(iter(options))):
        ec.Composer(**{"bundle": tiny_bundle} | options)


@pytest.mark.parametrize("tuning", [{"colour": "red"}, {"vocabulary": "tiny"}, {"vocabulary": []}])
def test_an_unknown_hint_only_warns(tiny_bundle, composer, tuning):
    expected = composer.draft().suggest(TEXT, **OPEN)
    with (
        pytest.warns(UserWarning, match="hint"),
        ec.Composer(tiny_bundle, tuning=tuning) as hinted,
    ):
        assert expected and hinted.draft().suggest(TEXT, **OPEN) == expected


def test_a_device_that_is_asked_for_is_never_quietly_the_cpu(tiny_bundle, composer):
    assert composer.device.kind == "cpu"
    with pytest.raises(ec.DeviceError):
        ec.Composer(tiny_bundle, device="npu")
