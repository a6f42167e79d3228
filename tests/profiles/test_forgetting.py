"""Forgetting in any spelling, and keeping forgotten text out. Everyone here is made up."""

import itertools

import pytest

import edge_compose as ec
from edge_compose.shared import native
from stored import exported, write_old_profile
from support import NAME, NAMED, files_of, learn_all, offers_name


def bodies(folder):
    return [body for _, _, body in native.Store(folder).mails()]


def learn_mailbox(folder, *mails):
    """As the command does. A mail is a body, or that with its recipient."""
    pairs = [(mail, "") if isinstance(mail, str) else mail for mail in mails]
    return native.Store(folder).learn_all([(body, "", "", to) for body, to in pairs])[0]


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
    assert native.Store(folder).forget(b"walnut trombone harbour")[0] == (stored != left)
    assert bodies(folder) == [left]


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


@pytest.mark.parametrize("only_new", [False, True])
def test_a_mail_that_is_learned_twice_counts_once(personal, folder, only_new):
    def learn(text=NAMED[0], **context):
        return personal.learn(text, only_new=only_new, **({"to": "Ada Lee"} | context))

    assert (learn(), learn(), learn(to="ADA LEE <ada@example.com>")) == (True, False, False)
    assert not learn(to="Ada@Example.com") and not learn(NAMED[0].replace(" ", "\r\n", 1))
    others = {"to": "Bo"}, {"to": "Ada Lee <lee@example.org>"}, {"previous": "Who?"}, {"cc": "Bo"}
    assert all(learn(**context) for context in others)
    assert learn("Order 17 has left.") and learn("Order 18 has left.")
    assert personal.forget(NAME) == 5
    assert not learn() and not any(learn(**context) for context in others)
    assert learn(to="Cy")


def test_new_mail_of_the_same_form_is_learned_after_forgetting(personal, folder):
    learn_all(personal, NAMED)
    personal.forget(NAME)
    others = [text.replace(NAME, "Quillby") for text in NAMED]
    personal.learn(others[0], only_new=True)
    assert learn_mailbox(folder, *NAMED, *others) == 2
    assert bodies(folder)[3:] == others


LETTER = "Dear {},\n\nYour locker is ready, and the key waits at the front desk."


def test_forgetting_hundreds_of_names_stops_their_mails_and_no_other(folder):
    profile = ec.Profile(folder)
    names = [
        "".join(letters).title() + "ia"
        for letters in itertools.product("bdfgklmn", "aeiou", "lmnprstv")
    ]
    gone, others = names[::2], names[1::2]
    for name in gone:
        assert profile.learn(LETTER.format(name), to=name) and profile.forget(name) == 1
    assert not any(profile.learn(LETTER.format(name), to=name) for name in gone)
    assert all(profile.learn(LETTER.format(name), to=name) for name in others)


@pytest.mark.parametrize(
    ("given", "goes", "stays"),
    [
        ("Chris", ["Chris's", "Chris’", "CHRIS"], ["Christmas", "Christine", "Chriss"]),
        ("Grant", ["Grants", "Grant'll"], ["migrant", "granted", "flagrant"]),
        ("Don", ["Don's"], ["don't", "done", "London"]),
        ("Ann Lee", ["Ann Lee's"], ["Joann Lee", "Ann Leeson"]),
        ("Иванов", ["Иванову", "Ивановым"], ["Ивановская"]),
        ("김철수", ["김철수는", "김철수에게"], ["김철민"]),
        ("欧阳娜", ["欧阳娜的"], ["欧阳修"]),
    ],
)
def test_whole_words_go_with_their_endings(folder, given, goes, stays):
    profile = ec.Profile(folder)
    for word in (*stays, *goes):
        profile.learn(f"We spoke of {word} at length.")
    assert profile.forget(given) == len(goes)
    assert bodies(folder)[: len(stays)] == [f"We spoke of {word} at length." for word in stays]
    assert all("[...]" in body for body in bodies(folder)[len(stays) :])


def test_a_number_is_found_only_where_it_is_stored(folder):
    profile = ec.Profile(folder)
    profile.learn("We need 2500 chairs.")
    for entry in ("Desk 6083, second floor", "Desk 6084, second floor"):
        profile.add(entry)
    assert vars(profile.forget("6083")) == {"mails": 0, "picks": 0, "entries": 1, "corrections": 0}
    assert bodies(folder) == ["We need 0000 chairs."]
    assert profile.entries() == [ec.Entry("Desk 6084, second floor", None)]


def people_of(profile):
    """For each mail, the hashes of its addressees."""
    return [
        {part for person in line["addressees"] for part in person.values() if int(part, 16)}
        for line in exported(profile, "mail")
    ]


@pytest.mark.parametrize(
    "given", ["Quillby", "Ann Quillby", "Q7@example.com", "Ann <q7@example.com>"]
)
def test_a_forgotten_person_stays_one_person_and_leaves_no_hash(folder, given):
    profile, whole = ec.Profile(folder), "Ann Quillby <q7@example.com>"
    for word, to in zip("abcd", (whole, "Ann Quillby", "q7@example.com", "Bo"), strict=True):
        profile.learn(f"Plan {word} it is.", to=to)
    *hashes, other = people_of(profile)
    assert profile.forget(given) == 3
    both, by_name, by_address, same_other = people_of(profile)
    assert by_name and by_address and both == by_name | by_address and same_other == other
    everything = b"".join(files_of(folder).values())
    assert not any(bytes.fromhex(one)[::-1] in everything for one in hashes[0])
    assert not profile.learn("Plan a it is.", to=whole)
    assert profile.learn("Plan e it is.", to=whole)
    assert people_of(profile)[-1] == both | hashes[0]


def test_erasing_lets_all_be_learned_again(personal, folder):
    learn_all(personal, NAMED)
    personal.forget(NAME)
    personal.profile.add("Quorvex")
    gone = personal.profile.erase()
    assert (gone, gone.entries) == (3, 1) and list(files_of(folder)) == ["memory.lock"]
    learn_all(personal, NAMED)
    assert offers_name(personal.draft())
