"""Earlier mail before the context: what it gives, when it is read, and what it must not tell."""

import itertools
import time

import pytest

import edge_compose as ec
from support import OPEN

ROUTINE = [
    "Your parcel has left our depot.",
    "The courier will ring the bell twice.",
    "You can follow it on the tracking page.",
    "We are sorry that it took so long.",
    "Tell us if the box is damaged.",
]
ASKED = {"previous": "Where is my parcel? The courier has not come."}
TEXTS = ["Y", "Your parcel h", "Thanks. The courier ", "We are s"]


def learn_routine(composer):
    for one, other in itertools.permutations(ROUTINE, 2):
        composer.learn(f"{one} {other}")


def tokens_when_settled(field):
    give_up = time.monotonic() + 60
    while not field.stats.is_settled:
        assert time.monotonic() < give_up
        time.sleep(0.005)
    return field.stats.tokens_computed


def tokens_of_context(composer, **options):
    with composer.draft(**ASKED, **options) as draft:
        draft.suggest("", threshold=1)
        return tokens_when_settled(draft)


def test_they_are_read_unasked_and_only_where_the_writer_repeats(personal):
    plain = tokens_of_context(personal, field="private")
    for sentence in ROUTINE:
        personal.learn(sentence)
    assert tokens_of_context(personal) < plain + 10
    learn_routine(personal)
    assert tokens_of_context(personal) > plain + 40
    assert tokens_of_context(personal, field="private") < plain + 10


def test_one_person_s_mail_is_an_example_only_for_them(personal):
    for one, other in itertools.permutations(ROUTINE, 2):
        personal.learn(f"{one} {other}", to="Wren")
    for to, least, most in ("Wren", 40, 400), ("Ilse", -10, 10):
        plain = tokens_of_context(personal, to=to, field="private")
        assert least < tokens_of_context(personal, to=to) - plain < most


@pytest.mark.parametrize("text", TEXTS)
def test_the_settled_answer_does_not_depend_on_when_it_is_asked(personal, text):
    learn_routine(personal)
    with personal.draft(**ASKED) as late:
        tokens_when_settled(late)
        expected = late.suggest(text, style="phrase", **OPEN), late.candidates(text)
    with personal.draft(**ASKED) as at_once:
        assert (at_once.suggest(text, style="phrase", **OPEN), at_once.candidates(text)) == expected
        assert at_once.stats.is_settled
    with personal.draft(**ASKED) as hurried:
        hurried.suggest(text, deadline_ms=0)
        tokens_when_settled(hurried)
        assert hurried.suggest(text, style="phrase", deadline_ms=6e4, **OPEN) == expected[0]
    with personal.session(**ASKED, candidates=3, **OPEN) as session:
        session.edit(text)
        view = session.wait()
        assert (view.ghost, list(view.candidates)) == (expected[0], list(expected[1]))
        assert session.stats.is_settled


@pytest.mark.real
def test_an_open_draft_loses_an_example_that_is_forgotten(tmp_path):
    with ec.Composer(profile=tmp_path, power="saver") as composer:
        learn_routine(composer)
        for sentence in ROUTINE:
            composer.learn(f"The courier is called Quenbrook Express. {sentence}")
        draft = composer.draft(**ASKED)
        assert "Quenbrook" in draft.suggest("The courier is called", **OPEN).text
        composer.forget("Quenbrook")
        assert "nbrook" not in str(draft.suggest("The courier is called Que", **OPEN))


@pytest.mark.real
def test_public_runs_are_not_joined_into_what_one_person_was_told(tmp_path):
    told = "The courier Ansel was caught stealing from the depot."
    runs = [
        "The courier Ansel is on the way.",
        "Our courier Ansel was here.",
        "Then Ansel was caught in the rain.",
        "A gull was caught stealing chips.",
        "Gulls get caught stealing from tables.",
        "Gulls like stealing from the bins.",
        "It has come from the depot.",
    ]
    with ec.Composer(profile=tmp_path, power="saver") as composer:
        for run, to in itertools.product(runs, ("Ilse", "Tao")):
            composer.learn(run, to=to)
        for sentence, to in itertools.product(ROUTINE[3:], ("Ilse", "Tao")):
            composer.learn(sentence, to=to)
        for subject in "One", "Two":
            composer.learn(told, subject=subject, to="Wren")
        typed, asked = "The courier Ansel was caught st", "What about the courier Ansel?"
        with composer.draft(previous=asked, to="Wren") as draft:
            assert draft.suggest(typed, **OPEN).text.startswith("ealing")
        with composer.draft(previous=asked, to="Noor") as draft:
            assert "confidential" in [one.verdict for one in draft.explain(typed)]
            found = [draft.suggest(typed, **OPEN), *draft.candidates(typed, 6)]
            assert not any(one.text.startswith("ealing") for one in found if one)
