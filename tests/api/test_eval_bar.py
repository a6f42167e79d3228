"""`edge-compose eval --bar`: its arithmetic on a scripted draft, and its output."""

import json
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from edge_compose._cli import main
from edge_compose.evaluation import typist
from edge_compose.evaluation.bar import bar_figures, tap_mail
from edge_compose.evaluation.figures import Resampler
from edge_compose.evaluation.mending import ask, mending_figures, score
from edge_compose.evaluation.slips import CLEAN, KINDS, Trial, sample_trials, slips_of
from support import made_up

BODY = "Hi Quillon, we could meet at the office on Friday"


def offer(text, replaces=0):
    return made_up([text], replaces=replaces)


class Scripted:
    stats = SimpleNamespace(passes=6)

    def __init__(self, bars, corrections=()):
        self._bars, self._corrections = bars, dict(corrections)

    def candidates(self, text, n, correct):
        return [one for one in self._bars.get(text, []) if correct or not one.replaces][:n]

    def correction(self, text):
        return self._corrections.get(text)


@pytest.mark.parametrize(
    ("bars", "keys"),
    [
        ({}, 10),
        ({"t": [offer("here"), offer("hanks")]}, 5),  # t, the pick, and y, o, u
        ({"t": [offer("han")]}, 10),
        ({"t": [offer("hank"), offer("hanks")], "thanks ": [offer("you")]}, 3),
        ({"t": [offer("hanks"), offer("o"), offer("he")]}, 5),
        ({"t": [offer("o"), offer("he"), offer("hat"), offer("hanks")]}, 10),
        ({"th": [offer("thanks", 2)]}, 6),
        ({"th": [offer("anks", 2)]}, 10),
        ({"thanks": [offer("thanks", 6)]}, 10),
    ],
)
def test_a_candidate_that_completes_the_word_costs_one_key_and_its_space_none(bars, keys):
    assert len(tap_mail(Scripted(bars), "thanks you", 3, True).latencies_ms) == keys


def test_figures_of_a_bar():
    draft = Scripted({"": [offer("so")], "so ": [offer("long")], "so long, ": [offer("sir")]})
    tapped = [tap_mail(draft, body, 3, True) for body in ("so long, Al", "no")]
    figures = bar_figures(tapped, Resampler(2))
    assert figures["saved"].value == pytest.approx(5 / 13)
    assert (figures["saved"].low, figures["saved"].high) == (0, pytest.approx(5 / 11))
    assert figures["foreseen"].value == 1 / 2
    assert figures["passes_per_key"].value == 12 / 8


def test_corrections_can_be_left_out():
    draft = Scripted({"t": [offer("thanks", 1)]})
    assert [len(tap_mail(draft, "thanks", 3, on).latencies_ms) for on in (True, False)] == [2, 6]


def test_a_pace_waits_after_every_key(monkeypatch):
    waits = []
    monkeypatch.setattr(typist.time, "sleep", waits.append)
    tap_mail(Scripted({}), "so", 3, True, pace_ms=60_000)
    assert len(waits) == 2


@pytest.mark.parametrize(
    ("word", "kind", "slips"),
    [
        ("pa", "neighbour", "oa la pq pw ps pz"),
        ("g", "neighbour", "t y f h c v b"),
        ("see", "dropped", "ee se"),
        ("see", "doubled", "ssee seee"),
        ("see", "swapped", "ese"),
    ],
)
def test_slips_by_rule(word, kind, slips):
    assert set(slips_of(word, kind)) == set(slips.split())


def test_a_sample_is_seeded_and_stands_in_its_mail():
    bodies = [BODY * 20, "", "we shall see about that " * 20]
    sample = sample_trials(bodies, 50)
    assert sample == sample_trials(bodies, 50)
    kinds = Counter(trial.kind for trials in sample for trial in trials)
    assert (kinds[CLEAN], kinds.total(), set(kinds)) == (50, 100, {CLEAN, *KINDS})
    for body, trials in zip(bodies, sample, strict=True):
        assert all(body.startswith(trial.right_text) for trial in trials)
        assert all((trial.typed == trial.meant) == (trial.kind == CLEAN) for trial in trials)


def test_only_plain_words_get_a_slip():
    (trials,) = sample_trials(["Dana, don't mail sam@example.com at the café. zzz"], 99)
    assert [t.meant for t in trials if t.kind != CLEAN] == ["mail", "the", "zzz"]
    assert [t.meant for t in trials if t.kind == CLEAN] == ["Dana", "mail", "the", "café", "zzz"]


def test_figures_of_slips():
    the, ten = offer("the", 3), offer("ten", 3)
    draft = Scripted(
        {"in teh": [the, ten], "in thw": [ten, the], "in tge": [ten], "in th": [offer("e")]},
        {"in teh": the, "in thw": ten, "in tge": ten, "in Teo": the},
    )
    trials = [Trial("in ", typed, "the", "slip") for typed in ("teh", "thw", "tge", "th", "hte")]
    trials += [Trial("in ", word, word, CLEAN) for word in ("Teo", "the", "ten", "all")]
    figures = mending_figures([score((one, ask(draft, one, 3)) for one in trials)], Resampler(1))
    assert {name: figure.value for name, figure in figures.items()} == {
        "first": 2 / 5,
        "in_bar": 3 / 5,
        "mended": 1 / 5,
        "worsened": 2 / 5,
        "harmed": 1 / 4,
    }


@pytest.fixture
def evaluate(tiny_bundle, tmp_path, capsys):
    mail = tmp_path / "mail.jsonl"
    mail.write_text(f"{json.dumps({'body': BODY})}\n" * 2)

    def run(*options, status=0):
        assert main(["eval", str(mail), "--bundle", str(tiny_bundle), *options]) == status
        return "".join(capsys.readouterr())

    return run


def test_output_has_the_figures_and_no_mail(evaluate, bundle_copy):
    printed = evaluate("--bar", "--slips=3", "--limit=1", "--json", "--compare", str(bundle_copy))
    first, second = json.loads(printed)["results"]
    scope = [first[name] for name in ("characters", "candidates", "slips", "clean_words")]
    assert (scope, second["bundle"]) == ([len(BODY), 3, 3, 3], "copy")
    assert first["figures"]["passes_per_key"]["value"] > 0
    table = evaluate("--bar", "--slips")
    assert len(table.splitlines()) == 3 + len(first["figures"])
    assert not re.search("Quillon|office", printed + table)


@pytest.mark.parametrize(
    ("options", "asked"), [("--bar", (3, True)), ("--bar=5 --no-correct", (5, False))]
)
def test_the_draft_is_asked_as_the_options_say(evaluate, monkeypatch, options, asked):
    calls = set()
    monkeypatch.setattr(
        "edge_compose._api.draft.Draft.candidates",
        lambda draft, text, n, correct: calls.add((n, correct)) or [],
    )
    assert "Slips" not in evaluate(*options.split())
    assert calls == {asked}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--bar --style=phrase", "--style is for ghost text"),
        ("--bar --threshold=0", "--threshold is"),
        ("--bar --min-chars=3", "--min-chars is"),
        ("--bar --max-words=2", "--max-words is"),
        ("--bar --report=page.html", "--report is"),
        ("--bar --examples=1", "--examples is"),
        ("--bar=0", "from 1 to 12"),
        ("--bar=13", "from 1 to 12"),
        ("--bar --slips=0", "--slips"),
        ("--bar --slips --no-correct", "not allowed with"),
        ("--slips", "Add --bar"),
        ("--no-correct", "Add --bar"),
    ],
)
def test_options_that_do_not_fit_are_refused(evaluate, options, cause):
    assert cause in evaluate(*options.split(), status=2)
