"""What a profile learns, offers and forgets."""

import itertools
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared import native
from support import (
    MAILS,
    NAME,
    NAMED,
    OPEN,
    PROSE,
    files_of,
    learn_all,
    offers_name,
    wait_for_hashes,
)

BODIES = [mail["body"] for mail in MAILS]


def bodies(folder):
    return [body for _, _, body in native.Store(folder).mails()]


@pytest.mark.parametrize("name", [NAME, "O'Callaghan", "Øyvindsen", "Nguyễnthị"])
@pytest.mark.parametrize("before", ["Then tell ", "", "Hi,\n\n", "A friend ("])
def test_a_name_from_three_mails_is_offered_after_a_restart(tiny_bundle, folder, name, before):
    with ec.Composer(tiny_bundle, profile=folder) as composer:
        learn_all(composer, [text.replace(NAME, name) for text in NAMED])
    with ec.Composer(tiny_bundle, profile=folder) as composer:
        found = composer.draft().suggest(before + name[:4], max_words=1)
        assert found.words[0] == name[4:]


def test_a_word_from_one_mail_is_not_offered(personal):
    personal.learn(f"Then tell {NAME}. " * 5)
    personal.power = "balanced"
    wait_for_hashes(personal)
    assert not offers_name(personal.draft())
    personal.learn(NAMED[0])
    assert offers_name(personal.draft())


def test_learning_counts_from_the_next_draft(personal):
    for learned in ([], ["Hello there."]):
        learn_all(personal, learned)
        draft = personal.draft()
        learn_all(personal, NAMED)
        draft.update(subject="Changed")
        assert not offers_name(draft)
        assert offers_name(personal.draft())
        personal.forget()


def test_a_private_field_uses_no_profile(personal, composer, folder):
    learn_all(personal, NAMED)
    before = files_of(folder)
    with personal.draft(field="private") as draft:
        assert not offers_name(draft)
        suggestion = draft.suggest("Please a", **OPEN)
        assert suggestion == composer.draft().suggest("Please a", **OPEN)
        draft.reject(suggestion)
        draft.update(field="text")
        assert offers_name(draft)
    assert files_of(folder) == before


def test_with_no_profile_nothing_is_learned(composer, caplog):
    learn_all(composer, NAMED)
    assert not offers_name(composer.draft())
    assert "no profile" in caplog.text and NAME not in caplog.text


@pytest.mark.parametrize(
    ("mail", "typed", "allowed", "withheld", "never"),
    [
        ("Then ask {} about the invoice.", "Then ask ", "them", "her", r"\bher\b"),
        ("We meet in room {} today.", "We meet in room ", "Oak", "12", r"\d"),
        ("I have paid invoice X{} today.", "I have paid invoice X", "avo", "4417", r"\d"),
        ("It is done.\n\nBest,\n{}", "Here it is.\n\nBest,", "Jo", "Jo3", r"\d"),
    ],
)
def test_the_guard_holds_for_the_memory(personal, mail, typed, allowed, withheld, never):
    def offered_after_learning(word):
        personal.forget()
        learn_all(personal, [f"{body[:40]}.\n\n{mail.format(word)}" for body in BODIES])
        with personal.draft() as draft:
            ways = itertools.product(("cautious", "phrase"), ({}, OPEN))
            found = [draft.suggest(typed, style=style, **gate) for style, gate in ways]
            found += draft.candidates(typed, 12, max_words=3)
        return [one.text for one in found if one]

    assert [one for one in offered_after_learning(allowed) if one.lstrip().startswith(allowed)]
    assert not [one for one in offered_after_learning(withheld) if re.search(never, one)]


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("Yes.\r\n\r\n> Old words\r\nNo.", "Yes.\n\nNo."),
        ("Yes.\n\nOn 3 May, Ada <a@b.co> wrote:\n> Old\n\nNo.", "Yes.\n\nNo."),
        ("Yes.\n\nOn Mon, 3 May 2021, Ada Lee\n<a@b.co> wrote:\nOld words", "Yes."),
        ("Ja.\n\nAm 3. Mai schrieb Ada Lee:\nAlte Worte", "Ja."),
        ("Yes.\n\n -----Original Message-----\nOld words", "Yes."),
        ("Yes.\n\nFrom: Ada\nSent: Monday\nOld words", "Yes."),
        ("Yes.\n\nThe previous mail said this, at some length.", "Yes."),
        ("Here is what I wrote:\nNew words", "Here is what I wrote:\nNew words"),
        ("Best,\nAda\n-- \nAda Lee, Acme", "Best,\nAda"),
        ("Best,\nAda\nTel: 415-555-0134\nada@example.com", "Best,\nAda"),
        ("Yes.\n\nSent from my phone", "Yes."),
        ("Now the password is tr0ub4dor, so use it", "Now the password is [...]"),
        ("The safe word is quill.", "The [...] is [...]."),
        ("Room 12, at ٣\x00pm", "Room 00, at 0 pm"),
        ("> Old words\n1234", None),
    ],
)
def test_what_is_stored(personal, folder, text, stored):
    personal.learn(text, previous="Hi,\nThe previous mail said this, at some length.")
    assert bodies(folder) == ([stored] if stored else [])


def test_what_is_stored_of_the_context(personal, folder):
    to = ['"Lee, Ada" <ada@example.com>', "bob@example.com"]
    personal.learn("Yes.", subject="Card\n4111 1111 1111 1111", previous="Old words", to=to)
    assert native.Store(folder).mails() == [("Ada Lee", "Card [...]", "Yes.")]
    assert folder.stat().st_mode & 0o77 == 0
    assert all(path.stat().st_mode & 0o77 == 0 for path in folder.iterdir())


@pytest.mark.parametrize("spelling", [NAME, NAME.upper(), f" {NAME}.\n", None])
def test_forgetting_reaches_files_keys_and_open_drafts(tiny_bundle, folder, spelling):
    with ec.Composer(tiny_bundle, profile=folder) as composer:
        learn_all(composer, [*NAMED, f"That is {NAME.lower()}'s."])
        composer.learn("Other words.", subject=f"For {NAME}", to=f"{NAME} Lee")
        wait_for_hashes(composer)
        old_keys = files_of(folder)["memory.keys"]
        draft = composer.draft()
        assert offers_name(draft)
        composer.forget() if spelling is None else composer.forget(spelling)
        assert not offers_name(draft) and not offers_name(composer.draft())
        wait_for_hashes(composer)
    everything = b"".join(files_of(folder).values())
    assert NAME[1:].encode() not in everything
    assert (b"Other words." in everything) == (spelling is not None)
    assert old_keys[76:84] not in everything  # the name of the first record


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Al", ["Ask [...] and also [...].", "See you at\nthe old mill."]),
        ("at the OLD", ["Ask Al and also Al's.", "See you [...] mill."]),
        ("See you at the old mill.\r\n\r\n> Where?", ["Ask Al and also Al's."]),
        ("", ["Ask Al and also Al's.", "See you at\nthe old mill."]),
    ],
)
def test_forgetting_takes_no_more_than_it_must(personal, folder, text, left):
    learn_all(personal, ["Ask Al and also Al's.", "See you at\nthe old mill."])
    personal.forget(text)
    assert bodies(folder) == left


def test_a_mail_is_forgotten_as_it_was_given(personal, folder):
    quote = "This line stood in the previous mail too."
    text = f"Please call me on 415-555-0134 at 3.\n{quote}\nThanks"
    personal.learn(text, previous=quote)
    personal.forget(text)
    assert bodies(folder) == []


def test_the_oldest_mail_goes_first(folder):
    store = native.Store(folder, largest=2000)
    texts = [f"Mail {'x' * number}" for number in range(1, 90)]
    for text in texts:
        store.learn_all([(text, "", "", "")])
        kept = bodies(folder)
        assert store.fullness()[1] <= 2000
        assert kept == texts[texts.index(kept[0]) : texts.index(text) + 1]
    assert 10 < len(kept) < 30
    assert store.learn_all([(text, "", "", "") for text in texts])[0] == 0


def test_feedback_moves_the_threshold_from_the_next_draft(tiny_bundle, folder):
    def shown(draft):
        return sum(draft.suggest(PROSE[:at]) is not None for at in range(400))

    with ec.Composer(tiny_bundle, profile=folder, power="saver") as composer:
        learn_all(composer, [PROSE[:200], PROSE[:400], PROSE[100:700], *BODIES])
        with composer.draft() as draft:
            usual, suggestion = shown(draft), draft.suggest("Elsewhere a", **OPEN)
            for _ in range(60):
                draft.reject(suggestion)
            assert shown(draft) == usual
    with ec.Composer(tiny_bundle, profile=folder, power="saver") as composer:
        draft = composer.draft()
        assert shown(draft) < usual
        for _ in range(3000):
            draft.accept(suggestion)
        assert shown(composer.draft()) >= usual


@pytest.fixture(scope="module")
def pair(tiny_bundle, tmp_path_factory):
    """One learned mail by mail and guesses ahead; the other read the same profile in one go."""
    folder = tmp_path_factory.mktemp("profile")
    with ec.Composer(tiny_bundle, profile=folder) as warm:
        learn_all(warm, [*BODIES, *(PROSE[at : at + 90] for at in range(0, 900, 30))])
        wait_for_hashes(warm)
        options = {"power": "saver", "tuning": {"speculate": False}}
        with ec.Composer(tiny_bundle, profile=folder, **options) as cold:
            yield warm, cold


@settings(max_examples=25)
@given(st.integers(0, 1200), st.integers(0, 60), st.sampled_from(["", "x", "\n", "’", "好", " 12"]))
def test_warm_equals_cold_with_a_profile(pair, start, size, inserted):
    warm, cold = pair
    with warm.draft() as draft:
        for more in range(6):
            text = PROSE[start : start + size] + inserted + PROSE[start + size :][:more]
            cold.trim()
            with cold.draft() as fresh:
                assert draft.suggest(text, **OPEN) == fresh.suggest(text, **OPEN)
                assert draft.candidates(text) == fresh.candidates(text)


def test_the_commands(tmp_path, tiny_bundle, capsys, monkeypatch):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    monkeypatch.setenv("EDGE_COMPOSE_HOME", str(tmp_path))
    box, folder = tmp_path / "sent.jsonl", tmp_path / "profile"
    rows = [
        {"body": text, "writer": "me", "date": f"200{3 - n}-01-01"} for n, text in enumerate(NAMED)
    ]
    box.write_text("\n".join(map(json.dumps, [*rows, {"body": "Theirs.", "writer": "other"}])))
    assert main(["learn", str(box)]) == 2 and "--from" in capsys.readouterr().err
    assert not folder.exists()
    learn = "learn", box, "--from", "ME", "--json"
    assert json.loads(run(*learn, "--bundle", tiny_bundle))["learned"] == 3
    assert json.loads(run(*learn))["learned"] == 0
    assert bodies(folder) == NAMED[::-1] and (folder / "memory.keys").exists()

    suggest = "suggest", f"Tell {NAME[:4]}", "--bundle", tiny_bundle
    assert run(*suggest).startswith(NAME[4:]) and run(*suggest, "--private") == ""
    assert json.loads(run("forget", NAME, "--json"))["changed"] == 3
    assert run(*suggest) == ""
    assert main(["forget"]) == main(["forget", "x", "--profile", str(tmp_path / "none")]) == 2
    run("forget", "--all")
    assert bodies(folder) == []
