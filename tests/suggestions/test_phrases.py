"""Phrase sets: the file, and what a draft does with one."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose.shared import native
from support import OPEN, run_python

FIXTURE = Path(__file__).parents[1] / "fixtures" / "phrases1.set"
IN_FIXTURE = ["Ada", "Ada Okafor <ada@example.com>", "Adam", "Café Über 3000", "你好世界"]
PIECES = ["a", "b", "th", "me", "et", " a", " to", "é", "好", "7", "@", ". A", "-"]
ENTRIES = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(lambda p: "".join(p).strip()),
    min_size=1,
    max_size=40,
)


@pytest.fixture(scope="module")
def shared(tiny_bundle):
    with ec.Composer(tiny_bundle) as opened:
        yield opened


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("sets") / "scratch.set"


@given(ENTRIES, ENTRIES, st.sampled_from([1, 100, 1 << 20]))
def test_a_set_holds_what_was_given_however_many_runs_it_took(scratch, entries, others, run_bytes):
    writer = native.PhraseWriter(scratch, run_bytes)
    writer.add([entry.encode() for entry in entries])
    writer.finish()
    phrases = ec.PhraseSet(scratch)
    assert len(phrases) == len(set(entries))
    for text in entries + others + [entry[:-1].strip() for entry in entries]:
        assert (text in phrases) == (text in entries)
    assert [path.name for path in scratch.parent.iterdir()] == [scratch.name]


def test_entries_have_one_spelling(tmp_path):
    given = ["  Cafe\u0301\u00a0 Noir\r\n", "Café Noir", "", " \t", "\ufeffa\tb\nc"]
    phrases = ec.PhraseSet.build(iter(given), tmp_path / "new" / "a.set")
    assert len(phrases) == 2
    assert "Café Noir" in phrases and "a b c" in phrases


@settings(max_examples=60)
@given(ENTRIES, st.data())
def test_no_suggestion_is_outside_the_set(shared, scratch, entries, data):
    phrases = ec.PhraseSet.build(entries, scratch)
    entry = data.draw(st.sampled_from(entries))
    with shared.draft(phrases=phrases, only_phrases=True) as draft:
        for typed in [entry[:size] for size in range(len(entry) + 1)] + [entry + "x", f" {entry}"]:
            fitting = {one for one in entries if one.startswith(typed) and one != typed}
            found = [typed + s.text for s in draft.candidates(typed, 5)]
            assert set(found) <= fitting
            assert len(set(found)) == len(found) == min(len(fitting), 5)
            suggestion = draft.suggest(typed, **OPEN)
            assert typed + suggestion.text in fitting if fitting else suggestion is None
            shared.trim()
            assert draft.suggest(typed, **OPEN) == suggestion


def test_a_wide_set_costs_few_passes(composer, tmp_path):
    letters = "abcdefghijklmnopqrstuvwxyz"
    entries = [f"{a}{b}{c} item" for a in letters for b in letters for c in letters]
    phrases = ec.PhraseSet.build(entries, tmp_path / "wide.set")
    draft = composer.draft(phrases=phrases, only_phrases=True)
    assert {s.text for s in draft.candidates("", 3)} <= set(entries)
    assert len(draft.candidates("", 3)) == 3
    assert draft.stats.passes <= 6


def test_entries_may_have_digits_and_addresses_and_listed_words(composer, tmp_path):
    entries = ["Ada <ada@example.com>", "Call 415-555-0134 now. Or write.", "Ask her first"]
    phrases = ec.PhraseSet.build(entries, tmp_path / "a.set")
    draft = composer.draft(phrases=phrases, only_phrases=True)
    assert draft.suggest("Ada <ada@").text == "example.com>"
    assert draft.suggest("Ca", max_words=1).text == entries[1][2:]
    assert draft.suggest("As").text == "k her first"
    assert draft.suggest("Ca", after="ll") is None


def test_rejecting_an_entry_leaves_its_neighbours(composer, tmp_path):
    phrases = ec.PhraseSet.build(["Ada Lee", "Ada Moss"], tmp_path / "a.set")
    draft = composer.draft(phrases=phrases, only_phrases=True)
    first = draft.suggest("A", **OPEN)
    draft.reject(first)
    assert {first.text, draft.suggest("A", **OPEN).text} == {"da Lee", "da Moss"}


def test_a_glossary_completes_what_is_begun(composer, tmp_path):
    entries = ["Zylotrix Pro 3000", "Zylotrix Max", "quixotic plan"]
    draft = composer.draft(phrases=ec.PhraseSet.build(entries, tmp_path / "a.set"))
    assert draft.suggest("We sell the Zyl").text.startswith("otrix")
    assert draft.suggest("We sell the Zylotrix P").text == "ro 3000"
    assert draft.suggest("We sell the Zylotrix P", max_words=1, min_chars=1).text == "ro"
    assert draft.suggest("Yes. Quix").text == "otic plan"
    for text in ("We sell the ", "We sell theZyl"):
        assert draft.suggest(text, **OPEN) == composer.draft().suggest(text, **OPEN)
    draft.update(phrases=None)
    assert draft.suggest("We sell the Zyl") is None


def test_an_empty_set_is_silent(composer, tmp_path):
    phrases = ec.PhraseSet.build([], tmp_path / "a.set")
    assert composer.draft(phrases=phrases, only_phrases=True).candidates("") == []
    assert composer.draft(phrases=phrases).suggest("Let me ", **OPEN) is not None


def test_format_1_opens(composer):
    phrases = ec.PhraseSet(FIXTURE)
    draft = composer.draft(phrases=phrases, only_phrases=True)
    assert sorted(s.text for s in draft.candidates("", 12)) == IN_FIXTURE


def test_any_damage_to_a_small_set_is_an_error(tmp_path):
    sound, path = FIXTURE.read_bytes(), tmp_path / "a.set"
    for at in range(len(sound)):
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 16]) + sound[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ec.InputError, match=r"a\.set"):
                ec.PhraseSet(path)


def test_damage_deep_in_a_large_set_is_never_suggested(composer, tmp_path):
    path = tmp_path / "a.set"
    ec.PhraseSet.build([f"item {n:06} here" for n in range(90_000)] + ["zebra crossing"], path)
    path.write_bytes(path.read_bytes().replace(b"crossing", b"cr0ssing"))
    draft = composer.draft(phrases=ec.PhraseSet(path), only_phrases=True)
    assert draft.suggest("zeb") is None
    assert draft.suggest("item 000123").text == " here"


def test_rebuilding_leaves_open_sets_as_they_were(tmp_path):
    old = ec.PhraseSet.build(["one"], tmp_path / "a.set")
    new = ec.PhraseSet.build(["two"], tmp_path / "a.set")
    assert ("one" in old, "one" in new, "two" in new) == (True, False, True)


@pytest.mark.parametrize("phrases", ["one string", [b"bytes"], ["MARKED" * 200], ["MARKED\ud800"]])
def test_bad_phrases_leave_the_old_file(tmp_path, phrases):
    path = Path(shutil.copy(FIXTURE, tmp_path))
    with pytest.raises(ec.InputError) as caught:
        ec.PhraseSet.build(phrases, path)
    assert "MARKED" not in str(caught.value)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == FIXTURE.read_bytes()


def test_a_full_disk_leaves_no_file(tmp_path):
    script = """
        import resource, signal, sys, edge_compose as ec
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
        try:
            ec.PhraseSet.build(map(str, range(700)), sys.argv[1])
        except ec.InputError as error:
            print(error)
    """
    assert "free space" in run_python(script, tmp_path / "a.set")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"only_phrases": True}, {"phrases": ["a list"]}])
def test_bad_options(composer, options):
    with pytest.raises(ec.InputError, match="phrase"):
        composer.draft(**options)
