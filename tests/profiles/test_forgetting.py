"""Forgetting in any spelling, and keeping forgotten text out. Everyone here is made up."""

import struct

import pytest

import edge_compose as ec
from edge_compose.shared import native
from support import NAME, NAMED, files_of, learn_all, offers_name


def bodies(folder):
    return [body for _, _, body in native.Store(folder).mails()]


def learn_mailbox(folder, *mails):
    """As the command does. A mail is a body, or that with its recipient."""
    pairs = [(mail, "") if isinstance(mail, str) else mail for mail in mails]
    return native.Store(folder).learn_new([(body, "", "", to) for body, to in pairs])


def write_old_profile(folder, *stored):
    """Format 1, with bodies that today's `learn` would not store."""
    records = [f"\n\n{body}".encode() for body in stored]
    framed = b"".join(struct.pack("<IQ", len(r), native.hash_bytes(r)) + r for r in records)
    header = b"ECMEMORY" + struct.pack("<5Q2I", 1, 64 + len(framed), 1, 1, 0, 0, 0)
    folder.mkdir()
    (folder / "memory.log").write_bytes(
        header + struct.pack("<Q", native.hash_bytes(header)) + framed
    )


@pytest.mark.parametrize(
    ("stored", "given"),
    [
        ("Ann Quillby", "Ann Quillby <ann@example.com>"),
        ("Ann Quillby", '"Quillby, Ann" <ann@example.com>'),
        ("O'Brannock", "OBrannock"),
        ("OBrannock", "O’Brannock"),
        ("O’Brannock", "o brannock"),
        ("Großkreutz", "GROSSKREUTZ"),
        ("José Núñez", "Jose Nunez"),
        ("Jose Nunez", "Jose\u0301 Núñez"),
        ("Müller-Lüdke", "Mueller Luedke"),
        ("Søren Łaski", "soren laski"),
        ("İlkay Işık", "ILKAY ISIK"),
        ("Οδυσσέας", "ΟΔΥΣΣΕΑΣ"),
        ("Семёнов", "семенов"),
        ("Vale-Orr", "ValeOrr"),
        ("欧阳娜", "欧阳娜"),
    ],
)
def test_a_name_is_forgotten_in_any_spelling(personal, folder, stored, given):
    personal.learn(f"Please ask {stored} about it.", to=stored)
    personal.learn("Other words.")
    assert personal.forget(given) == 1
    assert native.Store(folder).mails()[0] == ("[...]", "", "Please ask [...] about it.")
    assert personal.forget(given) == 0
    assert personal.forget() == 2


def test_an_unset_variable_erases_nothing(personal, folder):
    learn_all(personal, NAMED)
    with pytest.raises(ec.InputError, match="no argument"):
        personal.forget(None)
    assert bodies(folder) == NAMED


def test_a_name_does_not_take_the_words_that_spell_it(personal):
    personal.learn("We got to by the report, which is a start.")
    assert [personal.forget(name) for name in ("Toby", "Isa", "There")] == [0, 0, 0]


def test_a_whole_mail_is_found_though_its_subject_withheld_a_line(personal, folder):
    text = "Quillfeather\n\nThat should get you through the weekend, I hope."
    personal.learn(text, subject="Wifi password")
    assert personal.forget(text) == 1 and bodies(folder) == []


def test_with_no_profile_nothing_changes(composer):
    assert composer.forget(NAME) == composer.forget() == 0


@pytest.mark.parametrize(
    ("stored", "left"),
    [
        ("Say [...] trombone harbour now.", "Say [...] [...] now."),
        ("Say walnut trombone [...] now.", "Say [...] [...] now."),
        ("Say [...] trombone [...] now.", "Say [...] [...] [...] now."),
        ("Say [...] now, by the harbour.", "Say [...] now, by the harbour."),
    ],
)
def test_a_passage_is_found_though_part_of_it_was_blanked(folder, stored, left):
    write_old_profile(folder, stored)
    assert native.Store(folder).forget(b"walnut trombone harbour") == (stored != left)
    assert bodies(folder) == [left]


def test_a_secret_that_an_older_version_stored_is_kept_but_not_offered(tiny_bundle, folder):
    old = [f"Das Passwort lautet {NAME} bis {day}." for day in ("Montag", "Freitag", "Sonntag")]
    write_old_profile(folder, *old)
    with ec.Composer(tiny_bundle, profile=folder, power="saver") as composer:
        assert not offers_name(composer.draft())
        assert bodies(folder) == old
        assert learn_mailbox(folder, *old) == 0
        learn_all(composer, NAMED)
        assert offers_name(composer.draft())


LONG = f"Hi Dana,\n\nAsk {NAME} and Bo about it, and then {NAME} and Al again.\n\nRobin"


@pytest.mark.parametrize(
    "texts",
    [
        [NAME],
        [f"{NAME} and Bo about it, and then"],
        [LONG],
        ["Dana", NAME, "Robin"],
        [NAME, LONG],
        ["Quillby"],
    ],
)
def test_what_was_forgotten_stays_so_when_its_mail_is_learned_again(personal, folder, texts):
    assert learn_mailbox(folder, (LONG, "Dana Quillby"), "Other words.") == 2
    assert all(personal.forget(text) == 1 for text in texts[:1])
    for text in texts[1:]:
        personal.forget(text)
    left = native.Store(folder).mails()
    assert learn_mailbox(folder, (LONG, "Dana Quillby"), "Other words.") == 0
    personal.learn(LONG, to="Dana Quillby")
    assert native.Store(folder).mails() == left


def test_a_short_mail_may_be_sent_again_unless_it_comes_from_a_mailbox(personal, folder):
    for _ in range(2):
        personal.learn(NAMED[0], only_new=True)
    assert personal.forget(NAME) == 1
    personal.learn(NAMED[0], only_new=True)
    assert bodies(folder) == ["I met [...] today."]
    personal.learn(NAMED[0])
    assert bodies(folder) == ["I met [...] today.", NAMED[0]]


def test_new_mail_of_the_same_form_is_learned_after_forgetting(personal, folder):
    learn_all(personal, NAMED)
    personal.forget(NAME)
    others = [text.replace(NAME, "Quillby") for text in NAMED]
    personal.learn(others[0], only_new=True)
    assert learn_mailbox(folder, *NAMED, *others) == 2
    assert bodies(folder)[3:] == others


def test_what_an_older_version_forgot_stays_out(folder):
    write_old_profile(folder, "Please ask [...] about it.")
    assert learn_mailbox(folder, NAMED[2], NAMED[0]) == 1
    assert bodies(folder)[1:] == [NAMED[0]]


def test_a_few_bytes_keep_it_out_and_forgetting_all_drops_them(personal, folder):
    learn_all(personal, NAMED)
    personal.forget(NAME)
    personal.forget("Please ask Quillby")
    empty_size = 64 + 2 * 12
    assert 0 < len(files_of(folder)["memory.forgotten"]) - empty_size <= 4
    personal.forget()
    assert list(files_of(folder)) == ["memory.lock"]
    learn_all(personal, NAMED)
    assert offers_name(personal.draft())


def test_damage_to_the_checks_is_named(personal, folder):
    learn_all(personal, NAMED)
    personal.forget(NAME)
    (folder / "memory.forgotten").write_bytes(b"damaged")
    with pytest.raises(ec.ProfileError, match=r"memory\.forgotten"):
        personal.learn(NAMED[0])
