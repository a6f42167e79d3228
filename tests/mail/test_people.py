"""The one reader of people's names, on header values as hosts pass them."""

import random
from typing import Any

import pytest

from edge_compose.shared import native


def read(to: str = "", sender: str = "", previous: str = "") -> dict[str, Any]:
    return native.read_people(to.encode(), sender.encode(), previous.encode())


def only(to: str, previous: str = "", sender: str = "") -> dict[str, str]:
    (person,) = read(to, sender, previous)["recipients"]
    return person


@pytest.mark.parametrize(
    ("header", "given", "family"),
    [
        ("Ida Moss", "Ida", "Moss"),
        ("Ida", "Ida", ""),
        ("Ida M.", "Ida", ""),
        ("I. Moss", "", "Moss"),
        ("I.J. Moss", "", "Moss"),
        ("F. Scott Kerr", "Scott", "Kerr"),
        ("TJ Moss", "TJ", "Moss"),
        ("Ida Moss, Ph.D.", "Ida", "Moss"),
        ("Ida Moss, MD, FACS <i@example.com>", "Ida", "Moss"),
        ("Ida Moss MBA", "Ida", "Moss"),
        ("Carl Moss Jr.", "Carl", "Moss"),
        ('"Moss, Jr., Carl" <c@example.com>', "Carl", "Moss"),
        ("Moss III, Carl <c@example.com>", "Carl", "Moss"),
        ("Jack MA", "Jack", "Ma"),
        ("Ida Moss, Senior Buyer", "Ida", "Moss"),
        ('"Ida Moss, VP Operations" <i@example.com>', "Ida", "Moss"),
        ("Ida Moss, Larkfield <ida@larkfield.example>", "Ida", "Moss"),
        ("Moss, Ida, Head of Design <i@example.com>", "Ida", "Moss"),
        ("Moss, Ida J. <i@example.com>", "Ida", "Moss"),
        ("Moss, Ida (Finance, Leeds) <i@example.com>", "Ida", "Moss"),
        ('"Head, Anthony" <a@example.com>', "Anthony", "Head"),
        ('"Ortega Rey, Pilar" <portega@example.com>', "Pilar", "Rey"),
        ("LEROY Margot <m@example.com>", "Margot", "Leroy"),
        ("LE GALL Jean-Yves", "Jean-Yves", "Le Gall"),
        ("McKAY Ida", "Ida", "McKay"),
        ("Maj Moss", "Maj", "Moss"),
        ("Moss, Ida PhD <i@example.com>", "Ida", "Moss"),
        ("LI Wen", "Wen", "Li"),
        ("Margot LEROY", "Margot", "Leroy"),
        ("LEROY, Margot", "Margot", "Leroy"),
        ("ÉLODIE O'NEIL-MCKAY", "Élodie", "O'Neil-Mckay"),
        ("ED MCKAY", "Ed", "McKay"),
        ("élodie roux", "Élodie", "Roux"),
        ("ben ames", "Ben", "Ames"),
        ("Sanne van den Brink", "Sanne", "van den Brink"),
        ("de Wit, Sanne", "Sanne", "de Wit"),
        ("Van Tran", "Van", "Tran"),
        ("Dev Rao", "Dev", "Rao"),
        ("Ida Moss (she/her)", "Ida", "Moss"),
        ("[EXT] Ida Moss <i@example.com>", "Ida", "Moss"),
        ('"Carl \\"Chip\\" Moss" <c@example.com>', "Carl", "Moss"),
        ("\"'Ida Moss' via Gardeners\" <list@example.com>", "Ida", "Moss"),
        ("Ida from Larkfield <hello@larkfield.example>", "Ida", ""),
        ("Ida Moss | Larkfield Ltd", "Ida", "Moss"),
        ("Larkfield - Ida Moss <ida.moss@example.com>", "Ida", "Moss"),
        ("Ida Moss <notifications@tracker.example>", "Ida", "Moss"),
        ("Ida Moss 🌻", "Ida", "Moss"),
        ("i@example.com (Ida Moss)", "Ida", "Moss"),
        ("ida.moss@example.com", "Ida", "Moss"),
        ("<IDA_MOSS+news@example.com>", "Ida", "Moss"),
        ("ida.moss <ida.moss@example.com>", "Ida", "Moss"),
        ("=?utf-8?q?Ida?= <ida.moss@example.com>", "Ida", "Moss"),
    ],
)
def test_a_name_is_read_alike_for_a_recipient_and_the_writer(header, given, family):
    expected = {"given": given, "family": family, "called": given, "formal": ""}
    assert only(header) == expected
    assert read(sender=header)["writer"] == expected


@pytest.mark.parametrize(
    "header",
    [
        "Customer Care <care@example.com>",
        "IT Helpdesk",
        "Payroll",
        "Front Desk",
        "Waste Collection",
        "Larkfield Ltd",
        "Larkfield, Inc. <a@example.com>",
        "Nordlicht AG",
        "Moss & Daughters",
        "Bank of Elmshire",
        "The Corner Bakery",
        "Head of Design",
        "Do Not Reply <x@example.com>",
        "dev-team <d@example.com>",
        "Larkfield.com",
        "Larkfield <receipts@mail.larkfield.example>",
        "Blue Heron <hello@blueheron.example>",
        "Kundenservice Nordlicht",
        "undisclosed-recipients:;",
        "imoss@example.com",
        "i.moss@example.com",
        "accounts.payable@example.com",
        "no.reply@example.com",
    ],
)
def test_a_department_a_company_or_a_role_is_nobody(header):
    people = read(header, header)
    assert people["recipients"] == []
    assert not any(people["writer"].values())


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Ida, Carl, Wen", "Ida, Carl, Wen"),
        ("Ida Moss, Carl Ames <c@example.com>", "Ida Moss, Carl Ames"),
        ("Ida Moss, PhD, Carl Ames, Jr.", "Ida Moss, Carl Ames"),
        ("Moss, Ida; Ames, Carl", "Ida Moss, Carl Ames"),
        ("Moss, Ida <i@example.com>, Ames, Carl <c@example.com>", "Ida Moss, Carl Ames"),
        ('"Moss, Ida" <i@example.com>, c@example.com, Payroll', "Ida Moss, Payroll"),
        ("Board: Ida Moss <i@example.com>, carl.ames@example.com;", "Ida Moss, Carl Ames"),
    ],
)
def test_a_list_is_cut_between_people(header, names):
    assert read(header)["to"] == names


@pytest.mark.parametrize(
    ("header", "formal"),
    [
        ("Mrs. Ida Moss", "Mrs. Moss"),
        ("Ms Ida Moss <i@example.com>", "Ms Moss"),
        ("MISS IDA MOSS", "Miss Moss"),
        ("Mr. Moss", "Mr. Moss"),
        ("Mr. van den Brink", "Mr. van den Brink"),
        ("Dr.Ida Moss, MD", "Dr. Moss"),
        ("Prof. Dr. Ida Moss", "Prof. Dr. Moss"),
        ('"Moss, Dr. Ida" <i@example.com>', "Dr. Moss"),
        ('"Moss, Ida, Dr." <i@example.com>', "Dr. Moss"),
        ("Ida Moss (Mrs)", "Mrs Moss"),
        ("Mme LEROY Margot", "Mme Leroy"),
        ("Maj. Ida Moss", "Maj. Moss"),
        ("Sir Carl Moss", "Sir Carl"),
    ],
)
def test_a_title_keeps_the_family_name(header, formal):
    person = only(header)
    assert (person["formal"], person["called"]) == (formal, "")


@pytest.mark.parametrize(
    ("to", "previous", "called"),
    [
        ("William Ames", "Is it ready?\n\nThanks,\nBill", "Bill"),
        ("William Ames", "Is it ready?\n\nRegards,\nBill Ames\nLarkfield Ltd", "Bill"),
        ("Samantha Ames", "Is it ready?\n\n-Sam", "Sam"),
        ("Margaret Ames", "Is it ready?\n\nPeggy\n\nMargaret Ames\nBuyer", "Peggy"),
        ("Jean-Paul Roux", "Is it ready?\n\nCheers,\nJP", "JP"),
        ("Tran Minh Chau", "Is it ready?\n\nBest,\nChau", "Chau"),
        ("Wen Li", "Is it ready?\n\nBest,\nLi Wen", "Wen"),
        ("José Rey", "Is it ready?\n\nJose", "José"),
        ("William Ames", "Is it ready?\n\nThanks,\nIda", "William"),
        ("William Ames", "Is it ready?\n\nThanks,\nBill Moss", "William"),
        ("Erica Ames", "Is it ready?\n\nThanks,\nEric", "Erica"),
        ("Mrs. Ida Moss", "Hi Carl,\n\nIs it ready?\n\nRegards,\nIda Moss", ""),
        ("Mrs. Ida Moss", "Is it ready?\n\nRegards,\nMoss", ""),
        ("Mrs. Ida Moss", "Is it ready?\n\nRegards,\nIda", "Ida"),
        ("Dr. Ida Moss", "Is it ready?\n\nRegards,\nIda", "Ida"),
        ("Dr. Ida Moss", "Hi Carl,\n\nIs it ready?", "Ida"),
        ("Dr. Ida Moss", "Hi Carl,\n\nIs it ready?\n\nRegards,\nIda Moss", "Ida"),
        ("Dr. Ida Moss", "Dear Mr. Ames,\n\nIs it ready?\n\nRegards,\nIda Moss", ""),
        ("Dr. Ida Moss", "Hi Carl,\n\nIs it ready?\n\nRegards,\nWen", ""),
        ("Dr. Moss", "Hi Carl,\n\nIs it ready?", ""),
    ],
)
def test_a_recipient_is_called_as_they_signed(to, previous, called):
    assert only(to, previous)["called"] == called
    assert only(to, previous, sender="Carl Ames")["called"] == called


@pytest.mark.parametrize(
    ("sender", "previous", "called"),
    [
        ("Tran Minh Chau", "Dear Chau,\n\nIs it ready?", "Chau"),
        ("William Ames", "Hi Bill and Ida,\n\nIs it ready?", "Bill"),
        ("William Ames", "Will,\n\nIs it ready?", "Will"),
        ("William Ames", "Bonjour Bill,\n\nC'est prêt ?", "Bill"),
        ("William Ames", "Will you be there?", "William"),
        ("William Ames", "Hi, Will you be there?", "William"),
        ("William Ames", "Hi Ida,\n\nIs it ready?", "William"),
        ("William Ames", "Dear Mr. Ames,\n\nIs it ready?", "William"),
        ("William Ames", "Dear Ames William,\n\nIs it ready?", "William"),
        ("Dr. William Ames", "", "William"),
        ("", "Hi Bill,\n\nIs it ready?", "Bill"),
        ("", "Sehr geehrter Herr Ames,\n\nist es fertig?", ""),
    ],
)
def test_the_writer_is_called_as_they_were_greeted(sender, previous, called):
    assert read("Ida Moss" if sender else "", sender, previous)["writer"]["called"] == called


@pytest.mark.parametrize(
    ("previous", "is_english"),
    [
        ("Guten Tag Ida,", False),
        ("Bonjour,", False),
        ("Estimada Ida:", False),
        ("您好，", False),
        ("Hello Ida,", True),
        ("Halloween is on Friday.", True),
        ("", True),
    ],
)
def test_the_language_of_a_greeting(previous, is_english):
    assert read(previous=previous)["is_greeted_in_english"] == is_english


def test_any_header_gives_names_that_hold_no_address():
    pieces = [
        *"\"'()[]<>,;:.|/\\@- ",
        " via ",
        " - ",
        "Ida",
        "MOSS",
        "Dr.",
        "de",
        "PhD",
        "é",
        "a@b",
    ]
    chance = random.Random(1)
    headers = ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(5000)]
    names = [read(header, header, header)["to"] for header in headers]
    assert sum(map(bool, names)) > 1000
    assert not [name for name in names if "@" in name]
