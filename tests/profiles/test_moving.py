"""Entries, exporting and merging. Everyone here is made up."""

import itertools
import json
import random
import re
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared import native
from stored import exported
from support import MAILS, NAME, NAMED, OPEN, PROSE, files_of, learn_all, offers_name

SNIPPET = "Dear {to},\n\nSee https://example.org/7 or call 555 0134. 😀"


@pytest.fixture
def profile(folder):
    made = ec.Profile(folder)
    for text, to in zip(NAMED, ("Ada Lee <ada@example.com>", "Zoë", ""), strict=True):
        made.learn(text, to=to)
    made.add(SNIPPET, ";s")
    return made


@pytest.fixture
def other(tmp_path):
    return ec.Profile(tmp_path / "other")


@pytest.fixture
def move(tmp_path):
    def run(source, target):
        source.export(tmp_path / "moved.jsonl")
        return target.merge(tmp_path / "moved.jsonl")

    return run


def test_a_repeated_text_or_shortcut(other):
    assert other.add("Quorvex") and not other.add("Quorvex") and other.add("a\r\nb", "ab")
    assert other.add("Quorvex", "qv") and other.add("Third", "AB")
    pairs = [(entry.text, entry.shortcut) for entry in other.entries()]
    assert pairs == [("Quorvex", "qv"), ("a\nb", None), ("Third", "AB")]
    assert other.remove("a\r\nb") and not other.remove("a\nb") and not other.remove("third")
    assert len(other.entries()) == 2


@pytest.mark.parametrize(
    "given",
    [
        [""],
        [" \n"],
        ["a\0b"],
        ["\ud800"],
        ["x" * 16385],
        [None],
        ["a", ""],
        ["a", "b c"],
        ["a", "b" * 33],
        ["a", 7],
    ],
)
def test_what_cannot_be_an_entry(other, given):
    with pytest.raises(ec.InputError):
        other.add(*given)
    assert other.entries() == []


def test_an_unset_path_and_an_ignored_attribute_are_refused(composer):
    for path in ("", Path()):
        with pytest.raises(ec.InputError, match="empty"):
            ec.Profile(path)
    assert composer.profile is None
    for owner, name in [(composer, "block"), (composer, "profile"), (composer.draft(), "field")]:
        with pytest.raises(AttributeError):
            setattr(owner, name, [])


def test_a_merged_profile_suggests_the_same(tiny_bundle, personal, other, move, tmp_path):
    for mail in MAILS:
        personal.learn(mail["body"], to=mail.get("to", ""))
    learn_all(personal, [*NAMED, PROSE[:300], PROSE[:500]])
    with personal.draft(to="Ada") as draft:
        draft.accept(draft.candidates("Then tell Zbig")[0])
    personal.profile.add("Quorvex")
    personal.forget("today")
    assert move(personal.profile, other).picks == 1
    assert exported(other) == exported(personal.profile)
    files = files_of(tmp_path / "other")
    assert not any(vars(move(personal.profile, other)).values())
    assert files_of(tmp_path / "other") == files
    with ec.Composer(tiny_bundle, profile=tmp_path / "other", power="saver") as copy:
        one, two = (each.draft(to="Ada") for each in (personal, copy))
        assert offers_name(two)
        for size in range(0, 200, 7):
            assert one.suggest(PROSE[:size], **OPEN) == two.suggest(PROSE[:size], **OPEN)


@pytest.mark.parametrize("apart", [False, True])
def test_what_either_side_removed_stays_so(profile, other, move, apart):
    if apart:
        for text, to in zip(NAMED, ("Ada Lee <ada@example.com>", "Zoë", ""), strict=True):
            other.learn(text, to=to)
        other.add(SNIPPET, ";s")
    else:
        move(profile, other)
    profile.forget(NAMED[1]), profile.forget("today"), profile.remove(SNIPPET)
    other.forget("met"), other.forget("about"), other.forget("Ada")
    move(other, profile), move(profile, other)
    for side in (profile, other):
        assert side.mails() == [
            ec.StoredMail(f"I [...] {NAME} [...].", "", "[...] Lee"),
            ec.StoredMail(f"Please ask {NAME} [...] it.", "", ""),
        ]
        assert side.entries() == [] and not side.learn(NAMED[1], to="Zoë")
    other.add(SNIPPET)
    assert move(other, profile).entries == 1


@pytest.mark.parametrize("seed", range(6))
def test_profiles_that_are_merged_both_ways_agree(tmp_path, move, seed):
    chance, words = random.Random(seed), ["alder", "birch", "cedar", "damson", "elder", "fir"]
    sides = [ec.Profile(tmp_path / name) for name in "ab"]
    for _ in range(40):
        side, (first, second, third) = chance.choice(sides), chance.sample(words, 3)
        chance.choice(
            [
                *3 * [lambda: side.learn(f"Plant {first} by {second}.", to=third.title())],  # noqa: B023
                lambda: side.forget(first),  # noqa: B023
                lambda: side.add(first, second),  # noqa: B023
                lambda: side.remove(first),  # noqa: B023
                lambda: move(*chance.sample(sides, 2)),
            ]
        )()
    for source, target in itertools.permutations(sides):
        move(source, target)
        once = exported(target)
        move(source, target)
        assert exported(target) == once
    one, two = ({*side.mails(), *side.entries()} for side in sides)
    assert one == two


def test_merging_and_removing_reach_open_drafts(personal, other, move):
    learn_all(other, NAMED)
    draft = personal.draft()
    move(other, personal.profile)
    assert offers_name(draft)
    other.forget(NAME)
    move(other, personal.profile)
    assert not offers_name(draft)


def in_local_time(date):
    return str(datetime.fromisoformat(date[0]).astimezone(timezone(timedelta(hours=-3.5))))


def reserialised(text):
    return "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines())


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: f"\n{text}".replace("\n", "\n \n").encode(),
        lambda text: reserialised(text).encode(),
        lambda text: re.sub(r'(?<="date":")[^"]+', in_local_time, text).encode(),
    ],
)
def test_an_export_as_people_keep_it(profile, other, tmp_path, save):
    path = tmp_path / "kept.jsonl"
    profile.export(path)
    path.write_bytes(save(path.read_text("utf-8")))
    assert other.merge(path) == 3 and exported(other) == exported(profile)


def test_a_cut_or_damaged_export_is_refused_with_its_line(profile, other, tmp_path):
    path = tmp_path / "kept.jsonl"
    profile.export(path)
    whole = path.read_bytes()
    cuts = [
        (whole[:size], whole[:size].rstrip().count(b"\n") + 1) for size in range(len(whole) - 1)
    ]
    edits = [
        (b'"text":"I met', b'"txet":"I met', 3),
        (b"Zo\xc3\xab", b"Zo\xeb", 4),
        (b'";s"', b'"; s"', 2),
    ]
    for data, line in cuts + [(whole.replace(old, new), line) for old, new, line in edits]:
        path.write_bytes(data)
        with pytest.raises(ec.InputError, match=f"^Line {line} ") as raised:
            other.merge(path)
        assert NAME not in str(raised.value)
    assert other.mails() == other.entries() == []


def test_text_that_was_put_into_an_export_is_scrubbed(profile, other, tmp_path):
    path = tmp_path / "kept.jsonl"
    profile.export(path)
    path.write_bytes(
        path.read_bytes().replace(
            b"today.", b"at 9, as we had planned last week.\\n> Yes?\\nMy password is quill."
        )
    )
    other.merge(path)
    assert (
        other.mails()[0].text
        == f"I met {NAME} at 0, as we had planned last week.\n\nMy password is [...]."
    )


def test_an_export_is_private_and_spares_the_profile(profile, folder, tmp_path):
    path = tmp_path / "kept.jsonl"
    path.write_text("older")
    path.chmod(0o644)
    profile.export(path)
    assert path.stat().st_mode & 0o77 == 0 and "Zoë" in path.read_text("utf-8")
    with pytest.raises(ec.InputError):
        profile.export(folder / "memory.log")
    assert len(profile.mails()) == 3


def test_the_commands(profile, folder, tmp_path, capsys):
    def run(*arguments, at=folder, status=0):
        assert main([*map(str, arguments), "--profile", str(at)]) == status
        return capsys.readouterr().out

    run("profile", "add", "Mirror \u202eeman", "--shortcut", "mi")
    shown = run("profile", "show")
    assert NAMED[0] in shown and "\u202e" not in shown and "Entry for mi" in shown
    assert "3 mails and 2 entries" in shown and "0% full" in shown
    assert run("forget", "mirror") == "Removed it from 0 mails and 1 entry.\n"
    run("profile", "export", tmp_path / "kept.jsonl")
    run("profile", "remove", SNIPPET), run("profile", "remove", SNIPPET, status=2)
    run("profile", "show", at=tmp_path / "new", status=2)
    assert "3 mails and 1 entry" in run(
        "profile", "merge", tmp_path / "kept.jsonl", at=tmp_path / "new"
    )
    copy = json.loads(run("profile", "show", "--json", at=tmp_path / "new"))
    assert copy["entries"] == [{"text": SNIPPET, "shortcut": ";s"}] and len(copy["mails"]) == 3


def test_learn_says_that_the_profile_is_full(folder, tmp_path, capsys, monkeypatch):
    store, box = native.Store, tmp_path / "sent.jsonl"
    monkeypatch.setattr(native, "Store", lambda path: store(path, largest=80))
    box.write_text("\n".join(json.dumps({"body": text}) for text in NAMED))
    assert main(["learn", str(box), "--profile", str(folder)]) == 0
    assert (
        "full, so it keeps the newest mail. It had no room for 2 mails" in capsys.readouterr().out
    )
