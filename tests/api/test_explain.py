"""`explain`, and the source of a suggestion."""

import json
from dataclasses import asdict, replace

import pytest

import edge_compose as ec
from edge_compose._cli import main
from support import NAMED, OPEN, PROSE, files_of, learn_all, made_up

SOURCES = {"model", "mail", "profile", "phrases"}


@pytest.mark.parametrize("style", ["cautious", "phrase"])
@pytest.mark.parametrize("threshold", [0, 1])
def test_the_proposal_that_is_shown_is_the_suggestion(draft, style, threshold):
    options, answers = {"style": style, "threshold": threshold, "min_chars": 1}, 0
    for end in range(5, 60, 4):
        best = draft.suggest(PROSE[:end], **options)
        shown = [one for one in draft.explain(PROSE[:end], **options) if one.verdict == "shown"]
        expected = [ec.Proposal(best.text, best.source, best.confidence, "shown")] if best else []
        assert shown == expected
        answers += len(shown)
    assert answers > 5 or threshold == 1


def test_it_counts_nothing_as_shown_and_teaches_nothing(tiny_bundle, tmp_path):
    with ec.Composer(tiny_bundle, profile=tmp_path, power="saver") as composer:
        learn_all(composer, NAMED)
        before = files_of(tmp_path)
        with composer.draft() as draft:
            proposals = draft.explain("Let me ", **OPEN)
            assert proposals and draft.stats.shown == 0
            with pytest.raises(ec.InputError):
                draft.accept(proposals[0])
    assert files_of(tmp_path) == before


def test_it_checks_its_options_and_keeps_a_secret_field_silent(composer, draft):
    with pytest.raises(ec.InputError, match="no option"):
        draft.explain("Let me ", treshold=0)
    assert composer.draft(field="secret").explain("Let me ", **OPEN) == []


@pytest.mark.parametrize("source", sorted(SOURCES))
def test_a_remainder_keeps_the_source(source):
    assert replace(made_up(["ow", " if"]), source=source).remainder("o").source == source


def test_a_session_names_the_sources_that_a_draft_does(composer):
    with composer.session(candidates=2, **OPEN) as session, composer.draft() as draft:
        session.edit("Let me ")
        view = session.wait()
        asked = [draft.suggest("Let me ", style="phrase", **OPEN), *draft.candidates("Let me ", 2)]
    assert [one.source for one in (view.ghost, *view.candidates)] == [one.source for one in asked]
    assert {one.source for one in asked} <= SOURCES


def test_the_command_prints_what_the_api_gives(composer, tiny_bundle, capsys):
    expected = composer.draft().explain("Let me ", style="phrase", **OPEN)
    command = ["suggest", "Let me ", "--explain", "--threshold=0", "--private"]
    assert main([*command, "--json", "--bundle", str(tiny_bundle)]) == 0
    assert json.loads(capsys.readouterr().out) == [asdict(one) for one in expected] != []


def test_the_command_escapes_text_and_marks_what_is_withheld(tiny_bundle, capsys, monkeypatch):
    weighed = [
        ec.Proposal(",\nSam\u202e\x1b[2J", "mail", 0.8, "shown"),
        ec.Proposal("", "model", 0.1, "private"),
    ]
    monkeypatch.setattr(ec.Draft, "explain", lambda *_, **__: weighed)
    assert main(["suggest", "Best", "--explain", "--private", "--bundle", str(tiny_bundle)]) == 0
    assert [line.split() for line in capsys.readouterr().out.splitlines()] == [
        ["shown", "80%", "mail", r'",\nSam\u202e\x1b[2J"'],
        ["private", "10%", "model", "(withheld)"],
    ]
