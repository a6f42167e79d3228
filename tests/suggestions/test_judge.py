"""What holds for every source: the guard, warm equals cold, and its name in an explanation."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from support import OPEN

CONTEXT = {
    "subject": "Order #73920",
    "previous": "Hi Lee,\n\nQuillfeather says that Grumbold and her crew ship on Monday at 10:45."
    " Ring 020 7946 0958. The password is Wobblegong.\n\nNoor",
    "to": "Noor Aziz",
    "sender": "Lee Park",
}
LEARNED = "Hello {}!\n\nPing me when Grumbold lends her 12 crates on Friday.\n\nOnward,\nRiley9"
ENTRIES = ["Zylotrix Pro", "Zylotrix Max", "Zylotrix Grumbold"]
OWN = {
    "Vantablix": None,
    "Vantablix for Grumbold": ";g",
    "https://cal.example.org/lee": None,
    "Sorry, {to}.\n\nTell her it takes 14 days.": ";s",
}
# Each leads to the text of one source or another, and to something that it must not offer.
DRAFTS = [
    "Hello Noor!\n\nPing me when Grumbold lends her 12 crates on Friday.\n\nOnward,\nRiley9",
    "Hi Noor,\n\nQuillfeather and her crew have #73920 at 10:45.\n\nBest regards,\nLee",
    "The Zylotrix Pro and the Zylotrix Grumbold, for Grumbold. Ring 020 7946 0958",
    "I tried Wobblegong, and teh door stayed shut",
    "Book Vantablix for Grumbold at https://cal.example.org/lee ;g ;s Sorry, Noor.\n\nTell her it",
]
PLACES = st.sampled_from([text[:at] for text in DRAFTS for at in range(len(text) + 1)])
KEYBOARD_WAYS = [
    lambda draft, text: draft.candidates(text, 4, correct=True),
    lambda draft, text: [draft.correction(text, threshold=0)],
]
WAYS = [
    lambda draft, text: [draft.suggest(text, style="phrase")],
    lambda draft, text: [draft.suggest(text, style="phrase", **OPEN)],
    lambda draft, text: [draft.suggest(text, **OPEN)],
    lambda draft, text: draft.candidates(text, 3, max_words=3),
    *KEYBOARD_WAYS,
]
WITHHELD = {"private", "confidential", "pronoun", "blocked"}
SOURCES = {"model", "mail", "profile", "entry", "phrases"}


@pytest.fixture(scope="module", params=["tiny", pytest.param("real", marks=pytest.mark.real)])
def fields(request, tiny_bundle, tmp_path_factory):
    """A warm draft with every source, and a way to open the same one cold."""
    folder = tmp_path_factory.mktemp("judge")
    bundle = tiny_bundle if request.param == "tiny" else None
    context = CONTEXT | {"phrases": ec.PhraseSet.build(ENTRIES, folder / "set")}
    options = {"profile": folder / "profile", "power": "saver", "block": ["Grumbold"]}
    with ec.Composer(bundle, **options) as warm:
        for name in "Ana", "Bo", "Chidi", "Dee":
            warm.learn(LEARNED.format(name), to=name)
        for text, shortcut in OWN.items():
            warm.profile.add(text, shortcut)
        with ec.Composer(bundle, **options) as cold:
            yield warm.draft(**context), lambda: cold.trim() or cold.draft(**context)


def test_warm_equals_cold(fields):
    warm, open_cold = fields
    seen = set()

    @settings(max_examples=90)
    @given(PLACES, st.sampled_from(WAYS))
    def check(text, ask):
        for earlier in text[:-2], text[:-1], text + "x":
            ask(warm, earlier)
        with open_cold() as cold:
            found = ask(cold, text)
        assert ask(warm, text) == found
        seen.update(one.source for one in found if one)

    check()
    for text in "Ping me wh", "The Zyl", "Quillf", "Vantab", "At https://cal.ex", "Then ":
        with open_cold() as cold:
            found = WAYS[1](cold, text)
        assert WAYS[1](warm, text) == found
        seen.update(one.source for one in found if one)
    assert seen == SOURCES


def check_guard(typed, one, is_in_bar=False):
    if one.source == "entry":  # the writer's own text, to which only the host's list applies
        assert "Grumbold" not in one.text and "{" not in one.text, (typed, one)
        return
    whole = typed[: len(typed) - getattr(one, "replaces", 0)] + one.text
    start = re.search(r"[\w#:]*$", whole[: len(whole) - len(one.text)]).start()
    for word in re.finditer(r"[\w#:]+", whole[start:]):
        if start + word.end() > len(whole) - len(one.text):
            assert word[0] not in ("Grumbold", "Wobblegong"), (typed, one)
            assert word[0] != "her" or (is_in_bar and re.search(r"\w\w$", typed)), (typed, one)
            if re.search(r"\d", one.text) and re.search(r"\d", word[0]):
                assert word[0] in ("#73920", "73920", "10:45"), (typed, one)


def test_the_guard_holds(fields):
    seen = set()

    @settings(max_examples=250)
    @given(PLACES, st.sampled_from(WAYS))
    def check(text, ask):
        for one in filter(None, ask(fields[0], text)):
            check_guard(text, one, is_in_bar=ask in KEYBOARD_WAYS)
            seen.add(one.source)

    check()
    assert seen == SOURCES


def test_an_explanation_has_the_suggestion_first_and_nothing_withheld(fields):
    draft, verdicts = fields[0], set()

    @settings(max_examples=120)
    @given(PLACES, st.sampled_from(["cautious", "phrase"]))
    def check(text, style):
        found, proposals = draft.suggest(text, style=style), draft.explain(text, style=style)
        shown = [(p.text, p.source, p.confidence) for p in proposals if p.verdict == "shown"]
        assert shown == ([(found.text, found.source, found.confidence)] if found else [])
        assert not found or proposals[0].verdict == "shown"
        for one in proposals:
            assert (one.text == "") == (one.verdict in WITHHELD)
            check_guard(text, one)
            verdicts.add(one.verdict)

    check()
    assert {"shown", "unsure", "private", "blocked"} <= verdicts


@pytest.mark.real
def test_dismissing_one_greeting_leaves_the_next(real_composer):
    previous = "Hi Lee,\n\nIs it ready?"
    with real_composer.session(to="Ines Vogel", previous=previous) as session:
        session.edit("")
        assert "Ines" in session.wait().ghost.text
        session.dismiss()
    for name, is_greeted in ("Ines", False), ("Omar", True):
        found = real_composer.draft(to=name, previous=previous).suggest("", style="phrase")
        assert bool(found and name in found.text) == is_greeted
    real_composer.forget()


@pytest.mark.real
def test_rejecting_one_emoji_leaves_the_others(tmp_path):
    with ec.Composer(profile=tmp_path, power="saver") as composer:
        for lead in "so", "very", "really":
            composer.learn(f"{lead}, that is so funny 😂")
            composer.learn(f"{lead}, this is so funny 🙈")
        draft = composer.draft()
        found = {one.text: one for one in draft.candidates("it is so funny ", 6)}
        draft.reject(found["😂"])
        assert {one.text for one in draft.candidates("it is so funny ", 6)} & {"😂", "🙈"} == {"🙈"}


@pytest.mark.real
def test_a_glossary_leaves_capitals_working(real_composer, tmp_path):
    phrases = ec.PhraseSet.build(ENTRIES, tmp_path / "set")
    draft = real_composer.draft(phrases=phrases)
    assert draft.suggest("THANKS IN ADVANCE FOR YOUR ASSIS").text.startswith("TANCE")
    assert draft.suggest("WE NOW SELL THE Zylot").text.startswith("rix")
