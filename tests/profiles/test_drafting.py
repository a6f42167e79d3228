"""Recalled drafts spare passes, and change no answer."""

import random
from dataclasses import replace

import pytest

import edge_compose as ec
from edge_compose.shared import native
from support import PROSE, wait_for_hashes

pytestmark = pytest.mark.real

FORM = (
    "Attached is the draft agreement for {}, which legal has vetted twice and deemed to be in good "
    "order for signature by both parties."
)


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    names = ["Acme", "Borealis", "Cobalt", "Dynamo", "Everest", "Falcon"] * 4
    native.Store(folder).learn_all(
        [(FORM.format(name), f"No. {n}", "", "") for n, name in enumerate(names)]
    )
    with ec.Composer(profile=folder) as composer:
        wait_for_hashes(composer)
    return folder


def complete(profile, speculate, texts):
    with ec.Composer(profile=profile, power="saver", tuning={"speculate": speculate}) as composer:
        draft = composer.draft()
        draft.suggest("A")  # the context and the examples take as many passes as the pace allows
        start = draft.stats.passes
        found = [draft.suggest(text, threshold=0.3) for text in texts]
        return found, replace(draft.stats, passes=draft.stats.passes - start)


def test_keys_find_a_passage_that_text_cannot(profile):
    typed = FORM.format("Granite").partition("Granite")
    ends = [
        "",
        "Granite",
        "Granite,",
        "Granite, which",
        "Granite, which legal has vetted twice and",
    ]
    texts = [typed[0] + end for end in ends]
    (plain, off), (by_text, text), (by_key, keys) = (
        complete(profile, speculate, texts) for speculate in (False, "text", True)
    )
    assert plain == by_text == by_key
    assert len(plain[-1].words) >= 5
    assert keys.passes < text.passes < off.passes
    assert off.drafted_tokens == 0 < text.drafted_used <= text.drafted_tokens


def test_drafting_mutes_itself_when_it_keeps_missing(tiny_bundle, tmp_path):
    chance, words = random.Random(0), [word for word in PROSE.split() if word.isalpha()]
    openings = [" ".join(chance.sample(words, 4)) for _ in range(120)]
    sent = [f"{opening} {' '.join(chance.sample(words, 9))}" for opening in openings]
    native.Store(tmp_path).learn_all([(text, topic, "", "") for topic in "ABC" for text in sent])
    with ec.Composer(tiny_bundle, profile=tmp_path, power="saver") as composer:
        draft = composer.draft()
        for opening in openings:
            for size in range(1, 5):
                draft.suggest(" ".join(opening.split()[:size]) + " ", threshold=1)
        stats = draft.stats
    assert stats.passes >= 300
    assert 20 <= stats.drafted_tokens <= 0.2 * stats.passes
